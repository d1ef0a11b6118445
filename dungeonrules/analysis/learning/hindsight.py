"""How much better than expected each decision turned out. Winning comes first, and then the score."""

from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning.brain import Array
from dungeonrules.analysis.learning.games import Episode

_WIN = 2.0  # in spreads of the score, so that the two verdicts are of a size
_TRACE = 0.85  # how much of a surprise is put down to the decision before
_DISCOUNT = 0.997  # so that dawdling is never as good
_LARGEST = 10  # gain of score that is believed, in spreads
_DRAW = (0.5, 0.1)  # of a win, likewise
_CARE = (0.6, 0.06)  # for the score: while it never wins, and once it wins often
_OFTEN = 0.25


def surprises(episodes: Sequence[Episode], verdicts: Array, unit: float, draw: float) -> Array:
    """For each decision and aim: generalised advantage estimates (Schulman and others, 2016)."""
    lengths = np.array([len(episode.scores) for episode in episodes])
    lasts = np.cumsum(lengths) - 1
    finals = [episode.scores[-1] - unit if episode.score is None else episode.score for episode in episodes]
    gains = [np.diff([*episode.scores, final]) for episode, final in zip(episodes, finals, strict=True)]
    carries = np.ones(len(verdicts))
    carries[lasts] = 0
    errors = _DISCOUNT * carries[:, None] * np.roll(verdicts, -1, 0) - verdicts
    errors[lasts, 0] += [_WIN * {"win": 1, "draw": draw}.get(episode.outcome, 0) for episode in episodes]
    errors[:, 1] += np.clip(np.concatenate(gains) / unit, -_LARGEST, _LARGEST)
    for back in range(1, lengths.max()):
        rows = lasts[lengths > back] - back
        errors[rows] += _TRACE * _DISCOUNT * errors[rows + 1]
    return errors.astype(np.float32)


def worth_of_a_draw(wins: float) -> float:
    """It is often a step on the way to a win."""
    return float(np.interp(wins, (0, _OFTEN), _DRAW))


def advantages(surprises: Array, wins: float) -> Array:
    """Until it wins now and then, the score is all that it has to go by."""
    blend = surprises[:, 0] + np.interp(wins, (0, _OFTEN), _CARE) * surprises[:, 1]
    centred: Array = (blend - blend.mean()) / (blend.std() + 1e-6)
    return centred.astype(np.float32)
