"""Means and shares, with 95% intervals; and comparing the stages of a learning curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

Z = 1.959964  # 95% of a normal curve lies within this many standard deviations
_STUDENT_T = (12.706, 4.303, 3.182, 2.776)  # the same for Student's t, with 1 to 4 degrees of freedom
_ROUNDING = 1e-15  # a smaller sum of squares is only the error of floats


class Estimate(NamedTuple):
    value: float
    margin: float  # infinite, until there are two games

    @property
    def within_noise(self) -> bool:
        return abs(self.value) <= self.margin

    @property
    def in_points(self) -> "Estimate":
        """This share, in percentage points."""
        return Estimate(100 * self.value, 100 * self.margin)


@dataclass(slots=True)
class Mean:
    """A running mean and sum of squared deviations, by Welford's method."""

    count: int = 0
    value: float = 0.0
    squares: float = 0.0

    def add(self, number: float) -> None:
        self.count += 1
        if step := number - self.value:  # many stats never change
            self.value += step / self.count
            self.squares += step * (number - self.value)

    @property
    def varied(self) -> bool:
        """Whether the numbers differed.

        If not, the margin is 0 for want of data, which does not prove that they cannot.
        """
        return self.squares > _ROUNDING

    @property
    def is_constant(self) -> bool:
        return self.count > 1 and not self.varied

    @property
    def estimate(self) -> Estimate:
        if (freedom := self.count - 1) < 1:
            return Estimate(self.value, math.inf)
        return Estimate(self.value, _t_critical(freedom) * math.sqrt(self.squares / freedom / self.count))


def _t_critical(freedom: int) -> float:
    """Return the 95% critical value of Student's t for so many degrees of freedom."""
    if freedom <= len(_STUDENT_T):
        return _STUDENT_T[freedom - 1]
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)  # Fisher's series


def wilson_interval(count: int, games: int) -> tuple[float, float]:
    """Return Wilson's interval for a share, which stays accurate near 0% and 100%."""
    middle = count + Z**2 / 2
    margin = Z * math.sqrt(count * (games - count) / max(games, 1) + Z**2 / 4)
    return max(0.0, (middle - margin) / (games + Z**2)), min(1.0, (middle + margin) / (games + Z**2))


def share_estimate(count: int, games: int) -> Estimate:
    """Return a share, with the longer side of Wilson's interval as its margin."""
    share = count / games
    low, high = wilson_interval(count, games)
    return Estimate(share, max(share - low, high - share))


def paired_share_difference(gained: int, lost: int, games: int) -> Estimate:
    """Return the change in a share between two versions, with Agresti and Min's margin.

    `gained` counts the seeds on which only the new version had the outcome, and `lost` those on which only the old did.
    """
    spread = gained + lost + 1 - (gained - lost) ** 2 / (games + 2)
    return Estimate((gained - lost) / max(games, 1), Z * math.sqrt(spread) / (games + 2))


class Stage(NamedTuple):
    """A point on the learning curve. Its games were played before being learned from, so they are a fair test."""

    games: int  # played since the practice began
    wins: Mean
    score: Mean


def pool_stages(stages: Sequence[Stage]) -> Stage:
    """Return one stage that stands for several in a row."""
    games, wins, scores = zip(*stages, strict=True)
    return Stage(games[-1], _pool_means(wins), _pool_means(scores))


def _pool_means(means: Sequence[Mean]) -> Mean:
    count = sum(mean.count for mean in means)
    value = sum(mean.value * mean.count for mean in means) / max(1, count)
    return Mean(count, value, sum(mean.squares + mean.count * (mean.value - value) ** 2 for mean in means))


def is_better(one: Stage, other: Stage, errors: float) -> bool:
    """Return whether `one` leads by over so many standard errors: in wins, or in score while winning no less."""
    wins, score = z_score(one.wins, other.wins), z_score(one.score, other.score)
    return wins > errors or (score > errors and wins > -1)


def z_score(one: Mean, other: Mean) -> float:
    """Return by how many standard errors one mean exceeds another."""
    variance = sum(mean.squares / max(1, mean.count) ** 2 for mean in (one, other))
    return (one.value - other.value) / math.sqrt(variance + 1e-12)
