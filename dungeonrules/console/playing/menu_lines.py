"""Drawing a menu. Its shape depends on its labels alone, so nothing moves when the stakes arrive."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from dungeonrules.console.lines import KEY, Lines, beside, fit, flow, heading, paint, words, wrap
from dungeonrules.console.playing.menu import Menu, Row

_SLANTS = {"northwest": "↖", "northeast": "↗", "southwest": "↙", "southeast": "↘"}
_GAP = 2
_LEAST_HINT = 8  # columns that are worth showing of one
_NARROWEST_CELL = 6


class Remark(NamedTuple):
    """A few words at an option's side."""

    text: str
    is_danger: bool = False


Remarks = Mapping[str, Sequence[Remark]]  # by option, the most important first


class _Shape(NamedTuple):
    own: int  # how many options have a line to themselves
    columns: int  # of those that share


def menu_lines(menu: Menu, width: int, wanted: int, most: int, remarks: Remarks) -> Lines:
    """No taller than `wanted` unless its labels need it, and never taller than `most`."""
    question = menu.question
    asked = f"{question.actor}: {question.prompt}" if question.actor else question.prompt
    prompt = words(asked, "bold")
    top = [heading(asked, width)] if prompt.cell_len < width else wrap([prompt], width)[: max(most // 2, 1)]
    if not menu.rows:
        hint = f"{question.min} to {question.max}" + (", or Enter to have it rolled" if question.kind == "die" else "")
        return [*top, Text.assemble((f"Type {hint} ", "dim"), ("> ", KEY), menu.typed, (" ", "reverse"))]
    drawer = _Drawer(menu, width, remarks)
    top += drawer.compass()
    if not menu.listed:
        return top
    least, room = max(wanted - len(top), 1), max(most - len(top), 1)
    shape = next(filter(None, map(drawer.shape, range(min(least, room), room + 1))), None)
    return top + (drawer.lines(shape) if shape else drawer.scrolled(room))


def remark_text(remarks: Sequence[Remark], width: int) -> Text:
    """As many as fit; a danger is the last to go."""
    kept = list(remarks)
    while kept and sum(words(each.text).cell_len + 3 for each in kept) - 3 > width:
        kept.remove(next((each for each in reversed(kept) if not each.is_danger), kept[-1]))
    return Text(" · ", "dim").join(
        words(each.text, "not dim bold bright_red" if each.is_danger else "not dim yellow") for each in kept
    )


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
            label, hint = self._label(row, _SLANTS[way] + name if way in _SLANTS else ""), _hint(row)
            is_risky = any(remark.is_danger for remark in self.remarks.get(row.option.id, ()))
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
        columns = [self._cells(shared[top : top + height], each) for top in range(0, len(shared), height or 1)]
        return self._cells(rows[: shape.own], self.width) + beside(columns, [each] * len(columns), _GAP)

    def scrolled(self, height: int) -> Lines:
        rows, room = self.menu.listed, max(height - 1, 1)
        top = max(0, min((self.menu.cursor or 0) - room // 2, len(rows) - room))
        more = Text(f"… {len(rows)} in all: Tab moves through them, and Enter takes one.", "dim")
        return [*self._cells(rows[top : top + room], self.width), more][:height]

    def _cells(self, rows: Sequence[Row], width: int) -> Lines:
        """Labels, then hints, then remarks, each in a column of its own if there is room."""
        labels = [self._label(row) for row in rows]
        hints = [words(_hint(row)).cell_len + 3 if _hint(row) else 0 for row in rows]
        widest = max((label.cell_len for label in labels), default=0) + 1
        is_roomy = widest + max(hints, default=0) <= width
        cells = []
        for row, label, hint in zip(rows, labels, hints, strict=True):
            label.pad_right(widest - label.cell_len if is_roomy else 0)
            room = width - label.cell_len
            aside = remark_text(self.remarks.get(row.option.id, ()), room - _GAP - min(hint, room // 3))
            room -= aside.cell_len + _GAP * bool(aside)
            if hint and room >= min(hint, _LEAST_HINT):
                label += Text.assemble(" (", fit(words(_hint(row)), min(hint, room) - 3), ")", style="dim")
            if aside:
                column = max(label.cell_len, min(widest + max(hints), width - aside.cell_len - _GAP))
                label = fit(label, column) + " " * _GAP + aside
            cells.append(fit(label, width))
        return cells


def _hint(row: Row) -> str:
    return (row.option.about if row.why_not is None else row.why_not).strip()
