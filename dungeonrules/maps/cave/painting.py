"""A cave's picture: rock, sections with their labels, the line walked, things and players."""

from collections.abc import Container

from dungeonrules.maps.board import Cell, step
from dungeonrules.maps.canvas import PLAYER, Canvas, Point
from dungeonrules.maps.cave.grid import ROSE, SIDES
from dungeonrules.maps.cave.sight import Sight
from dungeonrules.maps.cave.words import describe
from dungeonrules.maps.picture import Glyph, Look, Picture, characters, cut, glyphs, spell
from dungeonrules.maps.survey import Survey

CELL = 2  # columns across one cell
ROCK = glyphs("▓" * CELL, "bright_black")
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
LINE = {frozenset(ways.split()): piece for piece, each in _PIECES.items() for ways in each}

Section = tuple[Look, list[Cell]]


def _point(cell: Cell) -> Point:
    return CELL * cell[0], cell[1]


def paint(survey: Survey) -> Picture:
    sight, canvas = Sight(survey), Canvas()
    for column, row in map(_point, sight.floor):
        canvas.frame((column - CELL, row - 1), (column + 2 * CELL - 1, row + 1))
    for cell in {near for seen in sight.sections for near in ROSE.neighbours(seen)} - sight.floor.keys():
        canvas.write(_point(cell), ROCK)
    sections, markers = _sections(sight), _markers(sight)
    _paint_floor(canvas, sections)
    _paint_track(canvas, sight, _marker(sight, sight.seat, survey.look(survey.player)).colour)
    for look, cells in sections:
        label = cut(spell(look.symbol, look.colour, bold=True), 0, LONGEST_LABEL)
        canvas.write(_point(_label_cell(cells, dict(markers))), label)
    for cell, look in markers:
        canvas.write(_point(cell), cut(spell(look.symbol + " ", look.colour, bold=True), 0, CELL))
    for _, look in sight.things:
        glyph = Glyph("".join(characters(look.symbol)[:CELL]), look.colour, bold=True)
        canvas.explain(glyph, look.name, key=(glyph, look.name))
    return canvas.picture(_point(sight.here or next(iter(sight.floor))), words=describe(sight))


def _sections(sight: Sight) -> list[Section]:
    alike: dict[Look, list[Cell]] = {}
    for cell, look in sight.sections.items():
        alike.setdefault(look, []).append(cell)
    return [(look, patch) for look, cells in alike.items() for patch in SIDES.patches(cells)]


def _paint_floor(canvas: Canvas, sections: list[Section]) -> None:
    textures: dict[Cell, str] = {}
    for look, cells in sections:
        taken = {textures.get(near) for cell in cells for near in SIDES.neighbours(cell)}
        texture = next((each for each in TEXTURES if each not in taken), TEXTURES[0])
        for cell in cells:
            textures[cell] = texture
            canvas.write(_point(cell), glyphs(texture, look.colour))


def _paint_track(canvas: Canvas, sight: Sight, colour: str) -> None:
    leaving: dict[Cell, set[str]] = {}
    for one, other in sight.steps:
        for cell, onward in ((one, other), (other, one)):
            leaving.setdefault(cell, set()).update(way for way in ROSE.ways if step(cell, way) == onward)
    for cell, ways in leaving.items():
        piece = LINE.get(frozenset(ways), "•")
        tail = "━" if "east" in ways else " "
        canvas.write(_point(cell), glyphs(piece + tail, colour, bold=True))


def _marker(sight: Sight, seat: int, look: Look) -> Look:
    symbol = look.symbol or PLAYER.character
    if not sight.group:
        return look._replace(symbol=symbol)
    return Look(look.name, f"{characters(symbol)[0]}{seat}", SEAT_COLOURS[(seat - 1) % len(SEAT_COLOURS)])


def _markers(sight: Sight) -> list[tuple[Cell, Look]]:
    """Later ones cover earlier ones, so whoever's turn it is comes last."""
    markers = list(sight.things)
    for seat in sorted(sight.players, key=lambda seat: seat == sight.seat):
        cell, look = sight.players[seat]
        markers.append((cell, _marker(sight, seat, look)))
    return markers


def _label_cell(cells: list[Cell], covered: Container[Cell]) -> Cell:
    """A label needs two cells side by side: the most central pair that nothing stands on."""
    inside = set(cells)
    xs, ys, _ = zip(*cells, strict=True)
    middle_x, middle_y = sum(xs) / len(xs) - 0.5, sum(ys) / len(ys)

    def badness(cell: Cell) -> tuple[bool, bool, float]:
        second = step(cell, "east")
        hidden = cell in covered or second in covered
        return hidden, second not in inside, (cell[0] - middle_x) ** 2 + (cell[1] - middle_y) ** 2

    return min(cells, key=badness)
