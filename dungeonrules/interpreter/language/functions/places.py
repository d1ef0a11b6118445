"""Functions of maps. They go by exits, so they serve every shape; on a board, a walk has costs."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from dungeonrules import limits
from dungeonrules.interpreter.graphs import breadth_first, distances, path_to
from dungeonrules.interpreter.language.functions.boards import (
    NO_WAY,
    allowed,
    cell_on,
    cost_of_walk,
    ends_of_walk,
    ground_of,
    walks,
)
from dungeonrules.interpreter.language.functions.registry import Context, function
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import BEARINGS, DIRECTION, DIRECTION_KIND, DIRECTIONS, OPPOSITE, Thing
from dungeonrules.interpreter.model.types import ANY, LIST, NUMBER, THING, Type, list_of, type_of
from dungeonrules.problems import Code, Position, pack_error

_HEX_WAYS = ("northeast", "east", "southeast", "southwest", "west", "northwest")


def _through(spot: Thing | None, way: str) -> Thing | None:
    exit = spot.exit_by_direction.get(DIRECTIONS[way]) if spot else None
    return exit.beyond if exit and not exit.standing else None


def _onward(spot: Thing) -> Sequence[Thing]:
    return spot.open_neighbours or [beyond for _, beyond, wall in spot.exits if not (wall and wall.holder)]


def _way(direction: Any, at: Position) -> str:
    if not isinstance(direction, Thing) or direction.kind is not DIRECTION_KIND:
        message = f"This needs a direction, but it came to {type_of(direction)}."
        raise pack_error(at, Code.WRONG_TYPE, message, "Give one such as `north`.")
    return direction.entry.id


@function("holder(thing)", THING, gives=THING, peeks=True, wording="the holder of {}")
def holder(thing: Thing | None) -> Thing | None:
    """What it is in, or `none` once it has been removed."""
    return thing.holder if thing else None


@function("opposite(direction)", DIRECTION, gives=DIRECTION, wording="the opposite of {}")
def opposite(runtime: Context, at: Position, direction: Thing | None) -> Thing | None:
    """The other way."""
    return DIRECTIONS[OPPOSITE[_way(direction, at)]] if direction else None


@function("beyond(place, direction)", THING, DIRECTION, gives=THING, wording="the place beyond {} toward {}")
def beyond(runtime: Context, at: Position, spot: Thing | None, direction: Thing) -> Thing | None:
    """The place that an exit leads to, walled off or not; `none` if there is no exit that way."""
    if spot and (exit := spot.exit_by_direction.get(direction)):
        return exit.beyond
    _way(direction, at)
    return None


@function("wall(place, direction)", THING, DIRECTION, gives=THING, wording="the wall of {} toward {}")
def wall(runtime: Context, at: Position, spot: Thing | None, direction: Thing) -> Thing | None:
    """The wall or door that stands in an exit, or `none`."""
    if spot and (exit := spot.exit_by_direction.get(direction)):
        barrier = exit.wall
        return barrier if barrier and barrier.holder else None
    _way(direction, at)
    return None


@function(
    "line(place, heading, length?)",
    THING,
    ANY,
    NUMBER,
    gives=list_of(THING),
    wording=("the places in line from {} toward {}", "the places in line from {} toward {} up to a distance of {}"),
)
def line(
    runtime: Context, at: Position, spot: Thing | None, heading: Any, length: Number = limits.PLACES
) -> tuple[Thing, ...]:
    """The places in a straight line from there, up to the first wall. The heading is a direction, or degrees."""
    if not isinstance(heading, int | Fraction):
        heading = BEARINGS.get(_way(heading, at), heading)
    path: list[Thing] = []
    if ground := ground_of(runtime, at):
        spot = cell_on(ground, spot, at)
        if ground.hexes and not isinstance(heading, Thing):
            heading = DIRECTIONS[_HEX_WAYS[int(heading % 360 // 60)]]
    for ways in _strokes(heading, min(length, limits.PLACES)):
        # A diagonal step may go round its corner on either side.
        spot = _walk(spot, ways) or _walk(spot, ways[::-1])
        if spot is None:
            break
        path.append(spot)
    runtime.fuel.spend(10 * len(path), at)
    return tuple(path)


def _walk(spot: Thing | None, ways: list[str]) -> Thing | None:
    for way in ways:
        spot = _through(spot, way)
    return spot


def _strokes(heading: Any, length: Number) -> Iterator[list[str]]:
    """The compass steps that keep closest to a bearing, one cell at a time."""
    if isinstance(heading, Thing):  # up, down or from hex to hex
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


@function(
    "distance(place, goal, through?)",
    THING,
    THING,
    LIST,
    gives=NUMBER,
    wording=("the distance from {} to {}", "the distance from {} to {} by way of {}"),
)
def distance(
    runtime: Context, at: Position, start: Thing | None, goal: Thing | None, through: tuple[Any, ...] | None = None
) -> Number:
    """The exits on a shortest `route`, or on a board its cost; 9999 if there is no way."""
    if ground := ground_of(runtime, at):
        ends = ends_of_walk(runtime, at, ground, start, goal, through)
        return cost_of_walk(runtime, at, ground, *ends, through) if ends else NO_WAY
    if through is not None:
        return 0 if start is goal else len(route(runtime, at, start, goal, through)) or NO_WAY
    if goal and start is not goal and start in _onward(goal):
        return 1
    world, layout = runtime.world, runtime.world.map.contents  # a new tuple whenever a wall comes or goes
    if world.map_cache[0] is not layout:
        world.map_cache = layout, {}
    known = world.map_cache[1]
    if goal not in known:
        known[goal] = distances(breadth_first([goal], _onward)) if goal else {None: 0}
    paid = runtime.fuel.searches.distances
    if paid.get(goal) is not layout:  # once an action, whether or not it was known before
        paid[goal] = layout
        runtime.fuel.spend(len(layout), at)
    return int(known[goal].get(start, NO_WAY))


@function("exits(place)", THING, gives=list_of(DIRECTION), wording="the open exits of {}")
def exits(spot: Thing | None) -> tuple[Thing, ...]:
    """The directions in which it has an exit with no wall."""
    if spot and spot.open_neighbours:
        return tuple(spot.exit_by_direction)
    return tuple([way for way, exit in spot.exit_by_direction.items() if not exit.standing]) if spot else ()


def _spread(runtime: Context, at: Position, start: Thing | None, through: tuple[Any, ...] | None) -> dict[Thing, Thing]:
    """Each place that can be walked to, nearest first, with the place before it."""
    flooded = breadth_first([start] if start else [], _onward, None if through is None else set(through))
    runtime.fuel.spend(len(through or ()) + 4 * len(flooded), at)
    return flooded


@function(
    "reachable(place, through?)",
    THING,
    LIST,
    gives=list_of(THING),
    wording=("the places in reach of {}", "the places in reach of {} by way of {}"),
)
def reachable(
    runtime: Context, at: Position, start: Thing | None, through: tuple[Any, ...] | None = None
) -> tuple[Thing, ...]:
    """The other places that can be walked to, nearest first. Given a list, the walk keeps to those places."""
    if (ground := ground_of(runtime, at)) and (cell := cell_on(ground, start, at)):
        reached, open_cells = list(walks(runtime, at, ground, cell, through).before)[1:], allowed(runtime, at, through)
        runtime.fuel.spend(len(reached), at)
        return tuple(place for place in reached if open_cells is None or place in open_cells)
    return tuple(_spread(runtime, at, start, through))[1:]


@function(
    "route(place, goal, through?)",
    THING,
    THING,
    LIST,
    gives=list_of(THING),
    wording=("the route from {} to {}", "the route from {} to {} by way of {}"),
)
def route(
    runtime: Context, at: Position, start: Thing | None, goal: Thing | None, through: tuple[Any, ...] | None = None
) -> tuple[Thing, ...]:
    """The places entered on a shortest walk to the goal; none if there is no way. Given a list, it keeps to those."""
    if ground := ground_of(runtime, at):
        ends = ends_of_walk(runtime, at, ground, start, goal, through)
        path = path_to(ends[1], walks(runtime, at, ground, ends[0], through).before) if ends else []
        runtime.fuel.spend(len(path), at)
        return tuple(path)
    flooded = _spread(runtime, at, start, through)
    return tuple(path_to(goal, flooded)) if goal else ()


def _same_list(types: list[Type]) -> Type:
    return types[0]


@function("everywhere(kind)", LIST, gives=_same_list, peeks=True, wording="all on the map that are {}")
def everywhere(runtime: Context, at: Position, entries: tuple[Any, ...]) -> tuple[Thing, ...]:
    """Every thing of that kind (or of those entries) that is on the map or in one of its places."""
    spots = runtime.world.map.contents
    things = [*spots, *(thing for spot in spots for thing in spot.contents)]
    runtime.fuel.spend(len(things) + len(entries), at)
    wanted = set(entries)
    return tuple(thing for thing in things if thing.entry in wanted)
