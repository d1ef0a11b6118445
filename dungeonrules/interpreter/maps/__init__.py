"""Map shapes: ways of filling a board and drawing it. To add one, write a package with a `SHAPE` and name it below.

A shape's `__init__.py` declares its parameters. `generate.py` makes a board, at random or from a drawing, and `draw.py`
makes its picture. Every pack needs each shape's parameters, but seldom its code, so a shape names its functions with
`lazy`.
"""

from dungeonrules.interpreter.maps import cave, maze, rooms, tiled
from dungeonrules.interpreter.maps.shape import Shape, unknown_entry
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Map, Place

SHAPES: dict[str, Shape] = {
    "cave": cave.SHAPE,
    "maze": maze.SHAPE,
    "rooms": rooms.SHAPE,
    "grid": tiled.GRID,
    "hex": tiled.HEX,
}


def shown_places(blueprint: Blueprint, built: Map, everything: bool = False) -> set[Place]:
    """Return the places that the players have been shown, exits and contents too. No other rule decides this."""
    unknown = unknown_entry(blueprint)
    places = [each for each in built.contents if isinstance(each, Place) and each.entry is not unknown]
    if everything or blueprint.shown == "always":
        return set(places)
    if blueprint.shown == "never":
        return set()
    return {place for place in places if place.visits} | set(SHAPES[blueprint.shape].also_shown(places))


def is_shown(blueprint: Blueprint, built: Map, place: Place) -> bool:
    """Return whether a place is among `shown_places`, without a walk over the whole map in the usual cases."""
    is_in_view = blueprint.shown == "always" or (blueprint.shown == "explored" and bool(place.visits))
    return (is_in_view and place.entry is not unknown_entry(blueprint)) or place in shown_places(blueprint, built)
