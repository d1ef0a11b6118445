"""What has been sketched: a book of pages for each player, traced from the moves that everyone heard."""

from __future__ import annotations

from dataclasses import field
from typing import NamedTuple

from dungeonrules.language.builtin import OPPOSITE
from dungeonrules.language.records import record
from dungeonrules.maps.board import COMPASS, Cell, step
from dungeonrules.maps.canvas import Point
from dungeonrules.maps.picture import Look
from dungeonrules.maps.squares import side

ORIGIN = (0, 0, 0)


class Departure(NamedTuple):
    """The move after which a player was lost."""

    page: Page
    cell: Cell
    way: str
    may_have_stayed: bool


@record
class Page:
    """A fragment of one floor, in which every step is sure."""

    owner: int
    number: int
    origin: tuple[str, Page] | None = None  # how the player came to start it, such as "above" another page
    departure: Departure | None = None
    start: Cell = ORIGIN
    pencil: Cell = ORIGIN
    last_step: str = ""
    tiles: dict[Cell, Look] = field(default_factory=dict)
    finds: dict[Cell, Look] = field(default_factory=dict)
    sides: dict[Point, str] = field(default_factory=dict)  # open, wall or gap
    firm: set[Point] = field(default_factory=set)
    tried: set[Point] = field(default_factory=set)  # by a step that was taken straight back
    floors: dict[str, Page] = field(default_factory=dict)  # the pages up and down from it
    exits: dict[Cell, Page] = field(default_factory=dict)  # the tiles where it was left, and for which page
    notes: list[tuple[Cell, str]] = field(default_factory=list)
    was_joined: bool = False

    @property
    def is_scrap(self) -> bool:
        """Not worth keeping: the player was swept on before finding anything."""
        alike = len(self.tiles) <= 2 and len(set(self.tiles.values())) <= 1
        has_walls = bool({"wall", "gap"} & {*self.sides.values()})
        is_first_try = self.tried and not (self.departure and self.departure.may_have_stayed)
        return alike and not (has_walls or is_first_try or self.finds or self.floors or self.notes or self.was_joined)

    def rub_out(self, may_have_stayed: bool) -> None:
        self.tiles, self.sides, self.firm, self.tried = {}, {}, set(), set()
        self.departure = self.departure if may_have_stayed else None
        self.pencil, self.last_step = self.start, ""

    def name(self, reader: int) -> str:
        return f"page {self.number}" if self.owner == reader else f"player {self.owner}'s page {self.number}"

    def label(self, reader: int) -> str:
        """As it is typed, and written on a map."""
        return str(self.number) if self.owner == reader else f"{self.owner}.{self.number}"


class Book:
    def __init__(self, owner: int) -> None:
        self.page = Page(owner, 1)  # the one that the player is on
        self.pages = [self.page]
        self._undrawn: tuple[Point, str | None] | None = None  # the side just crossed, and what it was before
        self._turned_back = False  # by the last stroke

    def sketch(self, stroke: list[object]) -> None:
        """One that makes no sense, from a damaged journal, is left out."""
        page, undrawn, turned_back = self.page, self._undrawn, self._turned_back
        self._undrawn, self._turned_back = None, False
        match stroke:
            case ["page"]:
                self._start_afresh(turned_back)
            case ["tile" | "find" as what, str(name), str(symbol), str(colour)]:
                (page.tiles if what == "tile" else page.finds)[page.pencil] = Look(name, symbol, colour)
            case ["step", "up" | "down" as way]:
                self._climb(str(way))
            case ["step", str(way)] if way in COMPASS and undrawn and undrawn[0] == side(page.pencil, way):
                self._turn_back(way, *undrawn)
            case ["step", str(way)] if way in COMPASS:
                before = page.sides.get(point := side(page.pencil, way))
                page.sides[point] = "gap" if before == "gap" else "open"
                self._undrawn = (point, before) if page.pencil in page.tiles else None
                page.pencil, page.last_step = step(page.pencil, way), way
            case ["step", str()]:  # squared paper has no diagonals
                self._start_afresh()
            case ["firm", str(way)] if way in COMPASS:
                page.firm.add(side(page.pencil, way))
            case ["wall" | "gap" as what, str(way)] if way in COMPASS:
                page.sides[side(page.pencil, way)] = str(what)

    def _turn_back(self, way: str, point: Point, before: str | None) -> None:
        """A step that is taken back before its tile is drawn shows neither a way through nor a wall."""
        page = self.page
        if before:
            page.sides[point] = before
        else:
            del page.sides[point]
        page.tried.add(point)
        page.pencil, self._turned_back = step(page.pencil, way), True

    def _climb(self, way: str) -> None:
        left = self.page
        if way not in left.floors:
            page = left.floors[way] = self._new_page("above" if way == "up" else "below")
            page.floors[OPPOSITE[way]], page.start = left, left.pencil
        self._turn_to(left.floors[way])
        self.page.pencil, self.page.last_step = left.pencil, way
        self.page.exits.setdefault(left.pencil, left)

    def _start_afresh(self, may_have_stayed: bool = False) -> None:
        left = self.page
        if left.is_scrap:
            left.rub_out(may_have_stayed)
            return
        last = left.tiles.get(left.pencil)
        after = f"after the {last.name.lower()} on" if last else "after"
        self._turn_to(self._new_page(after))
        self.page.departure = Departure(left, left.pencil, left.last_step, may_have_stayed)

    def _new_page(self, how: str) -> Page:
        self.pages.append(Page(self.page.owner, len(self.pages) + 1, (how, self.page)))
        return self.pages[-1]

    def _turn_to(self, page: Page) -> None:
        self.page.exits[self.page.pencil] = page
        self.page = page
