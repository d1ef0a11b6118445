"""Opening doors between the areas of each floor, so that the goal can always be reached."""

from itertools import pairwise

from dungeonrules import limits
from dungeonrules.language.builtin import OPPOSITE
from dungeonrules.language.things import Entry
from dungeonrules.language.values import whole
from dungeonrules.maps.plan import Exit, Layout, Plan, Spot
from dungeonrules.maps.rooms.packing import Area, Floor, below, measure, pack, shuffled
from dungeonrules.problems import Fault, mistake

Sides = dict[Area, dict[str, Area]]  # what lies beyond each side of each area
Doors = dict[Area, dict[str, Entry | None]]  # the sides that have a door, each with the wall that hides it


def generate(plan: Plan) -> Layout:
    width, height, floors = plan.whole("width", 5, 60), plan.whole("height", 7, 60), plan.whole("floors", 1, 10)
    spots: list[Spot] = []
    ordinary: list[Spot] = []
    stairs = 0
    for storey in range(floors):
        floor = pack(plan, width, height, "stairs" if storey else "start", "stairs" if storey < floors - 1 else "goal")
        sides = _sides(plan, floor)
        doors = _open_doors(plan, floor, sides)
        _hide_doors(plan, floor, sides, doors)
        numbers = {area: number for number, area in enumerate(doors, len(spots))}
        for area, ways in doors.items():
            spots.append(_spot(area, storey))
            spots[-1].exits += [Exit(way, numbers[sides[area][way]], ways[way]) for way in OPPOSITE if way in ways]
            if area not in (floor.start, floor.goal) and None in ways.values():
                ordinary.append(spots[-1])
        if storey:
            spots[stairs].exits.append(Exit("up", numbers[floor.start]))
            spots[numbers[floor.start]].exits.append(Exit("down", stairs))
        stairs = numbers[floor.goal]
        if floor.divide:
            spots.append(_spot(floor.divide, storey))
    _scatter(plan, ordinary or spots[:1])
    return Layout(spots, [0])


def _spot(area: Area, storey: int) -> Spot:
    cells = tuple((x, y, storey) for y in area.rows for x in area.columns)
    column, row = (span[len(span) // 2] + 1 for span in (area.columns, area.rows))
    return Spot(area.entry, cells, stats={"column": column, "row": row, "floor": storey + 1})


def _sides(plan: Plan, floor: Floor) -> Sides:
    """Where a door could be: at most one to a side, so that a direction says which. Together they join every band."""
    sides: Sides = {area: {} for band in floor.bands for area in band}
    crossings = floor.crossings

    def join(area: Area, way: str, other: Area) -> None:
        if way not in sides[area] and OPPOSITE[way] not in sides[other]:
            sides[area][way], sides[other][OPPOSITE[way]] = other, area

    for band in floor.bands:
        for west, east in pairwise(band) if band is not crossings else ():
            join(west, "east", east)
    for lower, upper in pairwise(floor.bands):
        facing = [(south, north) for south in lower for north in upper if _overlap(south.columns, north.columns)]
        # The first crossing has first pick on both banks, so one at least leads right across.
        for south, north in sorted(shuffled(plan, facing), key=lambda pair: not set(pair) & set(crossings[:1])):
            join(south, "north", north)
    return sides


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _open_doors(plan: Plan, floor: Floor, sides: Sides) -> Doors:
    """Outward from the start, each area opens as many doors as its `exits` asks. What is never reached stays rock."""
    doors: Doors = {floor.start: {}}
    waiting, steps = [floor.start], _steps_to(floor.goal, sides)

    def open_door(area: Area, way: str) -> None:
        other = sides[area][way]
        if other not in doors:
            doors[other] = {}
            waiting.append(other)
        doors[area][way] = doors[other][OPPOSITE[way]] = None

    while waiting:
        area = waiting.pop(0)
        wanted = measure(plan, area.entry, "exits", 2) + (area is not floor.start) - len(doors[area])
        for way in shuffled(plan, [way for way in sides[area] if way not in doors[area]])[: max(wanted, 0)]:
            open_door(area, way)
        if not waiting and floor.goal not in doors:
            nearest = min(doors, key=steps.__getitem__)
            open_door(nearest, next(way for way, other in sides[nearest].items() if steps[other] < steps[nearest]))
    return doors


def _steps_to(goal: Area, sides: Sides) -> dict[Area, int]:
    steps, frontier = {goal: 0}, [goal]
    for area in frontier:
        for other in sides[area].values():
            if other not in steps:
                steps[other] = steps[area] + 1
                frontier.append(other)
    return steps


def _hide_doors(plan: Plan, floor: Floor, sides: Sides, doors: Doors) -> None:
    count = plan.whole("hidden_doors", 0, 100)
    shut = [(area, way) for area in doors for way in sides[area] if way not in doors[area]]
    once_each = [(area, way) for area, way in shut if way in ("north", "east") or sides[area][way] not in doors]
    for area, way in shuffled(plan, once_each)[:count]:
        other, wall = sides[area][way], plan.value("hidden_door")
        if wall is None:
            fix = "Add `hidden_door:` with the entry that stands in each."
            raise mistake(plan.node["hidden_doors"].at, Fault.BAD_MAP, "Nothing hides these doors.", fix)
        if other not in doors and other not in floor.crossings:
            other.entry = plan.value("hidden_area") or other.entry
        doors[area][way] = doors.setdefault(other, {})[OPPOSITE[way]] = wall


def _scatter(plan: Plan, spots: list[Spot]) -> None:
    total = 0
    for entry, number in plan.value("scatter").items():
        place = plan.node["scatter"][entry.id].at
        count = whole(number, place)
        total += count
        if count < 0 or total > limits.HELD:
            message = f"A map can scatter from 0 to {limits.HELD:,} things in all."
            raise mistake(place, Fault.BAD_MAP, message, "Change this number.")
        for _ in range(count):
            spots[below(plan, len(spots))].holds.append(entry)
