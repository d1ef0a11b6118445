"""Reading a board of squares or hexes that was drawn by hand."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import column_of, side_topology
from dungeonrules.interpreter.maps.geometry import terrain_of
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.maps.text_grid import ROLLED, START, Flaw, TextGrid, raise_flaws
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import quoted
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
