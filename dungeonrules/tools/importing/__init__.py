"""Tables from other formats, turned into a pack.

`formats` reads a file into grids, with `lists`, `sheets`, `joining` and `finding` for documents. `layouts` and `dice`
say what a grid means, `tables` and `naming` make it tables, `checking` lints them, and `writing` gives the YAML.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dungeonrules import limits
from dungeonrules.problems import Code, PackError, Problem
from dungeonrules.tools.importing.checking import sound
from dungeonrules.tools.importing.formats import Document, read, too_big
from dungeonrules.tools.importing.grids import Grid
from dungeonrules.tools.importing.linking import Links
from dungeonrules.tools.importing.naming import name_tables
from dungeonrules.tools.importing.tables import Table, tables_of
from dungeonrules.tools.importing.writing import pack_yaml


@dataclass
class Imported:
    yaml: str  # lints clean; empty if no table could be read
    tables: list[Table]
    comments: dict[str, list[int]]  # by file, the lines that are in no table and no heading
    problems: list[Problem]  # at most one for each table


def import_tables(files: Mapping[str, bytes], across: bool = False) -> Imported:
    """A table with an error in it is left out, as comments. `across` keeps a row's several results together."""
    documents = {name: read(data, name) for name, data in files.items()}
    grids = [grid for document in documents.values() for grid in document.grids]
    if sum(_size(grid) for grid in grids) > limits.IMPORT_RESULTS:
        raise too_big(next(iter(files)), f"{limits.IMPORT_RESULTS:,} results")
    tables = [table for grid in grids for table in _tables(grid, across)]
    name_tables(tables)
    tables = sound(tables)
    links = Links(tables)
    for table in tables:
        links.check(table)

    problems = [problem for document in documents.values() for problem in document.problems]
    problems += [_foremost(grid.problems) for grid in grids if grid.problems]
    if not tables:
        return Imported("", [], {}, sorted(replace(problem, severity="error") for problem in problems))
    kept = {table.grid for table in tables}
    others = {name: _other_lines(document, kept) for name, document in documents.items()}
    yaml = pack_yaml(tables, others)
    if len(yaml.encode()) > limits.FILE_BYTES:
        raise too_big(next(iter(files)), f"{limits.FILE_BYTES:,} bytes")
    prose = {name: sorted(set(others[name]) - _headings(document, kept)) for name, document in documents.items()}
    return Imported(yaml, tables, prose, sorted(problems))


def _size(grid: Grid) -> int:
    return len(grid.rows) * max(1, len(grid.used) - 1) + sum(_size(inner) for row in grid.rows for inner in row.inner)


def _tables(grid: Grid, across: bool) -> list[Table]:
    try:
        return list(tables_of(grid, across))
    except PackError as error:
        grid.problems[:] = error.problems
        return []


def _foremost(problems: Sequence[Problem]) -> Problem:
    """A table's first error, or else its first warning."""
    problem = next((each for each in problems if each.severity == "error"), problems[0])
    others = sorted({each.at.line for each in problems if each.severity == problem.severity} - {problem.at.line})
    if not others:
        return problem
    lines = ", ".join(map(str, others[:10])) + ", …" * bool(others[10:])
    return replace(problem, fix=f"{problem.fix} Look at line{'s' * bool(others[1:])} {lines} too.")


def _other_lines(document: Document, kept: set[Grid]) -> dict[int, str]:
    rows = [row for grid in document.grids if grid in kept for row in grid.rows]
    in_tables = {number for row in rows for number in row.line_numbers}
    in_tables -= {
        problem.at.line for grid in document.grids for problem in grid.problems if problem.code == Code.NOT_A_ROW
    }
    return {number: text for number, text in document.text.items() if number not in in_tables}


def _headings(document: Document, kept: set[Grid]) -> set[int]:
    return document.headings | {grid.header.at.line for grid in document.grids if grid in kept and grid.header}
