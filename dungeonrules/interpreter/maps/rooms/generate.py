"""Making a whole `rooms` map: pack each floor, then open doors so that the goal can always be reached."""

from collections.abc import Callable
from itertools import chain, pairwise

from dungeonrules import limits
from dungeonrules.interpreter.graphs import breadth_first, distances
from dungeonrules.interpreter.maps.board import Board, Spot, edge
from dungeonrules.interpreter.maps.rooms.areas import (
    Area,
    Floor,
    integer_field,
    map_size,
    pack_floor,
    position_stats,
    refit,
    roll_entry,
)
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.model.numbers import require_integer
from dungeonrules.interpreter.model.things import OPPOSITE, Entry
from dungeonrules.problems import Code, pack_error

_REROLLS = 12  # of an area's own `exits`, which may be dice
_REPLACEMENTS = 100  # rolls for another area

Sides = dict[Area, dict[str, Area]]  # what lies beyond each side of each area
Doors = dict[Area, dict[str, Entry | None]]  # the sides that have a door, each with the wall that hides it


def generate(context: BuildContext) -> Board:
    width, height = map_size(context)
    floors = context.integer("floors", 1, 10)
    open_doors = _exact_doors if context.value("exact_exits") else _loose_doors
    board = Board()
    ordinary: list[Spot] = []  # not an end, the stairs or hidden
    below: Spot | None = None  # the foot of the stairs
    for storey in range(floors):
        first = "stairs" if storey else "start"
        last = "stairs" if storey < floors - 1 else "goal"
        floor = pack_floor(context, width, height, first, last)
        sides = _possible_doors(context, floor)
        doors = open_doors(context, floor, sides)
        _hide_doors(context, floor, sides, doors)
        spots = _add_floor(board, storey, sides, doors)
        if floor.divide:
            _add_area(board, floor.divide, storey)
        for area, spot in spots.items():
            if area not in (floor.start, floor.goal) and None in doors[area].values():
                ordinary.append(spot)
        start = spots[floor.start]
        if below:
            below.exits["up"], start.exits["down"] = start.cell, below.cell
        else:
            board.starts.append(start.cell)
        below = spots[floor.goal]
    _scatter(context, ordinary or [board.spots[board.starts[0]]])
    return board


def _add_floor(board: Board, storey: int, sides: Sides, doors: Doors) -> dict[Area, Spot]:
    spots = {area: _add_area(board, area, storey) for area in doors}
    for area, spot in spots.items():
        for way in OPPOSITE:
            if way in doors[area]:
                spot.exits[way] = beyond = spots[sides[area][way]].cell
                if wall := doors[area][way]:
                    board.walls[edge(spot.cell, beyond)] = wall
    return spots


def _add_area(board: Board, area: Area, storey: int) -> Spot:
    """Add an area as a spot. Crossings lie over the divide, but never over its last cell, which is its key."""
    spot = board.add(area.entry, *[(x, y, storey) for y in area.rows for x in area.columns])
    spot.stats = position_stats(spot.cells)
    return spot


def _possible_doors(context: BuildContext, floor: Floor) -> Sides:
    """Return where doors could join every band: at most one to a side, so that a direction says which."""
    sides: Sides = {area: {} for band in floor.bands for area in band}

    def join(area: Area, way: str, other: Area) -> None:
        if way not in sides[area] and OPPOSITE[way] not in sides[other]:
            sides[area][way], sides[other][OPPOSITE[way]] = other, area

    for band in floor.bands:
        if band is not floor.crossings:
            for west, east in pairwise(band):
                join(west, "east", east)
    for lower, upper in pairwise(floor.bands):
        facing = [(south, north) for south in lower for north in upper if _overlap(south.columns, north.columns)]
        facing = context.chance.shuffled(facing)
        # The first crossing has first pick on both banks, so one at least leads right across.
        facing.sort(key=lambda pair: set(pair).isdisjoint(floor.crossings[:1]))
        for south, north in facing:
            join(south, "north", north)
    return sides


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _loose_doors(context: BuildContext, floor: Floor, sides: Sides) -> Doors:
    """Open doors at random until each area has what it declares. Its neighbours may open more into it."""

    def choose(area: Area, doors: Doors) -> list[str]:
        lacking = _declared_doors(context, area.entry, area is not floor.start) - len(doors[area])
        shut = context.chance.shuffled(way for way in sides[area] if way not in doors[area])
        return shut[: max(lacking, 0)]

    return _open_doors(floor, sides, choose)


def _exact_doors(context: BuildContext, floor: Floor, sides: Sides) -> Doors:
    """Open doors first to the neighbours that need them most, then replace each area whose count is wrong."""
    wanted = _swap_cramped_areas(context, floor, sides)

    def choose(area: Area, doors: Doors) -> list[str]:
        def lacking(other: Area) -> int:
            return wanted[other] - len(doors.get(other, ()))

        def need(way: str) -> tuple[bool, int]:
            other = sides[area][way]
            return lacking(other) > 0, wanted[other] - len(sides[other])

        shut = {way: other for way, other in sides[area].items() if way not in doors[area]}
        allowed = [way for way, other in shut.items() if other.rolled_from or lacking(other) > 0]
        return sorted(context.chance.shuffled(allowed), key=need, reverse=True)[: max(lacking(area), 0)]

    doors = _open_doors(floor, sides, choose)
    _replace_misfits(context, wanted, doors)
    return doors


def _open_doors(floor: Floor, sides: Sides, choose: Callable[[Area, Doors], list[str]]) -> Doors:
    """Open doors outward from the start, and on to the goal if they run out. What is never reached stays rock."""
    doors: Doors = {floor.start: {}}
    waiting = [floor.start]
    steps = distances(breadth_first([floor.goal], lambda area: sides[area].values()))

    def open_door(area: Area, way: str) -> None:
        other = sides[area][way]
        if other not in doors:
            doors[other] = {}
            waiting.append(other)
        doors[area][way] = doors[other][OPPOSITE[way]] = None

    while waiting:
        area = waiting.pop(0)
        for way in choose(area, doors):
            open_door(area, way)
        if not waiting and floor.goal not in doors:
            nearest = min(doors, key=steps.__getitem__)
            onward = [way for way, other in sides[nearest].items() if steps[other] < steps[nearest]]
            open_door(nearest, onward[0])
    return doors


def _hide_doors(context: BuildContext, floor: Floor, sides: Sides, doors: Doors) -> None:
    count = context.integer("hidden_doors", 0, 100)
    shut = [(area, way) for area in doors for way in sides[area] if way not in doors[area]]
    once_each = [(area, way) for area, way in shut if way in ("north", "east") or sides[area][way] not in doors]
    for area, way in context.chance.shuffled(once_each)[:count]:
        other = sides[area][way]
        wall = context.value("hidden_door")
        if wall is None:
            fix = "Add `hidden_door:` with the entry that stands in each."
            raise pack_error(context.node["hidden_doors"].at, Code.BAD_MAP, "Nothing hides these doors.", fix)
        if other not in doors and other not in floor.crossings:
            other.entry = context.value("hidden_area") or other.entry
        doors[area][way] = doors.setdefault(other, {})[OPPOSITE[way]] = wall


def _scatter(context: BuildContext, spots: list[Spot]) -> None:
    total = 0
    for entry, number in context.value("scatter").items():
        at = context.node["scatter"][entry.id].at
        count = require_integer(number, at)
        total += count
        if count < 0 or total > limits.CONTENTS:
            message = f"A map can scatter from 0 to {limits.CONTENTS:,} things in all."
            raise pack_error(at, Code.BAD_MAP, message, "Change this number.")
        for _ in range(count):
            context.chance.pick(spots).holds.append(entry)


def _declared_doors(context: BuildContext, entry: Entry, has_way_in: bool = True) -> int:
    return max(integer_field(context, entry, "exits", 2), 0) + has_way_in


def _swap_cramped_areas(context: BuildContext, floor: Floor, sides: Sides) -> dict[Area, int]:
    """Swap each area that has too few neighbours with one that has some to spare. Return the doors each wants."""
    wanted = {area: _declared_doors(context, area.entry, area is not floor.start) for area in sides}
    movable = [area for area in sides if area.rolled_from]
    for area in movable:
        if wanted[area] <= len(sides[area]):
            continue
        partners = [
            other
            for other in movable
            if other.rolled_from == area.rolled_from
            and wanted[area] <= len(sides[other])
            and wanted[other] <= len(sides[area])
        ]
        if partners:
            other = min(partners, key=lambda other: abs(len(other.columns) - len(area.columns)))
            cramped, roomy = area.entry, other.entry
            refit(context, area, roomy)
            refit(context, other, cramped)
            wanted[area], wanted[other] = wanted[other], wanted[area]
    return wanted


def _replace_misfits(context: BuildContext, wanted: dict[Area, int], doors: Doors) -> None:
    """Roll an area with the wrong number of doors again, until it declares what it has, if it ever does."""
    hopeless: set[tuple[str, int]] = set()  # a parameter, and a number of doors that it did not come up with
    for area, ways in doors.items():
        if not area.rolled_from or len(ways) == wanted[area] or (area.rolled_from, len(ways)) in hopeless:
            continue
        replacements = (roll_entry(context, area.rolled_from) for _ in range(_REPLACEMENTS))
        candidates = chain([area.entry] * _REROLLS, replacements)
        fitting = (entry for entry in candidates if _declared_doors(context, entry) == len(ways))
        entry = next(fitting, None)
        if entry is None:
            hopeless.add((area.rolled_from, len(ways)))
        elif entry is not area.entry:
            refit(context, area, entry)
