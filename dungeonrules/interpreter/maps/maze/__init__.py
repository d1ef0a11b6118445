"""The `maze` shape: floors of square tiles with walls between them, in which no player can be trapped."""

from dungeonrules.interpreter.maps.shape import Parameter, Shape, lazy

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
    lazy("maze.generate", "generate"),
    lazy("maze.draw", "draw"),
    lazy("maze.draw", "write"),
    has_walls=True,
)
