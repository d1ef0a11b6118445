"""Products of the first few numbers on the sheet: what a full sack is worth hangs on the health to carry it home."""

import numpy as np

from dungeonrules.tools.playtest.learning.brain import Array

_INTERACTING = 16
_PAIRS = np.triu_indices(_INTERACTING, 1)
INTERACTIONS = len(_PAIRS[0])
_LOW_PRIORITY = "steps to: ", "after "
_INTERACTION_SCALE = 4.0  # so that each is believed less readily than a plain feature
_MAX_DEVIATIONS = 3.0  # spreads from the usual


class Interactions:
    """Its numbers, and what is usual for each, are those of the first games."""

    def __init__(self, names: list[str], states: Array) -> None:
        numbers, spreads = {name.rpartition(" near ")[0] for name in names}, states.std(0)
        numbers |= {name for name in names if name.startswith("held: ") and " near " not in name}
        varied = [column for column, name in enumerate(names) if name in numbers and spreads[column]]
        self._columns = sorted(varied, key=lambda column: names[column].startswith(_LOW_PRIORITY))[:_INTERACTING]
        self._centre, self._spreads = states.mean(0)[self._columns], np.maximum(1, spreads[self._columns])

    def prepend(self, states: Array, scales: Array) -> tuple[Array, Array]:
        """The same, each with the products put first."""
        numbers = np.zeros((len(states), _INTERACTING))
        numbers[:, : len(self._columns)] = (states[:, self._columns] - self._centre) / self._spreads
        numbers = _MAX_DEVIATIONS * np.tanh(numbers / _MAX_DEVIATIONS)
        products = numbers[:, _PAIRS[0]] * numbers[:, _PAIRS[1]]
        return np.hstack([products, states]), np.concatenate([np.full(INTERACTIONS, _INTERACTION_SCALE), scales])
