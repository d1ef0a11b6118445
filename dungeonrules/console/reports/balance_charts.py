"""The charts of `balance`: bots, the rivals of a question, and entries, each side by side."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from dungeonrules.console.reports.charts import Cells, bar, columns, plain
from dungeonrules.text import capitalise, humanise
from dungeonrules.tools.playtest.balance.findings import Finding, is_the_way_to_win
from dungeonrules.tools.playtest.balance.options import Question
from dungeonrules.tools.playtest.balance.skill import all_bots, standing
from dungeonrules.tools.playtest.balance.study import FIRST_LOOK, Contender, Study
from dungeonrules.tools.playtest.balance.trials import Measure, Trial
from dungeonrules.tools.playtest.balance.verdicts import is_the_game, worth
from dungeonrules.tools.playtest.balance.wording import heading, level, percent, plus_or_minus, signed
from dungeonrules.tools.playtest.simulation.estimates import Estimate

_BAR, _NAME = 20, 26  # columns
_QUESTIONS, _OPTIONS, _ENTRIES = 3, 10, 8  # shown, without --all


def _name(words: str) -> Text:
    text = plain(words)
    text.truncate(_NAME, overflow="ellipsis")
    return text


def _dim(*words: str) -> list[str | Text]:
    return [plain(each, "dim") for each in words]


def _figure(measure: Measure, estimate: Estimate | None) -> list[str | Text]:
    return [level(measure, *estimate), *_dim(plus_or_minus(measure, estimate.margin))] if estimate else ["", ""]


def _bars(measure: Measure, estimates: Sequence[Estimate | None]) -> list[Text]:
    """From 0, unless no score is above that."""
    values = [each.value for each in estimates if each]
    low, high = (0, 1) if measure == "wins" or not values else (0 if max(values) > 0 else min(values), max(values))
    return [bar(max(each.value - low, 0) / ((high - low) or 1), _BAR) if each else Text() for each in estimates]


def _best_first(estimate: Estimate | None) -> tuple[bool, float]:
    return estimate is None, -estimate.value if estimate else 0


def bots(study: Study) -> list[Text]:
    trials, measure = all_bots(study), study.measure
    estimates = {name: standing(trial, measure) for name, trial in trials.items()}
    names = sorted(filter(estimates.get, trials), key=lambda name: _best_first(estimates[name]))
    rows: Cells = [["", *(cell for each in study.measures for cell in _dim(each, "")), ""]]
    for name, drawn in zip(names, _bars(measure, [estimates[name] for name in names]), strict=True):
        figures = [cell for each in study.measures for cell in _figure(each, standing(trials[name], each))]
        rows.append([_name(name), *figures, drawn])
    return columns(rows, "<" + "><" * len(study.measures) + "<") if study.measures else []


def _shown(trial: Trial, measure: Measure) -> Estimate | None:
    return None if trial.fails or trial.is_endless else standing(trial, measure)


def _cells(trial: Trial, measure: Measure) -> list[str | Text]:
    if trial.fails or trial.is_endless:
        return _dim("fails" if trial.fails else "stalls", "")
    return _figure(measure, _shown(trial, measure))


def questions(study: Study, found: Sequence[Finding], everything: bool) -> Iterator[list[Text]]:
    """Classes and the like first; and of each sort, those with an option that stands out, then the most asked."""
    flaws = [each for each in found if each.kind in ("dominant", "decisive") and not is_the_way_to_win(each)]
    dominant = {(each.subject, each.line) for each in flaws}

    def interest(question: Question) -> tuple[bool, bool, int]:
        contenders = study.questions[question]
        is_settled = any((each.option.id, each.option.line) in dominant for each in contenders)
        return question not in study.builds, not is_settled, -max(each.use.times for each in contenders)

    tried = [each for each, all in study.questions.items() if any(it.forced.results for it in all)]
    ranked = sorted(tried if study.judged_by else [], key=interest)
    shown = (
        ranked
        if everything
        else ranked[: max(min(len(study.builds), 2 * _QUESTIONS), 0 if study.habits else _QUESTIONS)]
    )
    for index, question in enumerate(shown):
        what = "Wins" if study.measure == "wins" else "The score"
        first = [plain("Is an option always right, or never?", "bold")]
        first.append(plain(f"  {what} if it is always taken, and if never; and how often the bot takes it.", "dim"))
        if study.habits:
            first = [plain(f"And after {' and '.join(habit.option.label for habit in study.habits)}?", "bold")]
        name = plain(f"  {capitalise(heading(question))}  ") + plain(question.line, "dim")
        yield [*first * (index == 0), name, *_rivals(study, study.questions[question], everything)]


def _rivals(study: Study, contenders: Sequence[Contender], everything: bool) -> list[Text]:
    measure, shown = study.measure, contenders if everything else contenders[:_OPTIONS]
    always = {each: _shown(each.forced, measure) for each in shown}
    ranked = sorted(shown, key=lambda each: _best_first(always[each]))
    rows: Cells = [_dim("", "always", "", "", "never", "", "taken")]
    for each, drawn in zip(ranked, _bars(measure, [always[each] for each in ranked]), strict=True):
        cells = *_cells(each.forced, measure), drawn, *_cells(each.forbidden, measure)
        rows.append([_name(each.option.label), *cells, percent(each.use.times_taken / each.use.times)])
    rest = len(contenders) - len(shown)
    return columns(rows, "<><<><>", indent=4) + [plain(f"    and {rest} more", "dim")] * bool(rest)


def entries(study: Study, everything: bool) -> list[Text]:
    """The surest to matter come first."""
    measure = study.measure
    gaps = {piece: worth(study, piece, measure) for piece in study.pieces if study.judged_by}
    measured = [
        piece for piece, gap in gaps.items() if gap.games >= min(FIRST_LOOK, len(piece.games)) and gap.games > 1
    ]
    surest = sorted(measured, key=lambda piece: gaps[piece].margin(study.z) - abs(gaps[piece].value))
    news = [piece for piece in surest if not is_the_game(study, piece, gaps[piece])]
    shown = sorted(surest if everything else news[:_ENTRIES], key=lambda piece: -gaps[piece].value)
    if not gaps:
        return []
    most = max([abs(gaps[piece].value) for piece in shown] + [study.spans[measure] / 4])
    rows: Cells = [_dim("", "in games", "worth", "", "", "")] if shown else []
    for piece in shown:
        gap, name = gaps[piece], _name(humanise(piece.name)) + Text("*" * piece.is_replaced)
        drawn = Text() if gap.estimate.within_noise else bar(abs(gap.value) / most, _BAR // 2)
        drawn.stylize("red" if gap.value < 0 else "cyan")
        figures = signed(gap), *_dim(plus_or_minus(measure, gap.margin()))
        rows.append([name, percent(len(piece.games) / len(study.everywhere)), *figures, drawn, *_dim(piece.line)])
    what = "points of win rate" if measure == "wins" else "score"
    notes = ["* Against whatever comes in its place."] * any(piece.is_replaced for piece in shown)
    if rest := len(surest) - len(shown):
        notes.append(f"{rest} more are under --all.")
    if rest := len(gaps) - len(surest):
        notes.append(f"Not measured, for want of games or because the rules need it: {rest}.")
    return [
        plain("Which things decide games?", "bold"),
        plain(f"  What each adds in {what}, in the games where it comes up.", "dim"),
        *columns(rows, "<>><<<"),
        *(plain(f"  {note}", "dim") for note in notes),
    ]
