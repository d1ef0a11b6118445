"""Rows of cells, cut into tables and the lines between them. One sheet may hold several, each with its title."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from dungeonrules.tools.importing.dice import DICE, ROLL_HEADING, is_dice
from dungeonrules.tools.importing.grids import Block, Grid, Line, Row
from dungeonrules.tools.importing.labels import ends, is_label

WEIGHT_HEADING = re.compile(r"(?i)(?:weights?|chances?|frequency|probability|percent)(?: ?\(?%\)?)?|%")


@lru_cache(maxsize=64)
def roll_column(header: Row | None) -> int | None:
    """The column whose heading is dice alone, or else a word such as `Roll`."""
    for names_it in (is_dice, ROLL_HEADING.fullmatch):
        for index, word in enumerate(header.words if header else ()):
            if names_it(word):
                return index
    return None


def label_in(row: Row, header: Row | None) -> str:
    """The range that the row opens with, or has under the heading of the rolls."""
    for column in (roll_column(header), *row.filled[:1]):
        if column is not None and is_label(row.word(column)):
            return row.word(column)
    return ""


def cut_sheet(rows: Sequence[Row]) -> Iterator[Block]:
    """A table ends at a title or a heading row. `joining` puts together those whose numbers run on."""
    rows = [row for row in rows if row.inner or any(word.strip("-=: ") for word in row.words)]
    grid = Grid([])
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        is_lone = len(row.filled) == 1 and not label_in(row, grid.header)
        if is_lone and not grid.rows and roll_column(grid.header) == row.filled[0] and _has_numbers(below):
            grid.pass_over(row.at)
        elif is_lone and _is_title(grid, row, below):
            yield from _closed(grid)
            yield _as_line(row)
            grid = Grid([])
        elif _is_header(grid, row, below):
            yield from _closed(grid)
            grid = Grid([], header=row)
        elif row.apart and _starts_again(grid, row):
            yield from _closed(grid)
            grid = Grid([row])
        else:
            grid.rows.append(row)
    yield from _closed(grid)


def _as_line(row: Row) -> Line:
    return Line(row.at, " | ".join(row.cell(index) for index in row.filled), apart=True)


def _closed(grid: Grid) -> Iterator[Block]:
    if grid.rows:
        yield grid
    elif grid.header:
        yield _as_line(grid.header)


def _has_ranges(grid: Grid) -> bool:
    is_weighted = grid.header and WEIGHT_HEADING.fullmatch(grid.header.word(grid.header.filled[0]))
    return bool(grid.rows and label_in(grid.rows[0], grid.header)) and not is_weighted


def _has_numbers(row: Row | None) -> bool:
    return row is not None and any(is_label(word.removesuffix("%")) for word in row.words)


def _is_title(grid: Grid, row: Row, below: Row | None) -> bool:
    """One cell alone. Under a column of results, or among rows with no ranges, it is a row that lacks something."""
    if not grid.rows:
        return not grid.header or (row.filled[0] <= grid.header.filled[0] and not _has_numbers(below))
    if _has_ranges(grid):
        return row.apart or row.filled[0] <= grid.rows[0].filled[0]
    return row.apart and not _has_numbers(below)


def _is_header(grid: Grid, row: Row, below: Row | None) -> bool:
    if not row.filled:
        return False
    is_first = not (grid.rows or grid.header)
    if label_in(row, grid.header):  # numbers head the columns only if they leave the corner empty
        return is_first and bool(below and below.filled and below.filled[0] < row.filled[0])
    if is_first or (grid.header and row.words == grid.header.words):
        return True
    if not below or not row.filled[1:] or not _has_numbers(below):
        return False
    opening = row.word(row.filled[0])
    names_roll = DICE.match(opening) or ROLL_HEADING.fullmatch(opening) or any(map(WEIGHT_HEADING.fullmatch, row.words))
    if _has_ranges(grid):
        is_result = row.filled[0] > grid.rows[0].filled[0]
        return bool(names_roll and not is_result) or _starts_again(grid, below)
    if _has_numbers(row) and grid.rows:
        return bool(names_roll) and not _has_numbers(grid.rows[-1])
    is_loose = roll_column(grid.header) is None and not any(map(_has_numbers, [grid.header, *grid.rows[:1]]))
    return bool(names_roll) or roll_column(row) is not None or (is_loose and bool(label_in(below, row)))


def _starts_again(grid: Grid, row: Row) -> bool:
    first, this = (ends(label_in(each, grid.header)).low for each in ((grid.rows or [row])[0], row))
    return _has_ranges(grid) and this == first
