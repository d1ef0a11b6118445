"""From a grid to the tables of a pack: one for each column of results, and one for each table inside a row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from dungeonrules.problems import Code, Position, pack_error
from dungeonrules.tools.importing import dice
from dungeonrules.tools.importing.grids import Grid, Line, read_across
from dungeonrules.tools.importing.labels import ends
from dungeonrules.tools.importing.layouts import Entry, Layout, lay_out
from dungeonrules.tools.importing.marks import STRUCK_OUT, Kind, Mark, marks_in, plain


@dataclass
class Result:
    at: Position
    label: str
    text: str


@dataclass(eq=False)
class Table:
    grid: Grid  # a table inside a row shares it with the table that holds it: they are written together, or not at all
    at: Position
    column: str  # its heading
    one_of_several: bool
    roll: str
    results: list[Result] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    inside: "tuple[Table, str] | None" = None  # the table that rolls it, and that row's label
    name: str = ""
    title: str = ""


def tables_of(grid: Grid, across: bool) -> Iterator[Table]:
    """`across` keeps a row's several results together. Raises `PackError` if the grid is no sound table."""
    for layout in lay_out(grid):
        labels = _labels(layout)
        roll = layout.roll or dice.choose(grid, layout.heading, labels, len(layout.columns))
        is_nested = any(entry.row.inner for entry in layout.entries)
        every = list(range(len(layout.columns)))
        for columns in [every] if across or is_nested else [[column] for column in every]:
            table = Table(grid, grid.at, layout.columns[columns[0]], columns != every, roll)
            table.ids = [f"{each}|{table.column}".lower() for each in grid.ids]
            table.ids += [] if table.one_of_several else grid.ids
            yield table
            for entry, label in zip(layout.entries, labels, strict=True):
                text = read_across((layout.columns[column], entry.cells[column]) for column in columns)
                table.results.append(Result(entry.row.at, label, text))
                _check_result(table, entry)
                for inner in entry.row.inner:
                    yield from _inner_tables(table, inner)
            _check_numbers(table)


def _labels(layout: Layout) -> list[str]:
    labels = [entry.label for entry in layout.entries]
    if re.fullmatch(r"([1-9][-–])?0", labels[-1]) and ends(labels[0]).low == 1:
        labels[-1] = f"{labels[-1][:-1]}10"  # the 0 on a ten-sided die
    seen: dict[str, Position] = {}
    for entry, label in zip(layout.entries, labels, strict=True):
        if label in seen:
            message = f"`{label}` is in two rows: this one, and the one on line {seen[label].line}."
            fix = "Change one, so that each roll has one row. If a new table starts here, put its title above it."
            raise pack_error(entry.row.at, Code.OVERLAP, message, fix)
        seen[label] = entry.row.at
    return labels


def _inner_tables(outer: Table, inner: Grid) -> Iterator[Table]:
    """The row that was last added to `outer` rolls on it."""
    result = outer.results[-1]
    words = plain(result.text)
    inner = replace(inner, above=[Line(result.at, f"{words}.")], problems=outer.grid.problems)
    tables = list(tables_of(inner, across=True))
    if inner.typed and not (dice.DICE.search(words) or re.search(r"(?i)\broll", words)):
        message = "No dice are named, so I took this list for a second roll."
        inner.warn(inner.at, Code.GUESSED_ROLL, message, "If it is one, end the row above with its dice: `Roll a d4.`")
    for table in tables:
        table.grid = outer.grid
        if not table.inside:
            table.inside, table.ids = (outer, result.label), [f"inner {id(table)}"]
            result.text += " " if words.endswith(tuple(".:!?")) else ": " if words else ""
            result.text += str(Mark(Kind.CALL, table.ids[0]))
    yield from tables


def _check_result(table: Table, entry: Entry) -> None:
    at, words = entry.row.at, plain(table.results[-1].text)
    if re.fullmatch(r"#(N/A|[A-Z/0]{3,5}[!?])", words):
        message = f"`{words}` is a spreadsheet's error, and is kept as text."
        table.grid.warn(at, Code.EMPTY_CELL, message, "Mend the cell, and save the file again.")
    if STRUCK_OUT in marks_in(table.results[-1].text):
        message = "Some of this row is struck out, and plain text cannot show that."
        table.grid.warn(at, Code.JOINED_LINE, message, "Delete the words that no longer count.")
    if entry.row.inner or words:
        return
    if not any(map(plain, entry.cells)):
        fix = "Write one, even if it is only `Nothing`. If this is a page number, delete it."
        raise pack_error(at, Code.BAD_TABLE, "This row has no result.", fix)
    where = f"under `{table.column}`" if table.column else "in one of its columns"
    message = f"This row has nothing {where}, so that result is empty."
    table.grid.warn(at, Code.EMPTY_CELL, message, "If it shares the cell above, copy that down.")


def _check_numbers(table: Table) -> None:
    """`2,500` and `2.500` mean different things in different countries."""
    texts = [plain(result.text) for result in table.results]
    if not all(re.fullmatch(r"[-+−]?\d[\d.,\s]*(E[-+]\d+)?", text) for text in texts):
        return
    for result, text in zip(table.results, texts, strict=True):
        if not re.fullmatch(r"[-+−]?[0-9]+(\.[0-9]*[1-9])?", text):
            message = f"`{text}` is not a plain number, so this table gives text."
            fix = "To do sums with it, put no mark between thousands and a point before decimals, as in `2500.5`."
            table.grid.warn(result.at, Code.NOT_A_NUMBER, message, fix)
            return
