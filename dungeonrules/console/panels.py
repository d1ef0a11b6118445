"""A view's panels and pictures, as lines."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from dungeonrules import limits
from dungeonrules.console.lines import Lines, beside, flow, heading, paint, words
from dungeonrules.engine.view import PanelView, Reading
from dungeonrules.language.values import show_number
from dungeonrules.maps.picture import Glyph, Picture, cut

NARROWEST = 25  # of a panel
_WIDEST = 58
_LONGEST_BAR = 24
_ITEM = 20  # what a line or an item counts for, in characters, besides its text


def panel_columns(panels: Sequence[PanelView], width: int) -> Lines:
    """In as many columns as make them shortest."""
    panels = _as_many_as_can_be_drawn(panels)
    most = max(1, min(len(panels), (width + 2) // (NARROWEST + 2)))
    return min((_in_columns(panels, width, count) for count in range(1, most + 1)), key=len)


def _as_many_as_can_be_drawn(panels: Sequence[PanelView]) -> Sequence[PanelView]:
    room = limits.PANELS
    for number, panel in enumerate(panels):
        for count, line in enumerate(panel.lines or [()]):
            room -= len(panel.title) * (count == 0) + _ITEM
            room -= sum(_ITEM + len(reading.label) + len(reading.text) for reading in line)
            if room < 0:
                notice = Reading("", f"The rest is past the limit of {limits.PANELS:,} characters.")
                return [*panels[:number], panel._replace(lines=(*panel.lines[:count], (notice,)))]
    return panels


def _in_columns(panels: Sequence[PanelView], width: int, count: int) -> Lines:
    each = min((width + 2) // count - 2, _WIDEST)
    columns: list[Lines] = [[] for _ in range(count)]
    for panel in panels:
        min(columns, key=len).extend(_panel(panel, each))
    return beside(columns, [each] * count)


def _panel(panel: PanelView, width: int) -> Lines:
    barred = [line[0] for line in panel.lines if _has_bar(line)]
    label_width = max((words(reading.label).cell_len for reading in barred), default=0)
    bar_width = min(width - label_width - max(map(len, map(_out_of, barred)), default=0) - 2, _LONGEST_BAR)
    lines = [heading(panel.title, width, panel.colour)]
    for line in panel.lines:
        if _has_bar(line) and bar_width >= 3:
            lines.append(_bar(line[0], label_width, bar_width))
        elif _is_drawing(line):
            lines += map(words, line[0].text.rstrip().split("\n"))
        else:
            lines += flow(map(_reading, line), width)
    return lines


def _has_bar(line: Sequence[Reading]) -> bool:
    return len(line) == 1 and line[0].value is not None and (line[0].most or 0) > 0


def _is_drawing(line: Sequence[Reading]) -> bool:
    """Several lines that are mostly not letters: they are kept as they are, and not read aloud."""
    marks = "".join(line[0].text.split())
    return len(line) == 1 and "\n" in line[0].text.strip() and sum(map(str.isalnum, marks)) * 2 < len(marks)


def _out_of(reading: Reading) -> str:
    return f"{reading.text}/{show_number(reading.most or 0)}"


def _reading(reading: Reading) -> Text:
    if not reading.label:
        return words(reading.text)
    return Text.assemble(words(reading.label, "dim"), " ", words(reading.text, "bold"))


def _bar(reading: Reading, label_width: int, width: int) -> Text:
    share = min(max((reading.value or 0) / (reading.most or 1), 0), 1)
    full = width if share == 1 else max(int(share * width), share > 0)
    colour = "green" if share > 0.5 else "yellow" if share > 0.25 else "red"
    label = words(reading.label, "dim")
    label.pad_right(label_width - label.cell_len + 1)
    return Text.assemble(label, ("█" * full, colour), ("░" * (width - full), "dim"), (f" {_out_of(reading)}", "bold"))


def size(picture: Picture) -> tuple[int, int]:
    return max(map(len, picture.rows), default=0), len(picture.rows)


def corner(picture: Picture, width: int, height: int, focus: tuple[int, int]) -> tuple[int, int]:
    """The top left of the part that is in sight."""
    columns, rows = size(picture)
    return max(0, min(focus[0] - width // 2, columns - width)), max(0, min(focus[1] - height // 2, rows - height))


def picture_lines(picture: Picture, width: int, height: int, focus: tuple[int, int] | None = None) -> Lines:
    left, top = corner(picture, width, height, focus or picture.focus)
    return [_glyphs(cut(row, left, width)) for row in picture.rows[top : top + height]]


def _glyphs(row: Sequence[Glyph]) -> Text:
    runs = groupby(row, key=lambda glyph: (glyph.colour, glyph.background, glyph.bold))
    return Text().join(words("".join(glyph.character for glyph in run), paint(*style)) for style, run in runs)


def legend(picture: Picture, width: int) -> Lines:
    cells = (Text.assemble(_glyphs([glyph]), " ", words(meaning, "dim")) for glyph, meaning in picture.legend)
    return flow(cells, width)


def panel_sentences(panels: Sequence[PanelView]) -> list[str]:
    """A line for each panel, as a screen reader would have it."""

    def said(line: Sequence[Reading], reading: Reading) -> str:
        most = f" of {show_number(reading.most or 0)}" if _has_bar(line) else ""
        return f"{reading.label} {reading.text}{most}".strip().removesuffix(".")

    spoken = ((panel.title, [line for line in panel.lines if not _is_drawing(line)]) for panel in panels)
    return [f"{title}: {'; '.join(said(line, each) for line in lines for each in line)}." for title, lines in spoken]
