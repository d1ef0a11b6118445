"""What matters in a game, by restricted play: the same seeds again, with one thing forced, forbidden or left out."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from typing import Literal

from dungeonrules.analysis.balance import spending
from dungeonrules.analysis.balance.census import Census, Seen
from dungeonrules.analysis.balance.crew import Crew, Errand
from dungeonrules.analysis.balance.options import Option
from dungeonrules.analysis.balance.study import Study
from dungeonrules.analysis.balance.trials import Result
from dungeonrules.analysis.balance.withholding import Replaced, Withheld
from dungeonrules.analysis.simulation import is_hopeless, seeds_for
from dungeonrules.analysis.simulation.playing import Version
from dungeonrules.analysis.simulation.processes import seldom_collecting

MOST_SEEDS = 100_000
_PILOT = 32  # games, to learn what one costs and how much there is to ask
_LONGER = 5  # times the longest usual game: under a restriction, that is a stall
_PATIENCE = 200  # actions, at least

Progress = Callable[[float], None]  # the share that is done


@dataclass
class Balance:
    study: Study
    seen: Seen
    games: int  # under any restriction or none
    stopped: Literal["interrupted", "hopeless", "killed"] | None


@dataclass
class _Work:
    crew: Crew
    census: Census
    progress: Progress
    seen: Seen = field(default_factory=Seen)
    known: dict[Option, Option] = field(default_factory=dict)
    study: Study | None = None
    games: int = 0
    spent: int = 0
    expected: float = float("inf")  # steps

    def _note(self, cost: int) -> None:
        self.games, self.spent = self.games + 1, self.spent + cost
        self.progress(min(self.spent / self.expected, 1))

    def play_as_usual(self, seeds: range) -> None:
        for record in self.crew.play([(None, seed, None) for seed in seeds]):
            self.census.add(record, Result.of(record, self.known))
            self.seen.add(record)
            self._note(record.cost)
            if is_hopeless(self.census.tally):
                return

    def play_trials(self, budget: float) -> None:
        self.study = study = Study(self.census)
        longest = max(max(lengths) for lengths in self.census.lengths.values())
        most_actions = min(max(_LONGER * longest, _PATIENCE), study.version.most_actions)
        for shares in spending.rounds(study, budget):
            rest = sum(spending.cost_of(study, trial, trial.left) for trial in study.trials.values())
            self.expected = min(self.expected, self.spent + rest)
            turns = [(trial, game) for trial, more in shares for game in trial.touched[len(trial.results) :][:more]]
            errands: list[Errand] = [
                (trial.restriction, self.census.seeds[game], most_actions) for trial, game in turns
            ]
            for (trial, _), record in zip(turns, self.crew.play(errands), strict=True):
                trial.add(record, Result.of(record, self.known))
                if not isinstance(trial.restriction, Withheld | Replaced):
                    self.seen.add(record)
                self._note(record.cost)


def balance(
    version: Version, games: int | None = None, seed: int = 0, jobs: int = 1, progress: Progress = lambda done: None
) -> Balance:
    """`games` is the number of seeds; by default, as many as a fixed number of steps allows."""
    stopped: Literal["interrupted", "hopeless", "killed"] | None = None
    work = _Work(Crew(version, jobs), census := Census(version), progress)
    try:
        with seldom_collecting(), work.crew:
            work.play_as_usual(seeds_for(seed, min(_PILOT, games or _PILOT)))
            games, work.expected = spending.plan(Study(census), games)
            if not is_hopeless(census.tally):
                work.play_as_usual(seeds_for(seed, games)[_PILOT:])
            if is_hopeless(census.tally) or all(result.stalled for result in census.results):
                stopped = "hopeless"
            else:
                work.play_trials(work.expected)
    except KeyboardInterrupt:
        stopped = "interrupted"
    except BrokenExecutor:
        stopped = "killed"
    return Balance(work.study or Study(census), work.seen, work.games, stopped)
