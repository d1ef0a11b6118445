"""The identifiers of one compiled function. All come from counters, and none from a pack's words."""

import ast
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.model.tree import ME, Compilable, Variable
from dungeonrules.interpreter.state.fuel import out_of_fuel_error
from dungeonrules.problems import Position

UNSET = object()  # what a local name holds until a step gives it a value
RUNTIME, ACTOR, FRAME = py.name("runtime"), py.name("me"), py.name("frame")


class FunctionBuilder:
    """The variables and constants of one function that is being compiled.

    `pay` is called with the work of compiling, in words, and raises if there has been too much.
    """

    def __init__(self, parameters: Sequence[Variable], pay: Callable[[int], None]) -> None:
        self.globals: dict[str, Any] = {"__builtins__": {}}
        self.assignable = [ACTOR.id]  # the function's own variables, parameters first
        self.pay: Callable[[int], None] = lambda words: None  # parameters are free
        self.checks_unset = False  # some variable may be read before it is set, so all must start as `UNSET`
        self._constants: dict[int, ast.expr] = {}
        self._numbers = count()
        self._targets: dict[Variable, ast.expr] = {ME: ACTOR}
        for parameter in parameters:
            self.target_for(parameter)
        self._parameter_count = len(self.assignable)
        self.pay = pay

    def new_name(self) -> str:
        self.pay(1)
        return f"v{next(self._numbers)}"

    def constant(self, value: Any) -> ast.expr:
        """Return an expression for any Python object: a literal, or else a new global."""
        if value is None or type(value) in (int, str, bool):
            return py.literal(value)
        if id(value) not in self._constants:
            name = f"k{len(self._constants)}"
            self.globals[name], self._constants[id(value)] = value, py.name(name)
        return self._constants[id(value)]

    def call(self, function: Callable[..., Any], *arguments: Any) -> ast.expr:
        """Return a call of a Python function. An argument that is not an `ast.expr` is passed as a constant."""
        given = [each if isinstance(each, ast.expr) else self.constant(each) for each in arguments]
        return py.call(self.constant(function), *given)

    def call_compiled(self, callee: Compilable, *arguments: ast.expr) -> ast.expr:
        """Return a call of a formula or a rule. The first argument is who acts."""
        return py.call(py.attribute(self.constant(callee), "run"), RUNTIME, *arguments)

    def has_class(self, value: ast.expr, cls: type) -> ast.expr:
        return py.compare(self.call(type, value), ast.Is, self.constant(cls))

    def reuse(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """Return two expressions for a value that is evaluated once: for its first use, and for later ones."""
        if isinstance(value, ast.Name | ast.Constant):
            return value, value
        name = self.new_name()
        return py.walrus(name, value), py.name(name)

    def target_for(self, variable: Variable) -> ast.expr:
        """Return where a pack's local name is stored: a Python variable, or a slot of the frame."""
        if variable.in_frame:
            return py.subscript(FRAME, py.literal(variable.name))
        if variable not in self._targets:
            self.assignable.append(name := self.new_name())
            self._targets[variable] = py.name(name)
        return self._targets[variable]

    def bind(self, variable: Variable, value: ast.expr) -> None:
        """Use this expression for a read-only variable from here on."""
        self._targets[variable] = value

    def charge(self, cost: int, at: Position, down_to: int = 0) -> list[ast.stmt]:
        """Return statements that spend fuel, and raise if less than `down_to` is left."""
        left = py.attribute(RUNTIME, "fuel", "left")
        is_spent = py.compare(left, ast.Lt, py.literal(down_to))
        return [py.add_to(left, -cost), py.if_(is_spent, [py.raise_(self.call(out_of_fuel_error, at))])]

    def finish(self, body: ast.stmt, takes_frame: bool) -> ast.Module:
        """Return a module that defines the function."""
        parameters = [RUNTIME.id, *self.assignable[: self._parameter_count]]
        if takes_frame:
            parameters.append(FRAME.id)
        local_names = self.assignable[self._parameter_count :] if self.checks_unset else []
        declarations = [py.assign(py.name(name), self.constant(UNSET)) for name in local_names]
        return ast.Module([py.function_def(py.FUNCTION_NAME, parameters, [*declarations, body])], [])
