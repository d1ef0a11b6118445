"""A built cave as a picture, as words for someone who cannot see that, and as text that can be read back."""

from collections.abc import Container, Iterator
from dataclasses import replace
from math import ceil

from dungeonrules.interpreter.graphs import distances
from dungeonrules.interpreter.maps.board import CAVE_EIGHT_WAYS, CAVE_SIDES, STEPS, step
from dungeonrules.interpreter.maps.canvas import PLAYER, Canvas, Point
from dungeonrules.interpreter.maps.picture import Glyph, Look, Picture, crop, glyphs, graphemes, measured_glyphs
from dungeonrules.interpreter.maps.shape import MapView, cell_of, things_in
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.text import capitalise

_CELL_WIDTH = 2  # columns across one cell, at the smaller scale
_ROCK = Glyph("▓", "bright_black")
_TEXTURES = "·,':`"  # sections that touch get different ones, to be told apart without colour
_SEAT_COLOURS = ("bright_cyan", "bright_magenta", "bright_green", "bright_yellow")
_MAX_LABEL = 6
_MAX_ENLARGED = 600  # cells; more would fit no window
_MAX_LEGS = 3  # of each route
_MAX_DESCRIBED = 8
# A piece of line for each set of ways that it leaves a cell.
_PIECE_DIRECTIONS = {
    "━": ("west", "east", "west east"),
    "┃": ("north", "south", "north south"),
    "╲": ("northwest", "southeast", "northwest southeast"),
    "╱": ("northeast", "southwest", "northeast southwest"),
    "┏": ("east south",),
    "┓": ("west south",),
    "┗": ("east north",),
    "┛": ("west north",),
}
_TRACK_PIECES = {frozenset(ways.split()): piece for piece, each in _PIECE_DIRECTIONS.items() for ways in each}

Section = tuple[Look, list[Cell]]


def draw(view: MapView) -> Picture:
    cave = _VisibleCave(view)
    if not cave.places:
        return Picture(())
    colour = _player_marker(cave, cave.seat, view.look(view.player)).colour
    words = _describe(cave)
    sections = _sections(cave)
    ground = dict.fromkeys(_rock_cells(cave), _ROCK) | _textures(sections)
    picture = _Drawer(cave, sections, ground, colour, 1).picture(words)
    if len(cave.places) > _MAX_ENLARGED:
        return picture
    return replace(picture, larger=_Drawer(cave, sections, ground, colour, 2).picture(words))


class _VisibleCave:
    """What the player whose turn it is can see of the cave."""

    def __init__(self, view: MapView) -> None:
        cells = {place: cell_of(place) for place in view.places if place in view.shown}
        self.places = {cell: place for place, cell in cells.items()}
        self.floor = {cell_of(beyond) for place in cells for _, beyond, _ in place.exits} | self.places.keys()
        self.seat = view.player.seat
        self.is_multiplayer = len(view.players) > 1

        self.players: dict[int, tuple[Cell, Look]] = {}  # by seat
        for player in view.players:
            if player.holder in cells:
                self.players[player.seat] = cells[player.holder], view.look(player)
        self.here = self.players[self.seat][0] if self.seat in self.players else None

        self.steps: list[tuple[Cell, Cell]] = []  # from and to; the same, where the player came onto the map
        for place, cell in cells.items():
            for seat, source in place.visits:
                if seat == self.seat:
                    self.steps.append((cells.get(source or place, cell), cell))
        self.start = next((cell for source, cell in self.steps if source == cell), None)

        self.sections = {cell: view.look(place) for place, cell in cells.items()}
        looks = {thing: view.look(thing) for place in cells for thing in place.contents}
        self.looks = {thing: look for thing, look in looks.items() if look.symbol or thing.seat}
        drawn = ((cell, thing) for place, cell in cells.items() for thing in things_in(place) if thing in self.looks)
        self.things = [(cell, looks[thing]) for cell, thing in drawn]


class _Drawer:
    """The picture at one scale: rock, sections with their labels, the track walked, things and players."""

    def __init__(
        self, cave: _VisibleCave, sections: list[Section], ground: dict[Cell, Glyph], colour: str, scale: int
    ) -> None:
        self.cave, self.scale, self.canvas = cave, scale, Canvas()
        self._draw_ground(ground)
        markers = _markers(cave)
        covered = self._draw_track(colour) | dict(markers).keys()
        for look, cells in sections:
            self._draw_label(look, cells, covered)
        for cell, look in markers:
            self.canvas.write(
                self._point(cell), crop(measured_glyphs(look.symbol + " ", look.colour, bold=True), 0, _CELL_WIDTH)
            )
        for _, look in cave.things:
            glyph = Glyph("".join(graphemes(look.symbol)[:_CELL_WIDTH]), look.colour, bold=True)
            self.canvas.explain(glyph, look.name, key=(glyph, look.name))
        for cell, place in cave.places.items():
            things = {thing: cave.looks[thing] for thing in place.contents if thing in cave.looks}
            self.canvas.pin(self._point(cell), _CELL_WIDTH, cave.sections[cell].name, place, things)

    def picture(self, words: str) -> Picture:
        return self.canvas.picture(self._point(self.cave.here or next(iter(self.cave.places))), words=words)

    def _point(self, cell: Cell) -> Point:
        return _CELL_WIDTH * self.scale * cell[0], self.scale * cell[1]

    def _draw_ground(self, ground: dict[Cell, Glyph]) -> None:
        xs, ys, _ = zip(*ground, *self.cave.floor, strict=True)
        right, bottom = self._point((max(xs) + 1, max(ys) + 1, 0))
        self.canvas.frame(self._point((min(xs), min(ys), 0)), (right - 1, bottom - 1))
        for cell, glyph in ground.items():
            across, down = (_CELL_WIDTH * self.scale, self.scale) if glyph is _ROCK else (1, 1)
            self.canvas.fill(self._point(cell), across, down, glyph)

    def _draw_track(self, colour: str) -> set[Cell]:
        """Draw the line that the player has walked, and return its cells."""
        directions: dict[Cell, set[str]] = {}
        for one, other in self.cave.steps:
            for cell, onward in ((one, other), (other, one)):
                directions.setdefault(cell, set()).update(
                    way for way in CAVE_EIGHT_WAYS.ways if step(cell, way) == onward
                )
        for cell, ways in directions.items():
            column, row = self._point(cell)
            tail = "━" * (_CELL_WIDTH * self.scale - 1) if "east" in ways else ""
            self.canvas.write((column, row), glyphs(_TRACK_PIECES.get(frozenset(ways), "•") + tail, colour, bold=True))
            for way in ("south", "southwest", "southeast"):
                if way in ways and self.scale > 1:
                    between = column + _CELL_WIDTH * STEPS[way][0], row + 1
                    self.canvas.write(between, glyphs(_TRACK_PIECES[frozenset([way])], colour, bold=True))
        return set(directions)

    def _draw_label(self, look: Look, cells: list[Cell], covered: set[Cell]) -> None:
        """Write a section's label on its most central clear cells; failing those, on the rock beside it."""
        label = crop(measured_glyphs(look.symbol, look.colour, bold=True), 0, _MAX_LABEL)
        length = ceil(len(label) / (_CELL_WIDTH * self.scale))  # in cells
        inside = set(cells)
        xs, ys, _ = zip(*cells, strict=True)
        middle_x, middle_y = sum(xs) / len(xs) - (length - 1) / 2, sum(ys) / len(ys)

        def clear_runs(starts: list[Cell]) -> Iterator[tuple[int, int, Cell]]:
            for start in sorted(starts, key=lambda cell: (cell[0] - middle_x) ** 2 + (cell[1] - middle_y) ** 2):
                run = {(start[0] + along, start[1], 0) for along in range(length)}
                if run.isdisjoint(covered):
                    yield len((run - inside) & self.cave.floor), len(run - inside), start
                    if run <= inside:
                        return

        beside = (near for cell in cells for near in CAVE_SIDES.neighbours(cell) if near not in self.cave.floor)
        runs = list(clear_runs(cells)) or list(clear_runs(list(beside)))
        if label and runs:
            *_, best = min(runs, key=lambda run: run[:2])
            column, row = self._point(best)
            self.canvas.write((column, row), label)
            self.canvas.frame((column + len(label) - 1, row))


def _sections(cave: _VisibleCave) -> list[Section]:
    """Return the connected groups of cells that look alike."""
    by_look: dict[Look, list[Cell]] = {}
    for cell, look in cave.sections.items():
        by_look.setdefault(look, []).append(cell)
    return [(look, component) for look, cells in by_look.items() for component in CAVE_SIDES.components(cells)]


def _rock_cells(cave: _VisibleCave) -> set[Cell]:
    """Return the cells to draw as rock. A corner is among them if both its sides are, since nobody can tell."""
    sides = {near for cell in cave.places for near in CAVE_SIDES.neighbours(cell)} - cave.floor
    corners = {
        (x + east, y + south, 0)
        for x, y, _ in cave.places
        for east, south in ((-1, -1), (-1, 1), (1, -1), (1, 1))
        if (x + east, y, 0) in sides and (x, y + south, 0) in sides
    }
    return sides | (corners - cave.floor)


def _textures(sections: list[Section]) -> dict[Cell, Glyph]:
    """Return a floor glyph for each cell, different for sections that touch."""
    textures: dict[Cell, Glyph] = {}
    for look, cells in sections:
        taken = {textures[near].character for cell in cells for near in CAVE_SIDES.neighbours(cell) if near in textures}
        texture = next((each for each in _TEXTURES if each not in taken), _TEXTURES[0])
        textures |= dict.fromkeys(cells, Glyph(texture, look.colour))
    return textures


def _player_marker(cave: _VisibleCave, seat: int, look: Look) -> Look:
    symbol = look.symbol or PLAYER.character
    if not cave.is_multiplayer:
        return look._replace(symbol=symbol)
    return Look(look.name, f"{graphemes(symbol)[0]}{seat}", _SEAT_COLOURS[(seat - 1) % len(_SEAT_COLOURS)])


def _markers(cave: _VisibleCave) -> list[tuple[Cell, Look]]:
    """Return the things and players in drawing order. The current player is last, to cover the others."""
    markers = list(cave.things)
    for seat in sorted(cave.players, key=lambda seat: seat == cave.seat):
        cell, look = cave.players[seat]
        markers.append((cell, _player_marker(cave, seat, look)))
    return markers


def _describe(cave: _VisibleCave) -> str:
    """Say where the player is, and the way to the nearest things."""
    if cave.here is None:
        return ""
    section = cave.sections[cave.here]
    label = f" ({section.symbol})" if section.symbol else ""
    sentences = [f"You are in {section.name}{label}."]
    distance = distances(CAVE_SIDES.breadth_first([cave.here], cave.sections))
    others = [marker for seat, marker in cave.players.items() if seat != cave.seat]
    reachable = [(cell, look) for cell, look in cave.things + others if cell in distance]
    reachable.sort(key=lambda each: (each[0] == cave.start, distance[each[0]]))  # the way back matters least
    for cell, look in reachable[:_MAX_DESCRIBED]:
        sentences.append(f"{capitalise(look.name)}: {_describe_route(_route(cave.here, cell, cave.sections))}.")
    return " ".join(sentences)


def _describe_route(legs: list[tuple[str, int]]) -> str:
    if not legs:
        return "here"
    first_legs = ", ".join(f"{way} {cells}" for way, cells in legs[:_MAX_LEGS])
    rest = " and on" if len(legs) > _MAX_LEGS else ""
    return f"{sum(cells for _, cells in legs)} away, by {first_legs}{rest}"


def _route(start: Cell, end: Cell, floor: Container[Cell]) -> list[tuple[str, int]]:
    """Return a shortest route, as directions and their lengths. Long legs are easier to follow, so they come first."""
    remaining = distances(CAVE_SIDES.breadth_first([end], floor))
    legs = []
    cell = start
    while cell != end:
        runs = {way: run for way in CAVE_EIGHT_WAYS.ways if (run := _straight_run(cell, way, remaining))}
        way = max(runs, key=lambda way: (len(runs[way]), -remaining[runs[way][-1]]))
        legs.append((way, len(runs[way])))
        cell = runs[way][-1]
    return legs


def _straight_run(cell: Cell, way: str, remaining: dict[Cell, int]) -> list[Cell]:
    """Return the cells in one direction, for as long as they lie on a shortest route."""
    east, south, _ = STEPS[way]
    run = []
    while remaining.get(step(cell, way)) == remaining[cell] - abs(east) - abs(south):
        x, y, floor = cell
        if (x + east, y, floor) not in remaining and (x, y + south, floor) not in remaining:
            break  # two cells that touch only at a corner
        cell = step(cell, way)
        run.append(cell)
    return run


def write(view: MapView) -> str:
    """Return the cave as text for a `drawing`."""
    drawn = {cell_of(place)[:2]: place.mark for place in view.places}
    xs, ys = zip(*drawn, strict=True)
    columns, rows = range(min(xs) - 1, max(xs) + 2), range(min(ys) - 1, max(ys) + 2)
    return "\n".join("".join(drawn.get((x, y), "#") for x in columns) for y in rows)
