"""The target of a tuning, and closing in on it where the response may be noisy, stepped or not monotone."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

from dungeonrules import limits
from dungeonrules.tools.playtest.simulation.estimates import Estimate
from dungeonrules.tools.playtest.simulation.tally import Tally

_EARLY_STOP_INTERVAL = 100  # games
_EARLY_STOP_MARGINS = 2  # with so many chances to stop, one margin would often mislead
_MAX_UNBRACKETED = 7  # values tried, while all fall on one side of the target
_MIN_WEIGHT_FACTOR = 0.35
_TOLERANCE = 0.5  # of a margin


class Goal(NamedTuple):
    metric: Literal["wins", "score"]
    target: float  # for wins, a share

    def estimate(self, tally: Tally) -> Estimate | None:
        return tally.win_rate if self.metric == "wins" else tally.mean_score

    def measured(self, tally: Tally) -> Estimate:
        estimate = self.estimate(tally)
        assert estimate is not None  # `tune` stops at a value that has no score
        return estimate

    def residual(self, tally: Tally) -> Estimate:
        """Return the measured value less the target."""
        value, margin = self.measured(tally)
        return Estimate(round(value - self.target, 12), margin if math.isfinite(margin) else 0)

    def is_clearly_off(self, tally: Tally) -> bool:
        """Return whether more games could not put the value on the other side of the target."""
        if tally.games % _EARLY_STOP_INTERVAL or not self.estimate(tally):
            return False
        residual = self.residual(tally)
        return 0 < _EARLY_STOP_MARGINS * residual.margin < abs(residual.value)

    def linearised(self, tally: Tally) -> float:
        """Return the residual on a scale where the response is nearly a line. Win rates flatten towards 0 and 100%."""
        if self.metric == "score":
            return self.residual(tally).value
        return _log_odds(tally.win_rate.value) - _log_odds(self.target)


def _log_odds(share: float) -> float:
    return math.log((share + 0.02) / (1.02 - share))


class Measurement(NamedTuple):
    residual: Estimate
    linearised: float  # the residual, on the scale that suits interpolation


def find_root(size: int, measure: Callable[[int], Measurement]) -> tuple[int, ...]:
    """Return one position below `size` that is on the target, two that bracket it, or else the nearest.

    It explores until the target is bracketed, and then closes in by false position.
    """
    tried = {index: measure(index) for index in dict.fromkeys((0, size - 1))}
    while not _is_on_target(tried) and not _brackets(tried):
        index = _next_to_explore(tried)
        if index is None:
            return (_nearest(tried),)
        tried[index] = measure(index)
    widths: list[int] = []
    weights = {index: measurement.linearised for index, measurement in tried.items()}
    while not _is_on_target(tried):
        low, high = _brackets(tried)[0]
        are_both_close = tried[low].residual.within_noise and tried[high].residual.within_noise
        if high - low == 1 or len(tried) >= limits.TUNE_TRIALS or are_both_close:
            return low, high
        widths.append(high - low)
        # Where two guesses have not halved the gap, the response is no line, and bisection is the sure way.
        is_slow = len(widths) > 2 and 2 * widths[-1] > widths[-3]
        share = 0.5 if is_slow else weights[low] / (weights[low] - weights[high])
        index = min(max(low + round(share * (high - low)), low + 1), high - 1)
        tried[index] = measure(index)
        weights[index] = tried[index].linearised
        replaced, kept = (low, high) if weights[index] * weights[low] > 0 else (high, low)
        # After Anderson and Björck: the less a guess gained, the further the next one goes.
        weights[kept] *= max(1 - weights[index] / tried[replaced].linearised, _MIN_WEIGHT_FACTOR)
    return (_nearest(tried),)


def _is_on_target(tried: dict[int, Measurement]) -> bool:
    residual = tried[_nearest(tried)].residual
    return abs(residual.value) <= _TOLERANCE * residual.margin


def _nearest(tried: dict[int, Measurement]) -> int:
    return min(tried, key=lambda index: abs(tried[index].residual.value))


def _brackets(tried: dict[int, Measurement]) -> list[tuple[int, int]]:
    """Return the neighbouring positions that lie on either side of the target."""
    pairs = pairwise(sorted(tried))
    return [(low, high) for low, high in pairs if tried[low].residual.value * tried[high].residual.value < 0]


def _next_to_explore(tried: dict[int, Measurement]) -> int | None:
    """Return the middle of the wider gap beside the best position, unless the search should give up."""
    order, best = sorted(tried), _nearest(tried)
    if len(order) >= _MAX_UNBRACKETED or (len(order) > 2 and best in (order[0], order[-1])):
        return None
    gaps = [(low, high) for low, high in pairwise(order) if best in (low, high) and high - low > 1]
    return sum(max(gaps, key=lambda gap: gap[1] - gap[0])) // 2 if gaps else None
