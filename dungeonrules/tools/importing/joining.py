"""Putting together the parts of a table that a heading, a page break or a stray line has cut in two."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dungeonrules.problems import Code
from dungeonrules.tools.importing import dice
from dungeonrules.tools.importing.grids import BLOCK_ID, Block, Grid, Line, Row
from dungeonrules.tools.importing.labels import ends, follows
from dungeonrules.tools.importing.sheets import WEIGHT_HEADING, label_in


def joined(blocks: Sequence[Block]) -> Iterator[Block]:
    """Parts whose numbers run on are one table, whatever stands between them."""
    grid, between = None, list[Line]()
    for block in [*blocks, None]:
        if isinstance(block, Line):
            between.append(block)
        elif grid and block and _runs_on(grid, between, block):
            _join(grid, between, block)
            between = []
        elif block and block.typed and not block.rows[1:] and grid and not _opens(block):
            between += block.typed
        else:
            if grid:
                _check_end(grid, between, block)
                # One line that starts with a number is a sentence.
                yield from [grid] if grid.rows[1:] or grid.header else grid.typed or [_as_line(grid.rows[0])]
            yield from between
            grid, between = block, []


def _as_line(row: Row) -> Line:
    return Line(row.at, " ".join(row.cells).strip(), apart=True)


def _opens(grid: Grid) -> bool:
    """A lone numbered line that may be the first row of a table."""
    return grid.stop is not None and ends(grid.rows[0].cells[0]).low <= 4


def _runs_on(grid: Grid, between: list[Line], part: Grid) -> bool:
    is_alike = grid.stop == part.stop or (None not in (grid.stop, part.stop) and not between)
    if not is_alike or (part.header and part.header.words != (grid.header and grid.header.words)):
        return False
    if any((line.level or line.apart) and dice.DICE.search(line.words[: dice.CAPTION]) for line in between[-1:]):
        return False
    has_heading = any(line.level for line in between)
    if has_heading and part.header and not any(map(dice.is_dice, part.header.words)):
        return False
    first, last, this = (label_in(row, grid.header) for row in (grid.rows[0], grid.rows[-1], part.rows[0]))
    if part.header and not between and any(map(WEIGHT_HEADING.fullmatch, part.header.words)):
        return True
    if ends(first).low > ends(last).low:
        return ends(this).high < ends(last).low
    is_lone = part.typed and not part.rows[1:] and (part.rows[0].apart or any(line.apart for line in between))
    return follows(this, last) or (not is_lone and ends(this).low > ends(last).high)


def _join(grid: Grid, between: list[Line], part: Grid) -> None:
    headings = [line.level for line in between if line.level]
    grid.level = min([grid.level, *headings])
    if between and grid.typed and not headings and not any(line.apart for line in between):
        row = grid.rows[-1]
        text = " ".join([row.cells[1], *(line.text for line in between)])
        grid.rows[-1] = replace(row, cells=[row.cells[0], text], last_line=between[-1].at.line)
        message = "This line has no number, so I added it to the row above."
        fix = "If it is a row of its own, give it its number. If it is part of that row, indent it."
        grid.warn(between[0].at, Code.JOINED_LINE, message, fix)
    elif stray := next((line for line in between if not line.level), None):
        grid.pass_over(stray.at)
    grid.rows += part.rows
    grid.problems += part.problems
    grid.typed += [*between, *part.typed] if grid.typed else []


def _check_end(grid: Grid, below: list[Line], following: Grid | None) -> None:
    """A line right under a table may be the rest of its last row, unless it is the next table's title."""
    if not below or below[0].level or BLOCK_ID.fullmatch(below[0].words):
        return
    touches = not below[0].apart if grid.typed else below[0].at.line == grid.rows[-1].line_numbers.stop
    is_title = following and not following.rows[0].apart and len(below) <= 2 and not dice.is_prose(below[0].words)
    if touches and not is_title and (grid.stop is not None or below[0].words[:1].islower()):
        message = "This line has no number, so it is only a comment."
        fix = "If it is the rest of the row above, join it to that. If not, put an empty line above it."
        grid.warn(below[0].at, Code.NOT_A_ROW, message, fix)
