"""The report of `balance`: one page, with the most important first, and its charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from statistics import median_low

from rich.text import Text

from dungeonrules.console.lines import Lines, terminal
from dungeonrules.console.reports.charts import (
    Cells,
    bar,
    bold,
    columns,
    dim,
    headings,
    plain,
    print_sections,
    truncated,
    warning,
)
from dungeonrules.console.reports.simulate import PackArguments, describe_games, ending_line, replay_line
from dungeonrules.text import capitalise, format_whole_percent, humanise
from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.findings import (
    MAJOR_KINDS,
    Finding,
    findings,
    format_effect,
    format_effect_value,
    format_level,
    format_metric_margin,
    is_the_way_to_win,
    strategy_label,
)
from dungeonrules.tools.playtest.balance.hypotheses import entry_effect, is_obvious
from dungeonrules.tools.playtest.balance.options import Question
from dungeonrules.tools.playtest.balance.study import FIRST_BATCH, OptionTrials, Study
from dungeonrules.tools.playtest.balance.summary import bot_trials, cautions, describe_skill, estimate_of, failures
from dungeonrules.tools.playtest.balance.trials import Metric, Trial
from dungeonrules.tools.playtest.simulation.estimates import Estimate
from dungeonrules.tools.playtest.simulation.tally import FINISHED

_MAX_WIDTH = 100
_BAR_WIDTH = 20
_NAME_WIDTH = 26
# How much is shown without --all.
_MAX_IN_FULL, _MAX_LISTED = 3, 6  # findings of one kind
_MAX_QUESTIONS, _MAX_OPTIONS, _MAX_ENTRIES = 3, 10, 8

_STOPPED = {
    "interrupted": "Interrupted. This is what the games so far show.",
    "hopeless": "Too many games never finish, so nothing was forced or forbidden.",
    "killed": "A worker was killed. This is what the games so far show.",
}
_ALSO = {
    "dominant": "Also always right",
    "decisive": "Also deciding games",
    "useless": "Also never worth taking",
    "underused": "Also taken too seldom",
    "overused": "Also taken too often",
    "idle": "Also making no difference",
}


def print_balance(balance: Balance, arguments: PackArguments, show_all: bool) -> None:
    study, found = balance.study, findings(balance)
    sections = [list(_heading(balance)), list(_failures(study, arguments))]
    if balance.stopped == "hopeless":
        sections.append(_cautions(study, indent=0))
    elif study.all_games:
        sections.append(list(_findings(study, found, show_all)))
        skill = [bold("How much does skill matter?"), *_wrap(describe_skill(study))]
        sections.append(skill + _bots_chart(study) + _cautions(study, indent=2))
        sections += _question_charts(study, found, show_all)
        if balance.strategy_study and any(each.kind == "exploit" for each in found):
            sections += _question_charts(balance.strategy_study, found, show_all)
        sections += [_entries_chart(study, show_all), list(_endings(study, show_all))]
        hint = "" if show_all else " --all shows every question and entry."
        footer = f"± is a 95% margin. Every figure is as {study.config.bot} plays.{hint}"
        sections += [list(_never_seen(balance, found, show_all)), _wrap(footer, style="dim", indent=0)]
    for line in chain(*sections):
        line.rstrip()
    print_sections(sections)


def _cautions(study: Study, indent: int) -> Lines:
    return [line for caution in cautions(study) for line in _wrap(caution, style="yellow", indent=indent)]


def _wrap(words: str, line: str = "", style: str = "", indent: int = 2, bullet: str = "") -> Lines:
    """Wrap words, followed by the pack's `line`, so that a file gets the same page as a terminal."""
    console = terminal()
    text = plain(words, style)
    if line:
        text += dim(f" {line}")
    lines = text.wrap(console, max(min(console.width, _MAX_WIDTH) - indent - len(bullet), 20))
    starts = chain([bullet], repeat(" " * len(bullet)))
    return [Text(" " * indent + start) + each for start, each in zip(starts, lines, strict=False)]


def _heading(balance: Balance) -> Iterator[Text]:
    config = balance.study.config
    games = describe_games(config, f"{balance.games:,} games")
    bot = f"{config.bot} (it sees everything)" if config.sees_everything else config.bot
    yield from _wrap(f"{games} on {balance.study.baseline.tally.games:,} seeds, played by {bot}", "", "bold", 0)
    if balance.stopped:
        yield warning(_STOPPED[balance.stopped])


def _failures(study: Study, arguments: PackArguments) -> Iterator[Text]:
    for failure in list(failures(study))[:_MAX_LISTED]:
        yield from _wrap(failure.text, failure.line, "red" if failure.outcome == "error" else "yellow", indent=0)
        if failure.seed is not None:
            yield replay_line(study.config, arguments, failure.seed)


def _findings(study: Study, found: list[Finding], show_all: bool) -> Iterator[Text]:
    # Where one option is dominant, the question's chart shows how its rivals fare.
    settled = {each.question for each in found if each.kind == "dominant" and each.question}
    groups: defaultdict[tuple[str, bool], list[Finding]] = defaultdict(list)
    for each in found:
        if each.kind != "unseen" and (show_all or each.kind in MAJOR_KINDS or each.question not in settled):
            groups[each.kind, each.in_strategy].append(each)
    if study.deciding_metrics:
        yield bold("What stands out")
        if not groups:
            yield from _wrap("Nothing, in these games. A smaller or rarer flaw would take more of them: see --games.")
    for (kind, _), group in groups.items():
        in_full = group if show_all else group[: _MAX_IN_FULL if kind in MAJOR_KINDS else 1]
        for each in in_full:
            yield from _wrap(each.text, each.line, bullet="- ", indent=0)
        if rest := group[len(in_full) :]:
            rows: Cells = [[each.label, format_effect(each.effect), dim(each.line)] for each in rest if each.effect]
            yield plain(f"  {_ALSO[kind]}:")
            yield from columns(rows[:_MAX_LISTED], "<><", indent=4)
            yield from _and_more(len(rows) - _MAX_LISTED, indent=4)


def _and_more(count: int, indent: int = 2) -> Lines:
    return [dim(f"{'':{indent}}and {count:,} more")] if count > 0 else []


def _endings(study: Study, show_all: bool) -> Iterator[Text]:
    baseline = study.baseline
    endings = baseline.tally.endings_of(FINISHED)
    shown = endings if show_all else endings[:_MAX_LISTED]
    if endings:
        yield bold("Where do games end?")
    for ending in shown:
        share = format_whole_percent(ending.games / baseline.tally.games)
        yield ending_line(ending, f"{share:>4}", min(terminal().width, _MAX_WIDTH))
        key = ending.first.outcome, ending.first.line
        details = f"usually near action {median_low(baseline.lengths[key].elements()):,}"
        for word, counts in (("at", ending.where), ("with", baseline.company[key]), ("after", ending.after)):
            common = [(name, count) for name, count in counts.most_common(2) if count > ending.games / 10]
            if shares := [f"{name} ({format_whole_percent(count / ending.games)})" for name, count in common]:
                details += f"; {word} {', '.join(shares)}"
        yield from _wrap(details, style="dim", indent=14)
    yield from _and_more(len(endings) - len(shown))


def _never_seen(balance: Balance, found: list[Finding], show_all: bool) -> Iterator[Text]:
    never = [each for each in found if each.kind == "unseen"]
    shown = never if show_all else never[: 2 * _MAX_LISTED]
    remark = "" if never else "everything came up."
    yield bold("What is never seen?")
    yield plain(f"  In {balance.coverage.games:,} games with nothing left out: {remark}")
    yield from columns([[each.label, dim(each.line)] for each in shown], "<<", indent=4)
    yield from _and_more(len(never) - len(shown), indent=4)


def _short_name(words: str) -> Text:
    return truncated(plain(words), _NAME_WIDTH)


def _estimate_cells(metric: Metric, estimate: Estimate | None) -> list[str | Text]:
    if not estimate:
        return ["", ""]
    return [format_level(metric, *estimate), dim(format_metric_margin(metric, estimate.margin))]


def _bars(metric: Metric, estimates: Sequence[Estimate | None]) -> Lines:
    """Return a bar for each estimate. They start from 0, unless no score is above that."""
    values = [each.value for each in estimates if each]
    low, high = 0.0, 1.0
    if metric == "score" and values:
        high = max(values)
        low = 0 if high > 0 else min(values)
    return [bar(max(each.value - low, 0) / (high - low or 1), _BAR_WIDTH) if each else Text() for each in estimates]


def _best_first(estimate: Estimate | None) -> tuple[bool, float]:
    return estimate is None, -estimate.value if estimate else 0


def _bots_chart(study: Study) -> Lines:
    trials, metric = bot_trials(study), study.metric
    estimates = {name: estimate_of(trial, metric) for name, trial in trials.items()}
    names = sorted(filter(estimates.get, trials), key=lambda name: _best_first(estimates[name]))
    rows: Cells = [["", *(cell for each in study.metrics for cell in (dim(each), "")), ""]]
    for name, drawn in zip(names, _bars(metric, [estimates[name] for name in names]), strict=True):
        figures = [cell for each in study.metrics for cell in _estimate_cells(each, estimate_of(trials[name], each))]
        rows.append([_short_name(name), *figures, drawn])
    return columns(rows, "<" + "><" * len(study.metrics) + "<") if study.metrics else []


def _trial_cells(trial: Trial, metric: Metric) -> list[str | Text]:
    if trial.is_broken:
        return [dim("fails" if trial.fails_often else "stalls"), ""]
    return _estimate_cells(metric, estimate_of(trial, metric))


def _question_charts(study: Study, found: Sequence[Finding], show_all: bool) -> Iterator[Lines]:
    """Yield a chart for each question: builds first, then those with an option that stands out, then the most asked."""
    flaws = {(each.subject, each.line) for each in found if each.kind in MAJOR_KINDS and not is_the_way_to_win(each)}

    def rank(question: Question) -> tuple[bool, bool, int]:
        options = study.questions[question]
        has_flaw = any((each.option.id, each.option.line) in flaws for each in options)
        return question not in study.builds, not has_flaw, -max(each.usage.times for each in options)

    if not study.deciding_metrics:
        return
    tested = [question for question, options in study.questions.items() if any(each.forced.results for each in options)]
    shown = sorted(tested, key=rank)
    if not show_all:
        builds = min(len(study.builds), 2 * _MAX_QUESTIONS)
        shown = shown[: builds if study.strategy else max(builds, _MAX_QUESTIONS)]
    if study.strategy:
        title = [bold(f"And after {strategy_label(study)}?")]
    else:
        what = "Wins" if study.metric == "wins" else "The score"
        key = f"  {what} if it is always taken, and if never; and how often the bot takes it."
        title = [bold("Is an option always right, or never?"), dim(key)]
    for question in shown:
        name = plain(f"  {capitalise(question.title)}  ") + dim(question.line)
        yield [*title, name, *_options_chart(study.metric, study.questions[question], show_all)]
        title = []


def _options_chart(metric: Metric, options: Sequence[OptionTrials], show_all: bool) -> Lines:
    shown = options if show_all else options[:_MAX_OPTIONS]
    always = {each: None if each.forced.is_broken else estimate_of(each.forced, metric) for each in shown}
    ranked = sorted(shown, key=lambda each: _best_first(always[each]))
    rows = [headings("", "always", "", "", "never", "", "taken")]
    for each, drawn in zip(ranked, _bars(metric, [always[each] for each in ranked]), strict=True):
        cells = *_trial_cells(each.forced, metric), drawn, *_trial_cells(each.forbidden, metric)
        rows.append([_short_name(each.option.label), *cells, format_whole_percent(each.usage.share_taken)])
    return columns(rows, "<><<><>", indent=4) + _and_more(len(options) - len(shown), indent=4)


def _entries_chart(study: Study, show_all: bool) -> Lines:
    """Return a chart of what entries add. Without `show_all`, it has those that most surely matter."""
    if not study.entries or not study.deciding_metrics:
        return []
    metric = study.metric
    effects = {entry: entry_effect(study, entry, metric) for entry in study.entries}
    measured = [entry for entry in effects if effects[entry].games >= max(2, min(FIRST_BATCH, len(entry.games)))]
    measured.sort(key=lambda entry: effects[entry].margin(study.z) - abs(effects[entry].value))
    notable = [entry for entry in measured if not is_obvious(study, entry, effects[entry])]
    shown = sorted(measured if show_all else notable[:_MAX_ENTRIES], key=lambda entry: -effects[entry].value)
    longest = max([abs(effects[entry].value) for entry in shown] + [study.scales[metric] / 4])
    rows = [headings("", "in games", "worth", "", "", "")] if shown else []
    for entry in shown:
        effect = effects[entry]
        name = _short_name(humanise(entry.name)) + ("*" if entry.is_replaced else "")
        drawn = bar(abs(effect.value) / longest, _BAR_WIDTH // 2) if abs(effect.value) > effect.margin() else Text()
        drawn.stylize("red" if effect.value < 0 else "cyan")
        figures = format_effect_value(effect), dim(format_metric_margin(metric, effect.margin()))
        rows.append([name, format_whole_percent(study.share(entry.games)), *figures, drawn, dim(entry.line)])
    notes = []
    if any(entry.is_replaced for entry in shown):
        notes.append("* Against whatever comes in its place.")
    if rest := len(measured) - len(shown):
        notes.append(f"{rest} more are under --all.")
    if rest := len(effects) - len(measured):
        notes.append(f"Not measured, for want of games or because the rules need it: {rest}.")
    what = "points of win rate" if metric == "wins" else "score"
    return [
        bold("Which things decide games?"),
        dim(f"  What each adds in {what}, in the games where it comes up."),
        *columns(rows, "<>><<<"),
        *(dim(f"  {note}") for note in notes),
    ]
