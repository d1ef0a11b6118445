"""Giving each cell of a board its terrain, at once or when it is revealed, so that there is always a way through."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from dungeonrules import limits
from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.maps.board import (
    DETOUR,
    DIAGONALS,
    EIGHT_WAYS,
    Board,
    column_letters,
    column_of,
    side_topology,
)
from dungeonrules.interpreter.maps.geometry import terrain_of
from dungeonrules.interpreter.maps.shape import BuildContext, required_entry
from dungeonrules.interpreter.maps.tiled.parse import Layout, _BoardGrid
from dungeonrules.interpreter.model.numbers import require_integer
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, pack_error

_MAX_ROLLS = 100  # for one cell that must stay open


def _is_hex(context: BuildContext) -> bool:
    return context.node["shape"].text == "hex"


def generate(context: BuildContext) -> Board:
    hexes = _is_hex(context)
    layout = _BoardGrid(context, hexes).layout() if context.node["drawing"] else _rectangle(context, hexes)
    unknown = context.value("unknown")
    board = Board()
    board.starts = layout.starts
    roller = _TerrainRoller(context, board, unrolled={cell for cell, entry in layout.terrain.items() if not entry})
    for cell, entry in layout.terrain.items():
        spot = board.add(entry or unknown, cell)
        spot.holds = layout.things.get(cell, [])
        spot.stats = _position_stats(cell, hexes)
        spot.address = spot.stats["address"]
    _scatter(context, board, [cell for cell in board.spots if roller.is_open(cell) and cell not in board.starts])
    for cell in board.spots:
        if cell in roller.unrolled and (not unknown or cell in board.starts):
            roller.roll(cell)
    roller.set_exits(board.spots)
    return board


def grow(context: BuildContext, board: Board, cell: Cell) -> list[Cell]:
    """Roll the unknown spot at a cell. Return the cells of the spots that have changed."""
    roller = _TerrainRoller(context, board, unrolled={cell})
    roller.roll(cell)
    board.spots[cell].stats = _position_stats(cell, roller.hexes)
    if roller.is_open(cell):
        return [cell]
    changed = [cell, *(near for near in roller.topology.neighbours(cell) if near in board.spots)]
    roller.set_exits(changed)
    return changed


def _position_stats(cell: Cell, hexes: bool) -> dict[str, Any]:
    column, row = column_of(cell, hexes), cell[1] + 1
    return {"column": column + 1, "row": row, "address": f"{column_letters(column)}{row}"}


def _rectangle(context: BuildContext, hexes: bool) -> Layout:
    """Return a layout that is all still to be rolled, with the start in the south-west corner."""
    width, height = context.integer("width", 1, limits.BOARD_SIDE), context.integer("height", 1, limits.BOARD_SIDE)
    cells = [(2 * x + y % 2 if hexes else x, y, 0) for y in range(height) for x in range(width)]
    terrain: dict[Cell, Entry | None] = dict.fromkeys(cells)
    terrain[cells[-width]] = start = context.value("start")
    if start and terrain_of(start).blocks_way:
        message = f"The players would start inside `{start.id}`, which blocks the way."
        raise pack_error(context.node["start"].at, Code.BAD_MAP, message, "Name terrain that can be stood on.")
    return Layout(terrain, {}, [cells[-width]])


def _scatter(context: BuildContext, board: Board, cells: list[Cell]) -> None:
    """Put the `scatter` things on empty cells. This comes before the terrain, so there is room whatever is rolled."""
    empty = [board.spots[cell] for cell in cells if not board.spots[cell].holds]
    for entry, number in context.value("scatter").items():
        at = context.node["scatter"][entry.id].at
        count = require_integer(number, at)
        if not 0 <= count <= len(empty):
            message = f"This came to {count} of `{entry.id}`, and the board has room for 0 to {len(empty)}."
            raise pack_error(at, Code.BAD_MAP, message, "Change the number, or make the board bigger.")
        for _ in range(count):
            empty.pop(context.chance.below(len(empty))).holds.append(entry)


class _TerrainRoller:
    def __init__(self, context: BuildContext, board: Board, unrolled: set[Cell]) -> None:
        self.context, self.board = context, board
        self.hexes = _is_hex(context)
        self.unrolled = unrolled  # to be rolled; until then, they count as open
        self.topology = EIGHT_WAYS if "diagonal" in context.node else side_topology(self.hexes)
        self._blocks_way = cache(lambda entry: terrain_of(entry).blocks_way)

    def is_open(self, cell: Cell) -> bool:
        spots = self.board.spots
        return cell in self.unrolled or (cell in spots and not self._blocks_way(spots[cell].entry))

    def roll(self, cell: Cell) -> None:
        """Roll a cell's terrain. Reroll an obstacle if something stands there, or if it would cut the board in two."""
        spot = self.board.spots[cell]
        spot.entry = required_entry(self.context, "terrain")
        if self._blocks_way(spot.entry) and (spot.holds or cell in self.board.starts or self._is_chokepoint(cell)):
            spot.entry = self._roll_open_terrain()
        self.unrolled.remove(cell)

    def _roll_open_terrain(self) -> Entry:
        for _ in range(_MAX_ROLLS):
            entry = required_entry(self.context, "terrain")
            if not self._blocks_way(entry):
                return entry
        message = (
            f"This board has no way through: {_MAX_ROLLS} rolls for a cell that must stay open all blocked the way."
        )
        fix = "Give `terrain` more results that have no `blocks_way`."
        raise pack_error(self.context.node["terrain"].at, Code.BAD_MAP, message, fix)

    def _is_chokepoint(self, cell: Cell) -> bool:
        """Return whether blocking a cell would leave its neighbours with no short way round."""
        topology = side_topology(self.hexes)
        x, y, _ = cell
        across = 2 * DETOUR if self.hexes else DETOUR

        def onward(here: Cell) -> list[Cell]:
            close = abs(here[0] - x) < across and abs(here[1] - y) < DETOUR
            return [near for near in topology.neighbours(here) if near != cell and self.is_open(near)] if close else []

        around = onward(cell)
        return not set(around) <= breadth_first(around[:1], onward).keys()

    def set_exits(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            steps = self.topology.steps_from(cell) if self.is_open(cell) else ()
            self.board.spots[cell].exits = {way: near for way, near in steps if self._can_step(cell, way, near)}

    def _can_step(self, cell: Cell, way: str, near: Cell) -> bool:
        if self.hexes or way not in DIAGONALS:
            return self.is_open(near)
        return self.is_open(near) and (self.is_open((near[0], cell[1], 0)) or self.is_open((cell[0], near[1], 0)))
