"""A brain, ready to rate the options of one decision from their packed features."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from dungeonrules.tools.playtest.learning.brain import Brain
from dungeonrules.tools.playtest.learning.cues import PACKED, Features

_MOST_KNOWN = 20_000  # features


def _places(features: Features, names: list[str]) -> np.ndarray:
    """Where each feature is among the names. The rest, and any that are met later, come just after them."""
    numbers = [features.number(name) for name in names]
    places = np.full(len(features.numbers) + 1, len(names))
    places[numbers] = range(len(names))
    return places


class Rater:
    positions, options = Features(), Features()  # they last from brain to brain, since cues take time to work out

    def __init__(self, brain: Brain) -> None:
        if len(self.positions.numbers) + len(self.options.numbers) > _MOST_KNOWN:
            Rater.positions, Rater.options = Features(), Features()
        self.positions, self.options = Rater.positions, Rater.options
        self._rows = _places(self.positions, brain.position_names)
        self._columns = _places(self.options, brain.option_names)
        self._ratings = np.pad(brain.ratings, (0, 1))

    def rate(self, position: bytes, options: Sequence[bytes]) -> list[float]:
        features = np.frombuffer(position, PACKED)
        worths = features["amount"].dot(self._ratings.take(self._rows.take(features["feature"], mode="clip"), 0))
        features = np.frombuffer(b"".join(options), PACKED)
        parts = worths.take(self._columns.take(features["feature"], mode="clip")) * features["amount"]
        starts = [0, *accumulate(len(option) // PACKED.itemsize for option in options[:-1])]
        ratings: list[float] = np.add.reduceat(parts, starts).tolist()
        return ratings
