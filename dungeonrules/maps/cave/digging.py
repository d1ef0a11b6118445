"""Digging a cave at random: spread out a seed for each section, tunnel between them, then hollow each one out.

The tunnels come first and are never filled in, so the cave is always in one piece, and so is each section.
"""

from collections import Counter
from itertools import combinations

from dungeonrules.language.things import Entry
from dungeonrules.maps.cave.floor import Floor, Point, around, beside, flood
from dungeonrules.maps.cave.furnishing import MOST, furnish, pick
from dungeonrules.maps.plan import Plan
from dungeonrules.problems import Fault, mistake

TRIES = 12  # for each seed: more spreads them more evenly


def dig(plan: Plan) -> Floor:
    width, height = plan.whole("width", 5, 100), plan.whole("height", 5, 50)
    rock = [(x, y) for y in range(1, height - 1) for x in range(1, width - 1)]
    seeds = _seeds(plan, rock, plan.whole("section_count", 1, min(MOST, len(rock) // 4)))
    tunnels = {*seeds, *(point for pair in _pairs_to_join(plan, seeds) for point in _tunnel(plan, *pair))}
    owners = {point: seed for point, (_, seed) in flood(seeds, tunnels).items()}
    _hollow_out(plan, owners, set(rock), len(rock) * plan.whole("floor_percent", 1, 100) // 100)
    _fill_crannies(owners, tunnels)
    entries = dict(zip(seeds, _deal(plan, len(seeds)), strict=True))
    return furnish(plan, {point: entries[owners[point]] for point in rock if point in owners})


def _gap(one: Point, other: Point) -> int:
    """The distance, squared."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _seeds(plan: Plan, rock: list[Point], count: int) -> list[Point]:
    free, seeds = list(rock), list[Point]()
    for _ in range(count):
        tries = [pick(plan, free) for _ in range(TRIES)]
        seeds.append(max(tries, key=lambda point: min((_gap(point, seed) for seed in seeds), default=0)))
        free.remove(seeds[-1])
    return seeds


def _pairs_to_join(plan: Plan, seeds: list[Point]) -> list[tuple[Point, Point]]:
    """Short tunnels that thread the seeds on one string, which makes for a long walk; then the shortest for loops."""
    group, tunnels = {seed: seed for seed in seeds}, Counter[Point]()
    needed, spare = [], []
    for one, other in sorted(combinations(seeds, 2), key=lambda pair: _gap(*pair)):
        if group[one] == group[other] or 2 in (tunnels[one], tunnels[other]):
            spare.append((one, other))
        else:
            needed.append((one, other))
            tunnels.update((one, other))
            group = {seed: group[one] if leader == group[other] else leader for seed, leader in group.items()}
    return needed + spare[: plan.whole("loops", 0, MOST)]


def _tunnel(plan: Plan, start: Point, end: Point) -> list[Point]:
    """A crooked line, each step of which comes closer."""
    path = [start]
    while path[-1] != end:
        x, y = path[-1]
        across, down = end[0] - x, end[1] - y
        if plan.random() * (abs(across) + abs(down)) < abs(across):
            path.append((x + across // abs(across), y))
        else:
            path.append((x, y + down // abs(down)))
    return path


def _hollow_out(plan: Plan, owners: dict[Point, Point], rock: set[Point], size: int) -> None:
    """Sections take turns to grow. Rock stays between them, except where a tunnel passes from one to another."""
    borders = [
        point for point in owners if any(owners.get(side, owners[point]) != owners[point] for side in beside(point))
    ]
    mouths = {near for point in borders for near in around(point)}
    # A cell is listed once for each side of it that is dug, so hollows fill in and the walls come out rounded.
    faces: dict[Point, list[Point]] = {}
    for point, seed in owners.items():
        faces.setdefault(seed, []).extend(beside(point))
    while faces and len(owners) < size:
        for seed, face in list(faces.items()):
            point = face.pop(int(plan.random() * len(face)))
            apart = point in mouths or all(owners.get(near, seed) == seed for near in around(point))
            if apart and point in rock and point not in owners:
                owners[point] = seed
                face += beside(point)
            if not face:
                del faces[seed]


def _fill_crannies(owners: dict[Point, Point], tunnels: set[Point]) -> None:
    """Dead ends one cell wide are fiddly to stride into, and look like mistakes."""
    for point in reversed(list(owners)):
        if point not in tunnels and sum(side in owners for side in beside(point)) == 1:
            del owners[point]


def _deal(plan: Plan, count: int) -> list[Entry]:
    entries: tuple[Entry, ...] = plan.value("sections")
    if not entries:
        raise mistake(plan.node["sections"].at, Fault.BAD_MAP, "The map has no `sections`.", "List at least one.")
    dealt: list[Entry] = []
    while len(dealt) < count:
        dealt += sorted(entries, key=lambda _: plan.random())
    return dealt[:count]
