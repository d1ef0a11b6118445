"""The canvas that every shape draws on: a grid of glyphs, with walls that join up, a legend and pins."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

from dungeonrules.interpreter.maps.picture import BLANK, Glyph, Look, Picture, Pin, characters, spell
from dungeonrules.interpreter.model.things import Place, Thing

Point = tuple[int, int]  # a column and a row
Legend = dict[Hashable, tuple[Glyph, str]]

PLAYER = Glyph("@", "bright_yellow", bold=True)
_DIRECTION_BITS = {"north": 1, "south": 2, "east": 4, "west": 8}
_JUNCTIONS = " ╵╷│╶└┌├╴┘┐┤─┴┬┼"  # by the sum of the arms that meet


class Canvas:
    """An unbounded grid of glyphs. What is drawn later covers what was there."""

    def __init__(self, legend: Legend | None = None) -> None:
        self.legend: Legend = {} if legend is None else legend
        self._glyphs: dict[Point, Glyph] = {}
        self._junctions: dict[Point, int] = {}
        self._columns: set[int] = set()  # that have been framed
        self._rows: set[int] = set()
        self._pins: list[Pin] = []

    def frame(self, *points: Point) -> None:
        """Extend the picture to take in these points. Whatever lies outside the frame is left out."""
        for column, row in points:
            self._columns.add(column)
            self._rows.add(row)

    def write(self, point: Point, glyphs: Sequence[Glyph]) -> None:
        """Write glyphs from a point to the right. A wide character that is half covered is rubbed out."""
        if not glyphs:
            return
        left, row = point
        after = left + len(glyphs)
        if self._is_second_half((left, row)):
            self._glyphs[left - 1, row] = BLANK
        if self._is_second_half((after, row)):
            self._glyphs[after, row] = BLANK
        for column, glyph in enumerate(glyphs, left):
            self._glyphs[column, row] = glyph

    def fill(self, point: Point, width: int, height: int, glyph: Glyph) -> None:
        """Fill a rectangle. It must still be empty, since wide characters are not checked for."""
        left, top = point
        for row in range(top, top + height):
            for column in range(left, left + width):
                self._glyphs[column, row] = glyph

    def _is_second_half(self, point: Point) -> bool:
        return not self._glyphs.get(point, BLANK).character

    def join(self, point: Point, ways: Iterable[str], colour: str = "") -> None:
        """Run a wall out from a point, joining any that meet there already."""
        bits = self._junctions.get(point, 0)
        for way in ways:
            bits |= _DIRECTION_BITS[way]
        self._junctions[point] = bits
        self.write(point, [Glyph(_JUNCTIONS[bits], colour)])

    def box(self, top_left: Point, bottom_right: Point, colour: str) -> None:
        (left, top), (right, bottom) = top_left, bottom_right
        for row, inward in ((top, "south"), (bottom, "north")):
            self.join((left, row), (inward, "east"), colour)
            self.join((right, row), (inward, "west"), colour)
            for column in range(left + 1, right):
                self.join((column, row), ("east", "west"), colour)
        for row in range(top + 1, bottom):
            for column in (left, right):
                self.join((column, row), ("north", "south"), colour)

    def explain(self, glyph: Glyph, meaning: str, key: Hashable = None) -> Glyph:
        """Add a glyph to the legend, and return it. The legend has one line for each glyph, or for each `key`."""
        self.legend[glyph if key is None else key] = glyph, meaning
        return glyph

    def mark(self, look: Look, unnamed: str = "?") -> list[Glyph]:
        """Return the one character that stands for a thing, and add it to the legend."""
        initial = characters(look.symbol or look.name or unnamed)[0]
        self.explain(Glyph(initial, look.colour), look.name)
        return spell(initial, look.colour)

    def pin(self, point: Point, width: int, name: str, place: Place, things: Mapping[Thing, Look] | None) -> None:
        """Record where a place is drawn. `things` is None for a place that has not been shown."""
        held = things or {}
        shown = None if things is None else place
        self._pins.append(Pin(*point, width, name, tuple(held.values()), place.cells[0], shown, tuple(held)))

    def pins(self, down: int = 0) -> list[Pin]:
        """Return the pins, counted from the top left of the picture and then moved `down`."""
        left, top = self.corner()
        return [Pin(pin.column - left, pin.row - top + down, *pin[2:]) for pin in self._pins]

    def corner(self) -> Point:
        """Return the top left point of the picture."""
        return min(self._columns), min(self._rows)

    def rows(self) -> list[tuple[Glyph, ...]]:
        left, top = self.corner()
        columns, rows = range(left, max(self._columns) + 1), range(top, max(self._rows) + 1)
        glyph_at = self._glyphs.get
        return [tuple([glyph_at((column, row), BLANK) for column in columns]) for row in rows]

    def position(self, point: Point) -> Point:
        """Return a point as counted from the top left of the picture."""
        left, top = self.corner()
        return point[0] - left, point[1] - top

    def picture(self, focus: Point, title: str = "", words: str = "") -> Picture:
        legend, pins = tuple(self.legend.values()), tuple(self.pins())
        return Picture(tuple(self.rows()), self.position(focus), title, legend, words, pins, origin=self.corner())
