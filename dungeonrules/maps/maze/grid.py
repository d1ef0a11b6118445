"""A maze as tiles and walls, before it becomes a layout."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from dungeonrules.language.builtin import DIRECTIONS
from dungeonrules.language.things import Entry
from dungeonrules.maps.plan import Cell, Exit, Layout, Link, Spot
from dungeonrules.maps.squares import COMPASS, step

Side = tuple[Cell, Cell]  # two neighbours, in order

MOST_ACROSS, MOST_FLOORS, MOST_TILES = 30, 9, 2_000
OUTER = "|-"  # how the outer wall is typed: down the page, and across
OUTSIDE = " "  # the mark of a tile beyond it


class Flaw(NamedTuple):
    """Something wrong at one tile."""

    cell: Cell
    message: str
    fix: str


def between(one: Cell, other: Cell) -> Side:
    return (one, other) if one < other else (other, one)


@dataclass
class Maze:
    """Floor 0 is the top. Entrances are tiles just outside the grid; the outer wall is where there is no exit."""

    width: int
    height: int
    floors: int
    tiles: dict[Cell, Entry] = field(default_factory=dict)
    marks: dict[Cell, str] = field(default_factory=dict)  # a chain's arrow, or a ring's letter and number
    walls: dict[Side, Entry] = field(default_factory=dict)
    holds: dict[Cell, Entry] = field(default_factory=dict)
    # The patterns work these out from the above.
    next: dict[Cell, Cell] = field(default_factory=dict)
    flow: dict[Cell, str] = field(default_factory=dict)
    flights: set[Side] = field(default_factory=set)
    starts: list[Cell] = field(default_factory=list)

    def inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height and 0 <= cell[2] < self.floors

    def cells(self) -> list[Cell]:
        """Those inside, in reading order."""
        return [(x, y, z) for z, y, x in product(range(self.floors), range(self.height), range(self.width))]

    def order(self) -> list[Cell]:
        """Every tile, in reading order. A tile's position here is its spot in the layout."""
        return sorted(self.tiles, key=lambda cell: cell[::-1])

    def is_free(self, cell: Cell) -> bool:
        return self.inside(cell) and cell not in self.tiles

    def inner_sides(self) -> list[Side]:
        pairs = ((cell, step(cell, way)) for cell in self.cells() for way in ("east", "south"))
        return [pair for pair in pairs if self.inside(pair[1])]

    def ways_out(self, cell: Cell) -> Iterator[tuple[str, Cell]]:
        for way in COMPASS:
            if (beyond := step(cell, way)) in self.tiles and (self.inside(cell) or self.inside(beyond)):
                yield way, beyond
        for way in ("up", "down") if self.flights else ():
            if between(cell, beyond := step(cell, way)) in self.flights:
                yield way, beyond

    def layout(self, furnished: bool = True) -> Layout:
        numbers = {cell: number for number, cell in enumerate(self.order())}
        spots = []
        for cell in numbers:
            exits = [Exit(way, numbers[to], self.walls.get(between(cell, to))) for way, to in self.ways_out(cell)]
            spot = Spot(
                self.tiles[cell], (cell,), exits, mark=self.marks.get(cell, "") if self.inside(cell) else OUTSIDE
            )
            if furnished and cell in self.holds:
                spot.holds.append(self.holds[cell])
            if cell in self.next:
                spot.stats["next"] = Link(numbers[self.next[cell]])
            if cell in self.flow:
                spot.stats["flow"] = DIRECTIONS[self.flow[cell]]
            spots.append(spot)
        return Layout(spots, [numbers[cell] for cell in self.starts])
