"""The report of `tune`."""

import os
from collections.abc import Iterator

from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, percent, plain
from dungeonrules.console.reports.practice import why_no_change
from dungeonrules.console.reports.simulate import PackArguments, bot_label, failure_sections, places_for, plus_minus
from dungeonrules.interpreter.loading.files import find
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import Position
from dungeonrules.quoting import for_shell
from dungeonrules.tools.playtest.simulation.tally import UNFINISHED, Tally
from dungeonrules.tools.playtest.tuning import Tuning
from dungeonrules.tools.playtest.tuning.search import mean_score, win_rate

_STOPPED = {
    "interrupted": "Interrupted, with no answer.",
    "killed": "A worker was killed, perhaps for want of memory. Try again with fewer --jobs.",
    "no score": "At one of these values no game finished, so it has no score. Try a narrower range.",
}


def print_tuning(tuning: Tuning, pack: Pack, arguments: PackArguments, was: str, why_this_bot: str) -> None:
    heading = [plain(f"{pack.game.title}: tuning {tuning.name} for {_target(tuning)}", "bold")]
    if tuning.tried:
        bot = bot_label(tuning.tried[0].config)
        heading.append(plain(f"Played by {bot}{why_this_bot}." + f" The value is now {was}." * bool(was)))
    sections = [
        heading,
        _table(tuning),
        list(_answer(tuning)),
        [plain(caveat, "yellow") for caveat in tuning_caveats(tuning)],
    ]
    unfinished = [(index, tally) for index, tally in tuning.tried.items() if _unfinished(tally)]
    if tuning.validation:
        unfinished = [(tuning.chosen, tuning.validation)]
    for index, tally in unfinished[-1:]:
        sections += failure_sections(tally, [*arguments, "--set", f"{tuning.name}={tuning.grid.value(index)}"])
    terminal().print(Text("\n\n").join(Text("\n").join(lines) for lines in sections if lines), soft_wrap=True)


def tuning_caveats(tuning: Tuning) -> list[str]:
    """About `auto`, at the value that came nearest."""
    tally = tuning.validation or (tuning.tried[tuning.chosen] if tuning.status in ("jumps", "out of reach") else None)
    return list(tally.caveats()) if tally else []


def print_outcome(tuning: Tuning, pack: Pack, written: Position | None) -> None:
    """What was done with the answer."""
    if not written:
        setting = for_shell("--set", f"{tuning.name}={tuning.value}")
        terminal().print(plain(f"Try it with {setting}, or keep it with --write.", "dim"))
        return
    file = os.path.relpath(written.file) if written.file.startswith(os.getcwd() + os.sep) else written.file
    lines = [plain(f"Written to {file}:{written.line}", "bold"), plain(f"  {written.source_line.strip()[:200]}")]
    if pack.origin.variants and written.file not in _variant_files(pack):
        lines.append(plain("That is not a variant's file, so the game without variants changes too.", "yellow"))
    if pack.origin.settings:
        lines.append(plain("What you gave with --set is not written.", "yellow"))
    terminal().print(Text("\n").join(lines))


def _variant_files(pack: Pack) -> list[str]:
    return [os.path.realpath(find(pack.origin.pack).variant(name)) for name in pack.origin.variants]


def _target(tuning: Tuning) -> str:
    metric, target = tuning.goal
    return f"{100 * target:g}% wins" if metric == "wins" else f"a score of {target:,.12g}"


def _win_cells(tally: Tally) -> tuple[str, str]:
    share, margin = win_rate(tally)
    return percent(share), f"± {100 * margin:.1f}"


def _score_cells(tally: Tally) -> tuple[str, str]:
    if not (estimate := mean_score(tally)):
        return "", ""
    places = places_for(estimate)
    return f"{estimate.value:,.{places}f}", plus_minus(estimate, places) if estimate.margin else ""


def _describe_values(tuning: Tuning, indices: tuple[int, ...]) -> str:
    shown = _win_cells if tuning.goal.metric == "wins" else _score_cells
    return " and ".join(f"{tuning.grid.value(index)} gives {shown(tuning.tried[index])[0]}" for index in indices)


def _unfinished(tally: Tally) -> int:
    return sum(tally.outcomes[outcome] for outcome in UNFINISHED)


def _table(tuning: Tuning) -> list[Text]:
    tallies = dict(sorted(tuning.tried.items()))
    charted_metric = win_rate if tuning.goal.metric == "wins" else mean_score
    values = {index: estimate.value for index, tally in tallies.items() if (estimate := charted_metric(tally))}
    low, high = min([0, *values.values()]), max([0, *values.values()])
    scored = any(map(mean_score, tallies.values()))
    rows: Cells = [[plain(word, "dim") for word in ("value", "games", "wins", "", "score" * scored, "", "")]]
    for index, tally in tallies.items():
        (won, won_margin), (points, points_margin) = _win_cells(tally), _score_cells(tally)
        chart = bar((values.get(index, low) - low) / (high - low or 1), 20)
        value = plain(tuning.grid.value(index), "bold" * (index == tuning.chosen and tuning.succeeded))
        rows.append(
            [value, f"{tally.games:,}", won, plain(won_margin, "dim"), points, plain(points_margin, "dim"), chart]
        )
    lines = columns(rows, ">>><><<")
    if unfinished := [tuning.grid.value(index) for index, tally in tallies.items() if _unfinished(tally)]:
        lines.append(plain(f"  Some games stalled or failed at {', '.join(unfinished)}.", "yellow"))
    return lines if tallies else []


def _answer(tuning: Tuning) -> Iterator[Text]:
    if not tuning.validation:
        return
    if tuning.status == "nearest":
        yield plain(f"No value is on the target: {_describe_values(tuning, tuning.bracket)}.", "yellow")
    figures = [f"wins {' '.join(_win_cells(tuning.validation))}"]
    figures += [f"score {' '.join(_score_cells(tuning.validation))}".strip()] * bool(mean_score(tuning.validation))
    yield plain(f"{'The nearest is ' * (tuning.status == 'nearest')}{tuning.name} = {tuning.value}", "bold")
    yield plain(f"  In {tuning.validation.games:,} fresh games: {', '.join(figures)}.")
    if tuning.status == "met" and not tuning.goal.residual(tuning.validation).within_noise:
        yield plain("  That is further off than in the search. More --games would come closer.", "yellow")


def explain_failure(tuning: Tuning) -> str:
    """Of a tuning that has no answer."""
    if tuning.status in _STOPPED:
        return _STOPPED[tuning.status]
    if tuning.status == "no effect":
        return f"The target is met already, but every value played the same games. {why_no_change(tuning.tried[0])}"
    if tuning.status == "jumps":
        finer = "" if tuning.grid.decimals and tuning.grid.step < 1 else ", or try smaller steps if the rules allow"
        jump = _describe_values(tuning, tuning.bracket)
        return f"The target is out of reach, in a jump: {jump}. Tune something else{finer}."
    return f"The target is out of reach: {_describe_values(tuning, (0, tuning.grid.size - 1))}. {_advice(tuning)}"


def _advice(tuning: Tuning) -> str:
    goal, last = tuning.goal, tuning.grid.size - 1
    estimates = [goal.measured(tally) for tally in tuning.tried.values()]
    best = goal.measured(tuning.tried[tuning.chosen])
    if all(abs(each.value - best.value) <= max(each.margin, best.margin) for each in estimates):
        return f"It made no clear difference. {why_no_change(tuning.tried[0])} Or try a wider range."
    if tuning.chosen in (0, last):
        return f"Try {'higher' if tuning.chosen else 'lower'} values, or tune something else."
    return f"It comes nearest inside the range, where {_describe_values(tuning, (tuning.chosen,))}."
