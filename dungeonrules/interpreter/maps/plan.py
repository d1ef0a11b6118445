"""What a shape is, and what it is given to fill a board from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from dungeonrules.interpreter.maps.board import Board
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.interpreter.maps.survey import MapView
from dungeonrules.interpreter.model.things import Cell, Entry, Place
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.interpreter.state.chance import Chance

Border = tuple[int, int]  # the numbers of two spots, the lower first


class Parameter(NamedTuple):
    """One key of a `maps` entry. Each is an expression, so it may use settings, dice and tables.

    `entries` is a list of entries, `counts` maps entries to numbers, `legend` maps symbols to lists of entries, a
    `drawing` is text, kept as typed, and `options` is a list of the ids of menu options.
    """

    type: Literal["number", "flag", "entry", "entries", "counts", "legend", "drawing", "options"]
    help: str
    default: Any = None
    required: bool = False
    when: Literal["always", "all at once", "as it grows"] = "always"  # how a map must be rolled, to have it


class Walker(Protocol):
    """Plays one move by the pack's own rules, on a board that is being tried out, and takes it back."""

    def __call__(self, spot: int, move: str, is_open: Callable[[Border], bool], /) -> tuple[int | None, list[Border]]:
        """Where the move ends (None if it is not on offer, or the player does not stay on the map), and the standing
        walls that the rules looked at on the way. A wall that `is_open` counts as removed."""


class BuildContext(Protocol):
    """One entry of `maps`, ready to be built."""

    node: YamlNode  # its YAML, for the positions of mistakes
    chance: Chance

    def value(self, parameter: str) -> Any:
        """The parameter, worked out anew (so its dice roll again), or its default."""

    def whole(self, parameter: str, low: int, high: int) -> int:
        """The same for a whole number, with a message if it is outside the bounds."""

    def field(self, entry: Entry, name: str) -> Any:
        """A field of an entry, worked out anew; None if its kind has no such field."""

    def meaning(self, symbol: str) -> tuple[Entry, ...]:
        """One line of the `legend`, worked out anew."""

    def kinds(self, parameter: str) -> frozenset[str]:
        """The names of the kinds that a parameter may come to, if they are known."""

    def spend(self, steps: int) -> None:
        """Charge the action for work that a pack could make endless."""

    def walker(self, board: Board) -> Walker:
        """Try a board out, without what its spots hold, in place of any tried before."""


@dataclass(eq=False, slots=True)
class Shape:
    help: str
    parameters: Mapping[str, Parameter]
    generate: Callable[[BuildContext], Board]
    draw: Callable[[MapView], Picture]
    write: Callable[[MapView], str] | None = None  # a built map as text for its `drawing`
    # Rolls the unknown spot at a cell. It gives the cells of all the spots that it has changed or added.
    grow: Callable[[BuildContext, Board, Cell], list[Cell]] | None = None
    looks_within: int | None = None  # how far from that cell `grow` may look, if it does not need the whole board
    also_shown: Callable[[Sequence[Place]], Iterable[Place]] = lambda places: ()  # besides those entered or revealed
    has_walls: bool = False  # and so may have hidden doors
