"""A built maze as a picture for people, and as text that can be read back."""

from collections import Counter
from collections.abc import Iterator

from dungeonrules.interpreter.maps.board import COMPASS
from dungeonrules.interpreter.maps.canvas import (
    ARROWS,
    LINES,
    PATH,
    PLAYER,
    RUBBLE,
    STAIRS,
    TILE_WIDTH,
    Legend,
    Point,
    TileCanvas,
    is_vertical,
    side_middle,
    tile_corners,
    tile_middle,
)
from dungeonrules.interpreter.maps.maze.tiles import OUTER_WALL, OUTSIDE_MARK
from dungeonrules.interpreter.maps.picture import BLANK, Glyph, Look, Picture, Pin, glyphs, graphemes, measured_glyphs
from dungeonrules.interpreter.maps.shape import MapView, cell_of, shown_in_order, things_in
from dungeonrules.interpreter.model.things import Place, Thing
from dungeonrules.problems import Code, pack_error
from dungeonrules.text import count_of

_BOTH_WAYS = {"north": "↕", "south": "↕", "east": "↔", "west": "↔"}
_AS_LINES = str.maketrans(OUTER_WALL, LINES)


def _floors(view: MapView) -> list[list[Place]]:
    floors: dict[int, list[Place]] = {}
    for place in shown_in_order(view):
        floors.setdefault(cell_of(place)[2], []).append(place)
    return list(floors.values())


def _blank_floor(view: MapView, legend: Legend | None = None) -> TileCanvas:
    """Return a canvas that is framed alike for every floor, so that they line up."""
    squares = TileCanvas(legend)
    for place in shown_in_order(view):
        squares.frame(*tile_corners(cell_of(place)))
    return squares


def _sides(place: Place) -> Iterator[tuple[Point, Thing | None, bool]]:
    """Yield each side: where it is, the wall that was built there, and whether it is the outer wall."""
    walls = {way: wall for way, _, wall in place.exits}
    for way in COMPASS:
        yield side_middle(cell_of(place), way), walls.get(way), way not in walls


def _moves_into(player: Thing, places: list[Place]) -> list[tuple[Place, Place]]:
    """Return the player's moves into any of these places, each as from and to."""
    return [(source, place) for place in places for seat, source in place.visits if source and seat == player.seat]


class _FloorDrawer:
    """The picture of one floor, with one player's path."""

    def __init__(self, view: MapView, places: list[Place], player: Thing, legend: Legend) -> None:
        self.view, self.player = view, player
        self.squares = _blank_floor(view, legend)
        for place in places:
            self._draw_tile(place)
            self._draw_walls(place)
        self._draw_path(places)

    def _look(self, thing: Thing) -> Look:
        look = self.view.look(thing)
        return look._replace(symbol=look.symbol.translate(_AS_LINES))

    def _draw_tile(self, place: Place) -> None:
        look = self._look(place)
        tile = self.squares.mark(look) + glyphs(self._suffix(place), look.colour)
        things = things_in(place)[:1]
        players = [thing for thing in place.contents if thing.seat]
        occupants = self._player_at(place)
        for thing in things:
            occupants += self.squares.mark(self._look(thing))
        column, row = tile_middle(cell_of(place))
        self.squares.put((column, row), occupants + tile)
        held = {thing: self._look(thing) for thing in players + things}
        self.squares.pin((column - TILE_WIDTH // 2, row), TILE_WIDTH, look.name, place, held)

    def _suffix(self, place: Place) -> str:
        """Return the characters that show where a tile leads."""
        stairs = "".join(STAIRS.get(way, "") for way, _, _ in place.exits)
        suffix = place.mark.strip() or stairs
        if suffix[-1:].isdigit():
            self.squares.explain(Glyph("a"), "(a1, a2…) The order within a ring")
        elif stairs:
            self.squares.explain(Glyph("▲"), "Leads up (▼ down)")
        elif suffix:
            self.squares.explain(Glyph(">"), "Runs this way")
        return suffix

    def _player_at(self, place: Place) -> list[Glyph]:
        there = [player for player in self.view.players if player.holder is place]
        if not there:
            return []
        if len(self.view.players) == 1:
            return [self.squares.explain(PLAYER, "You")]
        shown = self.player if self.player in there else there[0]
        number = PLAYER._replace(character=str(shown.seat))
        return [self.squares.explain(number, self.view.look(shown).name)]

    def _draw_walls(self, place: Place) -> None:
        for point, wall, is_outer in _sides(place):
            if is_outer:
                self.squares.line(point)
            elif wall and wall.holder:
                look = self._look(wall)
                pair = graphemes(look.symbol or LINES)
                self.squares.wall(point, measured_glyphs(pair[0] if is_vertical(point) else pair[-1], look.colour))
                self.squares.mark(look)
            elif wall:
                self.squares.put(point, [self.squares.explain(RUBBLE, "Broken wall")])

    def _draw_path(self, places: list[Place]) -> None:
        """Draw an arrow on each side that was crossed. A broken wall is left to show as rubble."""
        crossed: dict[Point, set[str]] = {}
        for source, place in _moves_into(self.player, places):
            for way, beyond, wall in source.exits:
                if beyond is place and way in COMPASS and not wall:
                    crossed.setdefault(side_middle(cell_of(source), way), set()).add(way)
        for point, ways in crossed.items():
            arrow = (ARROWS if len(ways) == 1 else _BOTH_WAYS)[min(ways)]
            self.squares.put(point, [PATH._replace(character=arrow)])
            self.squares.explain(PATH, "The path taken")


def _pages(view: MapView, floors: list[list[Place]]) -> Iterator[tuple[str, list[Place], Thing]]:
    """Yield heading, places and player: every floor for the current player, then those that each other has walked."""
    for player in sorted(view.players, key=lambda player: player is not view.player):
        for number, places in enumerate(floors, 1):
            walked = bool(_moves_into(player, places))
            heading = []
            if walked and len(view.players) > 1:
                heading.append(view.look(player).name)
            if len(floors) > 1:
                heading.append("Floor 1 (top)" if number == 1 else f"Floor {number}")
            if walked or player is view.player:
                yield ": ".join(filter(None, heading)), places, player


def draw(view: MapView) -> Picture:
    floors = _floors(view)
    legend: Legend = {}
    rows: list[tuple[Glyph, ...]] = []
    pins: list[Pin] = []
    focus = origin = 0, 0
    for heading, places, player in _pages(view, floors):
        if rows:
            rows.append(())
        if heading:
            rows.append(tuple(measured_glyphs(heading, bold=True)))
        squares = _FloorDrawer(view, places, player, legend).squares
        drawn = squares.rows()
        used = [number for number, row in enumerate(drawn) if set(row) != {BLANK}]
        top, bottom = min(used, default=0), max(used, default=len(drawn)) + 1
        here = player.holder
        if player is view.player and isinstance(here, Place) and here in places:
            column, row = squares.position(tile_middle(cell_of(here)))
            focus = column, len(rows) + row - top
            left, first = squares.corner()
            origin = left, first + top - len(rows)
        if player is view.player:
            pins += squares.pins(down=len(rows) - top)
        rows += drawn[top:bottom]
    by_meaning = sorted(legend.values(), key=lambda line: line[1].casefold())
    return Picture(tuple(rows), focus, "", tuple(by_meaning), _describe(view, floors), tuple(pins), origin=origin)


def _describe(view: MapView, floors: list[list[Place]]) -> str:
    """Say where the player is, and where things lie."""
    extent = count_of(len(floors), "floor") + ("" if view.everything else " so far")
    sentences = [f"A maze of {extent}, counted from the top north-west corner."]
    cells = [(0, 0, 0)] if view.everything else [cell_of(place) for places in floors for place in places]
    left, top = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    for floor, places in enumerate(floors, 1):
        for place in places:
            x, y, _ = cell_of(place)
            for thing in place.contents:
                where = f"{view.look(place).name.lower()}, column {x - left + 1}, row {y - top + 1}, floor {floor}"
                sentences.append(f"{view.look(thing).name}: {where}.")
    return " ".join(sentences)


def write(view: MapView) -> str:
    """Return the maze as text for a `drawing`. That is read by counting characters, so a wide one counts as one."""
    plain = Counter(place.entry for place in view.places).most_common(1)[0][0]

    def symbol(thing: Thing) -> str:
        """Return a thing's symbol. Only the plain tile may have none, since a blank is read back as that."""
        typed = view.look(thing).symbol.strip()
        if not typed and thing.entry is not plain:
            message = f"`{thing.entry.id}` has no `symbol`, so it cannot be written in a drawing."
            raise pack_error(thing.entry.at, Code.BAD_MAP, message, "Give it one.")
        return typed or " "

    lines = []
    for number, places in enumerate(_floors(view), 1):
        squares = _blank_floor(view)
        for place in places:
            things = "".join(symbol(thing)[0] for thing in things_in(place))
            squares.put(tile_middle(cell_of(place)), glyphs(symbol(place)[0] + place.mark.strip() + things))
            if place.mark == OUTSIDE_MARK:
                continue
            for point, wall, is_outer in _sides(place):
                if is_outer:
                    squares.line(point, OUTER_WALL)
                elif wall and wall.holder:
                    squares.line(point, symbol(wall))
            for corner in tile_corners(cell_of(place)):
                squares.write(corner, glyphs("+"))
        rows = Picture(tuple(squares.rows())).lines()
        lines += [f"floor {number}", *filter(None, rows), ""]
    return "\n".join(lines)
