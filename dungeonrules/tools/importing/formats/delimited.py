"""CSV, with commas, semicolons or tabs."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dungeonrules.problems import Code, Position, pack_error
from dungeonrules.tools.importing.dice import is_dice
from dungeonrules.tools.importing.grids import Block, Line, Row
from dungeonrules.tools.importing.labels import is_range
from dungeonrules.tools.importing.sheets import cut_sheet

_LISTED = re.compile(r"\W{0,4}\d+(?: ?[-–] ?\d+|\+)?(?:[.)]\t|(?: ?[-–.):]+)? +)[^\t\s,;][^\t]*")


def delimiter_of(start: Position, is_named_csv: bool) -> str | None:
    """The one that leaves a number alone in a cell on most lines. In a tie, `1,2;Rats` is cut at the semicolon.

    There is none if more lines read as a numbered list.
    """
    scores = {}
    for delimiter in "\t;,":
        wide = [row for row in _rows(start, delimiter, strict=False) if row.filled[1:]]
        if delimiter == "\t":  # a word processor puts one after each number of a list
            wide = [row for row in wide if not _LISTED.fullmatch(row.at.source_line)]
        numbered = sum(any(is_range(cell.removesuffix("%")) for cell in row.cells) for row in wide)
        scores[delimiter] = numbered, 0 if numbered else len(wide)
    best = max(scores, key=lambda delimiter: scores[delimiter])
    numbered, others = scores[best]
    listed = sum(bool(_LISTED.fullmatch(line)) for line in start.lines)
    opening, has_delimiter, _ = start.source_line.partition(best)
    if is_named_csv or (has_delimiter and is_dice(opening) and others > listed):
        return best if numbered or not listed or others > listed else None
    return best if numbered > max(listed, 1) else None


def read(start: Position, delimiter: str) -> list[Block]:
    rows = list(_rows(start, delimiter))
    if any(row.filled[1:] for row in rows):
        return list(cut_sheet(rows))
    return [Line(row.at, row.cells[row.filled[0]], apart=row.apart) for row in rows]


def _rows(start: Position, delimiter: str, strict: bool = True) -> Iterator[Row]:
    source = start.lines
    reader = csv.reader((f"{line}\n" for line in source), delimiter=delimiter, skipinitialspace=True)
    done, apart = 0, False
    try:
        for cells in reader:
            typed = source[done : reader.line_num]
            if strict and not _is_well_quoted(typed, delimiter):
                if typed[1:]:  # a stray quotation mark has swallowed the rows below it
                    raise csv.Error
                cells = typed[0].split(delimiter)  # the marks in `"Run!" he cries` are part of the text
            row = Row(replace(start, line=done + 1), [_on_one_line(cell) for cell in cells], reader.line_num, apart)
            done, apart = reader.line_num, not row.filled
            if row.filled and not row.cells[0].startswith(("sep=", "```")):
                yield row
    except csv.Error:
        if strict:
            message = "A quotation mark on this line is not closed, or a cell is far too long."
            fix = "Close it, or save the file again from a spreadsheet."
            raise pack_error(replace(start, line=done + 1), Code.BAD_TABLE, message, fix) from None


def _on_one_line(cell: str) -> str:
    return " ".join(part.strip() for part in re.split(r"[\n\t]", cell) if part.strip())


def _is_well_quoted(typed: Sequence[str], delimiter: str) -> bool:
    snug = (re.sub(rf'" +(?={delimiter}|$)', '"', line) for line in typed)
    try:
        list(csv.reader(snug, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
