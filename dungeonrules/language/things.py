"""Things: everything in a game that has stats or sits somewhere."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from dungeonrules.problems import Position

if TYPE_CHECKING:
    from dungeonrules.language.code import Code
    from dungeonrules.language.pack import Policy, Rule
    from dungeonrules.language.types import Type

# Keys that the engine keeps beside a thing's stats. No pack can spell them.
HOLDER = "@holder"  # the thing that it is in, or None
CONTENTS = "@contents"  # a tuple of the things in it
EXITS = "@exits"  # of a place: a tuple of (a direction's id, the place beyond, a wall or None)
CELLS = "@cells"  # of a place: a tuple of (x, y, floor); y grows southward
SEAT = "@seat"  # of a player: their number, from 1
TRACKS = "@tracks"  # of a place: a tuple of (a player's number, the place that they came from or None)


class Thing:
    """One instance. Its stats hold numbers, flags, text, None, things and tuples of those."""

    __slots__ = ("entry", "stats")

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.stats: dict[str, Any] = {HOLDER: None, CONTENTS: ()}

    def __repr__(self) -> str:
        return f"<{self.entry.id}>"


class Entry(Thing):
    """What a pack writes under a kind. It is a value too: `sword.damage` needs no sword to have appeared."""

    __slots__ = ("at", "fields", "gives", "hooks", "id", "kind", "order", "plays", "starts")

    def __init__(self, id: str, kind: Kind, at: Position, order: int = 0) -> None:
        super().__init__(self)
        self.id = id
        self.kind = kind
        self.at = at
        self.order = order  # hooks run in file order
        self.starts: dict[str, Code] = {}
        self.fields: dict[str, Code] = {}
        self.gives: dict[str, Code] = {}
        self.hooks: dict[str, list[Rule]] = {}  # by "before walk", "after losing health"
        self.plays: Policy | None = None


@dataclass(eq=False, slots=True)
class Stat:
    name: str
    label: str
    at: Position
    type: Type
    start: Code
    low: Code | None = None
    high: Code | None = None
    hidden: bool = False
    moving_bounds: bool = False  # its `min` or `max` is not a fixed number
    bounds: bool = False  # another stat's `min` or `max` reads this one


@dataclass(eq=False, slots=True)
class Kind:
    name: str
    at: Position
    stats: dict[str, Stat] = field(default_factory=dict)
    fields: dict[str, Type] = field(default_factory=dict)
    entries: tuple[Entry, ...] = ()


def same(one: object, other: object) -> bool:
    """The language's `=`: a thing also equals the entry that it came from."""
    if isinstance(one, Thing) and isinstance(other, Thing):
        return one is other or one.entry is other or other.entry is one
    return one == other


def alike(one: object, other: object) -> bool:
    """The language's `is`: two ropes are not equal, but each is a rope."""
    return one.entry is other.entry if isinstance(one, Thing) and isinstance(other, Thing) else one == other


def title(name: str) -> str:
    """`death_rune` as people read it."""
    return capital(name.replace("_", " "))


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]
