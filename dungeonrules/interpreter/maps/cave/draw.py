"""What the player whose turn it is can see of a built cave."""

from collections.abc import Container, Iterator
from dataclasses import replace

from dungeonrules.interpreter.graphs import distances
from dungeonrules.interpreter.maps.board import CAVE_EIGHT_WAYS, CAVE_SIDES, STEPS, step
from dungeonrules.interpreter.maps.canvas import PLAYER, Canvas, Point
from dungeonrules.interpreter.maps.picture import Glyph, Look, Picture, characters, cut, glyphs, spell
from dungeonrules.interpreter.maps.survey import Survey, cell_of, things_in
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.text import capitalise


class Sight:
    def __init__(self, survey: Survey) -> None:
        cells = {place: cell_of(place) for place in survey.places if place in survey.shown}
        self.places = {cell: place for place, cell in cells.items()}
        self.floor = {cell_of(beyond) for place in cells for _, beyond, _ in place.exits} | self.places.keys()
        self.seat = survey.player.seat
        self.group = len(survey.players) > 1

        self.players: dict[int, tuple[Cell, Look]] = {}  # by seat
        for player in survey.players:
            if (holder := player.holder) and holder in cells:
                self.players[player.seat] = cells[holder], survey.look(player)
        self.here = self.players[self.seat][0] if self.seat in self.players else None

        self.steps: list[tuple[Cell, Cell]] = []  # from and to; the same, where the player came onto the map
        for place, cell in cells.items():
            for seat, source in place.visits:
                if seat == self.seat:
                    self.steps.append((cells.get(source or place, cell), cell))
        self.start = next((cell for source, cell in self.steps if source == cell), None)

        self.sections = {cell: survey.look(place) for place, cell in cells.items()}
        looks = {thing: survey.look(thing) for place in cells for thing in place.contents}
        self.looks = {thing: look for thing, look in looks.items() if look.symbol or thing.seat}
        drawn = ((cell, thing) for place, cell in cells.items() for thing in things_in(place) if thing in self.looks)
        self.things = [(cell, looks[thing]) for cell, thing in drawn]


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
                leaving.setdefault(cell, set()).update(way for way in CAVE_EIGHT_WAYS.ways if step(cell, way) == onward)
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

        beside = (near for cell in cells for near in CAVE_SIDES.neighbours(cell) if near not in floor)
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
    return [(look, patch) for look, cells in alike.items() for patch in CAVE_SIDES.patches(cells)]


def _rock(sight: Sight) -> set[Cell]:
    """A corner is drawn where both its sides are rock. Whether it truly is, nobody inside could tell."""
    sides = {near for cell in sight.places for near in CAVE_SIDES.neighbours(cell)} - sight.floor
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
        taken = {textures[near].character for cell in cells for near in CAVE_SIDES.neighbours(cell) if near in textures}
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


LEGS = 3  # of each route
MOST_THINGS = 8


def describe(sight: Sight) -> str:
    if sight.here is None:
        return ""
    section = sight.sections[sight.here]
    label = f" ({section.symbol})" if section.symbol else ""
    sentences = [f"You are in {section.name}{label}."]
    away = distances(CAVE_SIDES.flood([sight.here], sight.sections))
    others = [marker for seat, marker in sight.players.items() if seat != sight.seat]
    in_reach = [(cell, look) for cell, look in sight.things + others if cell in away]
    in_reach.sort(key=lambda each: (each[0] == sight.start, away[each[0]]))  # the way back matters least
    for cell, look in in_reach[:MOST_THINGS]:
        sentences.append(f"{capitalise(look.name)}: {_directions(_route(sight.here, cell, sight.sections))}.")
    return " ".join(sentences)


def _directions(legs: list[tuple[str, int]]) -> str:
    if not legs:
        return "here"
    first_legs = ", ".join(f"{way} {cells}" for way, cells in legs[:LEGS])
    rest = " and on" if len(legs) > LEGS else ""
    return f"{sum(cells for _, cells in legs)} away, by {first_legs}{rest}"


def _route(start: Cell, end: Cell, floor: Container[Cell]) -> list[tuple[str, int]]:
    """A shortest way, as directions and the cells to go in each. Long legs are easier to follow, so they come first."""
    left = distances(CAVE_SIDES.flood([end], floor))
    legs, cell = [], start
    while cell != end:
        runs = {way: run for way in CAVE_EIGHT_WAYS.ways if (run := _straight_on(cell, way, left))}
        way = max(runs, key=lambda way: (len(runs[way]), -left[runs[way][-1]]))
        legs.append((way, len(runs[way])))
        cell = runs[way][-1]
    return legs


def _straight_on(cell: Cell, way: str, left: dict[Cell, int]) -> list[Cell]:
    """The cells in one direction, for as long as they lie on a shortest way."""
    east, south, _ = STEPS[way]
    run = []
    while left.get(step(cell, way)) == left[cell] - abs(east) - abs(south):
        x, y, floor = cell
        if (x + east, y, floor) not in left and (x, y + south, floor) not in left:
            break  # two cells that touch only at a corner
        cell = step(cell, way)
        run.append(cell)
    return run


def write(survey: Survey) -> str:
    drawn = {cell_of(place)[:2]: place.mark for place in survey.places}
    xs, ys = zip(*drawn, strict=True)
    columns, rows = range(min(xs) - 1, max(xs) + 2), range(min(ys) - 1, max(ys) + 2)
    return "\n".join("".join(drawn.get((x, y), "#") for x in columns) for y in rows)
