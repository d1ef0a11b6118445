"""How long to practise, how boldly, and which brain to keep. Nothing here looks at the clock."""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.tools.playtest.learning.brain import Brain
from dungeonrules.tools.playtest.learning.games import Result
from dungeonrules.tools.playtest.simulation.estimates import Mean

MOST_GAMES = 8_000
_LEAST_WORK, _MOST_WORK = 500_000_000, 2_000_000_000  # steps; between these, a larger pack gets more
_WORK_BY_SIZE = 33_000  # steps, for each that it takes to load the pack
_WORK_A_START = 800_000_000  # for each so many steps, it makes one more start: in a large game, some go wrong for good
_STAGES = 24
_TRIAL = 7  # stages, after which the starts are compared
_PATIENCE = 12  # stages, at least
_SETTLING = 0.3  # the last part of a practice, once it has stopped improving
_PERFECT = 0.99  # of games won, while still trying things out
_SLOWEST, _LEAST_CURIOUS = 0.3, 0.15  # at the end, beside the start
_AFTER_AN_EDIT = 0.4  # of the usual work


class Stage(NamedTuple):
    """Games that were played before anything was learned from them, so they are a fair test."""

    games: int  # up to its end
    wins: Mean
    score: Mean


def pooled(stages: Sequence[Stage]) -> Stage:
    return Stage(stages[-1].games, _pooled([each.wins for each in stages]), _pooled([each.score for each in stages]))


def _pooled(means: Sequence[Mean]) -> Mean:
    count = sum(mean.count for mean in means)
    value = sum(mean.value * mean.count for mean in means) / max(1, count)
    return Mean(count, value, sum(mean.squares + mean.count * (mean.value - value) ** 2 for mean in means))


def is_better(one: Stage, other: Stage, errors: float) -> bool:
    """By more than so many standard errors: at winning; or at scoring, and no worse at winning."""
    wins, score = _lead(one.wins, other.wins), _lead(one.score, other.score)
    return wins > errors or (score > errors and wins > -1)


def _lead(one: Mean, other: Mean) -> float:
    variance = sum(mean.squares / max(1, mean.count) ** 2 for mean in (one, other))
    return (one.value - other.value) / math.sqrt(variance + 1e-12)


class Coach:
    def __init__(self, pack: Pack, games: int | None, before: str | None, number: int) -> None:
        """With a number of `games`, it plays just so many. `before` is how the practice that it goes on from stopped.
        Each fresh start has a coach, with its own `number`."""
        has_a_start = before not in (None, "interrupted")
        share = _AFTER_AN_EDIT if has_a_start else 1
        self._is_fixed = games is not None
        self.most_games = round(share * MOST_GAMES) if games is None else games
        self._most_work = share * min(max(_LEAST_WORK, _WORK_BY_SIZE * pack.load_cost), _MOST_WORK)
        self.starts = 1 if before or self._is_fixed else 1 + int(self._most_work // _WORK_A_START)
        self.number = number
        self._boldest = 0.8 if has_a_start else 1.0
        self.games = self._work = 0
        self._end = 1.0  # the share of all that it may do, at which it will stop
        self.stages: list[Stage] = []
        self._wins, self._score = Mean(), Mean()
        self._best: tuple[Stage, Brain] | None = None
        self.has_levelled = False

    @property
    def _used(self) -> float:
        by_games = self.games / self.most_games if self.most_games else 1.0
        return by_games if self._is_fixed else max(by_games, self._work / self._most_work)

    @property
    def progress(self) -> float:
        return min(1.0, self._used / self._end)

    @property
    def is_on_trial(self) -> bool:
        return len(self.stages) < _TRIAL

    def has_begun_better(self, other: "Coach") -> bool:
        ours, theirs = (pooled(coach.stages[-2:]) for coach in (self, other))
        return _lead(ours.wins, theirs.wins) + _lead(ours.score, theirs.score) > 0

    @property
    def overall_progress(self) -> float:
        """With the trials of the other starts."""
        others, trial = self.starts - 1, _TRIAL / _STAGES
        return (self.progress + trial * (self.number if self.is_on_trial else others)) / (1 + trial * others)

    @property
    def pace(self) -> float:
        return self._boldest * (1 - (1 - _SLOWEST) * self.progress)

    @property
    def curiosity(self) -> float:
        """Steady until it settles, or the mere fading of it would look like progress."""
        return min(1.0, max(_LEAST_CURIOUS, (1 - self.progress) / _SETTLING))

    def note(self, results: Sequence[Result], brain: Brain) -> None:
        """`brain` is the one that played."""
        for result in results:
            self._wins.add(result.won)
            self._score.add(result.score)
            self._work += result.work
        self.games += len(results)
        if self._used * _STAGES >= len(self.stages) + 1 or self.progress == 1:
            self._end_stage(brain)

    def _end_stage(self, brain: Brain) -> None:
        stage = Stage(self.games, self._wins, self._score)
        self.stages.append(stage)
        self._wins, self._score = Mean(), Mean()
        if self._best is None or not is_better(self._best[0], stage, errors=3):
            self._best = stage, copy.deepcopy(brain)
        if not self._is_fixed and not self.has_levelled and self._has_stopped_improving():
            self.has_levelled = True
            self._end = min(1.0, self._used / (1 - _SETTLING))

    def _has_stopped_improving(self) -> bool:
        """Its last third has been no better than the one before."""
        stages, third = self.stages, len(self.stages) // 3
        if stages[-1].wins.value > _PERFECT and not stages[-1].score.varied:
            return True
        if len(stages) < _PATIENCE:
            return False
        return not is_better(pooled(stages[-third:]), pooled(stages[-2 * third : -third]), errors=0)

    @property
    def curve(self) -> tuple[Stage, ...]:
        """With the stage that is under way, if any."""
        return (*self.stages, *[Stage(self.games, self._wins, self._score)] * bool(self._wins.count))

    def best(self, latest: Brain) -> Brain:
        """The latest, unless an earlier one clearly played better."""
        return latest if self._best is None or self._best[0] is self.stages[-1] else self._best[1]
