"""Graph searches, for maps and for the dependencies between definitions."""

from collections.abc import Callable, Container, Iterable
from heapq import heappop, heappush
from typing import TypeVar

T = TypeVar("T")


def breadth_first(
    starts: Iterable[T], neighbours: Callable[[T], Iterable[T]], within: Container[T] | None = None
) -> dict[T, T]:
    """Return each node that can be reached, nearest first, with the node before it. A start comes from itself."""
    previous = {start: start for start in starts}
    frontier = list(previous)
    for node in frontier:
        for neighbour in neighbours(node):
            if neighbour not in previous and (within is None or neighbour in within):
                previous[neighbour] = node
                frontier.append(neighbour)
    return previous


def cheapest_paths(start: T, neighbours: Callable[[T], Iterable[tuple[T, int]]]) -> tuple[dict[T, T], dict[T, int]]:
    """Run Dijkstra's search. Return the node before each node, and the cost of reaching each, both cheapest first."""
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
    """Return each node's number of edges from the nearest start, given the result of a search."""
    steps: dict[T, int] = {}
    for node, before in previous.items():
        steps[node] = 0 if before == node else steps[before] + 1
    return steps


def path_to(goal: T, previous: dict[T, T]) -> list[T]:
    """Return the nodes entered on the way from a start to the goal; none, if the search did not reach it."""
    path = []
    while goal in previous and previous[goal] != goal:
        path.append(goal)
        goal = previous[goal]
    return path[::-1]
