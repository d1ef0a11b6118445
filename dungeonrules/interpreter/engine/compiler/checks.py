"""Checks that are compiled in where a type or the size of a number is not known at load."""

import ast

from dungeonrules import costs
from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import RUNTIME
from dungeonrules.interpreter.engine.compiler.members import ReadingCompiler
from dungeonrules.interpreter.engine.execution import operators
from dungeonrules.interpreter.engine.execution.values import check_type
from dungeonrules.interpreter.model import expressions as tree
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
from dungeonrules.interpreter.model.types import LIST, NUMBER, Type
from dungeonrules.problems import Position


def is_free(formula: Formula, pack: Pack) -> bool:
    """Short, and leading to nothing else: whoever asks for it has paid enough."""

    def costs_more(part: Node) -> bool:
        if isinstance(part, FormulaCall):
            return not part.is_constant and not (part.inline_size and is_free(part.formula, pack))
        if isinstance(part, Read):
            return part.name in pack.bonus_stats or part.name in pack.varying_fields
        return not isinstance(part, Constant | Local | BuiltinName | Operation | Conditional | Roll)

    return formula.size <= costs.FREE_FORMULA_SIZE and not any(map(costs_more, formula.tree.walk()))


def may_grow(expression: Expression) -> bool:
    """A sum is not held to the limit of a number where it is made, but where it is kept or handed on."""
    if expression.is_constant or expression.type.name not in ("number", "any"):
        return False
    return any(
        part.operator in (Operator.ADD, Operator.SUBTRACT)
        if isinstance(part, Operation)
        else isinstance(part, FormulaCall)
        for part in expression.walk()
    )


_USUAL_CLASS = {"number": int, "flag": bool, "stat": str}


class CheckingCompiler(ReadingCompiler):
    def has_class(self, value: ast.expr, sort: type) -> ast.expr:
        return py.compare(self.call(type, value), ast.Is, self.constant(sort))

    def is_proven(self, expression: Expression, want: Type) -> bool:
        """Whether what was in doubt when its line was resolved is known, now that the whole pack has been."""
        if isinstance(expression, tree.Index):
            return self.names_plain_stat(expression.parts[1])
        holds = expression.variable.inferred_type if isinstance(expression, tree.Local) else None
        return holds is not None and holds.name == want.name and want in (NUMBER, LIST)

    def with_check(self, expression: Expression, want: Type, value: ast.expr) -> ast.expr:
        first, again = self.reuse(value)
        if want.name == "thing":
            is_usual = self.call(isinstance, first, Thing)
        elif want.name in _USUAL_CLASS or want == LIST:
            is_usual = self.has_class(first, _USUAL_CLASS.get(want.name, tuple))
        else:
            return self.call(check_type, RUNTIME, value, expression)
        return py.if_else(is_usual, again, self.call(check_type, RUNTIME, again, expression))

    def normalised(self, number: ast.expr, at: Position) -> ast.expr:
        first, again = self.reuse(number)
        is_small = py.between(py.literal(-SMALL_INT), again, py.literal(SMALL_INT))
        return py.if_else(
            py.and_(self.has_class(first, int), is_small), again, self.call(operators.normalise_if_number, again, at)
        )

    def as_stored(self, expression: Expression, value: ast.expr) -> ast.expr:
        return self.normalised(value, expression.at) if may_grow(expression) else value

    def as_argument(self, expression: Expression, value: ast.expr) -> ast.expr:
        """To a call, or back from one. Calls go too few deep for a whole number to grow costly."""
        if not may_grow(expression):
            return value
        first, again = self.reuse(value)
        return py.if_else(
            self.has_class(first, int), again, self.call(operators.normalise_if_number, again, expression.at)
        )
