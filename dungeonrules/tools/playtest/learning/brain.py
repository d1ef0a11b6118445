"""What `auto` has learned: what each feature of an option is worth, given each feature of the position."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dungeonrules.tools.playtest.learning.cues import BIAS

Array = NDArray[Any]

OBJECTIVES = 2  # the chance to win, and the score still to come
# What it thinks of some features of an option, before it has played.
PRIOR_WEIGHTS = {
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
class Weights:
    """Features are known by name, so it carries over to a pack that has been edited."""

    state_features: list[str] = field(default_factory=lambda: [": ".join(BIAS)])
    option_features: list[str] = field(default_factory=lambda: list(PRIOR_WEIGHTS))
    policy: Array = field(default_factory=lambda: np.array([[*PRIOR_WEIGHTS.values()]], np.float32))  # by those two
    value_weights: Array = field(default_factory=lambda: np.zeros((1, OBJECTIVES)))  # by position, then by aim

    def averaged_with(self, later: "Weights", share: float) -> "Weights":
        """An average of a run of brains plays better than the last, whose weights are shaken by luck."""
        policy = share * later.policy + (1 - share) * padded(self.policy, *later.policy.shape)
        return Weights(list(later.state_features), list(later.option_features), policy, later.value_weights.copy())
