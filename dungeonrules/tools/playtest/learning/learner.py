"""Updating the policy from games of practice, by natural actor-critic (Peters and Schaal, 2008)."""

import math
from collections.abc import Sequence

import numpy as np

from dungeonrules.tools.playtest.learning.critic import INTERACTIONS, Critic, Interactions
from dungeonrules.tools.playtest.learning.episodes import Batch, Episode, SparseRows
from dungeonrules.tools.playtest.learning.policy import PRIOR_WEIGHTS, Array, Weights, padded

_MAX_FEATURES = 1_200  # of a state, and again of an option; later ones are ignored
_SCALE_DECAY = 0.9  # the share that is kept of what earlier updates say of a feature's size

# Shaping the advantages.
_LOOP_PENALTY = 0.6  # for going in circles; putting things off is otherwise never much worse than facing them
_MAX_GAP = 3.5  # a logit that is further below the best is drawn back, so that it can recover
_GAP_BONUS = 0.4

# Fitting the natural gradient.
_RIDGE = 8.0  # the more, the more data it takes to give a feature weight
_STATE_VARIANCE = 0.18  # how far an option's worth is expected to depend on the state, times the features' cube root
_MAX_FIT_SIZE = 350  # decisions; the time of a fit grows with their cube

# The optimiser.
_STEP_SIZE = 5.5  # logits for each unit of advantage; times the cube root of the decay, since mistakes last too
_MIN_DECAY, _MAX_DECAY = 0.012, 0.1  # in one update; without decay, an early dislike would last for good
_GAMES_TO_RELEARN = 2.5  # for each feature; what is soon learned again can be soon forgotten
_SHRINKAGE = 5.0  # a sum whose square is so many times its variance is halved
_WARM_START_SCALE = 0.5  # earlier weights start smaller, so the agent is less sure but chooses much the same
_MIN_RELEVANCE = 0.3
_MAX_AGREEMENT = 10_000  # more than steps can reach. A warm start has sums and no squares, and could overflow
_PRIOR = np.array(list(PRIOR_WEIGHTS.values()))


class Learner:
    """Updates some weights in place, after each round of games."""

    def __init__(self, weights: Weights, can_be_won: bool) -> None:
        self._weights = weights
        self._critic = Critic(np.pad(weights.value_weights, [(INTERACTIONS, 0), (0, 0)]), can_be_won)
        self._optimiser = _Optimiser(weights.policy)
        self._interactions: Interactions | None = None
        self._state_scales, self._option_scales = _FeatureScales(), _FeatureScales()

    def learn(self, batches: Sequence[Batch], learning_rate: float) -> None:
        episodes = [episode for batch in batches for episode in batch.episodes]
        if not episodes:
            return
        weights = self._weights
        states = _dense_matrix(weights.state_features, [batch.states for batch in batches])
        gradients = _dense_matrix(weights.option_features, [batch.gradients for batch in batches])
        scales = self._state_scales.update(states - states.mean(0), states != 0)
        option_scales = self._option_scales.update(gradients, np.abs(gradients) > 1e-4)
        self._interactions = self._interactions or Interactions(weights.state_features, states)
        advantages = self._critic.advantages(episodes, *self._interactions.prepend(states, scales))
        advantages += _shaping_rewards(episodes)
        scales /= np.sqrt(self._optimiser.relevance(len(scales)))  # with a smaller scale, a feature gains weight sooner
        step = _natural_gradient(states, scales, gradients / option_scales, advantages - advantages.mean())
        self._optimiser.add(step / option_scales, states.mean(0), len(episodes), learning_rate)
        weights.policy = self._optimiser.policy(learning_rate)
        weights.value_weights = self._critic.weights[INTERACTIONS:]


def _dense_matrix(names: list[str], parts: Sequence[SparseRows]) -> Array:
    """Stack sparse rows into a matrix with a column for each name. New features are appended to `names`."""
    numbers = {name: number for number, name in enumerate(names)}
    for name in (name for part in parts for name in part.names):
        if name not in numbers and len(names) < _MAX_FEATURES:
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


class _FeatureScales:
    """How much each feature varies where it is present, so that gold in hundreds weighs no more than keys in ones."""

    def __init__(self) -> None:
        self._sums = np.zeros((2, 0))

    def update(self, centred: Array, is_present: Array) -> Array:
        sums = np.stack([np.einsum("ij,ij->j", centred, centred), is_present.sum(0)])
        self._sums = _SCALE_DECAY * padded(self._sums, *sums.shape) + sums
        scales: Array = np.sqrt(np.maximum(1, self._sums[0] / (self._sums[1] + 1e-9)))
        return scales


def _shaping_rewards(episodes: Sequence[Episode]) -> Array:
    """Return for each decision a penalty if it led in a circle, and a bonus if its option was nearly ruled out."""
    loops = np.concatenate([[*(each.is_repeat for each in episode.timesteps[1:]), False] for episode in episodes])
    gaps = np.array([timestep.gap for episode in episodes for timestep in episode.timesteps])
    rewards: Array = _GAP_BONUS * np.clip(gaps - _MAX_GAP, 0, 4 * _MAX_GAP) - _LOOP_PENALTY * loops
    return rewards


def _natural_gradient(states: Array, scales: Array, gradients: Array, advantages: Array) -> Array:
    """Return the step for each pair of a state's feature and an option's. The first state feature is the bias."""
    centre = states.mean(0)
    factors = 1 / scales
    factors *= (_STATE_VARIANCE * np.cbrt(len(scales)) / (((states - centre) * factors).var(0).sum() + 1)) ** 0.5
    contexts = (states - centre) * factors
    contexts[:, 0] = factors[0] = 1
    parts = math.ceil(len(advantages) / _MAX_FIT_SIZE)
    step = np.zeros((len(scales), gradients.shape[1]))
    for part in range(parts):
        rows = slice(part, None, parts)
        step += _fit_ridge(contexts[rows], gradients[rows], advantages[rows], _RIDGE / parts)
    step *= factors[:, None] / parts
    return step


def _fit_ridge(contexts: Array, gradients: Array, advantages: Array, ridge: float) -> Array:
    """Fit the advantages to every product of a context's feature and a gradient's, by kernel ridge regression."""
    contexts, gradients = contexts.astype(np.float32), gradients.astype(np.float32)
    kernel = (contexts @ contexts.T) * (gradients @ gradients.T)
    kernel[np.diag_indices_from(kernel)] += ridge
    fit: Array = contexts.T @ (gradients * np.linalg.solve(kernel, advantages.astype(np.float32))[:, None])
    return fit


class _Optimiser:
    """Adds up the steps, and shrinks each weight as far as they disagree on it: most features are worth nothing.

    The first row of its sums is for the mean state, and the others are for how a state differs from that.
    """

    def __init__(self, policy: Array) -> None:
        self._sums, self._squares = policy.copy(), np.zeros_like(policy)
        self._sums[0, : len(_PRIOR)] -= _PRIOR
        self._sums *= _WARM_START_SCALE
        self._mean_state = np.zeros(len(policy))

    def add(self, step: Array, mean_state: Array, games: int, learning_rate: float) -> None:
        decay = min(_MAX_DECAY, _MIN_DECAY + games / (_GAMES_TO_RELEARN * sum(step.shape)))
        kept = 1 - decay * learning_rate
        change = (_STEP_SIZE * np.cbrt(decay) * learning_rate * step).astype(np.float32)
        sums = kept * padded(self._sums, *change.shape)
        sums[0] += (mean_state - padded(self._mean_state, len(mean_state)))[1:] @ sums[1:]
        self._sums = sums + change
        self._mean_state = mean_state
        self._squares = kept**2 * padded(self._squares, *change.shape) + change**2

    def relevance(self, count: int) -> Array:
        """Return for each state feature how far the steps agree that it matters, to some option or other."""
        agreement = self._sums**2 / (self._squares + 1e-20) * (self._squares > 0)
        agreement = np.minimum(agreement, _MAX_AGREEMENT)
        shares = self._squares / (self._squares.sum(1, keepdims=True) + 1e-20)
        relevance: Array = _MIN_RELEVANCE + padded(np.sqrt((shares * agreement**2).sum(1)), count)
        return relevance

    def policy(self, learning_rate: float) -> Array:
        """Return the weights for uncentred features. At the full rate nothing is shrunk, so as to learn quickly."""
        squared = self._sums**2
        policy: Array = self._sums * squared / (squared + _SHRINKAGE * (1 - learning_rate) * self._squares + 1e-20)
        policy[0] -= self._mean_state[1:] @ policy[1:]
        policy[0, : len(_PRIOR)] += _PRIOR
        return policy
