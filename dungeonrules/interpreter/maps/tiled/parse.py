"""A board as text: reading one that was drawn by hand, and writing one out."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import column_of, side_topology
from dungeonrules.interpreter.maps.geometry import terrain_of
from dungeonrules.interpreter.maps.plan import Plan
from dungeonrules.interpreter.maps.text_grid import ROLLED, START, Drawn, Flaw, refuse
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import quoted


class Outline(NamedTuple):
    terrain: dict[Cell, Entry | None]  # none, where it is to be rolled
    things: dict[Cell, list[Entry]]
    starts: list[Cell]


def read(plan: Plan, hexes: bool) -> Outline:
    drawing = _Drawing(plan, hexes)
    refuse(drawing.flaws())
    outline = drawing.outline()
    refuse(drawing.barriers(outline))
    return outline


class _Drawing(Drawn):
    def __init__(self, plan: Plan, hexes: bool) -> None:
        super().__init__(plan, START + ROLLED)
        self.hexes, self.kinds = hexes, plan.kinds("terrain")
        left, top = (min(typed[axis] for typed in self.marks) for axis in (0, 1))
        gaps = (row[(left + 1) % 2 :: 2] for row in self.rows)
        pitch = 1 if hexes or "".join(gaps).strip() else 2  # squares may be drawn with spaces between them
        self.typed_at = {((x - left) // pitch, y - top, 0): (x, y, 0) for x, y, _ in self.marks}

    def _is_terrain(self, entry: Entry) -> bool:
        return entry.kind.name in self.kinds

    def flaws(self) -> Iterator[Flaw]:
        if not self.kinds:
            fix = "Name an entry, or a table that says which kind it gives, as in `type: floors`."
            yield self.plan.node["terrain"].at, "It is not clear which kind of thing the `terrain` is.", fix
        for key, value in self.plan.node["legend"]:
            if len(terrain := [entry.id for entry in self.legend[key.text] if self._is_terrain(entry)]) > 1:
                yield value.at, f"A cell has one terrain, and this names {quoted(terrain)}.", "Keep one."
        yield from super().flaws()
        if any(max(column_of(cell, self.hexes), cell[1]) >= limits.BOARD_SIDE for cell in self.typed_at):
            yield self.node.at, f"A board may have {limits.BOARD_SIDE} cells each way.", "Make it smaller."
        first = next(iter(self.marks))
        astray = (typed for typed in self.marks if (sum(typed) - sum(first)) % 2)
        if self.hexes and (typed := next(astray, None)):
            fix = "Put one space between hexes, and start every other row one space further in."
            yield self.position(typed), "This hex does not line up with the first.", fix

    def outline(self) -> Outline:
        """The legend is worked out anew for each cell, since it may roll."""
        outline = Outline({}, {}, [])
        for cell, typed in self.typed_at.items():
            mark = self.marks[typed]
            entries = self.plan.meaning(mark)
            outline.terrain[cell] = next(filter(self._is_terrain, entries), None)
            outline.things[cell] = [entry for entry in entries if not self._is_terrain(entry)]
            if mark == START:
                outline.starts.append(cell)
                outline.terrain[cell] = outline.terrain[cell] or self.plan.value("start")
        return outline

    def barriers(self, outline: Outline) -> Iterator[Flaw]:
        walls = {cell: entry for cell, entry in outline.terrain.items() if entry and terrain_of(entry).blocks_way}
        if buried := next((cell for cell in outline.starts if cell in walls), None):
            message = f"The players would start inside `{walls[buried].id}`, which blocks the way."
            yield self.position(self.typed_at[buried]), message, "Start them on terrain that can be stood on."
            return
        for patch in side_topology(self.hexes).patches(cell for cell in outline.terrain if cell not in walls):
            if outline.starts[0] not in patch:
                size = f"{len(patch)} cell{'s' * (len(patch) > 1)}"
                message = f"There is no way through from `{START}` to this part of the board ({size})."
                fix = "Open a way to it, side by side (corners do not join); or fill it in with `#`."
                yield self.position(self.typed_at[patch[0]]), message, fix
