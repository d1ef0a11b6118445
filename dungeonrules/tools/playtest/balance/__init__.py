"""What matters in a game, by restricted play: the same seeds again, with one thing forced, forbidden or left out."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from typing import Literal

from dungeonrules.tools.playtest.balance import lines, spending
from dungeonrules.tools.playtest.balance.census import Census, Seen
from dungeonrules.tools.playtest.balance.crew import Crew
from dungeonrules.tools.playtest.balance.games import Errand, Record
from dungeonrules.tools.playtest.balance.options import Option
from dungeonrules.tools.playtest.balance.restricting import Forced
from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.balance.trials import Result
from dungeonrules.tools.playtest.balance.withholding import Replaced, Withheld
from dungeonrules.tools.playtest.simulation import is_hopeless, seeds_for
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.processes import seldom_collecting

MOST_SEEDS = 100_000
_PILOT = 32  # games, to learn what one costs and how much there is to ask
_LONGER = 5  # times the longest usual game: under a restriction, that is a stall
_PATIENCE = 200  # actions, at least
_FOR_A_LINE = 0.25  # of the budget, on top of it, for each step of a better line

Progress = Callable[[float], None]  # the share that is done


@dataclass
class Balance:
    study: Study
    line: Study | None = None  # of the best line that was found, if the bot's own is not
    seen: Seen = field(default_factory=Seen)
    games: int = 0  # under any restriction or none
    stopped: Literal["interrupted", "hopeless", "killed"] | None = None


def balance(
    version: Version, games: int | None = None, seed: int = 0, jobs: int = 1, progress: Progress = lambda done: None
) -> Balance:
    """`games` is the number of seeds; by default, as many as a fixed number of steps allows."""
    census = Census(version)
    result = Balance(unbegun := Study(census))
    try:
        with seldom_collecting(), Crew(version, jobs) as crew:
            _Work(result, crew, progress).do(census, games, seed)
    except KeyboardInterrupt:
        result.stopped = "interrupted"
    except BrokenExecutor:
        result.stopped = "killed"
    if result.study is unbegun:
        result.study = Study(census)
    return result


class _Work:
    def __init__(self, result: Balance, crew: Crew, progress: Progress) -> None:
        self.result, self.crew, self.progress = result, crew, progress
        self.known: dict[Option, Option] = {}
        self.spent, self.expected = 0, math.inf  # steps
        self.most_actions: int | None = None

    def do(self, census: Census, games: int | None, seed: int) -> None:
        self.play_as_usual(census, seeds_for(seed, min(_PILOT, games or _PILOT)))
        games, budget = spending.plan(Study(census), games)
        self.expected = budget
        self.play_as_usual(census, seeds_for(seed, games)[_PILOT:])
        if is_hopeless(census.tally) or all(each.stalled for each in census.results):
            self.result.stopped = "hopeless"
            return
        longest = max(max(lengths) for lengths in census.lengths.values())
        self.most_actions = min(max(_LONGER * longest, _PATIENCE), self.crew.version.most_actions)
        self.result.study = study = Study(census)
        self.play_trials(study, budget)
        while len(study.habits) < lines.MOST_HABITS and (habit := lines.next_habit(study)):
            self.expected = self.spent + budget * _FOR_A_LINE
            self.play_as_usual(anew := Census(self.crew.version), census.seeds, habits := (*study.habits, habit))
            self.result.line = study = Study(anew, habits)
            self.play_trials(study, budget * _FOR_A_LINE)

    def play_as_usual(self, census: Census, seeds: Sequence[int], habits: tuple[Forced, ...] = ()) -> None:
        if not is_hopeless(census.tally):
            for record in self.play([Errand(seed, None, habits, self.most_actions) for seed in seeds]):
                census.add(record, Result.of(record, self.known))
                if is_hopeless(census.tally):
                    return

    def play_trials(self, study: Study, budget: float) -> None:
        for shares in spending.rounds(study, budget):
            rest = sum(spending.cost_of(study, trial, trial.left) for trial in study.trials.values())
            self.expected = min(self.expected, self.spent + rest)
            turns = [(trial, game) for trial, more in shares for game in trial.touched[len(trial.results) :][:more]]
            seeds, habits = study.census.seeds, study.habits
            errands = [Errand(seeds[game], trial.restriction, habits, self.most_actions) for trial, game in turns]
            for (trial, _), record in zip(turns, self.play(errands), strict=True):
                trial.add(record, Result.of(record, self.known))

    def play(self, errands: list[Errand]) -> Iterator[Record]:
        for errand, record in zip(errands, self.crew.play(errands), strict=True):
            if not isinstance(errand.restriction, Withheld | Replaced):  # which no player could bring about
                self.result.seen.add(record)
            self.result.games, self.spent = self.result.games + 1, self.spent + record.cost
            yield record
            self.progress(min(self.spent / self.expected, 1))
