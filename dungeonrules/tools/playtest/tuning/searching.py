"""Closing in on a target, in few trials, where the response may be noisy, stepped or not monotone."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from dungeonrules import limits
from dungeonrules.tools.playtest.simulation.estimates import Estimate

_MOST_TO_EXPLORE = 7  # trials, while all fall on one side of the target
_LEAST_PULL = 0.35
_CLOSE = 0.5  # of a margin


class Reading(NamedTuple):
    miss: Estimate
    straightened: float  # the same, on the scale that suits interpolation


def search(size: int, read: Callable[[int], Reading]) -> tuple[int, ...]:
    """Of the positions from 0 to `size - 1`: one that is on the target, two that straddle it, or else the nearest."""
    readings = {index: read(index) for index in dict.fromkeys((0, size - 1))}
    while not (hit := _hit(readings)) and not _straddling(readings):
        if (index := _to_explore(readings)) is None:
            return (_nearest(readings),)
        readings[index] = read(index)
    widths: list[int] = []
    pulls = {index: reading.straightened for index, reading in readings.items()}
    while not (hit := _hit(readings)):
        low, high = _straddling(readings)[0]
        if (
            high - low == 1
            or len(readings) >= limits.TUNE_TRIALS
            or all(readings[i].miss.within_noise for i in (low, high))
        ):
            return low, high
        widths.append(high - low)
        # Where two guesses have not halved the gap, the response is no line, and halving is the sure way.
        share = 0.5 if widths[2:] and 2 * widths[-1] > widths[-3] else pulls[low] / (pulls[low] - pulls[high])
        index = min(max(low + round(share * (high - low)), low + 1), high - 1)
        readings[index] = read(index)
        pulls[index] = readings[index].straightened
        replaced, kept = (low, high) if pulls[index] * pulls[low] > 0 else (high, low)
        # After Anderson and Björck: the less a guess gained, the further the next one goes.
        pulls[kept] *= max(1 - pulls[index] / readings[replaced].straightened, _LEAST_PULL)
    return hit


def _nearest(readings: dict[int, Reading]) -> int:
    return min(readings, key=lambda index: abs(readings[index].miss.value))


def _hit(readings: dict[int, Reading]) -> tuple[int, ...]:
    miss = readings[nearest := _nearest(readings)].miss
    return (nearest,) if abs(miss.value) <= _CLOSE * miss.margin else ()


def _straddling(readings: dict[int, Reading]) -> list[tuple[int, int]]:
    pairs = pairwise(sorted(readings))
    return [(low, high) for low, high in pairs if readings[low].miss.value * readings[high].miss.value < 0]


def _to_explore(readings: dict[int, Reading]) -> int | None:
    """The middle; and then, if the best so far is not at an end, the wider gap beside it."""
    order, best = sorted(readings), _nearest(readings)
    if len(order) >= _MOST_TO_EXPLORE or (len(order) > 2 and best in (order[0], order[-1])):
        return None
    gaps = [(low, high) for low, high in pairwise(order) if best in (low, high) and high - low > 1]
    return sum(max(gaps, key=lambda gap: gap[1] - gap[0])) // 2 if gaps else None
