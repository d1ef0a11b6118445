"""What all the lessons add up to. A worth counts only as far as they agree on it: most features are worth nothing."""

import numpy as np

from dungeonrules.tools.playtest.learning.brain import INSTINCTS, Array, padded

_LEAST_RELEVANCE = 0.3
_STEP = 5.5  # of rating, for each unit of advantage; times the cube root of its forgetting, since mistakes last too
_FORGETTING = 0.012, 0.1  # in a lesson, at least and at most; without it, an early dislike would last for good
_RELEARNING = 2.5  # games that it takes, for each feature. What is soon learned again can be soon forgotten
_SCEPTICISM = 5.0  # a sum whose square is so many times its variance is half believed
_SECOND_THOUGHTS = 0.5  # it starts less sure of what it learned before, though it would choose much the same
_INSTINCTS = np.array(list(INSTINCTS.values()))


class Evidence:
    """Its first row is for the usual position, and the others for how a position differs from that."""

    def __init__(self, ratings: Array) -> None:
        self._sums, self._squares = ratings.copy(), np.zeros_like(ratings)
        self._sums[0, : len(_INSTINCTS)] -= _INSTINCTS
        self._sums *= _SECOND_THOUGHTS
        self._usual = np.zeros(len(ratings))

    def add(self, worths: Array, usual: Array, games: int, pace: float) -> None:
        forgetting = min(_FORGETTING[1], _FORGETTING[0] + games / (_RELEARNING * sum(worths.shape)))
        kept, change = 1 - forgetting * pace, (_STEP * np.cbrt(forgetting) * pace * worths).astype(np.float32)
        sums = kept * padded(self._sums, *change.shape)
        sums[0] += (usual - padded(self._usual, len(usual)))[1:] @ sums[1:]
        self._sums, self._usual = sums + change, usual
        self._squares = kept**2 * padded(self._squares, *change.shape) + change**2

    def relevance(self, count: int) -> Array:
        """Of each feature of a position: how far the lessons agree that it matters, to some option or other."""
        agreement = self._sums**2 / (self._squares + 1e-20) * (self._squares > 0)
        shares = self._squares / (self._squares.sum(1, keepdims=True) + 1e-20)
        relevance: Array = _LEAST_RELEVANCE + padded(np.sqrt((shares * agreement**2).sum(1)), count)
        return relevance

    def ratings(self, pace: float) -> Array:
        """For features as they come. At full pace it believes everything, so as to learn quickly."""
        squared = self._sums**2
        ratings: Array = self._sums * squared / (squared + _SCEPTICISM * (1 - pace) * self._squares + 1e-20)
        ratings[0] -= self._usual[1:] @ ratings[1:]
        ratings[0, : len(_INSTINCTS)] += _INSTINCTS
        return ratings
