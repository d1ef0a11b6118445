"""How much better than expected each decision turned out. Winning comes first, and then the score."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from dungeonrules.tools.playtest.learning.episodes import Episode
from dungeonrules.tools.playtest.learning.policy import OBJECTIVES, Array, padded

_WIN, _SCORE = range(OBJECTIVES)
_RIDGE = 0.5, 2.0  # for each aim: how much evidence it takes to believe that a feature matters
_LONG_DISCOUNT, _SHORT_DISCOUNT = (
    0.998,
    0.98,
)  # discounts; the second is for the score of a game that can be won, or it would farm
_DRAW_REWARD = 0.3  # of a win, at first, since a draw is often on the way to one
_SCORE_WEIGHT = 0.3, 0.04  # for the score beside a win: at first, and at last
_FEW_WINS, _MANY_WINS = 12, 20  # by which its faith in them is half grown, and its care for the score half gone
_RARE_WINS = 0.12  # a share of games won, under which the score still says more than the wins do
_RARE_WINS_DISCOUNT = 0.8  # of its care for wins, which goes while they are that rare
_MISLEADING = 0.3  # if so many losers score as much as a usual winner, the score is no guide to winning
_RECENT_GAMES = 50  # games
_ADVANTAGE_LAMBDA = (
    0.65,
    0.28,
)  # the share of one decision's surprise that goes to the one before: at first, and at last
_GAMES_PER_FEATURE = 4  # games for each feature, by which it is halfway from one to the other
_TRACE_LAMBDA = 0.8  # likewise, in learning what to expect
_FORGETTING = 1.5  # the more, the sooner old games are forgotten; it played worse then
_MIN_SLOPE = 0.03  # so that it can recover from being sure and wrong
_RECENT_UPDATES = 8  # lessons
_MIN_DEVIATION = 0.003


class Critic:
    """Expects a win and a score from each position, by least-squares temporal differences (Boyan, 2002)."""

    def __init__(self, value_weights: Array, can_be_won: bool) -> None:
        self.value_weights = self._initial_weights = value_weights
        self._objectives = [_WIN, _SCORE] if can_be_won else [_SCORE]
        self._discounts = np.array([_LONG_DISCOUNT, _SHORT_DISCOUNT if can_be_won else _LONG_DISCOUNT])
        self._matrices, self._vectors = (
            np.zeros((OBJECTIVES, 0, 0)),
            np.zeros((0, OBJECTIVES)),
        )  # the two sides of its equations
        self._updates, self._games, self._wins = 0, 0, 0.0
        self._variances = np.zeros(OBJECTIVES)
        self._results = deque[bool](maxlen=4 * _RECENT_GAMES)
        self._winning_scores, self._losing_scores = (
            deque[float](maxlen=_RECENT_GAMES),
            deque[float](maxlen=_RECENT_GAMES),
        )  # their scores

    def advantages(self, episodes: Sequence[Episode], states: Array, scales: Array) -> Array:
        """With a spread of 1. It learns from the games first; `units` are the usual sizes of their features."""
        lengths = np.array([len(episode.timesteps) for episode in episodes])
        rewards = self._rewards(episodes, lengths)
        self._wins += rewards[:, _WIN].sum() * (_WIN in self._objectives)
        self._results += [episode.outcome == "win" for episode in episodes]
        self._losing_scores += [episode.score for episode in episodes if episode.outcome != "win"]
        self._winning_scores += [episode.score for episode in episodes if episode.outcome == "win"]
        self._grow_and_decay(len(scales))
        on_policy = np.array([timestep.on_policy for episode in episodes for timestep in episode.timesteps])
        traces = (
            on_policy[:, None] * _discounted_sums(states[::-1], lengths[::-1], _TRACE_LAMBDA * on_policy[::-1])[::-1]
        )
        errors = np.zeros_like(rewards)
        for objective in self._objectives:
            self._learn(objective, states, traces, rewards, lengths, scales)
            errors[:, objective] = rewards[:, objective] - self._temporal_differences(
                objective, self._values(objective, states)[0], lengths
            )
        self._games += len(episodes)
        ignorance = len(scales) / (
            len(scales) + self._games / _GAMES_PER_FEATURE
        )  # the better it judges, the less it need wait and see
        return self._blend(
            _discounted_sums(
                errors,
                lengths,
                (_ADVANTAGE_LAMBDA[1] + (_ADVANTAGE_LAMBDA[0] - _ADVANTAGE_LAMBDA[1]) * ignorance) * on_policy,
            )
        )

    @property
    def _inexperience(self) -> float:
        return _MANY_WINS / (_MANY_WINS + self._wins)

    def _rewards(self, episodes: Sequence[Episode], lengths: Array) -> Array:
        wins, by_outcome = np.zeros(lengths.sum()), {"win": 1, "draw": _DRAW_REWARD * self._inexperience}
        wins[np.cumsum(lengths) - 1] = [by_outcome.get(episode.outcome, 0) for episode in episodes]
        scores = ([*(timestep.score for timestep in episode.timesteps), episode.score] for episode in episodes)
        return np.stack([wins, np.concatenate([np.diff(each) for each in scores])], 1)

    def _grow_and_decay(self, size: int) -> None:
        self._updates += 1
        kept = max(0.5, 1 - _FORGETTING / self._updates)
        self._matrices, self._vectors = (
            kept * padded(self._matrices, OBJECTIVES, size, size),
            kept * padded(self._vectors, size, OBJECTIVES),
        )
        self.value_weights, self._initial_weights = (
            padded(self.value_weights, size, OBJECTIVES),
            padded(self._initial_weights, size, OBJECTIVES),
        )

    def _learn(
        self, objective: int, states: Array, traces: Array, rewards: Array, lengths: Array, scales: Array
    ) -> None:
        """The curve of a chance is taken as straight, from where it stands now."""
        values, slopes = self._values(objective, states)
        differences = self._temporal_differences(objective, states * slopes[:, None], lengths)
        errors = rewards[:, objective] - self._temporal_differences(objective, values, lengths)
        self._matrices[objective] += traces.T @ differences
        self._vectors[:, objective] += traces.T @ (errors + differences @ self.value_weights[:, objective])
        ridge = _RIDGE[objective] * scales**2
        expected = self._vectors[:, objective] + ridge * self._initial_weights[:, objective]
        self.value_weights[:, objective] = np.linalg.solve(self._matrices[objective] + np.diag(ridge), expected)

    def _values(self, objective: int, states: Array) -> tuple[Array, Array]:
        """And how fast they change with the sum of the features. A chance levels off at 0 and 1."""
        sums = states @ self.value_weights[:, objective]
        if objective == _SCORE:
            return sums, np.ones_like(sums)
        chances = (1 + np.tanh(sums / 2)) / 2
        return chances, np.maximum(chances * (1 - chances), _MIN_SLOPE)

    def _temporal_differences(self, objective: int, rows: Array, lengths: Array) -> Array:
        following = np.roll(rows, -1, 0)
        following[np.cumsum(lengths) - 1] = 0
        differences: Array = rows - self._discounts[objective] * following
        return differences

    def _blend(self, errors: Array) -> Array:
        """While wins are few or rare, the score is nearly all that it has to go by."""
        self._variances += (errors.var(0) - self._variances) / min(self._updates, _RECENT_UPDATES)
        outscoring = (
            np.mean(np.array(self._losing_scores) >= np.median(self._winning_scores))
            if self._winning_scores and self._losing_scores
            else 0
        )
        trust, rarity = max(0, 1 - outscoring / _MISLEADING), 1 / (1 + (np.mean(self._results) / _RARE_WINS) ** 2)
        for_wins = self._wins / (self._wins + _FEW_WINS) * (1 - _RARE_WINS_DISCOUNT * trust * rarity)
        importance = (
            for_wins,
            _SCORE_WEIGHT[1] + (_SCORE_WEIGHT[0] - _SCORE_WEIGHT[1]) * trust * max(rarity, self._inexperience),
        )
        blend = errors @ (importance / (np.sqrt(self._variances) + _MIN_DEVIATION))
        advantages: Array = blend / (blend.std() + _MIN_DEVIATION)
        return advantages


def _discounted_sums(rows: Array, lengths: Array, shares: Array) -> Array:
    """Each row, plus the next such sum in its episode, times the share of that one."""
    ends, total = np.cumsum(lengths), rows.copy()
    for back in range(1, lengths.max()):
        later = ends[lengths > back] - back
        total[later - 1] += shares[later, None] * total[later]
    return total


_INTERACTING = 16
_PAIRS = np.triu_indices(_INTERACTING, 1)
INTERACTIONS = len(_PAIRS[0])
_LOW_PRIORITY = "steps to: ", "after "
_INTERACTION_SCALE = 4.0  # so that each is believed less readily than a plain feature
_MAX_DEVIATIONS = 3.0  # spreads from the usual


class Interactions:
    """Its numbers, and what is usual for each, are those of the first games."""

    def __init__(self, names: list[str], states: Array) -> None:
        numbers, spreads = {name.rpartition(" near ")[0] for name in names}, states.std(0)
        numbers |= {name for name in names if name.startswith("held: ") and " near " not in name}
        varied = [column for column, name in enumerate(names) if name in numbers and spreads[column]]
        self._columns = sorted(varied, key=lambda column: names[column].startswith(_LOW_PRIORITY))[:_INTERACTING]
        self._centre, self._spreads = states.mean(0)[self._columns], np.maximum(1, spreads[self._columns])

    def prepend(self, states: Array, scales: Array) -> tuple[Array, Array]:
        """The same, each with the products put first."""
        numbers = np.zeros((len(states), _INTERACTING))
        numbers[:, : len(self._columns)] = (states[:, self._columns] - self._centre) / self._spreads
        numbers = _MAX_DEVIATIONS * np.tanh(numbers / _MAX_DEVIATIONS)
        products = numbers[:, _PAIRS[0]] * numbers[:, _PAIRS[1]]
        return np.hstack([products, states]), np.concatenate([np.full(INTERACTIONS, _INTERACTION_SCALE), scales])
