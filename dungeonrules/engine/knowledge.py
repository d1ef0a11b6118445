"""What the players know. The view, the story, stakes and the check on bots all ask here.

A secret is a `hidden` stat, what is in a face-down list, or a part of the map that has not been shown.
"""

from collections.abc import Iterator
from typing import Any

from dungeonrules.engine.reading import read
from dungeonrules.engine.run import Run
from dungeonrules.language.things import Exit, Place, Stat, Thing


def hides_the_map(run: Run) -> bool:
    blueprint = run.pack.maps.get(run.world.map.blueprint)
    return blueprint.shown != "always" if blueprint else run.pack.game.secret


def unshown_places(run: Run) -> list[Place]:
    if not (run.world.map.blueprint and hides_the_map(run)):
        return []
    places = [thing for thing in run.world.map.contents if isinstance(thing, Place)]
    if run.pack.maps[run.world.map.blueprint].shown == "never":
        return [place for place in places if run.pack.game.secret or place is not run.world.player.holder]
    return [place for place in places if not place.tracks]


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
    return not isinstance(thing, Place) or thing not in unshown_places(run)


def is_shown(run: Run, thing: Thing, stat: Stat) -> bool:
    return not stat.hidden and is_in_sight(run, thing)


def as_known(stat: Stat, value: Any) -> Any:
    return len(value) if stat.face_down and isinstance(value, tuple) else value
