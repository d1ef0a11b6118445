"""The odds of a table: what it comes to in the end, and its rows at each modifier."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from dungeonrules.interpreter.engine.distributions.expressions import Odds
from dungeonrules.interpreter.engine.distributions.spreads import Spread, branch, certain, combine
from dungeonrules.interpreter.engine.execution.values import format_value
from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.language.verbs.story import Say
from dungeonrules.interpreter.model import expressions as tree
from dungeonrules.interpreter.model.expressions import Operator
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Row, Table
from dungeonrules.interpreter.model.tree import Constant, Definition, Expression, Formula, Node, Rule, Step
from dungeonrules.interpreter.model.types import STEPS
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, PackError
from dungeonrules.tools.odds.rolling import format_steps

_MOST_MODIFIERS = 201
_DEEPEST = 30


def results(odds: Odds, table: Table, within: tuple[Table, ...] = ()) -> Spread:
    """Text and other tables are followed to their end. Other steps, and circles of tables, stay as they are written."""
    inside = (*within, table)
    return branch(odds.budget, odds.final_rows(table), lambda row: _row(odds, row, inside))


def _row(odds: Odds, row: Row, within: tuple[Table, ...]) -> Spread:
    if isinstance(row.result, Formula):
        return _or_as_written(odds, row.result.tree, row.node.text)
    lines = [pair for item in row.node.as_list() for pair in item]
    steps = _as_steps(row.result.steps.steps, lines)
    gap = " " if all(steps) else "; "
    parts, has_changed = [], False
    for step, (key, value) in zip(steps, lines, strict=True):
        parts.append(_step(odds, step, key, value, within, has_changed))
        has_changed |= _may_change_the_game(step)

    def joined(*values: object) -> str:
        words = [format_value(odds.context.runtime, value, row.at) for value in values]
        odds.budget.spend(sum(map(len, words)) // 8)
        return (" " if words[0].endswith((".", "!", "?")) else gap).join(words)

    return reduce(lambda *pair: combine(odds.budget, joined, pair, 20), parts or [certain(format_steps(row.node))])


def _as_steps(steps: Sequence[Step], lines: list[tuple[YamlNode, YamlNode]]) -> list[Say | RollRow | None]:
    """For each line, its step if that is one that odds follow."""
    followed = {step.at: step for step in steps if isinstance(step, Say | RollRow)}
    return [followed.get(key.at) or followed.get(value.at_offset(0)) for key, value in lines]


def _may_change_the_game(step: Say | RollRow | None) -> bool:
    return step is None or (isinstance(step, RollRow) and step.table.type == STEPS)


def _step(
    odds: Odds, step: Say | RollRow | None, key: YamlNode, value: YamlNode, within: tuple[Table, ...], has_changed: bool
) -> Spread:
    """After a step that may have changed the game, what a new game would say is no longer what comes up."""
    if isinstance(step, RollRow):
        endless = step.table in within or len(within) > _DEEPEST
        if endless or (has_changed and _reads_the_game(odds, step.table)):
            return certain(f"(roll: {step.table.name})")
        return results(odds, step.table, within)
    if isinstance(step, Say):
        if has_changed and _reads_the_game(odds, step):
            return certain(value.text)
        return _or_as_written(odds, step.values[0], value.text)
    return certain(f"{key.text}: {format_steps(value)}".removesuffix(": "))


def _reads_the_game(odds: Odds, start: Node | Definition) -> bool:
    def onward(each: Node | Definition) -> list[Node | Definition]:
        odds.budget.spend(5)
        match each:
            case Table(roll=roll, rows=rows):
                return [*([roll] if roll else []), *(row.result for row in rows)]
            case Formula(tree=body) | Rule(steps=body):
                return [body]
            case Node():
                callee = each.callee()
                return [*each.children(), *([callee] if callee else [])]
        return []

    return any(isinstance(each, tree.Local | tree.BuiltinName | tree.Read) for each in breadth_first([start], onward))


def _or_as_written(odds: Odds, expression: Expression, written: str) -> Spread:
    if any(isinstance(part, tree.Local) and not part.variable.is_parameter for part in expression.walk()):
        return certain(written)
    try:
        return odds.of_formula(Formula("", expression.at).define(expression))
    except PackError as error:
        if error.problems[0].code not in (Code.NO_ODDS, Code.NO_VALUE):
            raise
        return certain(written)


class ByModifier(NamedTuple):
    source: str  # the part of the roll that varies in play, such as `progress`
    now: int
    rows: dict[int, dict[Row, Fraction]]


def by_modifier(odds: Odds, table: Table) -> ByModifier | None:
    """For a roll such as `1d6 + progress`: the rows at each modifier that the table covers and that changes them."""
    dice, now, varying = certain(0), Fraction(0), []
    for sign, term in _terms(table.roll.tree, 1) if table.roll else ():
        spread = combine(odds.budget, lambda value: sign * value, [odds.of(term, {})])  # noqa: B023 - called at once
        if len(spread.weights) > 1 or isinstance(term, Constant):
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
            if error.problems[0].code != Code.GAP:
                return None
    source = " ".join(f"{'+' if sign > 0 else '-'} {term.source}" for sign, term in varying).removeprefix("+ ")
    return ByModifier(source, int(now), rows) if len(rows) > 1 else None


def _terms(sum_: Expression, sign: int) -> Iterator[tuple[int, Expression]]:
    if isinstance(sum_, tree.Operation) and sum_.operator in (Operator.ADD, Operator.SUBTRACT):
        yield from _terms(sum_.parts[0], sign)
        yield from _terms(sum_.parts[1], sign if sum_.operator is Operator.ADD else -sign)
    else:
        yield sign, sum_


def _bounds(odds: Odds, varying: list[tuple[int, Expression]]) -> list[Number | float]:
    """A modifier that is one of the player's stats keeps within that stat's `min` and `max`."""
    (sign, term), stats = varying[0], odds.context.runtime.pack.game.player.kind.stats
    stat = stats.get(term.source) if len(varying) == 1 else None
    low = stat.low.constant if stat and stat.low and stat.low.is_constant else -math.inf
    high = stat.high.constant if stat and stat.high and stat.high.is_constant else math.inf
    return sorted([sign * low, sign * high])
