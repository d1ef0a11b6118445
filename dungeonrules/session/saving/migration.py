"""Fitting a game in progress to tables that have been edited."""

from typing import Any

from dungeonrules.interpreter.engine.execution.values import clamp
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Place, Stat, Thing
from dungeonrules.interpreter.model.types import has_type
from dungeonrules.problems import Code, PackError, Position, pack_error, quoted
from dungeonrules.session.saving.snapshot import GONE


def migrate(runtime: Runtime, things: list[Thing]) -> list[str]:
    """Fit the things to the new rules, and return the names of whatever had to be dropped.

    Raises `PackError` if the game cannot do without one.
    """
    _check_essentials(runtime, things)
    gone: set[str] = set()
    for thing in things:
        if thing.kind is GONE:
            _release_contents(thing)
    kept = [thing for thing in things if thing.kind is not GONE]
    for thing in kept:
        thing.contents = _without_gone(thing.contents, gone)
        gone |= _drop_old_stats(thing, gone)
    for thing in sorted(kept, key=lambda thing: not thing.seat):  # a monster's may read the player's
        runtime.fuel.refill()
        for name, start in thing.entry.starts.items():
            if name not in thing.stats:
                thing.stats[name] = start.run(runtime, thing, thing)
    for thing in kept:
        runtime.fuel.refill()
        for stat in thing.kind.stats.values():
            if stat.low or stat.high:
                thing.stats[stat.name] = clamp(runtime, thing, stat, thing.stats[stat.name])
    return sorted(gone)


def _check_essentials(runtime: Runtime, things: list[Thing]) -> None:
    needed = [thing for thing in things if thing.seat or isinstance(thing, Place)]
    needed += [exit.wall for thing in things for exit in thing.exits if exit.wall]
    missing = {thing.entry.id for thing in needed if thing.kind is GONE}
    if (blueprint := runtime.world.map.blueprint) and blueprint not in runtime.pack.maps:
        missing.add(blueprint)
    missing |= {name for _, name in runtime.world.pages if name not in runtime.pack.pages}
    if missing:
        raise missing_essentials_error(runtime.pack, sorted(missing))


def missing_essentials_error(pack: Pack, names: list[str]) -> PackError:
    message = f"The tables no longer have {quoted(names)}, which this game cannot go on without."
    fix = "Put that back to go on with this game, or start a new one. The save is as it was."
    return pack_error(Position(pack.origin.pack), Code.GONE, message, fix)


def _release_contents(bag: Thing) -> None:
    """Hand what a dropped thing held to its own holder."""
    if bag.holder:
        bag.holder.contents += bag.contents
    for held in bag.contents:
        held.holder = bag.holder


def _without_gone(value: Any, gone: set[str]) -> Any:
    if isinstance(value, Thing) and value.kind is GONE:
        gone.add(value.entry.id)
        return None
    if isinstance(value, tuple):
        items = ((item, _without_gone(item, gone)) for item in value)
        return tuple(after for before, after in items if after is not None or before is None)
    return value


def _drop_old_stats(thing: Thing, gone: set[str]) -> set[str]:
    """Delete the stats that no longer fit, so that they start afresh, and return their names.

    A stat that held a dropped thing is deleted but not named, since the thing is.
    """
    dropped = set()
    for name, before in list(thing.stats.items()):
        thing.stats[name] = value = _without_gone(before, gone)
        if name not in thing.kind.stats or not _fits_type(thing.kind.stats[name], value):
            del thing.stats[name]
            dropped.add(f"{thing.entry.id}.{name}")
        elif value is None and before is not None:
            del thing.stats[name]
    return dropped


def _fits_type(stat: Stat, value: Any) -> bool:
    if value is None:
        return stat.type.nullable or stat.type.name not in ("number", "flag", "list")
    return has_type(value, stat.type)
