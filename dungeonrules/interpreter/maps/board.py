"""The board that every shape fills and the engine lays out: cells, what is on them, and the exits between them."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.model.things import Cell, Entry

Edge = tuple[Cell, Cell]  # the lesser cell first

DETOUR = 3  # on a board of squares or hexes, there must be a way round a new obstacle within this many cells
COMPASS = ("north", "south", "east", "west")
DIAGONALS = ("northwest", "northeast", "southwest", "southeast")
STEPS: dict[str, Cell] = {
    "north": (0, -1, 0),
    "south": (0, 1, 0),
    "east": (1, 0, 0),
    "west": (-1, 0, 0),
    "northwest": (-1, -1, 0),
    "northeast": (1, -1, 0),
    "southwest": (-1, 1, 0),
    "southeast": (1, 1, 0),
    "up": (0, 0, -1),
    "down": (0, 0, 1),
}


def step(cell: Cell, way: str) -> Cell:
    """Return the next cell in a direction."""
    east, south, down = STEPS[way]
    return cell[0] + east, cell[1] + south, cell[2] + down


def edge(one: Cell, other: Cell) -> Edge:
    return (one, other) if one < other else (other, one)


class Topology:
    """Which cells touch: an offset for each direction. Their order is that of a place's exits, and it breaks ties."""

    def __init__(self, *ways: str, steps: Mapping[str, Cell] = STEPS) -> None:
        self.ways = ways
        self._steps = [steps[way] for way in ways]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Return the next cell in each of the `ways`."""
        x, y, floor = cell
        return [(x + east, y + south, floor + down) for east, south, down in self._steps]

    def steps_from(self, cell: Cell) -> Iterable[tuple[str, Cell]]:
        """Return each direction, with the next cell that way."""
        return zip(self.ways, self.neighbours(cell), strict=True)

    def breadth_first(self, starts: Iterable[Cell], within: Container[Cell]) -> dict[Cell, Cell]:
        return breadth_first(starts, self.neighbours, within)

    def nearest_starts(self, starts: Iterable[Cell], within: Container[Cell]) -> dict[Cell, Cell]:
        """Map each cell that can be walked to onto the start that is closest."""
        closest: dict[Cell, Cell] = {}
        for cell, previous in self.breadth_first(starts, within).items():
            closest[cell] = closest.get(previous, cell)
        return closest

    def components(self, cells: Iterable[Cell]) -> list[list[Cell]]:
        """Split the cells into connected groups."""
        remaining = dict.fromkeys(cells)
        components = []
        while remaining:
            component = list(self.breadth_first([next(iter(remaining))], remaining))
            components.append(component)
            for cell in component:
                del remaining[cell]
        return components


SQUARES = Topology(*COMPASS)
EIGHT_WAYS = Topology(*COMPASS, *DIAGONALS)
# Hexes lie in rows. Those side by side are 2 apart, and each row is shifted by 1, just as they are drawn.
HEXES = Topology("east", "west", *DIAGONALS, steps=STEPS | {"east": (2, 0, 0), "west": (-2, 0, 0)})
# A cave has its own order of directions, on which the cave that a seed makes depends.
CAVE_SIDES = Topology("west", "east", "north", "south")
CAVE_EIGHT_WAYS = Topology(*CAVE_SIDES.ways, *DIAGONALS)


def side_topology(hexes: bool) -> Topology:
    """Return the topology without diagonals, which decides what can be reached: no step may cut a corner."""
    return HEXES if hexes else SQUARES


def column_of(cell: Cell, hexes: bool) -> int:
    return cell[0] // 2 if hexes else cell[0]


def column_letters(column: int) -> str:
    """Name a column, counted from 0, as a spreadsheet does: A to Z, then AA."""
    rounds, letter = divmod(column, len(ascii_uppercase))
    return (column_letters(rounds - 1) if rounds > 0 else "") + ascii_uppercase[letter]


@dataclass(eq=False, slots=True)
class Spot:
    """One place on a board, before the engine has made it a `Place`."""

    entry: Entry
    cells: tuple[Cell, ...]
    exits: dict[str, Cell] = field(default_factory=dict)  # by direction, and one way only
    holds: list[Entry] = field(default_factory=list)
    stats: dict[str, Any] = field(default_factory=dict)  # set if its kind declares them; a spot stands for its place
    mark: str = ""  # for the shape's own drawing
    address: str = ""

    @property
    def cell(self) -> Cell:
        """The spot's key in `Board.spots`."""
        return self.cells[-1]


class Board:
    """A map that is being laid out. Places are made in the order of `spots`, which also gives each its number."""

    def __init__(self) -> None:
        self.spots: dict[Cell, Spot] = {}
        self.walls: dict[Edge, Entry] = {}  # each stands in the exits both ways
        self.starts: list[Cell] = []  # players take these in turn

    def add(self, entry: Entry, *cells: Cell) -> Spot:
        spot = self.spots[cells[-1]] = Spot(entry, cells)
        return spot

    def entry_at(self, cell: Cell) -> Entry | None:
        spot = self.spots.get(cell)
        return spot.entry if spot else None

    def join_neighbours(self, topology: Topology) -> None:
        """Give each spot an exit to every one that it touches."""
        for cell, spot in self.spots.items():
            spot.exits = {way: near for way, near in topology.steps_from(cell) if near in self.spots}
