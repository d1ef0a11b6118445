"""What has been sketched: a book of pages for each player, traced from the moves that everyone heard."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from dungeonrules.interpreter.maps.board import COMPASS, STEPS, step
from dungeonrules.interpreter.maps.canvas import Point
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.maps.squares import side
from dungeonrules.interpreter.model.things import OPPOSITE, Cell

ORIGIN = (0, 0, 0)
CLIMBS = ("up", "down")
SCRAP = 5  # tiles: a page with no more, and nothing else of note, gets no number


class Departure(NamedTuple):
    """What lost a player: the tile at `cell` or, if there is a `way`, that move from it."""

    page: Page
    cell: Cell
    way: str
    is_sure: bool  # to end in the same place every time
    reach: int | None = None  # the most steps that it can be from `cell`, on the same floor
    was_entered: bool = False  # the tile acted as the player stepped on to it
    may_have_stayed: bool = False


class Join(NamedTuple):
    """A cell of `page`, plus `offset`, is the same place on `onto`."""

    page: Page
    onto: Page
    offset: Cell


class Begun(NamedTuple):
    page: Page


class Kept(NamedTuple):
    """It has become more than a scrap."""

    page: Page


class Landmark(NamedTuple):
    """The only tile of its sort."""

    page: Page
    cell: Cell
    look: Look


Fact = Begun | Kept | Join | Landmark


@dataclass(eq=False, slots=True)
class Page:
    """A fragment of one floor, in which every step is sure."""

    owner: int
    index: int  # in its book. The number that is shown is the binder's
    origin: tuple[str, Page] | None = None  # how the player came to start it, such as "above" another page
    departure: Departure | None = None
    start: Cell = ORIGIN
    pencil: Cell = ORIGIN
    tiles: dict[Cell, Look] = field(default_factory=dict)
    finds: dict[Cell, Look] = field(default_factory=dict)
    sides: dict[Point, str] = field(default_factory=dict)  # open, wall or gap
    firm: set[Point] = field(default_factory=set)
    tried: set[tuple[Cell, str]] = field(default_factory=set)  # moves that may have got nowhere
    edges: set[tuple[Cell, str]] = field(default_factory=set)  # a tile outside the outer wall, and the way to it
    stairs: set[tuple[Cell, str]] = field(default_factory=set)
    floors: dict[str, Page] = field(default_factory=dict)  # the pages up and down from it
    notes: list[tuple[Cell, str]] = field(default_factory=list)
    is_kept: bool = False


class Book:
    """Whatever bears on how the pages lie together, it adds to `facts`."""

    def __init__(self, owner: int, facts: list[Fact]) -> None:
        self.page = Page(owner, 0)  # the one that the player is on
        self.pages = [self.page]
        self.counts: dict[Look, int] = {}  # in the whole maze, as far as the rules tell
        self.sought: Look | None = None
        self.last_step = ""  # in this turn, on this page
        self._facts = facts
        facts.append(Begun(self.page))
        self._keep()

    def sketch(self, stroke: list[object]) -> None:
        """One that makes no sense, from a damaged journal, is left out."""
        page = self.page
        match stroke:
            case ["page" | "carried" as what]:
                self._leave(is_sure=what == "carried")
            case ["drift", int(reach)] if reach >= 0:
                self._leave(is_sure=True, reach=reach)
            case ["tile", str(name), str(symbol), str(colour)]:
                page.tiles[page.pencil] = Look(name, symbol, colour)
            case ["find", str(name), str(symbol), str(colour)]:
                page.finds[page.pencil], self.sought = Look(name, symbol, colour), None
            case ["seek", str(name), str(symbol), str(colour)]:
                self.sought = Look(name, symbol, colour)
            case ["one_of", int(count)] if count > 0 and (look := page.tiles.get(page.pencil)):
                self.counts[look] = count
                self._facts += [Landmark(page, page.pencil, look)] * (count == 1)
            case [str(what), str(way)] if way in COMPASS:
                self._sketch_side(what, way)
            case ["stairs", str(way)] if way in CLIMBS:
                page.stairs.add((page.pencil, way))
            case ["step", str(way)] if way in CLIMBS:
                self._climb(way)
            case ["step", str()]:  # squared paper has no diagonals
                self._leave(is_sure=False)
        if len(page.tiles) > SCRAP or page.finds:
            self._keep(page)

    def note(self, text: str) -> None:
        self.page.notes.append((self.page.pencil, text))
        self._keep()

    def _sketch_side(self, what: str, way: str) -> None:
        page = self.page
        point = side(page.pencil, way)
        match what:
            case "step":
                page.sides[point] = "gap" if page.sides.get(point) == "gap" else "open"
                page.pencil, self.last_step = step(page.pencil, way), way
            case "wall" | "gap":
                page.sides[point] = what
            case "firm":
                page.firm.add(point)
            case "edge":
                page.edges.add((page.pencil, way))
            case "tried":
                self._try(way)

    def _try(self, way: str) -> None:
        """Either nothing moved, or the next tile is a twin of this one."""
        page = self.page
        page.tried.add((page.pencil, way))
        look = page.tiles.get(page.pencil)
        if look and self.counts.get(look) != 1 and page.tiles.get(step(page.pencil, way), look) == look:
            self._start_afresh(Departure(page, page.pencil, way, is_sure=True, reach=1, may_have_stayed=True))

    def _leave(self, is_sure: bool, reach: int | None = None) -> None:
        """A step between two tiles of one sort, as in swimming, need not end where a step from outside would."""
        page, way = self.page, self.last_step
        if not page.tiles:
            return
        before = step(page.pencil, OPPOSITE[way]) if way else None
        if before and page.tiles.get(before) == page.tiles.get(page.pencil):
            self._start_afresh(Departure(page, before, way, is_sure, None if reach is None else reach + 1))
        else:
            self._start_afresh(Departure(page, page.pencil, "", is_sure, reach, was_entered=bool(way)))

    def _start_afresh(self, departure: Departure) -> None:
        last = self.page.tiles.get(self.page.pencil)
        self._turn_to(self._new_page(f"after the {last.name.lower()} on" if last else "after", departure))

    def _climb(self, way: str) -> None:
        left = self.page
        if way not in left.floors:
            self._keep()
            page = left.floors[way] = self._new_page("above" if way == "up" else "below")
            page.floors[OPPOSITE[way]], page.start = left, left.pencil
            self._facts.append(Join(page, left, STEPS[way]))
            self._keep(page)
        self._turn_to(left.floors[way])
        self.page.pencil = left.pencil
        left.stairs.add((left.pencil, way))
        self.page.stairs.add((left.pencil, OPPOSITE[way]))

    def _new_page(self, how: str, departure: Departure | None = None) -> Page:
        page = Page(self.page.owner, len(self.pages), (how, self.page), departure)
        self.pages.append(page)
        self._facts.append(Begun(page))
        return page

    def _turn_to(self, page: Page) -> None:
        self.page, self.last_step = page, ""

    def _keep(self, page: Page | None = None) -> None:
        page = page or self.page
        if not page.is_kept:
            page.is_kept = True
            self._facts.append(Kept(page))
