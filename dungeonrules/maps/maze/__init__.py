"""Floors of square tiles with walls between them. What a tile does is up to the pack; no maze can trap a player."""

from dungeonrules.maps.maze.drawing import draw, write
from dungeonrules.maps.maze.generating import generate
from dungeonrules.maps.maze.kit import Kit
from dungeonrules.maps.maze.reading import read
from dungeonrules.maps.plan import Layout, Option, Plan, Shape


def _layout(plan: Plan) -> Layout:
    kit, drawing = Kit(plan), plan.value("drawing")
    return (generate(kit) if drawing is None else read(kit, drawing)).layout()


SHAPE = Shape(
    "floors of square tiles with walls between them, checked so that no player can be trapped",
    {
        "width": Option("number", "Tiles from west to east.", 10),
        "height": Option("number", "Tiles from north to south.", 10),
        "floors": Option("number", "How many floors.", 1),
        "tiles": Option("entries", "Add `tiles:` with the tiles that it is made of.", required=True),
        "walls": Option("entries", "The walls that stand between tiles, each with its `share`.", ()),
        "goals": Option("entries", "Things to hide far from the entrances.", ()),
        "moves": Option("options", "Add `moves:` with the menu options that must lead everywhere.", required=True),
        "drawing": Option("drawing", "A maze drawn by hand, in place of a random one."),
    },
    _layout,
    draw,
    write,
)
