"""The report of `odds`."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any

from rich.text import Text

from dungeonrules import limits
from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, percent, plain
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.session.stakes_text import lines_of
from dungeonrules.text import capitalise, format_number, format_signed
from dungeonrules.tools.odds.exact import ExactOdds
from dungeonrules.tools.odds.scenarios import ScenarioOdds
from dungeonrules.tools.odds.stakes import ChangeType, End
from dungeonrules.tools.odds.tables import ByModifier

_MOST_LINES = 40
_TAIL = 1 / 2000  # in a long chart, the results at each end that come to less than this share one line
_LONGEST_FRACTION = 15


def print_odds(title: str, answer: ExactOdds, everything: bool) -> None:
    console = terminal()
    heading = plain(title, "bold")
    if answer.mean is not None:
        exact = f" ({answer.mean})" if 10**6 % answer.mean.denominator and _short(answer.mean) else ""
        heading.append(f": mean {_decimal(answer.mean)}{exact}", "not bold")
    chart = _words if answer.mean is None else _numbers
    sections = [[heading, *_notes(answer)], chart(answer.chances, everything, console.width)]
    if answer.by_modifier:
        sections.append(_modifiers(answer.by_modifier, console.width))
    console.print(Text("\n\n").join(Text("\n").join(lines) for lines in sections), soft_wrap=True)


def _decimal(number: Number) -> str:
    return f"{float(number):,.4f}".rstrip("0").removesuffix(".")


def _short(chance: Fraction) -> bool:
    return len(str(chance)) <= _LONGEST_FRACTION


def _name(value: Any) -> str:
    return (
        ("no", "yes")[value] if isinstance(value, bool) else value if isinstance(value, str) else format_number(value)
    )


def _notes(answer: ExactOdds) -> Iterator[Text]:
    if answer.stats:
        stats = ", ".join(f"{name} = {_name(value)}" for name, value in answer.stats.items())
        yield plain(f"With {stats}. Stats are from one new game; --stat sets one.", "dim")
    if answer.depth is not None:
        in_play = "as in play" if answer.depth == limits.EXPLOSIONS else f"where play allows {limits.EXPLOSIONS}"
        yield plain(f"Dice explode to a depth of {answer.depth}, {in_play}.", "dim")
    yield from (plain(note, "yellow") for note in answer.notes)


def _numbers(chances: dict[Number, Fraction], everything: bool, width: int) -> list[Text]:
    groups = [[value] for value in chances] if everything or len(chances) <= _MOST_LINES else _grouped(chances)
    shares = [sum((chances[value] for value in group), Fraction(0)) for group in groups]
    at_least, most = list(accumulate(reversed(shares)))[::-1], max(shares)
    exact = everything or all(map(_short, shares))
    rows: Cells = [[plain(word, "dim") for word in ("", "chance", "exactly" * exact, "at least", "")]]
    for group, share, above in zip(groups, shares, at_least, strict=True):
        label = _name(group[0]) + f" to {_name(group[-1])}" * (len(group) > 1)
        rows.append([label, percent(share, 2), str(share) * exact, percent(above, 2), bar(share / most, width // 3)])
    grouped = [plain("  Results are grouped; --all lists each.", "dim")] * (len(groups) < len(chances))
    return [*columns(rows, ">>>><"), *grouped]


def _grouped(chances: dict[Number, Fraction]) -> list[list[Number]]:
    values, running = list(chances), list(accumulate(map(float, chances.values())))
    first = next(index for index, share in enumerate(running) if share >= _TAIL)
    last = next(index for index, share in enumerate(running) if share > 1 - _TAIL) + 1
    middle = values[first:last]
    if len(middle) <= _MOST_LINES:
        groups = [[value] for value in middle]
    else:
        steps = (figure * Fraction(10) ** power for power in range(-40, 40) for figure in (1, 2, 5))
        step = next(step for step in steps if middle[-1] - middle[0] < step * (_MOST_LINES // 2))
        groups = [list(group) for _, group in groupby(middle, lambda value: math.ceil(value / step))]
    return [group for group in (values[:first], *groups, values[last:]) if group]


def _words(chances: dict[Any, Fraction], everything: bool, width: int) -> list[Text]:
    listed = list(chances.items())
    if not everything and len(listed) > 100:
        listed = sorted(listed, key=lambda pair: -pair[1])[:_MOST_LINES]
    most, exact = max(chances.values()), everything or all(_short(share) for _, share in listed)
    rows: Cells = [
        [percent(share, 2), str(share) * exact, bar(share / most, 12), _name(value)] for value, share in listed
    ]
    lines = columns(rows, ">><<")
    for line in lines if terminal().is_terminal and not everything else ():
        line.truncate(width, overflow="ellipsis")
    if rest := len(chances) - len(listed):
        lines.append(plain(f"  And {rest:,} more, none of them likelier; --all lists each.", "dim"))
    return lines


def _modifiers(table: ByModifier, width: int) -> list[Text]:
    labels = list(next(iter(table.rows.values())))
    room = max(3, (width - 4 - max(len(row.label) for row in labels)) // 6)
    step = math.ceil(len(table.rows) / room)
    shown = [modifier for modifier in table.rows if (modifier - table.now) % step == 0]
    rows: Cells = [["", *(plain(f"{each:+}", "bold" if each == table.now else "dim") for each in shown)]]
    for row in labels:
        shares = (table.rows[modifier][row] for modifier in shown)
        rows.append([row.label, *(percent(share, 0) if share else plain("·", "dim") for share in shares)])
    return [plain(f"Each row, by {table.source}", "bold"), *columns(rows, "<" + ">" * len(shown))]


_MAX_SCENARIO_LINES = 25


def print_scene(title: str, played: ScenarioOdds, bot: str, is_fight: bool, everything: bool) -> None:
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
        results = [(chance, f"Comes to {_result_name(value)}") for value, chance in in_order(played.results)]
        sections.insert(1, _chart(results, everything, console.width))
    for each in stakes.changes if everything else ():
        if each.what is ChangeType.NUMBER and len(each.chances) > 1:
            name = f"{capitalise(each.owner)} {each.name}".strip()
            amounts = [(chance, f"{name} {format_signed(by)}") for by, chance in sorted(each.chances.items())]
            sections.append(_chart(amounts, everything, console.width))
    console.print(Text("\n\n").join(Text("\n").join(lines) for lines in sections), soft_wrap=True)


def in_order(results: dict[Any, float]) -> list[tuple[Any, float]]:
    """Numbers from the lowest; then the rest."""
    numbers = [pair for pair in results.items() if not isinstance(pair[0], str | None)]
    return sorted(numbers) + sorted((pair for pair in results.items() if isinstance(pair[0], str | None)), key=str)


def _result_name(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else value if isinstance(value, str) else format_number(value)


def _chart(lines: list[tuple[float, str]], everything: bool, width: int) -> list[Text]:
    shown = lines if everything else lines[:_MAX_SCENARIO_LINES]
    rows: Cells = [[percent(chance, 1), words, bar(chance, width // 5)] for chance, words in shown]
    more = [plain(f"  And {len(lines) - len(shown)} more; --all lists each.", "dim")] * (len(shown) < len(lines))
    return [*columns(rows, "><<"), *more]
