"""`chance(…)`: odds in the middle of a game, at the cost of its action."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from dungeonrules import costs
from dungeonrules.interpreter.engine.distributions.expressions import Odds
from dungeonrules.interpreter.engine.distributions.moment import Locals, work_out
from dungeonrules.interpreter.engine.distributions.spreads import Budget
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.expressions import ChanceOf
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression, Variable
from dungeonrules.problems import Code, PackError


class _Now:
    def __init__(self, runtime: Runtime, me: Thing, chance: ChanceOf) -> None:
        self.runtime, self.me, self.pieces = runtime, me, runtime.pack.generated
        self.budget = Budget(chance.at, runtime.fuel)

    def value(self, expression: Expression, names: Locals, given: Mapping[Expression, Any]) -> Any:
        return work_out(self.runtime, self.me, self.pieces, expression, names, given)


def chances(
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
