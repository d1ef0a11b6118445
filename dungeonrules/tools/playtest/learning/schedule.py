"""How long to practise, at what rates, and which weights to keep. Nothing here looks at the clock."""

import copy
from collections.abc import Sequence

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.tools.playtest.learning.episodes import GameResult
from dungeonrules.tools.playtest.learning.policy import Weights
from dungeonrules.tools.playtest.simulation.estimates import Mean
from dungeonrules.tools.playtest.simulation.trained_model import Stage, is_better, pool_stages, z_score

MAX_GAMES = 8_000
_MIN_FUEL, _MAX_FUEL = 500_000_000, 2_000_000_000  # between these, a larger pack gets more
_FUEL_PER_LOAD_COST = 33_000
_FUEL_PER_RESTART = 800_000_000  # each such budget buys one more fresh start: in a large game, some go wrong for good
_WARM_START_BUDGET = 0.4  # of the usual budget, when starting from the weights of an earlier version
_STAGES = 24
_TRIAL_STAGES = 7  # after so many, the fresh starts are compared
_MIN_STAGES = 12  # before a plateau counts
_PERFECT = 0.99  # a share of games won while exploring, beyond which there is nothing to learn
_ANNEALING = 0.3  # the last share of a practice, in which exploration fades
_FINAL_LEARNING_RATE, _FINAL_EXPLORATION = 0.3, 0.15  # as shares of those at the start


class Schedule:
    """Follows one run of practice. Each fresh start has its own, with its own `number`.

    With a number of `games`, the run plays just so many. `previous_stop` is how the practice that it resumes had
    stopped.
    """

    def __init__(self, pack: Pack, games: int | None, previous_stop: str | None, number: int) -> None:
        is_warm_start = previous_stop not in (None, "interrupted")
        share = _WARM_START_BUDGET if is_warm_start else 1
        self._is_fixed = games is not None
        self.max_games = round(share * MAX_GAMES) if games is None else games
        self._max_fuel = share * min(max(_MIN_FUEL, _FUEL_PER_LOAD_COST * pack.load_cost), _MAX_FUEL)
        self.starts = 1 if previous_stop or self._is_fixed else 1 + int(self._max_fuel // _FUEL_PER_RESTART)
        self.number = number
        self._initial_learning_rate = 0.8 if is_warm_start else 1.0
        self.games = self._fuel_used = 0
        self._end = 1.0  # the share of the budget at which practice will stop
        self.stages: list[Stage] = []
        self._wins, self._score = Mean(), Mean()
        self._best: tuple[Stage, Weights] | None = None
        self._has_plateaued = False

    @property
    def _budget_used(self) -> float:
        by_games = self.games / self.max_games if self.max_games else 1.0
        return by_games if self._is_fixed else max(by_games, self._fuel_used / self._max_fuel)

    @property
    def progress(self) -> float:
        return min(1.0, self._budget_used / self._end)

    @property
    def is_on_trial(self) -> bool:
        return len(self.stages) < _TRIAL_STAGES

    def has_started_better(self, other: "Schedule") -> bool:
        ours, theirs = (pool_stages(schedule.stages[-2:]) for schedule in (self, other))
        return z_score(ours.wins, theirs.wins) + z_score(ours.score, theirs.score) > 0

    @property
    def overall_progress(self) -> float:
        """The progress of the whole practice, with the trials of the other starts."""
        others = self.starts - 1
        trial = _TRIAL_STAGES / _STAGES
        return (self.progress + trial * (self.number if self.is_on_trial else others)) / (1 + trial * others)

    @property
    def learning_rate(self) -> float:
        return self._initial_learning_rate * (1 - (1 - _FINAL_LEARNING_RATE) * self.progress)

    @property
    def exploration_rate(self) -> float:
        """The rate stays at 1 until annealing, or its fading would look like progress."""
        return min(1.0, max(_FINAL_EXPLORATION, (1 - self.progress) / _ANNEALING))

    def add_results(self, results: Sequence[GameResult], weights: Weights) -> None:
        """Count a round of games, which were played with `weights`."""
        for result in results:
            self._wins.add(result.won)
            self._score.add(result.score)
            self._fuel_used += result.fuel_used
        self.games += len(results)
        if self._budget_used * _STAGES >= len(self.stages) + 1 or self.progress == 1:
            self._end_stage(weights)

    def _end_stage(self, weights: Weights) -> None:
        stage = Stage(self.games, self._wins, self._score)
        self.stages.append(stage)
        self._wins, self._score = Mean(), Mean()
        if self._best is None or not is_better(self._best[0], stage, errors=3):
            self._best = stage, copy.deepcopy(weights)
        if not self._is_fixed and not self._has_plateaued and self._has_stopped_improving():
            self._has_plateaued = True
            self._end = min(1.0, self._budget_used / (1 - _ANNEALING))

    def _has_stopped_improving(self) -> bool:
        """Return whether play is perfect, or the last third of the stages was no better than the third before."""
        stages = self.stages
        if stages[-1].wins.value > _PERFECT and not stages[-1].score.varied:
            return True
        if len(stages) < _MIN_STAGES:
            return False
        third = len(stages) // 3
        return not is_better(pool_stages(stages[-third:]), pool_stages(stages[-2 * third : -third]), errors=0)

    @property
    def curve(self) -> tuple[Stage, ...]:
        """The stages, with the one that is under way, if any."""
        under_way = [Stage(self.games, self._wins, self._score)] if self._wins.count else []
        return (*self.stages, *under_way)

    @property
    def stop_reason(self) -> str:
        if self._is_fixed:
            return "asked"
        return "levelled" if self._has_plateaued else "limit"

    def best(self, latest: Weights) -> Weights:
        """Return the latest weights, unless earlier ones clearly played better."""
        return latest if self._best is None or self._best[0] is self.stages[-1] else self._best[1]
