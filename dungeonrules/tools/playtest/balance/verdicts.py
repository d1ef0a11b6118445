"""What the trials prove, and what they only suggest so far.

Sizes are shares of a span, and so points of win rate in a game that is won half the time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dungeonrules.tools.playtest.balance.study import FIRST_LOOK, Contender, Piece, Study
from dungeonrules.tools.playtest.balance.trials import Gap, Measure, Trial
from dungeonrules.tools.playtest.balance.withholding import MAPPED
from dungeonrules.tools.playtest.simulation.estimates import Z

SMALL, NOTABLE, WIDE, DECIDING = 0.05, 0.10, 0.15, 0.25
_USUALLY = 0.8  # of games
_NEXT_TO_NONE = 20  # times fewer wins


@dataclass(frozen=True)
class Verdict:
    kind: str
    subject: Contender | Piece | None
    gap: Gap  # the figure to quote
    is_proved: bool  # or else the figures fit, and more games of its trials might settle it
    trials: Sequence[Trial]
    rival: Contender | None = None  # the next best, if that is better than leaving it to the bot


def verdicts(study: Study) -> list[Verdict]:
    found: list[Verdict] = []
    subjects: list[Contender | Piece] = [*study.contenders, *study.pieces]
    for subject in subjects:
        judge = [each for measure in study.judged_by for each in _judge(study, subject, measure)]
        found += sorted(judge, key=lambda verdict: not verdict.is_proved)[:1]
    luck = [] if study.habits else list(_luck(study))
    if luck and luck[0].is_proved:
        return luck + [each for each in found if isinstance(each.subject, Piece)]
    return luck + found


def _judge(study: Study, subject: Contender | Piece, measure: Measure) -> Iterator[Verdict]:
    if isinstance(subject, Piece):
        yield from _decisive(study, subject, measure)
        yield from _idle(study, subject, [subject.without], subject.games, measure)
        return
    lead = study.gap(subject.forced, subject.forbidden, subject.games, measure)
    wins = study.gap(subject.forced, subject.forbidden, subject.games, "wins")
    if measure == "score" and study.is_clear(wins) and wins.value * lead.value < 0:
        return  # winning comes first
    yield from _dominant(study, subject, lead)
    yield from _relied_on(study, subject, measure)
    yield from _stacked(study, subject, measure)
    yield from _useless(study, subject, lead)
    yield from _misplayed(study, subject, measure)
    yield from _idle(study, subject, [subject.forced, subject.forbidden], subject.games, measure)


def _is_no_worse(study: Study, change: Gap, allowed: float = SMALL) -> tuple[bool, bool]:
    """Whether it seems so, and whether that is shown."""
    seems = change.games > 0 and study.size(change) > -SMALL and change.value > -change.margin()
    return seems, seems and change.value - change.margin() > -allowed * study.spans[change.measure]


def _displaces(rival: Contender, option: Contender) -> bool:
    """To force a potion leaves the sword in use, so the two are not rivals."""
    games = [game for game in option.games if game < rival.forced.reach]
    return 2 * sum(option.option in rival.forced[game].taken for game in games) <= len(games)


def _is_needed(study: Study, it: Contender) -> bool:
    loss = study.gap(study.usual, it.forbidden, it.games, "wins")
    return it.forbidden.is_endless or loss.before < loss.after / _NEXT_TO_NONE


def _is_one_of_the_steps(study: Study, it: Contender) -> bool:
    """No game is won without it, but nor is any without one of its rivals: so it is no choice at all."""
    option = it.option
    rivals = (each for each in study.questions[option.question] if each is not it)
    unrelated = (each for each in rivals if each.option.id != option.action and each.option.action != option.id)
    return _is_needed(study, it) and any(_is_needed(study, each) for each in unrelated)


def _dominant(study: Study, it: Contender, lead: Gap) -> Iterator[Verdict]:
    """Always to take it is as good as the bot's own play, and far better than doing without, or than any rival."""
    change = study.gap(it.forced, study.usual, it.games, lead.measure)
    seems, is_proved = _is_no_worse(study, change, max(SMALL, study.size(lead) / 3))
    if not seems or study.size(lead) < WIDE or it.forced.is_endless or _is_one_of_the_steps(study, it):
        return
    trials, closest, is_proved = [it.forced, it.forbidden], None, is_proved and study.is_clear(lead)
    for rival in study.questions[it.option.question]:
        if rival is it or rival.forced is it.forbidden or rival.forced.is_endless or rival.forced.fails:
            continue
        over = study.gap(it.forced, rival.forced, sorted({*it.games, *rival.games}), lead.measure)
        if not _displaces(rival, it):
            continue
        if study.size(over) < NOTABLE and over.margin() < WIDE * study.spans[lead.measure]:
            return
        if study.size(over) < NOTABLE or not study.is_clear(over):
            trials, is_proved = [*trials, rival.forced], False
        elif over.value < lead.value:
            lead, closest = over, rival
    yield Verdict("dominant", it, lead, is_proved, trials, closest)


def _useless(study: Study, it: Contender, lead: Gap) -> Iterator[Verdict]:
    """To do without it costs nothing, and to take it does."""
    change = study.gap(it.forbidden, study.usual, it.games, lead.measure)
    seems, is_proved = _is_no_worse(study, change)
    if not seems or it.forbidden.is_endless:
        return
    trials, is_harmful = [it.forbidden], study.size(lead) <= -SMALL and not it.forced.is_endless
    if is_harmful:
        trials, is_proved = [*trials, it.forced], is_proved and study.is_clear(lead)
    elif not (it.forced.is_endless and it.tried and study.varies[lead.measure]):
        return
    if it.tried:  # nor may a little of it help
        once = study.gap(it.tried, it.forbidden, it.games, lead.measure)
        if once.value > once.margin() or (not is_harmful and study.size(once) >= SMALL):
            return
        is_proved &= once.value + once.margin(Z if is_harmful else study.z) < SMALL * study.spans[lead.measure]
        trials, lead = [*trials, it.tried], lead if is_harmful else once
    yield Verdict("useless", it, lead, is_proved, trials)


def _relied_on(study: Study, it: Contender, measure: Measure) -> Iterator[Verdict]:
    """A skill or the like may not be right every time, and yet be what the wins rest on."""
    if it.option.question in study.builds and it.option.id in study.version.pack.entries:
        loss = study.gap(study.usual, it.forbidden, it.games, measure)
        if study.size(loss) >= WIDE and not it.forbidden.is_endless and not _is_one_of_the_steps(study, it):
            yield Verdict("decisive", it, loss, study.is_clear(loss), [it.forbidden])


def _stacked(study: Study, it: Contender, measure: Measure) -> Iterator[Verdict]:
    """Two skills that stack are each other's next choice, so to forbid either shows little."""
    if it.unstacked and not it.unstacked.is_endless:
        loss = study.gap(study.usual, it.unstacked, it.games, measure)
        if study.size(loss) >= WIDE:
            yield Verdict("decisive", it, loss, study.is_clear(loss), [it.unstacked])


def equals(study: Study, it: Contender, measure: Measure) -> Iterator[Contender]:
    """The rivals that seem to do as well, when they take its place."""
    for rival in study.questions[it.option.question]:
        change = study.gap(rival.forced, study.usual, it.games, measure)
        if rival is not it and change.games >= FIRST_LOOK and study.size(change) > -NOTABLE and _displaces(rival, it):
            yield rival


def _misplayed(study: Study, it: Contender, measure: Measure) -> Iterator[Verdict]:
    for kind, trial in (("underused", it.forced), ("overused", it.forbidden)):
        change = study.gap(trial, study.usual, it.games, measure)
        if study.size(change) >= NOTABLE and not trial.is_endless:
            yield Verdict(kind, it, change, study.is_clear(change), [trial])


def _idle(
    study: Study, it: Contender | Piece, trials: list[Trial], among: Sequence[int], measure: Measure
) -> Iterator[Verdict]:
    """Shown to make little difference, which is more than not being shown to make any."""
    changes = [study.gap(trial, study.usual, among, measure) for trial in trials]
    others = [study.gap(trial, study.usual, among, each) for trial in trials for each in study.measures]
    if not study.varies[measure] or any(trial.is_endless for trial in trials) or any(map(study.is_clear, others)):
        return
    if isinstance(it, Piece) and it.is_replaced:
        return  # it is only as good as the others
    worst = max(changes, key=lambda change: abs(change.value) + change.margin())
    if all(abs(each.value) + each.margin(study.z) <= SMALL * study.spans[measure] for each in changes):
        yield Verdict("idle", it, worst, True, trials)
    elif all(each.games and not each.squares and not each.value for each in changes):
        yield Verdict("idle", it, worst, False, trials)


def worth(study: Study, piece: Piece, measure: Measure) -> Gap:
    """With it less without it, in the games where it came up."""
    among = () if piece.without.is_endless else piece.games
    return study.gap(study.usual, piece.without, among, measure)


def _decisive(study: Study, it: Piece, measure: Measure) -> Iterator[Verdict]:
    found = worth(study, it, measure)
    size, share = abs(study.size(found)), len(it.games) / len(study.everywhere)
    if (size < DECIDING and size * share < WIDE) or is_the_game(study, it, found):
        return
    for other in study.pieces if it.is_replaced else ():
        theirs = worth(study, other, measure) if other.kind is it.kind and other.is_replaced else found
        # Any monster looks kind if a killer may take its place. Of two that only differ, the harmful one is named.
        if theirs.value * found.value < 0 and abs(theirs.value) * (1.25 if theirs.value < 0 else 0.8) > abs(
            found.value
        ):
            return
    yield Verdict("decisive", it, found, study.is_clear(found), [it.without])


def is_the_game(study: Study, it: Piece, found: Gap) -> bool:
    """The starting kit, a suit of the deck, the only monster, or the way out. That these matter is no news."""
    presence, games = it.presence, len(study.everywhere)
    if presence.at_start >= _USUALLY * games:
        fellows = sum(other.kind is it.kind for other in study.pieces)
        if it.name in study.version.pack.families or (presence.made and (found.value > 0 or fellows < 3)):
            return True
    is_needed = found.measure == "wins" and found.before < found.after / _NEXT_TO_NONE
    is_sought = any(each.option.id == it.name and _is_one_of_the_steps(study, each) for each in study.contenders)
    return is_needed and (is_sought or bool(presence.ways & MAPPED) or 2 * len(it.games) > games)


def _luck(study: Study) -> Iterator[Verdict]:
    """One claim about every bot and every option at once, so each bound needs only the usual margin."""
    measure, everywhere = study.measure, study.everywhere
    if not study.judged_by or study.seldom_wins or not (study.varies[measure] or "wins" in study.measures):
        return
    bots = list(study.bots.values())
    if study.version.pack.maps and not bots:  # no way is ever forced, so only another bot could show that it matters
        return
    forced = [each.tried if each.tried and each.forced.is_endless else each.forced for each in study.contenders]
    forced += [each.forbidden for each in study.contenders]
    trials = [trial for trial in dict.fromkeys(bots + forced) if not trial.is_endless or trial in bots]
    if any(study.is_clear(study.gap(trial, study.usual, everywhere, by)) for trial in trials for by in study.measures):
        return
    changes = {trial: study.gap(trial, study.usual, everywhere, measure) for trial in trials}
    bounds = {trial: (NOTABLE if trial in bots else WIDE) * study.spans[measure] for trial in trials}
    if any(abs(change.value) - change.margin(Z) > bounds[trial] for trial, change in changes.items()):
        return
    doubtful = [trial for trial, change in changes.items() if abs(change.value) + change.margin() > bounds[trial]]
    nothing = study.gap(study.usual, study.usual, everywhere, measure)
    widest = max([nothing, *changes.values()], key=lambda change: abs(change.value) + change.margin())
    is_proved = not doubtful and widest.margin() < WIDE * study.spans[measure]
    yield Verdict("luck", None, widest, is_proved, doubtful)
