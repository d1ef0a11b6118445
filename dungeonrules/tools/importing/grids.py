"""What every format is parsed into: lines of text, grids of cells, and the marks and labels in those cells."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from dungeonrules.interpreter.model.numbers import Span, parse_ranges
from dungeonrules.problems import NOWHERE, Code, PackError, Position, Problem

# Marks. Each is set between Unicode's noncharacters, so that cells can be cut and joined as ordinary strings.

_OPEN, _SEPARATOR, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_DELIMITERS = f"{_OPEN}{_SEPARATOR}{_CLOSE}"


class MarkType(StrEnum):
    DICE = "dice"
    CALL = "call"  # a table, whose result takes the mark's place
    LINK = "link"  # a table, whose name stays beside its result if it is part of a sentence
    MAYBE = "maybe"  # a link that is to a table only if there is one with that id
    UNREAD = "unread"  # a roll that a pack cannot make
    NOTE = "note"  # formatting that plain text cannot keep


_MARK = re.compile(
    f"{_OPEN}({'|'.join(MarkType)}){_SEPARATOR}([^{_DELIMITERS}]*){_SEPARATOR}([^{_DELIMITERS}]*){_CLOSE}"
)


class Mark(NamedTuple):
    """What a cell holds besides words: dice to roll, a table to roll on, or a note. `str` gives the form to embed."""

    kind: MarkType
    target: str
    shown: str = ""

    def __str__(self) -> str:
        return f"{_OPEN}{self.kind}{_SEPARATOR}{strip_marks(self.target)}{_SEPARATOR}{strip_marks(self.shown)}{_CLOSE}"


STRUCK_OUT = Mark(MarkType.NOTE, "struck out")


def split_marks(cell: str) -> Iterator[str | Mark]:
    position = 0
    for match in _MARK.finditer(cell):
        yield cell[position : match.start()]
        yield Mark(MarkType(match[1]), match[2], match[3])
        position = match.end()
    yield cell[position:]


def marks_in(cell: str) -> list[Mark]:
    return [part for part in split_marks(cell) if isinstance(part, Mark)]


def strip_marks(cell: str) -> str:
    """Return the words that a reader of the source would see."""
    return _MARK.sub(r"\3", cell).strip()


# Lines, rows and grids. A field that holds text may hold marks; `plain` gives it without them.

BULLET = re.compile(r"^[-*+•·] +")
BLOCK_ID = re.compile(r"\^([^\W_][\w-]*)")  # on a line of its own, it names the table above, as in Obsidian
CAPTION_LEVEL = 8  # the level of a heading inside a table, which heads nothing else
_BELOW_ALL_HEADINGS = 9


@dataclass(eq=False)
class Line:
    at: Position
    text: str
    level: int = 0  # 1 for the outermost heading, and 0 for a line that is no heading
    indent: int = 0
    after_gap: bool = False  # an empty line or a paragraph break is above it

    @cached_property
    def plain(self) -> str:
        return strip_marks(self.text)


@dataclass(eq=False)
class Row:
    at: Position
    cells: list[str]
    last_line: int = 0  # if the row takes up several lines
    after_gap: bool = False
    inner: list[Grid] = field(default_factory=list)  # tables inside it

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def pick(self, columns: Iterable[int]) -> list[str]:
        return [self.cell(column) for column in columns]

    def plain(self, index: int) -> str:
        return strip_marks(self.cell(index))

    @cached_property
    def plain_cells(self) -> list[str]:
        return [strip_marks(cell) for cell in self.cells]

    @cached_property
    def filled(self) -> list[int]:
        """The indexes of the cells that are not empty."""
        return [index for index, word in enumerate(self.plain_cells) if word]

    @property
    def line_numbers(self) -> range:
        return range(self.at.line, max(self.at.line, self.last_line) + 1)


@dataclass(eq=False)
class Grid:
    """One table or list, before it is known what its cells mean."""

    rows: list[Row]
    header: Row | None = None
    punctuation: str | None = None  # what follows each number of a list, such as `.`; `None` if it is no numbered list
    source_lines: list[Line] = field(default_factory=list)  # a list's own lines, in case it proves to be no table
    titles: list[str] = field(default_factory=list)  # the headings that it stands under, outermost first
    above: list[Line] = field(default_factory=list)  # the text and headings since the last table
    level: int = _BELOW_ALL_HEADINGS  # of the highest heading that it runs across
    formula: str = ""  # the dice, in a format that has a place for them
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
    def used_columns(self) -> list[int]:
        """The columns that are not empty."""
        return sorted({column for row in self.rows for column in row.filled})

    def heading(self, column: int) -> str:
        return self.header.plain(column) if self.header else ""

    def headings(self, columns: Iterable[int]) -> list[str]:
        return [self.heading(column) for column in columns]

    def column(self, index: int) -> list[str]:
        """Return the words of a column's cells, leaving out those that are empty."""
        return [row.plain(index) for row in self.rows if row.plain(index)]

    def warn(self, at: Position, code: Code, message: str, fix: str) -> None:
        self.problems.append(Problem(at, code, message, fix, "warning"))

    def warn_of_guess(self, message: str, fix: str) -> None:
        self.warn(self.at, Code.GUESSED_ROLL, message, fix)

    def warn_not_a_row(self, at: Position) -> None:
        fix = "If it is a row, start it with the rolls that it covers, such as `3` or `1-4`."
        self.warn(at, Code.NOT_A_ROW, "This line is not a row, so it is only a comment.", fix)


Block = Line | Grid


def join_cells(cells: Iterable[tuple[str, str]]) -> str:
    """Join pairs of a heading and a cell into one result, as in `Cook; Pay: 2 pence`."""
    return "; ".join(
        f"{heading}: {cell}" if heading and index else cell
        for index, (heading, cell) in enumerate(cells)
        if strip_marks(cell)
    )


# Labels: the rolls that a row covers, as a printed table gives them.

_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(rf"\d+[-. /]+{_MONTH}.*|{_MONTH}[-. /]+\d+|\d+([-./])\d+\1\d+.*", re.IGNORECASE)
_MAX_LABEL = 200


def label_of(cell: str) -> str:
    """Strip the stop of `3.`, and what spreadsheets add: `3.0`, and the `'1-2` or `="1-2"` that wards off dates."""
    narrow = re.sub("[~〜]", "-", unicodedata.normalize("NFKC", cell))
    return re.sub(r"""^'|^="|\.0+$|[.):"]$""", "", narrow).strip()


@lru_cache(maxsize=4096)
def spans_of(label: str, double_zero: int = 100) -> tuple[Span, ...]:
    """Return the label's spans, or none if it is not a range."""
    try:
        return parse_ranges(label, NOWHERE, double_zero)
    except PackError:
        return ()


def is_range(cell: str) -> bool:
    """Return whether the cell is a range. One that runs backwards counts, so that it is reported as a row."""
    if len(cell) > _MAX_LABEL or not re.match(r"\D{0,12}\d", cell):
        return False
    label = label_of(cell)
    return bool(spans_of(label) or re.fullmatch(r"\d+[-–—]\d+", label))


def is_date(cell: str) -> bool:
    return len(cell) <= _MAX_LABEL and bool(_DATE.fullmatch(cell))


def is_label(cell: str) -> bool:
    """Return whether the cell is a range, or a date that a spreadsheet has made out of one."""
    return is_range(cell) or is_date(cell)


def bounds_of(cell: str) -> Span:
    """Return the cell's lowest and highest rolls. If it is no range they are NaN, so every comparison is false."""
    spans = spans_of(label_of(cell))
    if not spans:
        return Span(math.nan, math.nan)
    return Span(min(span.low for span in spans), max(span.high for span in spans))


def follows(cell: str, earlier: str) -> bool:
    """Return whether the cell's range starts just after the earlier one ends."""
    return bounds_of(cell).low == bounds_of(earlier).high + 1


def counts_up(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(follows(cell, earlier) for earlier, cell in pairwise(cells))


def format_range(low: float, high: float) -> str:
    return f"{low}" if low == high else f"{low}-{high}"


def ranges_for_weights(weights: Sequence[int]) -> list[str]:
    """Return consecutive ranges from 1, each as wide as its weight."""
    return [format_range(below + 1, top) for below, top in pairwise(accumulate(weights, initial=0))]
