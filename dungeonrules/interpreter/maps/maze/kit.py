"""What the pack says that a maze is made of: its tiles, walls and goals, read from their fields and checked."""

from math import floor
from typing import Any

from dungeonrules.interpreter.maps.plan import Plan
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.problems import Code, PackError, Position, pack_error, suggest
from dungeonrules.text import format_number

LAYOUTS = ("entrance", "stairs", "shaft", "chain", "ring", "single", "fill")  # in the order that they are placed


class Kit:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tiles: tuple[Entry, ...] = tuple(dict.fromkeys(plan.value("tiles")))
        self.walls: tuple[Entry, ...] = tuple(dict.fromkeys(plan.value("walls")))
        self.goals: tuple[Entry, ...] = plan.value("goals")
        self.moves: tuple[str, ...] = tuple(dict.fromkeys(plan.value("moves")))
        self.breakable = {wall for wall in self.walls if plan.field(wall, "breakable")}
        self.layouts = {tile: self._layout(tile) for tile in self.tiles}
        self.ends = {tile: self._end(tile) for tile in self.tiles if self.layouts[tile] in ("chain", "shaft")}
        self.fill, self.entrance = self._first("fill"), self._first("entrance")

    def _layout(self, tile: Entry) -> str:
        layout = str(self.plan.field(tile, "layout") or "")
        if layout and layout not in LAYOUTS:
            raise self.wrong(tile, "layout", f"There is no layout `{layout}`.", suggest(layout, LAYOUTS))
        return layout

    def _end(self, tile: Entry) -> Entry:
        end = self.plan.field(tile, "ends_in")
        if not isinstance(end, Entry) or self.layouts.get(end) != "":
            message = f"A {self.layouts[tile]} needs a tile to end in, and `{tile.id}` has none that will do."
            raise self.wrong(tile, "ends_in", message, "Give `ends_in:` one of the map's tiles that has no `layout`.")
        return end

    def _first(self, layout: str) -> Entry:
        for tile in self.tiles:
            if self.layouts[tile] == layout:
                return tile
        message = f"A maze needs a tile with `layout: {layout}`, and none of these has it."
        fix = "Add it to one, with the field `layout: text`."
        raise pack_error(self.plan.node["tiles"].at, Code.BAD_MAP, message, fix)

    def number(self, entry: Entry, name: str, low: int, high: int) -> Number:
        value: Any = self.plan.field(entry, name)
        if value is None:
            value = 0
        if not isinstance(value, Number) or not low <= value <= high:
            found = format_number(value) if isinstance(value, Number) else "no number"
            message = f"The `{name}` of `{entry.id}` came to {found}, and must be from {low} to {high:,}."
            raise self.wrong(entry, name, message, f"Change `{source(entry, name)}`.")
        return value

    def whole(self, entry: Entry, name: str, low: int, high: int) -> int:
        return floor(self.number(entry, name, low, high))

    def wrong(self, entry: Entry, name: str, message: str, fix: str) -> PackError:
        return pack_error(_position(entry, name), Code.BAD_MAP, message, fix)


def source(entry: Entry, name: str) -> str:
    """A field as it was typed, which is usually the name of a setting."""
    return (entry.fields[name].tree.source if name in entry.fields else "") or name


def _position(entry: Entry, name: str) -> Position:
    return entry.fields[name].tree.at if source(entry, name) != name else entry.at
