"""What `auto` has learned: one small network that rates options, and one that rates positions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = dict[str, Array]

WIDTH, NARROW = 64, 32  # of the two hidden layers
AIMS = 2  # the chance to win, and the score still to come


def _untrained() -> Weights:
    chance = np.random.default_rng(0)

    def layer(inputs: int, outputs: int, gain: float) -> Array:
        return chance.normal(0, gain / inputs**0.5, (inputs, outputs)).astype(np.float32)

    def zeros(*shape: int) -> Array:
        return np.zeros(shape, np.float32)

    rating = {
        "position": zeros(0, WIDTH),
        "option": zeros(0, WIDTH + 1),  # the last column goes straight to the rating
        "first": zeros(WIDTH),
        "middle": layer(WIDTH, NARROW, 1.4),
        "second": zeros(NARROW),
        "rating": zeros(NARROW, 1),
    }
    judging = {
        "judged": zeros(0, WIDTH),
        "judged first": zeros(WIDTH),
        "judged middle": layer(WIDTH, NARROW, 1.4),
        "judged second": zeros(NARROW),
        "verdict": zeros(NARROW, AIMS),
        "verdict base": zeros(AIMS),
        "score unit": zeros(1),
    }
    return rating | judging


@dataclass
class Brain:
    """Features are known by name, so it carries over to a pack that has been edited."""

    position_names: list[str] = field(default_factory=list)
    option_names: list[str] = field(default_factory=list)
    weights: Weights = field(default_factory=_untrained)

    def towards(self, later: "Brain", share: float) -> "Brain":
        """An average of a run of brains plays better than the last, whose weights are shaken by luck."""
        weights = {name: weight.copy() for name, weight in later.weights.items()}
        for name, earlier in self.weights.items():
            weights[name][: len(earlier)] += (1 - share) * (earlier - weights[name][: len(earlier)])
        return Brain(list(later.position_names), list(later.option_names), weights)
