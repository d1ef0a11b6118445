"""A built map, as a drawer reads it."""

from typing import Protocol

from dungeonrules.language.things import Place, Thing
from dungeonrules.maps.board import Cell
from dungeonrules.maps.picture import Look


class Survey(Protocol):
    places: tuple[Place, ...]
    players: tuple[Thing, ...]
    player: Thing  # whose turn it is
    everything: bool  # draw it all, rather than only what has been explored

    def look(self, thing: Thing) -> Look: ...


def is_mapped(place: Place) -> bool:
    """The pack's own stat, if it declares one."""
    return bool(place.stats.get("mapped"))


def is_seen(survey: Survey, place: Place) -> bool:
    return survey.everything or bool(place.tracks)


def cell_of(place: Place) -> Cell:
    return place.cells[0]


def things_in(place: Place) -> list[Thing]:
    """All but the players."""
    return [thing for thing in place.contents if not thing.seat]
