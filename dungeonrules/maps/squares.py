"""Drawing square tiles with walls between them, as on squared paper."""

from collections.abc import Iterable, Sequence

from dungeonrules.maps.picture import Glyph
from dungeonrules.maps.plan import Cell

STEPS: dict[str, Cell] = {
    "north": (0, -1, 0),
    "south": (0, 1, 0),
    "east": (1, 0, 0),
    "west": (-1, 0, 0),
    "up": (0, 0, -1),
    "down": (0, 0, 1),
}
COMPASS = ("north", "south", "east", "west")
TILE = 3  # characters across one tile
BLANK = Glyph()
LINES = "│─"  # a wall's two characters: as it runs down the page, and across
HEAVY_LINES = "┃━"
RUBBLE = Glyph("×", "yellow")
_CORNERS = " ╵╷│╶└┌├╴┘┐┤─┴┬┼"  # indexed by the walls that meet there: north 1, south 2, east 4, west 8

Point = tuple[int, int]  # in half tiles: a tile has two even numbers, a side one, a corner none


def step(cell: Cell, way: str) -> Cell:
    across, along, down = STEPS[way]
    return cell[0] + across, cell[1] + along, cell[2] + down


def middle(x: int, y: int) -> Point:
    return 2 * x, 2 * y


def side(x: int, y: int, way: str) -> Point:
    """The same point from either tile."""
    return 2 * x + STEPS[way][0], 2 * y + STEPS[way][1]


def glyphs(text: str, colour: str = "", bold: bool = False) -> tuple[Glyph, ...]:
    return tuple(Glyph(character, colour, bold=bold) for character in text)


class Squares:
    """One floor. It grows to fit whatever is drawn on it, and the points of `frame`."""

    def __init__(self, frame: Iterable[Point] = ()) -> None:
        self._drawn: dict[Point, Sequence[Glyph]] = dict.fromkeys(frame, ())
        self._walls: set[Point] = set()

    def put(self, point: Point, drawn: Sequence[Glyph]) -> None:
        self._drawn[point] = drawn

    def wall(self, point: Point, characters: str = LINES, colour: str = "") -> None:
        self._walls.add(point)
        self.put(point, glyphs(characters[0] if point[0] % 2 else characters[-1] * TILE, colour))

    def _start(self) -> Point:
        """The corner at the top left."""
        xs, ys = zip(*self._drawn, strict=True)
        return (min(xs) - 1) | 1, (min(ys) - 1) | 1

    def position(self, point: Point) -> tuple[int, int]:
        """The column and row of a tile's middle."""
        left, top = self._start()
        return (point[0] - left) * (TILE + 1) // 2, point[1] - top

    def rows(self) -> list[tuple[Glyph, ...]]:
        (left, top), (xs, ys) = self._start(), zip(*self._drawn, strict=True)
        columns = range(left, (max(xs) | 1) + 1)
        return [tuple(glyph for x in columns for glyph in self._at(x, y)) for y in range(top, (max(ys) | 1) + 1)]

    def _at(self, x: int, y: int) -> Sequence[Glyph]:
        if (x, y) not in self._drawn and x % 2 and y % 2:
            around = ((x, y - 1), (x, y + 1), (x + 1, y), (x - 1, y))
            return (Glyph(_CORNERS[sum(1 << bit for bit, point in enumerate(around) if point in self._walls)]),)
        width, drawn = 1 if x % 2 else TILE, self._drawn.get((x, y), ())
        return (*[BLANK] * (len(drawn) < width > 1), *drawn, *[BLANK] * width)[:width]
