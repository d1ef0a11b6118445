"""Changing a brain by what happened in some games: a step of natural actor-critic (Peters and Schaal, 2008)."""

from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning.brain import Array, Brain, padded
from dungeonrules.analysis.learning.games import Games, Rows
from dungeonrules.analysis.learning.hindsight import Judge
from dungeonrules.analysis.learning.player import ANY, GIVES_UP

MOST_FEATURES = 1_200  # of a position, and again of an option; later ones are ignored
_STEP = 1.2
_CAUTION = 50.0
_CONTEXT = 1.0
_FORGETTING = 0.01
_INSTINCTS = {"option: gives up": -4, "nearer: unexplored": 2, "there: came from": -0.5, "there: visits": -0.3}
_AT_ONCE = 600


def _matrix(names: list[str], parts: Sequence[Rows]) -> Array:
    """A column for each name, to which it adds those that are new."""
    numbers = {name: number for number, name in enumerate(names)}
    for name in (name for part in parts for name in part.names):
        if name not in numbers and len(names) < MOST_FEATURES:
            numbers[name] = len(names)
            names.append(name)
    width = len(names) + 1
    columns = np.concatenate(
        [np.array([numbers.get(name, len(names)) for name in part.names], int)[part.features] for part in parts]
    )
    lengths = np.concatenate([part.lengths for part in parts])
    cells = np.repeat(np.arange(len(lengths)) * width, lengths) + columns
    sums = np.bincount(cells, np.concatenate([part.amounts for part in parts]), len(lengths) * width)
    return sums.reshape(-1, width)[:, :-1]


class _Units:
    """How much each feature varies, where it is present."""

    def __init__(self) -> None:
        self._sums = np.zeros((2, 0))

    def note(self, centred: Array, present: Array) -> Array:
        sums = np.stack([np.einsum("ij,ij->j", centred, centred), np.count_nonzero(present, axis=0)])
        self._sums = 0.9 * padded(self._sums, *sums.shape) + sums
        units: Array = np.sqrt(np.maximum(1, self._sums[0] / (self._sums[1] + 1e-9)))
        return units


class Learner:
    def __init__(self, brain: Brain, can_be_won: bool) -> None:
        self._brain, self._judge = brain, Judge(brain.verdicts, can_be_won)
        self._position_units, self._option_units = _Units(), _Units()
        if not brain.position_names:
            brain.position_names, brain.option_names = [": ".join(ANY)], list(_INSTINCTS)
            brain.ratings = np.array([list(_INSTINCTS.values())], np.float32)

    def learn(self, errands: Sequence[Games], pace: float) -> None:
        brain, episodes = self._brain, [episode for games in errands for episode in games.episodes]
        if not episodes:
            return
        positions = _matrix(brain.position_names, [games.positions for games in errands])
        departures = _matrix(brain.option_names, [games.departures for games in errands])
        centre = positions.mean(0)
        centred = positions - centre
        units, option_units = self._position_units.note(centred, positions), self._option_units.note(departures, np.abs(departures) > 1e-4)
        advantages = self._judge.advantages(episodes, positions, units)

        contexts = (centred / units).astype(np.float32)
        weight = (_CONTEXT / (np.mean(np.einsum("ij,ij->i", contexts, contexts)) + 1)) ** 0.5
        contexts *= weight
        contexts[:, 0] = 1
        departures = (departures / option_units).astype(np.float32)
        parts = -(-len(advantages) // _AT_ONCE)
        change = sum(_fit(contexts[part::parts], departures[part::parts], advantages[part::parts], _CAUTION / parts) for part in range(parts)) / parts
        change[1:] *= weight / units[1:, None]
        change[0] -= centre[1:] @ change[1:]
        change *= _STEP * pace / option_units
        brain.ratings = (1 - _FORGETTING * pace) * padded(brain.ratings, *change.shape) + change
        brain.ratings[0, : len(_INSTINCTS)] += _FORGETTING * pace * np.array(list(_INSTINCTS.values()))
        brain.verdicts = self._judge.verdicts


def _fit(contexts: Array, departures: Array, advantages: Array, caution: float) -> Array:
    """Ridge regression on every product of a context's feature and a departure's, by way of its kernel."""
    kernel = (contexts @ contexts.T) * (departures @ departures.T)
    kernel[np.diag_indices_from(kernel)] += caution
    weights = np.linalg.solve(kernel, advantages.astype(np.float32))
    fit: Array = contexts.T @ (departures * weights[:, None])
    return fit
