"""The console's own keys that work here and now: for the bottom line, the help, and plain mode."""

from typing import NamedTuple

from dungeonrules.interpreter.engine.view import View
from dungeonrules.session.session import Session


class Command(NamedTuple):
    key: str
    name: str  # on the bottom line
    word: str  # in plain mode; empty if it has none there
    meaning: str


def commands(session: Session, view: View, typed: bool = False) -> list[Command]:
    """The most useful first, since the bottom line may not have room for all."""
    game = session.game
    has_options = bool(game.question and game.question.options)
    has_notebook = not view.map and session.notebook.pages(view.seat) > 0
    has_dice = not game.pack.game.secret
    has_stakes = game.pack.game.stakes and has_options and not game.pack.game.secret
    offered = {
        Command("?", "help", "help", "these rules and keys"): True,
        Command("Esc", "back", "back", "go back to the last question"): game.can_back_out,
        Command("Tab", "explain", "", "each option in full, with all that it may come to"): has_options,
        Command("S", "examine", "sheet", "the whole sheet, and what each thing on it does"): bool(view.panels),
        Command("M", "map", "map", "the whole map, and what is on it"): view.map is not None,
        Command("M", "notebook", "", "all its pages. + takes the join that it suggests, and - parts it"): has_notebook,
        Command("U", "undo", "undo", "take back the last turn"): game.pack.game.undo and game.can_undo,
        Command("W", "why", "why", "the last turn in full, with all its sums"): has_dice,
        Command("N", "note", "note WORDS", "write a note" + " on this spot" * has_notebook): has_notebook,
        Command("J", "journal", "journal", "the story so far"): True,
        Command("D", "dice", "dice", "show more of the dice, or less"): has_dice,
        Command("K", "stakes", "", "hide or show what each option risks"): has_stakes,
        Command("", "", "stakes", "what each option risks; add an option's key for all of it"): has_stakes,
        Command("N", "note", "note WORDS", "write a note in the journal"): not has_notebook,
        Command("H", "hint", "hint", "what auto would do, if it has practised. It marks your score"): not game.result,
        Command("R", "reread files", "reload", "read the tables again, after you have edited them"): True,
        Command("q", "quit", "quit", "leave" + "; the game is saved" * bool(session.slot)): True,
    }
    return [command for command, works in offered.items() if works and (command.word if typed else command.key)]
