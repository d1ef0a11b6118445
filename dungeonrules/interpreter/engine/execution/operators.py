"""The operators that compiled expressions call, where a line of Python would not do."""

import itertools
from fractions import Fraction
from operator import attrgetter
from typing import Any, NoReturn

from dungeonrules import limits
from dungeonrules.interpreter.engine.execution.values import missing_member_error
from dungeonrules.interpreter.engine.runtime import Items, Runtime
from dungeonrules.interpreter.model.expressions import Contents, Local, StatBound
from dungeonrules.interpreter.model.numbers import Number, normalise, require_integer, text_length
from dungeonrules.interpreter.model.things import Kind, Thing, equals, same_entry
from dungeonrules.interpreter.state.fuel import out_of_fuel_error
from dungeonrules.problems import Code, Position, pack_error

_ENTRY = attrgetter("entry")


def raise_unset(local: Local) -> NoReturn:
    fix = "The step that names it was skipped. Give it a value with `let:` at the top of the rule."
    raise pack_error(local.at, Code.NO_VALUE, f"`{local.variable.name}` has no value yet.", fix)


def contents_of(holder: Any, held: Contents) -> tuple[Thing, ...]:
    if not isinstance(holder, Thing):
        raise missing_member_error(holder, held.kind.name, held.at)
    return holder.held(held.kind)


def stat_bound(runtime: Runtime, thing: Any, asked: StatBound) -> Any:
    if not isinstance(thing, Thing) or asked.name not in thing.kind.stats:
        raise missing_member_error(thing, asked.name, asked.at)
    if not (formula := asked.of(thing.kind.stats[asked.name])):
        message = f"The `{asked.name}` of `{thing.entry.id}` has no `{asked.end}`."
        raise pack_error(asked.at, Code.NO_VALUE, message, f"Give it one, under the {thing.kind.name}.")
    return formula.run(runtime, thing, thing)


def here_for(runtime: Runtime, me: Thing) -> Thing | None:
    """Return `here`. A party's members are where their player is."""
    holder = me.holder
    return holder.holder if holder and holder.seat and me.kind in runtime.pack.member_kinds else holder


def normalise_if_number(value: Any, at: Position) -> Any:
    return normalise(value, at) if type(value) in (int, Fraction) else value


def charge_for_items(runtime: Runtime, items: Items, size: int, at: Position) -> bool:
    runtime.fuel.left -= size * len(items)
    if runtime.fuel.left < 0:
        raise out_of_fuel_error(at)
    return True


def check_flat(items: Items, at: Position) -> Items:
    if tuple in map(type, items):
        raise pack_error(at, Code.WRONG_TYPE, "A list cannot hold a list.", "Join lists with `+`.")
    return items


def equal(runtime: Runtime, one: Any, other: Any, at: Position) -> bool:
    """The language's `=`."""
    if type(one) is tuple:
        runtime.fuel.spend(len(one), at)
    elif isinstance(one, Thing):
        return one is other or one.entry is other or (one is one.entry and equals(one, other))
    return bool(one == other)


def is_same_entry(runtime: Runtime, one: Any, other: Any, at: Position) -> bool:
    """The language's `is`."""
    if type(one) is tuple:
        runtime.fuel.spend(len(one), at)
    return same_entry(one, other)


def has(runtime: Runtime, holder: Any, wanted: Any, at: Position) -> bool:
    """The language's `has`, of a thing or a list."""
    if isinstance(holder, Thing):
        items = holder.held(wanted.kind) if isinstance(wanted, Thing) else ()
        runtime.fuel.left -= len(items)
        return bool(items) and wanted.entry in map(_ENTRY, items)
    items = holder if isinstance(holder, tuple) else ()
    if not items:
        return False
    runtime.fuel.spend(len(items), at)
    if not isinstance(wanted, Thing):
        return wanted in items
    if wanted in items or wanted.entry in items:
        return True
    return wanted is wanted.entry and wanted in map(getattr, items, itertools.repeat("entry"), itertools.repeat(None))


def has_kind(runtime: Runtime, holder: Any, kind: Kind, at: Position) -> bool:
    if isinstance(holder, Thing):
        return bool(holder.held(kind))
    items = holder if isinstance(holder, tuple) else ()
    runtime.fuel.spend(len(items), at)
    return any(isinstance(item, Thing) and kind in item.entry.member_of for item in items)


def _checked_list(runtime: Runtime, items: Items, at: Position) -> Items:
    if len(items) > limits.PLACES:
        raise pack_error(at, Code.LIMIT, f"This list is past the limit of {limits.PLACES:,} items.", "Keep fewer.")
    runtime.fuel.spend(len(items) + (text_length(items) >> 4), at)
    return items


def join_lists(runtime: Runtime, items: Items, others: Items, at: Position) -> Items:
    return _checked_list(runtime, items + others, at)


def repeat_list(runtime: Runtime, items: Items, times: Number, at: Position) -> Items:
    enough_to_refuse = limits.PLACES // max(len(items), 1) + 1
    return _checked_list(runtime, items * max(0, min(require_integer(times, at), enough_to_refuse)), at)


def numbers_between(runtime: Runtime, low: Number, high: Number, at: Position) -> tuple[int, ...]:
    numbers = range(require_integer(normalise(low, at), at), require_integer(normalise(high, at), at) + 1)
    return _checked_list(runtime, tuple(numbers[: limits.PLACES + 1]), at)


def subtract_lists(runtime: Runtime, items: Items, others: Items, at: Position) -> Items:
    """Take one item out for each of the others, as a card is taken from a deck."""
    runtime.fuel.spend(max(len(items), 1) * len(others), at)
    left = list(items)
    for other in others:
        index = next((index for index, item in enumerate(left) if equals(item, other)), len(left))
        del left[index : index + 1]
    return _checked_list(runtime, tuple(left), at)
