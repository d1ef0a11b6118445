"""A question on the screen: its rows, its keys, its cursor, and what has been typed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase
from typing import NamedTuple

from dungeonrules.interpreter.engine.narration.events import Option, Question

# For each direction: how the menu shows its key, the keys that work, and what is typed in plain mode.
DIRECTIONS = {
    "north": ("↑", ("up", "8"), "n"),
    "south": ("↓", ("down", "2"), "s"),
    "west": ("←", ("left", "4"), "w"),
    "east": ("→", ("right", "6"), "e"),
    "northwest": ("7", ("home", "7"), "nw"),
    "northeast": ("9", ("pageup", "9"), "ne"),
    "southwest": ("1", ("end", "1"), "sw"),
    "southeast": ("3", ("pagedown", "3"), "se"),
    "up": ("<", ("<",), "u"),
    "down": (">", (">",), "d"),
}
_DIAGONALS = {"northwest", "northeast", "southwest", "southeast"}
_LETTERS, _DIGITS = ascii_lowercase.replace("q", ""), "1234567890"
_NUMBER = re.compile(r"(?<!\w)(?:[-−+]|[A-Z])?\d+(?:[./]\d+)?(?!\w)")  # or an address, such as C3
_SMALL_WORDS = ("a", "an", "the", "to", "of", "your")
_MOST_KEYED = 200  # options of one question that are worth finding a key for
_REMEMBERED = 1_000  # options


def in_order(question: Question) -> list[Option]:
    """What a person is shown: equal options once, and those that cannot be taken where they would have been."""
    options = list(question.options)
    for each in reversed(question.unavailable):
        options.insert(each.place, each.option)
    return [option for option in options if not option.same_as]


def ways(question: Question) -> dict[str, Option]:
    """The options that direction keys pick: the first for each direction."""
    options = (*question.options, *(each.option for each in question.unavailable))
    return {option.direction: option for option in reversed(options) if option.direction in DIRECTIONS}


def _number(option: Option) -> str:
    """The first that stands in its label, before any bracket."""
    found = _NUMBER.search(option.label.partition("(")[0])
    return found[0] if found else ""


def _alike(options: list[Option]) -> list[Option]:
    """Three or more that start with the same word are easier to tell apart by number than by letter."""
    starts = Counter(option.label.partition(" ")[0] for option in options)
    return [option for option in options if starts[option.label.partition(" ")[0]] >= 3]


def _ties(options: list[Option]) -> dict[str, str]:
    """By id, for each that shares its digit: the first word that sets it apart from the others, if it has one."""
    by_digit: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for option in options:
        if len(digit := _number(option)) == 1:
            by_digit[digit][option.id] = re.findall("[a-z]+", option.label.partition("(")[0].lower())
    ties: dict[str, str] = {}
    for rivals in (rivals for rivals in by_digit.values() if len(rivals) > 1):
        common = set.intersection(*map(set, rivals.values())).union(_SMALL_WORDS)
        ties |= {id: next((word for word in own if word not in common), "") for id, own in rivals.items()}
    return ties


class Hotkeys:
    """An option keeps its key from one question to the next. A digit never stands beside another number, and options
    that share one all begin with it: `5c` and `5t`."""

    def __init__(self, typed: bool = False) -> None:
        self._typed = typed  # directions are typed as letters, and have no arrow keys
        self._has_pad = False  # the game has diagonals, so its digits are directions and do not number a list
        self._had: dict[str, str] = {}  # by id, in any menu so far
        self._packs_keys: set[str] = set()
        self._spoken_for: set[str] = set()  # those, and the last menu's: a slip of the finger must do nothing
        self._last_menu: dict[str, str] = {}  # these two are by label
        self._last_choice: dict[str, str] = {}

    def assign(self, question: Question) -> dict[str, Option]:
        """Options by key, with those that cannot be taken. With more options than keys, some go without."""
        directions, is_menu = ways(question), question.kind == "menu"
        self._has_pad |= not self._typed and not _DIAGONALS.isdisjoint(directions)
        waiting = [option for option in in_order(question) if directions.get(option.direction) is not option]
        keys = {key: option for way, option in directions.items() for key in self._keys(way)}
        # A key for a way that is shut should do nothing, rather than something else.
        reserved = set("q" + ("nsew" if self._typed else _DIGITS * self._has_pad) * bool(directions))

        def give(options: list[Option], wishes: Callable[[Option], Iterable[str]]) -> None:
            for option in options[:_MOST_KEYED]:
                free = (key for key in wishes(option) if key and key not in keys and key not in reserved)
                if key := next((key for key in free if key == option.key or _may_stand_beside(key, option)), None):
                    keys[key] = option
                    waiting.remove(option)

        last, had = (self._last_menu, self._had) if is_menu else (self._last_choice, {})
        give(waiting, lambda option: [option.key])
        ties = _ties([option for option in waiting if _number(option) not in reserved | keys.keys()])
        tied = [option for option in waiting if option.id in ties]
        reserved |= set(map(_number, tied))
        give(tied, lambda option: [_number(option) + letter for letter in ties[option.id] + _LETTERS])
        give(waiting, lambda option: [_number(option) * (len(_number(option)) == 1)])
        give(waiting, lambda option: [last.get(option.label, "")])
        numbered = [] if self._has_pad else waiting if not is_menu else [] if directions else _alike(waiting)
        give([] if any(map(_number, question.options)) else numbered, lambda option: _DIGITS)
        give(waiting, lambda option: [had.get(option.id, "")])
        give(waiting, lambda option: _LETTERS * _number(option)[:1].isalpha())
        give(waiting, lambda option: set(option.label[:1].lower()) & set(_LETTERS) - self._spoken_for)
        give(waiting, self._wishes)
        self._remember(keys, is_menu)
        return keys

    def _remember(self, keys: dict[str, Option], is_menu: bool) -> None:
        """Of a choice, only options that are told apart by number or colour, as dice and cards are."""
        listed = {key: option for key, option in keys.items() if len(key) == 1 and not option.direction}
        if is_menu:
            self._had = self._had if len(self._had) < _REMEMBERED else {}
            self._had |= {option.id: key for key, option in listed.items()}
            self._last_menu = {option.label: key for key, option in listed.items()}
            self._packs_keys |= {option.key for option in listed.values()}
            self._spoken_for = self._packs_keys | set(keys)
        elif cards := {key: option for key, option in listed.items() if option.colour or _number(option)}:
            self._last_choice = {option.label: key for key, option in cards.items()}

    def _keys(self, direction: str) -> tuple[str, ...]:
        _, pressed, typed = DIRECTIONS[direction]
        return (typed,) if self._typed else tuple(key for key in pressed if self._has_pad or not key.isdigit())

    def _wishes(self, option: Option) -> Iterator[str]:
        label = option.label.lower()
        letters = [
            key for key in (*(word[0] for word in label.split() if word not in _SMALL_WORDS), *label) if key in _LETTERS
        ]
        yield from (key for key in (*letters, *_LETTERS, *_DIGITS) if key not in self._spoken_for)
        yield from (*letters, *_LETTERS, *_DIGITS)


def _may_stand_beside(key: str, option: Option) -> bool:
    return key not in _DIGITS or _number(option) in ("", key)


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
