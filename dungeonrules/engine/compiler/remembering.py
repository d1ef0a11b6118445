"""A formula that rolls nothing comes to the same value until the world changes, so a costly one is worked out once."""

from collections.abc import Callable
from typing import Any

from dungeonrules.engine.run import Run
from dungeonrules.language.things import Thing

_NONE = object()


def remembered(formula: Callable[..., Any]) -> Callable[..., Any]:
    """For one that takes at most one value. It is charged the same either way, so nothing can tell but the clock."""

    def recall(run: Run, me: Thing, argument: Any = _NONE) -> Any:
        meter, trail = run.meter, run.world.trail
        last_write = trail[-1] if trail else None
        key = formula if argument is _NONE else (formula, id(argument))
        known = meter.known.get(key)
        if known and known[0] is last_write and known[1] is me and known[3] <= meter.left and not run.narrator.working:
            meter.left -= known[3]
            return known[4]
        left = meter.left
        value = formula(run, me) if argument is _NONE else formula(run, me, argument)
        meter.known[key] = last_write, me, argument, left - meter.left, value
        return value

    return recall
