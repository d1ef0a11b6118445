"""Updating the policy from games of practice, by natural actor-critic (Peters and Schaal, 2008)."""

import math
import re
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.tools.playtest.learning.critic import Critic
from dungeonrules.tools.playtest.learning.episodes import TOTALS, Batch, Episode, SparseRows
from dungeonrules.tools.playtest.learning.observation import is_small
from dungeonrules.tools.playtest.learning.policy import HIDDEN, PRIOR_WEIGHTS, Array, Weights, fill_hidden, padded
from dungeonrules.tools.playtest.simulation.games import can_be_won

_MAX_FEATURES = 1_200  # of a state, and again of an option; later ones are ignored
_MIXED_NUMBERS = 16  # of a state, that the hidden units read
_UNIT_SPREAD = 1.5  # of what a hidden unit reads, and again of its offset
_MAX_SPREADS = 3  # from its mean, that a number can count for in a product
_PRODUCT_SCALE = 4  # so that a product gains weight more slowly than a plain feature
_SCALE_DECAY = 0.9  # the share that is kept of what earlier updates say of a feature's size

# Shaping the advantages.
_LOOP_PENALTY = 0.6  # for going in circles; putting things off is otherwise never much worse than facing them
_MAX_GAP = 3.5  # a logit that is further below the best is drawn back, so that it can recover
_GAP_BONUS = 0.4

# Fitting the natural gradient.
_RIDGE = 8.0  # the more, the more data it takes to give a feature weight
_GAMES_PER_FEATURE = 10  # after so many, the next is doubled: more games can bear a finer policy
_STATE_VARIANCE = 0.18  # how far an option's worth is expected to depend on the state, times the features' cube root
# Comparisons and look-aheads are many, and largely repeat an option's other features. At full size they add noise.
_MINOR_FEATURE, _MINOR_SCALE = re.compile(" (equals|brings): "), 3.3
_MAX_FIT_SIZE = 350  # decisions; the time of a fit grows with their cube

# The optimiser.
_STEP_SIZE = 5.5  # logits for each unit of advantage; times the cube root of the decay, since mistakes last too
_MIN_DECAY, _MAX_DECAY = 0.012, 0.04  # in one update; without decay, an early dislike would last for good
_GAMES_TO_RELEARN = 2.5  # for each feature; what is soon learned again can be soon forgotten
_SHRINKAGE = 5.0  # a sum whose square is so many times its variance is halved
_MIN_RELEVANCE = 0.3
_PRIOR = np.array(list(PRIOR_WEIGHTS.values()))


class Learner:
    """Updates some weights in place, after each round of games."""

    def __init__(self, weights: Weights, pack: Pack) -> None:
        self._weights = weights
        self._critics = cache(partial(Critic, can_be_won(pack), pack.game.score is not None))  # one for each aim
        self._optimiser = _Optimiser()
        self._hidden_layer, self._uses_products = _HiddenLayer(), is_small(pack)  # a large one has too few games
        self._state_scales, self._option_scales = _FeatureScales(), _FeatureScales()

    def learn(self, batches: Sequence[Batch], learning_rate: float, must_survive: bool) -> None:
        episodes = [episode for batch in batches for episode in batch.episodes]
        if not episodes:
            return
        weights, critic = self._weights, self._critics(must_survive)
        states = _dense_matrix(weights.state_features, [batch.states for batch in batches])
        gradients = _dense_matrix(weights.option_features, [batch.gradients for batch in batches])
        weights.hidden = self._hidden_layer.update(weights.state_features, states)
        fill_hidden(states, weights.hidden)
        # A large number that hardly varies must count as large, or its rounding errors would be learned.
        scales = np.maximum(self._state_scales.update(states - states.mean(0), states != 0), abs(states.mean(0)) / 30)
        option_scales = self._option_scales.update(gradients, np.abs(gradients) > 1e-4)
        option_scales[[bool(_MINOR_FEATURE.search(name)) for name in weights.option_features]] *= _MINOR_SCALE
        products = self._hidden_layer.products(states) if self._uses_products else states[:, :0]
        product_scales = np.full(products.shape[1], _PRODUCT_SCALE, np.float32)
        advantages = critic.advantages(episodes, np.hstack([products, states]), np.hstack([product_scales, scales]))
        scales[1 : 1 + HIDDEN] = max(2, len(scales) / 200)  # they are always present, and would drown rare features
        states[:, [name.startswith(TOTALS) for name in weights.state_features]] = 0
        advantages += _shaping_rewards(episodes)
        scales /= np.sqrt(self._optimiser.relevance(len(scales)))  # with a smaller scale, a feature gains weight sooner
        variance = _STATE_VARIANCE * (1 + critic.games / (_GAMES_PER_FEATURE * len(scales)))
        step = _natural_gradient(states, scales, variance, gradients / option_scales, advantages - advantages.mean())
        self._optimiser.add(step / option_scales, states.mean(0), len(episodes), learning_rate)
        weights.policy = self._optimiser.policy(learning_rate)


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
    return sums.reshape(-1, width)[:, :-1].astype(np.float32)


class _HiddenLayer:
    """Fixed, random mixes of the state's first few numbers, each taken as so many spreads from its mean."""

    def __init__(self) -> None:
        random = np.random.default_rng(0)
        self._mixes = random.normal(size=(_MIXED_NUMBERS, HIDDEN)) ** 3  # so that a few stand out in each
        self._offsets = random.normal(size=HIDDEN) * _UNIT_SPREAD
        self._columns: list[int] = []
        self._moments, self._updates = np.zeros((2, 0)), 0

    def update(self, names: list[str], states: Array) -> Array:
        """Return the layer's weights, which follow the numbers as play improves."""
        self._updates += 1
        self._moments = padded(self._moments, 2, len(names))
        self._moments += (np.stack([states.mean(0), (states**2).mean(0)]) - self._moments) * 2 / (1 + self._updates)
        means, spreads = self._means_and_spreads()
        numbers = {name.rpartition(" near ")[0] for name in names if not name.startswith((TOTALS, "after "))}
        varied = [at for at, name in enumerate(names) if name in numbers and spreads[at] > 0.01]
        columns = self._columns = list(dict.fromkeys(self._columns + varied))[:_MIXED_NUMBERS]
        mixes = self._mixes[: len(columns)]
        hidden = np.zeros((1 + max(columns, default=0), HIDDEN), np.float32)
        hidden[columns] = _UNIT_SPREAD * mixes / np.linalg.norm(mixes, axis=0) / np.maximum(0.5, spreads[columns, None])
        hidden[0] = self._offsets - means[: len(hidden)] @ hidden
        return hidden

    def products(self, states: Array) -> Array:
        """Return the product of each pair of those numbers, for the critic: food is worth more far from home."""
        means, spreads = (each[self._columns] for each in self._means_and_spreads())
        scores = (states[:, self._columns] - means) / np.maximum(1, spreads)
        bounded = _MAX_SPREADS * np.tanh(scores / _MAX_SPREADS)
        numbers = padded(bounded.astype(np.float32), len(states), _MIXED_NUMBERS)
        first, second = np.triu_indices(_MIXED_NUMBERS, 1)
        products: Array = numbers[:, first] * numbers[:, second]
        return products

    def _means_and_spreads(self) -> tuple[Array, Array]:
        means, squares = self._moments
        return means, np.sqrt(np.maximum(0, squares - means**2))


class _FeatureScales:
    """How much each feature varies where it is present, so that gold in hundreds weighs no more than keys in ones."""

    def __init__(self) -> None:
        self._sums = np.zeros((2, 0))

    def update(self, centred: Array, is_present: Array) -> Array:
        sums = np.stack([np.einsum("ij,ij->j", centred, centred), is_present.sum(0)])
        self._sums = _SCALE_DECAY * padded(self._sums, *sums.shape) + sums
        scales: Array = np.sqrt(np.maximum(1, self._sums[0] / (self._sums[1] + 1e-9)))
        return scales.astype(np.float32)


def _shaping_rewards(episodes: Sequence[Episode]) -> Array:
    """Return for each decision a penalty if it led in a circle, and a bonus if its option was nearly ruled out."""
    loops = np.concatenate([[*(each.is_repeat for each in episode.timesteps[1:]), False] for episode in episodes])
    gaps = np.array([timestep.gap for episode in episodes for timestep in episode.timesteps])
    rewards: Array = _GAP_BONUS * np.clip(gaps - _MAX_GAP, 0, 4 * _MAX_GAP) - _LOOP_PENALTY * loops
    return rewards


def _natural_gradient(states: Array, scales: Array, variance: float, gradients: Array, advantages: Array) -> Array:
    """Return the step for each pair of a state's feature and an option's. The first state feature is the bias."""
    centre = states.mean(0)
    factors = 1 / scales
    factors *= (variance * np.cbrt(len(scales)) / (((states - centre) * factors).var(0).sum() + 1)) ** 0.5
    contexts = (states - centre) * factors
    contexts[:, 0] = factors[0] = 1
    parts = math.ceil(len(advantages) / _MAX_FIT_SIZE)
    step = np.zeros((len(scales), gradients.shape[1]), np.float32)
    for part in range(parts):
        rows = slice(part, None, parts)
        step += _fit_ridge(contexts[rows], gradients[rows], advantages[rows], _RIDGE / parts)
    step *= factors[:, None] / parts
    return step


def _fit_ridge(contexts: Array, gradients: Array, advantages: Array, ridge: float) -> Array:
    """Fit the advantages to every product of a context's feature and a gradient's, by kernel ridge regression."""
    kernel = (contexts @ contexts.T) * (gradients @ gradients.T)
    kernel[np.diag_indices_from(kernel)] += ridge
    fit: Array = contexts.T @ (gradients * np.linalg.solve(kernel, advantages.astype(np.float32))[:, None])
    return fit


class _Optimiser:
    """Adds up the steps, and shrinks each weight as far as they disagree on it: most features are worth nothing.

    The first row of its sums is for the mean state, and the others are for how a state differs from that.
    """

    def __init__(self) -> None:
        self._sums = self._squares = np.zeros((0, 0), np.float32)
        self._mean_state = np.zeros(0)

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
