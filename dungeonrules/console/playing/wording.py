"""What the full screen and plain mode both say."""

from dungeonrules.interpreter.engine.narration.events import Option
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import PackError
from dungeonrules.quoting import for_shell
from dungeonrules.session.saving import saves, scores
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.session.session import Session
from dungeonrules.session.stakes_task import StakesTask
from dungeonrules.text import format_number

FIRST = "Start here"  # what a game or variant that suits a newcomer says of itself
OUTCOMES = {"win": "Won", "loss": "Lost", "draw": "Drawn"}


def doubt(session: Session, option: Option, foresight: StakesTask) -> str:
    """What to ask before an option is taken; usually nothing."""
    game = session.game
    if option.gives_up:
        return f"{option.label}: this ends the game. Are you sure?"
    if foresight.is_fatal(option.id):
        return f"{option.label}: this is certain to lose the game. Are you sure?"
    return session.notebook.wall_warning(game.seat, option.direction) if option.direction and not game.in_action else ""


def rules_in_brief(game: Playthrough) -> str:
    variants = game.pack.variants
    in_play = (name for name in game.pack.origin.variants if name in variants)
    changes = [f"Variant {name}: {variants[name].removeprefix(f'{FIRST}. ')}" for name in in_play]
    return "\n\n".join(filter(None, (game.help().strip(), *changes)))


def verdict(game: Playthrough) -> str:
    assert game.result
    won = f"{game.result.name} wins" if game.players > 1 else "You win"
    return {"win": won, "loss": "Defeat", "draw": "Game over"}[game.result.outcome]


def ending(session: Session) -> str:
    game, result = session.game, session.game.result
    assert result
    rank = f", {standing(session, ranked)}" if len(ranked := rivals(session)) > 1 else ""
    score = "" if result.score is None else f" Score: {format_number(result.score)}{rank}."
    return f"{verdict(game)}, after {counted(game.turn, 'turn')}.{score} Seed: {game.seed}."


def rivals(session: Session) -> list[scores.Score]:
    """The games by the same variants, best first; none, unless this one is among them."""
    pack, variants, _ = session.game.pack.origin
    try:
        found = [score for score in scores.read()[0] if (score.pack, *score.variants) == (pack, *variants)]
    except PackError:
        return []
    return found if any(score.id == session.id for score in found) else []


def standing(session: Session, ranked: list[scores.Score]) -> str:
    place = [score.id for score in ranked].index(session.id) + 1
    if place > 1:
        return f"number {place} of your {len(ranked)}"
    return "your best yet" if ranked[1:] else "your first game"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def replay(session: Session) -> str:
    """The command that deals the same game."""
    game = session.game
    pack, variants, settings = game.pack.origin
    words = [pack, *(word for variant in variants for word in ("--variant", variant))]
    words += [word for setting in settings for word in ("--set", setting)]
    words += ["--players", str(game.players)] * (game.players > 1)
    return f"dungeonrules play {for_shell(*words)} --seed {game.seed}"


def farewell(session: Session) -> str:
    if session.unsaved and session.slot:
        return f"The last answers could not be saved: {session.unsaved}. {session.slot.path} is as it was."
    if session.game.result:
        return f"The same game again: {replay(session)}"
    if session.slot is None:
        return "This game was not saved."
    path = session.slot.path
    name = path.stem if saves.is_in_folder(path) else str(path)
    return f"Saved. To continue: dungeonrules resume {for_shell(name)}"


def credit(pack: Pack) -> str:
    return f"{pack.game.title}, by {pack.game.author}" if pack.game.author else pack.game.title


def describe_save(save: saves.Save) -> str:
    state = f"{OUTCOMES.get(save['outcome'], 'Ended').lower()} on turn" if save["outcome"] else "turn"
    title = with_variants(save["title"], save["variants"])
    return f"{title}: {save['name'] + ', ' if save['name'] else ''}{state} {save['turn']}"


def with_variants(title: str, variants: list[str]) -> str:
    return f"{title} ({', '.join(variants)})" if variants else title
