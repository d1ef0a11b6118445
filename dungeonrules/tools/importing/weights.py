"""Rows that have a weight or a percentage in place of a range."""

import math
import re
from fractions import Fraction

from dungeonrules.problems import Code, pack_error
from dungeonrules.tools.importing.grids import Grid, Row
from dungeonrules.tools.importing.labels import counts_up, label_of
from dungeonrules.tools.importing.sheets import WEIGHT_HEADING

_WEIGHT = re.compile(r"(\d{1,6}(?:\.\d{1,2}|,\d{1,2})?) ?%?")


def holds_weights(grid: Grid, column: int) -> bool:
    cells = [row.word(column) for row in grid.rows if row.word(column)]
    if grid.heading(column) == "%" and (counts_up(cells) or any(re.search("[-–—]", cell) for cell in cells)):
        return False
    is_named = WEIGHT_HEADING.fullmatch(grid.heading(column)) or all(cell.endswith("%") for cell in cells)
    numbers = [cell for cell in cells if re.fullmatch(r"\d[\d.,]*(E[-+]\d+)? ?%?", cell)]
    return bool(is_named) and len(numbers) * 2 > len(cells)


def shares_of(grid: Grid, column: int) -> tuple[list[Row], list[int]]:
    """The rows that can come up, and their weights as whole numbers."""
    weights = {}
    for row in grid.rows:
        if not (number := _WEIGHT.fullmatch(label_of(row.word(column)))):
            raise pack_error(
                row.at, Code.BAD_RANGE, "This row has no weight that I can read.", "Write one, such as `3`."
            )
        if weight := Fraction(number[1].replace(",", ".")):
            weights[row] = weight
        else:
            grid.warn(row.at, Code.NOT_A_ROW, "This row has no chance, so it is left out.", "Give it a weight above 0.")
    total = sum(weights.values())
    if not total:
        raise pack_error(grid.at, Code.BAD_TABLE, "No row here has a chance.", "Give one a weight above 0.")
    if total != 100 and re.search("(?i)%|percent", grid.heading(column) + grid.rows[0].word(column)):
        message = f"These chances come to {float(total):g}%, not 100%."
        fix = "Add a row for the rest; or, if they are only shares, head them `Weight` and remove each `%`."
        raise pack_error(grid.at, Code.BAD_TABLE, message, fix)
    scale = math.lcm(*(weight.denominator for weight in weights.values()))
    return list(weights), [int(weight * scale) for weight in weights.values()]
