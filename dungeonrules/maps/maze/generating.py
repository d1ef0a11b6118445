"""Making a maze at random: tiles, then walls, then repair, and the goals last."""

from dungeonrules.language.things import Entry
from dungeonrules.language.values import show_number
from dungeonrules.maps.maze.grid import MOST_ACROSS, MOST_FLOORS, MOST_TILES, Maze, between
from dungeonrules.maps.maze.kit import LAYOUTS, Chance, Kit, source
from dungeonrules.maps.maze.linking import link
from dungeonrules.maps.maze.placing import Placer
from dungeonrules.maps.maze.routes import Routes
from dungeonrules.problems import PackError, mistake, quoted

_SIZES = {"width": MOST_ACROSS, "height": MOST_ACROSS, "floors": MOST_FLOORS}
_TILES_TO_TRY = 6_000  # over all the attempts at one maze
_MOST_ATTEMPTS = 100


def generate(kit: Kit) -> Maze:
    width, height, floors = (kit.plan.whole(option, 1, most) for option, most in _SIZES.items())
    if (area := width * height * floors) > MOST_TILES:
        message = f"A maze of {width}×{height}×{floors} is past the limit of {MOST_TILES:,} tiles."
        raise mistake(kit.plan.node["width"].place, "limit", message, f"Lower {_size_settings(kit)}.")
    placed = sorted(
        (tile for tile in kit.tiles if kit.layouts[tile]), key=lambda tile: LAYOUTS.index(kit.layouts[tile])
    )
    counts = {tile: kit.whole(tile, "how_many", int(tile is kit.entrance), MOST_TILES) for tile in placed}
    ever_fitted = False
    for _ in range(min(_TILES_TO_TRY // area, _MOST_ATTEMPTS)):
        maze = Maze(width, height, floors)
        if _lay_tiles(maze, kit, counts):
            ever_fitted = True
            _raise_walls(maze, kit)
            routes = Routes(maze, kit)
            routes.repair()
            if routes.is_sound() and _hide_goals(maze, kit, routes):
                return maze
    raise _impossible(kit, f"{width}×{height}×{floors}", counts, ever_fitted)


def _lay_tiles(maze: Maze, kit: Kit, counts: dict[Entry, int]) -> bool:
    placer = Placer(maze, kit)
    if not all(placer.place(tile) for tile, count in counts.items() for _ in range(count)):
        return False
    maze.tiles = dict.fromkeys(maze.cells(), kit.fill) | maze.tiles
    return not link(maze, kit)


def _raise_walls(maze: Maze, kit: Kit) -> None:
    shares = {wall: kit.number(wall, "share", 0, 100) for wall in kit.walls}
    if (total := sum(shares.values())) > 100:
        message = f"The walls' shares come to {show_number(total)} in every 100 sides, which is more than there are."
        fix = f"Lower {quoted(source(wall, 'share') for wall in shares)}."
        raise kit.wrong(kit.walls[0], "share", message, fix)
    along = {between(cell, maze.next[cell]) for cell in maze.flow if cell in maze.next}
    sides = Chance(kit.plan).shuffled(side for side in maze.inner_sides() if side not in along)
    count = len(sides)
    for wall, share in shares.items():
        for _ in range(count * share // 100):
            maze.walls[sides.pop()] = wall


def _hide_goals(maze: Maze, kit: Kit, routes: Routes) -> bool:
    """On plain tiles, among the third that are the most moves from an entrance."""
    nearest_first = [routes.cells[spot] for spot in routes.reached(*routes.starts)]
    plain = [cell for cell in nearest_first if maze.tiles[cell] is kit.fill]
    far = plain[-max(len(plain) // 3, len(kit.goals)) :]
    maze.holds = dict(zip(Chance(kit.plan).shuffled(far), kit.goals, strict=False))
    return len(maze.holds) == len(kit.goals)


def _size_settings(kit: Kit) -> str:
    return quoted(kit.plan.node[option].text or option for option in _SIZES)


def _impossible(kit: Kit, size: str, counts: dict[Entry, int], ever_fitted: bool) -> PackError:
    def asked(tile: Entry) -> str:
        typed = source(tile, "how_many")
        words = f"{counts[tile]} `{tile.id}`" if typed.isdigit() else f"`{typed}` = {counts[tile]}"
        return f"{words} of `{source(tile, 'length')}`" if kit.layouts[tile] in ("chain", "ring") else words

    wanted = ", ".join(asked(tile) for tile in counts if counts[tile] or kit.layouts[tile] == "stairs")
    if ever_fitted:
        message = f"Every {size} maze that was tried could trap a player, or had no place for its goal: {wanted}."
        fix = (
            f"Change those, or {_size_settings(kit)}; or check that `moves` can leave every tile, and join the floors."
        )
    else:
        message = f"A {size} maze has no room for all of these: {wanted}."
        fix = f"Lower some of those, or raise {_size_settings(kit)}."
    return mistake(kit.plan.node.place, "bad-map", message, fix)
