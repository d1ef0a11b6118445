"""A formula that rolls nothing comes to the same value until the world changes, so a costly one is worked out once."""

from collections.abc import Callable
from typing import Any

from dungeonrules.engine.run import Run
from dungeonrules.language.things import Thing


def remembered(formula: Callable[..., Any]) -> Callable[..., Any]:
    """For one that takes at most one value. It is charged the same either way, so nothing can tell but the clock."""

    def recall(run: Run, me: Thing, *argument: Any) -> Any:
        if run.narrator.working or (argument and not isinstance(argument[0], Thing)):
            return formula(run, me, *argument)
        meter, trail = run.meter, run.world.trail
        key, last_write = (formula, me, argument), trail[-1] if trail else None
        known = meter.known.get(key)
        if known and known[0] is last_write and known[1] <= meter.left:
            meter.left -= known[1]
            return known[2]
        left = meter.left
        value = formula(run, me, *argument)
        meter.known[key] = last_write, left - meter.left, value
        return value

    return recall
