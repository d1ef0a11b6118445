"""Which key picks which option."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase

from dungeonrules.engine.events import Option, Question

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
_LETTERS, _DIGITS = ascii_lowercase.replace("q", ""), "1234567890"


def ways(question: Question) -> dict[str, Option]:
    """The options that direction keys pick: the first for each direction."""
    return {option.direction: option for option in reversed(question.options) if option.direction in DIRECTIONS}


def _alike(options: list[Option]) -> list[Option]:
    """Three or more that start with the same word are easier to tell apart by number than by letter."""
    starts = Counter(option.label.partition(" ")[0] for option in options)
    return [option for option in options if starts[option.label.partition(" ")[0]] >= 3]


class Hotkeys:
    """An option keeps its key from menu to menu, and a key that has just been given up is not reused at once."""

    def __init__(self, typed: bool = False) -> None:
        self._typed = typed  # directions are typed as letters, and have no arrow keys
        self._had: dict[str, str] = {}
        self._last_menu: set[str] = set()

    def assign(self, question: Question) -> dict[str, Option]:
        """Options by key. With more options than keys, some go without."""
        directions, is_menu = ways(question), question.kind == "menu"
        waiting = [option for option in question.options if directions.get(option.direction) is not option]
        keys = {key: option for way, option in directions.items() for key in self._keys(way)}
        # A key for a way that is shut should do nothing, rather than something else.
        reserved = "q" + ("nsew" if self._typed else "8246") * bool(directions)

        def give(options: list[Option], wishes: Callable[[Option], Iterable[str]]) -> None:
            for option in list(options):
                if key := next((key for key in wishes(option) if key not in keys and key not in reserved), None):
                    keys[key] = option
                    waiting.remove(option)

        give(waiting, lambda option: [option.key or option.id * (option.id in set(_DIGITS))])
        give(waiting if not is_menu else [] if directions else _alike(waiting), lambda option: _DIGITS)
        give(waiting if is_menu else [], lambda option: self._had.get(option.id, ""))
        give(waiting, self._wishes)
        if is_menu:
            self._had |= {option.id: key for key, option in keys.items() if not option.direction}
            self._last_menu = set(keys)
        return keys

    def _keys(self, direction: str) -> tuple[str, ...]:
        _, pressed, typed = DIRECTIONS[direction]
        return (typed,) if self._typed else pressed

    def _wishes(self, option: Option) -> Iterator[str]:
        label = option.label.lower()
        letters = [key for key in (*(word[0] for word in label.split()), *label) if key in _LETTERS]
        yield from (key for key in (*letters, *_DIGITS, *_LETTERS) if key not in self._last_menu)
        yield from (*letters, *_DIGITS, *_LETTERS)
