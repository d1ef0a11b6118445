"""For `exact_exits`: choosing which area goes where, so that each has the doors that it declares."""

from collections.abc import Iterator, Mapping, Sized

from dungeonrules.interpreter.maps.plan import Plan
from dungeonrules.interpreter.maps.rooms.packing import Area, Floor, entry_for, measure, refit
from dungeonrules.interpreter.model.things import Entry

_REROLLS = 12  # of an area's own `exits`, which may be dice
_REPLACEMENTS = 100  # rolls for another area


def doors_declared(plan: Plan, entry: Entry, has_way_in: bool = True) -> int:
    return max(measure(plan, entry, "exits", 2), 0) + has_way_in


def make_room(plan: Plan, floor: Floor, sides: Mapping[Area, Sized]) -> dict[Area, int]:
    """The doors that each area wants. One with too few neighbours changes places with one that has some to spare."""
    wanted = {area: doors_declared(plan, area.entry, area is not floor.start) for area in sides}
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
            refit(plan, area, roomy)
            refit(plan, other, cramped)
            wanted[area], wanted[other] = wanted[other], wanted[area]
    return wanted


def replace_misfits(plan: Plan, wanted: Mapping[Area, int], doors: Mapping[Area, Sized]) -> None:
    """An area with the wrong number of doors is rolled again until it declares what it has, if it ever does."""
    hopeless: set[tuple[str, int]] = set()  # a parameter, and a number of doors that it did not come up with
    for area, ways in doors.items():
        if not area.rolled_from or len(ways) == wanted[area] or (area.rolled_from, len(ways)) in hopeless:
            continue
        fitting = (entry for entry in _candidates(plan, area) if doors_declared(plan, entry) == len(ways))
        entry = next(fitting, None)
        if entry is None:
            hopeless.add((area.rolled_from, len(ways)))
        elif entry is not area.entry:
            refit(plan, area, entry)


def _candidates(plan: Plan, area: Area) -> Iterator[Entry]:
    yield from [area.entry] * _REROLLS
    for _ in range(_REPLACEMENTS):
        yield entry_for(plan, area.rolled_from)
