"""Making a maze at random: tiles, then walls, then repair, and the goals last."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from string import ascii_lowercase

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import COMPASS, SQUARES, edge, step
from dungeonrules.interpreter.maps.maze.routes import Routes
from dungeonrules.interpreter.maps.maze.tiles import ARROWS, LAYOUTS, Kit, Maze, link, source
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, PackError, pack_error, quoted
from dungeonrules.text import format_number

_SIZES = {"width": limits.MAZE_SIDE, "height": limits.MAZE_SIDE, "floors": limits.MAZE_FLOORS}
_TILES_TO_TRY = 3_000  # over all the attempts at one maze
_MOST_ATTEMPTS = 100


def generate(kit: Kit) -> Maze:
    width, height, floors = (kit.plan.whole(name, 1, most) for name, most in _SIZES.items())
    if (area := width * height * floors) > limits.MAZE_TILES:
        message = f"A maze of {width}×{height}×{floors} is past the limit of {limits.MAZE_TILES:,} tiles."
        raise pack_error(kit.plan.node["width"].at, Code.LIMIT, message, f"Lower {_size_settings(kit)}.")
    counts = _counts(kit, floors)
    crowded_out: list[Entry | None] = []
    attempts = min(max(_TILES_TO_TRY // area, 2), _MOST_ATTEMPTS)
    for _ in range(attempts):
        maze = Maze(width, height, floors)
        crowded_out.append(_lay_tiles(maze, kit, counts))
        if crowded_out[-1] is None and not link(maze, kit):
            _raise_walls(maze, kit)
            routes = Routes(maze, kit)
            routes.repair()
            if routes.is_sound() and _hide_goals(maze, kit, routes):
                return maze
    raise _impossible(kit, f"{width}×{height}×{floors}", counts, crowded_out[0] if all(crowded_out) else None)


def _counts(kit: Kit, floors: int) -> dict[Entry, int]:
    """How many of each tile to place, in the order of placing."""
    layouts = [layout for layout in LAYOUTS if floors > 1 or layout not in ("stairs", "shaft")]
    tiles = (tile for layout in layouts for tile in kit.tiles if kit.layouts[tile] == layout)
    return {tile: kit.whole(tile, "how_many", int(tile is kit.entrance), limits.MAZE_TILES) for tile in tiles}


def _lay_tiles(maze: Maze, kit: Kit, counts: dict[Entry, int]) -> Entry | None:
    """Returns the tile for which there was no room, if any."""
    placer = Placer(maze, kit)
    for tile, count in counts.items():
        if not all(placer.place(tile) for _ in range(count)):
            return tile
    for cell in maze.cells():
        if cell not in maze.spots:
            maze.add(kit.fill, cell)
    return None


def _raise_walls(maze: Maze, kit: Kit) -> None:
    shares = {wall: kit.number(wall, "share", 0, 100) for wall in kit.walls}
    if (total := sum(shares.values())) > 100:
        message = f"The walls' shares come to {format_number(total)} in every 100 sides, which is more than there are."
        fix = f"Lower {quoted(source(wall, 'share') for wall in shares)}."
        raise kit.wrong(kit.walls[0], "share", message, fix)
    chained = [spot for spot in maze.spots.values() if "flow" in spot.stats and "next" in spot.stats]
    along = {edge(spot.cell, spot.stats["next"].cell) for spot in chained}
    sides = kit.plan.chance.shuffled([side for side in maze.inner_edges() if side not in along])
    count = len(sides)
    for wall, share in shares.items():
        for _ in range(count * share // 100):
            maze.walls[sides.pop()] = wall


def _hide_goals(maze: Maze, kit: Kit, routes: Routes) -> bool:
    """On plain tiles, among the third that are the most moves from an entrance."""
    nearest_first = [maze.spots[routes.cells[number]] for number in routes.reached(*routes.starts)]
    plain = [spot for spot in nearest_first if spot.entry is kit.fill]
    far = plain[-max(len(plain) // 3, len(kit.goals)) :]
    for spot, goal in zip(kit.plan.chance.shuffled(far), kit.goals, strict=False):
        spot.holds.append(goal)
    return len(far) >= len(kit.goals)


def _size_settings(kit: Kit) -> str:
    return quoted(kit.plan.node[name].text or name for name in _SIZES)


def _impossible(kit: Kit, size: str, counts: dict[Entry, int], crowded_out: Entry | None) -> PackError:
    def asked(tile: Entry) -> str:
        typed = source(tile, "how_many")
        words = f"{counts[tile]} of `{tile.id}`" if typed.isdigit() else f"`{typed}` = {counts[tile]}"
        if kit.layouts[tile] in ("chain", "ring"):
            words += f" (each `{source(tile, 'length')}` long)"
        return words

    relevant = [tile for tile in counts if counts[tile] or kit.layouts[tile] == "stairs"]
    wanted = ", ".join(dict.fromkeys(map(asked, relevant)))
    if crowded_out:
        message = f"A {size} maze has no room for every `{crowded_out.id}`, with {wanted}."
        fix = f"Lower some of those, or raise {_size_settings(kit)}."
        return kit.wrong(crowded_out, "how_many", message, fix)
    message = f"Every {size} maze that was tried could trap a player, or had no tile left for a goal, with {wanted}."
    fix = f"Change those, or {_size_settings(kit)}. The map's `moves` must lead out of every tile and floor."
    return pack_error(kit.plan.node.at, Code.BAD_MAP, message, fix)


_TRIES = 30  # starting points for one chain


class Placer:
    def __init__(self, maze: Maze, kit: Kit) -> None:
        self.maze, self.kit, self.chance = maze, kit, kit.plan.chance
        self.shuffled = deque(self.chance.shuffled(maze.cells()))
        self.rings = iter(ascii_lowercase)

    def _free(self) -> Iterator[Cell]:
        """In a random order that carries on from the last call, so that no corner is tried for ever."""
        for _ in range(len(self.shuffled)):
            self.shuffled.rotate()
            if self.shuffled[0] not in self.maze.spots:
                yield self.shuffled[0]

    def place(self, tile: Entry) -> bool:
        placer: Callable[[Entry], bool] = getattr(self, self.kit.layouts[tile])
        return placer(tile)

    def single(self, tile: Entry, mark: str = "") -> bool:
        if cell := next(self._free(), None):
            self.maze.add(tile, cell).mark = mark
        return bool(cell)

    def fill(self, tile: Entry) -> bool:
        return self.single(tile)

    def entrance(self, tile: Entry) -> bool:
        """The tile within is kept plain, so that whoever comes in can also go out."""
        for cell in self._free():
            if outside := [near for near in SQUARES.neighbours(cell) if not self.maze.inside(near)]:
                self.maze.add(self.kit.fill, cell)
                self.maze.add(tile, self.chance.pick(outside))
                return True
        return False

    def stairs(self, tile: Entry) -> bool:
        """One flight between each floor and the next."""
        return all(self._flight(tile, floor) for floor in range(self.maze.floors - 1))

    def _flight(self, tile: Entry, floor: int) -> bool:
        for top in self._free():
            if top[2] == floor and self.maze.is_free(step(top, "down")):
                self.maze.add(tile, top)
                self.maze.add(tile, step(top, "down"))
                return True
        return False

    def shaft(self, tile: Entry) -> bool:
        for x, y, top in self._free():
            bottom = top + 1 + self.chance.below(self.maze.floors - 1 - top)
            column = [(x, y, floor) for floor in range(top, bottom + 1)]
            if all(map(self.maze.is_free, column)):
                for cell in column[:-1]:
                    self.maze.add(tile, cell)
                self.maze.add(self.kit.ends[tile], column[-1])
                return True
        return False

    def chain(self, tile: Entry) -> bool:
        length = self.kit.whole(tile, "length", 1, limits.MAZE_TILES)
        for cell in islice(self._free(), _TRIES):
            course: dict[Cell, str] = {}
            way = self.chance.pick(COMPASS)
            while len(course) < length and (ways := self._ways_on(cell, course)):
                if way in ways:
                    ways += [way, way]  # more often straight than not
                course[cell] = way = self.chance.pick(ways)
                cell = step(cell, way)
            if len(course) == length:
                for each, way in course.items():
                    self.maze.add(tile, each).mark = ARROWS[way]
                self.maze.add(self.kit.ends[tile], cell)
                return True
        return False

    def _ways_on(self, cell: Cell, course: dict[Cell, str]) -> list[str]:
        """A chain never runs alongside itself."""

        def is_clear(onward: Cell) -> bool:
            return self.maze.is_free(onward) and course.keys().isdisjoint([onward, *SQUARES.neighbours(onward)])

        return [way for way in COMPASS if is_clear(step(cell, way))]

    def ring(self, tile: Entry) -> bool:
        letter, length = next(self.rings, None), self.kit.whole(tile, "length", 2, 9)
        if letter is None:
            message = f"A maze has at most {len(ascii_lowercase)} rings, each named by a letter."
            raise self.kit.wrong(tile, "how_many", message, f"Ask for fewer of `{tile.id}`.")
        return all(self.single(tile, f"{letter}{number}") for number in range(1, length + 1))
