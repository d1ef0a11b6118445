"""A view's panels and pictures, as lines."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from rich.style import Style
from rich.text import Text

from dungeonrules import limits
from dungeonrules.console.lines import Lines, beside, fit, flow, heading, is_drawing, paint, words
from dungeonrules.interpreter.engine.examine import Description
from dungeonrules.interpreter.engine.view import PanelValue, PanelView
from dungeonrules.interpreter.maps.picture import Glyph, Picture, cut
from dungeonrules.text import format_number

Legend = tuple[tuple[Glyph, str], ...]
NARROWEST = 25  # of a panel
REVERSED = "reversed"  # in place of a glyph's background: a cursor, which shows even with no colour
_WIDEST = 58
_LONGEST_BAR = 24
_SHORTEST_BAR = 3
_ITEM = 20  # what a line or an item counts for, in characters, besides its text
_OUT_OF = re.compile(r"(\d{1,9})/(\d{1,9})")


def panel_columns(panels: Sequence[PanelView], width: int) -> Lines:
    """In as many columns as make them shortest."""
    panels = drawable(panels)
    most = max(1, min(len(panels), (width + 2) // (NARROWEST + 2)))
    return min((_in_columns(panels, width, count) for count in range(1, most + 1)), key=len)


def drawable(panels: Sequence[PanelView]) -> Sequence[PanelView]:
    room = limits.PANELS
    for number, panel in enumerate(panels):
        for count, line in enumerate(panel.lines or [()]):
            room -= len(panel.title) * (count == 0) + _ITEM
            room -= sum(_ITEM + len(reading.label) + len(reading.text) for reading in line)
            if room < 0:
                notice = PanelValue("", f"The rest is past the limit of {limits.PANELS:,} characters.")
                return [*panels[:number], panel._replace(lines=(*panel.lines[:count], (notice,)))]
    return panels


def _in_columns(panels: Sequence[PanelView], width: int, count: int) -> Lines:
    each = min((width + 2) // count - 2, _WIDEST)
    columns: list[Lines] = [[] for _ in range(count)]
    for panel in panels:
        min(columns, key=len).extend(line for block in panel_blocks(panel, each) for line in block)
    return beside(columns, [each] * count)


def panel_blocks(panel: PanelView, width: int) -> list[Lines]:
    """The heading, and then what each of its lines comes to at that width."""
    title = [heading(panel.title, width, panel.colour)]
    if panel.is_list:
        return [title, *_rows(panel.lines, width)]
    gauges = [line[0] for line in panel.lines if len(line) == 1 and _gauge(line[0])]
    label_width = max((words(reading.label).cell_len for reading in gauges), default=0)
    bar_width = min(width - label_width - max(map(_figures_width, gauges), default=0) - 2, _LONGEST_BAR)
    blocks = [title]
    for line in panel.lines:
        if len(line) == 1 and _gauge(line[0]) and bar_width >= _SHORTEST_BAR:
            blocks.append([fit(words(line[0].label, "dim"), label_width + 1) + _bar(line[0], bar_width)])
        elif len(line) == 1 and is_drawing(line[0].text):
            blocks.append([words(row)[:width] for row in line[0].text.rstrip().split("\n")])
        else:
            blocks.append(flow((cell for reading in line for cell in _at_commas(_reading(reading), width)), width))
    return blocks


def panel_strip(panels: Sequence[PanelView], width: int, most: int) -> Lines:
    """Each as one paragraph, without its drawings."""
    lines: Lines = []
    for panel in panels:
        cells = [words(f"{panel.title} ─", paint(panel.colour, bold=True))]
        for reading in (reading for line in panel.lines for reading in line if not is_drawing(reading.text)):
            is_bar = _gauge(reading) is not None
            cells.append(
                words(f"{reading.label} ", "dim") + _bar(reading, _LONGEST_BAR // 3) if is_bar else _reading(reading)
            )
        lines += flow(cells, width)
    return lines if len(lines) <= most else [*lines[: most - 1], fit(lines[most - 1] + " …", width)]


def _at_commas(reading: Text, width: int) -> Lines:
    """A list that is too long for one line is broken between its items."""
    if reading.cell_len <= width:
        return [reading]
    items = reading.divide(found.end() for found in re.finditer(", ", reading.plain))
    if any(item.cell_len > width for item in items):
        return [reading]
    for item in items:
        item.rstrip()
    return flow(items, width, gap=1)


def _rows(lines: Sequence[Sequence[PanelValue]], width: int) -> list[Lines]:
    """Each starts with a name. A gauge that comes straight after it is a short bar, with no label."""
    name_width = min(max((words(line[0].text).cell_len for line in lines), default=0), width // 2)
    blocks = []
    for name, *readings in lines:
        style = paint(name.colour) + Style(reverse=name.is_acting or None)
        cells = [words(name.text, style), *map(_reading, readings)]
        if readings and _gauge(readings[0]):
            bar_width = min(width - name_width - _figures_width(readings[0]) - 2, _LONGEST_BAR // 3)
            if bar_width >= _SHORTEST_BAR:
                cells[:2] = [fit(cells[0], name_width) + " " + _bar(readings[0], bar_width)]
        rows = flow(cells, width)
        blocks.append(rows if len(rows) == 1 else cells[:1] + [Text(" ") + row for row in flow(cells[1:], width - 1)])
    return blocks


def _gauge(reading: PanelValue) -> tuple[float, str] | None:
    """How full it is, and its figures. It is a stat with a `max`, or text such as "16/25"."""
    if reading.value is not None:
        most = reading.most or 0
        return (float(reading.value / most), f"{reading.text}/{format_number(most)}") if most > 0 else None
    found = _OUT_OF.fullmatch(reading.text) if reading.label else None
    return (int(found[1]) / int(found[2]), reading.text) if found and int(found[2]) else None


def _figures_width(reading: PanelValue) -> int:
    """When it is full, so that a bar keeps its length as it empties."""
    _, figures = _gauge(reading) or (0, "")
    return max(len(figures), 2 * len(figures.rpartition("/")[2]) + 1)


def _reading(reading: PanelValue) -> Text:
    if not reading.label:
        return words(reading.text, paint(reading.colour))
    is_short = len(reading.text) < NARROWEST
    return Text.assemble(words(reading.label, "dim"), " ", words(reading.text, "bold" * is_short))


def _bar(reading: PanelValue, width: int) -> Text:
    share, figures = _gauge(reading) or (0, "")
    full = width if share >= 1 else max(int(share * width), share > 0)
    colour = "green" if share > 0.5 else "yellow" if share > 0.25 else "red"
    return Text.assemble(("█" * full, colour), ("░" * (width - full), "dim"), (f" {figures}", "bold"))


def described(things: Iterable[Description]) -> Lines:
    lines = []
    for name, colour, about, facts in things:
        parts = (words(name, paint(colour, bold=True)), words(about), words(facts, "dim"))
        lines.append(Text("  ").join(part for part in parts if part))
    return lines


def size(picture: Picture) -> tuple[int, int]:
    return max(map(len, picture.rows), default=0), len(picture.rows)


def corner(picture: Picture, width: int, height: int, focus: tuple[int, int]) -> tuple[int, int]:
    """The top left of the part that is in sight."""
    columns, rows = size(picture)
    return max(0, min(focus[0] - width // 2, columns - width)), max(0, min(focus[1] - height // 2, rows - height))


def picture_lines(picture: Picture, width: int, height: int, focus: tuple[int, int] | None = None) -> Lines:
    left, top = corner(picture, width, height, focus or picture.focus)
    return [glyph_line(cut(row, left, width)) for row in picture.rows[top : top + height]]


def glyph_line(row: Sequence[Glyph]) -> Text:
    runs = groupby(row, key=lambda glyph: (glyph.colour, glyph.background, glyph.bold))
    return Text().join(words("".join(glyph.character for glyph in run), _style(*style)) for style, run in runs)


def _style(colour: str, background: str, bold: bool) -> Style:
    return paint(colour, bold=True) + Style(reverse=True) if background == REVERSED else paint(colour, background, bold)


def legend(picture: Picture, width: int) -> Lines:
    cells = (Text.assemble(glyph_line([glyph]), " ", words(meaning, "dim")) for glyph, meaning in picture.legend)
    return flow(cells, width)


def legend_rule(picture: Picture, in_sight: str, width: int) -> tuple[Text, Legend]:
    """A rule that names what is in sight, and what it has no room for. Things come before places, and players last."""
    held = (zip(pin.things, pin.held, strict=False) for pin in picture.pins)
    ranks = {look.symbol: 2 * bool(thing.seat) for pairs in held for look, thing in pairs}
    entries = [entry for entry in picture.legend if entry[0].character in in_sight]
    entries.sort(key=lambda entry: ranks.get(entry[0].character, 1))
    rule = Text.assemble(("─", "dim"))
    while (
        entries
        and (cell := legend(replace(picture, legend=(entries[0],)), width)[0]).cell_len + rule.cell_len + 2 < width
    ):
        rule = Text.assemble(rule, " ", cell, " ")
        del entries[0]
    return rule + heading("", width - rule.cell_len), tuple(entries)


def panel_sentences(panels: Sequence[PanelView]) -> list[str]:
    """A line for each panel, or for each row of a list, as a screen reader would have it."""

    def said(reading: PanelValue, has_bar: bool) -> str:
        most = f" of {format_number(reading.most)}" if has_bar and reading.most and reading.most > 0 else ""
        return f"{reading.label} {reading.text}{most}".strip().removesuffix(".")

    sentences = []
    for panel in panels:
        if panel.is_list:
            rows = (", ".join(said(each, at == 1) for at, each in enumerate(line)) for line in panel.lines)
            sentences += [f"{panel.title}: {row}." for row in rows]
        else:
            readings = (
                said(each, len(line) == 1) for line in panel.lines for each in line if not is_drawing(each.text)
            )
            sentences.append(f"{panel.title}: {'; '.join(readings)}.")
    return sentences
