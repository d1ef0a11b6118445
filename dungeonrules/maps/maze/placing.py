"""Putting tiles down at random, a function a layout. Each says whether it found room for one more."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase

from dungeonrules.language.things import Entry
from dungeonrules.maps.maze.grid import MOST_TILES, Maze
from dungeonrules.maps.maze.kit import Chance, Kit
from dungeonrules.maps.maze.linking import ARROWS
from dungeonrules.maps.plan import Cell
from dungeonrules.maps.squares import COMPASS, step

_TRIES = 30  # starting points for one chain


class Placer:
    def __init__(self, maze: Maze, kit: Kit) -> None:
        self.maze, self.kit, self.chance = maze, kit, Chance(kit.plan)
        self.shuffled = self.chance.shuffled(maze.cells())
        self.rings = iter(ascii_lowercase)

    def _free(self) -> Iterator[Cell]:
        """In a random order that carries on from the last call, so that no corner is tried for ever."""
        for _ in self.shuffled:
            self.shuffled.insert(0, cell := self.shuffled.pop())
            if cell not in self.maze.tiles:
                yield cell

    def place(self, tile: Entry) -> bool:
        placer: Callable[[Entry], bool] = getattr(self, self.kit.layouts[tile])
        return placer(tile)

    def single(self, tile: Entry) -> bool:
        if cell := next(self._free(), None):
            self.maze.tiles[cell] = tile
        return bool(cell)

    def fill(self, tile: Entry) -> bool:
        return self.single(tile)

    def entrance(self, tile: Entry) -> bool:
        """The tile within is kept plain, so that whoever comes in can also go out."""
        for cell in self._free():
            beyond = [step(cell, way) for way in COMPASS]
            if outside := [each for each in beyond if not self.maze.inside(each)]:
                self.maze.tiles |= {cell: self.kit.fill, self.chance.pick(outside): tile}
                return True
        return False

    def stairs(self, tile: Entry) -> bool:
        """One flight between each floor and the next."""
        for floor in range(self.maze.floors - 1):
            top = next(
                (cell for cell in self._free() if cell[2] == floor and self.maze.is_free(step(cell, "down"))), None
            )
            if top is None:
                return False
            self.maze.tiles |= dict.fromkeys((top, step(top, "down")), tile)
        return True

    def shaft(self, tile: Entry) -> bool:
        for x, y, top in self._free():
            bottom = top + 1 + self.chance.below(self.maze.floors - 1 - top)
            column = [(x, y, floor) for floor in range(top, bottom + 1)]
            if all(map(self.maze.is_free, column)):
                self.maze.tiles |= dict.fromkeys(column, tile) | {column[-1]: self.kit.ends[tile]}
                return True
        return False

    def chain(self, tile: Entry) -> bool:
        length = self.kit.whole(tile, "length", 1, MOST_TILES)
        for _, cell in zip(range(_TRIES), self._free(), strict=False):
            course: dict[Cell, str] = {}
            way = self.chance.pick(COMPASS)
            while len(course) < length and (ways := self._ways_on(cell, course)):
                course[cell] = way = self.chance.pick(ways + [way] * 2 * (way in ways))  # more often straight than not
                cell = step(cell, way)
            if len(course) == length:
                self.maze.tiles |= dict.fromkeys(course, tile) | {cell: self.kit.ends[tile]}
                self.maze.marks |= {each: ARROWS[way] for each, way in course.items()}
                return True
        return False

    def _ways_on(self, cell: Cell, course: dict[Cell, str]) -> list[str]:
        """A chain never runs alongside itself."""
        onward = {way: step(cell, way) for way in COMPASS}
        return [
            way
            for way, to in onward.items()
            if self.maze.is_free(to) and to not in course and not any(step(to, side) in course for side in COMPASS)
        ]

    def ring(self, tile: Entry) -> bool:
        letter, length = next(self.rings, None), self.kit.whole(tile, "length", 2, 9)
        if letter is None:
            message = f"A maze has at most {len(ascii_lowercase)} rings, each named by a letter."
            raise self.kit.wrong(tile, "how_many", message, f"Ask for fewer of `{tile.id}`.")
        for number in range(1, length + 1):
            if (cell := next(self._free(), None)) is None:
                return False
            self.maze.tiles[cell], self.maze.marks[cell] = tile, f"{letter}{number}"
        return True
