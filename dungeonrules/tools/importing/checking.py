"""Lint has the last word on whether a table's rows fit its dice."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from dungeonrules import files, limits
from dungeonrules.problems import Code, Problem
from dungeonrules.tools.importing.formats import too_big
from dungeonrules.tools.importing.linking import Links
from dungeonrules.tools.importing.tables import Table
from dungeonrules.tools.importing.writing import table_lines
from dungeonrules.tools.lint import lint

# Lint's own advice is to widen a row, which would hide a lost row or the wrong dice.
_ADVICE = {
    Code.GAP: "Add the missing row, or correct the range beside it.",
    Code.OFF_TABLE: "Add the missing rows; or, if it is rolled with other dice, put those in its heading.",
    Code.UNREACHABLE_ROW: "Correct the row; or, if it is rolled with other dice, put those in its heading.",
}


def sound(tables: Sequence[Table]) -> list[Table]:
    """Those that lint passes. What it finds in the rest is added to their grids, at the input's own lines."""
    if not tables:
        return []
    links = Links(tables)
    written = [(text, at, table) for table in tables for text, at in table_lines(table, links)]
    written.insert(0, ("tables:", *written[0][1:]))
    yaml = "\n".join(text for text, _, _ in written).encode()
    if len(yaml) > limits.FILE_BYTES:
        raise too_big(tables[0].at.file, f"{limits.FILE_BYTES:,} bytes")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "imported.yaml")
        files.replace(path, yaml, sync=False)
        found = lint(path)

    def in_input(text: str) -> str:
        place = rf"(?:\bline |{re.escape(str(path))}:)(\d+)(?![^`]*`[^`]*$)"
        return re.sub(place, lambda match: f"line {written[min(int(match[1]), len(written)) - 1][1].line}", text)

    faulty = set()
    for problem in found:
        _, at, table = written[problem.at.line - 1]
        fix = _ADVICE.get(problem.code) or in_input(problem.fix)
        table.grid.problems.append(Problem(at, problem.code, in_input(problem.message), fix))
        faulty.add(table.grid)
    if any(problem.code == Code.LIMIT and problem.at.line == 1 for problem in found):
        return []
    # Without a faulty table, the rows that rolled on it are different, and an error may have hidden another.
    return sound([table for table in tables if table.grid not in faulty]) if faulty else list(tables)
