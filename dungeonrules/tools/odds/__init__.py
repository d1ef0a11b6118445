"""Exact chances, worked out from distributions and never by listing every roll.

Stats are the first player's in one new game, but for those in `stats`. Whatever is too large, or has no exact answer,
raises `PackError`.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from dungeonrules.interpreter.model.pack import Pack, Row, Table
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.tools.odds.exact import Odds

__all__ = ["Odds", "distribution", "row_chances"]


def distribution(
    formula: Formula, pack: Pack, stats: Mapping[str, Any] | None = None, this: Thing | None = None
) -> dict[Any, Fraction]:
    """The chance of each value; numbers come in order. Give `this` for a field or stat of an entry."""
    odds = Odds(pack, stats, formula.at)
    return odds.chances(odds.of_formula(formula, *([this] if this else [])))


def row_chances(table: Table, pack: Pack, stats: Mapping[str, Any] | None = None) -> dict[Row, Fraction]:
    """Every row, in order; one that cannot come up has 0."""
    odds = Odds(pack, stats, table.at)
    return dict.fromkeys(table.rows, Fraction(0)) | odds.chances(odds.of_rows(table))
