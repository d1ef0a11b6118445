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


@record
class Page:
    """A fragment of one floor, in which every step is sure."""

    owner: int
    number: int
    origin: str = ""  # how the player came to start it
    departure: Departure | None = None
    start: Cell = ORIGIN
    pencil: Cell = ORIGIN
    last_step: str = ""
    tiles: dict[Cell, Look] = field(default_factory=dict)
    finds: dict[Cell, Look] = field(default_factory=dict)
    sides: dict[Point, str] = field(default_factory=dict)  # open, wall or gap
    firm: set[Point] = field(default_factory=set)
    floors: dict[str, Page] = field(default_factory=dict)  # the pages up and down from it
    exits: dict[Cell, Page] = field(default_factory=dict)  # the tiles where it was left, and for which page
    notes: list[tuple[Cell, str]] = field(default_factory=list)
    was_joined: bool = False

    @property
    def is_scrap(self) -> bool:
        """Not worth keeping: the player was swept on before finding anything."""
        alike = len(self.tiles) <= 2 and len(set(self.tiles.values())) <= 1
        has_walls = bool({"wall", "gap"} & {*self.sides.values()})
        return alike and not (has_walls or self.finds or self.floors or self.notes or self.was_joined)

    def rub_out(self) -> None:
        self.tiles, self.sides, self.firm = {}, {}, set()
        self.departure, self.pencil, self.last_step = None, self.start, ""

    def name(self, reader: int) -> str:
        return f"page {self.number}" if self.owner == reader else f"player {self.owner}'s page {self.number}"

    def label(self, reader: int) -> str:
        """As it is typed, and written on a map."""
        return str(self.number) if self.owner == reader else f"{self.owner}.{self.number}"


class Book:
    def __init__(self, owner: int) -> None:
        self.page = Page(owner, 1)  # the one that the player is on
        self.pages = [self.page]

    def sketch(self, stroke: list[object]) -> None:
        """One that makes no sense, from a damaged journal, is left out."""
        page = self.page
        match stroke:
            case ["page"]:
                self._start_afresh()
            case ["tile" | "find" as what, str(name), str(symbol), str(colour)]:
                (page.tiles if what == "tile" else page.finds)[page.pencil] = Look(name, symbol, colour)
            case ["step", "up" | "down" as way]:
                self._climb(str(way))
            case ["step", str(way)] if way in COMPASS:
                if page.sides.get(point := side(page.pencil, way)) != "gap":
                    page.sides[point] = "open"
                page.pencil, page.last_step = step(page.pencil, way), way
            case ["step", str()]:  # squared paper has no diagonals
                self._start_afresh()
            case ["firm", str(way)] if way in COMPASS:
                page.firm.add(side(page.pencil, way))
            case ["wall" | "gap" as what, str(way)] if way in COMPASS:
                page.sides[side(page.pencil, way)] = str(what)

    def _climb(self, way: str) -> None:
        left = self.page
        if way not in left.floors:
            page = left.floors[way] = self._new_page(f"{'above' if way == 'up' else 'below'} page {left.number}")
            page.floors[OPPOSITE[way]], page.start = left, left.pencil
        self._turn_to(left.floors[way])
        self.page.pencil, self.page.last_step = left.pencil, way
        self.page.exits.setdefault(left.pencil, left)

    def _start_afresh(self) -> None:
        left = self.page
        if left.is_scrap:
            left.rub_out()
            return
        last = left.tiles.get(left.pencil)
        after = f"after the {last.name.lower()} on" if last else "after"
        self._turn_to(self._new_page(f"{after} page {left.number}"))
        self.page.departure = Departure(left, left.pencil, left.last_step)

    def _new_page(self, origin: str) -> Page:
        self.pages.append(Page(self.page.owner, len(self.pages) + 1, origin))
        return self.pages[-1]

    def _turn_to(self, page: Page) -> None:
        self.page.exits[self.page.pencil] = page
        self.page = page
