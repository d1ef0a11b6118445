"""The part of a map that is in sight, with pointers to what is not, and a cursor."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from dungeonrules.console.lines import Lines
from dungeonrules.console.panels import REVERSED, glyph_line, size
from dungeonrules.interpreter.maps.picture import BLANK, Glyph, Picture, Pin, characters, cut, spell

Point = tuple[int, int]
# The arrows, and the number pad's diagonals.
HEADINGS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
HEADINGS |= {"home": (-1, -1), "pageup": (1, -1), "end": (-1, 1), "pagedown": (1, 1)}
_WRITING = re.compile(r"\w[\w.]*\w")
_MARGIN = 4  # a quarter of the window is kept between the focus and an edge


class Camera:
    """It holds still until the focus nears an edge. A map that fits is centred."""

    def __init__(self) -> None:
        self._corner: Point | None = None  # on the picture's paper

    def lines(self, picture: Picture, width: int, height: int, usual: int = 0, covered: int = 0) -> Lines:
        """A window that is less tall than `usual` loses those `covered` at its top, and then its lower rows."""
        (columns, rows), (across, down), (x, y) = size(picture), picture.origin, picture.focus
        was = (self._corner[0] - across, self._corner[1] - down) if self._corner else (None, None)
        left, top = _start(was[0], x, columns, width), _start(was[1], y, rows, max(usual, height))
        self._corner = left + across, top + down
        if height < usual:
            top = max(top + covered, min(rows - height, 0), min(y + 1 + height // 3, rows) - height)
            top = min(top, max(y - height // 3, 0))
        window = [
            [BLANK] * -left + cut(row, max(left, 0), width + min(left, 0))
            for row in picture.rows[max(top, 0) : max(top + height, 0)]
        ]
        window = [[BLANK] * width for _ in range(-top)] + [row + [BLANK] * (width - len(row)) for row in window]
        window += [[BLANK] * width for _ in range(height - len(window))]
        for pin, glyph in _landmarks(picture) if height > 2 and width > 6 else ():
            _point_at(glyph, window, pin.column - left, pin.row - top)
        return [glyph_line(row) for row in window[:height]]


def _start(was: int | None, focus: int, length: int, room: int) -> int:
    if length <= room:
        return -((room - length) // 2)
    margin = room // _MARGIN
    start = was if was is not None and was + margin <= focus < was + room - margin else focus - room // 2
    return max(0, min(start, length - room))


def _landmarks(picture: Picture) -> Iterator[tuple[Pin, Glyph]]:
    """Places that have something in them, or are in the legend and the only one of their name."""
    glyphs = {name.lower(): glyph for glyph, name in picture.legend}
    counts = Counter(pin.name for pin in picture.pins)
    for pin in picture.pins:
        if look := next((look for look in pin.things if look.symbol), None):
            yield pin, Glyph(look.symbol, look.colour)
        elif counts[pin.name] == 1 and (glyph := glyphs.get(pin.name.lower())):
            yield pin, glyph


def _point_at(glyph: Glyph, window: list[list[Glyph]], column: int, row: int) -> None:
    width, height = len(window[0]), len(window)
    if 0 <= column < width and 0 <= row < height:
        return
    arrow = "▲" if row < 0 else "▼" if row >= height else "◀" if column < 0 else "▶"
    mark = spell(arrow + characters(glyph.character)[0], glyph.colour, bold=True)
    line, start = window[max(0, min(row, height - 1))], max(0, min(column - 1, width - len(mark)))
    line[:] = cut(line, 0, start) + mark + cut(line, start + len(mark), width)


def fitted(picture: Picture, width: int, height: int) -> Picture:
    """On the largest scale that shows all of it."""
    while picture.larger and size(picture.larger)[0] <= width and size(picture.larger)[1] <= height:
        picture = picture.larger
    return picture


def whole_part(picture: Picture, width: int) -> Picture:
    """Of one that is too wide: the part round its focus that stands apart, as one floor does from the next."""
    columns, (x, y) = size(picture)[0], picture.focus
    if columns <= width:
        return picture
    inked = {column for row in picture.rows for column, glyph in enumerate(row) if glyph.character != " "}
    gaps = set(range(columns)) - inked
    left = max((gap + 1 for gap in gaps if gap < x), default=0)
    right = min((gap for gap in gaps if gap > x), default=columns)
    rows = tuple(tuple(cut(row, left, right - left)) for row in picture.rows)
    pins = tuple(pin._replace(column=pin.column - left) for pin in picture.pins if left <= pin.column < right)
    return replace(picture, rows=rows, pins=pins, focus=(x - left, y))


def marked(picture: Picture, labels: Mapping[Pin, Glyph], cursor: Pin | None = None) -> Picture:
    """A label goes on a place only where nothing stands, and beside any writing. The cursor becomes the focus."""
    rows = list(picture.rows)

    def rewrite(pin: Pin, glyphs: list[Glyph]) -> None:
        row = rows[pin.row]
        after = pin.column + len(glyphs)
        rows[pin.row] = (*cut(row, 0, pin.column), *glyphs, *cut(row, after, len(row)))

    for pin, glyph in labels.items():
        if not pin.things:
            column = _clear_of_writing(picture.rows[pin.row], pin.column)
            rewrite(pin._replace(column=column), [glyph._replace(background=rows[pin.row][column].background)])
    if cursor is None:
        return replace(picture, rows=tuple(rows))
    under = cut(rows[cursor.row], cursor.column, cursor.width)
    rewrite(cursor, [glyph._replace(background=REVERSED) for glyph in under])
    return replace(picture, rows=tuple(rows), focus=(cursor.column, cursor.row))


def _clear_of_writing(row: Sequence[Glyph], column: int) -> int:
    text = "".join(glyph.character[:1] or " " for glyph in row)
    for word in _WRITING.finditer(text):
        if word.start() <= column < word.end():
            blanks = [at for at in (word.start() - 1, word.end()) if text[at : at + 1] == " "]
            return min(blanks, key=lambda at: abs(at - column), default=column)
    return column


def nearest(pins: Iterable[Pin], point: Point) -> Pin | None:
    return min(pins, key=lambda pin: _away(pin, point) + 2 * abs(pin.row - point[1]), default=None)


def _away(pin: Pin, point: Point) -> int:
    return max(pin.column - point[0], point[0] - (pin.column + pin.width - 1), 0)


def next_along(pins: Iterable[Pin], start: Pin, key: str) -> Pin:
    """The nearest that way, straight ahead for choice. A row counts for two columns, as it looks."""
    east, south = HEADINGS[key]

    def place(pin: Pin) -> tuple[float, float]:
        across, down = pin.column + pin.width / 2 - start.column - start.width / 2, 2 * (pin.row - start.row)
        return across * east + down * south, abs(across * south - down * east)

    ahead = {pin: along + 2 * aside for pin in pins for along, aside in [place(pin)] if along > 0}
    return min(ahead, key=ahead.__getitem__, default=start)
