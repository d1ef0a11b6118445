"""From a grid to tables: which cells are ranges, what to roll, and one table for each column of results."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from dungeonrules.importing.grids import Grid, is_die_heading
from dungeonrules.importing.lines import Line
from dungeonrules.importing.rolls import DICE, bare_range, dice_for, dice_in, is_date, is_range, starts_at_zero
from dungeonrules.problems import Position, Problem

_CAPTION = 60  # a longer line above a table is prose


class Result(NamedTuple):
    line: int
    label: str
    text: str
    note: str


@dataclass(eq=False)
class Draft:
    grid: Grid
    column: str  # its heading
    one_of_several: bool
    roll: str
    rows: list[Result]
    name: str = ""
    title: str = ""

    @property
    def line(self) -> int:
        return (self.grid.header or self.grid.rows[0]).numbers[0]


@dataclass
class _Block:
    """A column of ranges, and the columns of results that go with it."""

    heading: str
    columns: list[str]
    rows: list[tuple[Line, str, list[int]]] = field(default_factory=list)  # its line, its range, its results' cells


class Drafter:
    def __init__(self, grid: Grid, name: str, source: Sequence[str]) -> None:
        self.grid, self.name, self.source = grid, name, source
        self.header = grid.header or Line("cells", [], [])
        self.problems: list[Problem] = []

    def drafts(self, across: bool) -> Iterator[Draft]:
        self._check_lines()
        for block in self._blocks():
            labels = self._labels(block)
            roll = self._roll(block, labels)
            rows = [(line, label, cells) for (line, _, cells), label in zip(block.rows, labels, strict=True)]
            for line, _, cells in rows:
                self._check_results(line, cells, across)
            columns = list(range(len(block.columns)))
            for chosen in [columns] if across else [[column] for column in columns]:
                results = [_result(line, label, cells, block.columns, chosen) for line, label, cells in rows]
                self._check_numbers([line for line, _, _ in rows], results)
                yield Draft(self.grid, block.columns[chosen[0]], len(columns) > len(chosen), roll, results)

    def _report(
        self, line: Line, code: str, message: str, fix: str, severity: Literal["error", "warning"] = "error"
    ) -> None:
        self.problems.append(
            Problem(Position(self.name, line.numbers[0], 1, self.source), code, message, fix, severity)
        )

    def _check_lines(self) -> None:
        grid, key = self.grid, self.grid.key
        for line in grid.joined:
            message = "This line has no number, so I added it to the row above."
            self._report(line, "joined-line", message, "If it is a row of its own, give it its number.", "warning")
        for line in grid.strays:
            fix = "If it is a row, start it with the rolls that it covers, such as `3` or `1-4`."
            cell = line.cell(key)
            if (len(line.filled) > 1 or not cell) and line.numbers[0] < grid.rows[-1].numbers[0]:
                self._report(line, "bad-range", f"`{cell}` is not a range." if cell else "This row has no range.", fix)
            else:
                self._report(line, "not-a-row", "This line is not a row, so it is only a comment.", fix, "warning")

    def _blocks(self) -> list[_Block]:
        """Tables may stand side by side. Under the same headings, they are halves of one."""
        grid, header, key = self.grid, self.header, self.grid.key
        width = max(len(row.cells) for row in grid.rows)
        used = [index for index in range(width) if any(row.cell(index) for row in grid.rows)]
        keys = [key, *(index for index in used[:-1] if index > key + 1 and self._is_key(index, key))]
        blocks: list[_Block] = []
        for start, end in zip(keys, [*keys[1:], width], strict=True):
            cells = [index for index in used if (start < index or start == key) and start != index < end]
            upper = cells.pop(0) if cells and header.cell(cells[0]).lower() in ("to", "max", "high") else None
            cells = cells or [start + 1]
            block = _Block(header.cell(start), [header.cell(index) for index in cells])
            for row in grid.rows:
                label = bare_range(row.cell(start))
                if upper and row.cell(upper) not in ("", row.cell(start)):
                    label += f"-{bare_range(row.cell(upper))}"
                if label or any(map(row.cell, cells)):
                    block.rows.append((row, label, cells))
            twin = next(
                (other for other in blocks if (other.heading, other.columns) == (block.heading, block.columns)), None
            )
            if twin and twin.rows[0][1] != block.rows[0][1]:
                twin.rows += block.rows
            else:
                blocks.append(block)
        return blocks

    def _is_key(self, index: int, key: int) -> bool:
        heading, cells = self.header.cell(index), [row.cell(index) for row in self.grid.rows if row.cell(index)]
        named = bool(heading) and (heading == self.header.cell(key) or bool(DICE.fullmatch(heading)))
        return named and sum(map(is_range, cells)) * 2 > len(cells)

    def _labels(self, block: _Block) -> list[str]:
        labels = [label for _, label, _ in block.rows]
        for line, label, _ in block.rows:
            if is_date(label):
                message = f"`{label}` is a date: a spreadsheet has probably made it out of a range such as `1-2`."
                self._report(line, "bad-range", message, "Format the column as text, and type the range again.")
            elif not label:
                self._report(line, "bad-range", "A result here has no range.", "Add the rolls that it covers.")
        if re.fullmatch(r"(?i)weights?|chances?|frequency", block.heading) and all(map(str.isdecimal, labels)):
            ends = list(accumulate(map(int, labels)))
            return [
                f"{end - int(n) + 1}-{end}" if int(n) != 1 else str(end) for n, end in zip(labels, ends, strict=True)
            ]
        if re.fullmatch(r"([1-9][-–])?0", labels[-1]) and re.match(r"1\b", labels[0]):
            labels[-1] = f"{labels[-1][:-1]}10"  # the 0 on a ten-sided die
        return labels

    def _roll(self, block: _Block, labels: list[str]) -> str:
        first, suggested = self.grid.header or self.grid.rows[0], dice_for(labels)
        above = [" ".join(line.filled) for line in reversed(self.grid.lead_in) if line.filled][:3]
        captions = [text for text in above if len(text) <= _CAPTION or re.search(r"(?i)\broll", text)]
        headings = [cell for cell in block.columns if is_die_heading(cell)]
        stated = next((text for text in (block.heading, *captions) if dice_in(text)), "")
        # Prose names dice for many reasons, so there they count only if they are said to be rolled, or fit the rows.
        if stated.endswith(".") and not re.match(r"(?i)roll", stated) and dice_in(stated) != suggested:
            stated = ""
        if dice := dice_in(stated):
            if starts_at_zero(labels) and suggested == f"{dice} - 1":
                return suggested
            if modifier := re.match(r" ?[-+−] ?[^\W\d][\w ]*", stated[next(DICE.finditer(stated)).end() :]):
                message = f"This file does not say what `{modifier[0].strip(' +-−')}` is, so the roll leaves it out."
                roll = dice if dice == suggested else ""
                fix = "Declare it as a stat or a setting, and then complete the table's `roll`."
                if not roll:
                    message = message.replace("the roll leaves it out", "the table has no `roll` yet")
                self._report(first, "guessed-roll", message, fix, "warning")
                return roll
            return dice
        fix = "To be sure, name the dice in the heading, as in `Weather (2d6)`."
        if not suggested:
            message = "I cannot tell what to roll, so this is a chart, to look numbers up in."
            self._report(first, "guessed-roll", message, "To roll it, name the dice in its heading.", "warning")
        elif suggested not in map(dice_in, headings) and (suggested[0] in "234" or not labels[-1][-1:].isdigit()):
            self._report(first, "guessed-roll", f"No dice are named, so I took `{suggested}`.", fix, "warning")
        return suggested

    def _check_results(self, line: Line, cells: list[int], across: bool) -> None:
        header = self.header
        if not any(map(line.cell, cells)):
            self._report(line, "bad-table", "This row has no result.", "Write one, even if it is only `Nothing`.")
        elif header.cells and any(line.cells[len(header.cells) :]):
            fix = 'In CSV, put "quotes" around text with a comma in it. In Markdown, write a bar in text as `\\|`.'
            self._report(line, "bad-table", "This row has more cells than the heading row.", fix)
        elif not across and (empty := [header.cell(index) for index in cells if not line.cell(index)]) and empty[0]:
            message = f"This row has nothing under `{empty[0]}`, so that result is empty."
            self._report(line, "empty-cell", message, "If it shares the cell above, copy that down.", "warning")

    def _check_numbers(self, lines: list[Line], results: list[Result]) -> None:
        """`2,500` and `2.500` mean different things in different countries."""
        if all(re.fullmatch(r"[-+−]?\d[\d.,\s]*(E[-+]\d+)?", result.text) for result in results):
            for line, result in zip(lines, results, strict=True):
                if not re.fullmatch(r"[-+−]?[0-9]+(\.[0-9]*[1-9])?", result.text):
                    message = f"`{result.text}` is not a plain number, so this table gives text."
                    self._report(line, "not-a-number", message, "To do sums with it, write `2500` or `2.5`.", "warning")
                    return


def _result(line: Line, label: str, cells: list[int], headings: list[str], chosen: list[int]) -> Result:
    """After the first of several columns, each gets its heading: `Poor; Pay: 2 pence`."""
    parts = [
        f"{headings[column]}: {text}" if column != chosen[0] and headings[column] else text
        for column in chosen
        if (text := line.cell(cells[column]))
    ]
    notes = filter(None, (line.lost.get(cells[column]) for column in chosen))
    return Result(line.numbers[0], label, "; ".join(parts), ", ".join(notes))
