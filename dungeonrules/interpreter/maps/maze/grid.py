"""A maze's board: floors of one size, with a spot for each tile."""

from typing import NamedTuple

from dungeonrules.interpreter.maps.board import Board, Edge
from dungeonrules.interpreter.model.things import Cell

OUTER = "|-"  # how the outer wall is typed: down the page, and across
OUTSIDE = " "  # the mark of a tile beyond it
ARROWS = {"north": "^", "south": "v", "east": ">", "west": "<"}


class Flaw(NamedTuple):
    """Something wrong at one tile."""

    cell: Cell
    message: str
    fix: str


class Maze(Board):
    """Floor 0 is the top. Entrances are tiles just outside the grid; the outer wall is where there is no exit.

    A tile's mark is a chain's arrow, or a ring's letter and number.
    """

    def __init__(self, width: int, height: int, floors: int) -> None:
        super().__init__()
        self.width, self.height, self.floors = width, height, floors

    def inside(self, cell: Cell) -> bool:
        x, y, floor = cell
        return 0 <= x < self.width and 0 <= y < self.height and 0 <= floor < self.floors

    def is_free(self, cell: Cell) -> bool:
        return cell not in self.spots and self.inside(cell)

    def cells(self) -> list[Cell]:
        """Those inside, in reading order."""
        return [(x, y, floor) for floor in range(self.floors) for y in range(self.height) for x in range(self.width)]

    def inner_edges(self) -> list[Edge]:
        edges = []
        for cell in self.cells():
            x, y, floor = cell
            if x + 1 < self.width:
                edges.append((cell, (x + 1, y, floor)))
            if y + 1 < self.height:
                edges.append((cell, (x, y + 1, floor)))
        return edges
