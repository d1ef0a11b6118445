"""Where a player can get to, found by playing the pack's own moves; and the repair of a maze that could trap one.

A move may roll dice, so which moves are tried, and in what order, is part of the maze that a seed makes.
"""

from collections.abc import Callable, Iterable, Set

from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.maps.board import edge
from dungeonrules.interpreter.maps.maze.tiles import Kit, Maze
from dungeonrules.interpreter.maps.plan import Border

Ends = set[int | None]  # of one move from one spot: more than one if it depends on which walls have been broken
Reach = dict[int, int]  # a flood of spots
_NO_WALLS: frozenset[Border] = frozenset()


def _sure(ends: Ends) -> int | None:
    return next(iter(ends)) if len(ends) == 1 else None


def _extend(reach: Reach, start: int, onward: Callable[[int], Iterable[int]]) -> None:
    """Add all that one more spot leads to."""
    reach |= breadth_first([start], lambda spot: [end for end in onward(spot) if end not in reach])


class Routes:
    """A sure move ends in the same place whichever walls have been broken, so it can never be taken away."""

    def __init__(self, maze: Maze, kit: Kit) -> None:
        self.maze, self.kit, self.cells = maze, kit, list(maze.spots)
        numbers = {cell: number for number, cell in enumerate(self.cells)}
        self.starts = [numbers[cell] for cell in maze.starts]
        self._play = kit.plan.walker(maze)
        self._breakable: set[Border] = set()  # and still standing
        for (one, other), wall in maze.walls.items():
            if wall in kit.breakable:
                self._breakable.add((numbers[one], numbers[other]))
        self._removed: set[Border] = set()
        self._watchers: dict[Border, dict[tuple[int, str], None]] = {}  # the spots and moves that a wall has a say in
        self._ends: dict[int, dict[str, Ends]] = {}  # by spot and move
        self._sure_ends: dict[int, list[int]] = {}
        self._possible_ends: dict[int, list[int]] = {}

    def _try(self, spot: int, move: str, gone: Set[Border]) -> tuple[Ends, list[Border]]:
        """Plays it once for each way that the breakable walls in its path could stand. Also gives the walls it met."""
        end, walls = self._play(spot, move, gone.__contains__)
        ends = {end}
        if self._breakable.isdisjoint(walls):
            return ends, walls
        cases = [(gone, _NO_WALLS, walls)]  # what is broken, what is settled as standing, and what was met
        for broken, kept, met in cases:
            for wall in met:
                if wall in self._breakable and wall not in kept:
                    without = broken | {wall}
                    end, further = self._play(spot, move, without.__contains__)
                    ends.add(end)
                    cases.append((without, kept, further))
                    kept |= {wall}
        return ends, [wall for _, _, met in cases for wall in met]

    def _sure_without(self, wall: Border, spot: int, move: str) -> int | None:
        ends, _ = self._try(spot, move, self._removed | {wall})
        return _sure(ends)

    def _learn(self, spot: int, moves: Iterable[str]) -> None:
        known = self._ends.setdefault(spot, {})
        for move in moves:
            known[move], walls = self._try(spot, move, self._removed)
            for wall in walls:
                self._watchers.setdefault(wall, {})[spot, move] = None
        sure, possible = [], set()
        for ends in known.values():
            for end in ends:
                if end is not None and end != spot:
                    possible.add(end)
                    if len(ends) == 1:
                        sure.append(end)
        self._sure_ends[spot], self._possible_ends[spot] = sure, sorted(possible)

    def _surely(self, spot: int) -> list[int]:
        if spot not in self._ends:
            self._learn(spot, self.kit.moves)
        return self._sure_ends[spot]

    def _possibly(self, spot: int) -> list[int]:
        if spot not in self._ends:
            self._learn(spot, self.kit.moves)
        return self._possible_ends[spot]

    def possible(self) -> Reach:
        """Every spot where a player might come to rest, by breaking walls if need be."""
        return breadth_first(self.starts, self._possibly)

    def reached(self, *starts: int) -> Reach:
        """Those that can be reached with no wall broken: from the first entrance, unless others are given."""
        return breadth_first(starts or self.starts[:1], self._surely)

    def _sources(self) -> list[list[int]]:
        """For each spot, those from which a sure move leads to it."""
        sources: list[list[int]] = [[] for _ in self.cells]
        for spot in self.possible():
            for end in self._sure_ends[spot]:
                sources[end].append(spot)
        return sources

    def returning(self) -> Reach:
        """Those from which the first entrance can be reached, with no wall broken."""
        return breadth_first(self.starts[:1], self._sources().__getitem__)

    def is_sound(self) -> bool:
        return self.possible().keys() <= self.reached().keys() & self.returning().keys()

    def repair(self) -> None:
        """Take walls down, each only if it lets players into somewhere new, or out of a trap."""
        while self._let_in() or self._let_out() or self._make_sure():
            pass

    def _blocked(self) -> list[tuple[Border, int, str]]:
        blocked = [(wall, spot, move) for wall, watchers in self._watchers.items() for spot, move in watchers]
        return self.kit.plan.chance.shuffled(blocked)

    def _let_in(self) -> bool:
        reached, before = self.reached(), len(self._removed)
        for wall, spot, move in self._blocked():
            # A far side that is reached already is not worth a trial, unless the move might carry on from there.
            if wall[0] in reached and wall[1] in reached:
                continue
            if spot in reached and wall not in self._removed:
                end = self._sure_without(wall, spot, move)
                if end is not None and end not in reached:
                    self._remove(wall)
                    _extend(reached, end, self._surely)
        return len(self._removed) > before

    def _let_out(self) -> bool:
        sources, before = self._sources().__getitem__, len(self._removed)
        returning = breadth_first(self.starts[:1], sources)
        for wall, spot, move in self._blocked():
            if spot in returning or wall in self._removed:
                continue
            if self._sure_without(wall, spot, move) in returning:
                self._remove(wall)
                _extend(returning, spot, sources)
        return len(self._removed) > before

    def _make_sure(self) -> bool:
        """A spot where players stop only while a breakable wall stands could strand whatever is dropped there."""
        reached, before = self.reached(), len(self._removed)
        for wall, spot, move in self._blocked():
            if wall in self._breakable and spot in reached:
                stranded = [end for end in self._ends[spot][move] if end is not None and end not in reached]
                if stranded:
                    self._remove(wall)
        return len(self._removed) > before

    def _remove(self, wall: Border) -> None:
        self._removed.add(wall)
        self._breakable.discard(wall)
        del self.maze.walls[edge(self.cells[wall[0]], self.cells[wall[1]])]
        for spot, move in self._watchers.pop(wall):
            self._learn(spot, [move])
