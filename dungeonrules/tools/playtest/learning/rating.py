"""A brain, ready to rate the options of one decision from their packed features."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from dungeonrules.tools.playtest.learning.brain import Weights
from dungeonrules.tools.playtest.learning.cues import PACKED, FeatureEncoder

_MAX_ENCODED_FEATURES = 20_000  # features


def _weight_indices(features: FeatureEncoder, names: list[str]) -> np.ndarray:
    """Where each feature is among the names. The rest, and any that are met later, come just after them."""
    numbers = [features.number(name) for name in names]
    indices = np.full(len(features.numbers) + 1, len(names))
    indices[numbers] = range(len(names))
    return indices


class LinearPolicy:
    states, options = (
        FeatureEncoder(),
        FeatureEncoder(),
    )  # they last from brain to brain, since cues take time to work out

    def __init__(self, weights: Weights) -> None:
        if len(self.states.numbers) + len(self.options.numbers) > _MAX_ENCODED_FEATURES:
            LinearPolicy.states, LinearPolicy.options = FeatureEncoder(), FeatureEncoder()
        self.states, self.options = LinearPolicy.states, LinearPolicy.options
        self._rows = _weight_indices(self.states, weights.state_features)
        self._columns = _weight_indices(self.options, weights.option_features)
        self._weights = np.pad(weights.policy, (0, 1))

    def logits(self, state: bytes, options: Sequence[bytes]) -> list[float]:
        features = np.frombuffer(state, PACKED)
        per_feature = features["amount"].dot(self._weights.take(self._rows.take(features["feature"], mode="clip"), 0))
        features = np.frombuffer(b"".join(options), PACKED)
        parts = per_feature.take(self._columns.take(features["feature"], mode="clip")) * features["amount"]
        starts = [0, *accumulate(len(option) // PACKED.itemsize for option in options[:-1])]
        ratings: list[float] = np.add.reduceat(parts, starts).tolist()
        return ratings
