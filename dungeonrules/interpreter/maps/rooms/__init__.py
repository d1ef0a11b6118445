"""The `rooms` shape: rooms and corridors on squared paper, rolled from a pack's own tables."""

from dungeonrules.interpreter.maps.board import Board
from dungeonrules.interpreter.maps.shape import BuildContext, Parameter, Shape, lazy

PARAMETERS = {
    "width": Parameter("number", "Squares from west to east, from 5 to 60.", 20),
    "height": Parameter("number", "Squares from south to north, from 7 to 60.", 20),
    "floors": Parameter("number", "How many floors, from 1 to 10.", 1),
    "area": Parameter(
        "entry",
        "The entry for each area, usually a table of them. Its fields `width`, `height` and `exits` are used.",
        required=True,
    ),
    "exact_exits": Parameter("flag", "Choose and place areas so that each has just the doors it declares.", False),
    "start": Parameter("entry", "The area where the players start, on the south edge."),
    "start_column": Parameter("number", "The first column of the start, counted from 1; by default, any."),
    "goal": Parameter("entry", "The area to be reached: on the top floor's north edge, unless the map grows."),
    "goal_column": Parameter("number", "The first column of the goal, counted from 1; by default, any."),
    "stairs": Parameter("entry", "The area at each end of the stairs between two floors."),
    "hidden_door": Parameter("entry", "The wall that stands in a hidden door, until a rule removes it."),
    "hidden_doors": Parameter("number", "How many hidden doors a floor has, if there is room. None is ever needed.", 0),
    "hidden_area": Parameter("entry", "The entry for an area that only a hidden door leads to."),
    "divide": Parameter("entry", "Scenery that cuts the map in two from west to east, towards the north."),
    "crossings": Parameter("entries", "The areas that lead across the divide.", ()),
    "far_area": Parameter("entry", "Takes the place of `area` north of the divide."),
    "scatter": Parameter("counts", "Things to put in areas picked at random, and how many of each.", {}),
    "unknown": Parameter("entry", "What lies behind a door until it is opened. Only then is the area rolled."),
    "goal_after": Parameter("number", "How many areas are rolled before the goal.", 10, when="as it grows"),
}
for _name in PARAMETERS.keys() - {"width", "height", "area", "start", "start_column", "goal", "unknown", "goal_after"}:
    PARAMETERS[_name] = PARAMETERS[_name]._replace(when="all at once")


def _generate(context: BuildContext) -> Board:
    board: Board = lazy("rooms.grow" if "unknown" in context.node else "rooms.generate", "generate")(context)
    return board


SHAPE = Shape(
    "rooms and corridors on squared paper, on one floor or several",
    PARAMETERS,
    _generate,
    lazy("rooms.draw", "draw"),
    grow=lazy("rooms.grow", "grow"),
    also_shown=lambda places: [place for place in places if not place.exits],  # scenery, such as the divide
    has_walls=True,
)
