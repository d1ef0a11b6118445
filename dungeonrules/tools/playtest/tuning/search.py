"""What tuning aims at."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

from dungeonrules import limits
from dungeonrules.tools.playtest.simulation.estimates import Estimate, wilson_interval
from dungeonrules.tools.playtest.simulation.tally import Tally

_EARLY_STOP_MARGINS = 2  # margins. A look after every hundred games is many looks, so one margin would often mislead
_EARLY_STOP_INTERVAL = 100


def win_rate(tally: Tally) -> Estimate:
    """The margin is the longer side of Wilson's interval."""
    share, (low, high) = tally.outcomes["win"] / tally.games, wilson_interval(tally.outcomes["win"], tally.games)
    return Estimate(share, max(share - low, high - share))


def mean_score(tally: Tally) -> Estimate | None:
    return tally.metrics["score"].estimate if "score" in tally.metrics else None


class Goal(NamedTuple):
    metric: Literal["wins", "score"]
    target: float  # for wins, a share

    def measured(self, tally: Tally) -> Estimate:
        estimate = win_rate(tally) if self.metric == "wins" else mean_score(tally)
        assert estimate is not None  # `tune` stops at a value that has no score
        return estimate

    def residual(self, tally: Tally) -> Estimate:
        value, margin = self.measured(tally)
        return Estimate(round(value - self.target, 12), margin if math.isfinite(margin) else 0)

    def is_clearly_off(self, tally: Tally) -> bool:
        """More games could not put it on the other side of the target."""
        if tally.games % _EARLY_STOP_INTERVAL or (self.metric == "score" and mean_score(tally) is None):
            return False
        residual = self.residual(tally)
        return 0 < _EARLY_STOP_MARGINS * residual.margin < abs(residual.value)

    def linearised(self, tally: Tally) -> float:
        """The miss, on a scale where a game's response is nearly a line. Win rates flatten towards 0 and 100%."""
        if self.metric == "score":
            return self.residual(tally).value
        return _log_odds(win_rate(tally).value) - _log_odds(self.target)


def _log_odds(share: float) -> float:
    return math.log((share + 0.02) / (1.02 - share))


_MAX_UNBRACKETED = 7  # trials, while all fall on one side of the target
_MIN_WEIGHT_FACTOR = 0.35
_TOLERANCE = 0.5  # of a margin


class Measurement(NamedTuple):
    residual: Estimate
    linearised: float  # the same, on the scale that suits interpolation


def find_root(size: int, measure: Callable[[int], Measurement]) -> tuple[int, ...]:
    """Of the positions from 0 to `size - 1`: one that is on the target, two that straddle it, or else the nearest."""
    measurements = {index: measure(index) for index in dict.fromkeys((0, size - 1))}
    while not (hit := _on_target(measurements)) and not _brackets(measurements):
        if (index := _next_to_explore(measurements)) is None:
            return (_nearest(measurements),)
        measurements[index] = measure(index)
    widths: list[int] = []
    weights = {index: measurement.linearised for index, measurement in measurements.items()}
    while not (hit := _on_target(measurements)):
        low, high = _brackets(measurements)[0]
        if (
            high - low == 1
            or len(measurements) >= limits.TUNE_TRIALS
            or all(measurements[i].residual.within_noise for i in (low, high))
        ):
            return low, high
        widths.append(high - low)
        # Where two guesses have not halved the gap, the response is no line, and halving is the sure way.
        share = 0.5 if widths[2:] and 2 * widths[-1] > widths[-3] else weights[low] / (weights[low] - weights[high])
        index = min(max(low + round(share * (high - low)), low + 1), high - 1)
        measurements[index] = measure(index)
        weights[index] = measurements[index].linearised
        replaced, kept = (low, high) if weights[index] * weights[low] > 0 else (high, low)
        # After Anderson and Björck: the less a guess gained, the further the next one goes.
        weights[kept] *= max(1 - weights[index] / measurements[replaced].linearised, _MIN_WEIGHT_FACTOR)
    return hit


def _nearest(measurements: dict[int, Measurement]) -> int:
    return min(measurements, key=lambda index: abs(measurements[index].residual.value))


def _on_target(measurements: dict[int, Measurement]) -> tuple[int, ...]:
    residual = measurements[nearest := _nearest(measurements)].residual
    return (nearest,) if abs(residual.value) <= _TOLERANCE * residual.margin else ()


def _brackets(measurements: dict[int, Measurement]) -> list[tuple[int, int]]:
    pairs = pairwise(sorted(measurements))
    return [
        (low, high) for low, high in pairs if measurements[low].residual.value * measurements[high].residual.value < 0
    ]


def _next_to_explore(measurements: dict[int, Measurement]) -> int | None:
    """The middle; and then, if the best so far is not at an end, the wider gap beside it."""
    order, best = sorted(measurements), _nearest(measurements)
    if len(order) >= _MAX_UNBRACKETED or (len(order) > 2 and best in (order[0], order[-1])):
        return None
    gaps = [(low, high) for low, high in pairwise(order) if best in (low, high) and high - low > 1]
    return sum(max(gaps, key=lambda gap: gap[1] - gap[0])) // 2 if gaps else None
