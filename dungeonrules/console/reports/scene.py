"""The report of `odds` for a rule or a fight."""

from typing import Any

from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, percent, plain
from dungeonrules.session.stakes_text import lines_of
from dungeonrules.text import capitalise, format_number, format_signed
from dungeonrules.tools.odds.scenes import Played
from dungeonrules.tools.odds.stakes import End, What

_MOST_LINES = 25


def print_scene(title: str, played: Played, bot: str, is_fight: bool, everything: bool) -> None:
    console, stakes = terminal(), played.stakes
    how = f"Sampled: each chance is within {100 * stakes.margin:.1f} points." if stakes.margin else "Exact."
    notes = [plain(f"{how} From one new game, which --stat and --given change; `{bot}` answers.", "dim")]
    if is_fight:
        mean = sum((actions or 0) * chance for actions, chance in played.results.items())
        notes.append(plain(f"It takes {mean:.1f} actions on average."))
    lines = [(chance, phrase.text) for chance, phrase in lines_of(stakes)]
    if is_fight and (chance := stakes.chance(End.GOES_ON)):
        lines.insert(0, (chance, "You come through it"))
    sections = [[plain(title, "bold"), *notes], _chart(lines, everything, console.width)]
    if not is_fight and set(played.results) != {None}:
        results = [(chance, f"Comes to {_name(value)}") for value, chance in in_order(played.results)]
        sections.insert(1, _chart(results, everything, console.width))
    for each in stakes.prospects if everything else ():
        if each.what is What.SHIFTS and len(each.chances) > 1:
            name = f"{capitalise(each.whose)} {each.name}".strip()
            amounts = [(chance, f"{name} {format_signed(by)}") for by, chance in sorted(each.chances.items())]
            sections.append(_chart(amounts, everything, console.width))
    console.print(Text("\n\n").join(Text("\n").join(lines) for lines in sections), soft_wrap=True)


def in_order(results: dict[Any, float]) -> list[tuple[Any, float]]:
    """Numbers from the lowest; then the rest."""
    numbers = [pair for pair in results.items() if not isinstance(pair[0], str | None)]
    return sorted(numbers) + sorted((pair for pair in results.items() if isinstance(pair[0], str | None)), key=str)


def _name(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else value if isinstance(value, str) else format_number(value)


def _chart(lines: list[tuple[float, str]], everything: bool, width: int) -> list[Text]:
    shown = lines if everything else lines[:_MOST_LINES]
    rows: Cells = [[percent(chance, 1), words, bar(chance, width // 5)] for chance, words in shown]
    more = [plain(f"  And {len(lines) - len(shown)} more; --all lists each.", "dim")] * (len(shown) < len(lines))
    return [*columns(rows, "><<"), *more]
