"""The `grid` and `hex` shapes: boards with a place for each cell, drawn or filled from a table."""

from functools import partial

from dungeonrules.interpreter.maps.board import DETOUR, Board
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.interpreter.maps.plan import Parameter, Plan, Shape
from dungeonrules.interpreter.maps.survey import Survey
from dungeonrules.interpreter.model.things import Cell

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


def _generate(hexes: bool, plan: Plan) -> Board:
    from dungeonrules.interpreter.maps.tiled.generate import fill

    return fill(plan, hexes)


def _grow(hexes: bool, plan: Plan, board: Board, cell: Cell) -> list[Cell]:
    from dungeonrules.interpreter.maps.tiled.generate import grow

    return grow(plan, board, cell, hexes)


def _draw(hexes: bool, survey: Survey) -> Picture:
    from dungeonrules.interpreter.maps.tiled.draw import draw

    return draw(survey, hexes)


def _write(hexes: bool, survey: Survey) -> str:
    from dungeonrules.interpreter.maps.tiled.draw import write

    return write(survey, hexes)


def _shape(help: str, parameters: dict[str, Parameter], hexes: bool) -> Shape:
    generate, draw = partial(_generate, hexes), partial(_draw, hexes)
    return Shape(
        help,
        parameters,
        generate,
        draw,
        partial(_write, hexes),
        partial(_grow, hexes),
        DETOUR * 2 + 1 if hexes else DETOUR,
    )


GRID = _shape("a board of squares, drawn or filled from a table", PARAMETERS | {"diagonal": DIAGONAL}, hexes=False)
HEX = _shape("a board of hexes, drawn or filled from a table", PARAMETERS, hexes=True)
