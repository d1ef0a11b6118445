"""A map as it is drawn: a grid of characters that any front end can show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dungeonrules.interpreter.model.things import Cell, Place, Thing


class Glyph(NamedTuple):
    """One column of one row. A wide character, such as an emoji, is followed by a glyph with none."""

    character: str = " "
    colour: str = ""
    background: str = ""
    bold: bool = False


BLANK = Glyph()
_NARROW = re.compile("[ -~·\u2190-\u22ff\u2500-\u25fc]*")  # arrows, sums and boxes, each of one column


class Look(NamedTuple):
    """How a thing appears to the players."""

    name: str
    symbol: str
    colour: str


class Pin(NamedTuple):
    """Where one place is in a picture, for picking it or asking about it. Two are equal if they look the same."""

    column: int
    row: int
    width: int
    name: str
    things: tuple[Look, ...]  # those that are drawn there, players too
    cell: Cell  # matches the cell of a menu option
    place: Place | None  # none, if it has not been shown
    held: tuple[Thing, ...]  # the things themselves, in the same order

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pin) and self[:_COMPARED_FIELDS] == other[:_COMPARED_FIELDS]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[:_COMPARED_FIELDS])


_COMPARED_FIELDS = Pin._fields.index("cell")


@dataclass(frozen=True)
class Picture:
    rows: tuple[tuple[Glyph, ...], ...]
    focus: tuple[int, int] = (0, 0)  # the column and row to keep in sight when it does not all fit
    title: str = ""
    legend: tuple[tuple[Glyph, str], ...] = ()
    words: str = ""  # what a screen reader says in its place
    pins: tuple[Pin, ...] = ()
    larger: "Picture | None" = None  # the same on a larger scale, for a window that has the room
    origin: tuple[int, int] = field(default=(0, 0), compare=False)  # where its top left is on the canvas

    def lines(self) -> list[str]:
        return ["".join(glyph.character for glyph in row).rstrip() for row in self.rows]


def graphemes(text: str) -> list[str]:
    """Split text into graphemes: an accent stays with its letter, and an emoji with its skin tone."""
    if text.isascii() or _NARROW.fullmatch(text):
        return list(text)
    from wcwidth import iter_graphemes  # slow to import, and most packs never need it

    # Terminals disagree on the width of a sign that asks to be shown as an emoji, and agree on the plain sign.
    return [each.removesuffix("\N{VARIATION SELECTOR-16}") or " " for each in iter_graphemes(text)]


def _padded_to_width(character: str) -> list[str]:
    """Return one string for each column that a character takes up."""
    if character.isascii() or _NARROW.fullmatch(character):
        return [character]
    from wcwidth import wcswidth

    width = wcswidth(character)
    if width == 0:
        return [" " + character]
    return [character] + [""] * (width - 1)


def measured_glyphs(text: str, colour: str = "", bold: bool = False) -> list[Glyph]:
    """Return a pack's text as glyphs, one for each column that it takes up."""
    return [Glyph(column, colour, bold=bold) for character in graphemes(text) for column in _padded_to_width(character)]


def glyphs(text: str, colour: str = "", bold: bool = False) -> list[Glyph]:
    """Return text that has no wide characters as glyphs, one for each character."""
    return [Glyph(character, colour, bold=bold) for character in text]


def crop(row: Sequence[Glyph], start: int, width: int) -> list[Glyph]:
    """Return some columns of a row. Half of a wide character becomes a blank."""
    end = start + width
    part = list(row[start:end])
    if part and not part[0].character:
        part[0] = BLANK
    if part and end < len(row) and not row[end].character:
        part[-1] = BLANK
    return part
