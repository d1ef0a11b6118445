"""`balance`: finding what matters in a game, by playing the same seeds with one thing forced, forbidden or left out.

This file decides which games to play. `study` plans the trials, `hypotheses` tests them, and `findings` words them.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from dungeonrules.tools.playtest.balance.hypotheses import (
    LARGE,
    MAX_FORCED_CHOICES,
    SMALL,
    Hypothesis,
    all_hypotheses,
    next_forced_choice,
)
from dungeonrules.tools.playtest.balance.restrictions import (
    Forced,
    GameRecord,
    GameSpec,
    Replaced,
    Withheld,
    play_restricted,
)
from dungeonrules.tools.playtest.balance.study import FIRST_BATCH, Study
from dungeonrules.tools.playtest.balance.trials import Baseline, Coverage, Trial
from dungeonrules.tools.playtest.simulation import is_hopeless, seeds_for
from dungeonrules.tools.playtest.simulation.games import SimulationConfig
from dungeonrules.tools.playtest.simulation.workers import WorkerPool

Progress = Callable[[float], None]  # given the share that is done
Allocation = tuple[Trial, int]  # a trial, and how many more games it gets

MAX_SEEDS = 100_000
_MIN_DEFAULT_SEEDS, _MAX_DEFAULT_SEEDS = 64, 4_000
_PILOT_GAMES = 32  # played first, to learn what a game costs and how many trials there are
_STALL_FACTOR = 5  # a restricted game has stalled once it is so many times as long as the longest baseline game
_MIN_STALL_ACTIONS = 200

# Budgets are in fuel, and games are allocated by results and fuel alone, so a report is the same on any machine.
_FUEL_PER_SECOND = 8_000_000  # roughly, on one core
_MIN_BUDGET = 50 * _FUEL_PER_SECOND
_USUAL_BUDGET = 80 * _FUEL_PER_SECOND
_MAX_BUDGET = 300 * _FUEL_PER_SECOND
_BUDGET_PER_LOAD_COST = 52_000  # only a large pack may go beyond the usual budget
_GAMES_PER_TRIAL = 50  # a pack with many trials gets more than the least budget, up to this
_MAX_REPLAYS = 25  # restricted games for each seed
_BOTS_BUDGET, _BUILDS_BUDGET = 0.12, 0.4  # shares of the budget, spent before anything else
_STRATEGY_BUDGET = 0.25  # a share of the budget, spent on top of it for each forced choice of a strategy
_ROUNDS = 16

_PRIOR_EFFECT = 0.5  # the effect size that a trial is thought able to show, before any of its games
_MIN_GAMES_TO_SETTLE = 64
_PRIORITIES = {"dominant": 2.0, "decisive": 1.5, "underused": 1.2, "overused": 1.2, "useless": 1.0, "idle": 1.0}


@dataclass
class Balance:
    study: Study
    strategy_study: Study | None = None  # of the best strategy that was found, if it may beat the bot's own
    coverage: Coverage = field(default_factory=Coverage)
    games: int = 0  # under any restriction or none
    stopped: Literal["interrupted", "hopeless", "killed"] | None = None


def balance(
    config: SimulationConfig,
    games: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = lambda done: None,
) -> Balance:
    """Study a game on `games` seeds, or on as many as the budget allows. Ctrl-C returns the results so far."""
    baseline = Baseline(config)
    placeholder = Study(baseline)
    result = Balance(placeholder)
    try:
        with WorkerPool(jobs) as pool:
            _Runner(result, pool, progress).run(baseline, games, seed)
    except KeyboardInterrupt:
        result.stopped = "interrupted"
    except BrokenExecutor:
        result.stopped = "killed"
    if result.study is placeholder:
        result.study = Study(baseline)
    return result


class _Runner:
    """Plays the baseline, then the trials, and then any better strategy, and fills in the result as it goes."""

    def __init__(self, result: Balance, pool: WorkerPool, progress: Progress) -> None:
        self.result, self.pool, self.progress = result, pool, progress
        self.config = result.study.config
        self.fuel_used = 0
        self.fuel_expected = math.inf
        self.max_actions: int | None = None

    def run(self, baseline: Baseline, games: int | None, seed: int) -> None:
        self.play_baseline(baseline, seeds_for(seed, min(_PILOT_GAMES, games or _PILOT_GAMES)))
        games, budget = _plan_budget(Study(baseline), games)
        self.fuel_expected = budget
        self.play_baseline(baseline, seeds_for(seed, games)[_PILOT_GAMES:])
        if is_hopeless(baseline.tally) or all(each.stalled for each in baseline.results):
            self.result.stopped = "hopeless"
            return
        longest = max(max(lengths) for lengths in baseline.lengths.values())
        self.max_actions = min(max(_STALL_FACTOR * longest, _MIN_STALL_ACTIONS), self.config.max_actions)
        self.result.study = study = Study(baseline)
        self.play_trials(study, budget)
        budget *= _STRATEGY_BUDGET
        while len(study.strategy) < MAX_FORCED_CHOICES and (choice := next_forced_choice(study)):
            self.fuel_expected = self.fuel_used + budget
            strategy = (*study.strategy, choice)
            strategy_baseline = Baseline(self.config)
            self.play_baseline(strategy_baseline, baseline.seeds, strategy)
            self.result.strategy_study = study = Study(strategy_baseline, strategy)
            self.play_trials(study, budget)

    def play_baseline(self, baseline: Baseline, seeds: Sequence[int], strategy: tuple[Forced, ...] = ()) -> None:
        if not is_hopeless(baseline.tally):
            for record in self.play([GameSpec(seed, None, strategy, self.max_actions) for seed in seeds]):
                baseline.add(record)
                if is_hopeless(baseline.tally):
                    return

    def play_trials(self, study: Study, budget: float) -> None:
        seeds = study.baseline.seeds
        for allocations in _allocate_rounds(study, budget):
            rest = sum(_expected_cost(study, trial, trial.left) for trial in study.trials.values())
            self.fuel_expected = min(self.fuel_expected, self.fuel_used + rest)
            games = [(trial, game) for trial, more in allocations for game in trial.next_games(more)]
            specs = [
                GameSpec(seeds[game], trial.restriction, study.strategy, self.max_actions) for trial, game in games
            ]
            for (trial, _), record in zip(games, self.play(specs), strict=True):
                trial.add(record)

    def play(self, specs: list[GameSpec]) -> Iterator[GameRecord]:
        for spec, record in zip(specs, self.pool.map(partial(play_restricted, self.config), specs), strict=True):
            if not isinstance(spec.restriction, Withheld | Replaced):  # no player could bring those about
                self.result.coverage.add(record)
            self.result.games += 1
            self.fuel_used += record.cost
            yield record
            self.progress(min(self.fuel_used / self.fuel_expected, 1))


def _plan_budget(pilot: Study, seeds: int | None) -> tuple[int, float]:
    """Return how many seeds to play, and how much fuel to spend in all."""
    cost = pilot.baseline.mean_cost
    trials = 2 * len(pilot.options) + len(pilot.entries) + len(pilot.bots)
    if seeds is not None:
        return seeds, seeds * cost * (1 + _MAX_REPLAYS)
    limit = min(max(_BUDGET_PER_LOAD_COST * pilot.config.pack.load_cost, _USUAL_BUDGET), _MAX_BUDGET)
    budget = min(max(trials * _GAMES_PER_TRIAL * cost, _MIN_BUDGET), limit)
    affordable = budget / cost / min(3 + trials / 4, _MAX_REPLAYS)
    return min(max(int(round(affordable, -1)), _MIN_DEFAULT_SEEDS), _MAX_DEFAULT_SEEDS), budget


def _expected_cost(study: Study, trial: Trial, games: int) -> float:
    return games * (trial.cost / len(trial.results) if trial.results else study.baseline.mean_cost)


def _is_open(trial: Trial) -> bool:
    """Return whether a trial has games left that are worth playing."""
    return trial.left > 0 and not trial.stalls_often and not (trial.fails_often and trial.errors > 2)


def _next_batch(trial: Trial) -> int:
    """Return how many games a trial gets next: as many again as it has had."""
    return min(max(len(trial.results), FIRST_BATCH), trial.left)


def _allocate_rounds(study: Study, budget: float) -> Iterator[list[Allocation]]:
    """Yield the allocations of each round. A round must be played before the next is asked for."""
    if not study.deciding_metrics:
        return
    builds = [each.forced for question in study.builds for each in study.questions[question]]
    for trials, part in ((list(study.bots.values()), _BOTS_BUDGET), (builds, _BUILDS_BUDGET)):
        while allocations := list(_allocate_equally(study, trials, budget * part / max(len(trials), 1))):
            yield allocations
    while True:
        study.fall_back()
        left = budget - study.baseline.cost - sum(trial.cost for trial in study.trials.values())
        allocations = []
        room = min(left, budget / _ROUNDS)
        for trial in _by_priority(study):
            if room > 0 and (cost := _expected_cost(study, trial, _next_batch(trial))) <= left:
                allocations.append((trial, _next_batch(trial)))
                room -= cost
                left -= cost
        if not allocations:
            return
        yield allocations


def _allocate_equally(study: Study, trials: Sequence[Trial], allowed: float) -> Iterator[Allocation]:
    """Yield the next games of each trial that is still within `allowed` fuel."""
    for trial in filter(_is_open, trials):
        games = min(_next_batch(trial), int((allowed - trial.cost) / _expected_cost(study, trial, 1)))
        if not trial.results:
            yield trial, min(FIRST_BATCH // 2, trial.left)
        elif games >= min(FIRST_BATCH, trial.left):
            yield trial, games


def _by_priority(study: Study) -> list[Trial]:
    """Return the unsettled trials, first those that may yet show the largest effect in the most games."""
    priority: dict[Trial, float] = {}
    subjects: list[tuple[Trial, Sequence[int]]] = [(trial, study.all_games) for trial in study.bots.values()]
    subjects += [(trial, each.games) for each in study.options for trial in (each.forced, each.forbidden)]
    subjects += [(each.first_only, each.games) for each in study.options if each.first_only]
    subjects += [(entry.without, entry.games) for entry in study.entries]
    for trial, games in subjects:
        if _is_open(trial) and (potential := _potential_effect(study, trial, games)):
            priority[trial] = potential * math.sqrt(study.share(games))
    for hypothesis in all_hypotheses(study):
        waiting = [] if hypothesis.is_proved else list(filter(_is_open, hypothesis.trials))
        for trial in waiting:
            if trial.known_games <= 2 * min(other.known_games for other in waiting):
                priority[trial] = max(priority.get(trial, 0), _importance(study, hypothesis))
    return sorted(priority, key=lambda trial: -priority[trial])


def _importance(study: Study, hypothesis: Hypothesis) -> float:
    if hypothesis.subject is None:
        return 1.0
    size = LARGE if hypothesis.kind in ("idle", "useless") else abs(hypothesis.effect.size)
    return _PRIORITIES[hypothesis.kind] * (size * math.sqrt(study.share(hypothesis.subject.games)))


def _potential_effect(study: Study, trial: Trial, games: Sequence[int]) -> float:
    """Return the effect size that more games of a trial might reveal, or 0 if the trial is settled."""
    if not trial.results:
        return _PRIOR_EFFECT * len(trial.affected) / len(games)
    change = study.change(trial, study.metric, games)
    size = abs(change.size)
    margin = change.margin() / change.scale
    is_precise = (change.is_significant and margin <= size / 5) or margin <= SMALL / 4
    if is_precise and len(trial.results) >= _MIN_GAMES_TO_SETTLE:
        return 0
    return min(margin if change.is_significant else size / 2 + margin, 1)
