"""What compiled expressions call, where a line of Python would not do."""

import itertools
from fractions import Fraction
from operator import attrgetter
from typing import Any, NoReturn

from dungeonrules import limits
from dungeonrules.interpreter.engine.execution.values import lacks, not_a_thing
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.expressions import Bound, FreshRoll, Held, Local
from dungeonrules.interpreter.model.numbers import Number, letters_in, tidy, whole
from dungeonrules.interpreter.model.things import Kind, Thing, alike, same
from dungeonrules.interpreter.state.fuel import runaway
from dungeonrules.problems import Fault, Position, mistake

_ENTRY = attrgetter("entry")


def unset(local: Local) -> NoReturn:
    fix = "The step that names it was skipped. Give it a value with `let:` at the top of the rule."
    raise mistake(local.at, Fault.NO_VALUE, f"`{local.variable.name}` has no value yet.", fix)


def held_by(holder: Any, held: Held) -> tuple[Thing, ...]:
    if not isinstance(holder, Thing):
        raise not_a_thing(holder, held.kind.name, held.at)
    return holder.held(held.kind)


def bound(run: Run, thing: Any, asked: Bound) -> Any:
    if not isinstance(thing, Thing):
        raise not_a_thing(thing, asked.name, asked.at)
    if asked.name not in thing.kind.stats:
        raise lacks(thing, asked.name, asked.at)
    if not (formula := asked.of(thing.kind.stats[asked.name])):
        message = f"The `{asked.name}` of `{thing.entry.id}` has no `{asked.end}`."
        raise mistake(asked.at, Fault.NO_VALUE, message, f"Give it one, under the {thing.kind.name}.")
    return formula.run(run, thing, thing)


def thrown_unseen(run: Run, dice: Dice, at: Position) -> list[int]:
    return dice.kept(dice.throw(run.chance.pick))


def fresh_face(run: Run, roll: FreshRoll) -> int:
    """When all have come up, they start again, but not with the last."""
    world, table = run.world, roll.table
    run.meter.spend(len(world.used) + roll.dice.sides, roll.at)
    kept, used = world.used, [face for name, face in world.used if name == table]
    left = sorted(set(roll.dice.faces).difference(used))
    if not left:
        kept = tuple(pair for pair in kept if pair[0] != table)
        left = [face for face in roll.dice.faces if face != used[-1]] or [1]
    face = run.chance.pick(left)
    if not run.only_thinking:
        world.set(world, "used", (*kept, (table, face)))
    return face


def here_for(run: Run, me: Thing) -> Thing | None:
    """A party's members are where their player is."""
    holder = me.holder
    return holder.holder if holder and holder.seat and me.kind in run.pack.member_kinds else holder


def tidied(value: Any, at: Position) -> Any:
    return tidy(value, at) if type(value) in (int, Fraction) else value


def pay_for_each(run: Run, items: tuple[Any, ...], size: int, at: Position) -> bool:
    run.meter.left -= size * len(items)
    if run.meter.left < 0:
        raise runaway(at)
    return True


def flat(items: tuple[Any, ...], at: Position) -> tuple[Any, ...]:
    if tuple in map(type, items):
        raise mistake(at, Fault.WRONG_TYPE, "A list cannot hold a list.", "Join lists with `+`.")
    return items


def equal(run: Run, one: Any, other: Any, at: Position) -> bool:
    if type(one) is tuple:
        run.meter.spend(len(one), at)
    elif isinstance(one, Thing):
        return one is other or one.entry is other or (one is one.entry and same(one, other))
    return bool(one == other)


def is_alike(run: Run, one: Any, other: Any, at: Position) -> bool:
    if type(one) is tuple:
        run.meter.spend(len(one), at)
    return alike(one, other)


def has(run: Run, holder: Any, wanted: Any, at: Position) -> bool:
    if isinstance(holder, Thing):
        items = holder.held(wanted.kind) if isinstance(wanted, Thing) else ()
        run.meter.left -= len(items)
        return bool(items) and wanted.entry in map(_ENTRY, items)
    items = holder if isinstance(holder, tuple) else ()
    if not items:
        return False
    run.meter.spend(len(items), at)
    if not isinstance(wanted, Thing):
        return wanted in items
    if wanted in items or wanted.entry in items:
        return True
    return wanted is wanted.entry and wanted in map(getattr, items, itertools.repeat("entry"), itertools.repeat(None))


def has_kind(run: Run, holder: Any, kind: Kind, at: Position) -> bool:
    if isinstance(holder, Thing):
        return bool(holder.held(kind))
    items = holder if isinstance(holder, tuple) else ()
    run.meter.spend(len(items), at)
    return any(isinstance(item, Thing) and kind in item.entry.member_of for item in items)


def _within_limit(run: Run, items: tuple[Any, ...], at: Position) -> tuple[Any, ...]:
    if len(items) > limits.PLACES:
        raise mistake(at, Fault.LIMIT, f"This list is past the limit of {limits.PLACES:,} items.", "Keep fewer.")
    run.meter.spend(len(items) + (letters_in(items) >> 4), at)
    return items


def join(run: Run, items: tuple[Any, ...], others: tuple[Any, ...], at: Position) -> tuple[Any, ...]:
    return _within_limit(run, items + others, at)


def repeat(run: Run, items: tuple[Any, ...], times: Number, at: Position) -> tuple[Any, ...]:
    enough_to_refuse = limits.PLACES // max(len(items), 1) + 1
    return _within_limit(run, items * max(0, min(whole(times, at), enough_to_refuse)), at)


def numbers_between(run: Run, low: Number, high: Number, at: Position) -> tuple[int, ...]:
    numbers = range(whole(tidy(low, at), at), whole(tidy(high, at), at) + 1)
    return _within_limit(run, tuple(numbers[: limits.PLACES + 1]), at)


def without(run: Run, items: tuple[Any, ...], others: tuple[Any, ...], at: Position) -> tuple[Any, ...]:
    """One is taken out for each of the others, as a card is from a deck."""
    run.meter.spend(max(len(items), 1) * len(others), at)
    left = list(items)
    for other in others:
        index = next((index for index, item in enumerate(left) if same(item, other)), len(left))
        del left[index : index + 1]
    return _within_limit(run, tuple(left), at)
