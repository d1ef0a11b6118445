"""The trials that a baseline calls for, and the standard of proof that so many tests need."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from dungeonrules.interpreter.model.things import Kind
from dungeonrules.tools.playtest.balance.options import Option, Question, subject_name
from dungeonrules.tools.playtest.balance.restrictions import (
    NAMED,
    Forbidden,
    Forced,
    OtherBot,
    Replaced,
    Restriction,
    Withheld,
)
from dungeonrules.tools.playtest.balance.trials import Baseline, Effect, EntryUsage, Metric, OptionUsage, Trial
from dungeonrules.tools.playtest.simulation.games import can_be_won, line_of

FIRST_BATCH = 16  # games of a trial; each later batch doubles them
_RARE = 0.02  # with a smaller share of wins, or of other endings, the score is the better guide
_ALPHA = 0.04  # the chance of any false finding in a report; a strategy may add 0.01
_MAX_OPTIONS = 24  # of one question; the commonest are kept
_MAX_BUILD_CHOICES = 8  # in a game; a question that is asked more often is tactics, and not a build
_STACK_SIZE = 1.5  # a thing stacks if the games that take it do so more often than this, on average
_MOSTLY = 2 / 3  # of games


@dataclass(eq=False)
class OptionTrials:
    """The trials that test one option."""

    option: Option
    usage: OptionUsage
    forced: Trial
    forbidden: Trial
    forced_once: Trial | None = None  # if it comes up often: too much of it is no sign that a little is bad
    first_only: Trial | None = None  # for a skill or the like that stacks: only the first one counts

    @property
    def games(self) -> Sequence[int]:
        """The games in which the option came up."""
        return self.usage.appeared


@dataclass(eq=False)
class EntryTrials:
    """The trial that tests one entry or family, by leaving it out."""

    name: str
    line: str
    kind: Kind
    usage: EntryUsage
    without: Trial

    @property
    def games(self) -> Sequence[int]:
        return self.without.affected

    @property
    def is_replaced(self) -> bool:
        return isinstance(self.without.restriction, Replaced)


class Study:
    """A baseline, and a trial for each other bot, option and entry.

    With a `strategy`, the baseline was played with those choices forced, and only the other builds are tested.
    """

    def __init__(self, baseline: Baseline, strategy: tuple[Forced, ...] = ()) -> None:
        self.strategy = strategy
        self.baseline, self.config = baseline, baseline.tally.config
        self.all_games = range(len(baseline.results))
        self.control = Trial(None, baseline.results, ())
        self.trials: dict[Restriction, Trial] = {}
        self._effects: dict[object, Effect] = {}
        self._choose_metrics()
        names = [name for name in self.config.pack.bots if name != self.config.bot and not strategy]
        self.bots = {name: self._trial(OtherBot(name), self.all_games) for name in names}
        asked = self._options_by_question()
        settled = {choice.option.question for choice in strategy}
        self.builds = [question for question in asked if question not in settled and self._is_build(asked[question])]
        self.questions = {
            question: self._option_trials(asked[question]) for question in (self.builds if strategy else asked)
        }
        self.entries = [] if strategy else list(self._entry_trials())
        looks = 2 + math.log2(max(len(baseline.results) / FIRST_BATCH, 1))
        tests = max(len(self.trials) * len(self.metrics), 1) * looks
        self.z = -NormalDist().inv_cdf(_ALPHA / tests / 2)  # Bonferroni, over every look at every trial

    def _choose_metrics(self) -> None:
        """Decide which metrics judge a trial, and the scale of each.

        A scale is twice the baseline's standard deviation: all 100 points, if half the games are won.
        """
        wins, score = self.control.mean("wins"), self.control.mean("score")
        can_win = can_be_won(self.config.pack)
        self.metrics: list[Metric] = ["wins"] if can_win else []
        if self.config.pack.game.score:
            self.metrics.append("score")
        self.seldom_wins = can_win and wins.value < _RARE
        self.varies = {"wins": _RARE <= wins.value <= 1 - _RARE, "score": score.varied}
        self.deciding_metrics = self.metrics[:1] if self.varies["wins"] else self.metrics
        spread = math.sqrt(score.squares / max(score.count, 1))
        self.scales = {
            "wins": max(2 * math.sqrt(max(wins.value * (1 - wins.value), 0)), 0.5),
            "score": 2 * spread if score.varied else max(abs(score.value), 1),
        }

    @property
    def metric(self) -> Metric:
        """The metric that the charts show."""
        return self.deciding_metrics[-1] if self.deciding_metrics else "wins"

    @property
    def options(self) -> list[OptionTrials]:
        return [each for options in self.questions.values() for each in options]

    def effect(self, new: Trial, old: Trial, among: Sequence[int], metric: Metric) -> Effect:
        """Return `new` less `old`, over the games in `among` that both have reached. `among` must be in rising order.

        The effect is cached until either trial has more results.
        """
        key = new, old, len(new.results), len(old.results), len(among), sum(among), metric
        if key in self._effects:
            return self._effects[key]
        if new.fails_often or old.fails_often or (metric == "score" and (new.stalls_often or old.stalls_often)):
            among = ()
        games = 0
        before = after = squares = 0.0
        for game in among[: bisect_left(among, min(new.known_games, old.known_games))]:
            was, now = getattr(old[game], metric), getattr(new[game], metric)
            if was is not None and now is not None:
                games += 1
                before += was
                after += now
                squares += (now - was) ** 2
        count = max(games, 1)
        squares = max(squares - (after - before) ** 2 / count, 0)
        effect = Effect(metric, games, before / count, after / count, squares, self.scales[metric], self.z)
        return self._effects.setdefault(key, effect)

    def change(self, trial: Trial, metric: Metric, among: Sequence[int] | None = None) -> Effect:
        """Return the effect of a trial against the control, by default over all games."""
        return self.effect(trial, self.control, self.all_games if among is None else among, metric)

    def share(self, games: Sequence[int]) -> float:
        return len(games) / len(self.all_games)

    def _is_build(self, options: list[Option]) -> bool:
        """Return whether this is a class, skill or reward: asked a few times in most games, with like answers."""
        if options[0].question.sort == "number" or any(option.in_play for option in options):
            return False
        usages = [self.baseline.options[option] for option in options]
        taken_once = sum(usage.times_taken == len(usage.taken) > _MOSTLY * len(usage.appeared) for usage in usages)
        if 2 * taken_once > len(usages):
            return False  # each option gets its turn, so only their order is in question
        commonest = max(usages, key=lambda usage: usage.times)
        games = len(commonest.appeared)
        is_steady = sum(usage.times >= commonest.times / 2 for usage in usages) > max(2, len(usages) / 2)
        return is_steady and len(self.all_games) <= 2 * games and commonest.times <= _MAX_BUILD_CHOICES * games

    def _trial(self, restriction: Restriction, affected: Sequence[int]) -> Trial:
        """Return the trial of a restriction, adding it if it is new."""
        return self.trials.setdefault(restriction, Trial(restriction, self.baseline.results, affected))

    def _options_by_question(self) -> dict[Question, list[Option]]:
        usages = self.baseline.options
        questions = defaultdict(list)
        for option in sorted(usages, key=lambda option: (-len(usages[option].appeared), option)):
            # Never to attack the rat is no strategy. Such targets are only set against each other.
            if not (option.in_play and option.question.sort == "menu"):
                questions[option.question].append(option)
        commonest = [options[:_MAX_OPTIONS] for options in questions.values()]
        on_menus = [each for options in commonest for each in options if each.question.sort == "menu" and each.action]
        kept = ([each for each in options if not self._is_duplicate(each, on_menus)] for options in commonest)
        return {options[0].question: options for options in kept if options}

    def _is_duplicate(self, option: Option, items: list[Option]) -> bool:
        """Return whether one of the menus' `items` tests the same thing as the option.

        With one item, `attack` is `sword`. With one action, to prefer the sword is always to take it.
        """
        if option.question.sort == "each":
            alike = [item for item in items if (item.action, item.id) == (option.action, option.id)]
        else:
            alike = [item for item in items if item.question == option.question and item.action == option.id != item.id]
        return any(self.baseline.options[item] == self.baseline.options[option] for item in alike)

    def _option_trials(self, options: list[Option]) -> list[OptionTrials]:
        usages = self.baseline.options
        forced = [self._trial(Forced(option), usages[option].passed) for option in options]
        if len(options) == 2 and usages[options[0]].times == sum(usages[each].times_taken for each in options):
            forbidden = forced[::-1]  # to force one is to forbid the other
        else:
            forbidden = [self._trial(Forbidden(option), usages[option].taken) for option in options]
        return list(map(self._with_extra_trials, options, forced, forbidden))

    def _with_extra_trials(self, option: Option, forced: Trial, forbidden: Trial) -> OptionTrials:
        """Return an option's trials, with one more if it comes up often, and one more if it stacks."""
        usage, entry = self.baseline.options[option], self.baseline.entries.get(option.id)
        trials = OptionTrials(option, usage, forced, forbidden)
        passes = round((usage.times - usage.times_taken) / max(len(usage.passed), 1))
        if passes > 1:
            trials.forced_once = self._trial(Forced(option, once_in=passes), usage.passed)
        is_gained = entry and entry.made and not entry.ways & NAMED and option.id in self.config.pack.entries
        if is_gained and option.question in self.builds and usage.times_taken > _STACK_SIZE * len(usage.taken):
            trials.first_only = self._trial(Withheld(option.id, except_first=True), usage.taken)
        return trials

    def _entry_trials(self) -> Iterator[EntryTrials]:
        pack = self.config.pack
        for name, usage in sorted(self.baseline.entries.items()):
            entry = pack.entries.get(name) or pack.families[name].entries[0]
            if usage.made and not usage.ways & NAMED:
                without: Trial | None = self._trial(Withheld(name), usage.made)
            else:
                without = self._replacement_trial(name, entry.kind, usage)
            if without:
                yield EntryTrials(name, line_of(entry.at), entry.kind, usage, without)

    def _replacement_trial(self, name: str, kind: Kind, usage: EntryUsage) -> Trial | None:
        made = self.baseline.made
        others = tuple(
            (each.id, made[each.id]) for each in kind.entries if made[each.id] and subject_name(each) != name
        )
        return self._trial(Replaced(name, others), usage.appeared) if others or not usage.made else None

    def fall_back(self) -> None:
        """Add a gentler trial wherever a restriction breaks the game."""
        for each in self.options:
            if each.forced.stalls_often and not each.forced_once:
                each.forced_once = self._trial(Forced(each.option, once_in=1), each.usage.passed)
        for entry in self.entries:
            if entry.without.is_broken and not entry.is_replaced:
                entry.without = self._replacement_trial(entry.name, entry.kind, entry.usage) or entry.without
