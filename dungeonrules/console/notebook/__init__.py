"""The players' notebooks. They hear events and never see the game, so they cannot give anything away."""

from dataclasses import field

from dungeonrules.console.notebook.pages import Page, draw
from dungeonrules.engine.events import Event
from dungeonrules.language.builtin import OPPOSITE
from dungeonrules.language.records import record
from dungeonrules.maps.board import COMPASS, step
from dungeonrules.maps.picture import Look, Picture
from dungeonrules.maps.squares import side


@record
class _Book:
    """One player's moves, as everyone heard them."""

    pages: list[Page] = field(default_factory=lambda: [Page(1)])
    open_at: int = 0

    @property
    def page(self) -> Page:
        return self.pages[self.open_at]

    def sketch(self, stroke: list[object]) -> None:
        """One that makes no sense, from a damaged journal, is left out."""
        page = self.page
        match stroke:
            case ["page"]:
                self._start_afresh()
            case ["tile" | "find" as what, str(name), str(symbol), str(colour)]:
                (page.tiles if what == "tile" else page.finds)[page.pencil] = Look(name, symbol, colour)
            case ["step", str(way)]:
                self._step(way)
            case ["firm", str(way)] if way in COMPASS:
                page.firm.add(side(page.pencil, way))
            case ["wall" | "gap" as what, str(way)] if way in COMPASS:
                page.sides[side(page.pencil, way)] = str(what)

    def _step(self, way: str) -> None:
        page = self.page
        if way in COMPASS:
            if page.sides.get(point := side(page.pencil, way)) != "gap":
                page.sides[point] = "open"
            page.pencil = step(page.pencil, way)
        elif way not in ("up", "down"):  # squared paper has no diagonals
            self._start_afresh()
        else:
            if way not in page.floors:
                origin = f"{'above' if way == 'up' else 'below'} page {page.number}"
                self.pages.append(Page(len(self.pages) + 1, origin, floors={OPPOSITE[way]: page.number}))
                page.floors[way] = len(self.pages)
            self.open_at = page.floors[way] - 1
            self.page.pencil = page.pencil

    def _start_afresh(self) -> None:
        page = self.page
        if page.is_scrap:
            self.pages[self.open_at] = Page(page.number, page.origin)
            return
        last = page.tiles.get(page.pencil)
        origin = f"after the {last.name.lower()} on page {page.number}" if last else f"after page {page.number}"
        self.pages.append(Page(len(self.pages) + 1, origin))
        self.open_at = len(self.pages) - 1


class Notebook:
    """Feed it every event in order. A player can read their own pages, and those traced from the others' moves."""

    def __init__(self) -> None:
        self._books: dict[int, _Book] = {}
        self._off = False

    def hear(self, event: Event) -> None:
        match event.kind, event.data:
            case "sketch", [_, "off"]:
                self._books, self._off = {}, True
            case "sketch", [int(seat), *stroke] if not self._off:
                self._books.setdefault(seat, _Book()).sketch(stroke)
            case "note", _ if event.seat in self._books:
                page = self._books[event.seat].page
                page.notes.append((page.pencil, event.text))

    def pages(self, seat: int) -> int:
        return sum(len(book.pages) for book in self._books.values())

    def page(self, seat: int, index: int) -> Picture:
        """0 is where the player is now. Their other pages follow, newest first, and then each other player's."""
        for owner in sorted(self._books, key=lambda owner: (owner != seat, owner)):
            book = self._books[owner]
            if 0 <= index < len(book.pages):
                position = len(book.pages) - index
                page = book.pages[position - (position <= book.open_at)] if index else book.page
                return draw(page, "" if owner == seat else f"Player {owner}", is_open=page is book.page)
            index -= len(book.pages)
        raise IndexError("The notebook has no such page.")
