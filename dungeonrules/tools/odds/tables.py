"""The odds of a table: what it comes to in the end, and its rows at each modifier."""

import math
import operator
from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from dungeonrules.interpreter.engine.distributions.distribution import Distribution, branch, certain, combine
from dungeonrules.interpreter.engine.distributions.expressions import Odds
from dungeonrules.interpreter.engine.execution.values import format_value
from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.language.verbs.story import Say
from dungeonrules.interpreter.model import expressions as tree
from dungeonrules.interpreter.model.expressions import Operator
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Row, Table
from dungeonrules.interpreter.model.tree import Constant, Definition, Expression, Formula, Node, Rule
from dungeonrules.interpreter.model.types import STEPS
from dungeonrules.problems import Code, PackError
from dungeonrules.tools.odds.rolling import format_step, format_steps

_MAX_NESTING = 30  # of tables that roll on other tables
_MAX_MODIFIER_DISTANCE = 100  # from the modifier in a new game


def table_results(odds: Odds, table: Table, outer_tables: tuple[Table, ...] = ()) -> Distribution:
    """Return the distribution of what a table comes to.

    Text and other tables are followed to their end. Other steps, and circles of tables, stay as they are written.
    """
    return branch(odds.budget, odds.of_final_rows(table), lambda row: _row_results(odds, row, (*outer_tables, table)))


def _row_results(odds: Odds, row: Row, tables: tuple[Table, ...]) -> Distribution:
    if isinstance(row.result, Formula):
        return _evaluate_or_quote(odds, row.result.tree, row.node.text)
    followed = {step.at: step for step in row.result.steps.steps if isinstance(step, Say | RollRow)}
    parts = []
    separator = " "
    has_changed = False  # once a step may have changed the game, a new game no longer tells what later steps say
    for key, value in (pair for item in row.node.as_list() for pair in item):
        match followed.get(key.at) or followed.get(value.at_offset(0)):
            case RollRow(table=table):
                if table in tables or len(tables) > _MAX_NESTING or (has_changed and _reads_the_game(odds, table)):
                    parts.append(certain(f"(roll: {table.name})"))
                else:
                    parts.append(table_results(odds, table, tables))
                has_changed |= table.type == STEPS
            case Say() as say if has_changed and _reads_the_game(odds, say):
                parts.append(certain(value.text))
            case Say() as say:
                parts.append(_evaluate_or_quote(odds, say.values[0], value.text))
            case _:
                parts.append(certain(format_step(key, value)))
                separator = "; "
                has_changed = True

    def join(*values: object) -> str:
        texts = [format_value(odds.context.runtime, value, row.at) for value in values]
        odds.budget.spend(sum(map(len, texts)) // 8)
        return (" " if texts[0].endswith((".", "!", "?")) else separator).join(texts)

    return reduce(lambda *pair: combine(odds.budget, join, pair, 20), parts or [certain(format_steps(row.node))])


def _reads_the_game(odds: Odds, start: Node | Definition) -> bool:
    """Return whether a step or a table, or anything that it uses, depends on the state of the game."""

    def successors(part: Node | Definition) -> list[Node | Definition]:
        odds.budget.spend(5)
        match part:
            case Table(roll=roll, rows=rows):
                return [*filter(None, [roll]), *(row.result for row in rows)]
            case Formula(tree=body) | Rule(steps=body):
                return [body]
            case Node():
                return [*part.children(), *filter(None, [part.callee()])]
        return []

    parts = breadth_first([start], successors)
    return any(isinstance(part, tree.Local | tree.BuiltinName | tree.Read) for part in parts)


def _evaluate_or_quote(odds: Odds, expression: Expression, source: str) -> Distribution:
    """Return the distribution of an expression, or else its source if it has no odds apart from its rule."""
    if any(isinstance(part, tree.Local) and not part.variable.is_parameter for part in expression.walk()):
        return certain(source)
    try:
        return odds.of_formula(Formula("", expression.at).define(expression))
    except PackError as error:
        if error.problems[0].code not in (Code.NO_ODDS, Code.NO_VALUE):
            raise
        return certain(source)


class ByModifier(NamedTuple):
    """The chances of a table's rows at each value of the modifier in a roll such as `1d6 + progress`."""

    source: str  # the part of the roll that varies in play, such as `progress`
    current: int  # its value in a new game
    rows: dict[int, dict[Row, Fraction]]


def odds_by_modifier(odds: Odds, table: Table) -> ByModifier | None:
    """Return the odds of the rows at each modifier that the table covers and that changes them, if there is one."""
    if not table.roll:
        return None
    dice = certain(0)
    current = Fraction(0)
    modifier_terms = []
    for sign, term in _signed_terms(table.roll.tree, 1):
        signed = combine(odds.budget, partial(operator.mul, sign), [odds.of(term, {})])
        if len(signed.weights) > 1 or isinstance(term, Constant):
            dice = combine(odds.budget, operator.add, [dice, signed])
        else:
            current += next(iter(signed.weights))
            modifier_terms.append((sign, term))
    edges = [edge for row in table.rows for span in row.spans for edge in span if math.isfinite(edge)]
    if not modifier_terms or not edges or any(value.denominator > 1 for value in (current, *dice.weights)):
        return None
    least, most = _modifier_bounds(odds, modifier_terms)
    low = max(min(min(edges) - max(dice.weights), current), least, current - _MAX_MODIFIER_DISTANCE)
    high = min(max(max(edges) - min(dice.weights), current), most, current + _MAX_MODIFIER_DISTANCE)
    rows = {}
    for modifier in range(math.ceil(low), math.floor(high) + 1):
        roll = Distribution({value + modifier: weight for value, weight in dice.weights.items()}, dice.total)
        try:
            rows[modifier] = dict.fromkeys(table.rows, Fraction(0)) | odds.chances(odds.of_rows(table, roll))
        except PackError as error:
            if error.problems[0].code != Code.GAP:
                return None
    source = " ".join(f"{'+' if sign > 0 else '-'} {term.source}" for sign, term in modifier_terms).removeprefix("+ ")
    return ByModifier(source, int(current), rows) if len(rows) > 1 else None


def _signed_terms(expression: Expression, sign: int) -> Iterator[tuple[int, Expression]]:
    """Yield the terms of a sum, each with 1 if it is added and −1 if it is subtracted."""
    if isinstance(expression, tree.Operation) and expression.operator in (Operator.ADD, Operator.SUBTRACT):
        yield from _signed_terms(expression.parts[0], sign)
        yield from _signed_terms(expression.parts[1], sign if expression.operator is Operator.ADD else -sign)
    else:
        yield sign, expression


def _modifier_bounds(odds: Odds, terms: list[tuple[int, Expression]]) -> list[Number | float]:
    """Return the least and the most that a modifier can be. One of the player's stats keeps to its `min` and `max`."""
    sign, term = terms[0]
    stat = odds.context.me.kind.stats.get(term.source) if len(terms) == 1 else None
    low = stat.low.constant if stat and stat.low and stat.low.is_constant else -math.inf
    high = stat.high.constant if stat and stat.high and stat.high.is_constant else math.inf
    return sorted([sign * low, sign * high])
