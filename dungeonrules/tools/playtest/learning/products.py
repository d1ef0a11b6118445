"""Products of the first few numbers on the sheet: what a full sack is worth hangs on the health to carry it home."""

import numpy as np

from dungeonrules.tools.playtest.learning.brain import Array

_NUMBERS = 16
_PAIRS = np.triu_indices(_NUMBERS, 1)
COUNT = len(_PAIRS[0])
_LESS_TELLING = "steps to: ", "after "
_UNIT = 4.0  # so that each is believed less readily than a plain feature
_FURTHEST = 3.0  # spreads from the usual


class Products:
    """Its numbers, and what is usual for each, are those of the first games."""

    def __init__(self, names: list[str], positions: Array) -> None:
        numbers, spreads = {name.rpartition(" near ")[0] for name in names}, positions.std(0)
        numbers |= {name for name in names if name.startswith("held: ") and " near " not in name}
        varied = [column for column, name in enumerate(names) if name in numbers and spreads[column]]
        self._columns = sorted(varied, key=lambda column: names[column].startswith(_LESS_TELLING))[:_NUMBERS]
        self._centre, self._spreads = positions.mean(0)[self._columns], np.maximum(1, spreads[self._columns])

    def before(self, positions: Array, units: Array) -> tuple[Array, Array]:
        """The same, each with the products put first."""
        numbers = np.zeros((len(positions), _NUMBERS))
        numbers[:, : len(self._columns)] = (positions[:, self._columns] - self._centre) / self._spreads
        numbers = _FURTHEST * np.tanh(numbers / _FURTHEST)
        products = numbers[:, _PAIRS[0]] * numbers[:, _PAIRS[1]]
        return np.hstack([products, positions]), np.concatenate([np.full(COUNT, _UNIT), units])
