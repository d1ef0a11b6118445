"""What random and drawn mazes share: the board, the pack's tiles, and the links that their layouts call for."""

import re
from collections.abc import Iterator

from dungeonrules.interpreter.maps.board import SQUARES, Board, Edge, Spot, edge, step
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import DIRECTIONS, Cell, Entry
from dungeonrules.problems import Code, PackError, pack_error, suggest
from dungeonrules.text import format_number

OUTER_WALL = "|-"  # how the outer wall is typed: down the page, and across
OUTSIDE_MARK = " "  # the mark of a tile beyond it
ARROWS = {"north": "^", "south": "v", "east": ">", "west": "<"}
_ARROW_DIRECTIONS = {arrow: way for way, arrow in ARROWS.items()}
LAYOUTS = ("entrance", "stairs", "shaft", "chain", "ring", "single", "fill")  # in the order that they are placed

TileFlaw = tuple[Cell, str, str]  # where it is, its message and its fix


class Maze(Board):
    """A board of floors of one size, with a spot for each tile.

    Floor 0 is the top. Entrances are tiles just outside the grid; the outer wall is where there is no exit. A tile's
    mark is a chain's arrow, or a ring's letter and number.
    """

    def __init__(self, width: int, height: int, floors: int) -> None:
        super().__init__()
        self.width, self.height, self.floors = width, height, floors

    def is_inside(self, cell: Cell) -> bool:
        x, y, floor = cell
        return 0 <= x < self.width and 0 <= y < self.height and 0 <= floor < self.floors

    def is_free(self, cell: Cell) -> bool:
        return cell not in self.spots and self.is_inside(cell)

    def cells(self) -> list[Cell]:
        """Return the cells inside the outer wall, in reading order."""
        return [(x, y, floor) for floor in range(self.floors) for y in range(self.height) for x in range(self.width)]

    def inner_edges(self) -> list[Edge]:
        sides = ((cell, step(cell, way)) for cell in self.cells() for way in ("east", "south"))
        return [(cell, near) for cell, near in sides if self.is_inside(near)]


class MazeSpec:
    """What the pack says that a maze is made of: its tiles, walls and goals, read from their fields and checked."""

    def __init__(self, context: BuildContext) -> None:
        self.context = context
        self.tiles: tuple[Entry, ...] = tuple(dict.fromkeys(context.value("tiles")))
        self.walls: tuple[Entry, ...] = tuple(dict.fromkeys(context.value("walls")))
        self.goals: tuple[Entry, ...] = context.value("goals")
        self.moves: tuple[str, ...] = tuple(dict.fromkeys(context.value("moves")))
        self.breakable = {wall for wall in self.walls if context.field(wall, "breakable")}
        self.layouts = {tile: self._layout(tile) for tile in self.tiles}
        self.ends = {tile: self._end_tile(tile) for tile in self.tiles if self.layouts[tile] in ("chain", "shaft")}
        self.fill, self.entrance = self._first_with_layout("fill"), self._first_with_layout("entrance")

    def _layout(self, tile: Entry) -> str:
        layout = str(self.context.field(tile, "layout") or "")
        if layout and layout not in LAYOUTS:
            raise self.field_error(tile, "layout", f"There is no layout `{layout}`.", suggest(layout, LAYOUTS))
        return layout

    def _end_tile(self, tile: Entry) -> Entry:
        end = self.context.field(tile, "ends_in")
        if not isinstance(end, Entry) or self.layouts.get(end) != "":
            message = f"A {self.layouts[tile]} needs a tile to end in, and `{tile.id}` has none that will do."
            fix = "Give `ends_in:` one of the map's tiles that has no `layout`."
            raise self.field_error(tile, "ends_in", message, fix)
        return end

    def _first_with_layout(self, layout: str) -> Entry:
        for tile in self.tiles:
            if self.layouts[tile] == layout:
                return tile
        message = f"A maze needs a tile with `layout: {layout}`, and none of these has it."
        fix = "Add it to one, with the field `layout: text`."
        raise pack_error(self.context.node["tiles"].at, Code.BAD_MAP, message, fix)

    def number(self, entry: Entry, name: str, low: int, high: int) -> Number:
        """Evaluate a field of an entry that must be a number within the bounds. A missing field is 0."""
        value = self.context.field(entry, name)
        if value is None:
            value = 0
        if not isinstance(value, Number) or not low <= value <= high:
            found = format_number(value) if isinstance(value, Number) else "no number"
            message = f"The `{name}` of `{entry.id}` came to {found}, and must be from {low} to {high:,}."
            raise self.field_error(entry, name, message, f"Change `{field_source(entry, name)}`.")
        return value

    def field_error(self, entry: Entry, name: str, message: str, fix: str) -> PackError:
        """Return an error at a field of an entry, or at the entry if the field was not typed."""
        at = entry.fields[name].tree.at if field_source(entry, name) != name else entry.at
        return pack_error(at, Code.BAD_MAP, message, fix)


def field_source(entry: Entry, name: str) -> str:
    """Return a field as it was typed, which is usually the name of a setting."""
    return (entry.fields[name].tree.source if name in entry.fields else "") or name


def link_tiles(maze: Maze, spec: MazeSpec) -> list[TileFlaw]:
    """Sort the spots into reading order, give them exits and the stats `next` and `flow`, and return any flaws."""
    maze.spots = dict(sorted(maze.spots.items(), key=lambda item: item[0][::-1]))
    maze.join_neighbours(SQUARES)
    groups: dict[Entry, list[Spot]] = {}
    for spot in maze.spots.values():
        groups.setdefault(spot.entry, []).append(spot)
    flaws: list[TileFlaw] = []
    for tile, spots in groups.items():
        if linker := _LINKERS.get(spec.layouts[tile]):
            flaws += linker(maze, spec, tile, spots)
        flaws += _misplaced(maze, spec, tile, spots)
    for cell in maze.starts:
        maze.spots[cell].mark = OUTSIDE_MARK
    return flaws or _unused_ends(maze, spec, groups)


def _misplaced(maze: Maze, spec: MazeSpec, tile: Entry, spots: list[Spot]) -> Iterator[TileFlaw]:
    """Yield the tiles that are outside the wall, or that have a mark which their layout does not use."""
    layout = spec.layouts[tile]
    for spot in spots:
        if spot.mark and layout not in ("chain", "ring"):
            yield spot.cell, f"`{spot.mark}` means nothing after a `{tile.id}`.", "Remove it."
        if layout != "entrance" and not maze.is_inside(spot.cell):
            fix = f"Move it inside, or draw a `{spec.entrance.id}` here."
            yield spot.cell, f"This `{tile.id}` is outside the outer wall.", fix


def _unused_ends(maze: Maze, spec: MazeSpec, groups: dict[Entry, list[Spot]]) -> list[TileFlaw]:
    """Return the end tiles that nothing leads to, for the first sort of end that has any."""
    led_to = {spot.stats["next"] for spot in maze.spots.values() if "next" in spot.stats}
    leaders = {end: tile for tile, end in spec.ends.items()}
    for end, tile in leaders.items():
        if unused := [spot for spot in groups.get(end, ()) if spot not in led_to]:
            fix = f"Lead a `{tile.id}` into it, or make it `{spec.fill.id}`."
            return [(spot.cell, f"No `{tile.id}` ends in this `{end.id}`.", fix) for spot in unused]
    return []


def _link_entrances(maze: Maze, spec: MazeSpec, tile: Entry, spots: list[Spot]) -> Iterator[TileFlaw]:
    for spot in spots:
        maze.starts.append(spot.cell)
        spot.exits = {way: beyond for way, beyond in spot.exits.items() if maze.is_inside(beyond)}
        if maze.is_inside(spot.cell):
            yield spot.cell, f"This `{tile.id}` is inside the maze.", "Draw it beyond a gap in the outer wall."


def _link_stairs(maze: Maze, spec: MazeSpec, tile: Entry, spots: list[Spot]) -> Iterator[TileFlaw]:
    for spot in spots:
        ways = [way for way in ("up", "down") if maze.entry_at(step(spot.cell, way)) is tile]
        spot.exits |= {way: step(spot.cell, way) for way in ways}
        if not ways:
            yield spot.cell, f"This `{tile.id}` leads nowhere.", "Draw another straight above or below it."


def _link_shafts(maze: Maze, spec: MazeSpec, tile: Entry, spots: list[Spot]) -> Iterator[TileFlaw]:
    end = spec.ends[tile]
    for spot in spots:
        below = step(spot.cell, "down")
        if maze.entry_at(below) in (tile, end):
            spot.stats["next"] = maze.spots[below]
        else:
            fix = f"Draw a `{end.id}` or another `{tile.id}` straight below it, on the next floor."
            yield spot.cell, f"This `{tile.id}` does not end in a `{end.id}`.", fix


def _link_chains(maze: Maze, spec: MazeSpec, tile: Entry, spots: list[Spot]) -> Iterator[TileFlaw]:
    end = spec.ends[tile]
    for spot in spots:
        way = _ARROW_DIRECTIONS.get(spot.mark.lower())
        if way is None:
            fix = "Follow it with `^`, `v`, `<` or `>`."
            yield spot.cell, f"This `{tile.id}` does not say which way it runs.", fix
            continue
        onward = maze.spots.get(step(spot.cell, way))
        if onward is None or onward.entry not in (tile, end):
            fix = f"Point it at another `{tile.id}`, or draw a `{end.id}` to its {way}."
            yield spot.cell, f"This `{tile.id}` does not end in a `{end.id}`.", fix
            continue
        flow = DIRECTIONS[way]
        spot.stats |= {"next": onward, "flow": flow}
        if edge(spot.cell, onward.cell) in maze.walls:
            yield spot.cell, f"A wall crosses this `{tile.id}`.", f"Remove the wall to its {way}."
        if onward.entry is end and onward.stats.setdefault("flow", flow) is not flow:
            yield onward.cell, f"More than one `{tile.id}` runs into this `{end.id}`.", "Join them further up."
    for spot in _cycles(spots):
        yield spot.cell, f"This `{tile.id}` runs in a circle.", f"Lead it to a `{end.id}`."


def _cycles(spots: list[Spot]) -> Iterator[Spot]:
    """Yield one spot of each circle that the `next` stats make."""
    walked: dict[Spot, Spot] = {}  # each tile, and the one from which it was first reached
    for first in spots:
        spot = first
        while "next" in spot.stats and spot not in walked:
            walked[spot] = first
            spot = spot.stats["next"]
        if walked.get(spot) is first:
            yield spot


def _link_rings(maze: Maze, spec: MazeSpec, tile: Entry, spots: list[Spot]) -> Iterator[TileFlaw]:
    rings: dict[str, dict[str, Spot]] = {}
    for spot in spots:
        mark = spot.mark.lower()
        if not re.fullmatch("[a-z][1-9]", mark):
            fix = "Follow it with a letter for its ring and a digit for its turn: `a1` leads to `a2`."
            yield spot.cell, f"This `{tile.id}` does not say where it leads.", fix
        elif rings.setdefault(mark[0], {}).setdefault(mark[1], spot) is not spot:
            yield spot.cell, f"Another `{tile.id}` is `{mark}` already.", "Give this one another digit."
    for letter, ring in rings.items():
        members = [ring[digit] for digit in sorted(ring)]
        for spot, following in zip(members, members[1:] + members[:1], strict=True):
            spot.stats["next"] = following
        if len(members) == 1:
            fix = f"Draw another with the letter `{letter}`."
            yield members[0].cell, f"This `{tile.id}` leads only to itself.", fix


_LINKERS = {
    "entrance": _link_entrances,
    "stairs": _link_stairs,
    "shaft": _link_shafts,
    "chain": _link_chains,
    "ring": _link_rings,
}
