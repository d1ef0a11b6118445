"""Finding the tables among a file's lines: where each starts and ends, its heading row and its title."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from dungeonrules.importing.lines import Line
from dungeonrules.importing.rolls import DICE, bare_range, is_date, is_range, spans_of

ROLL_HEADING = re.compile(r"(?:(?:die|dice) )?(?:rolls?|range|die|dice)|#|no\.?|from|min|low", re.IGNORECASE)


@dataclass(eq=False)
class Grid:
    rows: list[Line]
    header: Line | None
    lead_in: list[Line]  # the text and headings since the last table
    headings: list[Line]  # those that it stands under, outermost first
    strays: list[Line] = field(default_factory=list)  # lines among its rows that are not rows
    joined: list[Line] = field(default_factory=list)  # lines that may not belong to the row that they were added to

    @property
    def key(self) -> int:
        """The column that holds the ranges."""
        named = roll_column(self.header) if self.header else None
        if named is not None and any(_is_label(row.cell(named)) for row in self.rows):
            return named
        return min(row.cells.index(row.filled[0]) for row in self.rows)


def is_die_heading(cell: str) -> bool:
    return bool(DICE.search(cell)) and len(cell) < 30


def roll_column(header: Line) -> int | None:
    """The column whose heading is dice alone, or else a word such as `Roll`."""
    for pattern in (DICE, ROLL_HEADING):
        for index, cell in enumerate(header.cells):
            if pattern.fullmatch(cell):
                return index
    return None


def _is_label(cell: str) -> bool:
    return is_range(cell) or is_date(cell)


def find_grids(lines: Iterable[Line]) -> list[Grid]:
    grids: list[Grid] = []
    headings: list[Line] = []
    between: list[Line] = []
    key = None
    for line in lines:
        grid = grids[-1] if grids else None
        if not _is_row(line, key) or (grid and _is_wrapped_text(grid, between, line)):
            between.append(line)
            if line.kind == "heading":
                headings = [*(above for above in headings if above.level < line.level), line]
            if line.kind != "cells":
                key = None
            elif len(line.filled) > 1 and not is_range(line.filled[0]) and roll_column(line) is not None:
                key = roll_column(line)
            continue
        if grid and _continues(grid, between, line):
            _absorb(grid, between, at_end=False)
            grid.rows.append(line)
        else:
            header = _header(between, line)
            cut = between.index(header) if header else len(between)
            before = _absorb(grid, between[:cut], at_end=True) if grid else between[:cut]
            grids.append(Grid([line], header, before, headings, strays=between[cut + 1 :]))
        between = []
    if grids:
        _absorb(grids[-1], between, at_end=True)
    # One line that starts with a number is a sentence.
    return [grid for grid in grids if grid.rows[1:] or grid.header]


def _is_row(line: Line, key: int | None) -> bool:
    if line.kind != "cells":
        return line.kind == "numbered"
    return _is_label(line.filled[0]) or (key is not None and _is_label(line.cell(key)))


def _follows(line: Line, earlier: Line) -> bool:
    return bool(line.numbers) and line.numbers[0] == earlier.numbers[-1] + 1


def _is_wrapped_text(grid: Grid, between: list[Line], line: Line) -> bool:
    """In a list of `1.` and `2.`, `3 gold coins` on the next line is more of the same row."""
    last = grid.rows[-1]
    if line.kind != "numbered" or last.kind != "numbered" or between:
        return False
    wrapped = (line.indented and not last.indented) or bool(last.mark and not line.mark and line.cells[1][:1].islower())
    if wrapped := _follows(line, last) and (wrapped or (not last.cells[1] and bool(line.cells[1]))):
        line.kind, line.cells, line.indented = "text", [line.typed], True
    return wrapped


def _continues(grid: Grid, between: list[Line], line: Line) -> bool:
    last = grid.rows[-1]
    if line.kind != last.kind or any(other.kind in ("heading", "edge") for other in between):
        return False
    if not between and _follows(line, last):
        return True
    if line.mark != last.mark and not _follows(line, (between or [last])[-1]):
        return False
    first, latest, this = (_lowest(row) for row in (grid.rows[0], last, line))
    if first is None or latest is None or this is None:
        return _header(between, line) is None
    if grid.rows[1:] and first > latest:
        return this < latest
    header = _header(between, line)
    if header and grid.header and header.cells != grid.header.cells and roll_column(header) is not None:
        return False
    return this > first or (this < first and not between and not grid.rows[1:])


def _lowest(row: Line) -> float | None:
    spans = spans_of(bare_range(next(filter(_is_label, row.cells), "")))
    return spans[0].low if spans else None


def _header(between: list[Line], row: Line) -> Line | None:
    """The line of cells above the first row. If one a little higher names the roll, those below it are faulty rows."""
    above = []
    for line in reversed(between if row.kind == "cells" else []):
        if line.kind != "cells":
            break
        above.append(line)
    wide = [line for line in above if len(line.filled) > 1]
    named = [line for line in wide if any(map(is_die_heading, line.cells)) or roll_column(line) is not None]
    exact = [line for line in named if roll_column(line) is not None]
    if exact or (wide and wide[0] is above[0]):
        return (exact or wide)[0]
    return above[0] if above and (not above[0].cells[0] or DICE.fullmatch(above[0].cells[0])) else None


def _absorb(grid: Grid, lines: list[Line], at_end: bool) -> list[Line]:
    """Takes in the lines that follow a row. Gives back those that are past the table's end."""
    row = previous = grid.rows[-1]
    for index, line in enumerate(lines):
        touching = _follows(line, previous)
        wraps = line.kind == "text" and row.kind == "numbered" and (touching or line.indented or not row.cells[1])
        surely = wraps and (line.indented or line.cells[0][:1].islower() or not row.cells[1])
        if wraps and previous is row and (surely or not at_end) and not (at_end and DICE.match(line.cells[0])):
            row.cells[1] = f"{row.cells[1]} {line.cells[0]}".strip()
            row.numbers += line.numbers
            grid.joined += [line] * (not surely)
        elif at_end and not (touching and line.kind == row.kind and len(line.filled) > 1):
            return lines[index:]
        elif not grid.header or line.cells != grid.header.cells:
            grid.strays.append(line)
            previous = line
    return []
