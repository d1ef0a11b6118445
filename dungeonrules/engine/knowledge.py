"""What the players know. The view, the story, stakes and the check on bots all ask here.

A secret is a `hidden` stat, what is in a face-down list, or a part of the map that has not been shown.
"""

from collections.abc import Iterator
from typing import Any

from dungeonrules.engine.reading import read
from dungeonrules.engine.run import Run
from dungeonrules.language.things import Exit, Place, Stat, Thing
from dungeonrules.maps import shown_places
from dungeonrules.maps.survey import unknown_of


def secret_places(run: Run) -> list[Place]:
    """One that has not been rolled yet is no secret, unless things lie hidden in such places."""
    world = run.world
    if (blueprint := run.pack.maps.get(world.map.blueprint)) is None:
        return []
    known = set() if run.pack.game.secret else {*shown_places(blueprint, world.map), world.player.holder}
    places = [each for each in world.map.contents if isinstance(each, Place) and each not in known]
    unrolled = unknown_of(blueprint)
    if any(place.contents for place in places if place.entry is unrolled):
        return places
    return [place for place in places if place.entry is not unrolled]


def known_exits(run: Run, place: Place) -> Iterator[Exit]:
    """Of a place that has been shown. A wall with no symbol looks like no exit at all."""
    for exit in place.exits:
        if not (wall := exit.standing) or read(run, run.world.player, wall, "symbol", wall.entry.at):
            yield exit


def is_in_sight(run: Run, thing: Thing) -> bool:
    """Players are, with what they hold. In a game that the computer hosts, nothing else is."""
    while not thing.seat and thing.holder and not isinstance(thing, Place):
        thing = thing.holder
    if thing.seat or run.pack.game.secret:
        return bool(thing.seat)
    return not isinstance(thing, Place) or thing is run.world.player.holder or thing not in secret_places(run)


def is_shown(run: Run, thing: Thing, stat: Stat) -> bool:
    return not stat.hidden and is_in_sight(run, thing)


def as_known(stat: Stat, value: Any) -> Any:
    return len(value) if stat.face_down and isinstance(value, tuple) else value
