"""The report of `tune`."""

import os
from collections.abc import Iterator

from rich.text import Text

from dungeonrules.console.lines import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, plain
from dungeonrules.console.reports.simulate import (
    WORKER_KILLED,
    Lines,
    PackArguments,
    bot_label,
    failure_sections,
    no_effect_advice,
    places_for,
    print_sections,
)
from dungeonrules.interpreter.loading.files import find
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import Position
from dungeonrules.quoting import for_shell
from dungeonrules.text import format_margin, format_percent
from dungeonrules.tools.playtest.simulation.tally import Tally
from dungeonrules.tools.playtest.tuning import Tuning
from dungeonrules.tools.playtest.tuning.search import mean_score, win_rate

_STOPPED = {
    "interrupted": "Interrupted, with no answer.",
    "killed": WORKER_KILLED,
    "no score": "At one of these values no game finished, so it has no score. Try a narrower range.",
}


def print_tuning(tuning: Tuning, pack: Pack, arguments: PackArguments, old_value: str, why_this_bot: str) -> None:
    heading = [plain(f"{pack.game.title}: tuning {tuning.name} for {_target(tuning)}", "bold")]
    if tuning.tried:
        now = f" The value is now {old_value}." if old_value else ""
        heading.append(plain(f"Played by {bot_label(tuning.tried[0].config)}{why_this_bot}.{now}"))
    caveats = [plain(caveat, "yellow") for caveat in tuning_caveats(tuning)]
    sections = [heading, _table(tuning), list(_answer(tuning)), caveats]
    if tuning.validation:
        checked = [(tuning.chosen, tuning.validation)]
    else:
        checked = [(index, tally) for index, tally in tuning.tried.items() if tally.unfinished]
    for index, tally in checked[-1:]:
        sections += failure_sections(tally, [*arguments, "--set", f"{tuning.name}={tuning.grid.value(index)}"])
    print_sections(sections)


def tuning_caveats(tuning: Tuning) -> list[str]:
    """Return the warnings about `auto`, at the value that came nearest."""
    tally = tuning.validation or (tuning.tried[tuning.chosen] if tuning.status in ("jumps", "out of reach") else None)
    return list(tally.caveats()) if tally else []


def print_outcome(tuning: Tuning, pack: Pack, written: Position | None) -> None:
    """Say where the answer was written, or else how to use it."""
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
    return format_percent(share), format_margin(100 * margin, 1)


def _score_cells(tally: Tally) -> tuple[str, str]:
    if not (estimate := mean_score(tally)):
        return "", ""
    places = places_for(estimate)
    return f"{estimate.value:,.{places}f}", format_margin(estimate.margin, places) if estimate.margin else ""


def _describe_values(tuning: Tuning, indices: tuple[int, ...]) -> str:
    shown = _win_cells if tuning.goal.metric == "wins" else _score_cells
    return " and ".join(f"{tuning.grid.value(index)} gives {shown(tuning.tried[index])[0]}" for index in indices)


def _table(tuning: Tuning) -> Lines:
    if not tuning.tried:
        return []
    tallies = dict(sorted(tuning.tried.items()))
    charted = win_rate if tuning.goal.metric == "wins" else mean_score
    values = {index: estimate.value for index, tally in tallies.items() if (estimate := charted(tally))}
    low, high = min([0, *values.values()]), max([0, *values.values()])
    score_heading = "score" if any(map(mean_score, tallies.values())) else ""
    rows: Cells = [[plain(word, "dim") for word in ("value", "games", "wins", "", score_heading, "", "")]]
    for index, tally in tallies.items():
        value = plain(tuning.grid.value(index), "bold" if index == tuning.chosen and tuning.succeeded else "")
        wins, wins_margin = _win_cells(tally)
        score, score_margin = _score_cells(tally)
        chart = bar((values.get(index, low) - low) / (high - low or 1), 20)
        rows.append(
            [value, f"{tally.games:,}", wins, plain(wins_margin, "dim"), score, plain(score_margin, "dim"), chart]
        )
    lines = columns(rows, ">>><><<")
    if unfinished := [tuning.grid.value(index) for index, tally in tallies.items() if tally.unfinished]:
        lines.append(plain(f"  Some games stalled or failed at {', '.join(unfinished)}.", "yellow"))
    return lines


def _answer(tuning: Tuning) -> Iterator[Text]:
    if not (tally := tuning.validation):
        return
    answer = f"{tuning.name} = {tuning.value}"
    if tuning.status == "nearest":
        yield plain(f"No value is on the target: {_describe_values(tuning, tuning.bracket)}.", "yellow")
        answer = f"The nearest is {answer}"
    figures = f"wins {' '.join(_win_cells(tally))}"
    if mean_score(tally):
        figures += f", score {' '.join(_score_cells(tally))}".rstrip()
    yield plain(answer, "bold")
    yield plain(f"  In {tally.games:,} fresh games: {figures}.")
    if tuning.status == "met" and not tuning.goal.residual(tally).within_noise:
        yield plain("  That is further off than in the search. More --games would come closer.", "yellow")


def explain_failure(tuning: Tuning) -> str:
    """Return why a tuning has no answer, and what to try."""
    if tuning.status in _STOPPED:
        return _STOPPED[tuning.status]
    if tuning.status == "no effect":
        advice = no_effect_advice(tuning.tried[0].config)
        return f"The target is met already, but every value played the same games. {advice}"
    if tuning.status == "jumps":
        finer = "" if tuning.grid.decimals and tuning.grid.step < 1 else ", or try smaller steps if the rules allow"
        jump = _describe_values(tuning, tuning.bracket)
        return f"The target is out of reach, in a jump: {jump}. Tune something else{finer}."
    return f"The target is out of reach: {_describe_values(tuning, (0, tuning.grid.size - 1))}. {_advice(tuning)}"


def _advice(tuning: Tuning) -> str:
    goal = tuning.goal
    estimates = [goal.measured(tally) for tally in tuning.tried.values()]
    best = goal.measured(tuning.tried[tuning.chosen])
    if all(abs(each.value - best.value) <= max(each.margin, best.margin) for each in estimates):
        return f"It made no clear difference. {no_effect_advice(tuning.tried[0].config)} Or try a wider range."
    if tuning.chosen in (0, tuning.grid.size - 1):
        return f"Try {'higher' if tuning.chosen else 'lower'} values, or tune something else."
    return f"It comes nearest inside the range, where {_describe_values(tuning, (tuning.chosen,))}."
