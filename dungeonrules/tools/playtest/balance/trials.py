"""The results of a study: the baseline games, the trials that replay them, and the effects between those."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from dungeonrules.tools.playtest.balance.options import Option, subject_name
from dungeonrules.tools.playtest.balance.restrictions import AT_START, MADE, GameRecord, Restriction
from dungeonrules.tools.playtest.simulation.estimates import Mean, Z
from dungeonrules.tools.playtest.simulation.games import GameSummary, SimulationConfig
from dungeonrules.tools.playtest.simulation.tally import Tally

Metric = Literal["wins", "score"]

# If more of a trial's games fail or stall, its figures mean nothing.
_MAX_ERROR_SHARE = 0.02
_MAX_STALL_SHARE = 0.1


class GameResult(NamedTuple):
    """The first player's result. A stall is not a win and has no score, and an error has neither figure."""

    wins: float | None
    score: float | None
    stalled: bool
    taken: tuple[Option, ...]

    @staticmethod
    def of(record: GameRecord) -> "GameResult":
        outcome = record.summary.outcome
        taken = tuple([_intern(option) for option, (_, times) in record.asked.items() if times])
        return GameResult(None if outcome == "error" else float(record.won), record.score, outcome == "stalled", taken)


@cache
def _intern(option: Option) -> Option:
    """Return the first equal option that was met. Options come from workers as copies, which take much memory."""
    return option


@dataclass(eq=False)
class Trial:
    """The baseline's games under one restriction.

    Games are numbered by their place among the seeds. Only those that the restriction affects are played again.
    """

    restriction: Restriction
    control: Sequence[GameResult]
    affected: Sequence[int]
    results: dict[int, GameResult] = field(default_factory=dict)
    cost: int = 0
    errors: int = 0
    stalls: int = 0  # that the control game did not have
    first_error: GameSummary | None = None

    def add(self, record: GameRecord) -> None:
        game = self.affected[len(self.results)]
        result = self.results[game] = GameResult.of(record)
        self.cost += record.cost
        self.stalls += result.stalled and not self.control[game].stalled
        if result.wins is None:
            self.errors += 1
            self.first_error = self.first_error or record.summary

    def next_games(self, count: int) -> Sequence[int]:
        return self.affected[len(self.results) :][:count]

    def __getitem__(self, game: int) -> GameResult:
        return self.results.get(game) or self.control[game]

    @property
    def left(self) -> int:
        return len(self.affected) - len(self.results)

    @property
    def known_games(self) -> int:
        """How many games, from the first, have a known result. The unaffected ones after that are no fair sample."""
        return self.affected[len(self.results)] if self.left else len(self.control)

    @property
    def fails_often(self) -> bool:
        return self.errors > _MAX_ERROR_SHARE * len(self.results)

    @property
    def stalls_often(self) -> bool:
        return self.stalls > _MAX_STALL_SHARE * len(self.results)

    @property
    def is_broken(self) -> bool:
        return self.fails_often or self.stalls_often

    def mean(self, metric: Metric) -> Mean:
        mean = Mean()
        for game in range(self.known_games):
            if (value := getattr(self[game], metric)) is not None:
                mean.add(value)
        return mean


class Effect(NamedTuple):
    """The paired difference between two trials, seed by seed."""

    metric: Metric
    games: int
    before: float
    after: float
    squares: float  # of the differences, about their mean
    scale: float  # the study's, for this metric
    strict_z: float  # the study's standard of proof, in standard errors

    @property
    def value(self) -> float:
        return self.after - self.before

    def margin(self, z: float = Z) -> float:
        """Return the margin, as if a few more games had differed. So it takes many equal games to show no effect."""
        jump = 1 if self.metric == "wins" else self.scale  # a difference that one game might well make
        return z * math.sqrt(self.squares + (z * jump) ** 2 / 2) / self.games if self.games > 1 else math.inf

    @property
    def size(self) -> float:
        """The effect size: the effect as a share of its metric's scale."""
        return self.value / self.scale

    @property
    def is_significant(self) -> bool:
        return abs(self.value) > self.margin(self.strict_z)

    @property
    def upper_bound(self) -> float:
        """The largest that the effect may be, in either direction."""
        return abs(self.value) + self.margin()


@dataclass
class OptionUsage:
    """How one option fared in the baseline. The lists hold the games in which each thing happened."""

    appeared: list[int] = field(default_factory=list)
    passed: list[int] = field(default_factory=list)
    taken: list[int] = field(default_factory=list)
    times: int = 0  # that it was taken or passed over
    times_taken: int = 0

    @property
    def share_taken(self) -> float:
        return self.times_taken / self.times


@dataclass
class EntryUsage:
    """How one entry or family came up in the baseline. The lists hold games."""

    appeared: list[int] = field(default_factory=list)
    made: list[int] = field(default_factory=list)
    ways: int = 0  # `MADE`, `DRAWN` and the like, from all games
    at_start: int = 0  # games


class Baseline:
    """The games with no restriction, and what came up in each. A game that ends in an error is only tallied."""

    def __init__(self, config: SimulationConfig) -> None:
        self.tally = Tally(config)
        self.results: list[GameResult] = []
        self.seeds: list[int] = []
        self.cost = 0
        self.options: defaultdict[Option, OptionUsage] = defaultdict(OptionUsage)
        self.entries: defaultdict[str, EntryUsage] = defaultdict(EntryUsage)
        self.made: Counter[str] = Counter()  # games, by entry and not by family
        self.company: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)  # by outcome and line
        self.lengths: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)

    def add(self, record: GameRecord) -> None:
        summary = record.summary
        game = len(self.results)
        self.tally.add(summary)
        self.cost += record.cost
        if summary.outcome == "error":
            return
        self.results.append(GameResult.of(record))
        self.seeds.append(summary.seed)
        self.company[summary.outcome, summary.line].update(sorted(record.company))
        self.lengths[summary.outcome, summary.line][int(summary.metrics.get("actions", 0))] += 1
        for option, (passed, taken) in record.asked.items():
            usage = self.options[option]
            usage.appeared.append(game)
            if passed:
                usage.passed.append(game)
            if taken:
                usage.taken.append(game)
            usage.times += passed + taken
            usage.times_taken += taken
        ways_by_name: defaultdict[str, int] = defaultdict(int)
        for id, ways in record.appeared.items():
            ways_by_name[subject_name(self.tally.config.pack.entries[id])] |= ways
            self.made[id] += bool(ways & MADE)
        for name, ways in ways_by_name.items():
            entry = self.entries[name]
            entry.appeared.append(game)
            if ways & MADE:
                entry.made.append(game)
            entry.ways |= ways
            entry.at_start += bool(ways & AT_START)

    @property
    def mean_cost(self) -> float:
        return self.cost / max(self.tally.games, 1)


@dataclass
class Coverage:
    """What has come up at all, in any game that a player could have played."""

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
