"""The `grid` and `hex` shapes: boards with a place for each cell, drawn or filled from a table."""

from dungeonrules.interpreter.maps.board import DETOUR
from dungeonrules.interpreter.maps.shape import Parameter, Shape, lazy

PARAMETERS = {
    "terrain": Parameter(
        "entry",
        "The entry for each cell, or a table of them. Its fields `cost`, `blocks_way` and `blocks_sight` are used.",
        required=True,
    ),
    "width": Parameter("number", "Cells from west to east, from 1 to 40.", 8),
    "height": Parameter("number", "Cells from north to south, from 1 to 40.", 8),
    "start": Parameter("entry", "The terrain where the players start."),
    "unknown": Parameter("entry", "What a cell is until it is revealed or entered. Only then is it rolled."),
    "scatter": Parameter("counts", "Things to put on empty cells at random, and how many of each.", {}),
    "drawing": Parameter("drawing", "The board, drawn: `.` is `terrain`, `#` is rock and `@` is the start."),
    "legend": Parameter("legend", "What the drawing's other characters stand for: terrain, things, or both.", {}),
}
DIAGONAL = Parameter("number", "How many straight steps a diagonal one counts as. Without it, there are none.")
_FUNCTIONS = (
    lazy("tiled.generate", "generate"),
    lazy("tiled.draw", "draw"),
    lazy("tiled.draw", "write"),
    lazy("tiled.generate", "grow"),
)
_GRID_PARAMETERS = PARAMETERS | {"diagonal": DIAGONAL}
GRID = Shape("a board of squares, drawn or filled from a table", _GRID_PARAMETERS, *_FUNCTIONS, DETOUR)
HEX = Shape("a board of hexes, drawn or filled from a table", PARAMETERS, *_FUNCTIONS, 2 * DETOUR + 1)
