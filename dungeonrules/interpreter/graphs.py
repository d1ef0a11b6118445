"""The one way to find what leads where: on a built map, or on a board that is still being laid out."""

from collections.abc import Callable, Container, Iterable
from heapq import heappop, heappush
from typing import TypeVar

T = TypeVar("T")


def breadth_first(
    starts: Iterable[T], onward: Callable[[T], Iterable[T]], within: Container[T] | None = None
) -> dict[T, T]:
    """All that can be reached, nearest first, each with the one before it. A start comes from itself."""
    before = {start: start for start in starts}
    frontier = list(before)
    for spot in frontier:
        for beyond in onward(spot):
            if beyond not in before and (within is None or beyond in within):
                before[beyond] = spot
                frontier.append(beyond)
    return before


def cheapest_paths(start: T, onward: Callable[[T], Iterable[tuple[T, int]]]) -> tuple[dict[T, T], dict[T, int]]:
    """A flood whose steps have costs: the one before each, and the cost of getting there. Both are cheapest first."""
    before: dict[T, T] = {}
    costs: dict[T, int] = {}
    best, waiting, met = {start: 0}, [(0, 0, start, start)], 0
    while waiting:
        cost, _, spot, source = heappop(waiting)
        if spot in costs:
            continue
        before[spot], costs[spot] = source, cost
        for beyond, more in onward(spot):
            if beyond not in best or cost + more < best[beyond]:
                best[beyond], met = cost + more, met + 1  # of two that cost the same, the first met wins
                heappush(waiting, (cost + more, met, beyond, spot))
    return before, costs


def distances(flooded: dict[T, T]) -> dict[T, int]:
    """The steps from the nearest start."""
    steps: dict[T, int] = {}
    for spot, before in flooded.items():
        steps[spot] = 0 if before == spot else steps[before] + 1
    return steps


def path_to(goal: T, flooded: dict[T, T]) -> list[T]:
    """What is entered on the way from a start; nothing, if the goal was not reached."""
    path = []
    while goal in flooded and flooded[goal] != goal:
        path.append(goal)
        goal = flooded[goal]
    return path[::-1]
