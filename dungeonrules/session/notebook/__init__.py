"""The players' notebooks. They hear events and never see the game, so they cannot give anything away."""

from collections import defaultdict

from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.maps.board import COMPASS
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.interpreter.maps.squares import side
from dungeonrules.session.notebook.advice import Advice, advise
from dungeonrules.session.notebook.pages import Book, Fact, Join, Page
from dungeonrules.session.notebook.sheets import Binder
from dungeonrules.session.notebook.view import Reading
from dungeonrules.session.saving.journal import TURN


def as_event(kind: str, seat: int, join: Join) -> Event:
    """A `join` or a `part`, for the journal."""
    page, onto, (east, south, _) = join
    return Event(kind, "", seat, minor=True, data=(page.owner, page.index, onto.owner, onto.index, east, south))


class Notebook:
    """Feed it every event in order. A player can read their own pages, and those traced from the others' moves."""

    def __init__(self) -> None:
        self._books: dict[int, Book] = {}
        self._facts: list[Fact] = []
        self._binders: dict[int, Binder] = defaultdict(Binder)
        self._reading: Reading | None = None
        self._off = False

    def hear(self, event: Event) -> None:
        match event.kind, event.data:
            case "sketch", [_, "off"]:
                self._books, self._facts, self._binders, self._off = {}, [], defaultdict(Binder), True
            case "sketch", [int(seat), *stroke] if not self._off:
                if seat not in self._books:
                    self._books[seat] = Book(seat, self._facts)
                self._books[seat].sketch(stroke)
            case "note", _ if event.seat in self._books:
                self._books[event.seat].note(event.text)
            case "join" | "part", [int(owner), int(index), int(other), int(its_index), int(east), int(south)]:
                moved, onto = self._find(owner, index), self._find(other, its_index)
                if moved and onto:  # or else an undo has taken one away
                    binder = self._binder(event.seat)
                    (binder.join if event.kind == "join" else binder.part)(Join(moved, onto, (east, south, 0)))
            case kind, _:
                if kind == TURN and event.seat in self._books:
                    self._books[event.seat].last_step = ""
                return
        self._reading = None

    def _find(self, owner: int, index: int) -> Page | None:
        pages = self._books[owner].pages if owner in self._books else []
        return pages[index] if 0 <= index < len(pages) else None

    def _binder(self, seat: int) -> Binder:
        self._binders[seat].read(self._facts)
        return self._binders[seat]

    def reading(self, seat: int) -> Reading:
        if self._reading is None or self._reading.seat != seat:
            self._reading = Reading(seat, self._books, self._binder(seat))
        return self._reading

    def pages(self, seat: int) -> int:
        """Pages that are joined count as one, and scraps that have been left as none."""
        return len(self.reading(seat).sheets)

    def page(self, seat: int, index: int) -> Picture:
        """0 is where the player is now. Their other pages follow, and then each other player's."""
        reading = self.reading(seat)
        from dungeonrules.session.notebook.drawing import draw  # most games have no notebook

        return draw(reading, reading.sheets[index])

    def advice(self, seat: int, typed: bool = False) -> Advice:
        return advise(self.reading(seat), typed)

    def doubt(self, seat: int, direction: str) -> str:
        """What to ask before the player walks into a wall that they have drawn; otherwise nothing."""
        if seat not in self._books or direction not in COMPASS:
            return ""
        reading = self.reading(seat)
        sheet = reading.sheets[0]
        if sheet.sides.get(side(reading.anchor(sheet), direction)) != "wall":
            return ""
        return f"Your notebook has a wall to the {direction}. Spend a turn on it?"
