"""Functions of maps. They know only exits, so they serve every shape."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from dungeonrules import limits
from dungeonrules.language.builtin import BEARINGS, DIRECTION, DIRECTION_KIND, DIRECTIONS, OPPOSITE
from dungeonrules.language.functions.registry import function
from dungeonrules.language.runtime import Run, spend
from dungeonrules.language.things import CONTENTS, EXITS, HOLDER, Thing
from dungeonrules.language.types import ANY, LIST, NUMBER, THING, Type, list_of, type_of
from dungeonrules.language.values import Number
from dungeonrules.problems import Fault, Position, mistake


def standing(wall: Thing | None) -> Thing | None:
    """A wall that has been removed stays in its exit, but is nowhere."""
    return wall if wall and wall.stats[HOLDER] else None


def _exit(spot: Thing | None, way: str) -> tuple[Thing | None, Thing | None]:
    for direction, beyond, wall in spot.stats.get(EXITS, ()) if spot else ():
        if direction == way:
            return beyond, standing(wall)
    return None, None


def _through(spot: Thing | None, way: str) -> Thing | None:
    beyond, wall = _exit(spot, way)
    return None if wall else beyond


def _way(direction: Any, at: Position) -> str:
    if not isinstance(direction, Thing) or direction.entry.kind is not DIRECTION_KIND:
        message = f"This needs a direction, but it came to {type_of(direction)}."
        raise mistake(at, Fault.WRONG_TYPE, message, "Give one such as `north`.")
    return direction.entry.id


@function("holder(thing)", THING, gives=THING, peeks=True)
def holder(run: Run, at: Position, thing: Thing | None) -> Any:
    """What it is in, or `none` once it has been removed."""
    return thing.stats[HOLDER] if thing else None


@function("opposite(direction)", DIRECTION, gives=DIRECTION)
def opposite(run: Run, at: Position, direction: Thing | None) -> Thing | None:
    """The other way."""
    return DIRECTIONS[OPPOSITE[_way(direction, at)]] if direction else None


@function("beyond(place, direction)", THING, DIRECTION, gives=THING)
def beyond(run: Run, at: Position, spot: Thing | None, direction: Thing) -> Thing | None:
    """The place that an exit leads to, walled off or not; `none` if there is no exit that way."""
    return _exit(spot, _way(direction, at))[0]


@function("wall(place, direction)", THING, DIRECTION, gives=THING)
def wall(run: Run, at: Position, spot: Thing | None, direction: Thing) -> Thing | None:
    """The wall or door that stands in an exit, or `none`."""
    return _exit(spot, _way(direction, at))[1]


@function("line(place, heading, length?)", THING, ANY, NUMBER, gives=list_of(THING))
def line(run: Run, at: Position, spot: Thing | None, heading: Any, length: Number = limits.PLACES) -> tuple[Thing, ...]:
    """The places in a straight line from there, up to the first wall. The heading is a direction, or degrees."""
    if not isinstance(heading, int | Fraction):
        heading = BEARINGS.get(_way(heading, at), heading)
    path: list[Thing] = []
    for ways in _strokes(heading, min(length, limits.PLACES)):
        # A diagonal step may go round its corner on either side.
        spot = _walk(spot, ways) or _walk(spot, ways[::-1])
        if spot is None:
            break
        path.append(spot)
    spend(run, 10 * len(path), at)
    return tuple(path)


def _walk(spot: Thing | None, ways: list[str]) -> Thing | None:
    for way in ways:
        spot = _through(spot, way)
    return spot


def _strokes(heading: Any, length: Number) -> Iterator[list[str]]:
    """The compass steps that keep closest to a bearing, one cell at a time."""
    if isinstance(heading, Thing):  # up or down
        yield from ([heading.entry.id] for _ in range(int(length)))
        return
    east, north = math.sin(math.radians(heading % 360)), math.cos(math.radians(heading % 360))
    longer = max(abs(east), abs(north))
    axes = (
        ("east" if east > 0 else "west", abs(east) / longer),
        ("north" if north > 0 else "south", abs(north) / longer),
    )

    def cells(distance: float) -> int:
        return math.floor(round(distance, 9) + 0.5)  # rounded first, so that every machine agrees

    for step in range(cells(length * longer)):
        yield [way for way, rate in axes if cells((step + 1) * rate) > cells(step * rate)]


@function("distance(place, place)", THING, THING, gives=NUMBER)
def distance(run: Run, at: Position, start: Thing | None, goal: Thing | None) -> int:
    """The fewest exits between two places, through no wall; 9999 if there is no way."""
    layout = run.map.stats[CONTENTS]  # a new tuple whenever a wall comes or goes
    if run.memo.get("layout") is not layout:
        run.memo.update(layout=layout, distances={})
    if goal not in run.memo["distances"]:
        spend(run, len(layout), at)
        steps, frontier = {goal: 0}, [goal] if goal else []
        for spot in frontier:
            for _, onward, barrier in spot.stats.get(EXITS, ()):
                if onward and onward not in steps and not standing(barrier):
                    steps[onward] = steps[spot] + 1
                    frontier.append(onward)
        run.memo["distances"][goal] = steps
    return int(run.memo["distances"][goal].get(start, 9999))


@function("exits(place)", THING, gives=list_of(DIRECTION))
def exits(run: Run, at: Position, spot: Thing | None) -> tuple[Thing, ...]:
    """The directions in which it has an exit with no wall."""
    return tuple(DIRECTIONS[way] for way, _, wall in (spot.stats.get(EXITS, ()) if spot else ()) if not standing(wall))


def _spread(run: Run, at: Position, start: Thing | None, through: tuple[Any, ...] | None) -> dict[Thing, Thing]:
    """Each place that can be walked to, nearest first, with the place before it."""
    allowed, before, frontier = set(through or ()), {}, [start] if start else []
    for spot in frontier:
        for _, onward, barrier in spot.stats.get(EXITS, ()):
            new = onward is not start and onward not in before
            if new and not standing(barrier) and (through is None or onward in allowed):
                before[onward] = spot
                frontier.append(onward)
    spend(run, len(allowed) + 4 * len(frontier), at)
    return before


@function("reachable(place, through?)", THING, LIST, gives=list_of(THING))
def reachable(run: Run, at: Position, start: Thing | None, through: tuple[Any, ...] | None = None) -> tuple[Thing, ...]:
    """The other places that can be walked to, nearest first. Given a list, the walk keeps to those places."""
    return tuple(_spread(run, at, start, through))


@function("route(place, goal, through?)", THING, THING, LIST, gives=list_of(THING))
def route(
    run: Run, at: Position, start: Thing | None, goal: Thing | None, through: tuple[Any, ...] | None = None
) -> tuple[Thing, ...]:
    """The places entered on a shortest walk to the goal; none if there is no way. Given a list, it keeps to those."""
    before, path = _spread(run, at, start, through), []
    while goal in before:
        path.append(goal)
        goal = before[goal]
    return tuple(reversed(path))


def _same_list(types: list[Type]) -> Type:
    return types[0]


@function("everywhere(kind)", LIST, gives=_same_list, peeks=True)
def everywhere(run: Run, at: Position, entries: tuple[Any, ...]) -> tuple[Thing, ...]:
    """Every thing of that kind (or of those entries) that is on the map or in one of its places."""
    spots = run.map.stats[CONTENTS]
    things = [*spots, *(thing for spot in spots for thing in spot.stats[CONTENTS])]
    spend(run, len(things) + len(entries), at)
    wanted = set(entries)
    return tuple(thing for thing in things if thing.entry in wanted)
