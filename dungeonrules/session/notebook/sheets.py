"""Sheets, each made of the pages that show one floor, and the graph of joins that says which pages those are."""

from __future__ import annotations

from itertools import count

from dungeonrules.interpreter.maps.board import STEPS
from dungeonrules.interpreter.maps.canvas import Point, tile_middle
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.session.notebook.pages import (
    CLIMBS,
    MAX_SCRAP_TILES,
    ORIGIN,
    Fact,
    Join,
    Landmark,
    Page,
    PageKept,
    PageStarted,
    Sketch,
)

CLASH = Look("Pages disagree", "!", "bright_red")


def plus(one: Cell, other: Cell) -> Cell:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def minus(one: Cell, other: Cell) -> Cell:
    return one[0] - other[0], one[1] - other[1], one[2] - other[2]


def distance(one: Cell, other: Cell) -> int:
    """Return the steps between two cells, if there were no walls."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def depth_inside(cell: Cell, edge: tuple[Cell, str]) -> int:
    """Return how far a cell is inside the outer wall: 1 for just within it, and 0 for just outside."""
    (east, south, _), inwards = minus(cell, edge[0]), STEPS[edge[1]]
    return east * inwards[0] + south * inwards[1]


def shift_point(point: Point, offset: Cell) -> Point:
    columns, rows = tile_middle(offset)
    return point[0] + columns, point[1] + rows


def merge_sides(one: str, other: str) -> str:
    """Return what two pages together say of one side. A broken wall agrees with both a wall and an open side."""
    if one == other:
        return one
    return "gap" if "gap" in (one, other) else "clash"


class Sheet(Sketch):
    """The pages of one floor, laid out together. `placed` has the offset to add to each page's cells."""

    def __init__(self, placed: dict[Page, Cell], stack: Page, floor: int) -> None:
        super().__init__()
        self.placed, self.floor = placed, floor
        self.stack = stack  # the same for all the sheets that stairs connect, and so for those that cannot be joined
        self.first = next(iter(placed))
        for page, offset in placed.items():
            self._add(page, offset)

    def _add(self, page: Page, offset: Cell) -> None:
        for cell, look in page.tiles.items():
            if self.tiles.setdefault(cell := plus(cell, offset), look) != look:
                self.tiles[cell] = CLASH
        for point, state in page.sides.items():
            point = shift_point(point, offset)
            self.sides[point] = merge_sides(self.sides.get(point, state), state)
        self.finds |= {plus(cell, offset): look for cell, look in page.finds.items()}
        self.edges |= {(plus(cell, offset), way) for cell, way in page.edges}
        self.stairs |= {(plus(cell, offset), way) for cell, way in page.stairs}
        self.unbreakable |= {shift_point(point, offset) for point in page.unbreakable}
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

    def merged_with(self, other: Sheet, offset: Cell) -> Sheet:
        """Return the sheet that joining the two would make."""
        moved = {page: plus(at, offset) for page, at in other.placed.items()}
        return Sheet(self.placed | moved, self.stack, self.floor)

    def join_onto(self, other: Sheet, offset: Cell) -> Join:
        """Return a join between the two pages that overlap most, so that it stays right if another is parted."""
        shared = {cell for cell in self.tiles if plus(cell, offset) in other.tiles}
        page, onto = self._page_with_most(shared), other._page_with_most({plus(cell, offset) for cell in shared})
        return Join(page, onto, minus(plus(self.placed[page], offset), other.placed[onto]))

    def _page_with_most(self, cells: set[Cell]) -> Page:
        return max(self.placed, key=lambda page: sum(self.cell(page, cell) in cells for cell in page.tiles))


_MAX_NUMBERS = 200  # any further pages stay scraps


class _Stack:
    """Pages whose places are known from one another, on one floor or several."""

    def __init__(self, page: Page) -> None:
        self.places = {page: ORIGIN}
        self.destinations: dict[tuple[Cell, str], Page] = {}  # by a sure departure, the first page that it began


class PageGraph:
    """How the pages lie together for one player: by stairs, by that player's joins, and by what follows from those.

    Facts and joins are taken in the order that they came, so a resumed game has the same page numbers.
    """

    def __init__(self) -> None:
        self.joins: list[Join] = []
        self.parted: set[Join] = set()
        self._facts: list[Fact] = []
        self._stacks: dict[Page, _Stack] = {}
        self._landmarks: dict[Look, Landmark] = {}
        self._numbers: dict[Page, int] = {}

    def read(self, facts: list[Fact]) -> None:
        """Take in the facts that have been added since the last call."""
        for fact in facts[len(self._facts) :]:
            self._facts.append(fact)
            self._add_fact(fact)

    def join(self, join: Join) -> None:
        self.joins.append(join)
        self.parted.discard(join)
        self._link(join)
        places = self._stacks[join.onto].places
        if len({plus(cell, at) for page, at in places.items() for cell in page.tiles}) > MAX_SCRAP_TILES:
            self._number(join.onto)

    def part(self, join: Join) -> None:
        """Take back a join, and all that followed from it."""
        if join not in self.joins:
            return
        self.joins.remove(join)
        self.parted.add(join)
        unjoined = self.without(join)
        self._stacks, self._landmarks = unjoined._stacks, unjoined._landmarks
        for fact in self._facts:
            if isinstance(fact, PageKept):
                self._number(fact.page)

    def without(self, join: Join) -> PageGraph:
        """Return the graph as it would be without one join. Its pages have no numbers."""
        other = PageGraph()
        other.read([fact for fact in self._facts if not isinstance(fact, PageKept)])
        for each in self.joins:
            if each != join:
                other._link(each)
        return other

    def _add_fact(self, fact: Fact) -> None:
        match fact:
            case PageStarted(page):
                self._stacks[page] = _Stack(page)
                if (left := page.departure) and left.is_sure:
                    stack = self._stacks[left.page]
                    first = stack.destinations.setdefault((plus(left.cell, stack.places[left.page]), left.way), page)
                    self._link(Join(page, first, ORIGIN))
            case Landmark(page, cell, look):
                known = self._landmarks.setdefault(look, fact)
                self._link(Join(page, known.page, minus(known.cell, cell)))
            case Join():
                self._link(fact)
            case PageKept(page):
                self._number(page)

    def _link(self, join: Join) -> None:
        """Merge the stacks of two pages. If two departures then prove to be one, merge their destinations too."""
        waiting = [join]
        while waiting:
            page, onto, offset = waiting.pop()
            small, large = self._stacks[page], self._stacks[onto]
            if small is large:
                continue
            shift = minus(plus(large.places[onto], offset), small.places[page])
            if len(small.places) > len(large.places):
                small, large, shift = large, small, minus(ORIGIN, shift)
            for each, at in small.places.items():
                large.places[each], self._stacks[each] = plus(at, shift), large
            for (cell, way), led_to in small.destinations.items():
                waiting.append(Join(led_to, large.destinations.setdefault((plus(cell, shift), way), led_to), ORIGIN))

    def _floor(self, page: Page) -> tuple[_Stack, int]:
        stack = self._stacks[page]
        return stack, stack.places[page][2]

    def _number(self, page: Page) -> None:
        """Give a page the lowest free number. A page that has been joined to an older one gives its own up."""
        holders: dict[tuple[int, tuple[_Stack, int]], Page] = {}
        for each in sorted(self._numbers, key=lambda each: each.index):
            holders.setdefault((each.owner, self._floor(each)), each)
        if (page.owner, self._floor(page)) in holders or len(holders) >= _MAX_NUMBERS:
            return
        self._numbers = {each: self._numbers[each] for each in holders.values()}
        taken = {number for each, number in self._numbers.items() if each.owner == page.owner}
        self._numbers[page] = next(number for number in count(1) if number not in taken)

    def sheets(self, pages: list[Page]) -> dict[Page, Sheet]:
        """Return the sheet of each page. Cells and floors count from a stack's earliest page, so they keep still."""
        firsts: dict[_Stack, Page] = {}
        floors: dict[tuple[Page, int], dict[Page, Cell]] = {}
        for page in pages:
            stack = self._stacks[page]
            first = firsts.setdefault(stack, page)
            east, south, floor = minus(stack.places[page], stack.places[first])
            floors.setdefault((first, floor), {})[page] = (east, south, 0)
        sheets = [Sheet(placed, first, floor) for (first, floor), placed in floors.items()]
        return {page: sheet for sheet in sheets for page in sheet.placed}

    def number(self, sheet: Sheet) -> tuple[int, int] | None:
        """Return a sheet's owner and page number, or None for a scrap."""
        return next(((page.owner, self._numbers[page]) for page in sheet.placed if page in self._numbers), None)
