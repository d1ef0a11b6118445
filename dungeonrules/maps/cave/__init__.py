"""The `cave` shape: an open floor cut into sections, with a place for each cell."""

from dungeonrules.maps.cave.digging import dig
from dungeonrules.maps.cave.floor import lay_out
from dungeonrules.maps.cave.furnishing import scatter
from dungeonrules.maps.cave.hand_drawn import marks, read, write
from dungeonrules.maps.cave.painting import paint
from dungeonrules.maps.plan import Layout, Option, Plan, Shape

OPTIONS = {
    "sections": Option("entries", "The entries that a section of floor can be.", required=True),
    "section_count": Option("number", "How many sections to dig. No entry repeats until all have been used.", 9),
    "width": Option("number", "In cells, with the rock around it. A cell is drawn two characters wide.", 26),
    "height": Option("number", "In cells, with the rock around it.", 13),
    "floor_percent": Option("number", "How much of the rock to dig out, if there is room.", 60),
    "loops": Option("number", "Tunnels beyond those needed to join the sections.", 0),
    "entrance": Option("entries", "What lies where the players start.", ()),
    "goals": Option("counts", "Things to put as far as can be from the entrance and from each other.", {}),
    "scattered": Option("counts", "Things to put on empty cells at random, unless a drawing places them.", {}),
    "drawing": Option("drawing", "A cave drawn by hand, to use instead: `#` is rock and `@` is the entrance."),
    "legend": Option("legend", "What the drawing's other characters stand for: a section, things, or both.", {}),
}


def generate(plan: Plan) -> Layout:
    floor = read(plan) if plan.node["drawing"] else dig(plan)
    scatter(plan, floor)
    return lay_out(floor, marks(floor, plan.value("legend")))


SHAPE = Shape("one winding cave cut into sections, dug at random or drawn by hand", OPTIONS, generate, paint, write)
