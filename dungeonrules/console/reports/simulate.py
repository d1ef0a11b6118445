"""The reports of `simulate`."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from dungeonrules.console.diagnostics import report
from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, percent, plain
from dungeonrules.console.reports.practice import learning_curve, why_no_change
from dungeonrules.quoting import for_shell
from dungeonrules.tools.playtest.simulation import Simulation
from dungeonrules.tools.playtest.simulation.estimates import Estimate, Mean, wilson_interval
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.tally import OUTCOMES, UNFINISHED, Comparison, Ending, PairedMeans, Tally

_PLURALS = dict(zip(OUTCOMES, ("wins", "losses", "draws", "stalled", "errors"), strict=True))
_MAX_LISTED = 8
_NOISE = "within noise"
_STOPPED = {
    "interrupted": "Interrupted",
    "hopeless": "Too many games never finish, so this stopped",
    "killed": "A worker was killed, so this stopped",
}

PackArguments = Sequence[str]  # the words that name a version on the command line


@contextmanager
def progress_bar(games: int, doing: str = "Playing") -> Iterator[Callable[[int], None]]:
    console = terminal(stderr=True)
    parts = TextColumn(doing), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("Ctrl-C stops")
    if not console.is_terminal:
        yield lambda done: None
        return
    with Progress(*parts, console=console, transient=True) as progress:
        task = progress.add_task("", total=games)
        yield lambda done: progress.update(task, completed=done)


def print_simulation(
    simulation: Simulation, arguments: Sequence[PackArguments], rows: bool, table: Sequence[Text] = ()
) -> None:
    """A `table` of all the versions takes the place of comparing them one by one."""
    tallies = simulation.tallies
    sections = [list(_heading(simulation))]
    if simulation.games and not simulation.comparisons:
        sections += [_outcomes(tallies[0]), _averages(tallies[0]), _histogram(tallies[0]), _endings(tallies[0])]
        sections += [_table_rows(tallies[0], rows), learning_curve(tallies[0].config)]
    elif table:
        sections.append(list(table))
        for tally, words in zip(tallies[1:], arguments[1:], strict=True) if rows else ():
            sections.append([plain(for_shell(*words), "bold"), *_table_rows(tally, every=True)])
    elif simulation.games:
        for tally, comparison, words in zip(tallies[1:], simulation.comparisons, arguments[1:], strict=True):
            sides = [for_shell(*arguments[0]), for_shell(*words)]
            if tally.config.pack is tallies[0].config.pack:
                sides = [tallies[0].config.bot, tally.config.bot]
            title = plain(" → ".join(sides), "bold")
            sections.append([title, *_comparison(tallies[0], tally, comparison, brief=len(tallies) > 2)])
            sections.append(_table_rows(tally, every=True) if rows else [])
    sections += [
        section for tally, words in zip(tallies, arguments, strict=True) for section in failure_sections(tally, words)
    ]
    sections.append([plain(caveat, "yellow") for caveat in dict.fromkeys(chain(*map(Tally.caveats, tallies)))])
    terminal().print(Text("\n\n").join(Text("\n").join(lines) for lines in sections if lines), soft_wrap=True)


def _heading(simulation: Simulation) -> Iterator[Text]:
    configs, games = [tally.config for tally in simulation.tallies], simulation.games
    bots = " and ".join(dict.fromkeys(map(bot_label, configs)))
    seats = f" for {configs[-1].players} players" * (configs[-1].players > 1)
    each = " each, on the same seeds" * (len(configs) > 1)
    name = configs[-1].pack.game.title or configs[-1].pack.name
    yield plain(f"{name}: {games:,} game{'s' * (games != 1)}{seats}{each}, played by {bots}", "bold")
    if simulation.stopped:
        yield plain(f"{_STOPPED[simulation.stopped]} after {games:,} of {simulation.requested:,}.", "yellow")


def bot_label(config: Version) -> str:
    if not config.sees_everything:
        return config.bot
    why = "a search bot" if config.pack.bots[config.bot].searches else "it reads a secret"
    return f"{config.bot} ({why}: it sees everything)"


def _outcomes(tally: Tally) -> list[Text]:
    counts = {_PLURALS[name]: count for name, count in tally.outcomes.items() if count or name in ("win", "loss")}
    if tally.config.players > 1:
        counts |= {f"wins by player {seat}": count for seat, count in tally.wins_by_seat.items()}
    rows: Cells = []
    for name, count in counts.items():
        low, high = wilson_interval(count, tally.games)
        rows.append([name, f"{count:,}", percent(count / tally.games), plain(f"{low:.1%} to {high:.1%}", "dim")])
    return [Text.assemble(("Outcomes", "bold"), (", with 95% intervals", "dim")), *columns(rows, "<>><")]


def _figures(tally: Tally) -> Mapping[str, Mean]:
    """A stat called `score` is nearly always the score, and then is not shown twice. Nor is one that is always 0."""
    figures = dict(tally.metrics)
    for name, mean in tally.stats.items():
        if figures.get(name) != mean and (mean.value or mean.squares):
            figures[f"{name} (stat)" if name in figures else name] = mean
    return figures


def _is_constant(mean: Mean) -> bool:
    return mean.count > 1 and not mean.varied


def _averages(tally: Tally) -> list[Text]:
    cells = []
    for name, mean in _figures(tally).items():
        places = places_for(mean.estimate)
        margin = "never varied" if _is_constant(mean) else plus_minus(mean.estimate, places)
        cells.append([plain(name), plain(f"{mean.value:,.{places}f}"), plain(margin, "dim")])
    if not cells:
        return []
    half = (len(cells) + 1) // 2
    rows = [[*left, *right] for left, right in zip(cells[:half], [*cells[half:], [Text()] * 3], strict=False)]
    finished = tally.games - sum(tally.outcomes[outcome] for outcome in UNFINISHED)
    title = "Averages at the end" + f", of the {finished:,} that finished" * (finished < tally.games)
    return [plain(title, "bold"), *columns(rows, "<><<><"), _rare_events_note(finished)]


def _rare_events_note(games: int) -> Text:
    """By the rule of three: a chance of 3 in N fails to come up in N games one time in twenty."""
    what = f"A chance under 1 in {games // 3:,}" if games >= 6 else "Even a likely thing"
    return plain(f"  {what} may not have come up, and could move any average.", "dim")


def _histogram(tally: Tally) -> list[Text]:
    if not (bars := tally.histogram):
        return []
    most, total = max(each.games for each in bars), sum(each.games for each in bars)
    rows: Cells = [
        [f"{low:,}" + f" to {high:,}" * (high > low), percent(games / total), bar(games / most, 40)]
        for low, high, games in bars
    ]
    return [plain("Score" if tally.charted_metric == "score" else "Length, in actions", "bold"), *columns(rows, ">><")]


def _endings(tally: Tally) -> list[Text]:
    endings = [ending for ending in tally.endings if ending.first.outcome not in UNFINISHED]
    lines = [plain("What ended the games", "bold")] if endings else []
    for ending in endings:
        first = ending.first
        line = plain(f"  {percent(ending.games / tally.games):>6}  {first.outcome:<4}  ")
        line += plain(f"{first.line}  ", "dim") + plain("e.g. " * ending.text_varies + first.text)
        line.truncate(max(terminal().width, 60), overflow="ellipsis")
        lines += [line, *_circumstances(ending, indent=16)]
    return lines


def _circumstances(ending: Ending, indent: int) -> Iterator[Text]:
    for word, counts in (("at", ending.where), ("after", ending.after)):
        if counts:
            yield plain(f"{'':{indent}}{word} {_commonest(counts, ending.games)}", "dim")


def _commonest(counts: Counter[str], games: int) -> str:
    return ", ".join(f"{name} ({percent(count / games, 0)})" for name, count in counts.most_common(3))


def _table_rows(tally: Tally, every: bool) -> list[Text]:
    rows: Cells = []
    for table, counts in tally.rows.items():
        rolls, never = sum(counts.values()), [label for label, count in counts.items() if not count]
        listed = ", ".join(never[:_MAX_LISTED]) + f" and {len(never) - _MAX_LISTED} more" * (len(never) > _MAX_LISTED)
        note = "never rolled" if not rolls else f"never: {listed}" if never else ""
        rows.append([table, f"{rolls:,}", "rolls", plain(note, "yellow")])
        for label, count in counts.items() if every and rolls else ():
            rows.append([f"  {label}", f"{count:,}", percent(count / rolls), bar(count / max(counts.values()), 30)])
    hint = "" if every else " (--rows counts each row)"
    return [Text.assemble(("Tables", "bold"), (hint, "dim")), *columns(rows, "<>><")] if rows else []


def _comparison(old: Tally, new: Tally, comparison: Comparison, brief: bool) -> list[Text]:
    rows = _outcome_changes(old, new, comparison, brief)
    rows += [_figure_change(name, pair) for name, pair in comparison.metrics.items()]
    quiet = []
    for name, pair in () if brief else comparison.stats.items():
        if pair == comparison.metrics.get(name) or not (pair.difference.value or pair.difference.varied):
            continue
        if pair.difference.estimate.within_noise:
            quiet.append(name)
        else:
            rows.append(_figure_change(name, pair))
    lines = columns(rows, "<><><")
    if quiet:
        lines.append(plain(f"  Also {_NOISE}: {', '.join(quiet)}.", "dim"))
    if comparison.finished < comparison.games:
        seeds = f"{comparison.finished:,} of {comparison.games:,}"
        lines.append(plain(f"  Averages are of the seeds on which both games finished: {seeds}.", "yellow"))
    if old.config.pack is not new.config.pack and old.config.pack.digest == new.config.pack.digest:
        lines.append(plain("  These two have the same rules; any change comes from their bots.", "yellow"))
    return lines


def _outcome_changes(old: Tally, new: Tally, comparison: Comparison, brief: bool) -> Cells:
    """Wins always; another outcome if it came up, and was not how every game ended."""
    rows: Cells = []
    for outcome in OUTCOMES:
        shares = [tally.outcomes[outcome] / tally.games for tally in (old, new)]
        if outcome != "win" and shares in ([0, 0], [1, 1]):
            continue
        if brief and outcome == "loss" and old.outcomes["win"] + new.outcomes["win"]:
            continue
        points = Estimate(*(100 * part for part in comparison.of_outcome(outcome)))
        before, after = (percent(share, places_for(points)) for share in shares)
        rows.append([_PLURALS[outcome], before, "→", after, _difference(points)])
    return rows


def _figure_change(name: str, pair: PairedMeans) -> list[str | Text]:
    estimate = pair.difference.estimate
    before, after = (f"{mean.value:,.{places_for(estimate)}f}" for mean in (pair.before, pair.after))
    if not _is_constant(pair.difference):
        difference = _difference(estimate)
    elif estimate.value:
        difference = plain(f"({estimate.value:+,g} in each of these games)".replace("-", "−"), "bold")
    else:
        difference = plain("(no change in any of these games)", "dim")
    return [name, before, "→", after, difference]


def _difference(estimate: Estimate) -> Text:
    words = f"({_format_change(estimate, places_for(estimate))})"
    return plain(f"{words} {_NOISE}", "dim") if estimate.within_noise else plain(words, "bold")


def failure_sections(tally: Tally, arguments: PackArguments) -> Iterator[list[Text]]:
    config = tally.config
    if tally.gave_up:
        games = f"{tally.gave_up:,} of {tally.games:,} game{'s' * (tally.games != 1)} of {for_shell(*arguments)}"
        cause = "  A search ran out of steps. The bot then follows its `plays`, or picks at random, and may miss a win."
        yield [plain(f"The search bot {config.bot} gave up in {games}", "bold yellow"), plain(cause)]
    for ending in [ending for ending in tally.endings if ending.first.outcome in UNFINISHED][:_MAX_LISTED]:
        first, games = ending.first, f"{ending.games:,} game{'s' * (ending.games != 1)}"
        if first.problem:
            lines = [plain(f"{games} stopped with an error", "bold red"), report([first.problem])]
        else:
            limit = f"no end within {config.most_actions:,} actions, or as much work (see --max-actions)"
            lines = [plain(f"{games} stalled: {limit}", "bold yellow"), *_circumstances(ending, indent=2)]
        replay = ["dungeonrules", "play", *arguments, "--seed", str(first.seed), "--bot", config.bot]
        replay += ["--players", str(config.players)] * (config.players > 1)
        yield [*lines, plain(f"  Watch one: {for_shell(*replay)}")]


Column = list[Text]
Lines = list[Text]

_MAX_LABEL_WIDTH = 20
_MAX_CHART_WIDTH = 30
_MIN_CHART_WIDTH = 10


def sweep_table(simulation: Simulation, name: str, labels: Sequence[str]) -> Lines:
    """A row for each version, compared with the first. Later figures are left out if there is no room for them."""
    tallies, comparisons = simulation.tallies, simulation.comparisons
    figures = {"wins": [tally.outcomes["win"] / tally.games for tally in tallies]}
    groups = {"wins": _win_columns(tallies, comparisons)}
    for figure in ("score", "actions"):
        if any(figure in tally.metrics for tally in tallies):
            figures[figure] = [tally.metrics[figure].value if figure in tally.metrics else 0 for tally in tallies]
            groups[figure] = _average_columns(figure, tallies, comparisons)
    charted_metric = next((figure for figure, values in figures.items() if len(set(values)) > 1), "wins")
    table = [[plain(""), *map(_label, labels)]]
    for figure, group in groups.items():
        needed = figure == charted_metric or figure == "wins"
        table += next(part for part in (group, group[:1], []) if needed or not part or _fits([*table, *part]))
    low, high = min(0, *figures[charted_metric]), max(0, *figures[charted_metric])
    width = min(max(_spare_width(table), _MIN_CHART_WIDTH), _MAX_CHART_WIDTH)
    table.append(
        [
            plain(charted_metric, "dim"),
            *(bar((each - low) / (high - low or 1), width) for each in figures[charted_metric]),
        ]
    )
    lines = columns(zip(*table, strict=True), "<" + ">" * (len(table) - 2) + "<")
    return [plain(f"By {name}", "bold"), *lines, *_sweep_notes(simulation)]


def _label(words: str) -> Text:
    label = plain(words)
    label.truncate(_MAX_LABEL_WIDTH, overflow="ellipsis")
    return label


def _spare_width(table: list[Column]) -> int:
    return terminal().width - 2 - sum(2 + max(cell.cell_len for cell in column) for column in table)


def _fits(table: list[Column]) -> bool:
    return _spare_width(table) >= _MIN_CHART_WIDTH


def _win_columns(tallies: list[Tally], comparisons: list[Comparison]) -> list[Column]:
    shares = [plain("wins", "dim"), *(plain(percent(tally.outcomes["win"] / tally.games)) for tally in tallies)]
    if len({tally.outcomes["win"] for tally in tallies}) == 1 and tallies[0].outcomes["win"] in (0, tallies[0].games):
        return [shares]
    return [
        shares,
        _change_column(
            [Estimate(*(100 * part for part in comparison.of_outcome("win"))) for comparison in comparisons], 1
        ),
    ]


def _average_columns(figure: str, tallies: list[Tally], comparisons: list[Comparison]) -> list[Column]:
    means = [tally.metrics.get(figure) for tally in tallies]
    differences = [
        pair.difference.estimate if (pair := comparison.metrics.get(figure)) else None for comparison in comparisons
    ]
    estimates = [*filter(None, differences), *(mean.estimate for mean in means if mean)]
    places = places_for(max(estimates, key=lambda estimate: estimate.margin))
    values = [plain(f"{mean.value:,.{places}f}" if mean else "") for mean in means]
    return [[plain(figure, "dim"), *values], _change_column(differences, places)]


def _change_column(differences: Sequence[Estimate | None], places: int) -> Column:
    def cell(estimate: Estimate) -> Text:
        words = _format_change(estimate, places)
        return plain(f"{words} ", "dim") if estimate.within_noise else plain(f"{words}*", "bold")

    return [plain("change ", "dim"), Text(), *(cell(each) if each else Text() for each in differences)]


def _sweep_notes(simulation: Simulation) -> list[Text]:
    notes = [plain("  Changes are from the first row. * marks one that is more than noise.", "dim")]
    if any(comparison.finished < comparison.games for comparison in simulation.comparisons):
        notes.append(plain("  Some games did not finish. A change counts the seeds on which both did.", "yellow"))
    first, *others = simulation.tallies
    if all(map(first.has_same_results, others)):
        notes += [
            plain(f"  {words}", "yellow") for words in ("Every value played the same games.", why_no_change(first))
        ]
    return notes


def places_for(estimate: Estimate) -> int:
    """As many decimal places as the margin makes worth reading, and enough that it does not read as 0."""
    if estimate.margin >= 0.2:
        return 0 if estimate.margin >= 2 else 1
    return next((places for places in range(2, 10) if round(estimate.margin, places)), 2)


def plus_minus(estimate: Estimate, places: int) -> str:
    return f"± {estimate.margin:,.{places}f}" if math.isfinite(estimate.margin) else "± ?"


def _format_change(estimate: Estimate, places: int) -> str:
    return f"{estimate.value:+z,.{places}f} {plus_minus(estimate, places)}".replace("-", "−")
