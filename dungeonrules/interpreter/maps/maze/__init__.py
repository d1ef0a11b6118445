"""The `maze` shape: floors of square tiles with walls between them, in which no player can be trapped."""

from dungeonrules.interpreter.maps.board import Board
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.interpreter.maps.shape import BuildContext, MapView, Parameter, Shape


def _generate(context: BuildContext) -> Board:
    from dungeonrules.interpreter.maps.maze.generate import generate

    return generate(context)


def _draw(view: MapView) -> Picture:
    from dungeonrules.interpreter.maps.maze.draw import draw

    return draw(view)


def _write(view: MapView) -> str:
    from dungeonrules.interpreter.maps.maze.draw import write

    return write(view)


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
    _generate,
    _draw,
    _write,
    has_walls=True,
)
