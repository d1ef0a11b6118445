"""The critic: how much better than expected each decision turned out. Winning comes first, and then the score."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from dungeonrules.tools.playtest.learning.episodes import Episode
from dungeonrules.tools.playtest.learning.policy import OBJECTIVES, Array, padded

_WIN, _SCORE = range(OBJECTIVES)

# Learning the values.
_RIDGE = 0.5, 2.0  # for each objective: the more, the more data it takes to give a feature weight
_LONG_DISCOUNT = 0.998
_SHORT_DISCOUNT = 0.98  # for the score of a game that can be won, or the agent would farm it
_DRAW_REWARD = 0.3  # of a win, at first, since a draw is often on the way to one
_TRACE_LAMBDA = 0.8
_FORGETTING = 1.5  # the more, the sooner old games are forgotten, in which the agent played worse
_MIN_SLOPE = 0.03  # lets the critic recover from being sure and wrong

# The share of one decision's error that is passed to the decision before: at first, and at last.
_FIRST_LAMBDA, _LAST_LAMBDA = 0.65, 0.28
_GAMES_PER_FEATURE = 4  # after so many, the share is halfway between the two

# Blending the objectives.
_FIRST_SCORE_WEIGHT, _LAST_SCORE_WEIGHT = 0.3, 0.04  # relative to a win
_FEW_WINS = 12  # after so many, wins have half their full weight
_MANY_WINS = 20  # after so many, the score has lost half its extra weight
_RARE_WINS = 0.12  # with a smaller share of games won, the score still says more than the wins do
_RARE_WINS_DISCOUNT = 0.8  # the share of their weight that wins lose while they are that rare
_MISLEADING = 0.3  # if this share of losers score as much as a usual winner, the score is no guide to winning
_RECENT_GAMES = 50
_RECENT_UPDATES = 8
_MIN_DEVIATION = 0.003

# Products of features.
_INTERACTING = 16  # numbers
_PAIRS = np.triu_indices(_INTERACTING, 1)
INTERACTIONS = len(_PAIRS[0])
_LOW_PRIORITY = "steps to: ", "after "
_INTERACTION_SCALE = 4.0  # so that a product gains weight less readily than a plain feature
_MAX_DEVIATIONS = 3.0  # from a number's mean


class Critic:
    """Estimates each state's chance of a win and score to come, by least-squares temporal differences (Boyan, 2002)."""

    def __init__(self, weights: Array, can_be_won: bool) -> None:
        self.weights = self._initial_weights = weights
        self._objectives = [_WIN, _SCORE] if can_be_won else [_SCORE]
        self._discounts = np.array([_LONG_DISCOUNT, _SHORT_DISCOUNT if can_be_won else _LONG_DISCOUNT])
        # For each objective, the two sides of the equations that the weights solve.
        self._matrices = np.zeros((OBJECTIVES, 0, 0))
        self._vectors = np.zeros((0, OBJECTIVES))
        self._updates = self._games = 0
        self._wins = 0.0
        self._variances = np.zeros(OBJECTIVES)
        self._results = deque[bool](maxlen=4 * _RECENT_GAMES)
        self._winning_scores = deque[float](maxlen=_RECENT_GAMES)
        self._losing_scores = deque[float](maxlen=_RECENT_GAMES)

    def advantages(self, episodes: Sequence[Episode], states: Array, scales: Array) -> Array:
        """Learn from the episodes, and return each decision's advantage, with a standard deviation of 1.

        `scales` are the usual sizes of the states' features.
        """
        lengths = np.array([len(episode.timesteps) for episode in episodes])
        rewards = self._rewards(episodes, lengths)
        if _WIN in self._objectives:
            self._wins += rewards[:, _WIN].sum()
        for episode in episodes:
            won = episode.outcome == "win"
            self._results.append(won)
            (self._winning_scores if won else self._losing_scores).append(episode.score)
        self._grow_and_decay(len(scales))
        on_policy = np.array([timestep.on_policy for episode in episodes for timestep in episode.timesteps])
        traces = _discounted_sums(states[::-1], lengths[::-1], _TRACE_LAMBDA * on_policy[::-1])[::-1]
        traces = on_policy[:, None] * traces
        errors = np.zeros_like(rewards)
        for objective in self._objectives:
            self._learn(objective, states, traces, rewards[:, objective], lengths, scales)
            values, _ = self._values(objective, states)
            errors[:, objective] = rewards[:, objective] - self._temporal_differences(objective, values, lengths)
        self._games += len(episodes)
        # The better the critic is, the less it needs to wait for what happens later.
        ignorance = len(scales) / (len(scales) + self._games / _GAMES_PER_FEATURE)
        passed_back = _LAST_LAMBDA + (_FIRST_LAMBDA - _LAST_LAMBDA) * ignorance
        return self._blend(_discounted_sums(errors, lengths, passed_back * on_policy))

    @property
    def _inexperience(self) -> float:
        return _MANY_WINS / (_MANY_WINS + self._wins)

    def _rewards(self, episodes: Sequence[Episode], lengths: Array) -> Array:
        """Return each decision's rewards: for winning, and for the change in the score."""
        wins = np.zeros(lengths.sum())
        by_outcome = {"win": 1, "draw": _DRAW_REWARD * self._inexperience}
        wins[np.cumsum(lengths) - 1] = [by_outcome.get(episode.outcome, 0) for episode in episodes]
        scores = ([*(timestep.score for timestep in episode.timesteps), episode.score] for episode in episodes)
        return np.stack([wins, np.concatenate([np.diff(each) for each in scores])], 1)

    def _grow_and_decay(self, size: int) -> None:
        """Make room for new features, and let earlier games count for less."""
        self._updates += 1
        kept = max(0.5, 1 - _FORGETTING / self._updates)
        self._matrices = kept * padded(self._matrices, OBJECTIVES, size, size)
        self._vectors = kept * padded(self._vectors, size, OBJECTIVES)
        self.weights = padded(self.weights, size, OBJECTIVES)
        self._initial_weights = padded(self._initial_weights, size, OBJECTIVES)

    def _learn(
        self, objective: int, states: Array, traces: Array, rewards: Array, lengths: Array, scales: Array
    ) -> None:
        """Update one objective's weights. The curve of a chance is linearised about the present weights."""
        values, slopes = self._values(objective, states)
        differences = self._temporal_differences(objective, states * slopes[:, None], lengths)
        errors = rewards - self._temporal_differences(objective, values, lengths)
        self._matrices[objective] += traces.T @ differences
        self._vectors[:, objective] += traces.T @ (errors + differences @ self.weights[:, objective])
        ridge = _RIDGE[objective] * scales**2
        expected = self._vectors[:, objective] + ridge * self._initial_weights[:, objective]
        self.weights[:, objective] = np.linalg.solve(self._matrices[objective] + np.diag(ridge), expected)

    def _values(self, objective: int, states: Array) -> tuple[Array, Array]:
        """Return each state's value, and its slope against the weighted sum. A chance levels off at 0 and 1."""
        sums = states @ self.weights[:, objective]
        if objective == _SCORE:
            return sums, np.ones_like(sums)
        chances = (1 + np.tanh(sums / 2)) / 2
        return chances, np.maximum(chances * (1 - chances), _MIN_SLOPE)

    def _temporal_differences(self, objective: int, rows: Array, lengths: Array) -> Array:
        """Return each row less the discounted next row of its episode."""
        following = np.roll(rows, -1, 0)
        following[np.cumsum(lengths) - 1] = 0
        differences: Array = rows - self._discounts[objective] * following
        return differences

    def _blend(self, errors: Array) -> Array:
        """Combine the errors of both objectives. While wins are few or rare, the score is nearly the only guide."""
        self._variances += (errors.var(0) - self._variances) / min(self._updates, _RECENT_UPDATES)
        trust = 1.0
        if self._winning_scores and self._losing_scores:
            outscoring = np.mean(np.array(self._losing_scores) >= np.median(self._winning_scores))
            trust = max(0, 1 - outscoring / _MISLEADING)
        rarity = 1 / (1 + (np.mean(self._results) / _RARE_WINS) ** 2)
        win_weight = self._wins / (self._wins + _FEW_WINS) * (1 - _RARE_WINS_DISCOUNT * trust * rarity)
        extra = (_FIRST_SCORE_WEIGHT - _LAST_SCORE_WEIGHT) * trust * max(rarity, self._inexperience)
        blend = errors @ ((win_weight, _LAST_SCORE_WEIGHT + extra) / (np.sqrt(self._variances) + _MIN_DEVIATION))
        advantages: Array = blend / (blend.std() + _MIN_DEVIATION)
        return advantages


def _discounted_sums(rows: Array, lengths: Array, shares: Array) -> Array:
    """Return for each row the row itself, plus the next such sum in its episode times that one's share."""
    ends = np.cumsum(lengths)
    total = rows.copy()
    for back in range(1, lengths.max()):
        later = ends[lengths > back] - back
        total[later - 1] += shares[later, None] * total[later]
    return total


class Interactions:
    """Products of the first few numbers on the sheet: a full sack is worth more with the health to carry it home.

    The numbers, and the mean and spread of each, are chosen from the first games.
    """

    def __init__(self, names: list[str], states: Array) -> None:
        spreads = states.std(0)
        numbers = {name.rpartition(" near ")[0] for name in names}
        numbers |= {name for name in names if name.startswith("held: ") and " near " not in name}
        varied = [column for column, name in enumerate(names) if name in numbers and spreads[column]]
        self._columns = sorted(varied, key=lambda column: names[column].startswith(_LOW_PRIORITY))[:_INTERACTING]
        self._centre = states.mean(0)[self._columns]
        self._spreads = np.maximum(1, spreads[self._columns])

    def prepend(self, states: Array, scales: Array) -> tuple[Array, Array]:
        """Return the states and their scales, each with the products put first."""
        numbers = np.zeros((len(states), _INTERACTING))
        numbers[:, : len(self._columns)] = (states[:, self._columns] - self._centre) / self._spreads
        numbers = _MAX_DEVIATIONS * np.tanh(numbers / _MAX_DEVIATIONS)
        products = numbers[:, _PAIRS[0]] * numbers[:, _PAIRS[1]]
        return np.hstack([products, states]), np.concatenate([np.full(INTERACTIONS, _INTERACTION_SCALE), scales])
