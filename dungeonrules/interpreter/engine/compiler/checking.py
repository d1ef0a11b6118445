"""The checks that are compiled in where a type or a size is not sure at load."""

import ast

from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import RUNTIME
from dungeonrules.interpreter.engine.compiler.charging import may_grow
from dungeonrules.interpreter.engine.compiler.reading import ReadingCompiler
from dungeonrules.interpreter.engine.execution import operators
from dungeonrules.interpreter.engine.execution.values import check_type
from dungeonrules.interpreter.model import expressions as tree
from dungeonrules.interpreter.model.numbers import SMALL_INT
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.interpreter.model.types import LIST, NUMBER, Type
from dungeonrules.problems import Position

_USUAL_CLASS = {"number": int, "flag": bool, "stat": str}


class CheckingCompiler(ReadingCompiler):
    def is_of(self, value: ast.expr, sort: type) -> ast.expr:
        return py.compare(self.call(type, value), ast.Is, self.constant(sort))

    def is_sure(self, expression: Expression, want: Type) -> bool:
        """Whether what was in doubt when its line was resolved is known, now that the whole pack has been."""
        if isinstance(expression, tree.Index):
            return self.names_plain_numbers(expression.parts[1])
        holds = expression.variable.inferred_type if isinstance(expression, tree.Local) else None
        return holds is not None and holds.name == want.name and want in (NUMBER, LIST)

    def with_check(self, expression: Expression, want: Type, value: ast.expr) -> ast.expr:
        first, again = self.keep(value)
        if want.name == "thing":
            is_usual = self.call(isinstance, first, Thing)
        elif want.name in _USUAL_CLASS or want == LIST:
            is_usual = self.is_of(first, _USUAL_CLASS.get(want.name, tuple))
        else:
            return self.call(check_type, RUNTIME, value, expression)
        return py.either(is_usual, again, self.call(check_type, RUNTIME, again, expression))

    def tidied(self, number: ast.expr, at: Position) -> ast.expr:
        first, again = self.keep(number)
        is_small = py.between(py.literal(-SMALL_INT), again, py.literal(SMALL_INT))
        return py.either(py.and_(self.is_of(first, int), is_small), again, self.call(operators.tidied, again, at))

    def stored(self, expression: Expression, value: ast.expr) -> ast.expr:
        return self.tidied(value, expression.at) if may_grow(expression) else value

    def handed_on(self, expression: Expression, value: ast.expr) -> ast.expr:
        """To a call, or back from one. Calls go too few deep for a whole number to grow costly."""
        if not may_grow(expression):
            return value
        first, again = self.keep(value)
        return py.either(self.is_of(first, int), again, self.call(operators.tidied, again, expression.at))
