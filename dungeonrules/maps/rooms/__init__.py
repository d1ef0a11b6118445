"""Rooms and corridors on squared paper, rolled from a pack's own tables."""

from dungeonrules.maps.plan import Option, Shape
from dungeonrules.maps.rooms.drawing import draw
from dungeonrules.maps.rooms.joining import generate

OPTIONS = {
    "width": Option("number", "Squares from west to east, from 5 to 60.", 20),
    "height": Option("number", "Squares from south to north, from 7 to 60.", 20),
    "floors": Option("number", "How many floors, from 1 to 10.", 1),
    "area": Option(
        "entry",
        "The entry for each area, usually a table of them. Its fields `width`, `height` and `exits` are used.",
        required=True,
    ),
    "start": Option("entry", "The area where the players start, on the south edge."),
    "start_column": Option("number", "The first column of the start, counted from 1; by default, any."),
    "goal": Option("entry", "The area to be reached, on the north edge of the top floor."),
    "goal_column": Option("number", "The first column of the goal, counted from 1; by default, any."),
    "stairs": Option("entry", "The area at each end of the stairs between two floors."),
    "hidden_door": Option("entry", "The wall that stands in a hidden door, until a rule removes it."),
    "hidden_doors": Option("number", "How many hidden doors a floor has, if there is room. None is ever needed.", 0),
    "hidden_area": Option("entry", "The entry for an area that only a hidden door leads to."),
    "divide": Option("entry", "Scenery that cuts the map in two from west to east, towards the north."),
    "crossings": Option("entries", "The areas that lead across the divide.", ()),
    "far_area": Option("entry", "Takes the place of `area` north of the divide."),
    "scatter": Option("counts", "Things to put in areas picked at random, and how many of each.", {}),
}

SHAPE = Shape("rooms and corridors on squared paper, on one floor or several", OPTIONS, generate, draw)
