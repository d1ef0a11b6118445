"""Making a maze at random: tiles, then walls, then repair, and the goals last."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from string import ascii_lowercase

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import COMPASS, SQUARES, edge, step
from dungeonrules.interpreter.maps.maze.parse import parse
from dungeonrules.interpreter.maps.maze.routes import Routes
from dungeonrules.interpreter.maps.maze.tiles import ARROWS, LAYOUTS, Maze, MazeSpec, field_source, link_tiles
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, PackError, pack_error, quoted
from dungeonrules.text import format_number

_MAX_SIZES = {"width": limits.MAZE_SIDE, "height": limits.MAZE_SIDE, "floors": limits.MAZE_FLOORS}
_TILES_TO_TRY = 3_000  # over all the attempts at one maze
_MAX_ATTEMPTS = 100
_CHAIN_ATTEMPTS = 30  # starting points for one chain


def generate(context: BuildContext) -> Maze:
    spec = MazeSpec(context)
    if (drawing := context.value("drawing")) is not None:
        return parse(spec, drawing)
    width, height, floors = (context.integer(name, 1, maximum) for name, maximum in _MAX_SIZES.items())
    area = width * height * floors
    if area > limits.MAZE_TILES:
        message = f"A maze of {width}×{height}×{floors} is past the limit of {limits.MAZE_TILES:,} tiles."
        raise pack_error(context.node["width"].at, Code.LIMIT, message, f"Lower {_size_settings(spec)}.")
    counts = _tile_counts(spec, floors)
    unplaced: list[Entry | None] = []
    attempts = min(max(_TILES_TO_TRY // area, 2), _MAX_ATTEMPTS)
    for _ in range(attempts):
        maze = Maze(width, height, floors)
        unplaced.append(_TilePlacer(maze, spec).place_all(counts))
        if unplaced[-1] is None and not link_tiles(maze, spec):
            _place_walls(maze, spec)
            routes = Routes(maze, spec)
            routes.repair()
            if routes.has_no_traps() and _place_goals(maze, spec, routes):
                return maze
    raise _failure_error(spec, f"{width}×{height}×{floors}", counts, unplaced[0] if all(unplaced) else None)


def _tile_counts(spec: MazeSpec, floors: int) -> dict[Entry, int]:
    """Return how many of each tile to place, in the order of placing."""
    layouts = [layout for layout in LAYOUTS if floors > 1 or layout not in ("stairs", "shaft")]
    tiles = (tile for layout in layouts for tile in spec.tiles if spec.layouts[tile] == layout)
    return {tile: int(spec.number(tile, "how_many", int(tile is spec.entrance), limits.MAZE_TILES)) for tile in tiles}


def _place_walls(maze: Maze, spec: MazeSpec) -> None:
    """Give each sort of wall its share of the inner sides, apart from those that a chain crosses."""
    shares = {wall: spec.number(wall, "share", 0, 100) for wall in spec.walls}
    total = sum(shares.values())
    if total > 100:
        message = f"The walls' shares come to {format_number(total)} in every 100 sides, which is more than there are."
        fix = f"Lower {quoted(field_source(wall, 'share') for wall in shares)}."
        raise spec.field_error(spec.walls[0], "share", message, fix)
    chained = [spot for spot in maze.spots.values() if "flow" in spot.stats and "next" in spot.stats]
    along = {edge(spot.cell, spot.stats["next"].cell) for spot in chained}
    sides = spec.context.chance.shuffled([side for side in maze.inner_edges() if side not in along])
    count = len(sides)
    for wall, share in shares.items():
        for _ in range(count * share // 100):
            maze.walls[sides.pop()] = wall


def _place_goals(maze: Maze, spec: MazeSpec, routes: Routes) -> bool:
    """Put the goals on plain tiles, in the third furthest from an entrance. Return whether they all fit."""
    nearest_first = [maze.spots[routes.cells[number]] for number in routes.reachable(*routes.starts)]
    plain = [spot for spot in nearest_first if spot.entry is spec.fill]
    far = plain[-max(len(plain) // 3, len(spec.goals)) :]
    for spot, goal in zip(spec.context.chance.shuffled(far), spec.goals, strict=False):
        spot.holds.append(goal)
    return len(far) >= len(spec.goals)


def _size_settings(spec: MazeSpec) -> str:
    return quoted(spec.context.node[name].text or name for name in _MAX_SIZES)


def _failure_error(spec: MazeSpec, size: str, counts: dict[Entry, int], unplaced: Entry | None) -> PackError:
    """Return the error for when every attempt has failed, naming the settings to change."""

    def asked(tile: Entry) -> str:
        typed = field_source(tile, "how_many")
        words = f"{counts[tile]} of `{tile.id}`" if typed.isdigit() else f"`{typed}` = {counts[tile]}"
        if spec.layouts[tile] in ("chain", "ring"):
            words += f" (each `{field_source(tile, 'length')}` long)"
        return words

    relevant = [tile for tile in counts if counts[tile] or spec.layouts[tile] == "stairs"]
    wanted = ", ".join(dict.fromkeys(map(asked, relevant)))
    if unplaced:
        message = f"A {size} maze has no room for every `{unplaced.id}`, with {wanted}."
        fix = f"Lower some of those, or raise {_size_settings(spec)}."
        return spec.field_error(unplaced, "how_many", message, fix)
    message = f"Every {size} maze that was tried could trap a player, or had no tile left for a goal, with {wanted}."
    fix = f"Change those, or {_size_settings(spec)}. The map's `moves` must lead out of every tile and floor."
    return pack_error(spec.context.node.at, Code.BAD_MAP, message, fix)


class _TilePlacer:
    """Puts tiles down at random. Each layout has a method of its name, which returns whether it found room."""

    def __init__(self, maze: Maze, spec: MazeSpec) -> None:
        self.maze, self.spec = maze, spec
        self.chance = spec.context.chance
        self.shuffled = deque(self.chance.shuffled(maze.cells()))
        self.ring_letters = iter(ascii_lowercase)

    def _free_cells(self) -> Iterator[Cell]:
        """Yield empty cells in a random order that carries on from the last call, so no corner is tried for ever."""
        for _ in range(len(self.shuffled)):
            self.shuffled.rotate()
            if self.shuffled[0] not in self.maze.spots:
                yield self.shuffled[0]

    def place_all(self, counts: dict[Entry, int]) -> Entry | None:
        """Fill the maze with tiles. Return the tile for which there was no room, if any."""
        for tile, count in counts.items():
            place = getattr(self, self.spec.layouts[tile])
            if not all(place(tile) for _ in range(count)):
                return tile
        for cell in self._free_cells():
            self.maze.add(self.spec.fill, cell)
        return None

    def single(self, tile: Entry, mark: str = "") -> bool:
        if cell := next(self._free_cells(), None):
            self.maze.add(tile, cell).mark = mark
        return bool(cell)

    fill = single

    def entrance(self, tile: Entry) -> bool:
        """Place an entrance, and keep the tile within it plain, so that whoever comes in can also go out."""
        for cell in self._free_cells():
            if outside := [near for near in SQUARES.neighbours(cell) if not self.maze.is_inside(near)]:
                self.maze.add(self.spec.fill, cell)
                self.maze.add(tile, self.chance.pick(outside))
                return True
        return False

    def stairs(self, tile: Entry) -> bool:
        """Place one flight between each floor and the next."""
        return all(self._place_flight(tile, floor) for floor in range(self.maze.floors - 1))

    def _place_flight(self, tile: Entry, floor: int) -> bool:
        for top in self._free_cells():
            if top[2] == floor and self.maze.is_free(step(top, "down")):
                self.maze.add(tile, top)
                self.maze.add(tile, step(top, "down"))
                return True
        return False

    def shaft(self, tile: Entry) -> bool:
        for x, y, top in self._free_cells():
            bottom = top + 1 + self.chance.below(self.maze.floors - 1 - top)
            column = [(x, y, floor) for floor in range(top, bottom + 1)]
            if all(map(self.maze.is_free, column)):
                for cell in column[:-1]:
                    self.maze.add(tile, cell)
                self.maze.add(self.spec.ends[tile], column[-1])
                return True
        return False

    def chain(self, tile: Entry) -> bool:
        length = int(self.spec.number(tile, "length", 1, limits.MAZE_TILES))
        for cell in islice(self._free_cells(), _CHAIN_ATTEMPTS):
            path: dict[Cell, str] = {}
            way = self.chance.pick(COMPASS)
            while len(path) < length:
                ways = self._open_directions(cell, path)
                if not ways:
                    break
                if way in ways:
                    ways += [way, way]  # more often straight than not
                path[cell] = way = self.chance.pick(ways)
                cell = step(cell, way)
            if len(path) == length:
                for each, way in path.items():
                    self.maze.add(tile, each).mark = ARROWS[way]
                self.maze.add(self.spec.ends[tile], cell)
                return True
        return False

    def _open_directions(self, cell: Cell, path: dict[Cell, str]) -> list[str]:
        """Return the directions in which a chain can go on without running alongside itself."""
        free = {way: near for way, near in SQUARES.steps_from(cell) if self.maze.is_free(near)}
        return [way for way, near in free.items() if path.keys().isdisjoint([near, *SQUARES.neighbours(near)])]

    def ring(self, tile: Entry) -> bool:
        letter = next(self.ring_letters, None)
        length = int(self.spec.number(tile, "length", 2, 9))
        if letter is None:
            message = f"A maze has at most {len(ascii_lowercase)} rings, each named by a letter."
            raise self.spec.field_error(tile, "how_many", message, f"Ask for fewer of `{tile.id}`.")
        return all(self.single(tile, f"{letter}{number}") for number in range(1, length + 1))
