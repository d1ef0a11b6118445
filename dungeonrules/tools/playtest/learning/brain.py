"""What `auto` has learned: what each feature of an option is worth, given each feature of the position."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dungeonrules.tools.playtest.learning.cues import ANY

Array = NDArray[Any]

AIMS = 2  # the chance to win, and the score still to come
# What it thinks of some features of an option, before it has played.
INSTINCTS = {
    "option: gives up": -4.0,
    "nearer: unexplored": 2.0,
    "way: towards the goal": 0.5,
    "there: came from": -0.5,
    "there: visits": -0.3,
    "sure to be: win": 4.0,
    "sure to be: loss": -4.0,
}


def padded(array: Array, *shape: int) -> Array:
    """With room for features that have been met since."""
    return np.pad(array, [(0, new - old) for new, old in zip(shape, array.shape, strict=True)])


@dataclass
class Brain:
    """Features are known by name, so it carries over to a pack that has been edited."""

    position_names: list[str] = field(default_factory=lambda: [": ".join(ANY)])
    option_names: list[str] = field(default_factory=lambda: list(INSTINCTS))
    ratings: Array = field(default_factory=lambda: np.array([[*INSTINCTS.values()]], np.float32))  # by those two
    verdicts: Array = field(default_factory=lambda: np.zeros((1, AIMS)))  # by position, then by aim

    def towards(self, later: "Brain", share: float) -> "Brain":
        """An average of a run of brains plays better than the last, whose weights are shaken by luck."""
        ratings = share * later.ratings + (1 - share) * padded(self.ratings, *later.ratings.shape)
        return Brain(list(later.position_names), list(later.option_names), ratings, later.verdicts.copy())
