"""A built map, as a drawer reads it."""

from typing import Protocol

from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Cell, Entry, Place, Thing


class MapView(Protocol):
    blueprint: Blueprint
    places: tuple[Place, ...]
    shown: set[Place]  # a picture may depend on these, their exits and what is in them, and on nothing else
    players: tuple[Thing, ...]
    player: Thing  # whose turn it is
    everything: bool  # all is shown that has been rolled, hidden doors too

    def look(self, thing: Thing) -> Look: ...


def unknown_of(blueprint: Blueprint) -> Entry | None:
    """What stands for a place that has not been rolled yet."""
    given = blueprint.options.get("unknown")
    return given.constant if given else None


def is_mapped(place: Place) -> bool:
    """The pack's own stat, if it declares one."""
    return bool(place.stats.get("mapped"))


def cell_of(place: Place) -> Cell:
    return place.cells[0]


def cell_under(item: object) -> Cell | None:
    """What a picture's pin knows a place by, or the place that a thing stands in."""
    place = item if isinstance(item, Place) else item.holder if isinstance(item, Thing) else None
    return cell_of(place) if isinstance(place, Place) and place.cells else None


def things_in(place: Place) -> list[Thing]:
    """All but the players."""
    return [thing for thing in place.contents if not thing.seat]
