"""Changing a brain by what happened in some games: a step of natural actor-critic (Peters and Schaal, 2008)."""

from collections.abc import Sequence

import numpy as np

from dungeonrules.tools.playtest.learning.critic import INTERACTIONS, Critic, Interactions
from dungeonrules.tools.playtest.learning.episodes import Batch, Episode, SparseRows
from dungeonrules.tools.playtest.learning.policy import PRIOR_WEIGHTS, Array, Weights, padded

_MAX_FEATURES = 1_200  # of a position, and again of an option; later ones are ignored
_RIDGE = 8.0  # how much evidence it takes to believe that a feature matters
_STATE_VARIANCE = (
    0.18  # how far an option's worth is thought to hang on the position, times the cube root of its features
)
_LOOP_PENALTY = 0.6  # the cost of going in circles; to put things off is otherwise never much worse than to face them
_MAX_GAP, _GAP_BONUS = (
    3.5,
    0.4,
)  # a rating that is further than this below the best is drawn back, so that it can recover
_MAX_FIT_SIZE = 350  # decisions; a fit takes the cube of them
_SCALE_DECAY = 0.9  # of what earlier lessons say of a feature's size


def _dense_matrix(names: list[str], parts: Sequence[SparseRows]) -> Array:
    """A column for each name, to which it adds those that are new."""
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

    def timestep(self, centred: Array, is_present: Array) -> Array:
        sums = np.stack([np.einsum("ij,ij->j", centred, centred), is_present.sum(0)])
        self._sums = _SCALE_DECAY * padded(self._sums, *sums.shape) + sums
        scales: Array = np.sqrt(np.maximum(1, self._sums[0] / (self._sums[1] + 1e-9)))
        return scales


class Learner:
    def __init__(self, weights: Weights, can_be_won: bool) -> None:
        self._weights, self._critic = (
            weights,
            Critic(np.pad(weights.value_weights, [(INTERACTIONS, 0), (0, 0)]), can_be_won),
        )
        self._optimiser = _Optimiser(weights.policy)
        self._interactions: Interactions | None = None
        self._state_scales, self._option_scales = _FeatureScales(), _FeatureScales()

    def learn(self, batches: Sequence[Batch], learning_rate: float) -> None:
        """At a lower `pace` it changes less."""
        weights, episodes = self._weights, [episode for batch in batches for episode in batch.episodes]
        if not episodes:
            return
        states = _dense_matrix(weights.state_features, [batch.states for batch in batches])
        gradients = _dense_matrix(weights.option_features, [batch.gradients for batch in batches])
        scales = self._state_scales.timestep(states - states.mean(0), states != 0)
        option_scales = self._option_scales.timestep(gradients, np.abs(gradients) > 1e-4)
        self._interactions = self._interactions or Interactions(weights.state_features, states)
        advantages = self._critic.advantages(episodes, *self._interactions.prepend(states, scales)) + _shaping_rewards(
            episodes
        )
        adjusted_scales = scales / np.sqrt(
            self._optimiser.relevance(len(scales))
        )  # a smaller unit is believed more readily
        step = (
            _natural_gradient(states, adjusted_scales, gradients / option_scales, advantages - advantages.mean())
            / option_scales
        )
        self._optimiser.add(step, states.mean(0), len(episodes), learning_rate)
        weights.policy, weights.value_weights = (
            self._optimiser.policy(learning_rate),
            self._critic.value_weights[INTERACTIONS:],
        )


def _shaping_rewards(episodes: Sequence[Episode]) -> Array:
    loops = np.concatenate(
        [[*(timestep.is_repeat for timestep in episode.timesteps[1:]), False] for episode in episodes]
    )
    gaps = np.array([timestep.gap for episode in episodes for timestep in episode.timesteps])
    rewards: Array = _GAP_BONUS * np.clip(gaps - _MAX_GAP, 0, 4 * _MAX_GAP) - _LOOP_PENALTY * loops
    return rewards


def _natural_gradient(states: Array, scales: Array, gradients: Array, advantages: Array) -> Array:
    """Of each feature of an option, given each of a position. The first of those is in every position."""
    centre = states.mean(0)
    factors = 1 / scales
    factors *= (_STATE_VARIANCE * np.cbrt(len(scales)) / (((states - centre) * factors).var(0).sum() + 1)) ** 0.5
    contexts = (states - centre) * factors
    contexts[:, 0] = factors[0] = 1
    parts = -(-len(advantages) // _MAX_FIT_SIZE)
    step = np.zeros((len(scales), gradients.shape[1]))
    for share in (slice(part, None, parts) for part in range(parts)):
        step += _fit_ridge(contexts[share], gradients[share], advantages[share], _RIDGE / parts)
    step *= factors[:, None] / parts
    return step


def _fit_ridge(contexts: Array, gradients: Array, advantages: Array, ridge: float) -> Array:
    """Ridge regression on every product of a context's feature and a departure's, by way of its kernel."""
    contexts, gradients = contexts.astype(np.float32), gradients.astype(np.float32)
    kernel = (contexts @ contexts.T) * (gradients @ gradients.T)
    kernel[np.diag_indices_from(kernel)] += ridge
    fit: Array = contexts.T @ (gradients * np.linalg.solve(kernel, advantages.astype(np.float32))[:, None])
    return fit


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
