"""Forks: trying things out on a game, and taking them back. Map proofs, search and rollouts all use them.

A fork's secrets can be masked, so that whatever would read one raises `SecretRead`. No rule has to check for them,
since they are not there. The masks are on the trail, so rewinding brings the secrets back.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NoReturn

from dungeonrules.interpreter.engine.execution.policies import RANDOM_POLICY, Bot
from dungeonrules.interpreter.engine.execution.values import read_member
from dungeonrules.interpreter.engine.runtime import Chooser, Runtime
from dungeonrules.interpreter.maps import SHAPES
from dungeonrules.interpreter.model.things import Exit, Kind, Map, Place, Thing
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.world import World


@contextmanager
def fork(
    runtime: Runtime, chance: Chance, chooser: Chooser | None = None, back_to: int | None = None
) -> Iterator[Runtime]:
    """Yield a silent runtime on the same world with other dice, and afterwards put the world back as it was.

    With no `chooser`, questions are answered at random. `back_to` is a length of the trail to start from: a question in
    the middle of an action is reached by playing from the action's start, on a tape of the answers so far.
    """
    world = runtime.world
    mark = len(world.trail) if back_to is None else back_to
    since = world.changes_since(mark)
    world.rewind(mark)
    try:
        trial = runtime.silent_copy(chance, chooser or Bot(RANDOM_POLICY, chance))
        trial.records_visits = False
        yield trial
    finally:
        world.rewind(mark)
        world.redo(since)


class SecretRead(Exception):
    """What happens next depends on something that the players do not know."""


def _refuse(*_: object) -> NoReturn:
    raise SecretRead


class Masked:
    """Stands for a secret value. It may be passed on and added to, but not looked at: even `isinstance` raises."""

    def __add__(self, other: object) -> "Masked":
        return Masked()

    __radd__ = __sub__ = __rsub__ = __add__
    __getattribute__ = __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _refuse
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _refuse
    __neg__ = __abs__ = __floor__ = __ceil__ = __round__ = __index__ = __float__ = __str__ = __format__ = _refuse
    __len__ = __iter__ = __contains__ = __getitem__ = _refuse


class _MaskedThing(Thing):
    __slots__ = ()
    __getattribute__ = _refuse


class _MaskedPlace(Place):
    """A secret place. Only its `stats` can be read, and they hold only what may be known."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        return super().__getattribute__(name) if name == "stats" else _refuse()


class _MaskedMap(Map):
    """A map with secret places, of which even the number is a secret."""

    __slots__ = ()
    contents = property(_refuse, _refuse)


class _PartlyKnown(dict[Any, Any]):
    """The known part of a mapping. Whether it has any other key is a secret: there may be a hidden door."""

    __missing__ = _refuse

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or _refuse()

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key]


def mask_secrets(runtime: Runtime) -> int:
    """Mask all that the players do not know, and return the fuel that this took."""
    world = runtime.world
    mark, looked_at = len(world.trail), mask_stats(runtime)
    places = runtime.narrator.knowledge.secret_places()
    mask_exits(runtime, places)
    mask_contents(world, [world.map] if runtime.pack.game.secret and not world.map.blueprint else places)
    for place in places:
        mask_place(world, place, _bookkeeping_stats(place.kind))
    if places or runtime.pack.game.secret:
        world.set(world.map, "__class__", _MaskedMap)
    if runtime.pack.pages:
        world.set(world, "pages_read", _PartlyKnown.fromkeys(world.pages_read))
    if tables := runtime.pack.secret_histories:
        world.set(
            world, "used", (*(row for row in world.used if row[0] not in tables), *((t, Masked()) for t in tables))
        )
    return looked_at + len(places) + 2 * (len(world.trail) - mark)


def mask_place(world: World, place: Place, but_for: Iterable[str]) -> None:
    world.set(place, "stats", _PartlyKnown({name: place.stats[name] for name in but_for}))
    world.set(place, "__class__", _MaskedPlace)


@lru_cache
def _reference_stats(kind: Kind) -> list[str]:
    """Return the names of the stats that can hold things."""
    return [name for name, stat in kind.stats.items() if stat.type.name not in ("number", "flag", "text")]


@lru_cache
def _bookkeeping_stats(kind: Kind) -> list[str]:
    return [name for name, stat in kind.stats.items() if stat.is_known_unseen]


def mask_stats(runtime: Runtime) -> int:
    """Mask the hidden stats and face-down lists of all that can be reached. Return how many values were read."""
    secrets, world = runtime.pack.secret_stats, runtime.world
    found = [world.map, *world.seated] if secrets else []
    seen, looked_at = set(found), 0
    for thing in found:
        others: tuple[Any, ...] = thing.contents
        for name in _reference_stats(thing.kind):
            value = thing.stats.get(name)
            others += value if type(value) is tuple else (value,)
        looked_at += 2 + len(others)
        for other in others:
            if type(other) in (Thing, Place) and other not in seen:
                seen.add(other)
                found.append(other)
        for stat in secrets.get(thing.kind, ()):
            if stat.name in thing.stats:
                cards = None if stat.secret else thing.stats[stat.name]
                world.set_stat(thing, stat.name, (Masked(),) * len(cards) if type(cards) is tuple else Masked())
    return looked_at


def holds_mask_openly(thing: Thing) -> bool:
    """Whether a masked value has been moved into a stat that is no secret, as when a card is drawn."""
    stats = thing.kind.stats
    values = (value for name, value in thing.stats.items() if not (stats[name].secret or stats[name].face_down))
    return any(type(item) is Masked for value in values for item in (value if type(value) is tuple else (value,)))


def mask_contents(world: World, holders: Iterable[Thing]) -> None:
    """Mask all that is in these holders, however deep, but for players."""
    found = [thing for holder in holders for thing in holder.contents if not thing.seat]
    for thing in found:
        found += thing.contents
        world.set(thing, "__class__", _MaskedThing)


def mask_exits(runtime: Runtime, secret: Iterable[Place]) -> None:
    """Mask the unseen exits of the places that are not themselves secret."""
    world, skipped = runtime.world, set(secret)
    blueprint = runtime.pack.maps.get(world.map.blueprint)
    if blueprint is None or blueprint.shown == "always":
        return
    if blueprint.shown == "explored" and not SHAPES[blueprint.shape].has_walls:
        return
    for place in world.map.contents:
        if isinstance(place, Place) and place not in skipped:
            exits = () if blueprint.shown == "never" else tuple(exit for exit in place.exits if _is_seen(runtime, exit))
            known = {way: exit for way, exit in place.exit_by_direction.items() if exit in exits}
            world.set(place, "exit_by_direction", _PartlyKnown(known))
            world.set(place, "exits", exits)
            world.set(place, "open_neighbours", Masked() if blueprint.shown == "never" else ())


def _is_seen(runtime: Runtime, exit: Exit) -> bool:
    """Whether an exit shows on the map. A wall with no symbol looks like no exit at all."""
    return not (wall := exit.barrier) or bool(read_member(runtime, runtime.world.player, wall, "symbol", wall.entry.at))
