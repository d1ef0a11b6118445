"""A cave in words, for someone who cannot see its picture: where they are, and the way to everything on it."""

from collections.abc import Container
from itertools import groupby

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
    in_reach = sorted((each for each in sight.things + others if each[0] in walk), key=lambda each: walk[each[0]][0])
    for point, look in in_reach[:MOST_THINGS]:
        legs = _route(sight.here, point, sight.sections)
        way = ", ".join(f"{way} {cells}" for way, cells in legs[:LEGS]) + " and on" * (len(legs) > LEGS)
        total = sum(cells for _, cells in legs)
        sentences.append(f"{capital(look.name)}: " + (f"{total} away, by {way}." if legs else "here."))
    return " ".join(sentences)


def _route(start: Point, end: Point, floor: Container[Point]) -> list[tuple[str, int]]:
    """A shortest way, as directions and the cells to go in each."""
    left, (x, y), ways = flood([end], floor), start, []
    while (x, y) != end:
        _, way = min(
            (left[x + east, y + south][0], way)
            for way, (east, south) in ROSE.items()
            if (x + east, y + south) in left and ((x + east, y) in left or (x, y + south) in left)
        )
        x, y = x + ROSE[way][0], y + ROSE[way][1]
        ways.append(way)
    return [(way, len(list(steps))) for way, steps in groupby(ways)]
