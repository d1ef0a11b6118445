"""Drawing a menu. Its shape depends on its labels alone, so nothing moves when the stakes arrive."""

import re
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from dungeonrules.console.lines import KEY, Lines, beside, fit, flow, heading, paint, words, wrap
from dungeonrules.console.playing.remarks import remark_text
from dungeonrules.session.menu import Menu, Row
from dungeonrules.session.stakes_task import Remark, Remarks

SLANTS = {"northwest": "↖", "northeast": "↗", "southwest": "↙", "southeast": "↘"}
_GAP = 2
_LEAST_HINT = 16  # columns that are worth showing of one
_TELLING = 2  # remarks with odds, besides any danger
_NARROWEST_CELL = 6
_LOOSE_END = re.compile(r" [-−+]?\d+$")  # a figure that has lost its noun
_AWAITED = " working out the odds…"
_SCOPE = " odds for the whole turn"  # and not only for the roll that the question speaks of


class _Shape(NamedTuple):
    own: int  # how many options have a line to themselves
    columns: int  # of those that share


def menu_lines(menu: Menu, width: int, wanted: int, most: int, remarks: Remarks, is_awaited: bool = False) -> Lines:
    """No taller than `wanted` unless its labels need it, and never than `most`."""
    question = menu.question
    asked = f"{question.actor}: {question.prompt}" if question.actor else question.prompt
    prompt = words(asked, "bold")
    top = [heading(asked, width)] if prompt.cell_len < width else wrap([prompt], width)[: max(most // 2, 1)]
    if is_awaited and prompt.cell_len + 2 < width:
        sign = _AWAITED if prompt.cell_len + len(_AWAITED) < width else " …"
        top = [heading(asked, width - len(sign)) + Text(sign, "dim")]
    elif question.kind == "choice" and any(map(_has_odds, remarks.values())) and prompt.cell_len + len(_SCOPE) < width:
        top = [heading(asked, width - len(_SCOPE)) + Text(_SCOPE, "dim")]
    if not menu.rows:
        hint = f"{question.min} to {question.max}" + ("; Enter rolls for you" if question.kind == "die" else "")
        lead = Text.assemble((f"Type {hint} ", "dim"), ("> ", KEY))
        room = max(width - lead.cell_len - 1, 2)
        typed = menu.typed if len(menu.typed) <= room else f"…{menu.typed[1 - room :]}"
        return [*top, Text.assemble(lead, typed, (" ", "reverse"))]
    drawer = _Drawer(menu, width, remarks)
    top += drawer.compass()
    if not menu.listed:
        return top
    least, room = max(wanted - len(top), 1), max(most - len(top), 1)
    shape = next(filter(None, map(drawer.shape, range(min(least, room), room + 1))), None)
    return top + (drawer.lines(shape) if shape else drawer.scrolled(room))


class _Drawer:
    def __init__(self, menu: Menu, width: int, remarks: Remarks) -> None:
        self.menu, self.width, self.remarks = menu, width, remarks
        self.key_width = max([1, *(len(row.key) for row in menu.listed)])
        self.widths = [self.key_width + 1 + words(row.label).cell_len for row in menu.listed]

    def _label(self, row: Row, label: str = "") -> Text:
        is_open = row.why_not is None
        is_lit = is_open and row.key.startswith(self.menu.typed)
        style = paint(row.option.colour) if is_lit else Style(dim=True)
        style += Style(reverse=self._is_chosen(row) or None)
        key = (row.key if is_open else "-").ljust(1 if row in self.menu.compass else self.key_width)
        return Text.assemble((key, KEY if is_lit else "dim"), " ", words(label or row.label, style))

    def _is_chosen(self, row: Row) -> bool:
        return self.menu.chosen is not None and self.menu.chosen.option is row.option

    def compass(self) -> Lines:
        """With what lies each way, if that takes no more lines."""
        bare, full = [], []
        for row in self.menu.compass:
            way = row.option.direction
            name = "" if row.label.lower() == way else f" {row.label}"
            label, hint = self._label(row, SLANTS[way] + name if way in SLANTS else ""), _hint(row)
            is_risky = any(each.is_danger for each in self.remarks.get(row.option.id, ()))
            label.append(*("!", "bold bright_red") if is_risky else (" ",))
            bare.append(label)
            full.append(label + words(f"({hint}) ", "dim") if hint else label)
        return min(flow(full, self.width, gap=1), flow(bare, self.width, gap=1), key=len)

    def shape(self, height: int) -> _Shape | None:
        """In a menu, the first options are likely to matter most. Elsewhere, all get the same room."""
        count = len(self.widths)
        if count <= height:
            return _Shape(count, 1)
        favours_first = self.menu.question.kind == "menu" and not self.menu.compass
        for own in range(height - 1, -1, -1) if favours_first else [0]:
            columns = ceil((count - own) / (height - own))
            if max(*self.widths[own:], _NARROWEST_CELL) <= self._cell_width(columns):
                return _Shape(own, columns)
        return None

    def _cell_width(self, columns: int) -> int:
        return (self.width + _GAP) // columns - _GAP

    def lines(self, shape: _Shape) -> Lines:
        """In the grid, each column has its labels' width, and a fair share of the rest for its hints."""
        own, shared = self.menu.listed[: shape.own], self.menu.listed[shape.own :]
        height = ceil(len(shared) / shape.columns)
        columns = [shared[top : top + height] for top in range(0, len(shared), height or 1)]
        needs = [max(self._label(row).cell_len + _hint_width(row) for row in rows) for rows in columns]
        each = self._cell_width(shape.columns)
        widths, spare = [each] * len(columns), self.width - _GAP * (len(columns) - 1)
        if max(needs, default=0) > each:
            for done, at in enumerate(sorted(range(len(columns)), key=needs.__getitem__)):
                widths[at] = min(needs[at] + _GAP, spare // (len(columns) - done))
                spare -= widths[at]
        cells = [[self._shared_cell(row, width) for row in rows] for rows, width in zip(columns, widths, strict=True)]
        return self._cells(own) + beside(cells, widths, _GAP)

    def _shared_cell(self, row: Row, width: int) -> Text:
        """It has room only for danger."""
        label, remarks = self._label(row), self.remarks.get(row.option.id, ())
        dangers = remark_text([each for each in remarks if each.is_danger], width - label.cell_len - _GAP)
        return _with_hint(label, row, width - dangers.cell_len - _GAP * bool(dangers)) + " " * _GAP + dangers

    def scrolled(self, height: int) -> Lines:
        rows, room = self.menu.listed, max(height - 1, 1)
        top = max(0, min((self.menu.cursor or 0) - len(self.menu.compass) - room // 2, len(rows) - room))
        more = Text(f"… {len(rows)} in all: Tab shows each in turn.", "dim")
        return [*self._cells(rows[top : top + room]), more][:height]

    def _cells(self, rows: Sequence[Row]) -> Lines:
        """Labels, then hints, then remarks, each in a column of its own if there is room."""
        width, labels = self.width, [self._label(row) for row in rows]
        remarks = [[each for each in self.remarks.get(row.option.id, ()) if not _repeats(each, row)] for row in rows]
        after_labels = max((label.cell_len for label in labels), default=0) + 1
        column = self._column(after_labels, [(_hint_width(row), each) for row, each in zip(rows, remarks, strict=True)])
        is_aligned = after_labels + max(map(_hint_width, rows), default=0) <= width or after_labels <= width * 2 // 3
        cells = []
        for row, label, each in zip(rows, labels, remarks, strict=True):
            label.pad_right(after_labels - label.cell_len if is_aligned else 0)
            dangers = remark_text([remark for remark in each if remark.is_danger], width - label.cell_len - _GAP)
            end = column if is_aligned and _has_odds(each) else width - dangers.cell_len - _GAP * bool(dangers)
            cell = _with_hint(label, row, end)
            start = column if is_aligned and cell.cell_len <= column <= end else cell.cell_len
            is_overrun = is_aligned and cell.cell_len > column  # a long hint is worth more than a remark out of line
            if aside := dangers if is_overrun else remark_text(each, width - start - _GAP):
                cell = fit(cell, start) + " " * _GAP + aside
            cells.append(fit(cell, width))
        return cells

    def _column(self, start: int, rows: Sequence[tuple[int, Sequence[Remark]]]) -> int:
        """Where hints end and remarks begin. Odds cut a hint short, but only the first of them can crowd it out."""
        hints = [hint for hint, remarks in rows if remarks]
        for count in (_TELLING, 1):
            odds = max((_telling(remarks, count, self.width - start - 1) for _, remarks in rows), default=0)
            room = min(max(hints, default=0), self.width - odds - _GAP - start)
            if room >= min(max(hints, default=0), _LEAST_HINT):
                return start + room
        return start + max((hint for hint in hints if hint <= room), default=-1)


def _repeats(remark: Remark, row: Row) -> bool:
    """As "lose Brass key" does, beside "needs a brass key"."""
    verb, _, thing = remark.text.lower().partition(" ")
    return verb == "lose" and bool(re.search(rf"(?<!\w){re.escape(thing)}(?!\w)", _hint(row).lower()))


def _telling(remarks: Sequence[Remark], count: int, width: int) -> int:
    """The width of those that matter more than a hint."""
    odds = [remark for remark in remarks if remark.is_chancy or remark.is_danger]
    return remark_text(odds[: count + sum(remark.is_danger for remark in odds)], width).cell_len


def _has_odds(remarks: Sequence[Remark]) -> bool:
    return any(remark.is_chancy for remark in remarks)


def _with_hint(label: Text, row: Row, end: int) -> Text:
    """In brackets, which set it apart even with no colour."""
    room, whole = end - label.cell_len, _hint_width(row)
    if whole and room >= min(whole, _LEAST_HINT):
        hint = words(_hint(row))
        if room < whole:
            hint.truncate(room - len(" (…)") + 1)
            kept = _LOOSE_END.sub("", hint.plain.rpartition(" ")[0]) or hint.plain[:-1]
            hint = words(kept.rstrip(";,:") + "…")
        return label + Text.assemble(" (", hint, ")", style="dim")
    label.rstrip()
    return label


def _hint_width(row: Row) -> int:
    return words(_hint(row)).cell_len + len(" ()") if _hint(row) else 0


def _hint(row: Row) -> str:
    return (row.option.about if row.why_not is None else row.why_not).strip()
