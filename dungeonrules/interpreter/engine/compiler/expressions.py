"""Each expression of the resolved tree, as a Python expression."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import reduce
from math import floor
from typing import Any

from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import ACTOR, FRAME, RUNTIME, UNSET
from dungeonrules.interpreter.engine.compiler.checking import CheckingCompiler
from dungeonrules.interpreter.engine.compiler.invariants import Invariants
from dungeonrules.interpreter.engine.compiler.reading import MISSING
from dungeonrules.interpreter.engine.execution import operators, rolls
from dungeonrules.interpreter.engine.execution.values import fill_template
from dungeonrules.interpreter.language.functions import lists
from dungeonrules.interpreter.model import expressions as tree
from dungeonrules.interpreter.model.expressions import Operator
from dungeonrules.interpreter.model.numbers import divide
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Entry, Family
from dungeonrules.interpreter.model.tree import ME, Expression, Formula, Variable

_SUMS: dict[Operator, type[ast.operator]] = {Operator.ADD: ast.Add, Operator.SUBTRACT: ast.Sub}
_ORDERINGS: dict[Operator, type[ast.cmpop]] = {
    Operator.LESS: ast.Lt,
    Operator.AT_MOST: ast.LtE,
    Operator.MORE: ast.Gt,
    Operator.AT_LEAST: ast.GtE,
}
_OF_LISTS: dict[Operator, Callable[..., Any]] = {
    Operator.JOIN: operators.join,
    Operator.WITHOUT: operators.without,
    Operator.REPEAT: operators.repeat,
    Operator.HAS: operators.has,
    Operator.RANGE: operators.numbers_between,
}
_DIRECTLY: dict[str, Callable[..., Any]] = {"count": len, "min": min, "max": max}
_FEW_DICE = 5
_RECENT = 50  # variables that are worth looking through
_TRUE, _FALSE = py.literal(True), py.literal(False)
NARRATING = py.dot(RUNTIME, "narrator", "narrating")


class _Dice(Enum):
    """A roll is written twice, and which of the two runs depends on whether anyone is listening."""

    NOT_IN_A_ROLL = auto()
    UNSEEN = auto()
    WATCHED = auto()


class SlowPath(Formula):
    """An expression whose hopeful form has failed."""


class ExpressionCompiler(CheckingCompiler):
    def __init__(self, pack: Pack, parameters: Sequence[Variable]) -> None:
        super().__init__(pack, parameters)
        self.assigned: list[Variable] = []  # those that surely have a value by now
        self._dice = _Dice.NOT_IN_A_ROLL
        self._invariants: Invariants | None = None  # of the innermost loop, if it rolls nothing

    def worked_out(self, expression: Expression, statements: list[ast.stmt], as_test: bool = False) -> ast.expr:
        """A whole expression, to be used at once. If hope can save work on it, that is added to `statements`."""
        self.fast_path, hopes = not expression.is_constant and not expression.rolls, self.hopes
        value = self.test(expression) if as_test else self.value(expression)
        self.fast_path = False
        if self.hopes == hopes:
            return value
        kept = py.name(self.fresh())
        with_care = py.handler(self.constant(MISSING), py.assign(kept, self._with_care(expression)))
        statements.append(py.attempt([py.assign(kept, value)], with_care))
        return kept

    def _with_care(self, expression: Expression) -> ast.expr:
        used = _outer_locals(expression)
        given = tuple(variable for variable in used if not variable.in_frame)
        frame = [FRAME] if any(variable.in_frame for variable in used) else []
        careful = SlowPath("", expression.at, given, takes_frame=bool(frame)).define(expression)
        return py.call(py.dot(self.constant(careful), "run"), RUNTIME, ACTOR, *map(self.place_of, given), *frame)

    def value(self, expression: Expression) -> ast.expr:
        self.pay(1)
        if self._dice is _Dice.NOT_IN_A_ROLL and expression.roll_heading is not None and expression.rolls:
            return self._roll_of_its_own(expression)
        value = self.constant(expression.constant) if expression.is_constant else self._varying(expression)
        if expression.runtime_check and not self.is_sure(expression, expression.runtime_check):
            value = self.with_check(expression, expression.runtime_check, value)
        if self._dice is _Dice.WATCHED and (expression.source or isinstance(expression, tree.Text)):
            outer = py.call(py.dot(RUNTIME, "narrator", "enter"), self.constant(expression), ACTOR)
            return py.call(py.dot(RUNTIME, "narrator", "leave"), outer, value)
        return value

    def test(self, expression: Expression) -> ast.expr:
        """Where it matters only whether it holds, so that a search may stop at the first item that it finds."""
        if self.fast_path and not expression.runtime_check and not expression.is_constant:
            match expression:
                case tree.FormulaCall() if expression.inline_size:
                    return self._use(expression, self.test)
                case tree.Where() if not expression.inline_size:
                    unsorted = replace(expression, parts=(_in_any_order(expression.parts[0]), expression.parts[1]))
                    return self._each(unsorted, lambda it, items, test: self.call(any, py.generator(test, it, items)))
                case tree.Operation(operator=Operator.COALESCE):
                    return py.or_(*map(self.test, expression.parts))
        value = self.value(expression)
        return value.test if isinstance(value, ast.IfExp) and value.body is _TRUE else value

    def _roll_of_its_own(self, expression: Expression) -> ast.expr:
        self._dice = _Dice.WATCHED
        watched = self.value(expression)
        self._dice = _Dice.UNSEEN
        unseen = self.value(expression)
        self._dice = _Dice.NOT_IN_A_ROLL
        return py.either(NARRATING, watched, unseen)

    def _varying(self, expression: Expression) -> ast.expr:
        at, parts = expression.at, expression.parts
        match expression:
            case tree.Local():
                return self._local(expression)
            case tree.Read():
                return self.member(expression, self.value(parts[0]))
            case tree.Operation():
                return self._operation(expression)
            case tree.FormulaCall():
                return self._use(expression, self.value)
            case tree.ChanceOf(function=function):
                from dungeonrules.interpreter.engine.distributions.in_play import chances  # most games never need it

                outer = _outer_locals(expression)
                values = [self._local(local) for local in outer.values()]
                return self.call(function.run, self.call(chances, RUNTIME, ACTOR, expression, tuple(outer), *values))
            case tree.Call(function=function) if function.name == "first":
                first, items = self.keep(self.value(parts[0]))
                return py.either(first, py.item(items, py.literal(0)), py.literal(None))
            case tree.Call(function=function):
                context = (RUNTIME, at) if function.in_context else ()
                return self.call(_DIRECTLY.get(function.name, function.run), *context, *map(self.value, parts))
            case tree.Conditional():
                return py.either(self.test(parts[0]), self.value(parts[1]), self.value(parts[2]))
            case tree.BuiltinName(name="here"):
                return self.here()
            case tree.BuiltinName():
                return _around(expression)
            case tree.Contents():
                return self.held(expression, self.value(parts[0]))
            case tree.Where() if expression.inline_size:
                return self._one_at_a_time(expression)
            case tree.Where():
                return self._each(expression, self._passing)
            case tree.By():
                return self._each(expression, lambda it, items, number: py.comprehension(number, it, items))
            case tree.Text():
                return self.call(fill_template, RUNTIME, expression, *map(self.value, parts))
            case tree.NoRepeatRoll():
                return self.call(operators.fresh_face, RUNTIME, expression)
            case tree.Roll():
                return self._roll(expression)
            case tree.Faces(parts=(tree.Roll() as roll,)):
                return self._faces(roll)
            case tree.StatBound():
                return self.call(operators.bound, RUNTIME, self.value(parts[0]), expression)
            case tree.Index():
                return self.index(expression, *map(self.value, parts))
            case tree.TableRoll(table=table):
                return self.call(rolls.roll_value, RUNTIME, ACTOR, table)
            case tree.TableLookup(table=table):
                known, (first, number) = self.constant(table.constants), self.keep(self.value(parts[0]))
                otherwise = self.call(rolls.look_up, RUNTIME, ACTOR, table, number, at)
                return py.either(py.compare(first, ast.In, known), py.item(known, number), otherwise)
            case tree.ListOf():
                listed = [self.stored(part, self.value(part)) for part in parts]
                return self.call(operators.flat, py.tuple_(*listed), at)
        raise AssertionError(f"{expression} cannot be compiled.")

    def here(self) -> ast.expr:
        return self.call(operators.here_for, RUNTIME, ACTOR) if self.pack.member_kinds else py.dot(ACTOR, "holder")

    def _use(self, use: tree.FormulaCall, form: Callable[[Expression], ast.expr]) -> ast.expr:
        if (loop := self._invariants) and not loop.varies(use):
            self._invariants = None
            value, self._invariants = self._use(use, form), loop
            return loop.once(value)
        if use.inline_size:
            return self._written_out(use, form)
        arguments = [self.handed_on(part, self.value(part)) for part in use.parts]
        return py.call(py.dot(self.constant(use.formula), "run"), RUNTIME, ACTOR, *arguments)

    def _written_out(self, use: tree.FormulaCall, form: Callable[[Expression], ast.expr]) -> ast.expr:
        arguments = [self.keep(self.value(argument)) for argument in use.parts]
        for parameter, part, (_, argument) in zip(use.formula.parameters, use.parts, arguments, strict=True):
            self.bind(parameter, argument)
            if self._invariants:
                self._invariants.bind(parameter, part)
        dice = self._dice
        self._dice = dice if use.formula.rolls else _Dice.UNSEEN  # only a formula that rolls shows its own working
        value = form(use.formula.tree)
        self._dice = dice
        return py.after([first for first, again in arguments if first is not again], value)

    def _local(self, local: tree.Local) -> ast.expr:
        variable = local.variable
        place = self.place_of(variable)
        if variable.is_parameter or variable in self.assigned[-_RECENT:]:
            return place
        if variable.in_frame:
            is_set = py.compare(py.literal(variable.name), ast.In, FRAME)
        else:
            is_set = py.compare(place, ast.IsNot, self.constant(UNSET))
        return py.either(is_set, place, self.call(operators.unset, local))

    # Operations

    def _operation(self, operation: tree.Operation) -> ast.expr:
        sign, parts, at = operation.operator, operation.parts, operation.at
        match sign:
            case Operator.NOT:
                return py.not_(self.test(parts[0]))
            case Operator.EXISTS:
                return _flag(self.test(parts[0]))
            case Operator.AND:
                return _flag(py.and_(*map(self.test, parts)))
            case Operator.OR:
                return _flag(py.or_(*map(self.test, parts)))
            case Operator.EQUAL | Operator.IS:
                return self._equality(operation)
            case Operator.UNEQUAL:
                return py.not_(self._equality(operation))
            case Operator.HAS if isinstance(parts[1], tree.KindEntries):
                return self.call(operators.has_kind, RUNTIME, self.value(parts[0]), parts[1].kind, at)
        operands = [self.value(part) for part in parts]
        match sign:
            case Operator.NEGATE:
                return py.minus(operands[0])
            case Operator.COALESCE:
                return py.or_(*operands)
            case Operator.MULTIPLY:
                return self.tidied(py.binary(operands[0], ast.Mult, operands[1]), at)
            case Operator.DIVIDE:
                return self.call(divide, *operands, parts[1].at)
        if sign in _SUMS:
            return py.binary(operands[0], _SUMS[sign], operands[1])
        if sign in _ORDERINGS:
            return py.compare(operands[0], _ORDERINGS[sign], operands[1])
        return self.call(_OF_LISTS[sign], RUNTIME, *operands, at)

    def _equality(self, operation: tree.Operation) -> ast.expr:
        left, right = operation.parts
        if operation.operator is Operator.IS and isinstance(right, tree.KindEntries):
            if isinstance(right.kind, Family):
                return self.call(operators.has_kind, RUNTIME, py.tuple_(self.value(left)), right.kind, operation.at)
            return self._thing_with(left, "kind", right.kind)
        if isinstance(right.constant, Entry) and self._dice is not _Dice.WATCHED:
            return self._thing_with(left, "entry", right.constant)
        if any(part.type.sure and part.type.name in ("number", "flag", "text", "none") for part in operation.parts):
            return py.compare(self.value(left), ast.Eq, self.value(right))
        compare = operators.is_alike if operation.operator is Operator.IS else operators.equal
        return self.call(compare, RUNTIME, self.value(left), self.value(right), operation.at)

    def _thing_with(self, expression: Expression, attribute: str, wanted: object) -> ast.expr:
        is_thing, thing = self.thing(self.value(expression))
        return _flag(py.and_(*is_thing, py.compare(py.dot(thing, attribute), ast.Is, self.constant(wanted))))

    def _each(self, each: tree.Comprehension, loop: Callable[[str, ast.expr, ast.expr], ast.expr]) -> ast.expr:
        """`loop` is given the name for each item, the items, and what is worked out for each."""
        source, measure = each.parts
        first, items = self.keep(self.value(source))  # Python allows no `:=` in what a comprehension loops over
        paid = py.and_(first, self.call(operators.pay_for_each, RUNTIME, items, measure.size(), each.at))
        self.bind(each.it, it := py.name(self.fresh()))
        outer, invariants = self._invariants, Invariants(self, each.it)
        self._invariants = invariants if self.fast_path else None
        measured = self.test(measure) if isinstance(each, tree.Where) else self.value(measure)
        self._invariants = outer
        result = py.either(py.after(invariants.resets, paid), loop(it.id, items, measured), py.tuple_())
        return result if isinstance(each, tree.Where) else py.tuple_(result, items)

    def _passing(self, it: str, items: ast.expr, test: ast.expr) -> ast.expr:
        return self.call(tuple, py.comprehension(py.name(it), it, items, test))

    def _one_at_a_time(self, where: tree.Where) -> ast.expr:
        passing: ast.expr | None = None
        for item in where.parts[0].constant:
            self.bind(where.it, self.constant(item))
            this_one = py.either(self.test(where.parts[1]), self.constant((item,)), py.tuple_())
            passing = py.binary(passing, ast.Add, this_one) if passing else this_one
        return passing or py.tuple_()

    def _dice_of(self, roll: tree.Roll) -> ast.expr:
        dice = self.constant(roll.dice)
        return self.call(rolls.counted_dice, RUNTIME, dice, self.value(roll.parts[0]), roll.at) if roll.parts else dice

    def _faces(self, roll: tree.Roll) -> ast.expr:
        throw = rolls.roll_faces if self._dice is _Dice.WATCHED else operators.thrown_unseen
        return self.call(lists.faces, self.call(throw, RUNTIME, self._dice_of(roll), roll.at))

    def _roll(self, roll: tree.Roll) -> ast.expr:
        dice = self._dice_of(roll)
        if self._dice is _Dice.WATCHED:
            return self.call(rolls.roll_total, RUNTIME, dice, roll.at)
        count, dropped = roll.dice.count, roll.dice.dropped
        if roll.parts or not roll.dice.is_plain or not 0 <= dropped < count <= _FEW_DICE or dropped > 1:
            return py.call(py.dot(RUNTIME, "chance", "total"), dice)
        first, again = self.keep(py.dot(RUNTIME, "chance", "random"))
        sides = py.literal(float(roll.dice.sides))
        draws = [first, *[again] * (count - 1)]
        faces = [self.call(floor, py.binary(py.call(draw), ast.Mult, sides)) for draw in draws]  # each from 0
        if dropped:
            first, again = self.keep(py.tuple_(*faces))
            worst = self.call(min if roll.dice.keep == "highest" else max, again)
            faces = [py.binary(self.call(sum, first), ast.Sub, worst)]
        return reduce(lambda total, face: py.binary(total, ast.Add, face), [*faces, py.literal(count - dropped)])


def _outer_locals(expression: Expression) -> dict[Variable, tree.Local]:
    """The names that it needs to be given, to be worked out apart."""
    parts = expression.walk()
    own = {ME, *(part.it for part in parts if isinstance(part, tree.Comprehension))}
    return {part.variable: part for part in parts if isinstance(part, tree.Local) and part.variable not in own}


def _in_any_order(items: Expression) -> Expression:
    is_named = isinstance(items, tree.FormulaCall) and items.inline_size and not items.parts
    match items.formula.tree if is_named and isinstance(items, tree.FormulaCall) else items:
        case tree.Call(function=function, parts=(tree.By(parts=(unsorted, _)),)) if function.name == "sorted":
            return items if items.runtime_check else unsorted
    return items


def _around(around: tree.BuiltinName) -> ast.expr:
    world = py.dot(RUNTIME, "world")
    if around.name == "player":
        return py.either(py.dot(world, "seated"), py.dot(world, "player"), py.literal(None))
    return py.dot(world, "map" if around.name == "map" else "players")


def _flag(test: ast.expr) -> ast.expr:
    return py.either(test, _TRUE, _FALSE)
