"""How much better than expected each decision turned out. Winning comes first, and then the score."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from dungeonrules.tools.playtest.learning.brain import AIMS, Array, padded
from dungeonrules.tools.playtest.learning.games import Episode

_WIN, _SCORE = range(AIMS)
_DOUBT = 0.5, 2.0  # for each aim: how much evidence it takes to believe that a feature matters
_PATIENT, _SOON = 0.998, 0.98  # discounts; the second is for the score of a game that can be won, or it would farm
_DRAW = 0.3  # of a win, at first, since a draw is often on the way to one
_CARE = 0.3, 0.04  # for the score beside a win: at first, and at last
_FEW_WINS, _MANY_WINS = 12, 20  # by which its faith in them is half grown, and its care for the score half gone
_SELDOM = 0.12  # a share of games won, under which the score still says more than the wins do
_YIELDING = 0.8  # of its care for wins, which goes while they are that rare
_MISLEADING = 0.3  # if so many losers score as much as a usual winner, the score is no guide to winning
_LATE = 50  # games
_BLAME = 0.65, 0.28  # the share of one decision's surprise that goes to the one before: at first, and at last
_STUDY = 4  # games for each feature, by which it is halfway from one to the other
_TRACE = 0.8  # likewise, in learning what to expect
_MEMORY = 1.5  # the more, the sooner old games are forgotten; it played worse then
_LEAST_SLOPE = 0.03  # so that it can recover from being sure and wrong
_RECENT = 8  # lessons
_NO_SURPRISE = 0.003


class Judge:
    """Expects a win and a score from each position, by least-squares temporal differences (Boyan, 2002)."""

    def __init__(self, verdicts: Array, can_be_won: bool) -> None:
        self.verdicts = self._at_first = verdicts
        self._aims = [_WIN, _SCORE] if can_be_won else [_SCORE]
        self._discounts = np.array([_PATIENT, _SOON if can_be_won else _PATIENT])
        self._steps, self._gains = np.zeros((AIMS, 0, 0)), np.zeros((0, AIMS))  # the two sides of its equations
        self._lessons, self._games, self._wins = 0, 0, 0.0
        self._variances = np.zeros(AIMS)
        self._results = deque[bool](maxlen=4 * _LATE)
        self._winners, self._losers = deque[float](maxlen=_LATE), deque[float](maxlen=_LATE)  # their scores

    def advantages(self, episodes: Sequence[Episode], positions: Array, units: Array) -> Array:
        """With a spread of 1. It learns from the games first; `units` are the usual sizes of their features."""
        lengths = np.array([len(episode.notes) for episode in episodes])
        gains = self._gained(episodes, lengths)
        self._wins += gains[:, _WIN].sum() * (_WIN in self._aims)
        self._results += [episode.outcome == "win" for episode in episodes]
        self._losers += [episode.score for episode in episodes if episode.outcome != "win"]
        self._winners += [episode.score for episode in episodes if episode.outcome == "win"]
        self._make_room(len(units))
        earnest = np.array([note.earnest for episode in episodes for note in episode.notes])
        traces = earnest[:, None] * _carried(positions[::-1], lengths[::-1], _TRACE * earnest[::-1])[::-1]
        errors = np.zeros_like(gains)
        for aim in self._aims:
            self._learn(aim, positions, traces, gains, lengths, units)
            errors[:, aim] = gains[:, aim] - self._less_the_next(aim, self._values(aim, positions)[0], lengths)
        self._games += len(episodes)
        ignorance = len(units) / (
            len(units) + self._games / _STUDY
        )  # the better it judges, the less it need wait and see
        return self._blended(_carried(errors, lengths, (_BLAME[1] + (_BLAME[0] - _BLAME[1]) * ignorance) * earnest))

    @property
    def _inexperience(self) -> float:
        return _MANY_WINS / (_MANY_WINS + self._wins)

    def _gained(self, episodes: Sequence[Episode], lengths: Array) -> Array:
        wins, worth = np.zeros(lengths.sum()), {"win": 1, "draw": _DRAW * self._inexperience}
        wins[np.cumsum(lengths) - 1] = [worth.get(episode.outcome, 0) for episode in episodes]
        scores = ([*(note.score for note in episode.notes), episode.score] for episode in episodes)
        return np.stack([wins, np.concatenate([np.diff(each) for each in scores])], 1)

    def _make_room(self, size: int) -> None:
        self._lessons += 1
        kept = max(0.5, 1 - _MEMORY / self._lessons)
        self._steps, self._gains = kept * padded(self._steps, AIMS, size, size), kept * padded(self._gains, size, AIMS)
        self.verdicts, self._at_first = padded(self.verdicts, size, AIMS), padded(self._at_first, size, AIMS)

    def _learn(self, aim: int, positions: Array, traces: Array, gains: Array, lengths: Array, units: Array) -> None:
        """The curve of a chance is taken as straight, from where it stands now."""
        values, slopes = self._values(aim, positions)
        steps = self._less_the_next(aim, positions * slopes[:, None], lengths)
        errors = gains[:, aim] - self._less_the_next(aim, values, lengths)
        self._steps[aim] += traces.T @ steps
        self._gains[:, aim] += traces.T @ (errors + steps @ self.verdicts[:, aim])
        doubt = _DOUBT[aim] * units**2
        expected = self._gains[:, aim] + doubt * self._at_first[:, aim]
        self.verdicts[:, aim] = np.linalg.solve(self._steps[aim] + np.diag(doubt), expected)

    def _values(self, aim: int, positions: Array) -> tuple[Array, Array]:
        """And how fast they change with the sum of the features. A chance levels off at 0 and 1."""
        sums = positions @ self.verdicts[:, aim]
        if aim == _SCORE:
            return sums, np.ones_like(sums)
        chances = (1 + np.tanh(sums / 2)) / 2
        return chances, np.maximum(chances * (1 - chances), _LEAST_SLOPE)

    def _less_the_next(self, aim: int, rows: Array, lengths: Array) -> Array:
        following = np.roll(rows, -1, 0)
        following[np.cumsum(lengths) - 1] = 0
        steps: Array = rows - self._discounts[aim] * following
        return steps

    def _blended(self, surprises: Array) -> Array:
        """While wins are few or rare, the score is nearly all that it has to go by."""
        self._variances += (surprises.var(0) - self._variances) / min(self._lessons, _RECENT)
        outscoring = (
            np.mean(np.array(self._losers) >= np.median(self._winners)) if self._winners and self._losers else 0
        )
        trust, rarity = max(0, 1 - outscoring / _MISLEADING), 1 / (1 + (np.mean(self._results) / _SELDOM) ** 2)
        for_wins = self._wins / (self._wins + _FEW_WINS) * (1 - _YIELDING * trust * rarity)
        cares = for_wins, _CARE[1] + (_CARE[0] - _CARE[1]) * trust * max(rarity, self._inexperience)
        blend = surprises @ (cares / (np.sqrt(self._variances) + _NO_SURPRISE))
        advantages: Array = blend / (blend.std() + _NO_SURPRISE)
        return advantages


def _carried(rows: Array, lengths: Array, shares: Array) -> Array:
    """Each row, plus the next such sum in its episode, times the share of that one."""
    ends, total = np.cumsum(lengths), rows.copy()
    for back in range(1, lengths.max()):
        later = ends[lengths > back] - back
        total[later - 1] += shares[later, None] * total[later]
    return total
