"""Drawing a menu. Its shape depends on its labels alone, so nothing moves when the stakes arrive."""

import re
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from dungeonrules.console.lines import KEY, Lines, beside, fit, flow, heading, paint, words, wrap
from dungeonrules.console.playing.menu import Menu, Row
from dungeonrules.console.playing.remarks import Remark, Remarks, remark_text

SLANTS = {"northwest": "↖", "northeast": "↗", "southwest": "↙", "southeast": "↘"}
_GAP = 2
_LEAST_HINT = 16  # columns that are worth showing of one
_TELLING = 2  # remarks, besides any danger
_NARROWEST_CELL = 6
_LOOSE_END = re.compile(r" [-−+]?\d+$")  # a figure that has lost its noun
_AWAITED = " working out the odds…"


class _Shape(NamedTuple):
    own: int  # how many options have a line to themselves
    columns: int  # of those that share


def menu_lines(menu: Menu, width: int, wanted: int, most: int, remarks: Remarks | None) -> Lines:
    """No taller than `wanted` unless its labels need it, and never than `most`. Remarks that are None are awaited."""
    question = menu.question
    asked = f"{question.actor}: {question.prompt}" if question.actor else question.prompt
    prompt = words(asked, "bold")
    top = [heading(asked, width)] if prompt.cell_len < width else wrap([prompt], width)[: max(most // 2, 1)]
    if remarks is None and prompt.cell_len + 2 < width:
        sign = _AWAITED if prompt.cell_len + len(_AWAITED) < width else " …"
        top = [heading(asked, width - len(sign)) + Text(sign, "dim")]
    if not menu.rows:
        hint = f"{question.min} to {question.max}" + ("; Enter rolls for you" if question.kind == "die" else "")
        return [*top, Text.assemble((f"Type {hint} ", "dim"), ("> ", KEY), menu.typed, (" ", "reverse"))]
    drawer = _Drawer(menu, width, remarks or {})
    top += drawer.compass()
    if not menu.listed:
        return top
    least, room = max(wanted - len(top), 1), max(most - len(top), 1)
    shape = next(filter(None, map(drawer.shape, range(min(least, room), room + 1))), None)
    return top + (drawer.lines(shape) if shape else drawer.scrolled(room))


class _Drawer:
    def __init__(self, menu: Menu, width: int, remarks: Remarks) -> None:
        self.menu, self.width, self.remarks = menu, width, remarks
        self.widths = [words(row.label).cell_len + 2 for row in menu.listed]

    def _label(self, row: Row, label: str = "") -> Text:
        is_open = row.why_not is None
        style = paint(row.option.colour) if is_open else Style(dim=True)
        style += Style(reverse=self._is_chosen(row) or None)
        return Text.assemble((row.key or " ", KEY) if is_open else ("-", "dim"), " ", words(label or row.label, style))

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
        rows, each = self.menu.listed, self._cell_width(shape.columns)
        shared = rows[shape.own :]
        height = ceil(len(shared) / shape.columns)
        own = self._cells(rows[: shape.own], self.width)
        if any(self._need(row) > each for row in shared):
            return own + [self._shared_line(shared[top::height], each) for top in range(height)]
        columns = [self._cells(shared[top : top + height], each) for top in range(0, len(shared), height or 1)]
        return own + beside(columns, [each] * len(columns), _GAP)

    def _need(self, row: Row) -> int:
        return self._label(row).cell_len + _hint_width(row)

    def _shared_line(self, rows: Sequence[Row], each: int) -> Text:
        """A long hint takes what its neighbours can spare. Each starts as near to its column as that allows."""
        widths, spare = [0] * len(rows), self.width - _GAP * (len(rows) - 1)
        for done, at in enumerate(sorted(range(len(rows)), key=lambda at: self._need(rows[at]))):
            widths[at] = min(self._need(rows[at]), spare // (len(rows) - done))
            spare -= widths[at]
        for at in range(len(rows)):
            behind = (at + 1) * each - sum(widths[: at + 1]) if at + 1 < len(rows) else spare
            widths[at] += (padding := max(min(behind, spare), 0))
            spare -= padding
        cells = [self._cells([row], width, gap=0) for row, width in zip(rows, widths, strict=True)]
        return beside(cells, widths, _GAP)[0]

    def scrolled(self, height: int) -> Lines:
        rows, room = self.menu.listed, max(height - 1, 1)
        top = max(0, min((self.menu.cursor or 0) - len(self.menu.compass) - room // 2, len(rows) - room))
        more = Text(f"… {len(rows)} in all: Tab shows each in turn.", "dim")
        return [*self._cells(rows[top : top + room], self.width), more][:height]

    def _cells(self, rows: Sequence[Row], width: int, gap: int = 1) -> Lines:
        """Labels, then hints, then remarks, each in a column of its own if there is room."""
        labels = [self._label(row) for row in rows]
        remarks = [self._remarks(row, is_shared=width < self.width) for row in rows]
        after_labels = max((label.cell_len for label in labels), default=0) + gap
        after_hints = after_labels + max(map(_hint_width, rows), default=0)
        odds = [_telling(each, width - after_labels - 1) for each in remarks if _has_odds(each)]
        column = min(after_hints, width - max(odds, default=0) - _GAP)
        rivals = (_hint_width(row) for row, each in zip(rows, remarks, strict=True) if _has_odds(each))
        if column - after_labels < min(max(rivals, default=0), _LEAST_HINT):
            column = after_labels - 1
        is_aligned = after_hints <= width or (odds and after_labels <= width // 2)
        cells = []
        for row, label, each in zip(rows, labels, remarks, strict=True):
            label.pad_right(after_labels - label.cell_len if is_aligned else 0)
            dangers = remark_text([remark for remark in each if remark.is_danger], width - label.cell_len - _GAP)
            end = column if is_aligned and _has_odds(each) else width - dangers.cell_len - _GAP * bool(dangers)
            if _has_odds(each) and (whole := label.cell_len + _hint_width(row)) + _GAP + _telling(each, width) <= width:
                end = max(end, whole)  # this row has the room, though others may not
            cell = _with_hint(label, row, end)
            start = column if is_aligned and cell.cell_len <= column <= end else cell.cell_len
            if aside := remark_text(each, width - start - _GAP):
                cell = fit(cell, start) + " " * _GAP + aside
            cells.append(fit(cell, width))
        return cells

    def _remarks(self, row: Row, is_shared: bool) -> list[Remark]:
        """On a line that is shared, there is room only for danger."""
        remarks = self.remarks.get(row.option.id, ())
        return [each for each in remarks if each.is_danger or not (is_shared or _repeats(each, row))]


def _repeats(remark: Remark, row: Row) -> bool:
    """As "lose Brass key" does, beside "needs a brass key"."""
    verb, _, thing = remark.text.lower().partition(" ")
    return verb == "lose" and bool(re.search(rf"(?<!\w){re.escape(thing)}(?!\w)", _hint(row).lower()))


def _telling(remarks: Sequence[Remark], width: int) -> int:
    """The width of those that matter more than a hint."""
    return remark_text(remarks[: _TELLING + sum(remark.is_danger for remark in remarks)], width).cell_len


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
