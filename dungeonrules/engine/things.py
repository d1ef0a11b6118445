"""Making things, and moving them about."""

from collections.abc import Container, Mapping
from typing import Any, NamedTuple, TypeVar

from dungeonrules import limits
from dungeonrules.engine import hooks
from dungeonrules.engine.reading import called, in_play, within_bounds
from dungeonrules.engine.run import Run
from dungeonrules.engine.stats import admit, keep, settle, whose
from dungeonrules.language.meter import runaway
from dungeonrules.language.things import Entry, Place, Stat, Thing, Track, same
from dungeonrules.language.tree import Formula, Rule
from dungeonrules.problems import Fault, Position, mistake

T = TypeVar("T", bound=Thing)
_NOTHING_GIVEN: Mapping[str, Any] = {}


class _Ingredient(NamedTuple):
    """A stat that has to be worked out, after those before it that do not."""

    fixed: dict[str, Any]
    stat: Stat
    start: Formula


def _recipe(entry: Entry, given: Container[str]) -> tuple[list[_Ingredient], dict[str, Any]]:
    """Also gives the fixed stats that come last. A start may use only the stats above it, so the order is kept."""
    ingredients = []
    fixed: dict[str, Any] = {}
    for name, start in entry.starts.items():
        stat, value = entry.kind.stats[name], start.fixed
        is_ready = value in stat.free if type(value) is int else value is None or isinstance(value, bool | Thing)
        if is_ready and name not in given:
            fixed[name] = value
        else:
            ingredients.append(_Ingredient(fixed, stat, start))
            fixed = {}
    return ingredients, fixed


def roll_up(run: Run, thing: T, at: Position, given: Mapping[str, Any] = _NOTHING_GIVEN) -> T:
    """Gives a new thing, which is not yet anywhere, its stats and its name."""
    entry, stats = thing.entry, thing.stats
    run.meter.spend(10 + len(entry.starts), at)
    entry.recipe = entry.recipe or _recipe(entry, ())
    ingredients, last = _recipe(entry, given) if given else entry.recipe
    for fixed, stat, start in ingredients:
        stats |= fixed
        if stat.name in given:
            admit(run, stat, value := given[stat.name], at)
        else:
            value = start.run(run, thing, thing)
        if type(value) is not int or value not in stat.free:
            if (stat.high or stat.low) and not stat.moving_bounds:
                value = within_bounds(run, thing, stat, value)
            elif isinstance(value, tuple | str | Rule):
                keep(run, value, at)
        stats[stat.name] = value
    stats |= last
    if thing.kind.with_moving_bounds:
        settle(run, thing)
    if (name := entry.fields["name"]).traits and name.rolls:
        thing.name = name.run(run, thing, thing)
    return thing


def create(run: Run, entry: Entry, at: Position, given: Mapping[str, Any] = _NOTHING_GIVEN) -> Thing:
    """Its rolls are shown only to someone who asks why."""
    narrator = run.narrator
    minor, narrator.minor = narrator.minor, True
    thing = roll_up(run, Thing(entry), at, given)
    narrator.minor = minor
    return thing


def spawn(run: Run, me: Thing, entry: Entry, holder: Thing, given: Mapping[str, Any], at: Position) -> Thing:
    thing = create(run, entry, at, given)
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
        holder.contents += (thing,)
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
        run.meter.left -= len(held) >> 2
    trail.append((thing, "holder", source))
    thing.holder = holder
    if thing.seat and run.leaves_tracks and isinstance(holder, Place):
        _leave_track(run, Track(thing.seat, source if isinstance(source, Place) else None), holder)
    if run.pack.given or run.narrator.listening:
        _changed_hands(run, thing, source, "−", at)
        _changed_hands(run, thing, holder, "+", at)


def _leave_track(run: Run, track: Track, place: Place) -> None:
    run.meter.left -= len(place.tracks) >> 2
    if track not in place.tracks:
        run.world.set(place, "tracks", (*place.tracks, track))


def _changed_hands(run: Run, thing: Thing, owner: Thing | None, sign: str, at: Position) -> None:
    if owner is None:
        return
    if thing.entry.gives or owner.entry.gives:
        settle(run, owner if thing.entry.gives else thing)
    if owner.seat and run.narrator.is_reporting:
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
