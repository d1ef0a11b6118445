"""Piles: drawing from the top of a list in a stat, and putting things at its bottom."""

from typing import Any

from dungeonrules import limits
from dungeonrules.interpreter.engine.execution.stats import write
from dungeonrules.interpreter.engine.execution.values import display_name, missing_member_error, require_thing
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.numbers import Number, require_integer
from dungeonrules.interpreter.model.things import Thing, equals
from dungeonrules.interpreter.model.tree import Step
from dungeonrules.interpreter.model.types import type_of
from dungeonrules.problems import Code, pack_error
from dungeonrules.text import format_number

Items = tuple[Any, ...]


def _pile(owner: Any, name: str, step: Step) -> Items:
    if name not in require_thing(owner, step.at).stats:
        raise missing_member_error(owner, name, step.at)
    if not isinstance(items := owner.stats[name], tuple):
        message = f"`{name}` holds {type_of(items)} just now, and no list."
        raise pack_error(step.at, Code.WRONG_TYPE, message, "Give it one first, with `set:`.")
    return items


def _take_from_top(runtime: Runtime, step: Step, count: int, owner: Thing, name: str) -> Items:
    items = _pile(owner, name, step)
    if count > len(items):
        message = f"`{name}` is empty, so there is nothing to draw."
        fix = f"Refill it first, or put this under `if {name}:`."
        if items:
            message = f"This draws {format_number(count)}, and `{name}` has only {len(items)}."
            fix = f"Refill it first, or draw `min({format_number(count)}, count({name}))`."
        raise pack_error(step.at, Code.EMPTY_PILE, message, fix)
    write(runtime, owner, owner.kind.stats[name], items[count:], step.at)
    return items[:count]


def _as_tuple(what: Any) -> Items:
    return what if isinstance(what, tuple) else () if what is None else (what,)


def draw(runtime: Runtime, me: Thing, step: Step, owner: Any, name: str) -> Any:
    return _take_from_top(runtime, step, 1, owner, name)[0]


def deal(runtime: Runtime, me: Thing, step: Step, count: Number, owner: Any, name: str, *where: Any) -> None:
    put(runtime, me, step, _take_from_top(runtime, step, max(require_integer(count, step.at), 0), owner, name), *where)


def put(runtime: Runtime, me: Thing, step: Step, what: Any, owner: Any, name: str) -> None:
    items = _pile(owner, name, step) + _as_tuple(what)
    if len(items) > limits.PLACES:
        raise pack_error(step.at, Code.LIMIT, f"This list is past the limit of {limits.PLACES:,} items.", "Keep fewer.")
    write(runtime, owner, owner.kind.stats[name], items, step.at)


def put_all(runtime: Runtime, me: Thing, step: Step, owner: Any, name: str, *where: Any) -> None:
    """Move a whole pile to the bottom of another."""
    deal(runtime, me, step, len(_pile(owner, name, step)), owner, name, *where)


def put_from(runtime: Runtime, me: Thing, step: Step, what: Any, owner: Any, name: str, *where: Any) -> None:
    """Move particular items from one pile to the bottom of another."""
    left, taken = list(_pile(owner, name, step)), []
    for wanted in _as_tuple(what):
        runtime.fuel.spend(len(left), step.at)
        index = next((index for index, item in enumerate(left) if equals(item, wanted)), None)
        if index is None:
            which = wanted.entry.id if isinstance(wanted, Thing) else display_name(runtime, wanted, step.at)[:40]
            fix = f"Check with `if {name} has …:`. After a `draw`, it is in no pile, so leave out the `from`."
            raise pack_error(step.at, Code.NO_VALUE, f"`{which}` is not in `{name}`.", fix)
        taken.append(left.pop(index))
    write(runtime, owner, owner.kind.stats[name], tuple(left), step.at)
    put(runtime, me, step, tuple(taken), *where)
