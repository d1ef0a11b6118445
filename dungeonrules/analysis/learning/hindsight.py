"""How much better than expected each decision turned out. Winning comes first, and then the score."""

from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning.brain import Array
from dungeonrules.analysis.learning.games import Episode

_WIN = 2.0  # in spreads of the score, so that the two verdicts are of a size
_TRACE = 0.85  # how much of a surprise is put down to the decision before
_DISCOUNT = 0.997  # so that dawdling is never as good
_LARGEST = 10  # gain of score that is believed, in spreads
_CARE = (0.6, 0.09)  # for the score: while it never wins, and once it wins often
_OFTEN = 0.25


def surprises(episodes: Sequence[Episode], verdicts: Array, unit: float) -> Array:
    """For each decision and aim: generalised advantage estimates (Schulman and others, 2016)."""
    lengths = np.array([len(episode.scores) for episode in episodes])
    lasts = np.cumsum(lengths) - 1
    worst = min((episode.score for episode in episodes if episode.score is not None), default=0.0) - unit
    gains = [np.diff([*episode.scores, worst if episode.score is None else episode.score]) for episode in episodes]
    carries = np.ones(len(verdicts))
    carries[lasts] = 0
    errors = _DISCOUNT * carries[:, None] * np.roll(verdicts, -1, 0) - verdicts
    errors[lasts, 0] += [_WIN * episode.won for episode in episodes]
    errors[:, 1] += np.clip(np.concatenate(gains) / unit, -_LARGEST, _LARGEST)
    for back in range(1, lengths.max()):
        rows = lasts[lengths > back] - back
        errors[rows] += _TRACE * _DISCOUNT * errors[rows + 1]
    return errors.astype(np.float32)


def advantages(surprises: Array, wins: float) -> Array:
    """Until it wins now and then, the score is all that it has to go by."""
    blend = surprises[:, 0] + np.interp(wins, (0, _OFTEN), _CARE) * surprises[:, 1]
    centred: Array = (blend - blend.mean()) / (blend.std() + 1e-6)
    return centred.astype(np.float32)
