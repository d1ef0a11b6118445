"""What any front end must know of panels and pictures: which values are gauges, how they are read out, and sizes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dungeonrules.interpreter.engine.view import PanelValue, PanelView
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.session.story import is_drawing
from dungeonrules.text import format_number

REVERSED = "reversed"  # in place of a glyph's background: a cursor, which shows even with no colour
_OUT_OF = re.compile(r"(\d{1,9})/(\d{1,9})")


class Gauge(NamedTuple):
    share: float  # how full it is
    figures: str


def gauge(value: PanelValue) -> Gauge | None:
    """Return a value as a gauge, if it is a stat with a `max`, or labelled text such as "16/25"."""
    if value.value is not None:
        most = value.most or 0
        return Gauge(float(value.value / most), f"{value.text}/{format_number(most)}") if most > 0 else None
    found = _OUT_OF.fullmatch(value.text) if value.label else None
    return Gauge(int(found[1]) / int(found[2]), value.text) if found and int(found[2]) else None


def panel_sentences(panels: Sequence[PanelView]) -> list[str]:
    """Return a sentence for each panel, or for each row of a list, as a screen reader would have it."""
    sentences = []
    for panel in panels:
        if panel.is_list:
            rows = (", ".join(_spoken(each, at == 1) for at, each in enumerate(line)) for line in panel.lines)
            sentences += [f"{panel.title}: {row}." for row in rows]
        else:
            said = (_spoken(each, len(line) == 1) for line in panel.lines for each in line if not is_drawing(each.text))
            sentences.append(f"{panel.title}: {'; '.join(said)}.")
    return sentences


def _spoken(value: PanelValue, has_bar: bool) -> str:
    most = f" of {format_number(value.most)}" if has_bar and value.most and value.most > 0 else ""
    return f"{value.label} {value.text}{most}".strip().removesuffix(".")


def size(picture: Picture) -> tuple[int, int]:
    return max(map(len, picture.rows), default=0), len(picture.rows)


def largest_scale(picture: Picture, width: int, height: int) -> Picture:
    """Return the picture on the largest scale that shows all of it."""
    while picture.larger and size(picture.larger)[0] <= width and size(picture.larger)[1] <= height:
        picture = picture.larger
    return picture
