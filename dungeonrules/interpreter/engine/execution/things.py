"""Making things, and moving them about."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

from dungeonrules import limits
from dungeonrules.interpreter.engine.execution import hooks
from dungeonrules.interpreter.engine.execution.stats import settle, whose
from dungeonrules.interpreter.engine.execution.values import called, in_play
from dungeonrules.interpreter.engine.narration.knowledge import is_party_member
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.model.things import Entry, Place, Thing, Track, same
from dungeonrules.interpreter.model.tree import Body
from dungeonrules.interpreter.state.fuel import runaway
from dungeonrules.problems import Fault, Position, mistake

T = TypeVar("T", bound=Thing)
_NOTHING_GIVEN: Mapping[str, Any] = {}


@dataclass(eq=False, slots=True)
class Maker(Body):
    """Gives a new thing of one entry its stats and its name. Its frame has the stats that are given outright."""

    _: KW_ONLY
    entry: Entry
    given: tuple[str, ...]


def roll_up(run: Run, thing: T, given: Mapping[str, Any] = _NOTHING_GIVEN) -> T:
    """For a new thing, which is not yet anywhere."""
    entry, names = thing.entry, tuple(given) if given else ()
    if (maker := entry.makers.get(names)) is None:
        maker = entry.makers[names] = Maker(entry.id, entry.at, entry=entry, given=names, takes_frame=True)
    maker.run(run, thing, given)
    return thing


def create(run: Run, entry: Entry, given: Mapping[str, Any] = _NOTHING_GIVEN) -> Thing:
    """Its rolls are shown only to someone who asks why."""
    narrator = run.narrator
    minor, narrator.minor = narrator.minor, True
    thing = roll_up(run, Thing(entry), given)
    narrator.minor = minor
    return thing


def spawn(
    run: Run, me: Thing, entry: Entry, holder: Thing, given: Mapping[str, Any], at: Position, is_named: bool = False
) -> Thing:
    admitted = run.overseer.admit(run, entry, is_named) if run.overseer else entry
    thing = create(run, admitted or entry, given)  # even one that is kept out, so that the same dice follow
    if admitted:
        move(run, thing, holder, at)
        hooks.appear(run, me, thing)
    return thing


def give(run: Run, me: Thing, holder: Thing, what: Thing | None, at: Position) -> None:
    """An entry appears in the holder; a thing that exists is moved there."""
    if isinstance(what, Entry):
        spawn(run, me, what, holder, _NOTHING_GIVEN, at)
    elif what:
        move(run, in_play(what, at), holder, at)


def take(run: Run, me: Thing, holder: Thing, what: Thing | None, at: Position) -> None:
    run.meter.spend(len(holder.contents), at)
    for thing in holder.contents:
        if same(thing, what):
            move(run, thing, None, at)
            return


def move(run: Run, thing: Thing, holder: Thing | None, at: Position) -> None:
    source, trail = thing.holder, run.world.trail  # the commonest writes of all, so they go straight on the trail
    if holder is source:
        return
    if holder:
        if thing.contents or holder.contents or thing is holder:  # or else there is room, and no circle to make
            _check_room(run, thing, holder, at)
        trail.append((holder, "contents", holder.contents))
        contents = holder.contents + (thing,)  # noqa: RUF005 (quicker than unpacking)
        holder.contents = holder.grouped if contents == holder.grouped else contents  # as once before: no regrouping
    elif thing.seat and thing in run.world.players:
        raise mistake(at, Fault.BAD_MOVE, "A player cannot be removed.", "To put them out of the game, use `fail:`.")
    if source:
        held = source.contents
        trail.append((source, "contents", held))
        if held[-1] is thing:
            source.contents = held[:-1]
        else:
            index = held.index(thing)
            source.contents = held[:index] + held[index + 1 :]
        if source.grouped is held and source.contents:
            source.regroup_without(thing)
        run.meter.left -= len(held) >> 2
    trail.append((thing, "holder", source))
    thing.holder = holder
    if run.leaves_tracks and isinstance(holder, Place) and (thing.seat or is_party_member(run.pack, thing, source)):
        seat = thing.seat or run.world.player.seat
        leave_track(run, Track(seat, source if isinstance(source, Place) else None), holder)
    if run.narrator.listening or thing.entry.gives or (thing.kind.with_moving_bounds and run.pack.given):
        _changed_hands(run, thing, source, "−", at)
        _changed_hands(run, thing, holder, "+", at)


def leave_track(run: Run, track: Track, place: Place) -> None:
    run.meter.left -= len(place.tracks) >> 2
    if track not in place.tracks:
        run.world.set(place, "tracks", (*place.tracks, track))


def _changed_hands(run: Run, thing: Thing, owner: Thing | None, sign: str, at: Position) -> None:
    if owner is None:
        return
    if thing.entry.gives or (owner.entry.gives and thing.kind.with_moving_bounds):
        settle(run, owner if thing.entry.gives else thing)
    if (owner.seat or owner.kind in run.pack.member_kinds) and run.narrator.is_reporting:
        run.narrator.report("change", f"{whose(run, owner, at)}{sign}{called(run, thing, at)}", at)


def _check_room(run: Run, thing: Thing, holder: Thing, at: Position) -> None:
    held = len(holder.contents)
    if held >= limits.HELD and (holder is not run.world.map or held >= limits.HELD + limits.PLACES * 4):
        raise mistake(at, Fault.LIMIT, f"One thing can hold at most {limits.HELD:,} others.", "Count them in a stat.")
    outer: Thing | None = holder
    while outer:
        if outer is thing:
            raise mistake(at, Fault.BAD_MOVE, "This would put a thing inside itself.", "Move it somewhere else.")
        outer = outer.holder
        run.meter.left -= 1
    run.meter.left -= held >> 2
    if run.meter.left < 0:
        raise runaway(at)
