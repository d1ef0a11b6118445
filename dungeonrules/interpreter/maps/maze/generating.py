"""Making a maze at random: tiles, then walls, then repair, and the goals last."""

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import edge
from dungeonrules.interpreter.maps.maze.grid import Maze
from dungeonrules.interpreter.maps.maze.kit import LAYOUTS, Kit, source
from dungeonrules.interpreter.maps.maze.linking import link
from dungeonrules.interpreter.maps.maze.placing import Placer
from dungeonrules.interpreter.maps.maze.routes import Routes
from dungeonrules.interpreter.model.things import Entry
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
