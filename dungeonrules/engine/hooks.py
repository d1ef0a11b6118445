"""Finding and running `before` and `after` hooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dungeonrules.language.code import Frame, Step
from dungeonrules.language.pack import Rule
from dungeonrules.language.runtime import spend, too_deep
from dungeonrules.language.things import CONTENTS, HOLDER, Thing
from dungeonrules.problems import Position

if TYPE_CHECKING:
    from dungeonrules.engine.run import Run


def run_with_hooks(run: Run, name: str, steps: Step, frame: Frame, at: Position, after_stop: bool = True) -> None:
    """Hooks come from the actor, what it holds, where it stands and what it acts on; all as they were at the start."""
    me = frame["me"]
    nearby = (*frame.values(), *me.stats[CONTENTS], me.stats[HOLDER])
    spend(run, len(nearby), at)
    sources = list(dict.fromkeys(thing for thing in nearby if isinstance(thing, Thing) and thing.entry.hooks))
    sources.sort(key=lambda thing: thing.entry.order)
    shared = [key for key in frame if key != "me"]
    if not _run_hooks(run, sources, f"before {name}", frame, shared) and (not steps(run, frame) or after_stop):
        _run_hooks(run, sources, f"after {name}", frame, shared)


def _run_hooks(run: Run, sources: list[Thing], key: str, frame: Frame, shared: list[str]) -> bool:
    """Whether one of them said `stop`. What a hook does to the arguments is passed on."""
    for thing in sources:
        for hook in thing.entry.hooks.get(key, ()):
            if (hook, thing) in run.hooks_running:
                continue
            inner = {"me": frame["me"], "this": thing, **{name: frame[name] for name in shared}}
            stopped = _run_hook(run, hook, thing, inner)
            frame.update((name, inner[name]) for name in shared)
            if stopped and key.startswith("before"):
                return True
    return False


def _run_hook(run: Run, hook: Rule, thing: Thing, frame: Frame) -> bool | None:
    spend(run, hook.size, hook.at)
    run.hooks_running.add((hook, thing))
    try:
        return hook.steps(run, frame)
    except RecursionError:
        raise too_deep(hook.at) from None
    finally:
        run.hooks_running.discard((hook, thing))


def appear(run: Run, thing: Thing, me: Thing) -> None:
    """`after appearing` is the one hook that only its own thing sets off."""
    for hook in thing.entry.hooks.get("after appearing", ()):
        _run_hook(run, hook, thing, {"me": me, "this": thing})
