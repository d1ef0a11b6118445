"""The `cave` shape: an open floor cut into sections, with a place for each cell."""

from collections.abc import Sequence

from dungeonrules.interpreter.maps.board import Board
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.interpreter.maps.plan import Parameter, Plan, Shape
from dungeonrules.interpreter.maps.survey import Survey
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


def _generate(plan: Plan) -> Board:
    from dungeonrules.interpreter.maps.cave.digging import dig
    from dungeonrules.interpreter.maps.cave.furnishing import scatter
    from dungeonrules.interpreter.maps.cave.hand_drawn import mark_cells, read

    board = read(plan) if plan.node["drawing"] else dig(plan)
    board.join_neighbours()
    scatter(plan, board)
    mark_cells(board, plan.value("legend"))
    return board


def _draw(survey: Survey) -> Picture:
    from dungeonrules.interpreter.maps.cave.painting import paint

    return paint(survey)


def _write(survey: Survey) -> str:
    from dungeonrules.interpreter.maps.cave.hand_drawn import write

    return write(survey)


def _lit(places: Sequence[Place]) -> list[Place]:
    from dungeonrules.interpreter.maps.cave.sight import lit

    return lit(places)


_HELP = "one winding cave cut into sections, dug at random or drawn by hand"
SHAPE = Shape(_HELP, PARAMETERS, _generate, _draw, _write, also_shown=_lit)
