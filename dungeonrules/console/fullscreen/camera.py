"""The part of a map that is in sight, with pointers to what is not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from dungeonrules.console.lines import Lines
from dungeonrules.console.panels import glyph_line
from dungeonrules.interpreter.maps.picture import BLANK, Glyph, Picture, Pin, crop, graphemes, measured_glyphs
from dungeonrules.session.panels import size

_MARGIN = 4  # a quarter of the window is kept between the focus and an edge


class Camera:
    """A window on a map, which holds still until the focus nears an edge. A map that fits is centred."""

    def __init__(self) -> None:
        self._corner: tuple[int, int] | None = None  # on the picture's paper

    def lines(self, picture: Picture, width: int, height: int, usual: int = 0, covered: int = 0) -> Lines:
        """Draw the window. One shorter than `usual` loses the `covered` rows at its top, and then its lower rows."""
        columns, rows = size(picture)
        across, down = picture.origin
        x, y = picture.focus
        was = (self._corner[0] - across, self._corner[1] - down) if self._corner else (None, None)
        left = _start(was[0], x, columns, width)
        top = _start(was[1], y, rows, max(usual, height))
        self._corner = left + across, top + down
        if height < usual:
            top = max(top + covered, min(rows - height, 0), min(y + 1 + height // 3, rows) - height)
            top = min(top, max(y - height // 3, 0))
        window = [
            [BLANK] * -left + crop(row, max(left, 0), width + min(left, 0))
            for row in picture.rows[max(top, 0) : max(top + height, 0)]
        ]
        window = [[BLANK] * width for _ in range(-top)] + [row + [BLANK] * (width - len(row)) for row in window]
        window += [[BLANK] * width for _ in range(height - len(window))]
        if height > 2 and width > 6:
            for pin, glyph in _landmarks(picture):
                _point_at(glyph, window, pin.column - left, pin.row - top)
        return [glyph_line(row) for row in window[:height]]


def _start(was: int | None, focus: int, length: int, room: int) -> int:
    """Return where the window starts on one axis: where it was, unless the focus has come near an edge."""
    if length <= room:
        return -((room - length) // 2)
    margin = room // _MARGIN
    start = was if was is not None and was + margin <= focus < was + room - margin else focus - room // 2
    return max(0, min(start, length - room))


def _landmarks(picture: Picture) -> Iterator[tuple[Pin, Glyph]]:
    """Yield the places that have something in them, or are in the legend and the only one of their name."""
    glyphs = {name.lower(): glyph for glyph, name in picture.legend}
    counts = Counter(pin.name for pin in picture.pins)
    for pin in picture.pins:
        if look := next((look for look in pin.things if look.symbol), None):
            yield pin, Glyph(look.symbol, look.colour)
        elif counts[pin.name] == 1 and (glyph := glyphs.get(pin.name.lower())):
            yield pin, glyph


def _point_at(glyph: Glyph, window: list[list[Glyph]], column: int, row: int) -> None:
    """Mark the edge of the window nearest to a landmark that is out of sight."""
    width, height = len(window[0]), len(window)
    if 0 <= column < width and 0 <= row < height:
        return
    sideways = "◀" if column < 0 else "▶"
    vertical = "▲" if row < 0 else "▼"
    arrow = sideways if 0 <= row < height else vertical
    mark = measured_glyphs(arrow + graphemes(glyph.character)[0], glyph.colour, bold=True)
    line = window[max(0, min(row, height - 1))]
    start = max(0, min(column - 1, width - len(mark)))
    line[:] = crop(line, 0, start) + mark + crop(line, start + len(mark), width)


def focused_part(picture: Picture, width: int) -> Picture:
    """Cut a picture that is too wide down to the separate part, such as one floor, that has its focus."""
    columns, (x, y) = size(picture)[0], picture.focus
    if columns <= width:
        return picture
    inked = {column for row in picture.rows for column, glyph in enumerate(row) if glyph.character != " "}
    gaps = set(range(columns)) - inked
    left = max((gap + 1 for gap in gaps if gap < x), default=0)
    right = min((gap for gap in gaps if gap > x), default=columns)
    rows = tuple(tuple(crop(row, left, right - left)) for row in picture.rows)
    pins = tuple(pin._replace(column=pin.column - left) for pin in picture.pins if left <= pin.column < right)
    return replace(picture, rows=rows, pins=pins, focus=(x - left, y))
