"""The trials that a pack's usual games call for, and the standard of proof that so many questions need."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from dungeonrules.interpreter.checks.sites import sites
from dungeonrules.interpreter.language.verbs.story import End
from dungeonrules.interpreter.model.things import Kind
from dungeonrules.interpreter.state.world import Outcome
from dungeonrules.tools.playtest.balance.census import Census, Presence, Use
from dungeonrules.tools.playtest.balance.games import OtherBot, Restriction
from dungeonrules.tools.playtest.balance.options import Option, Question, name_of
from dungeonrules.tools.playtest.balance.restricting import Forbidden, Forced
from dungeonrules.tools.playtest.balance.trials import Gap, Measure, Trial, gap
from dungeonrules.tools.playtest.balance.withholding import NAMED, Replaced, Withheld
from dungeonrules.tools.playtest.simulation.playing import line_of

FIRST_LOOK = 16  # games; each later look doubles them
RARE = 0.02  # with fewer wins than this, or fewer other endings, the score is the better guide
_FALSE_ALARMS = 0.04  # of whole reports; a better line may add a hundredth
_MOST_OPTIONS = 24  # of one question; the commonest
_FEW_TIMES = 8  # a game: a question that is asked more often is tactics, and not a build
_STACK = 1.5  # of one thing, on average, in the games that have any
_MOSTLY = 2 / 3  # of games


@dataclass(eq=False)
class Contender:
    option: Option
    use: Use
    forced: Trial
    forbidden: Trial
    tried: Trial | None  # once more a game, if it comes up often: too much of a good thing is no sign that it is bad
    unstacked: Trial | None  # with only the first to count, if it is a skill or the like that is taken again and again

    @property
    def games(self) -> Sequence[int]:
        """In which it came up."""
        return self.use.came


@dataclass(eq=False)
class Piece:
    """An entry, or a family."""

    name: str
    line: str
    kind: Kind
    presence: Presence
    without: Trial

    @property
    def games(self) -> Sequence[int]:
        return self.without.touched

    @property
    def is_replaced(self) -> bool:
        return isinstance(self.without.restriction, Replaced)


class Study:
    def __init__(self, census: Census, habits: tuple[Forced, ...] = ()) -> None:
        """With habits, the games were played by a better line, and only the other builds are in question."""
        self.habits = habits
        self.census, self.version = census, census.tally.version
        self.everywhere = range(len(census.results))
        self.usual = Trial(None, census.results, ())
        self.trials: dict[Restriction, Trial] = {}
        self._gaps: dict[object, Gap] = {}
        self._weigh_up()
        names = [name for name in self.version.pack.bots if name != self.version.bot and not habits]
        self.bots = {name: self._trial(OtherBot(name), self.everywhere) for name in names}
        asked, settled = self._questions(), {habit.option.question for habit in habits}
        self.builds = [question for question in asked if question not in settled and self._is_a_build(asked[question])]
        self.questions = {
            question: self._contenders(asked[question]) for question in (self.builds if habits else asked)
        }
        self.pieces = [] if habits else list(self._pieces())
        looks = 2 + math.log2(max(len(census.results) / FIRST_LOOK, 1))
        tests = max(len(self.trials) * len(self.measures), 1) * looks
        self.z = -NormalDist().inv_cdf(_FALSE_ALARMS / tests / 2)  # Bonferroni, over every look at every trial

    def _weigh_up(self) -> None:
        """A span is twice the spread of the usual games: all 100 points, if they are won half the time."""
        pack, wins, score = self.version.pack, self.usual.mean("wins"), self.usual.mean("score")
        can_win = any(isinstance(site.part, End) and site.part.outcome is Outcome.WIN for site in sites(pack))
        self.measures: list[Measure] = ["wins"] if can_win else []
        self.measures += ["score"] if pack.game.score else []
        self.seldom_wins = can_win and wins.value < RARE
        self.varies = {"wins": RARE <= wins.value <= 1 - RARE, "score": score.varied}
        self.judged_by = self.measures[:1] if self.varies["wins"] else self.measures
        spread = math.sqrt(score.squares / max(score.count, 1))
        self.spans = {
            "wins": max(2 * math.sqrt(max(wins.value * (1 - wins.value), 0)), 0.5),
            "score": 2 * spread if score.varied else max(abs(score.value), 1),
        }

    @property
    def measure(self) -> Measure:
        """The one that the charts show."""
        return self.judged_by[-1] if self.judged_by else "wins"

    @property
    def contenders(self) -> list[Contender]:
        return [each for contenders in self.questions.values() for each in contenders]

    def gap(self, new: Trial, old: Trial, among: Sequence[int], measure: Measure) -> Gap:
        key = new, old, len(new.results), len(old.results), len(among), sum(among), measure
        if key not in self._gaps:
            self._gaps[key] = gap(new, old, among, measure, 1 if measure == "wins" else self.spans[measure])
        return self._gaps[key]

    def is_clear(self, found: Gap) -> bool:
        return abs(found.value) > found.margin(self.z)

    def size(self, found: Gap) -> float:
        return found.value / self.spans[found.measure]

    def _is_a_build(self, options: list[Option]) -> bool:
        """A class, a skill or a reward: asked in most games, a few times, with much the same answers."""
        if options[0].question.sort == "number" or any(option.in_play for option in options):
            return False
        uses = [self.census.options[option] for option in options]
        if 2 * sum(use.times_taken == len(use.taken) > _MOSTLY * len(use.came) for use in uses) > len(uses):
            return False  # each gets its turn, so only their order is in question
        most = max(uses, key=lambda use: use.times)
        is_steady = sum(use.times >= most.times / 2 for use in uses) > max(2, len(uses) / 2)
        return is_steady and len(self.everywhere) <= 2 * len(most.came) and most.times <= _FEW_TIMES * len(most.came)

    def _trial(self, restriction: Restriction, touched: Sequence[int]) -> Trial:
        return self.trials.setdefault(restriction, Trial(restriction, self.census.results, touched))

    def _questions(self) -> dict[Question, list[Option]]:
        uses, questions = self.census.options, defaultdict(list)
        for option in sorted(uses, key=lambda option: (-len(uses[option].came), option)):
            # Never to attack the rat is no strategy. Such targets are only set against each other.
            if not (option.in_play and option.question.sort == "menu"):
                questions[option.question].append(option)
        commonest = [options[:_MOST_OPTIONS] for options in questions.values()]
        on_menus = [each for options in commonest for each in options if each.question.sort == "menu" and each.action]
        kept = ([each for each in options if not self._is_said_by(each, on_menus)] for options in commonest)
        return {options[0].question: options for options in kept if options}

    def _is_said_by(self, option: Option, items: list[Option]) -> bool:
        """With one item, `attack` is `sword`. With one action, to prefer the sword is always to take it."""
        if option.question.sort == "each":
            alike = [item for item in items if (item.action, item.id) == (option.action, option.id)]
        else:
            alike = [item for item in items if item.question == option.question and item.action == option.id != item.id]
        return any(self.census.options[item] == self.census.options[option] for item in alike)

    def _contenders(self, options: list[Option]) -> list[Contender]:
        uses = self.census.options
        forced = [self._trial(Forced(option), uses[option].passed) for option in options]
        if len(options) == 2 and uses[options[0]].times == sum(uses[each].times_taken for each in options):
            forbidden = forced[::-1]  # to force one is to forbid the other
        else:
            forbidden = [self._trial(Forbidden(option), uses[option].taken) for option in options]
        trios = zip(options, forced, forbidden, strict=True)
        return [
            Contender(option, uses[option], always, never, self._tried(option), self._unstacked(option))
            for option, always, never in trios
        ]

    def _unstacked(self, option: Option) -> Trial | None:
        use, presence = self.census.options[option], self.census.entries.get(option.id)
        is_gained = presence and presence.made and not presence.ways & NAMED and option.id in self.version.pack.entries
        is_stacked = is_gained and option.question in self.builds and use.times_taken > _STACK * len(use.taken)
        return self._trial(Withheld(option.id, but_the_first=True), use.taken) if is_stacked else None

    def _tried(self, option: Option) -> Trial | None:
        use = self.census.options[option]
        passes = round((use.times - use.times_taken) / max(len(use.passed), 1))
        return self._trial(Forced(option, once_in=passes), use.passed) if passes > 1 else None

    def _pieces(self) -> Iterator[Piece]:
        pack = self.version.pack
        for name, presence in sorted(self.census.entries.items()):
            entry = pack.entries.get(name) or pack.families[name].entries[0]
            if presence.made and not presence.ways & NAMED:
                without: Trial | None = self._trial(Withheld(name), presence.made)
            else:
                without = self._replacing(name, entry.kind, presence)
            if without:
                yield Piece(name, line_of(entry.at), entry.kind, presence, without)

    def _replacing(self, name: str, kind: Kind, presence: Presence) -> Trial | None:
        made = self.census.made
        others = tuple(
            (entry.id, made[entry.id]) for entry in kind.entries if made[entry.id] and name_of(entry) != name
        )
        return self._trial(Replaced(name, others), presence.came) if others or not presence.made else None

    def fall_back(self) -> None:
        """Where a restriction breaks the game, try a gentler one."""
        for each in self.contenders:
            if each.forced.is_endless and not each.tried:
                each.tried = self._trial(Forced(each.option, once_in=1), each.use.passed)
        for piece in self.pieces:
            if (piece.without.fails or piece.without.is_endless) and not piece.is_replaced:
                piece.without = self._replacing(piece.name, piece.kind, piece.presence) or piece.without
