"""A built map, as a drawer reads it. Nothing else in `maps` looks inside a thing."""

from typing import Protocol, cast

from dungeonrules.language.things import CELLS, CONTENTS, EXITS, HOLDER, SEAT, TRACKS, Thing
from dungeonrules.maps.board import Cell
from dungeonrules.maps.picture import Look

MARK = "@mark"  # of a place, beside its stats: the `mark` of its spot

Exit = tuple[str, Thing, Thing | None]  # a direction, the place beyond, and the wall that was built there
Track = tuple[int, Thing | None]  # the seat of a player who came in, and the place that they came from


class Survey(Protocol):
    places: tuple[Thing, ...]
    players: tuple[Thing, ...]
    player: Thing  # whose turn it is
    everything: bool  # draw it all, rather than only what has been explored

    def look(self, thing: Thing) -> Look: ...


def cells_of(place: Thing) -> tuple[Cell, ...]:
    return cast("tuple[Cell, ...]", place.stats[CELLS])


def exits_of(place: Thing) -> tuple[Exit, ...]:
    return cast("tuple[Exit, ...]", place.stats[EXITS])


def tracks_of(place: Thing) -> tuple[Track, ...]:
    return cast("tuple[Track, ...]", place.stats[TRACKS])


def mark_of(place: Thing) -> str:
    return cast("str", place.stats[MARK])


def contents_of(thing: Thing) -> tuple[Thing, ...]:
    return cast("tuple[Thing, ...]", thing.stats[CONTENTS])


def holder_of(thing: Thing) -> Thing | None:
    return cast("Thing | None", thing.stats[HOLDER])


def seat_of(thing: Thing) -> int:
    """0 for anything but a player."""
    return cast("int", thing.stats.get(SEAT, 0))


def is_mapped(place: Thing) -> bool:
    """The pack's own stat, if it declares one."""
    return bool(place.stats.get("mapped"))


def is_seen(survey: Survey, place: Thing) -> bool:
    return survey.everything or bool(tracks_of(place))


def stands(wall: Thing) -> bool:
    """A wall that has been removed stays in its exit, but is nowhere."""
    return holder_of(wall) is not None


def cell_of(place: Thing) -> Cell:
    return cells_of(place)[0]


def things_in(place: Thing) -> list[Thing]:
    """All but the players."""
    return [thing for thing in contents_of(place) if not seat_of(thing)]
