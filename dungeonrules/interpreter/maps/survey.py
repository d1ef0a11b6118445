"""A built map, as a drawer reads it."""

from typing import Protocol

from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Cell, Entry, Place, Thing


class MapView(Protocol):
    """What a shape's drawer is given: a built map, and how much of it the players have been shown."""

    blueprint: Blueprint
    places: tuple[Place, ...]
    shown: set[Place]  # a picture may depend on these, their exits and what is in them, and on nothing else
    players: tuple[Thing, ...]
    player: Thing  # whose turn it is
    everything: bool  # all is shown that has been rolled, hidden doors too

    def look(self, thing: Thing) -> Look: ...


def unknown_of(blueprint: Blueprint) -> Entry | None:
    """Return the entry that stands for a place that has not been rolled yet, if the map has one."""
    given = blueprint.options.get("unknown")
    return given.constant if given else None


def is_mapped(place: Place) -> bool:
    """Return the place's `mapped` stat, or false if the pack declares none."""
    return bool(place.stats.get("mapped"))


def cell_of(place: Place) -> Cell:
    return place.cells[0]


def cell_under(item: object) -> Cell | None:
    """Return the cell of a place, or of the place that a thing stands in, as a picture's pins give it."""
    place = item if isinstance(item, Place) else item.holder if isinstance(item, Thing) else None
    return cell_of(place) if isinstance(place, Place) and place.cells else None


def things_in(place: Place) -> list[Thing]:
    """Return the contents of a place, without the players."""
    return [thing for thing in place.contents if not thing.seat]
