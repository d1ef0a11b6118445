"""The proved verdicts in plain sentences, the most important first."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.model.pack import Pack, Page
from dungeonrules.interpreter.model.steps import ChooseBranch, Spawn, Transfer
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.text import humanise
from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.hypotheses import (
    Hypothesis,
    all_hypotheses,
    equal_rivals,
    strategy_gain,
)
from dungeonrules.tools.playtest.balance.options import Question, branch_options, subject_name
from dungeonrules.tools.playtest.balance.study import EntryTrials, OptionTrials, Study
from dungeonrules.tools.playtest.balance.trials import Coverage, Effect, Metric
from dungeonrules.tools.playtest.simulation.playing import line_of

# In order of importance.
_KINDS = ("luck", "exploit", "dominant", "decisive", "useless", "underused", "overused", "idle", "unseen")


class Finding(NamedTuple):
    kind: str
    subject: str
    label: str
    text: str
    line: str = ""
    effect: Effect | None = None
    share: float = 1.0  # of the games, in which it came up
    question: Question | None = None
    in_strategy: bool = False  # it holds in the better line of play


def findings(balance: Balance) -> list[Finding]:
    study = balance.study
    said = sorted(
        [*_proved_findings(study), *_strategy_findings(balance)],
        key=lambda each: (not each.question, _rank(study, each)),
    )
    if any(each.kind == "exploit" for each in said):
        said = [each for each in said if each.kind != "luck"]
    once: dict[object, Finding] = {}
    for finding in said:  # an item may be judged on its menu, among its action's items, and as an entry
        once.setdefault((finding.kind, finding.label, finding.line, finding.in_strategy), finding)
    return [*sorted(once.values(), key=lambda each: _rank(study, each)), *_unseen_findings(balance)]


def _proved_findings(study: Study) -> list[Finding]:
    return [_describe(study, hypothesis) for hypothesis in all_hypotheses(study) if hypothesis.is_proved]


def _strategy_findings(balance: Balance) -> Iterator[Finding]:
    """One forced choice is a finding already, so a line is named only if there is more to it."""
    line, bot = balance.line, balance.study.config.bot
    if not line or not (effect := strategy_gain(balance.study, line)):
        return
    known = {(each.kind, each.subject) for each in _proved_findings(balance.study)}
    news = [
        each
        for each in _proved_findings(line)
        if each.kind in ("dominant", "decisive") and (each.kind, each.subject) not in known
    ]
    options = [forced_choice.option for forced_choice in line.strategy]
    if news or options[1:]:
        names = " and ".join(option.label for option in options)
        after, before = format_side(effect, effect.after), format_side(effect, effect.before)
        figures = f"{after}, and not {before} ({format_effect(effect)})"
        text = f"There is a better line of play. If {bot} always takes {names}, it {metric_verb(effect)} {figures}."
        yield Finding("exploit", options[-1].id, names, text, options[-1].line, effect)
        for each in news:
            yield each._replace(text=f"In that line, {each.text}", question=None, in_strategy=True)


def metric_verb(effect: Effect) -> str:
    return "wins" if effect.metric == "wins" else "scores"


def _rank(study: Study, finding: Finding) -> tuple[float, float]:
    size = abs(study.size(finding.effect)) if finding.effect and finding.kind != "idle" else 1
    return _KINDS.index(
        "exploit" if finding.in_strategy else finding.kind
    ) + finding.in_strategy / 2, -size * finding.share * (0.01 if is_the_way_to_win(finding) else 1)


def is_the_way_to_win(finding: Finding) -> bool:
    effect = finding.effect
    return bool(effect and effect.metric == "wins" and effect.before < effect.after / 10 and finding.kind == "dominant")


def _describe(study: Study, hypothesis: Hypothesis) -> Finding:
    it, effect = hypothesis.subject, hypothesis.effect
    if it is None:
        return Finding("luck", study.config.pack.name, "Luck", _describe_luck(study, effect), effect=effect)
    share = len(it.games) / len(study.all_games)
    if isinstance(it, EntryTrials):
        return Finding(
            hypothesis.kind, it.name, humanise(it.name), _describe_entry(hypothesis, it, share), it.line, effect, share
        )
    text, option = _describe_option(study, hypothesis, it) + _among(share), it.option
    finding = Finding(hypothesis.kind, option.id, option.label, text, option.line, effect, share, option.question)
    return finding._replace(
        text=text + " If it is simply the way to win, that is no flaw." * is_the_way_to_win(finding)
    )


def _describe_luck(study: Study, widest: Effect) -> str:
    most = _format_bound(widest.metric, abs(widest.value) + widest.margin())
    return (
        f"This is a game of luck, as far as these bots can tell. No bot, and no option forced or forbidden, moves the "
        f"{'win rate' if widest.metric == 'wins' else 'score'} by more than {most}."
    )


def _among(share: float) -> str:
    return f" That is in the {percent(share)} of games that offer it." if share < 0.98 else ""


def _describe_option(study: Study, hypothesis: Hypothesis, it: OptionTrials) -> str:
    effect, bot = hypothesis.effect, study.config.bot
    name, verb = it.option.label + _question_suffix(it.option.question), metric_verb(effect)
    after, before = format_side(effect, effect.after), f"{format_side(effect, effect.before)} ({format_effect(effect)})"
    match hypothesis.kind:
        case "dominant":
            other = (
                f"always taking {hypothesis.rival.option.label}, the next best,"
                if hypothesis.rival
                else "never taking it"
            )
            return f"{name} is always right. Always taking it {verb} {after}, and {other} {before}."
        case "decisive":
            control = f"{bot} takes it {it.usage.times_taken / len(it.games):.1f} times a game and {verb} {after}"
            if it.first_only not in hypothesis.trials:
                return f"{name} decides games. {control}; made to choose otherwise, {before}."
            others = " or ".join(each.option.label for each in equal_rivals(study, it, effect.metric))
            too = f" Always taking {others} seems to do as well." * bool(others)
            return f"{name} decides games by stacking. {control}; if only the first counted, {before}.{too}"
        case "useless":
            often = "Taking it once" if it.forced.stalls_often else "Always taking it"
            return f"{name} is never worth taking. {often} {verb} {after}, and never taking it {before}."
        case "underused" | "overused":
            often, how = ("seldom", "always") if hypothesis.kind == "underused" else ("often", "never")
            return f"{name} is taken too {often} by {bot}, which {verb} {after} if it {how} does, and not {before}."
    return f"{name} makes no difference, whether it is always taken or never ({format_effect(effect)})."


def _describe_entry(hypothesis: Hypothesis, it: EntryTrials, share: float) -> str:
    effect, name = hypothesis.effect, humanise(it.name)
    games = f"It comes up in {percent(share)} of games"
    if hypothesis.kind == "idle":
        return f"{name} does nothing. {games}, and they go the same without it ({format_effect(effect)})."
    without = "with something else in its place" if it.is_replaced else "without it"
    result = (
        f"{format_side(effect, effect.after)} of those are won"
        if effect.metric == "wins"
        else f"they score {format_side(effect, effect.after)}"
    )
    before = format_side(effect, effect.before)
    return f"{name} decides games. {games}, and {result}; {without}, {before} ({format_effect(effect)})."


def _unseen_findings(balance: Balance) -> Iterator[Finding]:
    games = f"{balance.coverage.games:,} game{'s' * (balance.coverage.games != 1)}"
    for each in _find_unseen(balance.study.config.pack, balance.coverage) if balance.coverage.games else ():
        yield Finding("unseen", each.subject, each.words, f"Never seen in {games}: {each.words}.", each.line, share=0)


class _Unseen(NamedTuple):
    sort: str  # table, row, entry, menu, page or option
    subject: str
    words: str
    line: str


def _find_unseen(pack: Pack, coverage: Coverage) -> list[_Unseen]:
    return [*_unseen_rows(pack, coverage), *_unseen_entries(pack, coverage), *_unseen_options(pack, coverage)]


def _unseen_rows(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """A table that gives values may be only looked up, so it is missed only if a `roll:` names it."""
    rolled = {site.part.table for site in sites(pack) if isinstance(site.part, RollRow)}
    for name, table in pack.tables.items():
        never = [row for row in table.rows if (name, row.label) not in coverage.rows] if table.roll else []
        if len(never) < len(table.rows):
            yield from (_Unseen("row", name, f"row {row.label} of {name}", line_of(row.at)) for row in never)
        elif table in rolled:
            yield _Unseen("table", name, f"the table {name}", line_of(table.at))


def _unseen_entries(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """Only of kinds that rules make or draw. Others may be used without ever appearing."""
    kinds = {pack.entries[id].kind.name for id in coverage.entries}
    for site in sites(pack):
        if isinstance(site.part, Spawn | Transfer) and site.owner is not Section.EXAMPLES:
            kinds |= site.part.what.type.kinds
    met = {
        subject_name(entry) for id, entry in pack.entries.items() if id in coverage.entries or id in coverage.present
    }
    met |= {option.id for option in coverage.options} | {pack.game.player.id}
    starts = (start.constant for entry in pack.entries.values() for start in entry.starts.values())
    met |= {subject_name(start) for start in starts if isinstance(start, Entry)}
    for entry in pack.entries.values():
        if entry.kind.name in kinds and (name := subject_name(entry)) not in met:
            met.add(name)
            yield _Unseen("entry", name, f"{name}, of the {entry.kind.name}", line_of(entry.at))


def _unseen_options(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """An action that two menus share counts if either offered it."""
    menus = {option.question.name for option in coverage.options if option.question.sort == "menu"}
    offered = {(option.id, option.line) for option in coverage.options}
    for menu in pack.menus:
        if menu.name not in (coverage.pages if isinstance(menu, Page) else menus):
            sort = "page" if isinstance(menu, Page) else "menu"
            yield _Unseen(sort, menu.name, f"the {sort} {menu.name}", line_of(menu.at))
            continue
        for action in menu.actions.values():
            if not action.gives_up and (key := (action.id, line_of(action.at))) not in offered:
                offered.add(key)
                yield _Unseen("option", action.id, f"the option {action.id}", line_of(action.at))
    in_examples = {s.part.at for s in sites(pack) if isinstance(s.part, ChooseBranch) and s.owner is Section.EXAMPLES}
    for at, options in branch_options(pack).items():
        for option in options:
            if at not in in_examples and option not in coverage.options:
                yield _Unseen("option", option.id, f"the option {option.id}", option.line)


def percent(share: float) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _places_for(margin: float) -> int:
    """As many as it takes for the margin not to read as 0."""
    return 0 if margin >= 0.95 else 1 if margin >= 0.095 else 2


def format_level(metric: Metric, value: float, margin: float) -> str:
    return percent(value) if metric == "wins" else f"{value:z,.{_places_for(margin)}f}".replace("-", "−")


def format_side(effect: Effect, value: float) -> str:
    return format_level(effect.metric, value, effect.margin())


def format_metric_margin(metric: Metric, margin: float) -> str:
    margin *= 100 if metric == "wins" else 1
    return f"± {margin:,.{_places_for(margin)}f}" if math.isfinite(margin) else "± ?"


def format_effect_value(effect: Effect) -> str:
    scale = 100 if effect.metric == "wins" else 1
    return f"{effect.value * scale:+z,.{_places_for(effect.margin() * scale)}f}".replace("-", "−")


def format_effect(effect: Effect) -> str:
    return f"{format_effect_value(effect)} {format_metric_margin(effect.metric, effect.margin())}" + " points" * (
        effect.metric == "wins"
    )


def _format_bound(metric: Metric, most: float) -> str:
    """An upper bound, rounded up."""
    if metric == "score":
        return f"{math.ceil(most * 100) / 100 if most < 10 else math.ceil(most):,g}"
    return f"{math.ceil(most * 100)} point{'s' * (most > 0.01)}"


def question_title(question: Question) -> str:
    name = question.name.replace("_", " ")
    if question.sort in ("menu", "each"):
        return f"the {name} menu" if question.sort == "menu" else f"{name}: which one"
    return f"the choice of {name}" if name else "a choice"


def _question_suffix(question: Question) -> str:
    """To follow an option's name."""
    name = question.name.replace("_", " ")
    return f" ({name})" if name and question.sort in ("menu", "choice") else ""
