"""Means and shares, with 95% intervals."""

import math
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


@dataclass(slots=True)
class Mean:
    """Welford's running mean and spread."""

    count: int = 0
    value: float = 0.0
    squares: float = 0.0

    def add(self, number: float) -> None:
        self.count += 1
        step = number - self.value
        self.value += step / self.count
        self.squares += step * (number - self.value)

    @property
    def varied(self) -> bool:
        """If not, its margin is 0 for want of evidence, which is no proof that it cannot vary."""
        return self.squares > _ROUNDING

    @property
    def estimate(self) -> Estimate:
        if (freedom := self.count - 1) < 1:
            return Estimate(self.value, math.inf)
        return Estimate(self.value, _t_critical(freedom) * math.sqrt(self.squares / freedom / self.count))


def _t_critical(freedom: int) -> float:
    if freedom <= len(_STUDENT_T):
        return _STUDENT_T[freedom - 1]
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)  # Fisher's series


def wilson_interval(count: int, games: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest near 0% and 100%."""
    middle, margin = count + Z**2 / 2, Z * math.sqrt(count * (games - count) / max(games, 1) + Z**2 / 4)
    return max(0.0, (middle - margin) / (games + Z**2)), min(1.0, (middle + margin) / (games + Z**2))


def paired_share_difference(gained: int, lost: int, games: int) -> Estimate:
    """From the seeds on which only the new version, or only the old, had the outcome; by Agresti and Min's margin."""
    spread = gained + lost + 1 - (gained - lost) ** 2 / (games + 2)
    return Estimate((gained - lost) / max(games, 1), Z * math.sqrt(spread) / (games + 2))
