"""What came up in the games: in the usual ones, game by game; in any that a player could have played, at all."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from dungeonrules.tools.playtest.balance.games import Record
from dungeonrules.tools.playtest.balance.options import Option, name_of
from dungeonrules.tools.playtest.balance.trials import Result
from dungeonrules.tools.playtest.balance.withholding import AT_START, MADE
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.tally import Tally


@dataclass
class Use:
    """Of an option. The lists are of games."""

    came: list[int] = field(default_factory=list)
    passed: list[int] = field(default_factory=list)
    taken: list[int] = field(default_factory=list)
    times: int = 0  # that it was taken or passed over
    times_taken: int = 0


@dataclass
class Presence:
    """Of an entry, or of a family."""

    came: list[int] = field(default_factory=list)
    made: list[int] = field(default_factory=list)
    ways: int = 0
    at_start: int = 0  # games


class Census:
    """Games that end in an error are in the tally, and no further."""

    def __init__(self, version: Version) -> None:
        self.tally = Tally(version)
        self.results: list[Result] = []
        self.seeds: list[int] = []
        self.cost = 0
        self.options: defaultdict[Option, Use] = defaultdict(Use)
        self.entries: defaultdict[str, Presence] = defaultdict(Presence)
        self.made: Counter[str] = Counter()  # games, by entry and not by family
        self.facing: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)  # by outcome and line
        self.lengths: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)

    def add(self, record: Record, result: Result) -> None:
        played, game = record.played, len(self.results)
        self.tally.add(played)
        self.cost += record.cost
        if played.outcome == "error":
            return
        self.results.append(result)
        self.seeds.append(played.seed)
        self.facing[played.outcome, played.line].update(sorted(record.facing))
        self.lengths[played.outcome, played.line][int(played.measures.get("actions", 0))] += 1
        for option, (passed, taken) in record.asked.items():
            use = self.options[option]
            use.came.append(game)
            use.passed += [game] * bool(passed)
            use.taken += [game] * bool(taken)
            use.times, use.times_taken = use.times + passed + taken, use.times_taken + taken
        ways_by_name: defaultdict[str, int] = defaultdict(int)
        for id, ways in record.came.items():
            ways_by_name[name_of(self.tally.version.pack.entries[id])] |= ways
            self.made[id] += bool(ways & MADE)
        for name, ways in ways_by_name.items():
            presence = self.entries[name]
            presence.came.append(game)
            presence.made += [game] * bool(ways & MADE)
            presence.ways |= ways
            presence.at_start += bool(ways & AT_START)

    @property
    def cost_of_a_game(self) -> float:
        return self.cost / max(self.tally.games, 1)


@dataclass
class Seen:
    games: int = 0
    rows: set[tuple[str, str]] = field(default_factory=set)
    options: set[Option] = field(default_factory=set)
    entries: set[str] = field(default_factory=set)  # made or drawn
    about: set[str] = field(default_factory=set)
    pages: set[str] = field(default_factory=set)

    def add(self, record: Record) -> None:
        self.games += 1
        self.rows.update(record.played.rows)
        self.options |= record.offered
        self.entries.update(record.came)
        self.about |= record.about
        self.pages |= record.pages
