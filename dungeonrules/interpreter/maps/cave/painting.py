"""A cave's picture: rock, sections with their labels, the line walked, things and players."""

from collections.abc import Iterator
from dataclasses import replace

from dungeonrules.interpreter.maps.board import STEPS, step
from dungeonrules.interpreter.maps.canvas import PLAYER, Canvas, Point
from dungeonrules.interpreter.maps.cave.grid import ROSE, SIDES
from dungeonrules.interpreter.maps.cave.sight import Sight
from dungeonrules.interpreter.maps.cave.words import describe
from dungeonrules.interpreter.maps.picture import Glyph, Look, Picture, characters, cut, glyphs, spell
from dungeonrules.interpreter.maps.survey import Survey
from dungeonrules.interpreter.model.things import Cell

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
    ground = dict.fromkeys(_rock(sight), ROCK) | _textures(sections)
    picture = _Painting(sight, sections, ground, colour, 1).picture(words)
    if len(sight.places) > _MOST_ENLARGED:
        return picture
    return replace(picture, larger=_Painting(sight, sections, ground, colour, 2).picture(words))


class _Painting:
    def __init__(
        self, sight: Sight, sections: list[Section], ground: dict[Cell, Glyph], colour: str, scale: int
    ) -> None:
        self.sight, self.scale, self.canvas = sight, scale, Canvas()
        self._ground(ground)
        markers = _markers(sight)
        covered = self._track(colour) | dict(markers).keys()
        for look, cells in sections:
            self._label(look, cells, covered)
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

    def _ground(self, ground: dict[Cell, Glyph]) -> None:
        xs, ys, _ = zip(*ground, *self.sight.floor, strict=True)
        right, bottom = self._point((max(xs) + 1, max(ys) + 1, 0))
        self.canvas.frame(self._point((min(xs), min(ys), 0)), (right - 1, bottom - 1))
        for cell, glyph in ground.items():
            across, down = (CELL * self.scale, self.scale) if glyph is ROCK else (1, 1)
            self.canvas.fill(self._point(cell), across, down, glyph)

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

    def _label(self, look: Look, cells: list[Cell], covered: set[Cell]) -> None:
        """On the most central cells that are clear; failing those, on the rock beside them."""
        label = cut(spell(look.symbol, look.colour, bold=True), 0, LONGEST_LABEL)
        length = -(-len(label) // (CELL * self.scale))  # in cells
        inside, floor = set(cells), self.sight.floor
        xs, ys, _ = zip(*cells, strict=True)
        middle_x, middle_y = sum(xs) / len(xs) - (length - 1) / 2, sum(ys) / len(ys)

        def clear_runs(starts: list[Cell]) -> Iterator[tuple[int, int, Cell]]:
            for start in sorted(starts, key=lambda cell: (cell[0] - middle_x) ** 2 + (cell[1] - middle_y) ** 2):
                run = {(start[0] + along, start[1], 0) for along in range(length)}
                if run.isdisjoint(covered):
                    yield len((run - inside) & floor), len(run - inside), start
                    if run <= inside:
                        return

        beside = (near for cell in cells for near in SIDES.neighbours(cell) if near not in floor)
        runs = list(clear_runs(cells)) or list(clear_runs(list(beside)))
        if label and runs:
            *_, best = min(runs, key=lambda run: run[:2])
            column, row = self._point(best)
            self.canvas.write((column, row), label)
            self.canvas.frame((column + len(label) - 1, row))


def _sections(sight: Sight) -> list[Section]:
    alike: dict[Look, list[Cell]] = {}
    for cell, look in sight.sections.items():
        alike.setdefault(look, []).append(cell)
    return [(look, patch) for look, cells in alike.items() for patch in SIDES.patches(cells)]


def _rock(sight: Sight) -> set[Cell]:
    """A corner is drawn where both its sides are rock. Whether it truly is, nobody inside could tell."""
    sides = {near for cell in sight.places for near in SIDES.neighbours(cell)} - sight.floor
    corners = {
        (x + east, y + south, 0)
        for x, y, _ in sight.places
        for east, south in ((-1, -1), (-1, 1), (1, -1), (1, 1))
        if (x + east, y, 0) in sides and (x, y + south, 0) in sides
    }
    return sides | (corners - sight.floor)


def _textures(sections: list[Section]) -> dict[Cell, Glyph]:
    textures: dict[Cell, Glyph] = {}
    for look, cells in sections:
        taken = {textures[near].character for cell in cells for near in SIDES.neighbours(cell) if near in textures}
        texture = next((each for each in TEXTURES if each not in taken), TEXTURES[0])
        textures |= dict.fromkeys(cells, Glyph(texture, look.colour))
    return textures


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
