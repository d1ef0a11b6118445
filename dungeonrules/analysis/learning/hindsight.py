"""How much better than expected each decision turned out. Winning comes first, and then the score."""

from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning.brain import AIMS, Array, padded
from dungeonrules.analysis.learning.games import Episode

_DRAW = 0.3  # of a win, at first, since a draw is often on the way to one
_CARE = 0.3, 0.04  # for the score beside a win: at first, and at last
_CONVINCED = 20  # wins, after which it is halfway from the one to the other
_DAWDLING = 0.5  # what it costs to go in circles, in spreads of surprise
_DISCOUNT = 0.998
_SOON = 0.98
_BLAME = 0.7  # of the surprise at one decision, that goes to the one before
_TRACE = 0.8  # likewise, in judging positions
_DOUBT = 2.0, 8.0
_MEMORY = 4
_UNSURE = 0.03
_WIN, _SCORE = range(AIMS)


class Judge:
    """Expects a win and a score from each position, by least-squares temporal differences (Boyan, 2002)."""

    def __init__(self, verdicts: Array, can_be_won: bool) -> None:
        self.verdicts = self._at_first = verdicts
        self._aims = [_WIN, _SCORE] if can_be_won else [_SCORE]
        self._steps, self._gains = np.zeros((AIMS, 0, 0)), np.zeros((0, AIMS))
        self._discounts = np.array([_DISCOUNT, _SOON if can_be_won else _DISCOUNT])
        self._lessons = self._wins = 0
        self._spreads = np.zeros(AIMS)

    @property
    def _inexperience(self) -> float:
        return _CONVINCED / (_CONVINCED + self._wins)

    def advantages(self, episodes: Sequence[Episode], positions: Array, units: Array) -> Array:
        """It learns from them first. `units` are the usual sizes of the features."""
        lengths = np.array([len(episode.repeats) for episode in episodes])
        self._wins += sum(episode.outcome == "win" for episode in episodes)
        self._make_room(len(units))
        gains = self._gained(episodes, lengths)
        traces = _carried(positions[::-1], lengths[::-1], _TRACE)[::-1]
        for aim in self._aims:
            values, slopes = self._values(aim, positions)
            steps = _less_the_next(positions * slopes[:, None], lengths, self._discounts[aim])
            self._steps[aim] += traces.T @ steps
            errors = gains[:, aim] - _less_the_next(values, lengths, self._discounts[aim])
            self._gains[:, aim] += traces.T @ (errors + steps @ self.verdicts[:, aim])
            doubt = _DOUBT[aim] * units**2
            self.verdicts[:, aim] = np.linalg.solve(
                self._steps[aim] + np.diag(doubt), self._gains[:, aim] + doubt * self._at_first[:, aim]
            )
        values = np.stack([self._values(aim, positions)[0] for aim in range(AIMS)], 1)
        surprises = _carried(gains - _less_the_next(values, lengths, self._discounts), lengths, _BLAME)
        self._spreads += (surprises.var(0) - self._spreads) / min(self._lessons, 8)
        care = _CARE[1] + (_CARE[0] - _CARE[1]) * self._inexperience
        blend = surprises @ (np.array([(_WIN in self._aims) * min(1, self._wins / 3 + sum(e.outcome == "draw" for e in episodes) / 3), care]) / (np.sqrt(self._spreads) + 1e-3))
        circles = _carried(np.concatenate([[*episode.repeats[1:], 0.0] for episode in episodes]), lengths, 0.3)
        blend = blend / (blend.std() + 0.01) - _DAWDLING * circles
        advantages: Array = blend - blend.mean()
        return advantages

    def _make_room(self, size: int) -> None:
        """Old games count for less, since it played worse then."""
        self._lessons += 1
        kept = max(0.5, 1 - _MEMORY / self._lessons)
        self._steps, self._gains = kept * padded(self._steps, AIMS, size, size), kept * padded(self._gains, size, AIMS)
        self.verdicts, self._at_first = padded(self.verdicts, size, AIMS), padded(self._at_first, size, AIMS)

    def _values(self, aim: int, positions: Array) -> tuple[Array, Array]:
        """And how fast they change with the sum of the features. A chance levels off at 0 and 1."""
        sums = positions @ self.verdicts[:, aim]
        if aim == _SCORE:
            return sums, np.ones_like(sums)
        chances = (1 + np.tanh(sums / 2)) / 2
        return chances, np.maximum(chances * (1 - chances), _UNSURE)

    def _gained(self, episodes: Sequence[Episode], lengths: Array) -> Array:
        wins = np.zeros(lengths.sum())
        worth = {"win": 1, "draw": _DRAW * self._inexperience}
        wins[np.cumsum(lengths) - 1] = [worth.get(episode.outcome, 0) for episode in episodes]
        return np.stack([wins, np.concatenate([np.diff(episode.scores) for episode in episodes])], 1)


def _less_the_next(rows: Array, lengths: Array, discount: float | Array) -> Array:
    following = np.roll(rows, -1, 0)
    following[np.cumsum(lengths) - 1] = 0
    steps: Array = rows - discount * following
    return steps


def _carried(rows: Array, lengths: Array, share: float) -> Array:
    """Each row, plus a share of the next such sum in its episode."""
    ends = np.repeat(np.cumsum(lengths), lengths)
    total = rows.copy()
    for row in np.flatnonzero(np.arange(len(rows)) + 1 < ends)[::-1].tolist():
        total[row] += share * total[row + 1]
    return total
