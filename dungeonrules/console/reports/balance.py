"""The report of `balance`: one page, the most important first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import median_low

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, plain
from dungeonrules.quoting import for_shell
from dungeonrules.text import capitalise, humanise
from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.findings import (
    Finding,
    findings,
    format_effect,
    format_effect_value,
    format_level,
    format_metric_margin,
    is_the_way_to_win,
    percent,
    question_title,
)
from dungeonrules.tools.playtest.balance.hypotheses import entry_effect, is_obvious
from dungeonrules.tools.playtest.balance.options import Question
from dungeonrules.tools.playtest.balance.study import FIRST_BATCH, OptionTrials, Study
from dungeonrules.tools.playtest.balance.summary import bot_trials, cautions, describe_skill, estimate_of, failures
from dungeonrules.tools.playtest.balance.trials import Metric, Trial
from dungeonrules.tools.playtest.simulation.estimates import Estimate
from dungeonrules.tools.playtest.simulation.tally import UNFINISHED

_MAX_WIDTH = 100
_MAX_IN_FULL, _MAX_LISTED = 3, 6  # findings of one kind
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


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    console = terminal(stderr=True)
    parts = (
        TextColumn("Measuring"),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("Ctrl-C stops"),
    )
    with Progress(*parts, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=1)
        yield lambda done: progress.update(task, completed=done)


def print_balance(balance: Balance, arguments: Sequence[str], show_all: bool) -> None:
    study, found = balance.study, findings(balance)
    sections = [list(_heading(balance)), list(_failures(study, arguments))]
    if balance.stopped == "hopeless":
        sections.append([line for caution in cautions(study) for line in _wrap(caution, style="yellow", indent=0)])
    elif study.all_games:
        sections.append(list(_findings(study, found, show_all)))
        sections.append([_title("How much does skill matter?"), *_wrap(describe_skill(study)), *_bots_chart(study)])
        sections[-1] += [line for caution in cautions(study) for line in _wrap(caution, style="yellow")]
        sections += _question_charts(study, found, show_all)
        if balance.line and any(each.kind == "exploit" for each in found):
            sections += _question_charts(balance.line, found, show_all)
        sections += [_entries_chart(study, show_all), list(_endings(study, show_all))]
        sections += [list(_never_seen(balance, found, show_all)), list(_footer(study, show_all))]
    page = [line for lines in sections if lines for line in (*lines, Text())][:-1]
    for line in page:
        line.rstrip()
    terminal().print(Text("\n").join(page), soft_wrap=True)


def _title(words: str) -> Text:
    return plain(words, "bold")


def _wrap(words: str, line: str = "", style: str = "", indent: int = 2, bullet: str = "") -> list[Text]:
    """Wrapped here, so that a file gets the same page as a terminal."""
    console = terminal()
    text = plain(words, style) + plain(f" {line}" * bool(line), "dim")
    lines = text.wrap(console, max(min(console.width, _MAX_WIDTH) - indent - len(bullet), 20))
    starts = [bullet, *[" " * len(bullet)] * len(lines)]
    return [Text(" " * indent + start) + each for start, each in zip(starts, lines, strict=False)]


def _heading(balance: Balance) -> Iterator[Text]:
    config, seeds = balance.study.config, balance.study.baseline.tally.games
    name, seats = (
        config.pack.game.title or config.pack.name,
        f" for {config.players} players" * (config.players > 1),
    )
    bot = config.bot + " (it sees everything)" * config.sees_everything
    yield from _wrap(f"{name}: {balance.games:,} games{seats} on {seeds:,} seeds, played by {bot}", "", "bold", 0)
    if balance.stopped:
        yield plain(_STOPPED[balance.stopped], "yellow")


def _failures(study: Study, arguments: Sequence[str]) -> Iterator[Text]:
    for failure in list(failures(study))[:_MAX_LISTED]:
        yield from _wrap(failure.text, failure.line, "red" if failure.outcome == "error" else "yellow", indent=0)
        if failure.seed is not None:
            replay = ["dungeonrules", "play", *arguments, "--seed", str(failure.seed), "--bot", study.config.bot]
            replay += ["--players", str(study.config.players)] * (study.config.players > 1)
            yield plain(f"  Watch one: {for_shell(*replay)}")


def _findings(study: Study, found: list[Finding], show_all: bool) -> Iterator[Text]:
    settled = {each.question for each in found if each.kind == "dominant"}  # its chart shows how the rivals fare
    found = [
        each
        for each in found
        if show_all or each.kind in ("dominant", "decisive") or not each.question or each.question not in settled
    ]
    kinds = list(dict.fromkeys((each.kind, each.in_strategy) for each in found if each.kind != "unseen"))
    if study.deciding_metrics:
        yield _title("What stands out")
    if study.deciding_metrics and not kinds:
        yield from _wrap("Nothing, in these games. A smaller or rarer flaw would take more of them: see --games.")
    for kind, in_strategy in kinds:
        alike = [each for each in found if (each.kind, each.in_strategy) == (kind, in_strategy)]
        in_full = len(alike) if show_all else _MAX_IN_FULL if kind in ("dominant", "decisive") else 1
        for each in alike[:in_full]:
            yield from _wrap(each.text, each.line, bullet="- ", indent=0)
        if rest := alike[in_full:]:
            rows: Cells = [
                [each.label, format_effect(each.effect), plain(each.line, "dim")] for each in rest if each.effect
            ]
            yield plain(f"  {_ALSO[kind]}:")
            yield from columns(rows[:_MAX_LISTED], "<><", indent=4)
            yield from _and_more(len(rows) - _MAX_LISTED, indent=4)


def _and_more(count: int, indent: int = 2) -> list[Text]:
    return [plain(f"{'':{indent}}and {count:,} more", "dim")] if count > 0 else []


def _endings(study: Study, show_all: bool) -> Iterator[Text]:
    baseline = study.baseline
    endings = [ending for ending in baseline.tally.endings if ending.first.outcome not in UNFINISHED]
    shown = endings if show_all else endings[:_MAX_LISTED]
    if endings:
        yield _title("Where do games end?")
    for ending in shown:
        first, key = ending.first, (ending.first.outcome, ending.first.line)
        line = plain(f"  {percent(ending.games / baseline.tally.games):>4}  {first.outcome:<4}  ")
        line += plain(f"{first.line}  ", "dim") + plain("e.g. " * ending.text_varies + first.text)
        line.truncate(min(max(terminal().width, 60), _MAX_WIDTH), overflow="ellipsis")
        parts = [f"usually near action {median_low(baseline.lengths[key].elements()):,}"]
        for word, counts in (("at", ending.where), ("with", baseline.company[key]), ("after", ending.after)):
            parts += [f"{word} {common}"] if (common := _commonest(counts, ending.games)) else []
        yield line
        yield from _wrap("; ".join(parts), style="dim", indent=14)
    yield from _and_more(len(endings) - len(shown))


def _commonest(counts: Counter[str], games: int) -> str:
    return ", ".join(
        f"{name} ({percent(count / games)})" for name, count in counts.most_common(2) if count > games / 10
    )


def _never_seen(balance: Balance, found: list[Finding], show_all: bool) -> Iterator[Text]:
    never = [each for each in found if each.kind == "unseen"]
    shown = never if show_all else never[: 2 * _MAX_LISTED]
    yield _title("What is never seen?")
    yield plain(
        f"  In {balance.coverage.games:,} games with nothing left out: " + ("" if never else "everything came up.")
    )
    yield from columns([[each.label, plain(each.line, "dim")] for each in shown], "<<", indent=4)
    yield from _and_more(len(never) - len(shown), indent=4)


def _footer(study: Study, show_all: bool) -> Iterator[Text]:
    words = f"± is a 95% margin. Every figure is as {study.config.bot} plays."
    yield from _wrap(words + " --all shows every question and entry." * (not show_all), style="dim", indent=0)


_BAR_WIDTH, _NAME_WIDTH = 20, 26  # columns
_MAX_QUESTIONS, _MAX_OPTIONS, _MAX_ENTRIES = 3, 10, 8  # shown, without --all


def _short_name(words: str) -> Text:
    text = plain(words)
    text.truncate(_NAME_WIDTH, overflow="ellipsis")
    return text


def _dim(*words: str) -> list[str | Text]:
    return [plain(each, "dim") for each in words]


def _estimate_cells(metric: Metric, estimate: Estimate | None) -> list[str | Text]:
    return (
        [format_level(metric, *estimate), *_dim(format_metric_margin(metric, estimate.margin))]
        if estimate
        else ["", ""]
    )


def _bars(metric: Metric, estimates: Sequence[Estimate | None]) -> list[Text]:
    """From 0, unless no score is above that."""
    values = [each.value for each in estimates if each]
    low, high = (0, 1) if metric == "wins" or not values else (0 if max(values) > 0 else min(values), max(values))
    return [bar(max(each.value - low, 0) / ((high - low) or 1), _BAR_WIDTH) if each else Text() for each in estimates]


def _best_first(estimate: Estimate | None) -> tuple[bool, float]:
    return estimate is None, -estimate.value if estimate else 0


def _bots_chart(study: Study) -> list[Text]:
    trials, metric = bot_trials(study), study.metric
    estimates = {name: estimate_of(trial, metric) for name, trial in trials.items()}
    names = sorted(filter(estimates.get, trials), key=lambda name: _best_first(estimates[name]))
    rows: Cells = [["", *(cell for each in study.metrics for cell in _dim(each, "")), ""]]
    for name, drawn in zip(names, _bars(metric, [estimates[name] for name in names]), strict=True):
        figures = [cell for each in study.metrics for cell in _estimate_cells(each, estimate_of(trials[name], each))]
        rows.append([_short_name(name), *figures, drawn])
    return columns(rows, "<" + "><" * len(study.metrics) + "<") if study.metrics else []


def _valid_estimate(trial: Trial, metric: Metric) -> Estimate | None:
    return None if trial.fails_often or trial.stalls_often else estimate_of(trial, metric)


def _trial_cells(trial: Trial, metric: Metric) -> list[str | Text]:
    if trial.fails_often or trial.stalls_often:
        return _dim("fails" if trial.fails_often else "stalls", "")
    return _estimate_cells(metric, _valid_estimate(trial, metric))


def _question_charts(study: Study, found: Sequence[Finding], show_all: bool) -> Iterator[list[Text]]:
    """Classes and the like first; and of each sort, those with an option that stands out, then the most asked."""
    flaws = [each for each in found if each.kind in ("dominant", "decisive") and not is_the_way_to_win(each)]
    dominant = {(each.subject, each.line) for each in flaws}

    def interest(question: Question) -> tuple[bool, bool, int]:
        options = study.questions[question]
        is_settled = any((each.option.id, each.option.line) in dominant for each in options)
        return question not in study.builds, not is_settled, -max(each.usage.times for each in options)

    forced_once = [each for each, all in study.questions.items() if any(it.forced.results for it in all)]
    ranked = sorted(forced_once if study.deciding_metrics else [], key=interest)
    shown = (
        ranked
        if show_all
        else ranked[: max(min(len(study.builds), 2 * _MAX_QUESTIONS), 0 if study.strategy else _MAX_QUESTIONS)]
    )
    for index, question in enumerate(shown):
        what = "Wins" if study.metric == "wins" else "The score"
        first = [plain("Is an option always right, or never?", "bold")]
        first.append(plain(f"  {what} if it is always taken, and if never; and how often the bot takes it.", "dim"))
        if study.strategy:
            first = [
                plain(
                    f"And after {' and '.join(forced_choice.option.label for forced_choice in study.strategy)}?", "bold"
                )
            ]
        name = plain(f"  {capitalise(question_title(question))}  ") + plain(question.line, "dim")
        yield [*first * (index == 0), name, *_options_chart(study, study.questions[question], show_all)]


def _options_chart(study: Study, options: Sequence[OptionTrials], show_all: bool) -> list[Text]:
    metric, shown = study.metric, options if show_all else options[:_MAX_OPTIONS]
    always = {each: _valid_estimate(each.forced, metric) for each in shown}
    ranked = sorted(shown, key=lambda each: _best_first(always[each]))
    rows: Cells = [_dim("", "always", "", "", "never", "", "taken")]
    for each, drawn in zip(ranked, _bars(metric, [always[each] for each in ranked]), strict=True):
        cells = *_trial_cells(each.forced, metric), drawn, *_trial_cells(each.forbidden, metric)
        rows.append([_short_name(each.option.label), *cells, percent(each.usage.times_taken / each.usage.times)])
    rest = len(options) - len(shown)
    return columns(rows, "<><<><>", indent=4) + [plain(f"    and {rest} more", "dim")] * bool(rest)


def _entries_chart(study: Study, show_all: bool) -> list[Text]:
    """The surest to matter come first."""
    metric = study.metric
    effects = {entry: entry_effect(study, entry, metric) for entry in study.entries if study.deciding_metrics}
    measured = [
        entry
        for entry, effect in effects.items()
        if effect.games >= min(FIRST_BATCH, len(entry.games)) and effect.games > 1
    ]
    surest = sorted(measured, key=lambda entry: effects[entry].margin(study.z) - abs(effects[entry].value))
    news = [entry for entry in surest if not is_obvious(study, entry, effects[entry])]
    shown = sorted(surest if show_all else news[:_MAX_ENTRIES], key=lambda entry: -effects[entry].value)
    if not effects:
        return []
    most = max([abs(effects[entry].value) for entry in shown] + [study.scales[metric] / 4])
    rows: Cells = [_dim("", "in games", "worth", "", "", "")] if shown else []
    for entry in shown:
        effect, name = effects[entry], _short_name(humanise(entry.name)) + Text("*" * entry.is_replaced)
        drawn = Text() if effect.estimate.within_noise else bar(abs(effect.value) / most, _BAR_WIDTH // 2)
        drawn.stylize("red" if effect.value < 0 else "cyan")
        figures = format_effect_value(effect), *_dim(format_metric_margin(metric, effect.margin()))
        rows.append([name, percent(len(entry.games) / len(study.all_games)), *figures, drawn, *_dim(entry.line)])
    what = "points of win rate" if metric == "wins" else "score"
    notes = ["* Against whatever comes in its place."] * any(entry.is_replaced for entry in shown)
    if rest := len(surest) - len(shown):
        notes.append(f"{rest} more are under --all.")
    if rest := len(effects) - len(surest):
        notes.append(f"Not measured, for want of games or because the rules need it: {rest}.")
    return [
        plain("Which things decide games?", "bold"),
        plain(f"  What each adds in {what}, in the games where it comes up.", "dim"),
        *columns(rows, "<>><<<"),
        *(plain(f"  {note}", "dim") for note in notes),
    ]
