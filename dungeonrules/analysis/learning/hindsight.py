"""How much better than expected each decision turned out. Winning comes first, and then the score."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning.brain import Array
from dungeonrules.analysis.learning.games import Episode

_WIN = 2.0  # in spreads of the score, so that the two verdicts are of a size
_DRAW = 0.5, 0.1  # of a win: while it never wins, since a draw is often on the way; and once it wins often
_CARE = 0.6, 0.04  # for the score, likewise
_OFTEN = 0.25
_OUTSCORED = 0.25  # if so many losers score as much as a usual winner, the score is no guide to winning
_STALL = -0.3  # of a win
_CIRCLE = 0.01  # the cost of coming back to the very same position
_DISCOUNT = 0.997  # so that dawdling is never as good
_LARGEST = 10  # gain of score that is believed, in spreads
_LATE = 200  # games


class Aims:
    """What it is playing for just now. Until it wins now and then, the score is all that it has to go by."""

    def __init__(self, can_be_won: bool, unit: float) -> None:
        self._can_be_won = can_be_won
        self.unit = unit  # the spread of scores
        self._games: deque[tuple[bool, float]] = deque(maxlen=_LATE)
        self._winners: deque[float] = deque(maxlen=_LATE // 10)
        self._wins = 0.0  # the best that it has been: were it to fall, chasing the score would feed on itself

    def note(self, episodes: Sequence[Episode]) -> None:
        games = [(episode.outcome == "win", episode.scores[-1]) for episode in episodes]
        self._games += games
        self._winners += [score for won, score in games if won]
        self._wins = max(self._wins, sum(won for won, _ in self._games) / max(len(self._games), _LATE // 4))
        spread = float(np.std([score for _, score in self._games]))
        self.unit = max(1.0, 0.8 * self.unit + 0.2 * spread if self.unit else spread)

    def errors(self, episodes: Sequence[Episode], verdicts: Array) -> Array:
        """For each decision and aim: what came of it, and was expected next, less what was expected then."""
        lasts = np.cumsum([len(episode.repeats) for episode in episodes]) - 1
        errors: Array = _DISCOUNT * np.roll(verdicts, -1, 0)
        errors[:, 0] -= _CIRCLE * np.roll(np.concatenate([episode.repeats for episode in episodes]), -1)
        errors[lasts] = 0
        worth = {"win": 1, "draw": self._can_be_won * np.interp(self._wins, (0, _OFTEN), _DRAW), "stalled": _STALL}
        errors[lasts, 0] = [_WIN * worth.get(episode.outcome, 0) for episode in episodes]
        gains = np.concatenate([np.diff(episode.scores) for episode in episodes])
        errors[:, 1] += np.clip(gains / self.unit, -_LARGEST, _LARGEST)
        errors -= verdicts
        return errors

    def advantages(self, surprises: Array) -> Array:
        blend = surprises[:, 0] + self._care() * surprises[:, 1]
        advantages: Array = (blend - blend.mean()) / (blend.std() + 0.002)
        return advantages

    def _care(self) -> float:
        losers = np.array([score for won, score in self._games if not won])
        outscored = np.mean(losers >= np.median(self._winners)) if self._winners and len(losers) else 0
        return float(np.interp(max(self._wins / _OFTEN, outscored / _OUTSCORED), (0, 1), _CARE))


def surprises(episodes: Sequence[Episode], errors: Array, trace: float) -> Array:
    """Each error, with a share of those after it: generalised advantage estimates (Schulman and others, 2016)."""
    lengths = np.array([len(episode.repeats) for episode in episodes])
    ends = np.repeat(np.cumsum(lengths), lengths)
    total, reach = errors.copy(), 1
    while reach < lengths.max():  # each pass doubles how far it has looked
        rows = np.flatnonzero(np.arange(len(total)) + reach < ends)
        total[rows] += (trace * _DISCOUNT) ** reach * total[rows + reach]
        reach *= 2
    return total
