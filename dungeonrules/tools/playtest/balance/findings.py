"""The findings of `balance`: proved hypotheses in plain sentences, and what was never seen."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.model.pack import Pack, Page
from dungeonrules.interpreter.model.steps import ChooseBranch, Spawn, Transfer
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.text import count_of, format_decimal, format_margin, format_whole_percent, humanise
from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.hypotheses import Hypothesis, all_hypotheses, equal_rivals, strategy_gain
from dungeonrules.tools.playtest.balance.options import Question, branch_options, subject_name
from dungeonrules.tools.playtest.balance.study import EntryTrials, OptionTrials, Study
from dungeonrules.tools.playtest.balance.trials import Coverage, Effect, Metric
from dungeonrules.tools.playtest.simulation.games import line_of

_Unseen = tuple[str, str, str]  # a subject, the words for it, and its line

# In order of importance.
_KINDS = ("luck", "exploit", "dominant", "decisive", "useless", "underused", "overused", "idle", "unseen")
MAJOR_KINDS = ("dominant", "decisive")


class Finding(NamedTuple):
    kind: str
    subject: str
    label: str
    text: str
    line: str = ""
    effect: Effect | None = None
    share: float = 1.0  # of games in which the subject came up
    question: Question | None = None
    in_strategy: bool = False  # the finding holds within the better strategy


def findings(balance: Balance) -> list[Finding]:
    """Return the proved findings, the most important first, and then what was never seen."""

    def rank(finding: Finding) -> tuple[float, float]:
        """Sort by kind, and then by how much the finding affects games, on the scale of the first study."""
        kind, effect = finding.kind, finding.effect
        order = _KINDS.index("exploit") + 0.5 if finding.in_strategy else _KINDS.index(kind)
        size = abs(effect.value / balance.study.scales[effect.metric]) if effect and kind != "idle" else 1
        discount = 0.01 if is_the_way_to_win(finding) else 1
        return order, -size * finding.share * discount

    proved = [*_proved_findings(balance.study), *_strategy_findings(balance)]
    if any(each.kind == "exploit" for each in proved):
        proved = [each for each in proved if each.kind != "luck"]
    # An item may be tested on its menu, among its action's items, and as an entry. An option's finding is preferred.
    unique: dict[object, Finding] = {}
    for finding in sorted(proved, key=lambda each: (not each.question, rank(each))):
        unique.setdefault((finding.kind, finding.label, finding.line, finding.in_strategy), finding)
    return [*sorted(unique.values(), key=rank), *_unseen_findings(balance)]


def _proved_findings(study: Study) -> list[Finding]:
    return [_describe(study, hypothesis) for hypothesis in all_hypotheses(study) if hypothesis.is_proved]


def _strategy_findings(balance: Balance) -> Iterator[Finding]:
    """Yield a better strategy, and what holds within it. One forced choice alone is a finding already."""
    study = balance.strategy_study
    if not study or not (effect := strategy_gain(balance.study, study)):
        return
    known = {(each.kind, each.subject) for each in _proved_findings(balance.study)}
    major = [each for each in _proved_findings(study) if each.kind in MAJOR_KINDS]
    new = [each for each in major if (each.kind, each.subject) not in known]
    if new or len(study.strategy) > 1:
        label = strategy_label(study)
        after, before = format_sides(effect)
        result = f"it {metric_verb(effect)} {after}, and not {before}"
        text = f"There is a better line of play. If {study.config.bot} always takes {label}, {result}."
        last = study.strategy[-1].option
        yield Finding("exploit", last.id, label, text, last.line, effect)
        for each in new:
            yield each._replace(text=f"In that line, {each.text}", question=None, in_strategy=True)


def strategy_label(study: Study) -> str:
    return " and ".join(choice.option.label for choice in study.strategy)


def is_the_way_to_win(finding: Finding) -> bool:
    """Return whether the finding is a dominant option without which next to no game is won."""
    effect = finding.effect
    return bool(effect and effect.metric == "wins" and effect.before < effect.after / 10 and finding.kind == "dominant")


def _describe(study: Study, hypothesis: Hypothesis) -> Finding:
    kind, subject, effect = hypothesis.kind, hypothesis.subject, hypothesis.effect
    if subject is None:
        return Finding(kind, study.config.pack.name, "Luck", _describe_luck(effect), effect=effect)
    share = study.share(subject.games)
    if isinstance(subject, EntryTrials):
        text = _describe_entry(hypothesis, subject, share)
        return Finding(kind, subject.name, humanise(subject.name), text, subject.line, effect, share)
    text = _describe_option(study, hypothesis, subject)
    if share < 0.98:
        text += f" That is in the {format_whole_percent(share)} of games that offer it."
    option = subject.option
    finding = Finding(kind, option.id, option.label, text, option.line, effect, share, option.question)
    if is_the_way_to_win(finding):
        return finding._replace(text=f"{text} If it is simply the way to win, that is no flaw.")
    return finding


def _describe_luck(largest: Effect) -> str:
    bound = largest.upper_bound
    hundredths = math.ceil(bound * 100)
    if largest.metric == "wins":
        limit = f"win rate by more than {count_of(hundredths, 'point')}"
    else:
        limit = f"score by more than {hundredths / 100 if bound < 10 else math.ceil(bound):,g}"
    return (
        "This is a game of luck, as far as these bots can tell. "
        f"No bot, and no option forced or forbidden, moves the {limit}."
    )


def _describe_option(study: Study, hypothesis: Hypothesis, subject: OptionTrials) -> str:
    effect, bot = hypothesis.effect, study.config.bot
    name, question = subject.option.label, subject.option.question
    if question.name and question.sort in ("menu", "choice"):
        name += f" ({question.name.replace('_', ' ')})"
    verb = metric_verb(effect)
    after, before = format_sides(effect)
    match hypothesis.kind:
        case "dominant":
            rival = hypothesis.rival
            other = f"always taking {rival.option.label}, the next best," if rival else "never taking it"
            return f"{name} is always right. Always taking it {verb} {after}, and {other} {before}."
        case "decisive":
            times = subject.usage.times_taken / len(subject.games)
            usual = f"{bot} takes it {times:.1f} times a game and {verb} {after}"
            if subject.first_only not in hypothesis.trials:
                return f"{name} decides games. {usual}; made to choose otherwise, {before}."
            others = " or ".join(each.option.label for each in equal_rivals(study, subject, effect.metric))
            too = f" Always taking {others} seems to do as well." if others else ""
            return f"{name} decides games by stacking. {usual}; if only the first counted, {before}.{too}"
        case "useless":
            often = "Taking it once" if subject.forced.stalls_often else "Always taking it"
            return f"{name} is never worth taking. {often} {verb} {after}, and never taking it {before}."
        case "underused" | "overused":
            often, how = ("seldom", "always") if hypothesis.kind == "underused" else ("often", "never")
            return f"{name} is taken too {often} by {bot}, which {verb} {after} if it {how} does, and not {before}."
    return f"{name} makes no difference, whether it is always taken or never ({format_effect(effect)})."


def _describe_entry(hypothesis: Hypothesis, entry: EntryTrials, share: float) -> str:
    effect = hypothesis.effect
    name = humanise(entry.name)
    games = f"It comes up in {format_whole_percent(share)} of games"
    if hypothesis.kind == "idle":
        return f"{name} does nothing. {games}, and they go the same without it ({format_effect(effect)})."
    after, before = format_sides(effect)
    result = f"{after} of those are won" if effect.metric == "wins" else f"they score {after}"
    without = "with something else in its place" if entry.is_replaced else "without it"
    return f"{name} decides games. {games}, and {result}; {without}, {before}."


def _unseen_findings(balance: Balance) -> Iterator[Finding]:
    """Yield what no game met, under any bot or any forced choice."""
    pack, coverage = balance.study.config.pack, balance.coverage
    if coverage.games:
        games = count_of(coverage.games, "game")
        for find in (_unseen_rows, _unseen_entries, _unseen_options):
            for subject, words, line in find(pack, coverage):
                yield Finding("unseen", subject, words, f"Never seen in {games}: {words}.", line, share=0)


def _unseen_rows(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """Yield rows and tables. A table that gives values may be only looked up, so it counts only if `roll:` names it."""
    rolled = {site.part.table for site in sites(pack) if isinstance(site.part, RollRow)}
    for name, table in pack.tables.items():
        never = [row for row in table.rows if (name, row.label) not in coverage.rows] if table.roll else []
        if len(never) < len(table.rows):
            yield from ((name, f"row {row.label} of {name}", line_of(row.at)) for row in never)
        elif table in rolled:
            yield name, f"the table {name}", line_of(table.at)


def _unseen_entries(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """Yield entries of the kinds that rules make or draw. Others may be used without ever appearing."""
    kinds = {pack.entries[id].kind.name for id in coverage.entries}
    for site in sites(pack):
        if isinstance(site.part, Spawn | Transfer) and site.owner is not Section.EXAMPLES:
            kinds |= site.part.what.type.kinds
    seen = coverage.entries | coverage.present
    met = {subject_name(entry) for id, entry in pack.entries.items() if id in seen}
    met |= {option.id for option in coverage.options} | {pack.game.player.id}
    starts = (start.constant for entry in pack.entries.values() for start in entry.starts.values())
    met |= {subject_name(start) for start in starts if isinstance(start, Entry)}
    for entry in pack.entries.values():
        if entry.kind.name in kinds and (name := subject_name(entry)) not in met:
            met.add(name)
            yield name, f"{name}, of the {entry.kind.name}", line_of(entry.at)


def _unseen_options(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """Yield menus, pages and options. An action that two menus share is seen if either offered it."""
    menus = {option.question.name for option in coverage.options if option.question.sort == "menu"}
    offered = {(option.id, option.line) for option in coverage.options}
    for menu in pack.menus:
        if menu.name not in (coverage.pages if isinstance(menu, Page) else menus):
            sort = "page" if isinstance(menu, Page) else "menu"
            yield menu.name, f"the {sort} {menu.name}", line_of(menu.at)
            continue
        for action in menu.actions.values():
            if not action.gives_up and (key := (action.id, line_of(action.at))) not in offered:
                offered.add(key)
                yield action.id, f"the option {action.id}", line_of(action.at)
    in_examples = {s.part.at for s in sites(pack) if isinstance(s.part, ChooseBranch) and s.owner is Section.EXAMPLES}
    for at, options in branch_options(pack).items():
        for option in options:
            if at not in in_examples and option not in coverage.options:
                yield option.id, f"the option {option.id}", option.line


def metric_verb(effect: Effect) -> str:
    return "wins" if effect.metric == "wins" else "scores"


def format_level(metric: Metric, value: float, margin: float) -> str:
    """Write a win rate, or a score with as many places as its margin has."""
    return format_whole_percent(value) if metric == "wins" else format_decimal(value, _places_for(margin))


def format_sides(effect: Effect) -> tuple[str, str]:
    """Write the level after an effect, and the level before it followed by the difference."""
    after, before = (format_level(effect.metric, value, effect.margin()) for value in (effect.after, effect.before))
    return after, f"{before} ({format_effect(effect)})"


def format_effect(effect: Effect) -> str:
    """Write an effect with its margin, such as "+12 ± 3 points"."""
    unit = " points" if effect.metric == "wins" else ""
    return f"{format_effect_value(effect)} {format_metric_margin(effect.metric, effect.margin())}{unit}"


def format_effect_value(effect: Effect) -> str:
    scale = 100 if effect.metric == "wins" else 1
    return format_decimal(effect.value * scale, _places_for(effect.margin() * scale), signed=True)


def format_metric_margin(metric: Metric, margin: float) -> str:
    if metric == "wins":
        margin *= 100
    return format_margin(margin, _places_for(margin))


def _places_for(margin: float) -> int:
    """Return as many decimal places as it takes for the margin not to read as 0."""
    if margin >= 0.95:
        return 0
    return 1 if margin >= 0.095 else 2
