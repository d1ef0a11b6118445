"""The opening menu: games, their variants and rules, saves and scores."""

import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from rich.text import Text

from dungeonrules import bundled
from dungeonrules.console.fullscreen.app import FullScreen
from dungeonrules.console.fullscreen.story import WIDEST
from dungeonrules.console.lines import Lines, words
from dungeonrules.console.plain import Plain
from dungeonrules.console.playing import wording
from dungeonrules.console.playing.scoreboard import board, boards
from dungeonrules.interpreter.engine.narration.events import Option, Question
from dungeonrules.interpreter.loading.loader import glance
from dungeonrules.interpreter.packs import load
from dungeonrules.problems import PackError, printable
from dungeonrules.session.saving import saves, scores
from dungeonrules.session.session import Session
from dungeonrules.text import capitalise

Front = FullScreen | Plain
_ABOUT = "Paper dungeon games. To make your own, see dungeonrules --help."
_STANDARD, _RULES, _SAVES, _SCORES = "/", "/rules", "/saves", "/scores"  # which no file can be called
_glance = cache(glance)
_CONTINUE, _GAMES = "cde", "123456789"  # keys


def opening(front: Front) -> None:
    while (session := _pick_a_game(front)) is None or front.play(session):
        pass


def _pick_a_game(front: Front) -> Session | None:
    found = list(saves.newest_first())
    unfinished = [(path, save) for path, save in found if save and not save["outcome"]]
    options = [
        Option(str(path), f"Continue {wording.describe_save(save)}", key=key)
        for key, (path, save) in zip(_CONTINUE, unfinished, strict=False)
    ]
    games = {name: _glance(name) for name in bundled.games()}
    listed = _best_first(Option(name, game.title, game.about) for name, game in games.items())
    options += [Option(each.id, each.label, each.about, key=_GAMES[at : at + 1]) for at, each in enumerate(listed)]
    options += [Option(_SAVES, f"All saves ({len(found)})", key="a")] * bool(found)
    options += [Option(_SCORES, "Scores", key="s")]
    question = Question("choice", "What will you play?", tuple(options))
    picked = front.choose("dungeonrules", _ABOUT, question, can_go_back=False)
    if picked in games:
        return _new_game(front, str(picked))
    if picked == _SCORES:
        front.read("Scores", _scores(None))
        return None
    if picked == _SAVES:
        question = Question("choice", "Which game?", tuple(_save(*each) for each in found))
        picked = front.choose("Saves", f"They are in {saves.folder()}.", question)
    return _resume(front, Path(picked)) if picked else None


def _best_first(options: Iterable[Option]) -> list[Option]:
    return sorted(options, key=lambda option: not option.about.startswith(wording.FIRST))


def _save(path: Path, save: saves.Save | None) -> Option:
    when = time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime))
    return Option(str(path), f"{wording.describe_save(save) if save else f'{path.stem}: cannot be read'} ({when})")


def _resume(front: Front, path: Path) -> Session | None:
    try:
        return Session.resume(path)
    except PackError as error:
        front.read("This game cannot be opened", [Text(printable(str(error)))])
        return None


def _scores(pack: str | None) -> Lines:
    lines: Lines = []
    for ranked in boards(each for each in scores.read()[0] if pack in (None, each.pack)):
        lines += [
            words(wording.with_variants(ranked[0].title, ranked[0].variants), "bold"),
            *board(ranked, 10, WIDEST),
            Text(),
        ]
    return lines or [Text("No scores yet: finish a game, and it will be here.")]


def _new_game(front: Front, name: str) -> Session | None:
    game = _glance(name)
    title = f"{game.title}, by {game.author}" if game.author else game.title
    variants = (Option(variant, capitalise(variant), about) for variant, about in game.variants.items())
    options = _best_first([Option(_STANDARD, "Standard", "The game by its author's rules."), *variants])
    options += [Option(_RULES, "How to play", key="r"), Option(_SCORES, "Scores", key="s")]
    while picked := front.choose(title, game.about, Question("choice", "Which rules?", tuple(options))):
        if picked == _SCORES:
            front.read("Scores", _scores(name))
        elif picked == _RULES:
            trial = Session.start(load(name), None, None, False, None)
            front.read(title, [Text(printable(wording.rules_in_brief(trial.game)))])
        else:
            pack = load(name, [] if picked == _STANDARD else [picked])
            counts = tuple(Option(str(count), wording.counted(count, "player")) for count in pack.game.players)
            question = Question("choice", "How many are playing?", counts)
            if players := front.choose(title, game.about, question) if counts[1:] else counts[0].id:
                return Session.start(pack, None, int(players), False, saves.new_path(name))
    return None
