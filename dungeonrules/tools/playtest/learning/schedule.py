"""How long to practise, how boldly, and which brain to keep. Nothing here looks at the clock."""

import copy
from collections.abc import Sequence

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.tools.playtest.learning.episodes import GameResult
from dungeonrules.tools.playtest.learning.policy import Weights
from dungeonrules.tools.playtest.simulation.estimates import Mean
from dungeonrules.tools.playtest.simulation.trained_model import Stage, is_better, pool_stages, z_score

MAX_GAMES = 8_000
_MIN_FUEL, _MAX_FUEL = 500_000_000, 2_000_000_000  # steps; between these, a larger pack gets more
_FUEL_PER_LOAD_COST = 33_000  # steps, for each that it takes to load the pack
_FUEL_PER_RESTART = (
    800_000_000  # for each so many steps, it makes one more start: in a large game, some go wrong for good
)
_STAGES = 24
_TRIAL_STAGES = 7  # stages, after which the starts are compared
_MIN_STAGES = 12  # stages, at least
_ANNEALING = 0.3  # the last part of a practice, once it has stopped improving
_PERFECT = 0.99  # of games won, while still trying things out
_FINAL_LEARNING_RATE, _FINAL_EXPLORATION = 0.3, 0.15  # at the end, beside the start
_WARM_START_BUDGET = 0.4  # of the usual work


class Schedule:
    def __init__(self, pack: Pack, games: int | None, previous_stop: str | None, number: int) -> None:
        """With a number of `games`, it plays just so many. `before` is how the practice that it goes on from stopped.
        Each fresh start has a coach, with its own `number`."""
        is_warm_start = previous_stop not in (None, "interrupted")
        share = _WARM_START_BUDGET if is_warm_start else 1
        self._is_fixed = games is not None
        self.max_games = round(share * MAX_GAMES) if games is None else games
        self._max_fuel = share * min(max(_MIN_FUEL, _FUEL_PER_LOAD_COST * pack.load_cost), _MAX_FUEL)
        self.starts = 1 if previous_stop or self._is_fixed else 1 + int(self._max_fuel // _FUEL_PER_RESTART)
        self.number = number
        self._initial_learning_rate = 0.8 if is_warm_start else 1.0
        self.games = self._fuel_used = 0
        self._end = 1.0  # the share of all that it may do, at which it will stop
        self.stages: list[Stage] = []
        self._wins, self._score = Mean(), Mean()
        self._best: tuple[Stage, Weights] | None = None
        self.has_plateaued = False

    @property
    def _used(self) -> float:
        by_games = self.games / self.max_games if self.max_games else 1.0
        return by_games if self._is_fixed else max(by_games, self._fuel_used / self._max_fuel)

    @property
    def progress(self) -> float:
        return min(1.0, self._used / self._end)

    @property
    def is_on_trial(self) -> bool:
        return len(self.stages) < _TRIAL_STAGES

    def has_started_better(self, other: "Schedule") -> bool:
        ours, theirs = (pool_stages(schedule.stages[-2:]) for schedule in (self, other))
        return z_score(ours.wins, theirs.wins) + z_score(ours.score, theirs.score) > 0

    @property
    def overall_progress(self) -> float:
        """With the trials of the other starts."""
        others, trial = self.starts - 1, _TRIAL_STAGES / _STAGES
        return (self.progress + trial * (self.number if self.is_on_trial else others)) / (1 + trial * others)

    @property
    def learning_rate(self) -> float:
        return self._initial_learning_rate * (1 - (1 - _FINAL_LEARNING_RATE) * self.progress)

    @property
    def exploration_rate(self) -> float:
        """Steady until it settles, or the mere fading of it would look like progress."""
        return min(1.0, max(_FINAL_EXPLORATION, (1 - self.progress) / _ANNEALING))

    def add_results(self, results: Sequence[GameResult], weights: Weights) -> None:
        """`brain` is the one that played."""
        for result in results:
            self._wins.add(result.won)
            self._score.add(result.score)
            self._fuel_used += result.fuel_used
        self.games += len(results)
        if self._used * _STAGES >= len(self.stages) + 1 or self.progress == 1:
            self._end_stage(weights)

    def _end_stage(self, weights: Weights) -> None:
        stage = Stage(self.games, self._wins, self._score)
        self.stages.append(stage)
        self._wins, self._score = Mean(), Mean()
        if self._best is None or not is_better(self._best[0], stage, errors=3):
            self._best = stage, copy.deepcopy(weights)
        if not self._is_fixed and not self.has_plateaued and self._has_stopped_improving():
            self.has_plateaued = True
            self._end = min(1.0, self._used / (1 - _ANNEALING))

    def _has_stopped_improving(self) -> bool:
        """Its last third has been no better than the one before."""
        stages, third = self.stages, len(self.stages) // 3
        if stages[-1].wins.value > _PERFECT and not stages[-1].score.varied:
            return True
        if len(stages) < _MIN_STAGES:
            return False
        return not is_better(pool_stages(stages[-third:]), pool_stages(stages[-2 * third : -third]), errors=0)

    @property
    def curve(self) -> tuple[Stage, ...]:
        """With the stage that is under way, if any."""
        return (*self.stages, *[Stage(self.games, self._wins, self._score)] * bool(self._wins.count))

    def best(self, latest: Weights) -> Weights:
        """The latest, unless an earlier one clearly played better."""
        return latest if self._best is None or self._best[0] is self.stages[-1] else self._best[1]
