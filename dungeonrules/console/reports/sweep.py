"""A sweep, as one table with a chart."""

from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import bar, columns, percent, plain
from dungeonrules.console.reports.margins import _format_change, places_for
from dungeonrules.console.reports.practice import why_no_change
from dungeonrules.tools.playtest.simulation import Simulation
from dungeonrules.tools.playtest.simulation.estimates import Estimate
from dungeonrules.tools.playtest.simulation.tally import Comparison, Tally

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
