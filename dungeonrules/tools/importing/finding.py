"""Which of a file's lists and grids are tables, and what stands above each."""

import re
from collections.abc import Sequence
from pathlib import Path

from dungeonrules.problems import Code, Problem
from dungeonrules.tools.importing import dice
from dungeonrules.tools.importing.grids import BLOCK_ID, OWN_TITLE, Block, Grid, Line, Row
from dungeonrules.tools.importing.joining import joined
from dungeonrules.tools.importing.labels import label_of
from dungeonrules.tools.importing.lists import BULLET

_DIE_SIZES = (4, 6, 8, 10, 12, 20, 100)
_NAME_THE_DICE = "If it is a table, name its dice in the line above, as in `Finds (d6)`."


def find_grids(blocks: Sequence[Block]) -> tuple[list[Grid], list[Problem]]:
    """With a warning for each list that is passed over."""
    grids = [block for block in _in_context(list(joined(blocks))) if isinstance(block, Grid)]
    unsure = {grid for grid in grids if grid.typed and not _is_declared(grid)}
    kept, passed_over = [], []
    for grid in grids:
        if grid not in unsure or _may_be_table(grid, among_tables=len(unsure) < len(grids)):
            kept.append(grid)
        else:
            passed_over += grid.problems[:1]
    if kept or passed_over:
        return kept, passed_over
    lines = [line for block in blocks for line in (block.typed if isinstance(block, Grid) else [block])]
    return _plain_list(lines), []


def _in_context(blocks: list[Block]) -> list[Block]:
    headings: list[Line] = []
    above: list[Line] = []
    last = None
    for block in blocks:
        if isinstance(block, Grid):
            block.titles = [line.words for line in headings if line.level < block.level]
            block.above = [line for line in above if line.level < block.level]
            last, above = block, []
            headings = [line for line in headings if line.level < OWN_TITLE]
        elif last and not above and (block_id := BLOCK_ID.fullmatch(block.words)):
            last.name = block_id[1]
            notes = ["", Path(last.at.file).stem, *last.titles, *(line.words for line in headings[:1])]
            last.ids = [f"{note}^{last.name}".lower() for note in notes]
        else:
            above.append(block)
            if block.level:
                headings = [*(line for line in headings if line.level < block.level), block]
    return blocks


def _is_declared(grid: Grid) -> bool:
    """Whether a list says that it is a table: by its dice, its ranges, its title or its id."""
    if grid.stop is None:
        die = dice.one_die(len(grid.rows))
        named = dice.stated(grid, "", die)
        return bool(grid.name or (named and named.dice == die))
    labels = [label_of(row.cells[0]) for row in grid.rows]
    says_so = any(re.search(r"(?i)\b(table|random|roll)", line.words[: dice.CAPTION]) for line in grid.above[-1:])
    has_ranges = not all(map(str.isdecimal, labels))
    return bool(grid.name or says_so or has_ranges or dice.stated(grid, "", dice.suggested_by(labels)))


def _may_be_table(grid: Grid, among_tables: bool) -> bool:
    """Numbers may count things, or steps. One sign of that earns a warning; with two, the list is passed over."""
    if grid.stop is None:
        grid.problems.clear()
        if (named := dice.stated(grid, "", "")) and re.fullmatch(r"1d\d+", named.dice):
            message = f"This list has {len(grid.rows)} items, which do not fit `{named.dice}`, so it is only a comment."
            grid.warn(grid.at, Code.NOT_A_ROW, message, "If it is a table, start each item with its rolls.")
        return False
    texts = [row.word(1) for row in grid.rows]
    if not grid.stop:
        indent = min(line.indent for line in grid.typed)
        is_set_in = BULLET.match(grid.typed[0].text) or any(indent > line.indent for line in grid.above[-1:])
        signs, what = [all(text[:1].islower() for text in texts), bool(is_set_in)], "quantities"
    else:
        signs, what = [all(text.endswith(".") for text in texts), among_tables], "steps"
    if not all(signs) or (grid.stop and len(texts) in _DIE_SIZES):
        if any(signs):
            message = f"No dice are named, so I took these numbers for rolls. They may be {what}."
            grid.warn(grid.at, Code.GUESSED_ROLL, message, _NAME_THE_DICE)
        return True
    grid.problems.clear()
    if not grid.stop:
        message = "These numbers look like quantities, not rolls, so the list is not imported."
        grid.warn(grid.at, Code.NOT_A_ROW, message, _NAME_THE_DICE)
    return False


def _plain_list(lines: list[Line]) -> list[Grid]:
    """A file with no table in it may be one result to a line, under a title."""
    above: list[Line] = []
    while lines[1:] and _is_title(lines[:3], is_first=not above):
        above.append(lines[0])
        lines = lines[1:]
    has_gaps = any(line.apart for line in lines[1:])
    is_uneven = any(line.level or line.indent != lines[0].indent for line in lines)
    if not lines[1:] or is_uneven or (has_gaps and any(dice.is_prose(line.words) for line in lines)):
        return []
    grid = Grid([Row(line.at, [BULLET.sub("", line.text)]) for line in lines])
    _in_context([*above, grid])
    fix = "Number the results, or put an empty line below the title."
    if has_gaps or len({line.words[:1].islower() for line in lines if line.words[:1].isalpha()}) > 1:
        grid.warn(grid.at, Code.GUESSED_ROLL, "No line has a number, so I took each for a result.", fix)
    elif not above and grid.at.file.lower().endswith((".csv", ".tsv")):
        grid.warn(grid.at, Code.GUESSED_ROLL, "I took this line for a result, but it may be a heading.", fix)
    return [grid]


def _is_title(lines: list[Line], is_first: bool) -> bool:
    line, below = lines[:2]
    if line.level or line.words.endswith(":") or (BULLET.match(below.text) and not BULLET.match(line.text)):
        return True
    stands_alone = below.apart and not lines[-1].apart
    named = dice.named_in(line.words)
    return is_first and (stands_alone or dice.is_dice(line.words) or bool(named and named.rest == ")"))
