"""Testing each possible flaw against a study's trials: what they prove, and what they only suggest so far.

An effect size is a share of its metric's scale, and so is in points of win rate in a game that is won half the time. An
option's lead is the effect of always taking it against never taking it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from dungeonrules.tools.playtest.balance.restrictions import MAPPED, Forced
from dungeonrules.tools.playtest.balance.study import FIRST_BATCH, EntryTrials, OptionTrials, Study
from dungeonrules.tools.playtest.balance.trials import Effect, Metric, Trial
from dungeonrules.tools.playtest.simulation.estimates import Z

SMALL, NOTABLE, LARGE, DECISIVE = 0.05, 0.10, 0.15, 0.25  # effect sizes
MAX_FORCED_CHOICES = 3  # in a strategy
_STRATEGY_ALPHA = 0.01  # the chance that a report names a false strategy
_USUALLY = 0.8  # of games
_ESSENTIAL_RATIO = 20  # a thing is essential if there are so many times fewer wins without it


@dataclass(frozen=True)
class Hypothesis:
    """A possible flaw that the results so far fit."""

    kind: str
    subject: OptionTrials | EntryTrials | None
    effect: Effect  # the figure to quote
    is_proved: bool  # if not, the figures fit, and more games of its trials might settle it
    trials: Sequence[Trial]
    rival: OptionTrials | None = None  # the next best, if that is better than leaving it to the bot


def all_hypotheses(study: Study) -> list[Hypothesis]:
    """Return at most one hypothesis for each option and entry, a proved one if there is any, and that of luck."""
    found: list[Hypothesis] = []
    subjects: list[OptionTrials | EntryTrials] = [*study.options, *study.entries]
    for subject in subjects:
        fitting = [each for metric in study.deciding_metrics for each in _hypotheses_about(study, subject, metric)]
        if fitting:
            found.append(max(fitting, key=lambda hypothesis: hypothesis.is_proved))
    luck = [] if study.strategy else list(_luck(study))
    if luck and luck[0].is_proved:
        return luck + [each for each in found if isinstance(each.subject, EntryTrials)]
    return luck + found


def _hypotheses_about(study: Study, subject: OptionTrials | EntryTrials, metric: Metric) -> Iterator[Hypothesis]:
    if isinstance(subject, EntryTrials):
        yield from _decisive(study, subject, metric)
        yield from _idle(study, subject, [subject.without], metric)
        return
    lead = study.effect(subject.forced, subject.forbidden, subject.games, metric)
    wins = study.effect(subject.forced, subject.forbidden, subject.games, "wins")
    if metric == "score" and wins.is_significant and wins.value * lead.value < 0:
        return  # winning comes first
    yield from _dominant(study, subject, lead)
    yield from _relied_on(study, subject, metric)
    yield from _useless(study, subject, lead)
    yield from _misplayed(study, subject, metric)
    yield from _idle(study, subject, [subject.forced, subject.forbidden], metric)


def _is_no_worse(change: Effect, allowed: float = SMALL) -> tuple[bool, bool]:
    """Return whether a change seems to do no harm, and whether that is proved."""
    seems = change.games > 0 and change.size > -SMALL and change.value > -change.margin()
    return seems, seems and change.value - change.margin() > -allowed * change.scale


def _displaces(rival: OptionTrials, option: OptionTrials) -> bool:
    """Return whether forcing the rival mostly stops the option being taken. A potion leaves the sword in use."""
    games = [game for game in option.games if game < rival.forced.known_games]
    return 2 * sum(option.option in rival.forced[game].taken for game in games) <= len(games)


def _is_essential(study: Study, subject: OptionTrials) -> bool:
    loss = study.effect(study.control, subject.forbidden, subject.games, "wins")
    return subject.forbidden.stalls_often or loss.before < loss.after / _ESSENTIAL_RATIO


def _is_required_step(study: Study, subject: OptionTrials) -> bool:
    """Return whether both the option and one of its rivals are needed to win, so that there is no real choice."""
    option = subject.option
    rivals = (each for each in study.questions[option.question] if each is not subject)
    unrelated = (each for each in rivals if each.option.id != option.action and each.option.action != option.id)
    return _is_essential(study, subject) and any(_is_essential(study, each) for each in unrelated)


def _dominant(study: Study, subject: OptionTrials, lead: Effect) -> Iterator[Hypothesis]:
    """Test whether always taking the option matches the bot's own play, and far beats every alternative."""
    change = study.change(subject.forced, lead.metric, subject.games)
    seems, is_proved = _is_no_worse(change, max(SMALL, lead.size / 3))
    if not seems or lead.size < LARGE or subject.forced.stalls_often or _is_required_step(study, subject):
        return
    trials = [subject.forced, subject.forbidden]
    closest = None
    is_proved &= lead.is_significant
    for rival in study.questions[subject.option.question]:
        if rival is subject or rival.forced is subject.forbidden or rival.forced.is_broken:
            continue
        if not _displaces(rival, subject):
            continue
        over = study.effect(subject.forced, rival.forced, sorted({*subject.games, *rival.games}), lead.metric)
        if over.size < NOTABLE and over.margin() < LARGE * lead.scale:
            return
        if over.size < NOTABLE or not over.is_significant:
            trials.append(rival.forced)
            is_proved = False
        elif over.value < lead.value:
            lead, closest = over, rival
    yield Hypothesis("dominant", subject, lead, is_proved, trials, closest)


def _useless(study: Study, subject: OptionTrials, lead: Effect) -> Iterator[Hypothesis]:
    """Test whether doing without the option costs nothing, while taking it does."""
    seems, is_proved = _is_no_worse(study.change(subject.forbidden, lead.metric, subject.games))
    if not seems or subject.forbidden.stalls_often:
        return
    trials = [subject.forbidden]
    is_harmful = lead.size <= -SMALL and not subject.forced.stalls_often
    if is_harmful:
        trials.append(subject.forced)
        is_proved &= lead.is_significant
    elif not (subject.forced.stalls_often and subject.forced_once and study.varies[lead.metric]):
        return
    if subject.forced_once:  # nor may a little of it help
        once = study.effect(subject.forced_once, subject.forbidden, subject.games, lead.metric)
        if once.value > once.margin() or (not is_harmful and once.size >= SMALL):
            return
        is_proved &= once.value + once.margin(Z if is_harmful else study.z) < SMALL * lead.scale
        trials.append(subject.forced_once)
        if not is_harmful:
            lead = once
    yield Hypothesis("useless", subject, lead, is_proved, trials)


def _relied_on(study: Study, subject: OptionTrials, metric: Metric) -> Iterator[Hypothesis]:
    """Test whether the wins rest on a skill or the like, even though it is not right every time; or on stacking it.

    Forbidding a skill shows little if another stacks as well.
    """
    is_skill = subject.option.question in study.builds and subject.option.id in study.config.pack.entries
    for trial in (subject.forbidden if is_skill else None, subject.first_only):
        if trial and not trial.stalls_often:
            loss = study.effect(study.control, trial, subject.games, metric)
            if loss.size >= LARGE and (trial is subject.first_only or not _is_required_step(study, subject)):
                yield Hypothesis("decisive", subject, loss, loss.is_significant, [trial])


def equal_rivals(study: Study, subject: OptionTrials, metric: Metric) -> Iterator[OptionTrials]:
    """Yield the rivals that seem to do as well when they take the option's place."""
    for rival in study.questions[subject.option.question]:
        change = study.change(rival.forced, metric, subject.games)
        if (
            rival is not subject
            and change.games >= FIRST_BATCH
            and change.size > -NOTABLE
            and _displaces(rival, subject)
        ):
            yield rival


def _misplayed(study: Study, subject: OptionTrials, metric: Metric) -> Iterator[Hypothesis]:
    """Test whether the bot would do better by always taking the option, or by never taking it."""
    for kind, trial in (("underused", subject.forced), ("overused", subject.forbidden)):
        change = study.change(trial, metric, subject.games)
        if change.size >= NOTABLE and not trial.stalls_often:
            yield Hypothesis(kind, subject, change, change.is_significant, [trial])


def _idle(
    study: Study, subject: OptionTrials | EntryTrials, trials: list[Trial], metric: Metric
) -> Iterator[Hypothesis]:
    """Test whether the subject is shown to make little difference, which is more than not being shown to make any."""
    if not study.varies[metric] or any(trial.stalls_often for trial in trials):
        return
    if isinstance(subject, EntryTrials) and subject.is_replaced:
        return  # no effect would show only that it is as good as its stand-ins
    if _any_is_significant(study, trials, subject.games):
        return
    changes = [study.change(trial, metric, subject.games) for trial in trials]
    largest = max(changes, key=lambda change: change.upper_bound)
    if all(abs(each.value) + each.margin(study.z) <= SMALL * each.scale for each in changes):
        yield Hypothesis("idle", subject, largest, True, trials)
    elif all(each.games and not each.squares and not each.value for each in changes):
        yield Hypothesis("idle", subject, largest, False, trials)


def _any_is_significant(study: Study, trials: list[Trial], among: Sequence[int]) -> bool:
    return any(study.change(trial, metric, among).is_significant for trial in trials for metric in study.metrics)


def entry_effect(study: Study, entry: EntryTrials, metric: Metric) -> Effect:
    """Return the result with an entry less the result without it, in the games where it came up."""
    among = () if entry.without.stalls_often else entry.games
    return study.effect(study.control, entry.without, among, metric)


def _decisive(study: Study, entry: EntryTrials, metric: Metric) -> Iterator[Hypothesis]:
    """Test whether an entry decides the games that it comes up in."""
    effect = entry_effect(study, entry, metric)
    size = abs(effect.size)
    if (size < DECISIVE and size * study.share(entry.games) < LARGE) or is_obvious(study, entry, effect):
        return
    # Any monster looks kind if a killer may take its place. Of two that only differ, the harmful one is named.
    for other in study.entries:
        if entry.is_replaced and other.is_replaced and other.kind is entry.kind:
            theirs = entry_effect(study, other, metric).value
            bias = 1.25 if theirs < 0 else 0.8
            if theirs * effect.value < 0 and abs(theirs) * bias > abs(effect.value):
                return
    yield Hypothesis("decisive", entry, effect, effect.is_significant, [entry.without])


def is_obvious(study: Study, entry: EntryTrials, effect: Effect) -> bool:
    """Return whether it is no news that the entry matters: starting kit, a suit, the only monster or the way out."""
    usage = entry.usage
    games = len(study.all_games)
    if usage.at_start >= _USUALLY * games:
        of_its_kind = sum(other.kind is entry.kind for other in study.entries)
        if entry.name in study.config.pack.families or (usage.made and (effect.value > 0 or of_its_kind < 3)):
            return True
    is_needed = effect.metric == "wins" and effect.before < effect.after / _ESSENTIAL_RATIO
    is_sought = any(each.option.id == entry.name and _is_required_step(study, each) for each in study.options)
    return is_needed and (is_sought or bool(usage.ways & MAPPED) or 2 * len(entry.games) > games)


def _luck(study: Study) -> Iterator[Hypothesis]:
    """Test whether no bot and no option matters. This is one claim, so each bound needs only the usual margin."""
    metric = study.metric
    if not study.deciding_metrics or study.seldom_wins or not (study.varies[metric] or "wins" in study.metrics):
        return
    bots = list(study.bots.values())
    if study.config.pack.maps and not bots:  # no way is ever forced, so only another bot could show that it matters
        return
    forced = [
        each.forced_once if each.forced_once and each.forced.stalls_often else each.forced for each in study.options
    ]
    forbidden = [each.forbidden for each in study.options]
    trials = bots + [trial for trial in dict.fromkeys(forced + forbidden) if not trial.stalls_often]
    if _any_is_significant(study, trials, study.all_games):
        return
    changes = {trial: study.change(trial, metric) for trial in trials}
    bounds = {trial: (NOTABLE if trial in bots else LARGE) * study.scales[metric] for trial in trials}
    if any(abs(change.value) - change.margin() > bounds[trial] for trial, change in changes.items()):
        return
    doubtful = [trial for trial, change in changes.items() if change.upper_bound > bounds[trial]]
    largest = max([study.change(study.control, metric), *changes.values()], key=lambda change: change.upper_bound)
    is_proved = not doubtful and largest.margin() < LARGE * largest.scale
    yield Hypothesis("luck", None, largest, is_proved, doubtful)


def next_forced_choice(study: Study) -> Forced | None:
    """Return the build choice that most surely gains, to extend the strategy.

    One forced choice may open others, and only together do they pay. This is only a search: `strategy_gain` is the
    test.
    """
    builds = [each for question in study.builds for each in study.questions[question] if not each.forced.stalls_often]
    gains = {each.option: study.change(each.forced, study.metric) for each in builds}
    likely = [option for option, gain in gains.items() if gain.size >= SMALL and gain.value > gain.margin()]
    return Forced(max(likely, key=lambda option: gains[option].value - gains[option].margin())) if likely else None


def strategy_gain(first: Study, second: Study) -> Effect | None:
    """Return the gain of the second study's strategy over the bot's own play, if it is proved and worth a mention."""
    by_seed = dict(zip(second.baseline.seeds, second.baseline.results, strict=True))
    results = {game: by_seed[seed] for game, seed in enumerate(first.baseline.seeds) if seed in by_seed}
    games = list(results)
    gain = first.change(Trial(None, first.baseline.results, games, results), first.metric, games)
    # A strategy is tested just once, so only the others that might have been picked need allowing for.
    choices = max(sum(len(study.questions[question]) for question in study.builds) for study in (first, second))
    z = -NormalDist().inv_cdf(_STRATEGY_ALPHA / MAX_FORCED_CHOICES / choices ** len(second.strategy))
    return gain if gain.size >= NOTABLE and gain.value > gain.margin(z) else None
