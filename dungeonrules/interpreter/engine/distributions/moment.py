"""The moment of a game at which odds are worked out. Whatever rolls no dice is left to the compiled rules."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, Protocol

from dungeonrules.interpreter.engine.distributions.spreads import Budget
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.expressions import By, Local
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression, Formula, Variable

Locals = Mapping[Variable, Any]
Pieces = dict[Hashable, Formula]  # parts of expressions, each made to stand alone


class Moment(Protocol):
    budget: Budget

    @property
    def runtime(self) -> Runtime: ...

    @property
    def me(self) -> Thing: ...

    def value(self, expression: Expression, names: Locals, given: Mapping[Expression, Any]) -> Any:
        """Of an expression that rolls nothing, once the parts in `given` have come to those values."""


def work_out(
    runtime: Runtime, me: Thing, pieces: Pieces, expression: Expression, names: Locals, given: Mapping[Expression, Any]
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
