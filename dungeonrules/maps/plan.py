"""What a map generator is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from dungeonrules.language.chance import Chance
from dungeonrules.language.nodes import Node
from dungeonrules.language.things import Entry
from dungeonrules.maps.picture import Picture, Survey

Cell = tuple[int, int, int]  # x, y (growing southward) and floor
Border = tuple[int, int]  # two spots of a layout, the lower number first
MARK = "@mark"  # of a place, beside its stats: the `mark` of its spot


class Option(NamedTuple):
    """One key of a `maps` entry. Each is an expression, so it may use settings, dice and tables.

    `entries` is a list of entries, `counts` maps entries to numbers, `legend` maps symbols to lists of entries, a
    `drawing` is text, kept as typed, and `options` is a list of the ids of menu options.
    """

    type: Literal["number", "flag", "entry", "entries", "counts", "legend", "drawing", "options"]
    help: str
    default: Any = None
    required: bool = False


class Walker(Protocol):
    """Plays one move by the pack's own rules, on a layout that is being tried out, and takes it back."""

    def __call__(self, spot: int, move: str, is_open: Callable[[Border], bool]) -> tuple[int | None, list[Border]]:
        """Where the move ends (None if it is not on offer, or the player does not stay on the map), and the standing
        walls that the rules looked at on the way. A wall that `is_open` counts as removed."""


class Plan(Protocol):
    """One entry of `maps`, ready to be built."""

    node: Node  # its YAML, for the places of mistakes: `node["width"].place`, `node["drawing"].at(offset)`

    chance: Chance

    def random(self) -> float: ...

    def value(self, option: str) -> Any:
        """The option, worked out anew (so its dice roll again), or its default."""

    def whole(self, option: str, low: int, high: int) -> int:
        """The same for a whole number, with a message if it is outside the bounds."""

    def field(self, entry: Entry, name: str) -> Any:
        """A field of an entry, worked out anew; None if its kind has no such field."""

    def walker(self, layout: "Layout") -> Walker:
        """Try a layout out, in place of any tried before."""


class Link(NamedTuple):
    """A stat's value that points at another spot of the layout."""

    spot: int


class Exit(NamedTuple):
    """One way only. The exit back, given the same wall entry, shares one wall with it."""

    direction: str
    to: int
    wall: Entry | None = None


@dataclass
class Spot:
    entry: Entry
    cells: tuple[Cell, ...]
    exits: list[Exit] = field(default_factory=list)
    holds: list[Entry] = field(default_factory=list)
    stats: dict[str, Any] = field(default_factory=dict)  # set only if the entry's kind declares them
    mark: str = ""  # for the shape's own drawing


@dataclass
class Layout:
    spots: list[Spot]
    starts: list[int]  # players take these in turn


@dataclass(frozen=True)
class Shape:
    help: str
    options: Mapping[str, Option]
    generate: Callable[[Plan], Layout]
    draw: Callable[[Survey], Picture]
    write: Callable[[Survey], str] | None = None  # a built map as text for its `drawing` option
