"""Finding and running `before` and `after` hooks."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Rule

Frame = dict[str, Any]  # what a hook can see and change: a rule's arguments, or `amount`
_ORDER = attrgetter("entry.order")


def find_sources(runtime: Runtime, me: Thing, name: str, frame: Frame) -> list[Thing]:
    """Return the things that have this hook, in file order: the actor, what it holds or acts on, and its holder."""
    found = [me] if name in me.entry.hooks else []
    for value in frame.values():
        if isinstance(value, Thing) and name in value.entry.hooks:
            found.append(value)
    if me.contents and (held := me.held(name)):
        runtime.fuel.left -= len(held)
        found += held
    if me.holder and name in me.holder.entry.hooks:
        found.append(me.holder)
    return sorted(dict.fromkeys(found), key=_ORDER) if len(found) > 1 else found


def run_before(runtime: Runtime, me: Thing, things: Sequence[Thing], name: str, frame: Frame) -> bool:
    """Run the `before` hooks. Return false if one of them said `stop`."""
    for thing in things:
        for hook in thing.entry.hooks[name].before:
            if _run_once(runtime, me, hook, thing, frame):
                return False
    return True


def run_after(runtime: Runtime, me: Thing, things: Sequence[Thing], name: str, frame: Frame) -> None:
    """Run the `after` hooks."""
    for thing in things:
        for hook in thing.entry.hooks[name].after:
            _run_once(runtime, me, hook, thing, frame)


def do_with_hooks(runtime: Runtime, me: Thing, rule: Rule, frame: Frame) -> None:
    """Run a rule between its `before` and `after` hooks."""
    things = find_sources(runtime, me, rule.name, frame)
    if not things:
        rule.run(runtime, me, frame)
    elif run_before(runtime, me, things, rule.name, frame):
        rule.run(runtime, me, frame)
        run_after(runtime, me, things, rule.name, frame)


def run_appearing(runtime: Runtime, me: Thing, thing: Thing) -> None:
    """Run a thing's `after appearing`, the one hook that only its own thing sets off."""
    if "appearing" in thing.entry.hooks:
        run_after(runtime, me, (thing,), "appearing", {})


def _run_once(runtime: Runtime, me: Thing, hook: Rule, thing: Thing, frame: Frame) -> bool:
    """Run a hook, unless it is running already. Return whether it said `stop`."""
    running = hook, thing
    if running in runtime.hooks_running or runtime.world.is_out(me):
        runtime.fuel.left -= 1
        return False
    runtime.hooks_running.add(running)
    try:
        return bool(hook.run(runtime, me, thing, frame))
    finally:
        runtime.hooks_running.discard(running)
