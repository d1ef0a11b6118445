"""The one way to find what leads where: on a built map, or on a board that is still being laid out."""

from collections.abc import Callable, Container, Iterable
from heapq import heappop, heappush
from typing import TypeVar

T = TypeVar("T")


def breadth_first(
    starts: Iterable[T], neighbours: Callable[[T], Iterable[T]], within: Container[T] | None = None
) -> dict[T, T]:
    """All that can be reached, nearest first, each with the one before it. A start comes from itself."""
    previous = {start: start for start in starts}
    frontier = list(previous)
    for node in frontier:
        for neighbour in neighbours(node):
            if neighbour not in previous and (within is None or neighbour in within):
                previous[neighbour] = node
                frontier.append(neighbour)
    return previous


def cheapest_paths(start: T, neighbours: Callable[[T], Iterable[tuple[T, int]]]) -> tuple[dict[T, T], dict[T, int]]:
    """A flood whose steps have costs: the one before each, and the cost of getting there. Both are cheapest first."""
    previous: dict[T, T] = {}
    costs: dict[T, int] = {}
    best = {start: 0}
    queue = [(0, 0, start, start)]
    order = 0  # of two that cost the same, the first to be met wins
    while queue:
        cost, _, node, source = heappop(queue)
        if node in costs:
            continue
        previous[node], costs[node] = source, cost
        for neighbour, edge_cost in neighbours(node):
            if neighbour not in best or cost + edge_cost < best[neighbour]:
                best[neighbour] = cost + edge_cost
                order += 1
                heappush(queue, (cost + edge_cost, order, neighbour, node))
    return previous, costs


def distances(previous: dict[T, T]) -> dict[T, int]:
    """The steps from the nearest start."""
    steps: dict[T, int] = {}
    for node, before in previous.items():
        steps[node] = 0 if before == node else steps[before] + 1
    return steps


def path_to(goal: T, previous: dict[T, T]) -> list[T]:
    """What is entered on the way from a start; nothing, if the goal was not reached."""
    path = []
    while goal in previous and previous[goal] != goal:
        path.append(goal)
        goal = previous[goal]
    return path[::-1]
