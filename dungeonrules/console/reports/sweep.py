"""A sweep, as one table with a chart."""

from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import bar, columns, percent, plain
from dungeonrules.console.reports.margins import places_for, signed
from dungeonrules.console.reports.practice import why_no_change
from dungeonrules.tools.playtest.simulation import Simulation
from dungeonrules.tools.playtest.simulation.estimates import Estimate
from dungeonrules.tools.playtest.simulation.tally import Change, Tally

Column = list[Text]
Lines = list[Text]

_WIDEST_LABEL = 20
_WIDEST_CHART = 30
_NARROWEST_CHART = 10


def sweep_table(simulation: Simulation, name: str, labels: Sequence[str]) -> Lines:
    """A row for each version, compared with the first. Later figures are left out if there is no room for them."""
    tallies, changes = simulation.tallies, simulation.changes
    figures = {"wins": [tally.outcomes["win"] / tally.games for tally in tallies]}
    groups = {"wins": _wins(tallies, changes)}
    for figure in ("score", "actions"):
        if any(figure in tally.measures for tally in tallies):
            figures[figure] = [tally.measures[figure].value if figure in tally.measures else 0 for tally in tallies]
            groups[figure] = _average(figure, tallies, changes)
    charted = next((figure for figure, values in figures.items() if len(set(values)) > 1), "wins")
    table = [[plain(""), *map(_label, labels)]]
    for figure, group in groups.items():
        needed = figure == charted or figure == "wins"
        table += next(part for part in (group, group[:1], []) if needed or not part or _fits([*table, *part]))
    low, high = min(0, *figures[charted]), max(0, *figures[charted])
    width = min(max(_room(table), _NARROWEST_CHART), _WIDEST_CHART)
    table.append([plain(charted, "dim"), *(bar((each - low) / (high - low or 1), width) for each in figures[charted])])
    lines = columns(zip(*table, strict=True), "<" + ">" * (len(table) - 2) + "<")
    return [plain(f"By {name}", "bold"), *lines, *_notes(simulation)]


def _label(words: str) -> Text:
    label = plain(words)
    label.truncate(_WIDEST_LABEL, overflow="ellipsis")
    return label


def _room(table: list[Column]) -> int:
    return terminal().width - 2 - sum(2 + max(cell.cell_len for cell in column) for column in table)


def _fits(table: list[Column]) -> bool:
    return _room(table) >= _NARROWEST_CHART


def _wins(tallies: list[Tally], changes: list[Change]) -> list[Column]:
    shares = [plain("wins", "dim"), *(plain(percent(tally.outcomes["win"] / tally.games)) for tally in tallies)]
    if len({tally.outcomes["win"] for tally in tallies}) == 1 and tallies[0].outcomes["win"] in (0, tallies[0].games):
        return [shares]
    return [shares, _changes([Estimate(*(100 * part for part in change.of_outcome("win"))) for change in changes], 1)]


def _average(figure: str, tallies: list[Tally], changes: list[Change]) -> list[Column]:
    means = [tally.measures.get(figure) for tally in tallies]
    differences = [pair.difference.estimate if (pair := change.measures.get(figure)) else None for change in changes]
    estimates = [*filter(None, differences), *(mean.estimate for mean in means if mean)]
    places = places_for(max(estimates, key=lambda estimate: estimate.margin))
    values = [plain(f"{mean.value:,.{places}f}" if mean else "") for mean in means]
    return [[plain(figure, "dim"), *values], _changes(differences, places)]


def _changes(differences: Sequence[Estimate | None], places: int) -> Column:
    def cell(estimate: Estimate) -> Text:
        words = signed(estimate, places)
        return plain(f"{words} ", "dim") if estimate.within_noise else plain(f"{words}*", "bold")

    return [plain("change ", "dim"), Text(), *(cell(each) if each else Text() for each in differences)]


def _notes(simulation: Simulation) -> list[Text]:
    notes = [plain("  Changes are from the first row. * marks one that is more than noise.", "dim")]
    if any(change.finished < change.games for change in simulation.changes):
        notes.append(plain("  Some games did not finish. A change counts the seeds on which both did.", "yellow"))
    first, *others = simulation.tallies
    if all(map(first.went_just_like, others)):
        notes += [
            plain(f"  {words}", "yellow") for words in ("Every value played the same games.", why_no_change(first))
        ]
    return notes
