"""The same seeds under one restriction, and the gap between two such runs."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dungeonrules.tools.playtest.balance.options import Option, subject_name
from dungeonrules.tools.playtest.balance.restrictions import AT_START, MADE, GameRecord, Restriction
from dungeonrules.tools.playtest.simulation.estimates import Estimate, Mean, Z
from dungeonrules.tools.playtest.simulation.playing import GameSummary, Version
from dungeonrules.tools.playtest.simulation.tally import Tally

Metric = Literal["wins", "score"]

_MAX_ERROR_SHARE, _MAX_STALL_SHARE = 0.02, 0.1  # shares of a trial's games; with more, its figures mean nothing


class GameResult(NamedTuple):
    """A stall is no win and has no score. An error is neither."""

    wins: float | None
    score: float | None
    stalled: bool
    taken: tuple[Option, ...]

    @staticmethod
    def of(record: GameRecord, known: dict[Option, Option]) -> "GameResult":
        """Options come from workers as copies. `known` has one of each, which saves much memory."""
        outcome = record.summary.outcome
        taken = tuple([known.setdefault(option, option) for option, (_, times) in record.asked.items() if times])
        return GameResult(None if outcome == "error" else float(record.won), record.score, outcome == "stalled", taken)


@dataclass(eq=False)
class Trial:
    """Games are known by their place among the seeds. Only those that the restriction touches are played again."""

    restriction: Restriction
    control: Sequence[GameResult]
    affected: Sequence[int]
    results: dict[int, GameResult] = field(default_factory=dict)
    cost: int = 0
    errors: int = 0
    stalls: int = 0  # that the usual game did not have
    first_error: GameSummary | None = None  # the first error

    def add(self, record: GameRecord, result: GameResult) -> None:
        game = self.affected[len(self.results)]
        self.results[game] = result
        self.cost += record.cost
        self.stalls += result.stalled and not self.control[game].stalled
        if result.wins is None:
            self.errors, self.first_error = self.errors + 1, self.first_error or record.summary

    def __getitem__(self, game: int) -> GameResult:
        return self.results.get(game) or self.control[game]

    @property
    def left(self) -> int:
        return len(self.affected) - len(self.results)

    @property
    def known_games(self) -> int:
        """Every game before this one is known. Beyond it only untouched ones are, and they are no fair sample."""
        return self.affected[len(self.results)] if self.left else len(self.control)

    @property
    def fails_often(self) -> bool:
        return self.errors > _MAX_ERROR_SHARE * len(self.results)

    @property
    def stalls_often(self) -> bool:
        return self.stalls > _MAX_STALL_SHARE * len(self.results)

    def mean(self, metric: Metric) -> Mean:
        mean = Mean()
        for game in range(self.known_games):
            if (value := getattr(self[game], metric)) is not None:
                mean.add(value)
        return mean


class Effect(NamedTuple):
    """One trial less another, seed by seed."""

    metric: Metric
    games: int
    before: float
    after: float
    squares: float  # of the differences, about their mean
    jump: float  # a difference that one game might well make

    @property
    def value(self) -> float:
        return self.after - self.before

    def margin(self, z: float = Z) -> float:
        """As if a few more games had differed. So games that all agree are evidence only when there are many."""
        return z * math.sqrt(self.squares + (z * self.jump) ** 2 / 2) / self.games if self.games > 1 else math.inf

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.margin())


def paired_effect(new: Trial, old: Trial, among: Sequence[int], metric: Metric, jump: float) -> Effect:
    """Over those of some games, in rising order, that both trials have reached."""
    games, before, after, squares = 0, 0.0, 0.0, 0.0
    is_invalid = new.fails_often or old.fails_often or (metric == "score" and (new.stalls_often or old.stalls_often))
    index = GameResult._fields.index(metric)
    for game in () if is_invalid else among[: bisect_left(among, min(new.known_games, old.known_games))]:
        was, now = old[game][index], new[game][index]
        if isinstance(was, float) and isinstance(now, float):
            games, before, after, squares = games + 1, before + was, after + now, squares + (now - was) ** 2
    count = max(games, 1)
    return Effect(metric, games, before / count, after / count, max(squares - (after - before) ** 2 / count, 0), jump)


@dataclass
class OptionUsage:
    """Of an option. The lists are of games."""

    appeared: list[int] = field(default_factory=list)
    passed: list[int] = field(default_factory=list)
    taken: list[int] = field(default_factory=list)
    times: int = 0  # that it was taken or passed over
    times_taken: int = 0


@dataclass
class EntryUsage:
    """Of an entry, or of a family."""

    appeared: list[int] = field(default_factory=list)
    made: list[int] = field(default_factory=list)
    ways: int = 0
    at_start: int = 0  # games


class Baseline:
    """Games that end in an error are in the tally, and no further."""

    def __init__(self, config: Version) -> None:
        self.tally = Tally(config)
        self.results: list[GameResult] = []
        self.seeds: list[int] = []
        self.cost = 0
        self.options: defaultdict[Option, OptionUsage] = defaultdict(OptionUsage)
        self.entries: defaultdict[str, EntryUsage] = defaultdict(EntryUsage)
        self.made: Counter[str] = Counter()  # games, by entry and not by family
        self.company: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)  # by outcome and line
        self.lengths: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)

    def add(self, record: GameRecord, result: GameResult) -> None:
        summary, game = record.summary, len(self.results)
        self.tally.add(summary)
        self.cost += record.cost
        if summary.outcome == "error":
            return
        self.results.append(result)
        self.seeds.append(summary.seed)
        self.company[summary.outcome, summary.line].update(sorted(record.company))
        self.lengths[summary.outcome, summary.line][int(summary.metrics.get("actions", 0))] += 1
        for option, (passed, taken) in record.asked.items():
            usage = self.options[option]
            usage.appeared.append(game)
            usage.passed += [game] * bool(passed)
            usage.taken += [game] * bool(taken)
            usage.times, usage.times_taken = usage.times + passed + taken, usage.times_taken + taken
        ways_by_name: defaultdict[str, int] = defaultdict(int)
        for id, ways in record.appeared.items():
            ways_by_name[subject_name(self.tally.config.pack.entries[id])] |= ways
            self.made[id] += bool(ways & MADE)
        for name, ways in ways_by_name.items():
            entry = self.entries[name]
            entry.appeared.append(game)
            entry.made += [game] * bool(ways & MADE)
            entry.ways |= ways
            entry.at_start += bool(ways & AT_START)

    @property
    def mean_cost(self) -> float:
        return self.cost / max(self.tally.games, 1)


@dataclass
class Coverage:
    games: int = 0
    rows: set[tuple[str, str]] = field(default_factory=set)
    options: set[Option] = field(default_factory=set)
    entries: set[str] = field(default_factory=set)  # made or drawn
    present: set[str] = field(default_factory=set)
    pages: set[str] = field(default_factory=set)

    def add(self, record: GameRecord) -> None:
        self.games += 1
        self.rows.update(record.summary.rows)
        self.options |= record.offered
        self.entries.update(record.appeared)
        self.present |= record.present
        self.pages |= record.pages
