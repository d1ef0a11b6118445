"""Changing a brain by what happened in some games: a step of natural actor-critic (Peters and Schaal, 2008)."""

from collections.abc import Sequence

import numpy as np

from dungeonrules.tools.playtest.learning.brain import Array, Brain, padded
from dungeonrules.tools.playtest.learning.evidence import Evidence
from dungeonrules.tools.playtest.learning.games import Episode, Games, Rows
from dungeonrules.tools.playtest.learning.hindsight import Judge
from dungeonrules.tools.playtest.learning.products import COUNT, Products

MOST_FEATURES = 1_200  # of a position, and again of an option; later ones are ignored
_CAUTION = 8.0  # how much evidence it takes to believe that a feature matters
_CONTEXT = 0.18  # how far an option's worth is thought to hang on the position, times the cube root of its features
_DAWDLING = 0.6  # the cost of going in circles; to put things off is otherwise never much worse than to face them
_SCORN, _MERCY = 3.5, 0.4  # a rating that is further than this below the best is drawn back, so that it can recover
_AT_ONCE = 350  # decisions; a fit takes the cube of them
_FADING = 0.9  # of what earlier lessons say of a feature's size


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
    """How much each feature varies where it is present, so that gold in hundreds weighs no more than keys in ones."""

    def __init__(self) -> None:
        self._sums = np.zeros((2, 0))

    def note(self, centred: Array, is_present: Array) -> Array:
        sums = np.stack([np.einsum("ij,ij->j", centred, centred), is_present.sum(0)])
        self._sums = _FADING * padded(self._sums, *sums.shape) + sums
        units: Array = np.sqrt(np.maximum(1, self._sums[0] / (self._sums[1] + 1e-9)))
        return units


class Learner:
    def __init__(self, brain: Brain, can_be_won: bool) -> None:
        self._brain, self._judge = brain, Judge(np.pad(brain.verdicts, [(COUNT, 0), (0, 0)]), can_be_won)
        self._evidence = Evidence(brain.ratings)
        self._products: Products | None = None
        self._position_units, self._option_units = _Units(), _Units()

    def learn(self, errands: Sequence[Games], pace: float) -> None:
        """At a lower `pace` it changes less."""
        brain, episodes = self._brain, [episode for games in errands for episode in games.episodes]
        if not episodes:
            return
        positions = _matrix(brain.position_names, [games.positions for games in errands])
        departures = _matrix(brain.option_names, [games.departures for games in errands])
        units = self._position_units.note(positions - positions.mean(0), positions != 0)
        option_units = self._option_units.note(departures, np.abs(departures) > 1e-4)
        self._products = self._products or Products(brain.position_names, positions)
        advantages = self._judge.advantages(episodes, *self._products.before(positions, units)) + _leanings(episodes)
        heeded = units / np.sqrt(self._evidence.relevance(len(units)))  # a smaller unit is believed more readily
        worths = _worths(positions, heeded, departures / option_units, advantages - advantages.mean()) / option_units
        self._evidence.add(worths, positions.mean(0), len(episodes), pace)
        brain.ratings, brain.verdicts = self._evidence.ratings(pace), self._judge.verdicts[COUNT:]


def _leanings(episodes: Sequence[Episode]) -> Array:
    circles = np.concatenate([[*(note.is_repeat for note in episode.notes[1:]), False] for episode in episodes])
    gaps = np.array([note.gap for episode in episodes for note in episode.notes])
    leanings: Array = _MERCY * np.clip(gaps - _SCORN, 0, 4 * _SCORN) - _DAWDLING * circles
    return leanings


def _worths(positions: Array, units: Array, departures: Array, advantages: Array) -> Array:
    """Of each feature of an option, given each of a position. The first of those is in every position."""
    centre = positions.mean(0)
    scales = 1 / units
    scales *= (_CONTEXT * np.cbrt(len(units)) / (((positions - centre) * scales).var(0).sum() + 1)) ** 0.5
    contexts = (positions - centre) * scales
    contexts[:, 0] = scales[0] = 1
    parts = -(-len(advantages) // _AT_ONCE)
    worths = np.zeros((len(units), departures.shape[1]))
    for share in (slice(part, None, parts) for part in range(parts)):
        worths += _fit(contexts[share], departures[share], advantages[share], _CAUTION / parts)
    worths *= scales[:, None] / parts
    return worths


def _fit(contexts: Array, departures: Array, advantages: Array, caution: float) -> Array:
    """Ridge regression on every product of a context's feature and a departure's, by way of its kernel."""
    contexts, departures = contexts.astype(np.float32), departures.astype(np.float32)
    kernel = (contexts @ contexts.T) * (departures @ departures.T)
    kernel[np.diag_indices_from(kernel)] += caution
    fit: Array = contexts.T @ (departures * np.linalg.solve(kernel, advantages.astype(np.float32))[:, None])
    return fit
