"""What matters in a game, by restricted play: the same seeds again, with one thing forced, forbidden or left out."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from typing import Literal

from dungeonrules.tools.playtest.balance import lines, spending
from dungeonrules.tools.playtest.balance.census import Baseline, Coverage
from dungeonrules.tools.playtest.balance.crew import Crew
from dungeonrules.tools.playtest.balance.games import GameRecord, GameSpec
from dungeonrules.tools.playtest.balance.options import Option
from dungeonrules.tools.playtest.balance.restricting import Forced
from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.balance.trials import GameResult
from dungeonrules.tools.playtest.balance.withholding import Replaced, Withheld
from dungeonrules.tools.playtest.simulation import is_hopeless, seeds_for
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.processes import less_frequent_gc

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
        with less_frequent_gc(), Crew(config, jobs) as crew:
            _Runner(result, crew, progress).do(baseline, games, seed)
    except KeyboardInterrupt:
        result.stopped = "interrupted"
    except BrokenExecutor:
        result.stopped = "killed"
    if result.study is unbegun:
        result.study = Study(baseline)
    return result


class _Runner:
    def __init__(self, result: Balance, crew: Crew, progress: Progress) -> None:
        self.result, self.crew, self.progress = result, crew, progress
        self.known: dict[Option, Option] = {}
        self.spent, self.expected = 0, math.inf  # steps
        self.most_actions: int | None = None

    def do(self, baseline: Baseline, games: int | None, seed: int) -> None:
        self.play_baseline(baseline, seeds_for(seed, min(_PILOT_GAMES, games or _PILOT_GAMES)))
        games, budget = spending._plan_budget(Study(baseline), games)
        self.expected = budget
        self.play_baseline(baseline, seeds_for(seed, games)[_PILOT_GAMES:])
        if is_hopeless(baseline.tally) or all(each.stalled for each in baseline.results):
            self.result.stopped = "hopeless"
            return
        longest = max(max(lengths) for lengths in baseline.lengths.values())
        self.most_actions = min(max(_STALL_FACTOR * longest, _MIN_STALL_ACTIONS), self.crew.config.most_actions)
        self.result.study = study = Study(baseline)
        self.play_trials(study, budget)
        while len(study.strategy) < lines.MAX_FORCED_CHOICES and (forced_choice := lines.next_forced_choice(study)):
            self.expected = self.spent + budget * _STRATEGY_BUDGET
            self.play_baseline(
                strategy_baseline := Baseline(self.crew.config),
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
        for allocations in spending._allocate_rounds(study, budget):
            rest = sum(spending._expected_cost(study, trial, trial.left) for trial in study.trials.values())
            self.expected = min(self.expected, self.spent + rest)
            turns = [
                (trial, game) for trial, more in allocations for game in trial.affected[len(trial.results) :][:more]
            ]
            seeds, strategy = study.baseline.seeds, study.strategy
            specs = [GameSpec(seeds[game], trial.restriction, strategy, self.most_actions) for trial, game in turns]
            for (trial, _), record in zip(turns, self.play(specs), strict=True):
                trial.add(record, GameResult.of(record, self.known))

    def play(self, specs: list[GameSpec]) -> Iterator[GameRecord]:
        for spec, record in zip(specs, self.crew.play(specs), strict=True):
            if not isinstance(spec.restriction, Withheld | Replaced):  # which no player could bring about
                self.result.coverage.add(record)
            self.result.games, self.spent = self.result.games + 1, self.spent + record.cost
            yield record
            self.progress(min(self.spent / self.expected, 1))
