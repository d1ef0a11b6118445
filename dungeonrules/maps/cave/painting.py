"""A cave's picture: rock, sections with their labels, the line walked, things and players."""

import unicodedata
from collections.abc import Iterable

from dungeonrules.maps.cave.floor import ROSE, Point, around, beside, patches
from dungeonrules.maps.cave.sight import Sight
from dungeonrules.maps.cave.words import describe
from dungeonrules.maps.picture import Glyph, Look, Picture, Survey

ROCK = Glyph("▓", "bright_black")
TEXTURES = ("· ", "~ ", ", ", ": ", "' ")  # sections that touch get different ones, to be told apart without colour
SEAT_COLOURS = ("bright_cyan", "bright_magenta", "bright_green", "bright_yellow")
LONGEST_LABEL = 6
# A piece of line for each set of ways that it leaves a cell.
_PIECES = {
    "━": ("west", "east", "west east"),
    "┃": ("north", "south", "north south"),
    "╲": ("northwest", "southeast", "northwest southeast"),
    "╱": ("northeast", "southwest", "northeast southwest"),
    "┏": ("east south",),
    "┓": ("west south",),
    "┗": ("east north",),
    "┛": ("west north",),
}
LINE = {frozenset(ROSE[way] for way in ways.split()): piece for piece, each in _PIECES.items() for ways in each}

Canvas = dict[Point, Glyph]  # by column and row


def paint(survey: Survey) -> Picture:
    sight = Sight(survey)
    canvas: Canvas = {}
    for point in {near for seen in sight.sections for near in around(seen) if near not in sight.floor}:
        _write(canvas, point, ROCK.character * 2, ROCK.colour)
    sections = _sections(sight)
    _paint_floor(canvas, sections)
    _paint_track(canvas, sight, _marker(sight, sight.seat, survey.look(survey.player)).colour)
    markers = _markers(sight)
    for look, points in sections:
        _write(
            canvas, _label_point(points, dict(markers)), _columns(look.symbol, LONGEST_LABEL), look.colour, bold=True
        )
    for point, look in markers:
        _write(canvas, point, [*_columns(look.symbol, 2), " "][:2], look.colour, bold=True)

    xs, ys = zip(*sight.floor, strict=True)
    columns, lines = range(2 * min(xs) - 2, 2 * max(xs) + 4), range(min(ys) - 1, max(ys) + 2)
    rows = tuple(tuple(canvas.get((column, line), Glyph()) for column in columns) for line in lines)
    x, y = sight.here or (xs[0], ys[0])
    legend = dict.fromkeys((Glyph(look.symbol[:2], look.colour, bold=True), look.name) for _, look in sight.things)
    return Picture(rows, (2 * x - columns[0], y - lines[0]), legend=tuple(legend), words=describe(sight))


def _write(canvas: Canvas, point: Point, text: Iterable[str], colour: str, bold: bool = False) -> None:
    for column, character in enumerate(text, 2 * point[0]):
        canvas[column, point[1]] = Glyph(character, colour, bold=bold)


def _columns(text: str, most: int) -> list[str]:
    """A wide character, such as an emoji, has an empty column after it; a mark stays with its letter."""
    columns: list[str] = []
    for character in text:
        if unicodedata.category(character) in ("Mn", "Me", "Cf") and columns:
            columns[-1] += character
            continue
        these = [character, ""] if unicodedata.east_asian_width(character) in ("W", "F") else [character]
        if len(columns) + len(these) > most:
            break
        columns += these
    return columns


def _sections(sight: Sight) -> list[tuple[Look, list[Point]]]:
    alike: dict[Look, list[Point]] = {}
    for point, look in sight.sections.items():
        alike.setdefault(look, []).append(point)
    return [(look, patch) for look, points in alike.items() for patch in patches(points)]


def _paint_floor(canvas: Canvas, sections: list[tuple[Look, list[Point]]]) -> None:
    textures: dict[Point, str] = {}
    for look, points in sections:
        taken = {textures.get(side) for point in points for side in beside(point)}
        texture = next((each for each in TEXTURES if each not in taken), TEXTURES[0])
        for point in points:
            textures[point] = texture
            _write(canvas, point, texture, look.colour)


def _paint_track(canvas: Canvas, sight: Sight, colour: str) -> None:
    leaving: dict[Point, set[Point]] = {}
    for step in sight.steps:
        for (x, y), (to_x, to_y) in (step, step[::-1]):
            leaving.setdefault((x, y), set()).update({(to_x - x, to_y - y)} & set(ROSE.values()))
    for point, ways in leaving.items():
        _write(canvas, point, LINE.get(frozenset(ways), "•") + ("━" if ROSE["east"] in ways else " "), colour, True)


def _marker(sight: Sight, seat: int, look: Look) -> Look:
    symbol = look.symbol or "@"
    if not sight.group:
        return look._replace(symbol=symbol)
    return Look(look.name, f"{symbol[0]}{seat}", SEAT_COLOURS[(seat - 1) % len(SEAT_COLOURS)])


def _markers(sight: Sight) -> list[tuple[Point, Look]]:
    """Later ones cover earlier ones, so whoever's turn it is comes last."""
    seats = sorted(sight.players, key=lambda seat: seat == sight.seat)
    return sight.things + [(sight.players[seat][0], _marker(sight, seat, sight.players[seat][1])) for seat in seats]


def _label_point(points: list[Point], covered: dict[Point, Look]) -> Point:
    """A label needs two cells side by side: the most central pair that nothing stands on."""
    inside, (xs, ys) = set(points), zip(*points, strict=True)
    middle_x, middle_y = sum(xs) / len(xs) - 0.5, sum(ys) / len(ys)

    def badness(point: Point) -> tuple[bool, bool, float]:
        x, y = point
        hidden = point in covered or (x + 1, y) in covered
        return hidden, (x + 1, y) not in inside, (x - middle_x) ** 2 + (y - middle_y) ** 2

    return min(points, key=badness)
