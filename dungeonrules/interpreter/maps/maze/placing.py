"""Putting tiles down at random, a function a layout. Each says whether it found room for one more."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from string import ascii_lowercase

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import COMPASS, SQUARES, step
from dungeonrules.interpreter.maps.maze.grid import ARROWS, Maze
from dungeonrules.interpreter.maps.maze.kit import Kit
from dungeonrules.interpreter.model.things import Cell, Entry

_TRIES = 30  # starting points for one chain


class Placer:
    def __init__(self, maze: Maze, kit: Kit) -> None:
        self.maze, self.kit, self.chance = maze, kit, kit.plan.chance
        self.shuffled = deque(self.chance.shuffled(maze.cells()))
        self.rings = iter(ascii_lowercase)

    def _free(self) -> Iterator[Cell]:
        """In a random order that carries on from the last call, so that no corner is tried for ever."""
        for _ in range(len(self.shuffled)):
            self.shuffled.rotate()
            if self.shuffled[0] not in self.maze.spots:
                yield self.shuffled[0]

    def place(self, tile: Entry) -> bool:
        placer: Callable[[Entry], bool] = getattr(self, self.kit.layouts[tile])
        return placer(tile)

    def single(self, tile: Entry, mark: str = "") -> bool:
        if cell := next(self._free(), None):
            self.maze.add(tile, cell).mark = mark
        return bool(cell)

    def fill(self, tile: Entry) -> bool:
        return self.single(tile)

    def entrance(self, tile: Entry) -> bool:
        """The tile within is kept plain, so that whoever comes in can also go out."""
        for cell in self._free():
            if outside := [near for near in SQUARES.neighbours(cell) if not self.maze.inside(near)]:
                self.maze.add(self.kit.fill, cell)
                self.maze.add(tile, self.chance.pick(outside))
                return True
        return False

    def stairs(self, tile: Entry) -> bool:
        """One flight between each floor and the next."""
        return all(self._flight(tile, floor) for floor in range(self.maze.floors - 1))

    def _flight(self, tile: Entry, floor: int) -> bool:
        for top in self._free():
            if top[2] == floor and self.maze.is_free(step(top, "down")):
                self.maze.add(tile, top)
                self.maze.add(tile, step(top, "down"))
                return True
        return False

    def shaft(self, tile: Entry) -> bool:
        for x, y, top in self._free():
            bottom = top + 1 + self.chance.below(self.maze.floors - 1 - top)
            column = [(x, y, floor) for floor in range(top, bottom + 1)]
            if all(map(self.maze.is_free, column)):
                for cell in column[:-1]:
                    self.maze.add(tile, cell)
                self.maze.add(self.kit.ends[tile], column[-1])
                return True
        return False

    def chain(self, tile: Entry) -> bool:
        length = self.kit.whole(tile, "length", 1, limits.MAZE_TILES)
        for cell in islice(self._free(), _TRIES):
            course: dict[Cell, str] = {}
            way = self.chance.pick(COMPASS)
            while len(course) < length and (ways := self._ways_on(cell, course)):
                if way in ways:
                    ways += [way, way]  # more often straight than not
                course[cell] = way = self.chance.pick(ways)
                cell = step(cell, way)
            if len(course) == length:
                for each, way in course.items():
                    self.maze.add(tile, each).mark = ARROWS[way]
                self.maze.add(self.kit.ends[tile], cell)
                return True
        return False

    def _ways_on(self, cell: Cell, course: dict[Cell, str]) -> list[str]:
        """A chain never runs alongside itself."""

        def is_clear(onward: Cell) -> bool:
            return self.maze.is_free(onward) and course.keys().isdisjoint([onward, *SQUARES.neighbours(onward)])

        return [way for way in COMPASS if is_clear(step(cell, way))]

    def ring(self, tile: Entry) -> bool:
        letter, length = next(self.rings, None), self.kit.whole(tile, "length", 2, 9)
        if letter is None:
            message = f"A maze has at most {len(ascii_lowercase)} rings, each named by a letter."
            raise self.kit.wrong(tile, "how_many", message, f"Ask for fewer of `{tile.id}`.")
        return all(self.single(tile, f"{letter}{number}") for number in range(1, length + 1))
