"""The canvas that every shape draws on: a grid of glyphs, with walls that join up, a legend and pins."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

from dungeonrules.interpreter.maps.board import STEPS
from dungeonrules.interpreter.maps.picture import (
    BLANK,
    Glyph,
    Look,
    Picture,
    Pin,
    crop,
    glyphs,
    graphemes,
    measured_glyphs,
)
from dungeonrules.interpreter.model.things import Cell, Place, Thing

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
        if not self._glyphs.get((left, row), BLANK).character:
            self._glyphs[left - 1, row] = BLANK
        if not self._glyphs.get((after, row), BLANK).character:
            self._glyphs[after, row] = BLANK
        for column, glyph in enumerate(glyphs, left):
            self._glyphs[column, row] = glyph

    def fill(self, point: Point, width: int, height: int, glyph: Glyph) -> None:
        """Fill a rectangle. It must still be empty, since wide characters are not checked for."""
        left, top = point
        for row in range(top, top + height):
            for column in range(left, left + width):
                self._glyphs[column, row] = glyph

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
        initial = graphemes(look.symbol or look.name or unnamed)[0]
        self.explain(Glyph(initial, look.colour), look.name)
        return measured_glyphs(initial, look.colour)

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


TILE_WIDTH = 3  # columns across one tile
PITCH = TILE_WIDTH + 1  # from one corner to the next
LINES = "│─"  # a wall's two characters: as it runs down the page, and across
HEAVY_LINES = "┃━"
RUBBLE = Glyph("×", "yellow")
PATH = Glyph("→", "bright_magenta", bold=True)
ARROWS = {"north": "↑", "south": "↓", "east": "→", "west": "←"}
STAIRS = {"up": "▲", "down": "▼"}
_TRIED = Glyph("#", "bright_black")
_EDGE = "┆┄"


def tile_middle(cell: Cell) -> Point:
    """Return the point at the middle of a tile."""
    return PITCH * cell[0], 2 * cell[1]


def side_middle(cell: Cell, way: str) -> Point:
    """Return the middle of one side of a tile, which is the same point from either tile."""
    column, row = tile_middle(cell)
    east, south, _ = STEPS[way]
    return column + east * PITCH // 2, row + south


def tile_corners(cell: Cell) -> list[Point]:
    column, row = tile_middle(cell)
    return [(column + east * PITCH // 2, row + south) for east in (-1, 1) for south in (-1, 1)]


def is_vertical(point: Point) -> bool:
    """Return whether a side runs down the page, one column wide. The others run across, a tile wide."""
    return point[0] % PITCH != 0


class TileCanvas(Canvas):
    """A canvas for one floor of square tiles."""

    def put(self, point: Point, marks: Sequence[Glyph]) -> None:
        """Write glyphs on a tile or a side, centred and cut to fit."""
        if is_vertical(point):
            self.write(point, crop(marks, 0, 1))
            return
        margin = [BLANK] if len(marks) < TILE_WIDTH else []
        self.write((point[0] - TILE_WIDTH // 2, point[1]), crop([*margin, *marks, BLANK, BLANK], 0, TILE_WIDTH))

    def wall(self, point: Point, symbol: Sequence[Glyph]) -> None:
        """Draw a wall of one character. If that is too wide for a vertical side, draw a line in its colour."""
        column, row = point
        if is_vertical(point):
            self.put(point, symbol if len(symbol) == 1 else glyphs(LINES[0], symbol[0].colour))
            self.join((column, row - 1), ["south"])
            self.join((column, row + 1), ["north"])
        else:
            self.put(point, [*symbol] * (TILE_WIDTH // len(symbol)))
            self.join((column - PITCH // 2, row), ["east"])
            self.join((column + PITCH // 2, row), ["west"])

    def line(self, point: Point, pair: str = LINES, colour: str = "") -> None:
        """Draw a wall with the first of two characters if it is vertical, and otherwise the second."""
        self.wall(point, glyphs(pair[0] if is_vertical(point) else pair[-1], colour))

    def tried(self, point: Point) -> None:
        """Mark a side that showed neither a wall nor a way through."""
        self.put(point, [self.explain(_TRIED, "Tried in vain")])

    def edge(self, point: Point) -> None:
        """Draw a side where the outer wall must run, though nobody has touched it."""
        self.line(point, _EDGE, "bright_black")
        self.explain(Glyph(_EDGE[0], "bright_black"), "Outer wall")
