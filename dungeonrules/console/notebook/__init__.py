"""The players' notebooks. They hear events and never see the game, so they cannot give anything away."""

from dungeonrules.console.notebook.pages import Book, Page
from dungeonrules.console.notebook.reading import Reading
from dungeonrules.console.notebook.sheets import Join
from dungeonrules.engine.events import Event
from dungeonrules.maps.board import COMPASS
from dungeonrules.maps.picture import Picture
from dungeonrules.maps.squares import side


def as_event(kind: str, seat: int, join: Join) -> Event:
    """A `join` or a `part`, for the journal."""
    page, onto, (east, south, _) = join
    return Event(kind, "", seat, minor=True, data=(page.owner, page.number, onto.owner, onto.number, east, south))


class Notebook:
    """Feed it every event in order. A player can read their own pages, and those traced from the others' moves."""

    def __init__(self) -> None:
        self._books: dict[int, Book] = {}
        self._joins: dict[int, list[Join]] = {}
        self._reading: Reading | None = None
        self._off = False

    def hear(self, event: Event) -> None:
        match event.kind, event.data:
            case "sketch", [_, "off"]:
                self._books, self._joins, self._off = {}, {}, True
            case "sketch", [int(seat), *stroke] if not self._off:
                if seat not in self._books:
                    self._books[seat] = Book(seat)
                self._books[seat].sketch(stroke)
            case "note", _ if event.seat in self._books:
                page = self._books[event.seat].page
                page.notes.append((page.pencil, event.text))
            case "join" | "part", [int(owner), int(number), int(other), int(its_number), int(east), int(south)]:
                moved, onto = self._find(owner, number), self._find(other, its_number)
                if moved and onto:  # or else an undo has taken one away
                    self._arrange(event.kind, event.seat, Join(moved, onto, (east, south, 0)))
            case _:
                return
        self._reading = None

    def _find(self, owner: int, number: int) -> Page | None:
        pages = self._books[owner].pages if owner in self._books else []
        return pages[number - 1] if 1 <= number <= len(pages) else None

    def _arrange(self, kind: str, seat: int, join: Join) -> None:
        joins = self._joins.setdefault(seat, [])
        if kind == "join":
            joins.append(join)
            join.page.was_joined = join.onto.was_joined = True
        elif join in joins:
            joins.remove(join)

    def reading(self, seat: int) -> Reading:
        if self._reading is None or self._reading.seat != seat:
            self._reading = Reading(seat, self._books, list(self._joins.get(seat, ())))
        return self._reading

    def pages(self, seat: int) -> int:
        """Pages that are joined count as one."""
        return len(self.reading(seat).sheets)

    def page(self, seat: int, index: int) -> Picture:
        """0 is where the player is now. Their other pages follow, newest first, and then each other player's."""
        reading = self.reading(seat)
        from dungeonrules.console.notebook.drawing import draw  # most games have no notebook

        return draw(reading, reading.sheets[index])

    def doubt(self, seat: int, direction: str) -> str:
        """What to ask before the player walks into a wall that they have drawn; otherwise nothing."""
        if seat not in self._books or direction not in COMPASS:
            return ""
        reading = self.reading(seat)
        sheet = reading.sheets[0]
        if sheet.sides.get(side(reading.anchor(sheet), direction)) != "wall":
            return ""
        return f"Your notebook has a wall to the {direction}. Spend a turn on it?"
