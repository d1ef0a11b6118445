"""What every format is read into: lines of text, and grids of cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dungeonrules.problems import Code, Position, Problem
from dungeonrules.tools.importing.marks import plain

BLOCK_ID = re.compile(r"\^([^\W_][\w-]*)")  # on a line of its own, it names the table above, as in Obsidian
OWN_TITLE = 8  # the level of a heading inside a table, which heads nothing else
_BELOW_ALL_HEADINGS = 9


@dataclass(eq=False)
class Line:
    at: Position
    text: str
    level: int = 0  # of a heading
    indent: int = 0
    apart: bool = False  # there is a gap above it

    @cached_property
    def words(self) -> str:
        return plain(self.text)


@dataclass(eq=False)
class Row:
    at: Position
    cells: list[str]
    last_line: int = 0  # if it takes up several
    apart: bool = False
    inner: list[Grid] = field(default_factory=list)  # tables inside it

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def word(self, index: int) -> str:
        return plain(self.cell(index))

    @cached_property
    def words(self) -> list[str]:
        return [plain(cell) for cell in self.cells]

    @cached_property
    def filled(self) -> list[int]:
        """The columns that are not empty."""
        return [index for index, word in enumerate(self.words) if word]

    @property
    def line_numbers(self) -> range:
        return range(self.at.line, max(self.at.line, self.last_line) + 1)


@dataclass(eq=False)
class Grid:
    """One table or list, before it is known what its cells mean."""

    rows: list[Row]
    header: Row | None = None
    stop: str | None = None  # in a numbered list, what follows each number, such as `.`
    typed: list[Line] = field(default_factory=list)  # a list's own lines, in case it proves to be no table
    titles: list[str] = field(default_factory=list)  # the headings that it stands under, outermost first
    above: list[Line] = field(default_factory=list)  # the text and headings since the last table
    level: int = _BELOW_ALL_HEADINGS  # of the highest heading that it runs across
    formula: str = ""  # in a format that has a place for the dice
    name: str = ""  # one that its author gave it for links
    ids: list[str] = field(default_factory=list)  # what links call it
    credit: Sequence[str] = ()  # its author and licence
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # on how it was read, for the summary
    problems: list[Problem] = field(default_factory=list)

    @property
    def at(self) -> Position:
        return (self.header or self.rows[0]).at

    @property
    def used(self) -> list[int]:
        """The columns that are not empty."""
        return sorted({column for row in self.rows for column in row.filled})

    def heading(self, column: int) -> str:
        return self.header.word(column) if self.header else ""

    def warn(self, at: Position, code: Code, message: str, fix: str) -> None:
        self.problems.append(Problem(at, code, message, fix, "warning"))

    def pass_over(self, at: Position) -> None:
        fix = "If it is a row, start it with the rolls that it covers, such as `3` or `1-4`."
        self.warn(at, Code.NOT_A_ROW, "This line is not a row, so it is only a comment.", fix)


Block = Line | Grid


def read_across(cells: Iterable[tuple[str, str]]) -> str:
    """Headings and their cells, as one result: `Cook; Pay: 2 pence`."""
    return "; ".join(
        f"{heading}: {cell}" if heading and index else cell
        for index, (heading, cell) in enumerate(cells)
        if plain(cell)
    )
