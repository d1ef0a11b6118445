"""The proved verdicts in plain sentences, the most important first."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.analysis.balance import Balance
from dungeonrules.analysis.balance.options import Question
from dungeonrules.analysis.balance.study import Contender, Piece, Study
from dungeonrules.analysis.balance.trials import Gap
from dungeonrules.analysis.balance.unseen import unseen
from dungeonrules.analysis.balance.verdicts import Verdict, verdicts
from dungeonrules.analysis.balance.wording import amount, difference, figure, percent, where
from dungeonrules.language.things import title

# In order of importance.
KINDS = ("luck", "dominant", "decisive", "useless", "underused", "overused", "idle", "unseen")


class Finding(NamedTuple):
    kind: str
    subject: str
    label: str
    text: str
    line: str = ""
    gap: Gap | None = None
    share: float = 1.0  # of the games, in which it came up
    question: Question | None = None


def findings(balance: Balance) -> list[Finding]:
    study = balance.study
    proved = [verdict for verdict in verdicts(study) if verdict.is_proved]
    said = sorted((_say(study, verdict) for verdict in proved), key=lambda finding: _rank(study, finding))
    once: dict[object, Finding] = {}
    for finding in said:  # an item may be judged both on its menu and among its action's items
        once.setdefault((finding.kind, finding.label, finding.line), finding)
    return [*once.values(), *_never(balance)]


def _rank(study: Study, finding: Finding) -> tuple[int, float]:
    size = abs(study.size(finding.gap)) if finding.gap and finding.kind != "idle" else 1
    return KINDS.index(finding.kind), -size * finding.share * (0.01 if _is_the_way_to_win(finding) else 1)


def _is_the_way_to_win(finding: Finding) -> bool:
    gap = finding.gap
    return bool(gap and gap.measure == "wins" and gap.before < gap.after / 10 and finding.kind == "dominant")


def _say(study: Study, verdict: Verdict) -> Finding:
    it, gap = verdict.subject, verdict.gap
    if it is None:
        return Finding("luck", study.version.pack.name, "Luck", _luck(study, gap), gap=gap)
    share = len(it.games) / len(study.everywhere)
    if isinstance(it, Piece):
        return Finding(verdict.kind, it.name, title(it.name), _of_a_piece(verdict, it, share), it.line, gap, share)
    text, option = _of_an_option(study, verdict, it) + _among(share), it.option
    finding = Finding(verdict.kind, option.id, option.label, text, option.line, gap, share, option.question)
    return finding._replace(
        text=text + " If it is simply the way to win, that is no flaw." * _is_the_way_to_win(finding)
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
    name, verb = it.option.label + where(it.option.question), "wins" if gap.measure == "wins" else "scores"
    after, before = figure(gap, gap.after), f"{figure(gap, gap.before)} ({difference(gap)})"
    match verdict.kind:
        case "dominant":
            other = (
                f"always taking {verdict.rival.option.label}, the next best," if verdict.rival else "never taking it"
            )
            return f"{name} is always right. Always taking it {verb} {after}, and {other} {before}."
        case "useless":
            often = "Taking it once" if it.forced.is_endless else "Always taking it"
            return f"{name} is never worth taking. {often} {verb} {after}, and never taking it {before}."
        case "underused" | "overused":
            often, how = ("seldom", "always") if verdict.kind == "underused" else ("often", "never")
            return f"{name} is taken too {often} by {bot}, which {verb} {after} if it {how} does, and not {before}."
    return f"{name} makes no difference, whether it is always taken or never ({difference(gap)})."


def _of_a_piece(verdict: Verdict, it: Piece, share: float) -> str:
    gap, name = verdict.gap, title(it.name)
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
