"""Choosing where in a cave the entrance, the goals and other things go."""

from collections.abc import Sequence

from dungeonrules.language.things import Entry
from dungeonrules.language.values import whole
from dungeonrules.maps.cave.floor import Floor, Point, flood
from dungeonrules.maps.plan import Plan
from dungeonrules.problems import Fault, mistake

MOST = 50  # sections, loops, goals or scattered things


def pick(plan: Plan, points: Sequence[Point]) -> Point:
    return points[int(plan.random() * len(points))]


def furnish(plan: Plan, sections: dict[Point, Entry]) -> Floor:
    """The entrance is at one far end, and each goal is as far as can be from all before it."""

    def furthest(sources: Sequence[Point]) -> Point:
        return list(flood(sources, sections))[-1]

    start = furthest([pick(plan, list(sections))])
    holds = {start: list(plan.value("entrance"))}
    for entry in _counted(plan, "goals", 1, len(sections) - 1):
        holds[furthest(list(holds))] = [entry]
    return Floor(sections, holds, start)


def scatter(plan: Plan, floor: Floor) -> None:
    """Each goes on an empty cell. Where a drawing has placed one of a sort, no more are added."""
    placed = {entry for entries in floor.holds.values() for entry in entries}
    empty = [point for point in floor.sections if point != floor.start and not floor.holds.get(point)]
    for entry in _counted(plan, "scattered", 0, len(empty)):
        if entry not in placed:
            empty.remove(point := pick(plan, empty))
            floor.holds[point] = [entry]


def _counted(plan: Plan, option: str, least: int, room: int) -> list[Entry]:
    place = plan.node[option].at
    counts = {entry: whole(count, place) for entry, count in plan.value(option).items()}
    total, most = sum(counts.values()), min(MOST, room)
    if counts and (min(counts.values()) < 0 or not least <= total <= most):
        asked = " and ".join(f"{count} of `{entry.id}`" for entry, count in counts.items())
        message = f"The map's `{option}` came to {asked}, and this cave takes from {least} to {most} in all."
        raise mistake(place, Fault.BAD_MAP, message, "Change the number, or make the cave bigger.")
    return [entry for entry, count in counts.items() for _ in range(count)]
