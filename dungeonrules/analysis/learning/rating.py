"""A brain, ready to play. It does what `network.py` does forwards, for one decision and from packed features."""

from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning.brain import WIDTH, Array, Brain
from dungeonrules.analysis.learning.cues import PACKED, Features

_MOST_KNOWN = 20_000  # features


def _in_order_of(features: Features, names: list[str], weights: Array) -> Array:
    """With a last row of nothing, for any that are met later."""
    numbers = [features.number(name) for name in names]
    ordered = np.zeros((len(features.numbers) + 1, weights.shape[1]), np.float32)
    ordered[numbers] = weights
    return ordered


class Rater:
    positions, options = Features(), Features()  # they last from brain to brain, since cues take time to work out

    def __init__(self, brain: Brain) -> None:
        if len(self.positions.numbers) + len(self.options.numbers) > _MOST_KNOWN:
            Rater.positions, Rater.options = Features(), Features()
        self.positions, self.options = Rater.positions, Rater.options
        weights = brain.weights
        self._position = _in_order_of(self.positions, brain.position_names, weights["position"])
        self._option = _in_order_of(self.options, brain.option_names, weights["option"])
        self._layers = weights["first"], weights["middle"], weights["second"], weights["rating"][:, 0]

    def rate(self, position: bytes, options: Sequence[bytes]) -> list[float]:
        first, middle, second, rating = self._layers
        features = np.frombuffer(position, PACKED)
        shared = features["amount"].dot(self._position.take(features["feature"], 0, mode="clip"))
        shared += first
        features, starts = np.frombuffer(b"".join(options), PACKED), [0]
        for option in options[:-1]:
            starts.append(starts[-1] + len(option) // PACKED.itemsize)
        rows = self._option.take(features["feature"], 0, mode="clip")
        rows *= features["amount"][:, None]
        own = np.add.reduceat(rows, starts)
        hidden = np.maximum(own[:, :WIDTH] + shared, 0).dot(middle)
        hidden += second
        ratings: list[float] = (np.maximum(hidden, 0).dot(rating) + own[:, WIDTH]).tolist()
        return ratings
