"""What all the lessons add up to. A worth counts only as far as they agree on it: most features are worth nothing."""

import numpy as np

from dungeonrules.tools.playtest.learning.brain import PRIOR_WEIGHTS, Array, padded

_MIN_RELEVANCE = 0.3
_STEP_SIZE = (
    5.5  # of rating, for each unit of advantage; times the cube root of its forgetting, since mistakes last too
)
_DECAY = 0.012, 0.1  # in a lesson, at least and at most; without it, an early dislike would last for good
_GAMES_TO_RELEARN = 2.5  # games that it takes, for each feature. What is soon learned again can be soon forgotten
_SHRINKAGE = 5.0  # a sum whose square is so many times its variance is half believed
_WARM_START_SCALE = 0.5  # it starts less sure of what it learned before, though it would choose much the same
_PRIOR = np.array(list(PRIOR_WEIGHTS.values()))


class _Optimiser:
    """Its first row is for the usual position, and the others for how a position differs from that."""

    def __init__(self, policy: Array) -> None:
        self._sums, self._squares = policy.copy(), np.zeros_like(policy)
        self._sums[0, : len(_PRIOR)] -= _PRIOR
        self._sums *= _WARM_START_SCALE
        self._mean_state = np.zeros(len(policy))

    def add(self, step: Array, mean_state: Array, games: int, learning_rate: float) -> None:
        decay = min(_DECAY[1], _DECAY[0] + games / (_GAMES_TO_RELEARN * sum(step.shape)))
        kept, change = (
            1 - decay * learning_rate,
            (_STEP_SIZE * np.cbrt(decay) * learning_rate * step).astype(np.float32),
        )
        sums = kept * padded(self._sums, *change.shape)
        sums[0] += (mean_state - padded(self._mean_state, len(mean_state)))[1:] @ sums[1:]
        self._sums, self._mean_state = sums + change, mean_state
        self._squares = kept**2 * padded(self._squares, *change.shape) + change**2

    def relevance(self, count: int) -> Array:
        """Of each feature of a position: how far the lessons agree that it matters, to some option or other."""
        agreement = self._sums**2 / (self._squares + 1e-20) * (self._squares > 0)
        shares = self._squares / (self._squares.sum(1, keepdims=True) + 1e-20)
        relevance: Array = _MIN_RELEVANCE + padded(np.sqrt((shares * agreement**2).sum(1)), count)
        return relevance

    def policy(self, learning_rate: float) -> Array:
        """For features as they come. At full pace it believes everything, so as to learn quickly."""
        squared = self._sums**2
        policy: Array = self._sums * squared / (squared + _SHRINKAGE * (1 - learning_rate) * self._squares + 1e-20)
        policy[0] -= self._mean_state[1:] @ policy[1:]
        policy[0, : len(_PRIOR)] += _PRIOR
        return policy
