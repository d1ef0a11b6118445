"""A cave's picture: rock, sections with their labels, the line walked, things and players."""

from collections.abc import Container
from dataclasses import replace

from dungeonrules.maps.board import STEPS, Cell, step
from dungeonrules.maps.canvas import PLAYER, Canvas, Point
from dungeonrules.maps.cave.grid import ROSE, SIDES
from dungeonrules.maps.cave.sight import Sight
from dungeonrules.maps.cave.words import describe
from dungeonrules.maps.picture import Glyph, Look, Picture, characters, cut, glyphs, spell
from dungeonrules.maps.survey import Survey

CELL = 2  # columns across one cell, at the smaller scale
ROCK = Glyph("▓", "bright_black")
TEXTURES = "·,':`"  # sections that touch get different ones, to be told apart without colour
SEAT_COLOURS = ("bright_cyan", "bright_magenta", "bright_green", "bright_yellow")
LONGEST_LABEL = 6
_MOST_ENLARGED = 600  # cells; more would fit no window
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


def paint(survey: Survey) -> Picture:
    sight = Sight(survey)
    if not sight.places:
        return Picture(())
    colour, words = _marker(sight, sight.seat, survey.look(survey.player)).colour, describe(sight)
    sections = _sections(sight)
    picture = _Painting(sight, sections, colour, 1).picture(words)
    if len(sight.places) > _MOST_ENLARGED:
        return picture
    return replace(picture, larger=_Painting(sight, sections, colour, 2).picture(words))


class _Painting:
    def __init__(self, sight: Sight, sections: list[Section], colour: str, scale: int) -> None:
        self.sight, self.scale, self.canvas = sight, scale, Canvas()
        self._rock()
        self._floor(sections)
        markers = _markers(sight)
        walked = self._track(colour)
        for look, cells in sections:
            self._label(look, cells, walked | dict(markers).keys())
        for cell, look in markers:
            self.canvas.write(self._point(cell), cut(spell(look.symbol + " ", look.colour, bold=True), 0, CELL))
        for _, look in sight.things:
            glyph = Glyph("".join(characters(look.symbol)[:CELL]), look.colour, bold=True)
            self.canvas.explain(glyph, look.name, key=(glyph, look.name))
        for cell, place in sight.places.items():
            things = {thing: sight.looks[thing] for thing in place.contents if thing in sight.looks}
            self.canvas.pin(self._point(cell), CELL, sight.sections[cell].name, place, things)

    def picture(self, words: str) -> Picture:
        return self.canvas.picture(self._point(self.sight.here or next(iter(self.sight.places))), words=words)

    def _point(self, cell: Cell) -> Point:
        return CELL * self.scale * cell[0], self.scale * cell[1]

    def _rock(self) -> None:
        """A corner is drawn where both its sides are rock. Whether it truly is, nobody inside could tell."""
        sight, scale = self.sight, self.scale
        floor = sight.places.keys() | sight.openings
        sides = {near for cell in sight.places for near in SIDES.neighbours(cell)} - floor
        rock = set(sides)
        for x, y, _ in sight.places:
            for east, south in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                if {(x + east, y, 0), (x, y + south, 0)} <= sides and (x + east, y + south, 0) not in floor:
                    rock.add((x + east, y + south, 0))
        for cell in rock | floor:
            left, top = self._point(cell)
            self.canvas.frame((left, top), (left + CELL * scale - 1, top + scale - 1))
            for row in range(top, top + scale) if cell in rock else ():
                self.canvas.write((left, row), [ROCK] * CELL * scale)

    def _floor(self, sections: list[Section]) -> None:
        textures: dict[Cell, str] = {}
        for look, cells in sections:
            taken = {textures.get(near) for cell in cells for near in SIDES.neighbours(cell)}
            texture = next((each for each in TEXTURES if each not in taken), TEXTURES[0])
            for cell in cells:
                textures[cell] = texture
                self.canvas.write(self._point(cell), glyphs(texture, look.colour))

    def _track(self, colour: str) -> set[Cell]:
        leaving: dict[Cell, set[str]] = {}
        for one, other in self.sight.steps:
            for cell, onward in ((one, other), (other, one)):
                leaving.setdefault(cell, set()).update(way for way in ROSE.ways if step(cell, way) == onward)
        for cell, ways in leaving.items():
            column, row = self._point(cell)
            tail = "━" * (CELL * self.scale - 1) * ("east" in ways)
            self.canvas.write((column, row), glyphs(LINE.get(frozenset(ways), "•") + tail, colour, bold=True))
            for way in ("south", "southwest", "southeast") if self.scale > 1 else ():
                if way in ways:
                    between = column + CELL * STEPS[way][0], row + 1
                    self.canvas.write(between, glyphs(LINE[frozenset([way])], colour, bold=True))
        return set(leaving)

    def _label(self, look: Look, cells: list[Cell], covered: Container[Cell]) -> None:
        """On the most central cells that are clear; failing those, on the rock beside them."""
        label = cut(spell(look.symbol, look.colour, bold=True), 0, LONGEST_LABEL)
        length = -(-len(label) // (CELL * self.scale))  # in cells
        inside, floor = set(cells), self.sight.places.keys() | self.sight.openings
        xs, ys, _ = zip(*cells, strict=True)
        middle_x, middle_y = sum(xs) / len(xs) - (length - 1) / 2, sum(ys) / len(ys)

        def badness(start: Cell) -> tuple[bool, int, int, float]:
            run = [(start[0] + along, start[1], 0) for along in range(length)]
            outside = [cell for cell in run if cell not in inside]
            off_centre = (start[0] - middle_x) ** 2 + (start[1] - middle_y) ** 2
            return (
                any(cell in covered for cell in run),
                sum(cell in floor for cell in outside),
                len(outside),
                off_centre,
            )

        beside = [near for cell in cells for near in SIDES.neighbours(cell) if near not in floor]
        best = min(cells, key=badness)
        best = min([best, *beside], key=badness) if badness(best)[0] else best
        if label and not badness(best)[0]:
            column, row = self._point(best)
            self.canvas.write((column, row), label)
            self.canvas.frame((column + len(label) - 1, row))


def _sections(sight: Sight) -> list[Section]:
    alike: dict[Look, list[Cell]] = {}
    for cell, look in sight.sections.items():
        alike.setdefault(look, []).append(cell)
    return [(look, patch) for look, cells in alike.items() for patch in SIDES.patches(cells)]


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
