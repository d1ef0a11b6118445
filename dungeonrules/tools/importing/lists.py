"""Lines of text, cut into lists and the lines between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from dungeonrules.problems import Code
from dungeonrules.tools.importing.dice import DICE
from dungeonrules.tools.importing.grids import BLOCK_ID, Block, Grid, Line, Row
from dungeonrules.tools.importing.labels import ends, follows, is_range
from dungeonrules.tools.importing.marks import plain

BULLET = re.compile(r"^[-*+•·] +")
_AFTER_RANGE = re.compile(r"(?= *([.):\]=．：、]+|[-–—](?!\d))(?:\s+|(?!\d))|\s+|$)")
_LONGEST_RANGE = 40
_DEEPEST = 4
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|and|or|the|of|for|to|with|by|from))$")
_SPLIT_WORD = re.compile(r"[^\W\d]-$")
_STOPS = tuple(".!?")


@dataclass(eq=False)
class _Item:
    line: Line
    label: str  # none, after a bare bullet
    stop: str
    text: str
    bullet: bool
    tail: list[Line] = field(default_factory=list)  # the lines below it that belong to it
    has_list: bool = False  # in its tail

    @property
    def last_words(self) -> str:
        return self.tail[-1].words if self.tail else plain(self.text)


def cut_lists(lines: Sequence[Line], depth: int = 0) -> Iterator[Block]:
    """A list ends at any line that is not part of it. `joining` puts together those whose numbers run on."""
    items: list[_Item] = []
    for index, line in enumerate(lines):
        below = _item(lines[index + 1], "") if index + 1 < len(lines) else None
        item = _item(line, items[0].stop if items else below.stop if below else "")
        is_quantity = bool(items and item and _is_quantity(items, item, below))
        item = None if is_quantity else item
        is_text = not (line.level or BLOCK_ID.fullmatch(line.words))
        if items and is_text and ((is_quantity and not line.apart) or _is_tail(items, line, item, below)):
            items[-1].tail.append(line)
            items[-1].has_list |= item is not None
            continue
        if items and not (item and _is_next(items, item)):
            yield _grid(items, depth)
            items = []
        if item:
            items.append(item)
        else:
            yield line
    if items:
        yield _grid(items, depth)


def _item(line: Line, usual_stop: str) -> _Item | None:
    """The longest range that opens the line; but after `1 - Rats`, the line `2 - 3 wolves` is row 2."""
    if line.level:
        return None
    bullet = BULLET.match(line.text)
    text = line.text[bullet.end() :] if bullet else line.text
    readings = []
    for cut in _AFTER_RANGE.finditer(text[: _LONGEST_RANGE + 10]):
        label, stop = text[: cut.start()].lstrip("(["), cut[1] or ""
        if cut.start() <= _LONGEST_RANGE and is_range(label) and label[-1] not in " .):．：":
            rest = text[cut.start() :].strip().removeprefix(stop).strip()
            readings.append(_Item(line, label, stop, rest, bool(bullet)))
    if not readings:
        return _Item(line, "", "", text, True) if bullet else None
    usual = [item for item in readings if item.stop == usual_stop != ""]
    return (usual or readings)[-1]


def _is_quantity(items: list[_Item], item: _Item, below: _Item | None) -> bool:
    """`3 gold coins` is words, in a list that is written `1. Rats`, or where 3 is not the number that comes next."""
    first, last = items[0], items[-1]
    if item.stop or item.bullet or not item.text or not first.label:
        return False
    if not last.last_words:
        return True
    if not item.text[0].islower():
        return False
    is_due = follows(item.label, last.label) and not (below and ends(below.label).low == ends(item.label).low)
    return bool(first.stop) or (not first.text[:1].islower() and not is_due)


def _is_tail(items: list[_Item], line: Line, item: _Item | None, below: _Item | None) -> bool:
    first, last = items[0], items[-1]
    is_indented = line.indent > first.line.indent
    if item:
        is_row = item.label and follows(item.label, last.label) and item.stop == first.stop and not last.has_list
        is_under = item.bullet and not first.bullet and (not line.apart or DICE.search(last.text) or last.has_list)
        return bool(is_under or (is_indented and line.indent > last.line.indent and not is_row))
    if is_indented or not last.last_words:
        return True
    is_title = below and ends(below.label).low <= ends(first.label).low and not line.words.endswith(_STOPS)
    names_dice = DICE.match(line.words) and not (below and follows(below.label, last.label))
    if line.apart or not first.label or is_title or (names_dice and not line.words.endswith(_STOPS)):
        return False
    others = items[-4:-1]
    lacks_stop = others and all(each.last_words.endswith(_STOPS) for each in others)
    is_unfinished = _UNFINISHED.search(last.last_words) or (lacks_stop and not last.last_words.endswith(_STOPS))
    return bool(line.words[:1].islower() or is_unfinished)


def _is_next(items: list[_Item], item: _Item) -> bool:
    first, last = items[0], items[-1]
    if not first.label or not item.label:
        return item.bullet and first.bullet and not (item.line.apart and item.label != first.label)
    if item.line.apart:
        return item.stop == first.stop and ends(item.label).low != ends(first.label).low
    # `100 Things`, or `2. Beasts` above `1-3 Rats`, is a title.
    is_lower = ends(item.label).high + 1 < ends(last.label).low
    is_unlike = item.stop != last.stop and ends(item.label).low <= ends(last.label).low
    return bool(items[1:]) or not (is_lower or is_unlike)


def _grid(items: list[_Item], depth: int) -> Grid:
    typed = [line for item in items for line in (item.line, *item.tail)]
    if not all(item.label for item in items):
        whole = [replace(item, text=BULLET.sub("", item.line.text)) for item in items]
        rows = [_row(item, depth) for item in whole]
        return Grid([replace(row, cells=row.cells[1:]) for row in rows], typed=typed)
    rows = [_row(item, depth) for item in items]
    stop = items[0].stop
    grid = Grid(_unfolded(rows, stop), stop=stop, typed=typed)
    for item in items:
        for line, below in pairwise([item.line, *item.tail]):
            if _SPLIT_WORD.search(line.words) and below.words[:1].islower():
                message = "This line ends in a hyphen, which I kept. It may only have split a word."
                grid.warn(line.at, Code.JOINED_LINE, message, "Put the whole word on one line.")
    if rows[1:] and all(re.search(rf"\s\s\d+(?:[-–]\d+)?{re.escape(stop)}\s", row.cells[1]) for row in rows[:2]):
        message = "A second list may stand beside this one, and I took it for part of each result."
        grid.warn(grid.at, Code.JOINED_LINE, message, "If so, put one list below the other.")
    return grid


def _row(item: _Item, depth: int) -> Row:
    line = item.line
    row = Row(line.at, [item.label, item.text], (item.tail or [line])[-1].at.line, line.apart)
    tail: Sequence[Block] = item.tail
    if item.has_list and depth < _DEEPEST:
        tail = list(cut_lists(item.tail, depth + 1))
    for block in tail:
        if isinstance(block, Grid) and block.stop is not None and block.rows[1:]:
            row.inner.append(block)
            continue
        for part in block.typed if isinstance(block, Grid) else [block]:
            gap = "" if _SPLIT_WORD.search(row.cells[1]) and part.words[:1].islower() else " "
            row.cells[1] = f"{row.cells[1]}{gap}{part.text}".strip()
    return row


def _unfolded(rows: list[Row], stop: str) -> list[Row]:
    """A page in columns is pasted as `1. Felt  4. Straw`, with the numbers running on from the foot of the first."""
    unfolded, column = list(rows), rows
    while len(column) > 1:
        cuts = []
        top = ends(column[-1].cells[0]).high
        for row in column:
            cut = re.search(rf"\s(0*{top + 1}(?:[-–]\d+|\+)?) ?{re.escape(stop)}\s", row.cells[1])
            if not cut:
                break
            cuts.append(cut)
            top = ends(cut[1]).high
        is_spaced = all(cut.string[: cut.start()].endswith(" ") for cut in cuts)
        if len(cuts) < len(column) - 1 or not (is_spaced or len(cuts) > (1 if stop else 2)):
            break
        beside = []
        for row, cut in zip(column, cuts, strict=False):
            row.cells[1] = cut.string[: cut.start()].strip()
            beside.append(Row(row.at, [cut[1], cut.string[cut.end() :].strip()]))
        unfolded += beside
        column = beside
    return unfolded
