"""The interface of a map shape: what the engine gives its generator and its drawer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, NamedTuple, Protocol

from dungeonrules.interpreter.maps.board import Board
from dungeonrules.interpreter.maps.picture import Look, Picture
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Cell, Entry, Place, Thing
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.problems import Code, pack_error


class MapView(Protocol):
    """What a shape's drawer is given: a built map, and how much of it the players have been shown."""

    blueprint: Blueprint
    places: tuple[Place, ...]
    shown: set[Place]  # a picture may depend on these, their exits and what is in them, and on nothing else
    players: tuple[Thing, ...]
    player: Thing  # whose turn it is
    everything: bool  # all is shown that has been rolled, hidden doors too

    def look(self, thing: Thing) -> Look: ...


def shown_in_order(view: MapView) -> list[Place]:
    return [place for place in view.places if place in view.shown]


def unknown_entry(blueprint: Blueprint) -> Entry | None:
    """Return the entry that stands for a place that has not been rolled yet, if the map has one."""
    given = blueprint.options.get("unknown")
    return given.constant if given else None


def is_mapped(place: Place) -> bool:
    """Return the place's `mapped` stat, or false if the pack declares none."""
    return bool(place.stats.get("mapped"))


def cell_of(place: Place) -> Cell:
    return place.cells[0]


def cell_under(item: object) -> Cell | None:
    """Return the cell of a place, or of the place that a thing stands in, as a picture's pins give it."""
    place = item.holder if isinstance(item, Thing) and not isinstance(item, Place) else item
    return cell_of(place) if isinstance(place, Place) and place.cells else None


def things_in(place: Place) -> list[Thing]:
    """Return the contents of a place, without the players."""
    return [thing for thing in place.contents if not thing.seat]


WallId = tuple[int, int]  # the numbers of two spots, the lower first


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
    """A function that plays one move by the pack's own rules, on a board that is being tried out, and undoes it."""

    def __call__(self, spot: int, move: str, is_open: Callable[[WallId], bool], /) -> tuple[int | None, list[WallId]]:
        """Return where the move ends, and the standing walls that the rules looked at on the way.

        The end is None if the move is not on offer, or the player leaves the map. A wall that `is_open` counts as gone.
        """


class BuildContext(Protocol):
    """What a shape's generator is given: one entry of `maps`, the dice, and ways to evaluate its parameters."""

    node: YamlNode  # its YAML, for the positions of mistakes
    chance: Chance

    def value(self, parameter: str) -> Any:
        """Evaluate a parameter, or return its default. Its dice roll again at each call."""

    def integer(self, parameter: str, low: int, high: int) -> int:
        """Evaluate a parameter that must be a whole number within the bounds."""

    def field(self, entry: Entry, name: str) -> Any:
        """Evaluate a field of an entry anew. Return None if its kind has no such field."""

    def legend_entries(self, symbol: str) -> tuple[Entry, ...]:
        """Evaluate one line of the `legend` anew."""

    def kinds(self, parameter: str) -> frozenset[str]:
        """Return the names of the kinds that a parameter may come to, if they are known."""

    def spend(self, steps: int) -> None:
        """Charge the action fuel, for work that a pack could make endless."""

    def walker(self, board: Board) -> Walker:
        """Lay a board out for trying moves on, without what its spots hold. It replaces any board tried before."""


@dataclass(eq=False, slots=True)
class Shape:
    """One value of a map's `shape`: its parameters, and the functions that make and draw it."""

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


def lazy(module: str, function: str) -> Callable[..., Any]:
    """Return a stand-in for a function of a module below `maps`, which imports the module only when it is called."""
    return lambda *arguments: getattr(import_module(f"dungeonrules.interpreter.maps.{module}"), function)(*arguments)


def required_entry(context: BuildContext, parameter: str) -> Entry:
    """Evaluate a parameter that must give an entry."""
    entry: Entry | None = context.value(parameter)
    if entry is None:
        message = f"The map's `{parameter}` came to nothing."
        raise pack_error(context.node[parameter].at, Code.BAD_MAP, message, "Give it an entry.")
    return entry
