"""A cave in words, for someone who cannot see its picture: where they are, and the way to everything on it."""

from collections.abc import Container

from dungeonrules.language.things import capital
from dungeonrules.maps.cave.floor import ROSE, Point, flood
from dungeonrules.maps.cave.sight import Sight

LEGS = 3  # of each route
MOST_THINGS = 8


def describe(sight: Sight) -> str:
    if sight.here is None:
        return ""
    section, walk = sight.sections[sight.here], flood([sight.here], sight.sections)
    sentences = [f"You are in {section.name}{f' ({section.symbol})' * bool(section.symbol)}."]
    others = [marker for seat, marker in sight.players.items() if seat != sight.seat]
    in_reach = [(point, look) for point, look in sight.things + others if point in walk]
    in_reach.sort(key=lambda each: (each[0] == sight.start, walk[each[0]][0]))  # the way back matters least
    for point, look in in_reach[:MOST_THINGS]:
        legs = _route(sight.here, point, sight.sections)
        way = ", ".join(f"{way} {cells}" for way, cells in legs[:LEGS]) + " and on" * (len(legs) > LEGS)
        total = sum(cells for _, cells in legs)
        sentences.append(f"{capital(look.name)}: " + (f"{total} away, by {way}." if legs else "here."))
    return " ".join(sentences)


def _route(start: Point, end: Point, floor: Container[Point]) -> list[tuple[str, int]]:
    """A shortest way, as directions and the cells to go in each. Long legs are easier to follow, so they come first."""
    left = {point: steps for point, (steps, _) in flood([end], floor).items()}
    legs, point = [], start
    while point != end:
        runs = {way: run for way in ROSE if (run := _straight_on(point, ROSE[way], left))}
        way = max(runs, key=lambda way: (len(runs[way]), -left[runs[way][-1]]))
        legs.append((way, len(runs[way])))
        point = runs[way][-1]
    return legs


def _straight_on(start: Point, step: Point, left: dict[Point, int]) -> list[Point]:
    """The cells in one direction, for as long as they lie on a shortest way."""
    (x, y), (east, south), run = start, step, []
    while left.get((x + east, y + south)) == left[x, y] - abs(east) - abs(south):
        if (x + east, y) not in left and (x, y + south) not in left:
            break  # two cells that touch only at a corner
        x, y = x + east, y + south
        run.append((x, y))
    return run
