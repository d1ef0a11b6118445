"""The odds of a table: what it comes to in the end, and its rows at each modifier."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from dungeonrules.analysis.odds.expressions import Odds
from dungeonrules.analysis.odds.spreads import Spread, branch, certain, combine
from dungeonrules.analysis.rolling import summary
from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, VARIES, Code
from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Row, Table
from dungeonrules.language.parser import parse_text
from dungeonrules.language.things import capital
from dungeonrules.language.values import Number
from dungeonrules.problems import Fault, PackError

_MOST_MODIFIERS = 201
_DEEPEST = 30


def results(odds: Odds, table: Table, within: tuple[Table, ...] = ()) -> Spread:
    """Text and other tables are followed to their end. Other steps, and circles of tables, stay as they are written."""
    inside = (*within, table)
    return branch(odds.budget, odds.final_rows(table), lambda row: _row(odds, row, inside))


def _row(odds: Odds, row: Row, within: tuple[Table, ...]) -> Spread:
    if row.value:
        return _or_as_written(odds, row.value, row.node)
    steps = [(key.text, value) for step in row.node.listed() for key, value in step]
    gap = " " if all(verb in ("say", "roll") for verb, _ in steps) else "; "
    parts = [_step(odds, verb, value, within) for verb, value in steps] or [certain(summary(row.node))]
    run = odds.scene.run

    def joined(*values: object) -> str:
        words = [run.describe(value, row.at) for value in values]
        odds.budget.pay(sum(map(len, words)) // 8)
        return (" " if words[0].endswith((".", "!", "?")) else gap).join(words)

    return reduce(lambda *pair: combine(odds.budget, joined, pair, 20), parts)


def _step(odds: Odds, verb: str, value: Node, within: tuple[Table, ...]) -> Spread:
    table = odds.pack.tables.get(value.text) if verb == "roll" else None
    if table:
        endless = table in within or len(within) > _DEEPEST
        return certain(f"(roll: {table.name})") if endless else results(odds, table, within)
    if verb == "say":
        said = _or_as_written(odds, replace(BROKEN, tree=parse_text(value)), value)
        return combine(odds.budget, capital, [said]) if value.text.startswith("$") else said
    return certain(f"{verb}: {summary(value)}".removesuffix(": "))


def _or_as_written(odds: Odds, code: Code, node: Node) -> Spread:
    try:
        return odds.of_code(code, {})
    except PackError as error:
        if error.problems[0].code not in ("no-odds", "no-value", "unknown-name"):
            raise
        return certain(node.text)


class ByModifier(NamedTuple):
    source: str  # the part of the roll that varies in play, such as `progress`
    now: int
    rows: dict[int, dict[Row, Fraction]]


def by_modifier(odds: Odds, table: Table) -> ByModifier | None:
    """For a roll such as `1d6 + progress`: the rows at each modifier that the table covers and that changes them."""
    dice, now, varying = certain(0), Fraction(0), []
    for sign, term in _terms(table.roll.tree, 1) if table.roll else ():
        spread = combine(odds.budget, lambda value: sign * value, [odds.of(term, {})])  # noqa: B023 - called at once
        if len(spread.weights) > 1 or isinstance(term, syntax.Constant):
            dice = combine(odds.budget, lambda one, other: one + other, [dice, spread])
        else:
            now += next(iter(spread.weights))
            varying.append((sign, term))
    edges = [edge for row in table.rows for span in row.spans for edge in span if math.isfinite(edge)]
    if not varying or not edges or now.denominator > 1 or any(value.denominator > 1 for value in dice.weights):
        return None
    least, most = _bounds(odds, varying)
    low = max(min(min(edges) - max(dice.weights), now), least, now - _MOST_MODIFIERS // 2)
    high = min(max(max(edges) - min(dice.weights), now), most, now + _MOST_MODIFIERS // 2)
    rows = {}
    for modifier in range(math.ceil(low), math.floor(high) + 1):
        moved = Spread({value + modifier: weight for value, weight in dice.weights.items()}, dice.total)
        try:
            rows[modifier] = dict.fromkeys(table.rows, Fraction(0)) | odds.chances(odds.rows_for(table, moved))
        except PackError as error:
            if error.problems[0].code != Fault.GAP:
                return None
    source = " ".join(f"{'+' if sign > 0 else '-'} {term.source}" for sign, term in varying).removeprefix("+ ")
    return ByModifier(source, int(now), rows) if len(rows) > 1 else None


def _terms(tree: syntax.Tree, sign: int) -> Iterator[tuple[int, syntax.Tree]]:
    if isinstance(tree, syntax.Binary) and tree.operator in ("+", "-"):
        yield from _terms(tree.left, sign)
        yield from _terms(tree.right, sign if tree.operator == "+" else -sign)
    else:
        yield sign, tree


def _bounds(odds: Odds, varying: list[tuple[int, syntax.Tree]]) -> list[Number | float]:
    """A modifier that is one stat keeps within that stat's `min` and `max`."""
    (sign, term), stats = varying[0], odds.pack.game.player.kind.stats
    stat = stats.get(term.name) if len(varying) == 1 and isinstance(term, syntax.Name) else None
    ends = zip((stat.low, stat.high) if stat else (None, None), (-math.inf, math.inf), strict=True)
    return sorted(sign * (code.fixed if code and code.fixed is not VARIES else open_end) for code, open_end in ends)
