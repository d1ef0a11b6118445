"""A canvas ruled like squared paper: a tile in each square, and walls on the lines between them."""

from collections.abc import Sequence

from dungeonrules.interpreter.maps.board import STEPS
from dungeonrules.interpreter.maps.canvas import Canvas, Point
from dungeonrules.interpreter.maps.picture import BLANK, Glyph, cut, glyphs
from dungeonrules.interpreter.model.things import Cell

TILE = 3  # columns across one tile
PITCH = TILE + 1  # from one corner to the next
LINES = "│─"  # a wall's two characters: as it runs down the page, and across
HEAVY_LINES = "┃━"
RUBBLE = Glyph("×", "yellow")
PATH = Glyph("→", "bright_magenta", bold=True)
ARROWS = {"north": "↑", "south": "↓", "east": "→", "west": "←"}
STAIRS = {"up": "▲", "down": "▼"}
_TRIED = Glyph("#", "bright_black")
_EDGE = "┆┄"


def middle(cell: Cell) -> Point:
    """Return the point at the middle of a tile."""
    return PITCH * cell[0], 2 * cell[1]


def side(cell: Cell, way: str) -> Point:
    """Return the middle of one side of a tile, which is the same point from either tile."""
    column, row = middle(cell)
    east, south, _ = STEPS[way]
    return column + east * PITCH // 2, row + south


def corners(cell: Cell) -> list[Point]:
    column, row = middle(cell)
    return [(column + east * PITCH // 2, row + south) for east in (-1, 1) for south in (-1, 1)]


def is_vertical(point: Point) -> bool:
    """Return whether a side runs down the page, one column wide. The others run across, a tile wide."""
    return point[0] % PITCH != 0


class Squares(Canvas):
    """A canvas for one floor of square tiles."""

    def put(self, point: Point, marks: Sequence[Glyph]) -> None:
        """Write glyphs on a tile or a side, centred and cut to fit."""
        if is_vertical(point):
            self.write(point, cut(marks, 0, 1))
            return
        margin = [BLANK] if len(marks) < TILE else []
        self.write((point[0] - TILE // 2, point[1]), cut([*margin, *marks, BLANK, BLANK], 0, TILE))

    def wall(self, point: Point, symbol: Sequence[Glyph]) -> None:
        """Draw a wall of one character. If that is too wide for a vertical side, draw a line in its colour."""
        column, row = point
        if is_vertical(point):
            self.put(point, symbol if len(symbol) == 1 else glyphs(LINES[0], symbol[0].colour))
            self.join((column, row - 1), ["south"])
            self.join((column, row + 1), ["north"])
        else:
            self.put(point, [*symbol] * (TILE // len(symbol)))
            self.join((column - PITCH // 2, row), ["east"])
            self.join((column + PITCH // 2, row), ["west"])

    def line(self, point: Point, pair: str = LINES) -> None:
        """Draw a wall with the first of two characters if it is vertical, and otherwise the second."""
        self.wall(point, glyphs(pair[0] if is_vertical(point) else pair[-1]))

    def tried(self, point: Point) -> None:
        """Mark a side that showed neither a wall nor a way through."""
        self.put(point, [self.explain(_TRIED, "Tried in vain")])

    def edge(self, point: Point) -> None:
        """Draw a side where the outer wall must run, though nobody has touched it."""
        self.wall(point, glyphs(_EDGE[0] if is_vertical(point) else _EDGE[1], "bright_black"))
        self.explain(Glyph(_EDGE[0], "bright_black"), "Outer wall")
