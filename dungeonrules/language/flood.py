"""The one way to find what leads where: on a built map, or on a board that is still being laid out."""

from collections.abc import Callable, Container, Iterable
from typing import TypeVar

T = TypeVar("T")


def flood(starts: Iterable[T], onward: Callable[[T], Iterable[T]], within: Container[T] | None = None) -> dict[T, T]:
    """All that can be reached, nearest first, each with the one before it. A start comes from itself."""
    before = {start: start for start in starts}
    frontier = list(before)
    for spot in frontier:
        for beyond in onward(spot):
            if beyond not in before and (within is None or beyond in within):
                before[beyond] = spot
                frontier.append(beyond)
    return before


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
