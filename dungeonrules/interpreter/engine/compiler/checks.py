"""Checks that are compiled in where a type or the size of a number is not known at load."""

import ast

from dungeonrules import costs
from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import RUNTIME, FunctionBuilder
from dungeonrules.interpreter.engine.execution import operators
from dungeonrules.interpreter.engine.execution.values import check_type
from dungeonrules.interpreter.model.expressions import (
    BuiltinName,
    Conditional,
    FormulaCall,
    Local,
    Operation,
    Operator,
    Read,
    Roll,
)
from dungeonrules.interpreter.model.numbers import SMALL_INT
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Constant, Expression, Formula, Node
from dungeonrules.interpreter.model.types import LIST, Type
from dungeonrules.problems import Position


def is_free(formula: Formula, pack: Pack) -> bool:
    """Whether a formula is so short, and calls so little, that its caller has paid enough for it."""

    def costs_more(part: Node) -> bool:
        if isinstance(part, FormulaCall):
            return not part.is_constant and not (part.inline_size and is_free(part.formula, pack))
        if isinstance(part, Read):
            return part.name in pack.bonus_stats or part.name in pack.varying_fields
        return not isinstance(part, Constant | Local | BuiltinName | Operation | Conditional | Roll)

    return formula.size <= costs.FREE_FORMULA_SIZE and not any(map(costs_more, formula.tree.walk()))


def may_grow(expression: Expression) -> bool:
    """Whether an expression has a sum in it, which is held to the limit of size only where it is stored or passed."""
    if expression.is_constant or expression.type.name not in ("number", "any"):
        return False
    return any(
        part.operator in (Operator.ADD, Operator.SUBTRACT)
        if isinstance(part, Operation)
        else isinstance(part, FormulaCall)
        for part in expression.walk()
    )


_USUAL_CLASS = {"number": int, "flag": bool, "stat": str}


def with_type_check(fn: FunctionBuilder, expression: Expression, want: Type, value: ast.expr) -> ast.expr:
    """Return the value, checked in play. A value of the usual class passes without a call."""
    first, again = fn.reuse(value)
    if want.name == "thing":
        is_usual = fn.call(isinstance, first, Thing)
    elif want.name in _USUAL_CLASS or want == LIST:
        is_usual = fn.has_class(first, _USUAL_CLASS.get(want.name, tuple))
    else:
        return fn.call(check_type, RUNTIME, value, expression)
    return py.if_else(is_usual, again, fn.call(check_type, RUNTIME, again, expression))


def normalised(fn: FunctionBuilder, number: ast.expr, at: Position) -> ast.expr:
    """Return the number, held to the limit of size and made an `int` if it is whole."""
    first, again = fn.reuse(number)
    is_small = py.and_(fn.has_class(first, int), py.between(py.literal(-SMALL_INT), again, py.literal(SMALL_INT)))
    return py.if_else(is_small, again, fn.call(operators.normalise_if_number, again, at))


def as_stored(fn: FunctionBuilder, expression: Expression, value: ast.expr) -> ast.expr:
    """Return the value, fit to be kept in a stat or a list."""
    return normalised(fn, value, expression.at) if may_grow(expression) else value


def as_argument(fn: FunctionBuilder, expression: Expression, value: ast.expr) -> ast.expr:
    """Return the value, fit to be passed or returned. Calls do not nest deeply enough for an `int` to grow costly."""
    if not may_grow(expression):
        return value
    first, again = fn.reuse(value)
    return py.if_else(fn.has_class(first, int), again, fn.call(operators.normalise_if_number, again, expression.at))
