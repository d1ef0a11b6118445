"""Floors of square tiles with walls between them. What a tile does is up to the pack; no maze can trap a player."""

from dungeonrules.interpreter.maps.board import Board
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.interpreter.maps.plan import Parameter, Plan, Shape
from dungeonrules.interpreter.maps.survey import Survey


def _fill(plan: Plan) -> Board:
    from dungeonrules.interpreter.maps.maze.generate import generate
    from dungeonrules.interpreter.maps.maze.parse import read
    from dungeonrules.interpreter.maps.maze.tiles import Kit

    kit, drawing = Kit(plan), plan.value("drawing")
    return generate(kit) if drawing is None else read(kit, drawing)


def _draw(survey: Survey) -> Picture:
    from dungeonrules.interpreter.maps.maze.draw import draw

    return draw(survey)


def _write(survey: Survey) -> str:
    from dungeonrules.interpreter.maps.maze.draw import write

    return write(survey)


SHAPE = Shape(
    "floors of square tiles with walls between them, checked so that no player can be trapped",
    {
        "width": Parameter("number", "Tiles from west to east.", 10),
        "height": Parameter("number", "Tiles from north to south.", 10),
        "floors": Parameter("number", "How many floors.", 1),
        "tiles": Parameter("entries", "Add `tiles:` with the tiles that it is made of.", required=True),
        "walls": Parameter("entries", "The walls that stand between tiles, each with its `share`.", ()),
        "goals": Parameter("entries", "Things to hide far from the entrances.", ()),
        "moves": Parameter("options", "Add `moves:` with the menu options that must lead everywhere.", required=True),
        "drawing": Parameter("drawing", "A maze drawn by hand, in place of a random one."),
    },
    _fill,
    _draw,
    _write,
    has_walls=True,
)
