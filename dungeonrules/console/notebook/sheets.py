"""Pages that a player has joined, laid out as one sheet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from dungeonrules.console.notebook.pages import ORIGIN, Page
from dungeonrules.maps.board import COMPASS, STEPS, Cell
from dungeonrules.maps.canvas import Point
from dungeonrules.maps.picture import Look
from dungeonrules.maps.squares import middle, side

CLASH = Look("Pages disagree", "!", "bright_red")


def plus(one: Cell, other: Cell) -> Cell:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def minus(one: Cell, other: Cell) -> Cell:
    return one[0] - other[0], one[1] - other[1], one[2] - other[2]


def shifted(point: Point, offset: Cell) -> Point:
    columns, rows = middle(offset)
    return point[0] + columns, point[1] + rows


def both_sides(one: str, other: str) -> str:
    """What two pages together say of one side. A wall that has been broken was a wall once, and is open now."""
    if one == other:
        return one
    return "gap" if "gap" in (one, other) else "clash"


class Join(NamedTuple):
    """A cell of `page`, plus `offset`, is the same place on `onto`."""

    page: Page
    onto: Page
    offset: Cell


class Sheet:
    """One floor. `placed` has what to add to each page's cells; the first page gives the sheet its name."""

    def __init__(self, placed: dict[Page, Cell], stack: Page) -> None:
        self.placed = placed
        self.stack = stack  # the same for all the sheets that stairs connect, and so for those that cannot be joined
        self.first = next(iter(placed))
        self.tiles: dict[Cell, Look] = {}
        self.finds: dict[Cell, Look] = {}
        self.sides: dict[Point, str] = {}  # open, wall, gap or clash
        self.firm: set[Point] = set()
        self.tried: set[Point] = set()
        self.exits: dict[Cell, Page] = {}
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
        self.exits |= {plus(cell, offset): to for cell, to in page.exits.items()}
        self.firm |= {shifted(point, offset) for point in page.firm}
        self.tried |= {shifted(point, offset) for point in page.tried}

    def cell(self, page: Page, cell: Cell) -> Cell:
        return plus(cell, self.placed[page])

    @property
    def start(self) -> Cell:
        return self.cell(self.first, self.first.start)

    @cached_property
    def porches(self) -> list[tuple[Cell, Cell]]:
        """Each tile that is firm all round and has one way in, with the step in. It stands outside everything else."""
        found = []
        for cell in self.tiles:
            if all(side(cell, way) in self.firm for way in COMPASS):
                ways = [way for way in COMPASS if self.sides.get(side(cell, way)) != "wall"]
                found += [(cell, STEPS[way]) for way in ways if len(ways) == 1]
        return found

    def shuts_out(self, other: Sheet, offset: Cell) -> bool:
        """Whether a tile of the other, moved by `offset`, would lie out beyond a porch, or beside it and unlike it."""
        for porch, inwards in self.porches:
            for cell, look in other.tiles.items():
                east, south, _ = minus(plus(cell, offset), porch)
                depth = east * inwards[0] + south * inwards[1]
                if depth < 0 or (depth == 0 and look != self.tiles[porch]):
                    return True
        return False

    def with_another(self, other: Sheet, offset: Cell) -> Sheet:
        """As it would be if they were joined."""
        return Sheet(self.placed | {page: plus(at, offset) for page, at in other.placed.items()}, self.stack)

    def join_onto(self, other: Sheet, offset: Cell) -> Join:
        """Made between the two pages that overlap most, so that parting some other join leaves this one sound."""
        shared = {cell for cell in self.tiles if plus(cell, offset) in other.tiles}
        page, onto = self._most_of(shared), other._most_of({plus(cell, offset) for cell in shared})
        return Join(page, onto, minus(plus(self.placed[page], offset), other.placed[onto]))

    def _most_of(self, cells: set[Cell]) -> Page:
        return max(self.placed, key=lambda page: sum(self.cell(page, cell) in cells for cell in page.tiles))


def lay_out(pages: Sequence[Page], joins: Iterable[Join]) -> dict[Page, Sheet]:
    """The sheet that each page is on. To join two pages is also to join those above them, and those below."""
    links: dict[Page, list[tuple[Page, Cell]]] = defaultdict(list)
    for page in pages:
        links[page] += [(floor, STEPS[way]) for way, floor in page.floors.items()]
    for page, onto, offset in joins:
        links[onto].append((page, offset))
        links[page].append((onto, minus(ORIGIN, offset)))
    places: dict[Page, tuple[Page, Cell]] = {}
    floors: dict[tuple[Page, int], dict[Page, Cell]] = defaultdict(dict)
    for page in pages:
        if page not in places:
            places |= {each: (page, at) for each, at in _linked(page, links).items()}
        stack, (east, south, floor) = places[page]
        floors[stack, floor][page] = (east, south, 0)
    sheets = [Sheet(placed, stack) for (stack, _), placed in floors.items()]
    return {page: sheet for sheet in sheets for page in sheet.placed}


def _linked(root: Page, links: dict[Page, list[tuple[Page, Cell]]]) -> dict[Page, Cell]:
    found, waiting = {root: ORIGIN}, [root]
    while waiting:
        page = waiting.pop()
        for other, offset in links[page]:
            if other not in found:
                found[other] = plus(found[page], offset)
                waiting.append(other)
    return found
