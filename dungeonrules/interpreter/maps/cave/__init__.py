"""The `cave` shape: an open floor cut into sections, with a place for each cell."""

from collections.abc import Sequence

from dungeonrules.interpreter.graphs import distances
from dungeonrules.interpreter.maps.board import CAVE_SIDES
from dungeonrules.interpreter.maps.shape import Parameter, Shape, cell_of, lazy
from dungeonrules.interpreter.model.things import Place

PARAMETERS = {
    "sections": Parameter("entries", "The entries that a section of floor can be.", required=True),
    "section_count": Parameter("number", "How many sections to dig. No entry repeats until all have been used.", 9),
    "width": Parameter("number", "In cells, with the rock around it. A cell is drawn two characters wide.", 26),
    "height": Parameter("number", "In cells, with the rock around it.", 13),
    "floor_percent": Parameter("number", "How much of the rock to dig out, if there is room.", 60),
    "loops": Parameter("number", "Tunnels beyond those needed to join the sections.", 0),
    "entrance": Parameter("entries", "What lies where the players start.", ()),
    "goals": Parameter("counts", "Things to put as far as can be from the entrance and from each other.", {}),
    "scattered": Parameter("counts", "Things to put on empty cells at random, unless a drawing places them.", {}),
    "drawing": Parameter("drawing", "A cave drawn by hand, to use instead: `#` is rock and `@` is the entrance."),
    "legend": Parameter("legend", "What the drawing's other characters stand for: a section, things, or both.", {}),
}
_LIGHT_RADIUS = 4  # cells that are seen from the track, on a map with `shown: explored`


def _lit_places(places: Sequence[Place]) -> list[Place]:
    """Return the places that are near where a player has walked."""
    cells = {cell_of(place): place for place in places}
    walked = [cell for cell, place in cells.items() if any(seat for seat, _ in place.visits)]
    steps = distances(CAVE_SIDES.breadth_first(walked, cells))
    return [cells[cell] for cell in steps if steps[cell] <= _LIGHT_RADIUS]


SHAPE = Shape(
    "one winding cave cut into sections, dug at random or drawn by hand",
    PARAMETERS,
    lazy("cave.generate", "generate"),
    lazy("cave.draw", "draw"),
    lazy("cave.draw", "write"),
    also_shown=_lit_places,
)
