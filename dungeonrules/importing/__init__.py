"""Tables in Markdown, CSV or pasted text, turned into a pack: `lines`, then `grids`, `drafts`, `naming`, `writing`."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ruamel.yaml.reader import ReaderError

from dungeonrules import limits
from dungeonrules.importing.drafts import Draft, Drafter
from dungeonrules.importing.grids import Grid, find_grids
from dungeonrules.importing.lines import Line, read_lines
from dungeonrules.importing.naming import name_tables
from dungeonrules.importing.writing import yaml_lines
from dungeonrules.lint import lint
from dungeonrules.loading.reader import decode
from dungeonrules.loading.yaml_mistakes import unreadable
from dungeonrules.problems import Fault, PackError, Position, Problem, mistake

_MOST_LINES = 20_000
_MOST_RESULTS = 10_000


@dataclass
class Imported:
    yaml: str  # lints clean; empty if no table could be read
    tables: list[Draft]
    comments: list[int]  # the lines of the input that are in no table and no heading
    problems: list[Problem]


def import_tables(data: bytes, name: str, across: bool = False) -> Imported:
    """A table with an error in it is left out, as comments. `across` keeps a row's several results together."""
    source = _source(data, name)
    lines = read_lines(source, name)
    grids = find_grids(lines)
    if not grids:
        fix = "Start each row with the rolls that it covers, as in `1-2 Rats`, `1-2,Rats` or `| 1-2 | Rats |`."
        raise mistake(Position(name), Fault.BAD_TABLE, "I found no table to roll on in this file.", fix)
    if sum(len(grid.rows) * (max(len(row.filled) for row in grid.rows) - 1) for grid in grids) > _MOST_RESULTS:
        raise _too_big(name, f"{_MOST_RESULTS:,} results")
    drafts: list[Draft] = []
    problems = _unnumbered(lines, grids, name, source)
    for grid in grids:
        drafter = Drafter(grid, name, source)
        found = list(drafter.drafts(across))
        problems += drafter.problems
        drafts += [] if any(problem.severity == "error" for problem in drafter.problems) else found
    name_tables(drafts, Path(name).stem.strip("<>"))
    drafts = _sound(drafts, problems, name, source)

    kept = {draft.grid for draft in drafts}
    in_tables = {number for grid in kept for line in grid.rows for number in line.numbers}
    headers = {grid.header for grid in kept}
    others = [line for line in lines if line.numbers and line.numbers[0] not in in_tables]
    comments = {number: source[number - 1] for line in others for number in line.numbers if number <= len(source)}
    yaml = "".join(f"{text}\n" for text, _ in yaml_lines(drafts, comments)) if drafts else ""
    if len(yaml.encode()) > limits.FILE_BYTES:
        raise _too_big(name)
    prose = [number for line in others if line.kind != "heading" and line not in headers for number in line.numbers]
    return Imported(yaml, drafts, sorted(set(prose)), sorted(set(problems)))


def _source(data: bytes, name: str) -> list[str]:
    if len(data) > limits.FILE_BYTES:
        raise _too_big(name)
    try:
        source = re.split(r"\r\n?|\n", decode(data))
    except ReaderError as error:
        problem = unreadable(error, data, name)
        if "UTF-8" in problem.fix:
            problem = replace(problem, fix="Save it as UTF-8 text; in a spreadsheet, choose “CSV UTF-8”.")
        raise PackError(problem) from None
    if len(source) > _MOST_LINES:
        raise _too_big(name, f"{_MOST_LINES:,} lines")
    for number, line in enumerate(source, 1):
        if len(line) > limits.TEXT:
            message = f"This line is over the limit of {limits.TEXT:,} characters."
            raise mistake(Position(name, number), Fault.LIMIT, message, "Split it up, or remove it.")
    return source


def _too_big(name: str, limit: str = f"{limits.FILE_BYTES:,} bytes") -> PackError:
    message = f"This comes to more than the limit of {limit} in a file."
    return mistake(Position(name), Fault.LIMIT, message, "Split it, and import each part.")


def _unnumbered(lines: list[Line], grids: list[Grid], name: str, source: Sequence[str]) -> list[Problem]:
    """One warning for each run of cells that is in no grid, such as a price list."""
    known = {line for grid in grids for line in (*grid.rows, *grid.strays, grid.header)}
    loose = [len(line.filled) > 1 and line.kind == "cells" and line not in known for line in lines]
    message = "This table has no column of rolls, so it is only a comment."
    fix = "To roll on it, add a first column of numbers."
    return [
        Problem(Position(name, lines[index].numbers[0], 1, source), Fault.NOT_A_ROW, message, fix, "warning")
        for index in range(len(lines) - 1)
        if loose[index] and loose[index + 1] and not (index and loose[index - 1])
    ]


def _sound(drafts: list[Draft], problems: list[Problem], name: str, source: Sequence[str]) -> list[Draft]:
    """Those that lint passes. What it finds in the rest is added to `problems`, at the input's own lines."""
    if not drafts:
        return []
    written = list(yaml_lines(drafts, {}))
    yaml = "\n".join(text for text, _ in written).encode()
    if len(yaml) > limits.FILE_BYTES:
        raise _too_big(name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "imported.yaml")
        path.write_bytes(yaml)
        found = lint(path)

    def in_input(text: str) -> str:
        return re.sub(r"(?<=\bline )\d+", lambda number: str(written[int(number[0]) - 1][1]), text)

    faulty = set()
    for problem in found:
        line = written[problem.at.line - 1][1]
        faulty.add(line)
        message, fix = in_input(problem.message), in_input(problem.fix)
        problems.append(Problem(Position(name, line, 1, source), problem.code, message, fix))
    if any(problem.code == Fault.LIMIT and problem.at.line == 1 for problem in found):
        return []
    bad = {draft.grid for draft in drafts if faulty & {draft.line, *(row.line for row in draft.rows)}}
    return [draft for draft in drafts if draft.grid not in bad]
