"""A map as it is drawn: a grid of characters that any front end can show."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from dungeonrules.language.things import Thing


class Glyph(NamedTuple):
    """One column of one row."""

    character: str = " "
    colour: str = ""
    background: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Picture:
    rows: tuple[tuple[Glyph, ...], ...]
    focus: tuple[int, int] = (0, 0)  # the column and row to keep in sight when it does not all fit
    title: str = ""
    legend: tuple[tuple[Glyph, str], ...] = ()
    words: str = ""  # what a screen reader says in its place

    def lines(self) -> list[str]:
        return ["".join(glyph.character for glyph in row).rstrip() for row in self.rows]


class Look(NamedTuple):
    name: str
    symbol: str
    colour: str


class Survey(Protocol):
    """A built map, for drawing. Read `CELLS`, `EXITS`, `CONTENTS` and `TRACKS` from its places' stats."""

    places: tuple[Thing, ...]
    players: tuple[Thing, ...]
    player: Thing  # whose turn it is
    everything: bool  # draw it all, rather than only what has been explored

    def look(self, thing: Thing) -> Look: ...
