"""Making a board, drawn or plain, and rolling its terrain so that there is always a way through."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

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
from dungeonrules.interpreter.maps.text_grid import ROLLED, START, Flaw, TextGrid, raise_flaws
from dungeonrules.interpreter.model.numbers import require_integer
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, pack_error, quoted
from dungeonrules.text import count_of


class Layout(NamedTuple):
    """The cells of a board, before any terrain is rolled."""

    terrain: dict[Cell, Entry | None]  # none, where it is to be rolled
    things: dict[Cell, list[Entry]]
    starts: list[Cell]


class _BoardGrid(TextGrid):
    """A board that was drawn by hand."""

    def __init__(self, context: BuildContext, hexes: bool) -> None:
        super().__init__(context, START + ROLLED)
        self.hexes = hexes
        self.kinds = context.kinds("terrain")
        left, top = (min(typed[axis] for typed in self.marks) for axis in (0, 1))
        gaps = (row[(left + 1) % 2 :: 2] for row in self.rows)
        pitch = 1 if hexes or "".join(gaps).strip() else 2  # squares may be drawn with spaces between them
        self.typed_at = {((x - left) // pitch, y - top, 0): (x, y, 0) for x, y, _ in self.marks}

    def _is_terrain(self, entry: Entry) -> bool:
        return entry.kind.name in self.kinds

    def flaws(self) -> Iterator[Flaw]:
        if not self.kinds:
            fix = "Name an entry, or a table that says which kind it gives, as in `type: floors`."
            yield self.context.node["terrain"].at, "It is not clear which kind of thing the `terrain` is.", fix
        for key, value in self.context.node["legend"]:
            terrain = [entry.id for entry in self.legend[key.text] if self._is_terrain(entry)]
            if len(terrain) > 1:
                yield value.at, f"A cell has one terrain, and this names {quoted(terrain)}.", "Keep one."
        yield from super().flaws()
        if any(max(column_of(cell, self.hexes), cell[1]) >= limits.BOARD_SIDE for cell in self.typed_at):
            yield self.node.at, f"A board may have {limits.BOARD_SIDE} cells each way.", "Make it smaller."
        first = next(iter(self.marks))
        misaligned = [typed for typed in self.marks if (sum(typed) - sum(first)) % 2]
        if self.hexes and misaligned:
            fix = "Put one space between hexes, and start every other row one space further in."
            yield self.position(misaligned[0]), "This hex does not line up with the first.", fix

    def layout(self) -> Layout:
        """Check the drawing, and return its cells. The legend is evaluated anew for each, since it may roll."""
        raise_flaws(self.flaws())
        layout = Layout({}, {}, [])
        for cell, typed in self.typed_at.items():
            mark = self.marks[typed]
            entries = self.context.legend_entries(mark)
            layout.terrain[cell] = next(filter(self._is_terrain, entries), None)
            layout.things[cell] = [entry for entry in entries if not self._is_terrain(entry)]
            if mark == START:
                layout.starts.append(cell)
                layout.terrain[cell] = layout.terrain[cell] or self.context.value("start")
        raise_flaws(self._route_flaws(layout))
        return layout

    def _route_flaws(self, layout: Layout) -> Iterator[Flaw]:
        """Yield a start that is inside an obstacle, or else each part of the board that is cut off."""
        walls = {cell: entry for cell, entry in layout.terrain.items() if entry and terrain_of(entry).blocks_way}
        blocked_start = next((cell for cell in layout.starts if cell in walls), None)
        if blocked_start:
            message = f"The players would start inside `{walls[blocked_start].id}`, which blocks the way."
            yield self.position(self.typed_at[blocked_start]), message, "Start them on terrain that can be stood on."
            return
        for component in side_topology(self.hexes).components(cell for cell in layout.terrain if cell not in walls):
            if layout.starts[0] not in component:
                size = count_of(len(component), "cell")
                message = f"There is no way through from `{START}` to this part of the board ({size})."
                fix = "Open a way to it, side by side (corners do not join); or fill it in with `#`."
                yield self.position(self.typed_at[component[0]]), message, fix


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
