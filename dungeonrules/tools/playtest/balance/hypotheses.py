"""What the trials prove, and what they only suggest so far.

Sizes are shares of a span, and so points of win rate in a game that is won half the time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from dungeonrules.tools.playtest.balance.restrictions import MAPPED, Forced
from dungeonrules.tools.playtest.balance.study import FIRST_BATCH, EntryTrials, OptionTrials, Study
from dungeonrules.tools.playtest.balance.trials import Effect, Metric, Trial
from dungeonrules.tools.playtest.simulation.estimates import Z

SMALL, NOTABLE, LARGE, DECISIVE = 0.05, 0.10, 0.15, 0.25
_USUALLY = 0.8  # of games
_ESSENTIAL_RATIO = 20  # times fewer wins


@dataclass(frozen=True)
class Hypothesis:
    kind: str
    subject: OptionTrials | EntryTrials | None
    effect: Effect  # the figure to quote
    is_proved: bool  # or else the figures fit, and more games of its trials might settle it
    trials: Sequence[Trial]
    rival: OptionTrials | None = None  # the next best, if that is better than leaving it to the bot


def all_hypotheses(study: Study) -> list[Hypothesis]:
    found: list[Hypothesis] = []
    subjects: list[OptionTrials | EntryTrials] = [*study.options, *study.entries]
    for subject in subjects:
        judge = [each for metric in study.deciding_metrics for each in _hypotheses_about(study, subject, metric)]
        found += sorted(judge, key=lambda hypothesis: not hypothesis.is_proved)[:1]
    luck = [] if study.strategy else list(_luck(study))
    if luck and luck[0].is_proved:
        return luck + [each for each in found if isinstance(each.subject, EntryTrials)]
    return luck + found


def _hypotheses_about(study: Study, subject: OptionTrials | EntryTrials, metric: Metric) -> Iterator[Hypothesis]:
    if isinstance(subject, EntryTrials):
        yield from _decisive(study, subject, metric)
        yield from _idle(study, subject, [subject.without], subject.games, metric)
        return
    lead = study.effect(subject.forced, subject.forbidden, subject.games, metric)
    wins = study.effect(subject.forced, subject.forbidden, subject.games, "wins")
    if metric == "score" and study.is_significant(wins) and wins.value * lead.value < 0:
        return  # winning comes first
    yield from _dominant(study, subject, lead)
    yield from _relied_on(study, subject, metric)
    yield from _stacked(study, subject, metric)
    yield from _useless(study, subject, lead)
    yield from _misplayed(study, subject, metric)
    yield from _idle(study, subject, [subject.forced, subject.forbidden], subject.games, metric)


def _is_no_worse(study: Study, change: Effect, allowed: float = SMALL) -> tuple[bool, bool]:
    """Whether it seems so, and whether that is shown."""
    seems = change.games > 0 and study.size(change) > -SMALL and change.value > -change.margin()
    return seems, seems and change.value - change.margin() > -allowed * study.scales[change.metric]


def _displaces(rival: OptionTrials, option: OptionTrials) -> bool:
    """To force a potion leaves the sword in use, so the two are not rivals."""
    games = [game for game in option.games if game < rival.forced.known_games]
    return 2 * sum(option.option in rival.forced[game].taken for game in games) <= len(games)


def _is_essential(study: Study, it: OptionTrials) -> bool:
    loss = study.effect(study.control, it.forbidden, it.games, "wins")
    return it.forbidden.stalls_often or loss.before < loss.after / _ESSENTIAL_RATIO


def _is_required_step(study: Study, it: OptionTrials) -> bool:
    """No game is won without it, but nor is any without one of its rivals: so it is no choice at all."""
    option = it.option
    rivals = (each for each in study.questions[option.question] if each is not it)
    unrelated = (each for each in rivals if each.option.id != option.action and each.option.action != option.id)
    return _is_essential(study, it) and any(_is_essential(study, each) for each in unrelated)


def _dominant(study: Study, it: OptionTrials, lead: Effect) -> Iterator[Hypothesis]:
    """Always to take it is as good as the bot's own play, and far better than doing without, or than any rival."""
    change = study.effect(it.forced, study.control, it.games, lead.metric)
    seems, is_proved = _is_no_worse(study, change, max(SMALL, study.size(lead) / 3))
    if not seems or study.size(lead) < LARGE or it.forced.stalls_often or _is_required_step(study, it):
        return
    trials, closest, is_proved = [it.forced, it.forbidden], None, is_proved and study.is_significant(lead)
    for rival in study.questions[it.option.question]:
        if rival is it or rival.forced is it.forbidden or rival.forced.stalls_often or rival.forced.fails_often:
            continue
        over = study.effect(it.forced, rival.forced, sorted({*it.games, *rival.games}), lead.metric)
        if not _displaces(rival, it):
            continue
        if study.size(over) < NOTABLE and over.margin() < LARGE * study.scales[lead.metric]:
            return
        if study.size(over) < NOTABLE or not study.is_significant(over):
            trials, is_proved = [*trials, rival.forced], False
        elif over.value < lead.value:
            lead, closest = over, rival
    yield Hypothesis("dominant", it, lead, is_proved, trials, closest)


def _useless(study: Study, it: OptionTrials, lead: Effect) -> Iterator[Hypothesis]:
    """To do without it costs nothing, and to take it does."""
    change = study.effect(it.forbidden, study.control, it.games, lead.metric)
    seems, is_proved = _is_no_worse(study, change)
    if not seems or it.forbidden.stalls_often:
        return
    trials, is_harmful = [it.forbidden], study.size(lead) <= -SMALL and not it.forced.stalls_often
    if is_harmful:
        trials, is_proved = [*trials, it.forced], is_proved and study.is_significant(lead)
    elif not (it.forced.stalls_often and it.forced_once and study.varies[lead.metric]):
        return
    if it.forced_once:  # nor may a little of it help
        once = study.effect(it.forced_once, it.forbidden, it.games, lead.metric)
        if once.value > once.margin() or (not is_harmful and study.size(once) >= SMALL):
            return
        is_proved &= once.value + once.margin(Z if is_harmful else study.z) < SMALL * study.scales[lead.metric]
        trials, lead = [*trials, it.forced_once], lead if is_harmful else once
    yield Hypothesis("useless", it, lead, is_proved, trials)


def _relied_on(study: Study, it: OptionTrials, metric: Metric) -> Iterator[Hypothesis]:
    """A skill or the like may not be right every time, and yet be what the wins rest on."""
    if it.option.question in study.builds and it.option.id in study.config.pack.entries:
        loss = study.effect(study.control, it.forbidden, it.games, metric)
        if study.size(loss) >= LARGE and not it.forbidden.stalls_often and not _is_required_step(study, it):
            yield Hypothesis("decisive", it, loss, study.is_significant(loss), [it.forbidden])


def _stacked(study: Study, it: OptionTrials, metric: Metric) -> Iterator[Hypothesis]:
    """Two skills that stack are each other's next choice, so to forbid either shows little."""
    if it.first_only and not it.first_only.stalls_often:
        loss = study.effect(study.control, it.first_only, it.games, metric)
        if study.size(loss) >= LARGE:
            yield Hypothesis("decisive", it, loss, study.is_significant(loss), [it.first_only])


def equal_rivals(study: Study, it: OptionTrials, metric: Metric) -> Iterator[OptionTrials]:
    """The rivals that seem to do as well, when they take its place."""
    for rival in study.questions[it.option.question]:
        change = study.effect(rival.forced, study.control, it.games, metric)
        if rival is not it and change.games >= FIRST_BATCH and study.size(change) > -NOTABLE and _displaces(rival, it):
            yield rival


def _misplayed(study: Study, it: OptionTrials, metric: Metric) -> Iterator[Hypothesis]:
    for kind, trial in (("underused", it.forced), ("overused", it.forbidden)):
        change = study.effect(trial, study.control, it.games, metric)
        if study.size(change) >= NOTABLE and not trial.stalls_often:
            yield Hypothesis(kind, it, change, study.is_significant(change), [trial])


def _idle(
    study: Study, it: OptionTrials | EntryTrials, trials: list[Trial], among: Sequence[int], metric: Metric
) -> Iterator[Hypothesis]:
    """Shown to make little difference, which is more than not being shown to make any."""
    changes = [study.effect(trial, study.control, among, metric) for trial in trials]
    others = [study.effect(trial, study.control, among, each) for trial in trials for each in study.metrics]
    if (
        not study.varies[metric]
        or any(trial.stalls_often for trial in trials)
        or any(map(study.is_significant, others))
    ):
        return
    if isinstance(it, EntryTrials) and it.is_replaced:
        return  # it is only as good as the others
    worst = max(changes, key=lambda change: abs(change.value) + change.margin())
    if all(abs(each.value) + each.margin(study.z) <= SMALL * study.scales[metric] for each in changes):
        yield Hypothesis("idle", it, worst, True, trials)
    elif all(each.games and not each.squares and not each.value for each in changes):
        yield Hypothesis("idle", it, worst, False, trials)


def entry_effect(study: Study, entry: EntryTrials, metric: Metric) -> Effect:
    """With it less without it, in the games where it came up."""
    among = () if entry.without.stalls_often else entry.games
    return study.effect(study.control, entry.without, among, metric)


def _decisive(study: Study, it: EntryTrials, metric: Metric) -> Iterator[Hypothesis]:
    found = entry_effect(study, it, metric)
    size, share = abs(study.size(found)), len(it.games) / len(study.all_games)
    if (size < DECISIVE and size * share < LARGE) or is_obvious(study, it, found):
        return
    for other in study.entries if it.is_replaced else ():
        theirs = entry_effect(study, other, metric) if other.kind is it.kind and other.is_replaced else found
        # Any monster looks kind if a killer may take its place. Of two that only differ, the harmful one is named.
        if theirs.value * found.value < 0 and abs(theirs.value) * (1.25 if theirs.value < 0 else 0.8) > abs(
            found.value
        ):
            return
    yield Hypothesis("decisive", it, found, study.is_significant(found), [it.without])


def is_obvious(study: Study, it: EntryTrials, found: Effect) -> bool:
    """The starting kit, a suit of the deck, the only monster, or the way out. That these matter is no news."""
    usage, games = it.usage, len(study.all_games)
    if usage.at_start >= _USUALLY * games:
        fellows = sum(other.kind is it.kind for other in study.entries)
        if it.name in study.config.pack.families or (usage.made and (found.value > 0 or fellows < 3)):
            return True
    is_needed = found.metric == "wins" and found.before < found.after / _ESSENTIAL_RATIO
    is_sought = any(each.option.id == it.name and _is_required_step(study, each) for each in study.options)
    return is_needed and (is_sought or bool(usage.ways & MAPPED) or 2 * len(it.games) > games)


def _luck(study: Study) -> Iterator[Hypothesis]:
    """One claim about every bot and every option at once, so each bound needs only the usual margin."""
    metric, all_games = study.metric, study.all_games
    if not study.deciding_metrics or study.seldom_wins or not (study.varies[metric] or "wins" in study.metrics):
        return
    bots = list(study.bots.values())
    if study.config.pack.maps and not bots:  # no way is ever forced, so only another bot could show that it matters
        return
    forced = [
        each.forced_once if each.forced_once and each.forced.stalls_often else each.forced for each in study.options
    ]
    forced += [each.forbidden for each in study.options]
    trials = [trial for trial in dict.fromkeys(bots + forced) if not trial.stalls_often or trial in bots]
    if any(
        study.is_significant(study.effect(trial, study.control, all_games, by))
        for trial in trials
        for by in study.metrics
    ):
        return
    changes = {trial: study.effect(trial, study.control, all_games, metric) for trial in trials}
    bounds = {trial: (NOTABLE if trial in bots else LARGE) * study.scales[metric] for trial in trials}
    if any(abs(change.value) - change.margin(Z) > bounds[trial] for trial, change in changes.items()):
        return
    doubtful = [trial for trial, change in changes.items() if abs(change.value) + change.margin() > bounds[trial]]
    nothing = study.effect(study.control, study.control, all_games, metric)
    widest = max([nothing, *changes.values()], key=lambda change: abs(change.value) + change.margin())
    is_proved = not doubtful and widest.margin() < LARGE * study.scales[metric]
    yield Hypothesis("luck", None, widest, is_proved, doubtful)


MAX_FORCED_CHOICES = 3
_STRATEGY_ALPHA = 0.01  # of whole reports


def next_forced_choice(study: Study) -> Forced | None:
    """The build that most surely gains. This is only a search: the whole line has yet to be proved."""
    builds = [each for question in study.builds for each in study.questions[question] if not each.forced.stalls_often]
    gains = {each.option: study.effect(each.forced, study.control, study.all_games, study.metric) for each in builds}
    likely = [option for option, gain in gains.items() if study.size(gain) >= SMALL and gain.value > gain.margin()]
    return Forced(max(likely, key=lambda option: gains[option].value - gains[option].margin())) if likely else None


def strategy_gain(first: Study, line: Study) -> Effect | None:
    """Over the bot's own play, if that is proved and worth a mention."""
    by_seed = dict(zip(line.baseline.seeds, line.baseline.results, strict=True))
    shared = {game: by_seed[seed] for game, seed in enumerate(first.baseline.seeds) if seed in by_seed}
    found = first.effect(
        Trial(None, first.baseline.results, list(shared), shared), first.control, list(shared), first.metric
    )
    # A line gets just one look, so only the other lines that might have been picked need allowing for.
    choices = max(sum(len(study.questions[question]) for question in study.builds) for study in (first, line))
    z = -NormalDist().inv_cdf(_STRATEGY_ALPHA / MAX_FORCED_CHOICES / choices ** len(line.strategy))
    return found if first.size(found) >= NOTABLE and found.value > found.margin(z) else None
