"""What the full screen and plain mode both say."""

from dungeonrules.console.playing.session import Session
from dungeonrules.engine.events import Option, Question
from dungeonrules.engine.saving import saves, scores
from dungeonrules.language.pack import Pack
from dungeonrules.language.values import show_number
from dungeonrules.problems import PackError
from dungeonrules.quoting import for_shell

OUTCOMES = {"win": "Won", "loss": "Lost", "draw": "Drawn"}


def are_you_sure(prompt: str) -> Question:
    return Question("choice", prompt, (Option("yes", "Yes", key="y"), Option("no", "No, play on", key="n")))


def giving_up(option: Option) -> Question:
    return are_you_sure(f"{option.label}: this gives up the game. Are you sure?")


def ending(session: Session) -> str:
    game, result = session.game, session.game.result
    assert result
    verdict = {"win": f"{result.name} wins" if game.players > 1 else "You win", "loss": "Defeat", "draw": "Game over"}
    score = "" if result.score is None else f" Score: {show_number(result.score)}{_standing(session)}."
    return f"{verdict[result.outcome]}, after {counted(game.turn, 'turn')}.{score} Seed: {game.seed}."


def _standing(session: Session) -> str:
    try:
        ids = [score.id for score in scores.read()[0] if score.pack == session.game.pack.origin.pack]
    except PackError:
        return ""
    if session.id not in ids or len(ids) == 1:
        return ""
    return ", your best yet" if ids[0] == session.id else f", number {ids.index(session.id) + 1} of your {len(ids)}"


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
    name = path.stem if path.parent == saves.folder().resolve() else str(path)
    return f"Saved. To continue: dungeonrules resume {for_shell(name)}"


def credit(pack: Pack) -> str:
    return f"{pack.game.title}, by {pack.game.author}" if pack.game.author else pack.game.title


def describe_save(save: saves.Save) -> str:
    state = f"{OUTCOMES.get(save['outcome'], 'Ended').lower()} on turn" if save["outcome"] else "turn"
    variants = f" ({', '.join(save['variants'])})" if save["variants"] else ""
    return f"{save['title']}{variants}: {save['name'] + ', ' if save['name'] else ''}{state} {save['turn']}"
