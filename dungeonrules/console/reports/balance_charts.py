"""The charts of `balance`: bots, the rivals of a question, and entries, each side by side."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from dungeonrules.console.reports.charts import Cells, bar, columns, plain
from dungeonrules.text import capitalise, humanise
from dungeonrules.tools.playtest.balance.findings import Finding, is_the_way_to_win
from dungeonrules.tools.playtest.balance.options import Question
from dungeonrules.tools.playtest.balance.skill import bot_trials, estimate_of
from dungeonrules.tools.playtest.balance.study import FIRST_BATCH, OptionTrials, Study
from dungeonrules.tools.playtest.balance.trials import Metric, Trial
from dungeonrules.tools.playtest.balance.verdicts import entry_effect, is_obvious
from dungeonrules.tools.playtest.balance.wording import (
    format_effect_value,
    format_level,
    format_metric_margin,
    percent,
    question_title,
)
from dungeonrules.tools.playtest.simulation.estimates import Estimate

_BAR_WIDTH, _NAME_WIDTH = 20, 26  # columns
_MAX_QUESTIONS, _MAX_OPTIONS, _MAX_ENTRIES = 3, 10, 8  # shown, without --all


def _name(words: str) -> Text:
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
        rows.append([_name(name), *figures, drawn])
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
        rows.append([_name(each.option.label), *cells, percent(each.usage.times_taken / each.usage.times)])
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
        effect, name = effects[entry], _name(humanise(entry.name)) + Text("*" * entry.is_replaced)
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
