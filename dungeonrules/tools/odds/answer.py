"""All that `odds` has to say about one expression or table."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dungeonrules import limits
from dungeonrules.interpreter.engine.distributions.spreads import Spread, combine
from dungeonrules.interpreter.engine.execution.values import format_value
from dungeonrules.interpreter.model.pack import Pack, Table
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.tools.odds.game import Odds
from dungeonrules.tools.odds.readings import other_readings
from dungeonrules.tools.odds.tables import ByModifier, by_modifier, results


@dataclass(frozen=True)
class Answer:
    chances: dict[Any, Fraction]  # of numbers, in order; or of flags; or of text
    mean: Fraction | None
    stats: dict[str, Any]  # those that it depends on, as they were taken to be
    depth: int | None  # how often a die may explode, if any does
    by_modifier: ByModifier | None
    notes: list[str]  # on other ways to read its dice


def answer(what: Table | Formula, pack: Pack, stats: Mapping[str, Any], depth: int = limits.EXPLOSIONS) -> Answer:
    at = what.at
    odds = Odds(pack, stats, at, depth)
    spread = results(odds, what) if isinstance(what, Table) else odds.of_formula(what)
    read = odds.game.stats_read

    def plainly(value: Any) -> Any:
        return value if isinstance(value, int | Fraction) else format_value(odds.game.runtime, value, at)

    kinds, mean = set(map(type, spread.weights)), None
    if kinds <= {int, Fraction}:
        mean = _mean(odds, spread)
    elif kinds != {bool}:
        spread = combine(odds.budget, lambda value: format_value(odds.game.runtime, value, at), [spread], 10)
    modifiers = by_modifier(Odds(pack, stats, at, depth), what) if isinstance(what, Table) else None
    taken = {name: plainly(value) for name, value in read.items()}
    rolled = what.roll if isinstance(what, Table) else what
    notes = other_readings(rolled.tree) if rolled else []
    return Answer(odds.chances(spread), mean, taken, depth if odds.exploded else None, modifiers, notes)


def _mean(odds: Odds, spread: Spread) -> Fraction:
    """Results such as those of `1 / 1d10000` have a mean with a vast denominator."""
    common = 1
    for denominator in {value.denominator for value in spread.weights}:
        common = math.lcm(common, denominator)
        odds.budget.pay(1, common.bit_length() + spread.total.bit_length())
    total = sum(value.numerator * (common // value.denominator) * weight for value, weight in spread.weights.items())
    return Fraction(total, common * spread.total)
