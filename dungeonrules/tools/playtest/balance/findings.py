"""The proved verdicts in plain sentences, the most important first."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.text import humanise
from dungeonrules.tools.playtest.balance import Balance, lines
from dungeonrules.tools.playtest.balance.options import Question
from dungeonrules.tools.playtest.balance.study import Contender, Piece, Study
from dungeonrules.tools.playtest.balance.trials import Gap
from dungeonrules.tools.playtest.balance.unseen import unseen
from dungeonrules.tools.playtest.balance.verdicts import Verdict, equals, verdicts
from dungeonrules.tools.playtest.balance.wording import amount, difference, figure, percent, where

# In order of importance.
KINDS = ("luck", "exploit", "dominant", "decisive", "useless", "underused", "overused", "idle", "unseen")


class Finding(NamedTuple):
    kind: str
    subject: str
    label: str
    text: str
    line: str = ""
    gap: Gap | None = None
    share: float = 1.0  # of the games, in which it came up
    question: Question | None = None
    is_of_a_line: bool = False  # it holds in the better line of play


def findings(balance: Balance) -> list[Finding]:
    study = balance.study
    said = sorted([*_proved(study), *_of_a_line(balance)], key=lambda each: (not each.question, _rank(study, each)))
    if any(each.kind == "exploit" for each in said):
        said = [each for each in said if each.kind != "luck"]
    once: dict[object, Finding] = {}
    for finding in said:  # an item may be judged on its menu, among its action's items, and as an entry
        once.setdefault((finding.kind, finding.label, finding.line, finding.is_of_a_line), finding)
    return [*sorted(once.values(), key=lambda each: _rank(study, each)), *_never(balance)]


def _proved(study: Study) -> list[Finding]:
    return [_say(study, verdict) for verdict in verdicts(study) if verdict.is_proved]


def _of_a_line(balance: Balance) -> Iterator[Finding]:
    """One forced choice is a finding already, so a line is named only if there is more to it."""
    line, bot = balance.line, balance.study.version.bot
    if not line or not (gap := lines.gain(balance.study, line)):
        return
    known = {(each.kind, each.subject) for each in _proved(balance.study)}
    news = [
        each
        for each in _proved(line)
        if each.kind in ("dominant", "decisive") and (each.kind, each.subject) not in known
    ]
    options = [habit.option for habit in line.habits]
    if news or options[1:]:
        names = " and ".join(option.label for option in options)
        figures = f"{figure(gap, gap.after)}, and not {figure(gap, gap.before)} ({difference(gap)})"
        text = f"There is a better line of play. If {bot} always takes {names}, it {_verb(gap)} {figures}."
        yield Finding("exploit", options[-1].id, names, text, options[-1].line, gap)
        for each in news:
            yield each._replace(text=f"In that line, {each.text}", question=None, is_of_a_line=True)


def _verb(gap: Gap) -> str:
    return "wins" if gap.measure == "wins" else "scores"


def _rank(study: Study, finding: Finding) -> tuple[float, float]:
    size = abs(study.size(finding.gap)) if finding.gap and finding.kind != "idle" else 1
    return KINDS.index(
        "exploit" if finding.is_of_a_line else finding.kind
    ) + finding.is_of_a_line / 2, -size * finding.share * (0.01 if is_the_way_to_win(finding) else 1)


def is_the_way_to_win(finding: Finding) -> bool:
    gap = finding.gap
    return bool(gap and gap.measure == "wins" and gap.before < gap.after / 10 and finding.kind == "dominant")


def _say(study: Study, verdict: Verdict) -> Finding:
    it, gap = verdict.subject, verdict.gap
    if it is None:
        return Finding("luck", study.version.pack.name, "Luck", _luck(study, gap), gap=gap)
    share = len(it.games) / len(study.everywhere)
    if isinstance(it, Piece):
        return Finding(verdict.kind, it.name, humanise(it.name), _of_a_piece(verdict, it, share), it.line, gap, share)
    text, option = _of_an_option(study, verdict, it) + _among(share), it.option
    finding = Finding(verdict.kind, option.id, option.label, text, option.line, gap, share, option.question)
    return finding._replace(
        text=text + " If it is simply the way to win, that is no flaw." * is_the_way_to_win(finding)
    )


def _luck(study: Study, widest: Gap) -> str:
    most = amount(widest.measure, abs(widest.value) + widest.margin())
    return (
        f"This is a game of luck, as far as these bots can tell. No bot, and no option forced or forbidden, moves the "
        f"{'win rate' if widest.measure == 'wins' else 'score'} by more than {most}."
    )


def _among(share: float) -> str:
    return f" That is in the {percent(share)} of games that offer it." if share < 0.98 else ""


def _of_an_option(study: Study, verdict: Verdict, it: Contender) -> str:
    gap, bot = verdict.gap, study.version.bot
    name, verb = it.option.label + where(it.option.question), _verb(gap)
    after, before = figure(gap, gap.after), f"{figure(gap, gap.before)} ({difference(gap)})"
    match verdict.kind:
        case "dominant":
            other = (
                f"always taking {verdict.rival.option.label}, the next best," if verdict.rival else "never taking it"
            )
            return f"{name} is always right. Always taking it {verb} {after}, and {other} {before}."
        case "decisive":
            usual = f"{bot} takes it {it.use.times_taken / len(it.games):.1f} times a game and {verb} {after}"
            if it.unstacked not in verdict.trials:
                return f"{name} decides games. {usual}; made to choose otherwise, {before}."
            others = " or ".join(each.option.label for each in equals(study, it, gap.measure))
            too = f" Always taking {others} seems to do as well." * bool(others)
            return f"{name} decides games by stacking. {usual}; if only the first counted, {before}.{too}"
        case "useless":
            often = "Taking it once" if it.forced.is_endless else "Always taking it"
            return f"{name} is never worth taking. {often} {verb} {after}, and never taking it {before}."
        case "underused" | "overused":
            often, how = ("seldom", "always") if verdict.kind == "underused" else ("often", "never")
            return f"{name} is taken too {often} by {bot}, which {verb} {after} if it {how} does, and not {before}."
    return f"{name} makes no difference, whether it is always taken or never ({difference(gap)})."


def _of_a_piece(verdict: Verdict, it: Piece, share: float) -> str:
    gap, name = verdict.gap, humanise(it.name)
    games = f"It comes up in {percent(share)} of games"
    if verdict.kind == "idle":
        return f"{name} does nothing. {games}, and they go the same without it ({difference(gap)})."
    without = "with something else in its place" if it.is_replaced else "without it"
    result = (
        f"{figure(gap, gap.after)} of those are won"
        if gap.measure == "wins"
        else f"they score {figure(gap, gap.after)}"
    )
    return f"{name} decides games. {games}, and {result}; {without}, {figure(gap, gap.before)} ({difference(gap)})."


def _never(balance: Balance) -> Iterator[Finding]:
    games = f"{balance.seen.games:,} game{'s' * (balance.seen.games != 1)}"
    for each in unseen(balance.study.version.pack, balance.seen) if balance.seen.games else ():
        yield Finding("unseen", each.subject, each.words, f"Never seen in {games}: {each.words}.", each.line, share=0)
