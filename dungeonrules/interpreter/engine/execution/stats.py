"""Changing stats: within their bounds, past or through their hooks, and out loud."""

from fractions import Fraction
from typing import Any

from dungeonrules.interpreter.engine.execution import hooks
from dungeonrules.interpreter.engine.execution.values import called, lacks, not_a_thing, number_in, within_bounds
from dungeonrules.interpreter.engine.masking import Veiled
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.language.verbs.stats import Assign, Change
from dungeonrules.interpreter.model.numbers import Number, letters_in, tidy
from dungeonrules.interpreter.model.things import Entry, Place, Stat, Thing
from dungeonrules.interpreter.model.tree import Rule
from dungeonrules.interpreter.model.types import type_of
from dungeonrules.problems import Fault, PackError, Position, mistake
from dungeonrules.text import capital, signed

_USUAL = {"number": (int, Fraction), "flag": (bool,), "thing": (Thing, Entry, Place, type(None))}
_NEVER_NONE = ("number", "list")


def assign(run: Run, me: Thing, step: Assign, thing: Any, name: str, value: Any) -> None:
    try:
        stat, before = thing.kind.stats[name], thing.stats[name]
    except (AttributeError, KeyError):
        raise _cannot_change(thing, name, step.at) from None
    write(run, thing, stat, value, step.at)
    if run.narrator.listening and _is_reported(run, thing, stat) and thing.stats[name] != before:
        text = f"{whose(run, thing, step.at)}{stat.label} is now {called(run, thing.stats[name], step.at)}"
        run.narrator.report("change", text, step.at, minor=True)


def change(run: Run, me: Thing, step: Change, thing: Any, name: str, amount: Number, hooked: bool = True) -> None:
    try:
        stat, before = thing.kind.stats[name], thing.stats[name]
    except (AttributeError, KeyError):
        raise _cannot_change(thing, name, step.at) from None
    if hooked:
        if amount <= 0:
            return
        if stat.hooked and (hook := f"{'gaining' if step.gains else 'losing'} {name}") in run.pack.hooked:
            _change_with_hooks(run, step, thing, name, amount, hook)
            return
    if type(before) is not int:
        if type(before) is Veiled and not stat.bounds:
            return  # it is as much a secret as it was
        number_in(thing, name, step.at)
    write(run, thing, stat, before + amount if step.gains else before - amount, step.at)
    if run.narrator.listening and _is_reported(run, thing, stat):
        _report(run, step, thing, stat, before, thing.stats[name])


def _change_with_hooks(run: Run, step: Change, thing: Thing, name: str, amount: Number, hook: str) -> None:
    """`after` hooks run only if the stat really moved, and are told how far."""
    frame: hooks.Frame = {"amount": amount}
    sources = hooks.sources(run, thing, hook, frame)
    if not hooks.before(run, thing, sources, hook, frame):
        return
    if type(frame["amount"]) not in (int, Fraction):
        message = f"A hook has made this amount {type_of(frame['amount'])}."
        raise mistake(step.at, Fault.WRONG_TYPE, message, "Keep `amount` a number.")
    before = thing.stats[name]
    change(run, thing, step, thing, name, max(frame["amount"], 0), hooked=False)
    frame["amount"] = thing.stats[name] - before if step.gains else before - thing.stats[name]
    if frame["amount"]:
        hooks.after(run, thing, sources, hook, frame)


def _is_reported(run: Run, thing: Thing, stat: Stat) -> bool:
    return run.narrator.is_reporting and run.narrator.knowledge.shows(thing, stat)


def _report(run: Run, step: Change, thing: Thing, stat: Stat, before: Number, after: Number) -> None:
    events, at = run.narrator.events, step.at
    just_rolled = events and events[-1].kind == "roll" and not events[-1].minor
    if after != before or just_rolled:  # a roll should lead somewhere
        detail = f"{stat.label}: from {called(run, before, at)} to {called(run, after, at)}"
        by = signed(after - before) if after != before else "+0" if step.gains else "−0"
        run.narrator.report("change", f"{whose(run, thing, at)}{by} {stat.label}", at, detail)


def whose(run: Run, thing: Thing, at: Position) -> str:
    return "" if thing is run.world.player else f"{capital(called(run, thing, at))} "


def _cannot_change(thing: Any, name: str, at: Position) -> PackError:
    return lacks(thing, name, at) if isinstance(thing, Thing) else not_a_thing(thing, name, at)


def write(run: Run, thing: Thing, stat: Stat, value: Any, at: Position) -> None:
    if type(value) is not int or value not in stat.free:
        if type(value) not in _USUAL.get(stat.type.name, ()):
            admit(run, stat, value, at)
        if type(value) is int or type(value) is Fraction:
            value = fitted(run, thing, stat, value, at)
    stats, name = thing.stats, stat.name
    if stats[name] is not value:
        run.world.trail.append((stats, name, stats[name]))
        stats[name] = value
    if stat.bounds:
        settle(run, thing)


def fitted(run: Run, thing: Thing, stat: Stat, value: Number, at: Position) -> Number:
    return tidy(within_bounds(run, thing, stat, value), at)


def admit(run: Run, stat: Stat, value: Any, at: Position) -> Any:
    """Check that a stat may hold a value, and pay for the room that it will take in a save."""
    holds, found = stat.type.name, type_of(value).name
    may_be_none = not stat.type.sure or holds not in _NEVER_NONE
    if holds not in ("any", found) and (holds, found) != ("stat", "text") and not (value is None and may_be_none):
        message = f"`{stat.name}` holds {stat.type}, but this is {type_of(value)}."
        raise mistake(at, Fault.WRONG_TYPE, message, f"Give it {stat.type}.")
    items = value if isinstance(value, tuple) else (value,)
    if Rule in map(type, items):
        raise mistake(at, Fault.WRONG_TYPE, "A stat cannot hold steps.", "Keep the thing that has them instead.")
    run.meter.spend(len(items) + (letters_in(items) >> 4), at)
    return value


def settle(run: Run, thing: Thing) -> None:
    """Bring stats back within bounds that may have moved."""
    run.meter.left -= len(thing.stats)
    for stat in thing.kind.with_moving_bounds:
        if stat.name in thing.stats:
            value = within_bounds(run, thing, stat, thing.stats[stat.name])
            if value != thing.stats[stat.name]:
                run.world.set_stat(thing, stat.name, value)
