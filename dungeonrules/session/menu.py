"""A question on the screen: its rows, its keys, its cursor, and what has been typed."""

from collections import Counter
from typing import NamedTuple

from dungeonrules.console.playing.hotkeys import DIRECTIONS, Hotkeys, in_order, ways
from dungeonrules.interpreter.engine.narration.events import Option, Question


class Row(NamedTuple):
    option: Option
    key: str  # as it is shown
    copies: int
    why_not: str | None  # if it cannot be taken

    @property
    def label(self) -> str:
        return self.option.label + f" ×{self.copies}" * (self.copies > 1)


class Menu:
    def __init__(self, question: Question, hotkeys: Hotkeys | None = None, typed: bool = False) -> None:
        self.question = question
        keys = (hotkeys or Hotkeys(typed)).assign(question)
        key_of = {option.id: key for key, option in keys.items()}
        copies = Counter(option.same_as or option.id for option in question.options)
        reasons = {each.option.id: each.why for each in question.unavailable}
        rows = {
            option.id: Row(option, key_of.get(option.id, ""), copies[option.id], reasons.get(option.id))
            for option in in_order(question)
        }
        self.keys = {key: rows[option.id] for key, option in keys.items()}
        directions = ways(question)
        self.compass = [
            rows[directions[way].id]._replace(key=letters if typed else shown)
            for way, (shown, _, letters) in DIRECTIONS.items()
            if way in directions
        ]
        self.listed = [row for row in rows.values() if directions.get(row.option.direction) is not row.option]
        self.rows = self.compass + self.listed
        self.cursor: int | None = None  # there is none at first, so that a stray Enter costs no turn
        self.typed = ""  # a number, or the digit that some options share

    @property
    def chosen(self) -> Row | None:
        return None if self.cursor is None else self.rows[self.cursor]

    def pick(self, key: str) -> Row | None:
        return self.chosen if key == "enter" else self.keys.get(key)

    def starting_with(self, digit: str) -> list[Row]:
        """The options that share it, and so need a letter after it."""
        return [row for row in self.listed if row.key[1:] and row.key[0] == digit]

    def edit(self, key: str) -> bool:
        """Whether the key moved the cursor, or changed what is typed."""
        if not self.rows:
            if key != "backspace" and not (len(key) == 1 and key in "0123456789-, "):
                return False
            self.typed = self.typed[:-1] if key == "backspace" else self.typed + key
            return True
        arrows = {} if self.compass else {"up": -1, "left": -1, "down": 1, "right": 1}
        if (step := (arrows | {"tab": 1, "backtab": -1}).get(key)) is None:
            return False
        self.cursor = (min(step, 0) if self.cursor is None else self.cursor + step) % len(self.rows)
        return True
