"""The areas of a `rooms` map: rolling them, and packing them into a floor.

A floor is filled a band of rows at a time, from the south, with a square of wall between neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from dungeonrules.interpreter.maps.board import STEPS, step
from dungeonrules.interpreter.maps.shape import BuildContext, required_entry
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, pack_error

BAND_DEPTH = 3  # of a band; spare rows make some a square deeper


@dataclass(eq=False, slots=True)
class Area:
    entry: Entry
    columns: range
    rows: range
    band: range = range(0)  # the rows that it could have had
    rolled_from: str = ""  # the parameter that gave its entry; empty for the ends and crossings, which never change


@dataclass(eq=False, slots=True)
class Floor:
    bands: list[list[Area]]  # from south to north, and each from west to east
    start: Area
    goal: Area
    divide: Area | None
    crossings: list[Area]  # the band that lies over the divide


def integer_field(context: BuildContext, entry: Entry, field: str, default: int) -> int:
    value = context.field(entry, field)
    if value is None:
        return default
    if isinstance(value, bool) or not isinstance(value, Number) or value.denominator != 1:
        message = f"The `{field}` of `{entry.id}` must be a whole number, since a map is made of it."
        raise pack_error(entry.at, Code.BAD_MAP, message, f"Write something like `{field}: 3`.")
    return int(value)


def roll_entry(context: BuildContext, parameter: str) -> Entry:
    """Evaluate a parameter that gives an entry. `area` stands in for any that is left out."""
    return context.value(parameter) or required_entry(context, "area")


def map_size(context: BuildContext) -> tuple[int, int]:
    return context.integer("width", 5, 60), context.integer("height", 7, 60)


def position_stats(cells: Sequence[Cell]) -> dict[str, int]:
    """Return the stats that give an area's middle square."""
    (left, top, storey), (right, bottom, _) = cells[0], cells[-1]
    return {"column": (left + right + 1) // 2 + 1, "row": (top + bottom + 1) // 2 + 1, "floor": storey + 1}


def pack_floor(context: BuildContext, width: int, height: int, first: str, last: str) -> Floor:
    """Fill one floor with areas. `first` and `last` name the parameters for those on the south and north edges."""
    south, *middle, north = _band_rows(height)
    start = _edge_area(context, first, width, south, at_top=False)
    goal = _edge_area(context, last, width, north, at_top=True)
    divide = _make_divide(context, width, middle)
    parameter = "area"
    crossings = []
    bands = [_fill_around(context, parameter, start, width, south)]
    for rows in middle:
        if divide and rows == divide.rows:
            crossings = _place_crossings(context, width, rows)
            bands.append(crossings)
            parameter = "far_area"
        else:
            bands.append(_fill(context, parameter, range(width), rows))
    return Floor([*bands, _fill_around(context, parameter, goal, width, north)], start, goal, divide, crossings)


def _band_rows(height: int) -> list[range]:
    """Return the rows of each band, from south to north."""
    count = (height + 1) // (BAND_DEPTH + 1)
    tops = [index * (height + 1) // count for index in range(count + 1)]
    return [range(top, following - 1) for top, following in pairwise(tops)][::-1]


def _edge_area(context: BuildContext, parameter: str, width: int, rows: range, at_top: bool) -> Area:
    entry = roll_entry(context, parameter)
    across = _clamped_width(context, entry, width)
    deep = max(integer_field(context, entry, "height", BAND_DEPTH), len(rows) // 2 + 1)  # it must reach the middle row
    column = f"{parameter}_column"
    choices = width - across + 1
    left = context.integer(column, 1, choices) - 1 if column in context.node else context.chance.below(choices)
    return Area(entry, range(left, left + across), rows[:deep] if at_top else rows[-deep:])


def _clamped_width(context: BuildContext, entry: Entry, maximum: int) -> int:
    """Return an area's width, at least 2. Two squares cannot both face a wall, so it meets one in the next band."""
    return min(max(integer_field(context, entry, "width", BAND_DEPTH), 2), maximum)


def _fill_around(context: BuildContext, parameter: str, fixed: Area, width: int, rows: range) -> list[Area]:
    west, east = range(fixed.columns.start - 1), range(fixed.columns.stop + 1, width)
    return [*_fill(context, parameter, west, rows), fixed, *_fill(context, parameter, east, rows)]


def _fill(context: BuildContext, parameter: str, columns: range, rows: range) -> list[Area]:
    """Fill some columns of a band with areas rolled from a parameter."""
    areas = []
    while columns:
        entry = roll_entry(context, parameter)
        across, deep = area_size(context, entry)
        if across <= len(rows) and (deep > len(rows) or context.chance.below(2) == 0):
            across, deep = deep, across
        if len(columns) - across <= 2:  # too little would be left for another
            across = len(columns)
        areas.append(Area(entry, columns[:across], _pick_rows(context, deep, rows), rows, parameter))
        columns = columns[across + 1 :]
    return areas


def area_size(context: BuildContext, entry: Entry) -> tuple[int, int]:
    across, deep = (max(integer_field(context, entry, field, BAND_DEPTH), 1) for field in ("width", "height"))
    return across, deep


def _pick_rows(context: BuildContext, deep: int, band: range) -> range:
    """Pick an area's rows. They cover the band's middle row, so that a door can join it to the next area."""
    deep = min(deep, len(band))
    middle = len(band) // 2
    top = context.chance.pick(range(max(middle - deep + 1, 0), min(middle, len(band) - deep) + 1))
    return band[top : top + deep]


def refit(context: BuildContext, area: Area, entry: Entry) -> None:
    """Give an area another entry, turned whichever way fits best. It keeps its columns, and so its neighbours."""
    across, deep = area_size(context, entry)
    if abs(deep - len(area.columns)) < abs(across - len(area.columns)):
        deep = across
    area.entry, area.rows = entry, _pick_rows(context, deep, area.band)


def _make_divide(context: BuildContext, width: int, middle: list[range]) -> Area | None:
    entry = context.value("divide")
    if not entry:
        return None
    if not middle:
        fix = f"Make its `height` {3 * BAND_DEPTH + 2} or more."
        raise pack_error(context.node["divide"].at, Code.BAD_MAP, "The map is too short to have a `divide`.", fix)
    return Area(entry, range(width), middle[len(middle) * 2 // 3])


def _place_crossings(context: BuildContext, width: int, rows: range) -> list[Area]:
    entries = context.chance.shuffled(context.value("crossings"))
    if not 1 <= len(entries) <= width // 3:
        message = f"A divide of this width needs from 1 to {width // 3} `crossings`, and it has {len(entries)}."
        at = (context.node["crossings"] or context.node["divide"]).at
        raise pack_error(at, Code.BAD_MAP, message, "List the areas that lead across, as in `crossings: [bridge]`.")
    share = width // len(entries)
    areas = []
    for index, entry in enumerate(entries):
        across = _clamped_width(context, entry, share - 1)
        left = index * share + context.chance.below(share - across)
        areas.append(Area(entry, range(left, left + across), rows))
    return areas


def doorstep_mark(cell: Cell) -> str:
    """Return the mark by which a place of a growing map remembers the square just inside its first door."""
    return f"{cell[0]} {cell[1]}"


def doorstep_of(mark: str) -> Cell | None:
    """Return the square that `doorstep_mark` recorded, if any."""
    x, _, y = mark.partition(" ")
    return (int(x), int(y), 0) if x.isdecimal() and y.isdecimal() else None


class Rect(NamedTuple):
    """A rectangle, with both ends counted."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def around(cells: Sequence[Cell]) -> "Rect":
        return Rect(*cells[0][:2], *cells[-1][:2])

    def cells(self) -> tuple[Cell, ...]:
        return tuple((x, y, 0) for y in range(self.top, self.bottom + 1) for x in range(self.left, self.right + 1))

    def length(self, way: str) -> int:
        return 1 + (self.right - self.left if STEPS[way][0] else self.bottom - self.top)

    def area(self) -> int:
        return self.length("east") * self.length("south")

    def middle(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def extended(self, way: str) -> "Rect":
        east, south, _ = STEPS[way]
        left, top, right, bottom = self
        return Rect(left + min(east, 0), top + min(south, 0), right + max(east, 0), bottom + max(south, 0))

    def touches(self, other: "Rect") -> bool:
        """Return whether there is no square of wall between two rectangles."""
        across = self.left - 1 <= other.right and other.left <= self.right + 1
        return across and self.top - 1 <= other.bottom and other.top <= self.bottom + 1

    def doorsteps(self, way: str) -> list[Cell]:
        """Return the squares just beyond one wall, from the middle outward."""
        cells = self.cells()
        inside = set(cells)
        along = [step(step(cell, way), way) for cell in cells if step(cell, way) not in inside]
        return sorted(along, key=lambda cell: abs(2 * along.index(cell) - len(along) + 1))
