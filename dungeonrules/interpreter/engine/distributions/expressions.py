"""The distribution of an expression, from those of its parts."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import permutations
from typing import Any, Protocol

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.distributions.spreads import (
    Budget,
    Spread,
    branch,
    certain,
    combine,
    compare,
    dice_faces,
    dice_total,
)
from dungeonrules.interpreter.engine.execution.values import check_type, read_member
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.language.functions.lists import candidates
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.model import expressions as tree
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.expressions import (
    ORDERINGS,
    SHORT_CIRCUITS,
    By,
    ChanceOf,
    Function,
    Local,
    Operator,
)
from dungeonrules.interpreter.model.numbers import Number, require_integer
from dungeonrules.interpreter.model.pack import Row, Table
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression, Formula, Variable
from dungeonrules.problems import Code, PackError, pack_error

Locals = Mapping[Variable, Any]
FormulaCache = dict[Hashable, Formula]  # parts of expressions, each made to stand alone


class EvalContext(Protocol):
    budget: Budget

    @property
    def runtime(self) -> Runtime: ...

    @property
    def me(self) -> Thing: ...

    def value(self, expression: Expression, names: Locals, given: Mapping[Expression, Any]) -> Any:
        """Of an expression that rolls nothing, once the parts in `given` have come to those values."""


def evaluate_compiled(
    runtime: Runtime,
    me: Thing,
    pieces: FormulaCache,
    expression: Expression,
    names: Locals,
    given: Mapping[Expression, Any],
) -> Any:
    key = expression, tuple(names), tuple(given)
    if key not in pieces:
        pieces[key] = _standing_alone(*key)
    own = [value for variable, value in names.items() if not variable.in_frame]
    frame = {variable.name: value for variable, value in names.items() if variable.in_frame}
    value = pieces[key].run(runtime, me, *own, *given.values(), frame)
    return (tuple(value[0]), value[1]) if isinstance(expression, By) else value


def _standing_alone(expression: Expression, names: tuple[Variable, ...], given: tuple[Expression, ...]) -> Formula:
    standing_in = {part: Variable(part.source, is_parameter=True) for part in given}

    def stand_in(part: Expression) -> Expression:
        return Local(part.at, part.source, part.type, variable=standing_in[part]) if part in standing_in else part

    whole = replace(expression, parts=tuple(map(stand_in, expression.parts)), roll_heading=None)
    return Formula("", expression.at, (*names, *standing_in.values()), takes_frame=True).define(whole)


_SUMS = {Operator.ADD: operator.add, Operator.SUBTRACT: operator.sub}
_EXTREMES: dict[str, Callable[..., Any]] = {"min": min, "max": max}


class Odds:
    """One question's worth of work. Every die in an expression is rolled apart, so its parts are independent."""

    def __init__(self, context: EvalContext, depth: int = limits.EXPLOSIONS) -> None:
        self.context = context
        self.budget = context.budget
        self.depth = depth  # how often a die may explode
        self.exploded = False  # some die does, so `depth` has a part in the answer
        self._known: dict[object, Spread | None] = {}  # None while it is being worked out

    def chances(self, spread: Spread) -> dict[Any, Fraction]:
        self.budget.spend(15 * len(spread.weights), spread.total.bit_length())
        values = list(spread.weights)
        if set(map(type, values)) <= {int, Fraction}:
            values.sort(key=lambda value: (float(value), value))
        return {value: Fraction(spread.weights[value], spread.total) for value in values}

    def of_formula(self, formula: Formula, *arguments: Any) -> Spread:
        """An entry's field or stat takes `this`."""
        if formula.is_constant:
            return certain(formula.constant)
        key = formula, arguments, *map(type, arguments)
        if key not in self._known:
            self._known[key] = None
            try:
                self._known[key] = self.of(formula.tree, dict(zip(formula.parameters, arguments, strict=True)))
            except RecursionError:
                raise _no_odds(formula.tree, "It goes too deep.") from None
            finally:
                if self._known[key] is None:
                    del self._known[key]
        if (known := self._known[key]) is None:
            raise _no_odds(formula.tree, "It uses itself, so there is no end to its results.")
        return known

    def of_rows(self, table: Table) -> Spread:
        if table.roll is None:
            fix = f"Give it a `roll:`, or look a number up with `{table.name}(…)`."
            raise pack_error(table.at, Code.NOT_ROLLABLE, f"The table `{table.name}` does not say what to roll.", fix)
        return self.rows_for(table, self.of_formula(table.roll))

    def rows_for(self, table: Table, numbers: Spread) -> Spread:
        at = table.roll.tree.at if table.roll else table.at
        self.budget.spend(len(table.rows))
        found = combine(
            self.budget,
            lambda number: table.row_for(require_integer(number, at), at),
            [numbers],
            costs.ODDS_TABLE_LOOKUP,
        )
        return Spread({row: found.weights[row] for row in table.rows if row in found.weights}, found.total)

    def final_rows(self, table: Table) -> Spread:
        """A row that says only "roll again" shares its chance among the others."""
        rows = self.of_rows(table)
        final = {row: weight for row, weight in rows.weights.items() if not _rolls_again(table, row)}
        return Spread(final, sum(final.values())) if final else rows

    def of(self, expression: Expression, names: Locals) -> Spread:
        self.budget.spend(10)
        if expression.is_constant:
            return certain(expression.constant)
        if not expression.rolls:
            return certain(self.context.value(expression, names, {}))
        spread = self._by_chance(expression, names)
        for value in spread.weights if expression.runtime_check else ():
            check_type(self.context.runtime, value, expression)
        return spread

    def _by_chance(self, expression: Expression, names: Locals) -> Spread:
        budget = self.budget

        def of_parts() -> list[Spread]:
            return [self.of(part, names) for part in expression.parts]

        match expression:
            case tree.Roll():
                return self._roll(expression, names, dice_total)
            case tree.Faces(parts=(tree.Roll() as roll,)):
                return self._roll(roll, names, dice_faces)
            case tree.Operation(operator=sign) if sign in _SUMS:
                return combine(budget, _SUMS[sign], of_parts())
            case tree.Operation(operator=sign) if sign in ORDERINGS:
                return compare(budget, sign.value, *of_parts())
            case tree.Operation(operator=sign) if sign in SHORT_CIRCUITS:
                return self._short_circuit(expression, names)
            case tree.Conditional(parts=(condition, then, otherwise)):
                holds = combine(budget, bool, [self.of(condition, names)])
                return branch(budget, holds, lambda flag: self.of(then if flag else otherwise, names))
            case tree.Read(parts=(owner,)):
                return branch(budget, self.of(owner, names), lambda thing: self._read(thing, expression))
            case tree.FormulaCall(formula=formula):
                return branch(budget, self._together(of_parts()), lambda values: self.of_formula(formula, *values))
            case tree.TableRoll(table=table):
                return self._values(self.final_rows(table))
            case tree.TableLookup(table=table):
                return self._values(
                    combine(budget, lambda key: table.row_for(key, expression.at), of_parts(), costs.ODDS_TABLE_LOOKUP)
                )
            case tree.Call() if _is_shuffle(expression):
                return branch(budget, of_parts()[0], self._orders)
            case tree.Call(function=Function(name="first"), parts=(tree.Call() as pile,)) if _is_shuffle(pile):
                return branch(budget, self.of(pile.parts[0], names), _one_of)
            case tree.Call(function=Function(name="count"), parts=(tree.Where(parts=(tree.Faces(), _)) as where,)):
                return self._passing_dice(expression, where, names)
            case tree.Call(function=function) if function.rolls:
                return branch(budget, self._together(of_parts()), lambda values: self._any(values, expression))
            case tree.Call(function=function) if function.name in _EXTREMES:
                return reduce(lambda *pair: combine(budget, _EXTREMES[function.name], pair, 2), of_parts())
            case tree.Call(parts=(tree.Where() as where,)) if _counts_successes(expression, where):
                return branch(budget, self.of(where.parts[0], names), lambda items: self._passing(where, items, names))
            case tree.Comprehension(parts=(items, measure)) if measure.rolls:
                return branch(budget, self.of(items, names), lambda listed: self._each(expression, listed, names))
        return self._applied(expression, names)

    def _together(self, parts: list[Spread]) -> Spread:
        return combine(self.budget, lambda *values: values, parts, 30)

    def _orders(self, items: tuple[Any, ...]) -> Spread:
        orders = math.factorial(min(len(items), 20))
        self.budget.spend(10 * orders, outcomes=orders)
        return Spread(Counter(permutations(items)), orders)

    def _roll(self, roll: tree.Roll, names: Locals, of_pool: Callable[[Budget, Dice, int], Spread]) -> Spread:
        self.exploded |= roll.dice.explodes
        if not roll.parts:
            return of_pool(self.budget, roll.dice, self.depth)

        def so_many(count: Any) -> Spread:
            return of_pool(self.budget, roll.dice.times(require_integer(count, roll.at), roll.at), self.depth)

        return branch(self.budget, self.of(roll.parts[0], names), so_many)

    def _short_circuit(self, operation: tree.Operation, names: Locals) -> Spread:
        left, right = operation.parts

        def result(spread: Spread) -> Spread:
            return spread if operation.operator is Operator.COALESCE else combine(self.budget, bool, [spread])

        def after(first: Any) -> Spread:
            settles_it = bool(first) is (operation.operator is not Operator.AND)
            return result(certain(first) if settles_it else self.of(right, names))

        return branch(self.budget, self.of(left, names), after)

    def _values(self, rows: Spread) -> Spread:
        return branch(self.budget, rows, lambda row: self.of_formula(row.result))

    def _read(self, thing: Any, member: tree.Read) -> Spread:
        if isinstance(thing, Thing) and member.name != "name" and member.name in thing.entry.fields:
            return self.of_formula(thing.entry.fields[member.name], thing)
        return certain(read_member(self.context.runtime, self.context.me, thing, member.name, member.name_at))

    def _any(self, values: tuple[Any, ...], call: Expression) -> Spread:
        items, weights = candidates(self.context.runtime, call.at, values)
        self.budget.spend(10 * len(items))
        self.budget.reject_mixed_types(items)
        if any(isinstance(item, Thing) and item is item.entry and item.entry.fields["found"].rolls for item in items):
            raise _no_odds(call, "It rolls for the weight of an entry.")
        shares: dict[Any, Number] = defaultdict(int)
        for item, weight in zip(items, weights, strict=True):
            shares[item] += weight
        scale = math.lcm(*(share.denominator for share in shares.values()))
        whole_shares = {item: int(share * scale) for item, share in shares.items() if share}
        return Spread(whole_shares, sum(whole_shares.values())) if whole_shares else certain(None)

    def _each(self, each: tree.Comprehension, items: tuple[Any, ...], names: Locals) -> Spread:
        """What might roll for some item may turn out certain for all of these."""
        measures: list[Any] = []
        for item in items:
            spread = self.of(each.parts[1], {**names, each.it: item})
            if len(spread.weights) > 1:
                raise _no_odds(each, "It rolls once for each item of a list.")
            measures += spread.weights
        if isinstance(each, tree.By):
            return certain((tuple(measures), items))
        return certain(tuple(item for item, passes in zip(items, measures, strict=True) if passes))

    def _passing(self, where: tree.Where, items: tuple[Any, ...], names: Locals) -> Spread:
        """How many items pass, when each is rolled for."""
        count = certain(0)
        for item in items:
            test = self.of(where.parts[1], {**names, where.it: item})
            count = combine(self.budget, lambda so_far, passes: so_far + bool(passes), [count, test])
        return count

    def _passing_dice(self, call: Expression, where: tree.Where, names: Locals) -> Spread:
        """Die by die, where none has a say in another: ten dice make too many hands to list."""
        roll, budget = where.parts[0].parts[0], self.budget
        if not isinstance(roll, tree.Roll) or roll.dice.dropped:
            return self._applied(call, names)
        die = dice_total(budget, replace(roll.dice, count=1), self.depth)
        one = branch(budget, die, lambda face: self._passing(where, (face,), names))

        def of_pool(budget: Budget, dice: Dice, depth: int) -> Spread:
            return reduce(lambda *pair: combine(budget, operator.add, pair), [one] * dice.count, certain(0))

        return self._roll(roll, names, of_pool)

    def _applied(self, expression: Expression, names: Locals) -> Spread:
        """Any other operation: the compiled rules do it, for each way that the parts which roll could come out."""
        rolling = [part for part in expression.parts if part.rolls]
        sorts: dict[type, Any] = {}

        def result(*values: Any) -> Any:
            value = self.context.value(expression, names, dict(zip(rolling, values, strict=True)))
            sorts[type(value)] = value
            return value

        spread = combine(self.budget, result, [self.of(part, names) for part in rolling], 10)
        self.budget.reject_mixed_types(sorts.values())
        return spread


def _is_shuffle(call: tree.Call) -> bool:
    return call.function.name == "shuffled"


def _one_of(items: tuple[Any, ...]) -> Spread:
    return Spread(Counter(items), len(items)) if items else certain(None)


def _counts_successes(call: tree.Call, where: tree.Where) -> bool:
    return call.function.name == "count" and where.parts[1].rolls


def _rolls_again(table: Table, row: Row) -> bool:
    if isinstance(row.result, Formula):
        value = row.result.tree
        only = value.parts[0] if isinstance(value, tree.Text) and value.words == ("", "") else value
        return isinstance(only, tree.TableRoll) and only.table is table
    steps = row.result.steps.steps
    return len(steps) == 1 and isinstance(steps[0], RollRow) and steps[0].table is table


def _no_odds(expression: Expression, why: str) -> PackError:
    return pack_error(expression.at, Code.NO_ODDS, f"This has no exact odds. {why}", "Sample it with `roll --times`.")


class _Now:
    def __init__(self, runtime: Runtime, me: Thing, chance: ChanceOf) -> None:
        self.runtime, self.me, self.pieces = runtime, me, runtime.pack.generated
        self.budget = Budget(chance.at, runtime.fuel)

    def value(self, expression: Expression, names: Locals, given: Mapping[Expression, Any]) -> Any:
        return evaluate_compiled(self.runtime, self.me, self.pieces, expression, names, given)


def chances_in_play(
    runtime: Runtime, me: Thing, chance: ChanceOf, variables: tuple[Variable, ...], *values: Any
) -> dict[Any, Fraction]:
    """Of each value of the condition, given those of the local names in it."""
    runtime.fuel.spend(costs.CHANCE_CALL, chance.at)
    odds = Odds(_Now(runtime, me, chance))
    try:
        return odds.chances(odds.of(chance.parts[0], dict(zip(variables, values, strict=True))))
    except PackError as error:
        if (problem := error.problems[0]).code not in (Code.NO_ODDS, Code.LIMIT):
            raise
        raise PackError(replace(problem, fix="Give `chance` something simpler, with fewer dice.")) from None
