"""What is the same for every item of a `where` or a `by`, and so is worked out only for the first that needs it."""

import ast

from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import UNSET, FunctionBuilder
from dungeonrules.interpreter.model.expressions import Local
from dungeonrules.interpreter.model.tree import Expression, Variable


class Invariants:
    def __init__(self, naming: FunctionBuilder, it: Variable) -> None:
        self.naming = naming
        self.varying = {it}
        self.resets: list[ast.expr] = []  # to run before the loop

    def varies(self, expression: Expression) -> bool:
        return any(isinstance(part, Local) and part.variable in self.varying for part in expression.walk())

    def bind(self, parameter: Variable, argument: Expression) -> None:
        if self.varies(argument):
            self.varying.add(parameter)
        else:
            self.varying.discard(parameter)

    def once(self, value: ast.expr) -> ast.expr:
        name, unset = self.naming.fresh(), self.naming.constant(UNSET)
        self.resets.append(py.walrus(name, unset))
        return py.either(py.compare(py.name(name), ast.Is, unset), py.walrus(name, value), py.name(name))
