"""What came up in the games: in the usual ones, game by game; in any that a player could have played, at all."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from dungeonrules.tools.playtest.balance.games import GameRecord
from dungeonrules.tools.playtest.balance.options import Option, subject_name
from dungeonrules.tools.playtest.balance.trials import GameResult
from dungeonrules.tools.playtest.balance.withholding import AT_START, MADE
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.tally import Tally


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
