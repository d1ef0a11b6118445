"""The identifiers of one compiled function. All are made here, from counters, and none from a pack's words."""

import ast
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.model.tree import ME, Variable
from dungeonrules.interpreter.state.fuel import out_of_fuel_error
from dungeonrules.problems import Position

UNSET = object()  # what a local name holds until a step gives it a value
RUNTIME, ACTOR, FRAME = py.name("runtime"), py.name("me"), py.name("frame")


class FunctionBuilder:
    def __init__(self, parameters: Sequence[Variable]) -> None:
        self.globals: dict[str, Any] = {"__builtins__": {}}
        self._constants: dict[int, ast.expr] = {}
        self._numbers = count()
        self.pay: Callable[[int], None] = lambda words: None  # for the work of compiling
        self._places: dict[Variable, ast.expr] = {ME: ACTOR}
        self.assignable = [ACTOR.id]  # the function's own variables, parameters first
        for parameter in parameters:
            self.target_for(parameter)
        self._given = len(self.assignable)

    def new_name(self) -> str:
        self.pay(1)
        return f"v{next(self._numbers)}"

    def constant(self, value: Any) -> ast.expr:
        if value is None or type(value) in (int, str, bool):
            return py.literal(value)
        if id(value) not in self._constants:
            name = f"k{len(self._constants)}"
            self.globals[name], self._constants[id(value)] = value, py.name(name)
        return self._constants[id(value)]

    def call(self, function: Callable[..., Any], *arguments: Any) -> ast.expr:
        """Any argument that is not a piece of Python is passed as a constant."""
        given = [each if isinstance(each, ast.expr) else self.constant(each) for each in arguments]
        return py.call(self.constant(function), *given)

    def reuse(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """For a value that is used twice: how to write it the first time, and after that."""
        if isinstance(value, ast.Name | ast.Constant):
            return value, value
        name = self.new_name()
        return py.walrus(name, value), py.name(name)

    def target_for(self, variable: Variable) -> ast.expr:
        if variable.in_frame:
            return py.subscript(FRAME, py.literal(variable.name))
        if variable not in self._places:
            self.assignable.append(name := self.new_name())
            self._places[variable] = py.name(name)
        return self._places[variable]

    def bind(self, variable: Variable, value: ast.expr) -> None:
        """From here on, a variable that no step can change is this."""
        self._places[variable] = value

    def parameters(self, takes_frame: bool) -> list[str]:
        return [RUNTIME.id, *self.assignable[: self._given], *([FRAME.id] if takes_frame else [])]

    def declarations(self) -> list[ast.stmt]:
        return [py.assign(py.name(name), self.constant(UNSET)) for name in self.assignable[self._given :]]

    def charge(self, cost: int, at: Position, down_to: int = 0) -> list[ast.stmt]:
        left = py.attribute(RUNTIME, "fuel", "left")
        is_spent = py.compare(left, ast.Lt, py.literal(down_to))
        return [py.add_to(left, -cost), py.if_(is_spent, [py.raise_(self.call(out_of_fuel_error, at))])]
