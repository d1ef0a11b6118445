"""`dungeonrules` with no command."""

from itertools import islice

from dungeonrules import bundled
from dungeonrules.console.playing.front import front_end
from dungeonrules.console.playing.fullscreen import FullScreen
from dungeonrules.console.playing.plain import Plain
from dungeonrules.console.playing.session import Session
from dungeonrules.console.playing.wording import counted, describe_save
from dungeonrules.engine.events import Option, Question
from dungeonrules.engine.saving import saves
from dungeonrules.loading.loader import glance
from dungeonrules.packs import load

_TITLE = "dungeonrules: paper dungeon games. To make your own, see dungeonrules --help."


def pick_a_game() -> None:
    unfinished = ((path, save) for path, save in saves.newest_first() if save and not save["outcome"])
    paths = {}
    options = []
    for key, (path, save) in zip("cde", islice(unfinished, 3), strict=False):
        paths[path.name] = path
        options.append(Option(path.name, f"Continue {describe_save(save)}", key=key))
    options += map(_game, bundled.games())
    with front_end(plain=False) as front:
        picked = front.choose(_TITLE, Question("choice", "What will you play?", tuple(options)))
        if picked and (session := Session.resume(paths[picked]) if picked in paths else _new_game(front, picked)):
            front.play(session)


def _game(name: str) -> Option:
    game = glance(name)
    return Option(name, game.title, game.about)


def _new_game(front: FullScreen | Plain, name: str) -> Session | None:
    game, variant = glance(name), "/"  # which no file can be called
    if game.variants:
        variants = [Option(variant, variant, about) for variant, about in game.variants.items()]
        question = Question("choice", "Which rules?", (Option("/", "Standard", "The place to start."), *variants))
        if not (variant := front.choose(game.title, question) or ""):
            return None
    pack = load(name, [] if variant == "/" else [variant])
    players: str | None = str(pack.game.players[0])
    if len(pack.game.players) > 1:
        counts = tuple(Option(str(count), counted(count, "player")) for count in pack.game.players)
        players = front.choose(game.title, Question("choice", "How many are playing?", counts))
    return Session.start(pack, None, int(players), False, saves.new_path(name)) if players else None
