"""Pages that show one place, laid out as one sheet."""

from __future__ import annotations

from dungeonrules.console.notebook.pages import CLIMBS, Join, Page
from dungeonrules.interpreter.maps.board import STEPS
from dungeonrules.interpreter.maps.canvas import Point
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.maps.squares import middle
from dungeonrules.interpreter.model.things import Cell

CLASH = Look("Pages disagree", "!", "bright_red")


def plus(one: Cell, other: Cell) -> Cell:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def minus(one: Cell, other: Cell) -> Cell:
    return one[0] - other[0], one[1] - other[1], one[2] - other[2]


def apart(one: Cell, other: Cell) -> int:
    """In steps, were there no walls."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def depth(cell: Cell, edge: tuple[Cell, str]) -> int:
    """1 for a tile just within the outer wall, and 0 for one just outside."""
    (east, south, _), inwards = minus(cell, edge[0]), STEPS[edge[1]]
    return east * inwards[0] + south * inwards[1]


def shifted(point: Point, offset: Cell) -> Point:
    columns, rows = middle(offset)
    return point[0] + columns, point[1] + rows


def both_sides(one: str, other: str) -> str:
    """What two pages together say of one side. A wall that has been broken was a wall once, and is open now."""
    if one == other:
        return one
    return "gap" if "gap" in (one, other) else "clash"


class Sheet:
    """One floor. `placed` has what to add to each page's cells."""

    def __init__(self, placed: dict[Page, Cell], stack: Page, floor: int) -> None:
        self.placed, self.floor = placed, floor
        self.stack = stack  # the same for all the sheets that stairs connect, and so for those that cannot be joined
        self.first = next(iter(placed))
        self.tiles: dict[Cell, Look] = {}
        self.finds: dict[Cell, Look] = {}
        self.sides: dict[Point, str] = {}  # open, wall, gap or clash
        self.firm: set[Point] = set()
        self.tried: set[tuple[Cell, str]] = set()
        self.edges: set[tuple[Cell, str]] = set()
        self.stairs: set[tuple[Cell, str]] = set()
        for page, offset in placed.items():
            self._add(page, offset)

    def _add(self, page: Page, offset: Cell) -> None:
        for cell, look in page.tiles.items():
            if self.tiles.setdefault(cell := plus(cell, offset), look) != look:
                self.tiles[cell] = CLASH
        for point, state in page.sides.items():
            point = shifted(point, offset)
            self.sides[point] = both_sides(self.sides.get(point, state), state)
        self.finds |= {plus(cell, offset): look for cell, look in page.finds.items()}
        self.edges |= {(plus(cell, offset), way) for cell, way in page.edges}
        self.stairs |= {(plus(cell, offset), way) for cell, way in page.stairs}
        self.firm |= {shifted(point, offset) for point in page.firm}
        self.tried |= {(plus(cell, offset), way) for cell, way in page.tried}

    def cell(self, page: Page, cell: Cell) -> Cell:
        return plus(cell, self.placed[page])

    @property
    def start(self) -> Cell:
        return self.cell(self.first, self.first.start)

    def climbs(self, cell: Cell) -> list[str]:
        return [way for way in CLIMBS if (cell, way) in self.stairs]

    @property
    def clashes(self) -> int:
        return list(self.tiles.values()).count(CLASH) + list(self.sides.values()).count("clash")

    def with_another(self, other: Sheet, offset: Cell) -> Sheet:
        """As it would be if they were joined."""
        moved = {page: plus(at, offset) for page, at in other.placed.items()}
        return Sheet(self.placed | moved, self.stack, self.floor)

    def join_onto(self, other: Sheet, offset: Cell) -> Join:
        """Made between the two pages that overlap most, so that parting some other join leaves this one sound."""
        shared = {cell for cell in self.tiles if plus(cell, offset) in other.tiles}
        page, onto = self._most_of(shared), other._most_of({plus(cell, offset) for cell in shared})
        return Join(page, onto, minus(plus(self.placed[page], offset), other.placed[onto]))

    def _most_of(self, cells: set[Cell]) -> Page:
        return max(self.placed, key=lambda page: sum(self.cell(page, cell) in cells for cell in page.tiles))
