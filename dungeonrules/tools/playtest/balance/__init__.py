"""What matters in a game, by restricted play: the same seeds again, with one thing forced, forbidden or left out."""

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
from dungeonrules.tools.playtest.balance.options import Option
from dungeonrules.tools.playtest.balance.restrictions import (
    Forced,
    GameRecord,
    GameSpec,
    Replaced,
    Withheld,
    play_restricted,
)
from dungeonrules.tools.playtest.balance.study import FIRST_BATCH, Study
from dungeonrules.tools.playtest.balance.trials import Baseline, Coverage, GameResult, Trial
from dungeonrules.tools.playtest.simulation import is_hopeless, seeds_for
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.processes import WorkerPool

MAX_SEEDS = 100_000
_PILOT_GAMES = 32  # games, to learn what one costs and how much there is to ask
_STALL_FACTOR = 5  # times the longest usual game: under a restriction, that is a stall
_MIN_STALL_ACTIONS = 200  # actions, at least
_STRATEGY_BUDGET = 0.25  # of the budget, on top of it, for each step of a better line

Progress = Callable[[float], None]  # the share that is done


@dataclass
class Balance:
    study: Study
    line: Study | None = None  # of the best line that was found, if the bot's own is not
    coverage: Coverage = field(default_factory=Coverage)
    games: int = 0  # under any restriction or none
    stopped: Literal["interrupted", "hopeless", "killed"] | None = None


def balance(
    config: Version, games: int | None = None, seed: int = 0, jobs: int = 1, progress: Progress = lambda done: None
) -> Balance:
    """`games` is the number of seeds; by default, as many as a fixed number of steps allows."""
    baseline = Baseline(config)
    result = Balance(unbegun := Study(baseline))
    try:
        with WorkerPool(jobs) as pool:
            _Runner(result, pool, progress).do(baseline, games, seed)
    except KeyboardInterrupt:
        result.stopped = "interrupted"
    except BrokenExecutor:
        result.stopped = "killed"
    if result.study is unbegun:
        result.study = Study(baseline)
    return result


class _Runner:
    def __init__(self, result: Balance, pool: WorkerPool, progress: Progress) -> None:
        self.result, self.pool, self.progress = result, pool, progress
        self.config = result.study.config
        self.known: dict[Option, Option] = {}
        self.spent, self.expected = 0, math.inf  # steps
        self.most_actions: int | None = None

    def do(self, baseline: Baseline, games: int | None, seed: int) -> None:
        self.play_baseline(baseline, seeds_for(seed, min(_PILOT_GAMES, games or _PILOT_GAMES)))
        games, budget = _plan_budget(Study(baseline), games)
        self.expected = budget
        self.play_baseline(baseline, seeds_for(seed, games)[_PILOT_GAMES:])
        if is_hopeless(baseline.tally) or all(each.stalled for each in baseline.results):
            self.result.stopped = "hopeless"
            return
        longest = max(max(lengths) for lengths in baseline.lengths.values())
        self.most_actions = min(max(_STALL_FACTOR * longest, _MIN_STALL_ACTIONS), self.config.most_actions)
        self.result.study = study = Study(baseline)
        self.play_trials(study, budget)
        while len(study.strategy) < MAX_FORCED_CHOICES and (forced_choice := next_forced_choice(study)):
            self.expected = self.spent + budget * _STRATEGY_BUDGET
            self.play_baseline(
                strategy_baseline := Baseline(self.config),
                baseline.seeds,
                strategy := (*study.strategy, forced_choice),
            )
            self.result.line = study = Study(strategy_baseline, strategy)
            self.play_trials(study, budget * _STRATEGY_BUDGET)

    def play_baseline(self, baseline: Baseline, seeds: Sequence[int], strategy: tuple[Forced, ...] = ()) -> None:
        if not is_hopeless(baseline.tally):
            for record in self.play([GameSpec(seed, None, strategy, self.most_actions) for seed in seeds]):
                baseline.add(record, GameResult.of(record, self.known))
                if is_hopeless(baseline.tally):
                    return

    def play_trials(self, study: Study, budget: float) -> None:
        for allocations in _allocate_rounds(study, budget):
            rest = sum(_expected_cost(study, trial, trial.left) for trial in study.trials.values())
            self.expected = min(self.expected, self.spent + rest)
            turns = [
                (trial, game) for trial, more in allocations for game in trial.affected[len(trial.results) :][:more]
            ]
            seeds, strategy = study.baseline.seeds, study.strategy
            specs = [GameSpec(seeds[game], trial.restriction, strategy, self.most_actions) for trial, game in turns]
            for (trial, _), record in zip(turns, self.play(specs), strict=True):
                trial.add(record, GameResult.of(record, self.known))

    def play(self, specs: list[GameSpec]) -> Iterator[GameRecord]:
        for spec, record in zip(specs, self.pool.map(partial(play_restricted, self.config), specs), strict=True):
            if not isinstance(spec.restriction, Withheld | Replaced):  # which no player could bring about
                self.result.coverage.add(record)
            self.result.games, self.spent = self.result.games + 1, self.spent + record.cost
            yield record
            self.progress(min(self.spent / self.expected, 1))


Allocation = tuple[Trial, int]  # and how many more games

_FUEL_PER_SECOND = 8_000_000  # steps, roughly, on one core
_MIN_BUDGET, _USUAL_BUDGET, _MAX_BUDGET = 50 * _FUEL_PER_SECOND, 80 * _FUEL_PER_SECOND, 300 * _FUEL_PER_SECOND
_BUDGET_PER_LOAD_COST = (
    52_000  # steps, for each that it takes to load the pack: only a large one may go from the usual to the most
)
_GAMES_PER_TRIAL = 50  # a pack with many questions gets more than the least, up to this
_MIN_DEFAULT_SEEDS, _MAX_DEFAULT_SEEDS = 64, 4_000
_MAX_REPLAYS = 25  # times the seeds
_ROUNDS = 16
_BOTS_BUDGET, _BUILDS_BUDGET = 0.12, 0.4  # of the budget, before anything else
_PRIOR_EFFECT = 0.5  # of a span: what a trial may turn out to show, before any of its games
_MIN_GAMES_TO_SETTLE = 64  # games
_PRIORITIES = {"dominant": 2.0, "decisive": 1.5, "underused": 1.2, "overused": 1.2, "useless": 1.0, "idle": 1.0}


def _plan_budget(pilot: Study, seeds: int | None) -> tuple[int, float]:
    """How many seeds, and how many steps in all."""
    cost, trials = pilot.baseline.mean_cost, 2 * len(pilot.options) + len(pilot.entries) + len(pilot.bots)
    if seeds is not None:
        return seeds, seeds * cost * (1 + _MAX_REPLAYS)
    most = min(max(_BUDGET_PER_LOAD_COST * pilot.config.pack.load_cost, _USUAL_BUDGET), _MAX_BUDGET)
    budget = min(max(trials * _GAMES_PER_TRIAL * cost, _MIN_BUDGET), most)
    affordable = budget / cost / min(3 + trials / 4, _MAX_REPLAYS)
    return min(max(int(round(affordable, -1)), _MIN_DEFAULT_SEEDS), _MAX_DEFAULT_SEEDS), budget


def _expected_cost(study: Study, trial: Trial, games: int) -> float:
    return games * (trial.cost / len(trial.results) if trial.results else study.baseline.mean_cost)


def _is_open(trial: Trial) -> bool:
    return trial.left > 0 and not trial.stalls_often and not (trial.fails_often and trial.errors > 2)


def _next_batch(trial: Trial) -> int:
    return min(max(len(trial.results), FIRST_BATCH), trial.left)


def _allocate_rounds(study: Study, budget: float) -> Iterator[list[Allocation]]:
    """Each must be played before the next is asked for."""
    if not study.deciding_metrics:
        return
    builds = [each.forced for question in study.builds for each in study.questions[question]]
    for trials, part in ((list(study.bots.values()), _BOTS_BUDGET), (builds, _BUILDS_BUDGET)):
        while allocations := list(_allocate_equally(study, trials, budget * part / max(len(trials), 1))):
            yield allocations
    while True:
        study.fall_back()
        left = budget - study.baseline.cost - sum(trial.cost for trial in study.trials.values())
        allocations, room = [], min(left, budget / _ROUNDS)
        for trial in _by_priority(study):
            if room > 0 and (cost := _expected_cost(study, trial, _next_batch(trial))) <= left:
                allocations.append((trial, _next_batch(trial)))
                room, left = room - cost, left - cost
        if not allocations:
            return
        yield allocations


def _allocate_equally(study: Study, trials: Sequence[Trial], allowed: float) -> Iterator[Allocation]:
    """The figures that every report shows get equal shares."""
    for trial in filter(_is_open, trials):
        games = min(_next_batch(trial), int((allowed - trial.cost) / _expected_cost(study, trial, 1)))
        if not trial.results or games >= min(FIRST_BATCH, trial.left):
            yield trial, games if trial.results else min(FIRST_BATCH // 2, trial.left)


def _by_priority(study: Study) -> list[Trial]:
    """First whatever may yet prove to be the largest, in the most games. A settled trial gets no more."""
    priority: dict[Trial, float] = {}
    subjects: list[tuple[Trial, Sequence[int]]] = [(trial, study.all_games) for trial in study.bots.values()]
    subjects += [(trial, it.games) for it in study.options for trial in (it.forced, it.forbidden)]
    subjects += [(it.first_only, it.games) for it in study.options if it.first_only]
    subjects += [(entry.without, entry.games) for entry in study.entries]
    for trial, games in subjects:
        if _is_open(trial) and (most := _potential_effect(study, trial, games)):
            priority[trial] = most * math.sqrt(len(games) / len(study.all_games))
    for hypothesis in all_hypotheses(study):
        weight = 1.0 if hypothesis.kind == "luck" else _PRIORITIES[hypothesis.kind] * _importance(study, hypothesis)
        waiting = [] if hypothesis.is_proved else [trial for trial in hypothesis.trials if _is_open(trial)]
        for trial in [each for each in waiting if each.known_games <= 2 * min(other.known_games for other in waiting)]:
            priority[trial] = max(priority.get(trial, 0), weight)
    return sorted(priority, key=lambda trial: -priority[trial])


def _importance(study: Study, hypothesis: Hypothesis) -> float:
    size = LARGE if hypothesis.kind in ("idle", "useless") else abs(study.size(hypothesis.effect))
    return size * math.sqrt(len(hypothesis.subject.games if hypothesis.subject else ()) / len(study.all_games))


def _potential_effect(study: Study, trial: Trial, among: Sequence[int]) -> float:
    if not trial.results:
        return _PRIOR_EFFECT * len(trial.affected) / len(among)
    change = study.effect(trial, study.control, among, study.metric)
    size, margin = abs(study.size(change)), change.margin() / study.scales[study.metric]
    is_plain = (study.is_significant(change) and margin <= size / 5) or margin <= SMALL / 4
    if is_plain and len(trial.results) >= _MIN_GAMES_TO_SETTLE:
        return 0
    return min(margin if study.is_significant(change) else size / 2 + margin, 1)
