"""The whole notebook as one player has arranged it."""

from collections.abc import Mapping
from functools import cached_property

from dungeonrules.console.notebook.fitting import LIKELY, PROBABLE, Fit, Fitter
from dungeonrules.console.notebook.pages import Book, Page
from dungeonrules.console.notebook.sheets import Join, Sheet, lay_out
from dungeonrules.maps.board import Cell

_NAMED = 4  # pages in a title


class Reading:
    """Made afresh after each change. Joins and notes are the reader's own."""

    def __init__(self, seat: int, books: Mapping[int, Book], joins: list[Join]) -> None:
        self.seat, self.joins = seat, joins
        owners = sorted(books, key=lambda owner: (owner != seat, owner))
        self.open_pages = [books[owner].page for owner in owners]
        self.sheet_of = lay_out([page for owner in owners for page in books[owner].pages], joins)
        pages = (page for owner in owners for page in (books[owner].page, *reversed(books[owner].pages)))
        # Where the reader is; their other sheets, newest first; and then each other player's.
        self.sheets = list(dict.fromkeys(self.sheet_of[page] for page in pages))

    def pencils(self, sheet: Sheet) -> dict[int, Cell]:
        """Where each player who is on it stands, the reader first."""
        return {page.owner: sheet.cell(page, page.pencil) for page in self.open_pages if page in sheet.placed}

    def anchor(self, sheet: Sheet) -> Cell:
        """The cell that its words count from."""
        return self.pencils(sheet).get(self.seat, sheet.start)

    def notes(self, sheet: Sheet) -> list[tuple[Cell, str]]:
        own = (page for page in sheet.placed if page.owner == self.seat)
        return [(sheet.cell(page, cell), text) for page in own for cell, text in page.notes]

    def fitter(self, sheet: Sheet) -> Fitter:
        return Fitter(sheet, self.anchor(sheet), self.sheet_of)

    @cached_property
    def likeness(self) -> Fit | None:
        """The best place for the sheet that the reader is on, if it is probably right."""
        fits = self.fitter(self.sheets[0]).fits()
        return fits[0] if fits and fits[0].evidence >= PROBABLE else None

    def name(self, page: Page) -> str:
        """Joined pages go by the name of the first."""
        return self.sheet_of[page].first.name(self.seat)

    def title(self, sheet: Sheet) -> str:
        first, *others = sheet.placed
        name = first.name(self.seat).capitalize()
        if sheet is self.sheets[0] and self.likeness:
            verb = "looks like" if self.likeness.evidence >= LIKELY else "may be"
            return f"{name}, which {verb} {self.name(self.likeness.onto.first)}"
        if len(others) >= _NAMED:
            return f"{name}, with {len(others)} more joined"
        if others:
            return f"{name}, joined with {', '.join(page.label(self.seat) for page in others)}"
        if first.origin:
            how, left = first.origin
            return f"{name}, {how} {self.name(left)}"
        return name
