"""What `auto` has learned: what each feature of an option is worth, given each feature of the position."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

AIMS = 2  # the chance to win, and the score still to come


def padded(array: Array, *shape: int) -> Array:
    """With room for features that have been met since."""
    return np.pad(array, [(0, new - old) for new, old in zip(shape, array.shape, strict=True)])


@dataclass
class Brain:
    """Features are known by name, so it carries over to a pack that has been edited."""

    position_names: list[str] = field(default_factory=list)
    option_names: list[str] = field(default_factory=list)
    ratings: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # by position, then by option
    verdicts: Array = field(default_factory=lambda: np.zeros((0, AIMS)))  # by position, then by aim

    def towards(self, later: "Brain", share: float) -> "Brain":
        """An average of a run of brains plays better than the last, whose weights are shaken by luck."""
        ratings = share * later.ratings + (1 - share) * padded(self.ratings, *later.ratings.shape)
        return Brain(list(later.position_names), list(later.option_names), ratings, later.verdicts.copy())
