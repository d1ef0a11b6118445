"""What has been sketched: a book of pages for each player, traced from the moves that everyone heard."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from dungeonrules.interpreter.maps.board import COMPASS, STEPS, step
from dungeonrules.interpreter.maps.canvas import Point, side_middle
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.model.things import OPPOSITE, Cell

ORIGIN = (0, 0, 0)
CLIMBS = ("up", "down")
MAX_SCRAP_TILES = 5  # a page with no more, and nothing else of note, gets no number


class Departure(NamedTuple):
    """How a player lost their bearings: by the tile at `cell` or, if there is a `way`, by that move from it."""

    page: Page
    cell: Cell
    way: str
    is_sure: bool  # to end in the same place every time
    reach: int | None = None  # the most steps that it can be from `cell`, on the same floor
    was_entered: bool = False  # the tile acted as the player stepped on to it
    may_have_stayed: bool = False


class Join(NamedTuple):
    """Two pages that overlap: a cell of `page`, plus `offset`, is the same place on `onto`."""

    page: Page
    onto: Page
    offset: Cell


class PageStarted(NamedTuple):
    page: Page


class PageKept(NamedTuple):
    """A page has become more than a scrap, and so gets a number."""

    page: Page


class Landmark(NamedTuple):
    """A tile that is the only one of its sort in the maze."""

    page: Page
    cell: Cell
    look: Look


Fact = PageStarted | PageKept | Join | Landmark


@dataclass(eq=False, slots=True, kw_only=True)
class Sketch:
    """What is drawn on a page, or on a sheet of several."""

    tiles: dict[Cell, Look] = field(default_factory=dict)
    finds: dict[Cell, Look] = field(default_factory=dict)
    sides: dict[Point, str] = field(default_factory=dict)  # open, wall or gap; on a sheet, also clash
    unbreakable: set[Point] = field(default_factory=set)
    tried: set[tuple[Cell, str]] = field(default_factory=set)  # moves that may have got nowhere
    edges: set[tuple[Cell, str]] = field(default_factory=set)  # a tile outside the outer wall, and the way to it
    stairs: set[tuple[Cell, str]] = field(default_factory=set)


@dataclass(eq=False, slots=True)
class Page(Sketch):
    """A fragment of one floor, in which every step is sure."""

    owner: int
    index: int  # in its book. The number that is shown comes from the `PageGraph`
    origin: tuple[str, Page] | None = None  # how the player came to start it, such as "above" another page
    departure: Departure | None = None
    start: Cell = ORIGIN
    position: Cell = ORIGIN
    floors: dict[str, Page] = field(default_factory=dict)  # the pages up and down from it
    notes: list[tuple[Cell, str]] = field(default_factory=list)
    is_kept: bool = False


class Book:
    """One player's pages. Whatever shows how pages lie together is added to the shared list of `facts`."""

    def __init__(self, owner: int, facts: list[Fact]) -> None:
        self.page = Page(owner, 0)  # the one that the player is on
        self.pages = [self.page]
        self.counts: dict[Look, int] = {}  # in the whole maze, as far as the rules tell
        self.sought: Look | None = None
        self.last_step = ""  # in this turn, on this page
        self._facts = facts
        facts.append(PageStarted(self.page))
        self._keep(self.page)

    def sketch(self, stroke: list[object]) -> None:
        """Draw one stroke of a `sketch` step. A stroke that makes no sense, from a damaged journal, is left out."""
        page = self.page
        match stroke:
            case ["page" | "carried" as what]:
                self._leave(is_sure=what == "carried")
            case ["drift", int(reach)] if reach >= 0:
                self._leave(is_sure=True, reach=reach)
            case ["tile", str(name), str(symbol), str(colour)]:
                page.tiles[page.position] = Look(name, symbol, colour)
            case ["find", str(name), str(symbol), str(colour)]:
                page.finds[page.position], self.sought = Look(name, symbol, colour), None
            case ["seek", str(name), str(symbol), str(colour)]:
                self.sought = Look(name, symbol, colour)
            case ["one_of", int(count)] if count > 0 and (look := page.tiles.get(page.position)):
                self.counts[look] = count
                if count == 1:
                    self._facts.append(Landmark(page, page.position, look))
            case [str(what), str(way)] if way in COMPASS:
                self._sketch_side(what, way)
            case ["stairs", str(way)] if way in CLIMBS:
                page.stairs.add((page.position, way))
            case ["step", str(way)] if way in CLIMBS:
                self._climb(way)
            case ["step", str()]:  # squared paper has no diagonals
                self._leave(is_sure=False)
        if len(page.tiles) > MAX_SCRAP_TILES or page.finds:
            self._keep(page)

    def note(self, text: str) -> None:
        self.page.notes.append((self.page.position, text))
        self._keep(self.page)

    def _sketch_side(self, what: str, way: str) -> None:
        page = self.page
        point = side_middle(page.position, way)
        match what:
            case "step":
                page.sides[point] = "gap" if page.sides.get(point) == "gap" else "open"
                page.position, self.last_step = step(page.position, way), way
            case "wall" | "gap":
                page.sides[point] = what
            case "firm":
                page.unbreakable.add(point)
            case "edge":
                page.edges.add((page.position, way))
            case "tried":
                self._try(way)

    def _try(self, way: str) -> None:
        """Mark a move after which either nothing moved, or the player is on a twin of the same tile."""
        page = self.page
        page.tried.add((page.position, way))
        look = page.tiles.get(page.position)
        if look and self.counts.get(look) != 1 and page.tiles.get(step(page.position, way), look) == look:
            self._start_page(Departure(page, page.position, way, is_sure=True, reach=1, may_have_stayed=True))

    def _leave(self, is_sure: bool, reach: int | None = None) -> None:
        """Start a new page, since the player has been carried off.

        A step between two tiles of one sort, as in swimming, need not end where a step from outside would.
        """
        page, way = self.page, self.last_step
        if not page.tiles:
            return
        before = step(page.position, OPPOSITE[way]) if way else None
        if before and page.tiles.get(before) == page.tiles.get(page.position):
            self._start_page(Departure(page, before, way, is_sure, None if reach is None else reach + 1))
        else:
            self._start_page(Departure(page, page.position, "", is_sure, reach, was_entered=bool(way)))

    def _start_page(self, departure: Departure) -> None:
        last = self.page.tiles.get(self.page.position)
        self._turn_to(self._new_page(f"after the {last.name.lower()} on" if last else "after", departure))

    def _climb(self, way: str) -> None:
        left = self.page
        if way not in left.floors:
            self._keep(left)
            page = left.floors[way] = self._new_page("above" if way == "up" else "below")
            page.floors[OPPOSITE[way]], page.start = left, left.position
            self._facts.append(Join(page, left, STEPS[way]))
            self._keep(page)
        self._turn_to(left.floors[way])
        self.page.position = left.position
        left.stairs.add((left.position, way))
        self.page.stairs.add((left.position, OPPOSITE[way]))

    def _new_page(self, how: str, departure: Departure | None = None) -> Page:
        page = Page(self.page.owner, len(self.pages), (how, self.page), departure)
        self.pages.append(page)
        self._facts.append(PageStarted(page))
        return page

    def _turn_to(self, page: Page) -> None:
        self.page, self.last_step = page, ""

    def _keep(self, page: Page) -> None:
        if not page.is_kept:
            page.is_kept = True
            self._facts.append(PageKept(page))
