"""Fitting a game in progress to tables that have been edited."""

from typing import Any

from dungeonrules import limits
from dungeonrules.engine.run import Run
from dungeonrules.engine.saving.snapshot import GONE
from dungeonrules.engine.state import BLUEPRINT
from dungeonrules.language.pack import Pack
from dungeonrules.language.runtime import work_out
from dungeonrules.language.things import CONTENTS, EXITS, HOLDER, SEAT, Stat, Thing
from dungeonrules.language.types import type_of
from dungeonrules.problems import Fault, PackError, Position, mistake, quoted


def adapt(run: Run, things: list[Thing]) -> list[str]:
    """Gives the names of whatever had to be dropped. Raises `PackError` if the game cannot do without one."""
    _check_footing(run, things)
    gone: set[str] = set()
    for thing in things:
        if thing.entry.kind is GONE and (holder := thing.stats[HOLDER]):
            holder.stats[CONTENTS] += thing.stats[CONTENTS]  # a bag goes, but not what was in it
        for held in thing.stats[CONTENTS] if thing.entry.kind is GONE else ():
            held.stats[HOLDER] = thing.stats[HOLDER]
    for thing in things:
        for name, value in list(thing.stats.items()):
            thing.stats[name] = _without_gone(value, gone)
            if name in thing.entry.kind.stats and thing.stats[name] is None and value is not None:
                del thing.stats[name]  # so that it gets its default
    kept = [thing for thing in things if thing.entry.kind is not GONE]
    for thing in kept:
        gone |= _drop_old_stats(thing)
    with run.unobserved():
        for thing in sorted(kept, key=lambda thing: SEAT not in thing.stats):  # a monster's may read the player's
            _add_new_stats(run, thing)
        for thing in kept:
            run.budget = limits.STEPS
            for stat in thing.entry.kind.stats.values():
                if stat.low or stat.high:
                    thing.stats[stat.name] = run.within_bounds(thing, stat, thing.stats[stat.name], stat.at)
    return sorted(gone)


def _check_footing(run: Run, things: list[Thing]) -> None:
    needed = [thing for thing in things if SEAT in thing.stats or EXITS in thing.stats]
    needed += [wall for thing in things for _, _, wall in thing.stats.get(EXITS, ()) if wall]
    missing = {thing.entry.id for thing in needed if thing.entry.kind is GONE}
    if BLUEPRINT in run.map.stats and run.map.stats[BLUEPRINT] not in run.pack.maps:
        missing.add(run.map.stats[BLUEPRINT])
    if missing:
        raise cannot_do_without(run.pack, sorted(missing))


def cannot_do_without(pack: Pack, names: list[str]) -> PackError:
    message = f"The tables no longer have {quoted(names)}, which this game cannot go on without."
    fix = "Put that back to go on with this game, or start a new one. The save is as it was."
    return mistake(Position(pack.origin.pack), Fault.GONE, message, fix)


def _without_gone(value: Any, gone: set[str]) -> Any:
    if isinstance(value, Thing) and value.entry.kind is GONE:
        gone.add(value.entry.id)
        return None
    if isinstance(value, tuple):
        items = ((item, _without_gone(item, gone)) for item in value)
        return tuple(after for before, after in items if after is not None or before is None)
    return value


def _drop_old_stats(thing: Thing) -> set[str]:
    stats = thing.entry.kind.stats
    own = {name: value for name, value in thing.stats.items() if name != "name" and not name.startswith("@")}
    old = {name for name, value in own.items() if name not in stats or not _suits(stats[name], value)}
    for name in old:
        del thing.stats[name]
    return {f"{thing.entry.id}.{name}" for name in old}


def _suits(stat: Stat, value: Any) -> bool:
    if value is None:
        return stat.type.name not in ("number", "flag")
    return stat.type.name in ("any", type_of(value).name) or (stat.type.name == "stat" and isinstance(value, str))


def _add_new_stats(run: Run, thing: Thing) -> None:
    run.budget = limits.STEPS
    for name, stat in thing.entry.kind.stats.items():
        if name not in thing.stats:
            thing.stats[name] = work_out(run, thing.entry.starts[name], {"me": thing, "this": thing}, stat.at)
