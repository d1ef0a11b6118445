"""A cave's floor as a grid: what digging and reading a drawing both make."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from dungeonrules.language.things import Entry
from dungeonrules.maps.plan import Exit, Layout, Spot

Point = tuple[int, int]
SIDES = {"west": (-1, 0), "east": (1, 0), "north": (0, -1), "south": (0, 1)}
ROSE = SIDES | {"northwest": (-1, -1), "northeast": (1, -1), "southwest": (-1, 1), "southeast": (1, 1)}


@dataclass
class Floor:
    sections: dict[Point, Entry]
    holds: dict[Point, list[Entry]]
    start: Point


def beside(point: Point) -> list[Point]:
    x, y = point
    return [(x + east, y + south) for east, south in SIDES.values()]


def around(point: Point) -> list[Point]:
    x, y = point
    return [(x + east, y + south) for east, south in ROSE.values()]


def flood(sources: Iterable[Point], floor: Container[Point]) -> dict[Point, tuple[int, Point]]:
    """Each point that can be walked to, nearest first: the steps to it, and the source that is closest."""
    found = {source: (0, source) for source in sources}
    queue = list(found)
    for point in queue:
        steps, source = found[point]
        for onward in beside(point):
            if onward in floor and onward not in found:
                found[onward] = steps + 1, source
                queue.append(onward)
    return found


def patches(points: Iterable[Point]) -> list[list[Point]]:
    """The points, in groups that are joined side to side."""
    left, groups = dict.fromkeys(points), []
    for point in list(left):
        if point in left:
            groups.append(list(flood([point], left)))
            for member in groups[-1]:
                del left[member]
    return groups


def lay_out(floor: Floor, marks: dict[Point, str]) -> Layout:
    index = {point: number for number, point in enumerate(floor.sections)}
    spots = []
    for point, section in floor.sections.items():
        exits = [Exit(way, index[to]) for way, to in zip(SIDES, beside(point), strict=True) if to in index]
        spots.append(Spot(section, ((*point, 0),), exits, floor.holds.get(point, []), mark=marks[point]))
    return Layout(spots, [index[floor.start]])
