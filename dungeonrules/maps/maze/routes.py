"""Where a player can get to, found by playing the pack's own moves; and the repair of a maze that could trap one."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from dungeonrules.maps.maze.grid import Maze, Side, between
from dungeonrules.maps.maze.kit import Chance, Kit
from dungeonrules.maps.plan import Border


class _Outcome(NamedTuple):
    """Of one move from one spot."""

    ends: frozenset[int | None]  # more than one if it depends on which walls have been broken
    walls: tuple[Border, ...]  # the standing walls that had a say

    @property
    def sure(self) -> int | None:
        return next(iter(self.ends)) if len(self.ends) == 1 else None


def spread(reached: dict[int, int], onward: Callable[[int], Iterable[int]], *starts: int) -> dict[int, int]:
    """Adds all that `starts` lead to, each with its distance in moves."""
    frontier = [start for start in starts if start not in reached]
    reached |= dict.fromkeys(frontier, 0)
    for spot in frontier:
        for end in onward(spot):
            if end not in reached:
                reached[end] = reached[spot] + 1
                frontier.append(end)
    return reached


class Routes:
    """A sure move ends in the same place whichever walls have been broken, so it can never be taken away."""

    def __init__(self, maze: Maze, kit: Kit) -> None:
        self.maze, self.kit, self.cells = maze, kit, maze.order()
        layout = maze.layout(furnished=False)
        self.starts = layout.starts
        self._play = kit.plan.walker(layout)
        self._removed: set[Border] = set()
        self._outcomes: dict[int, list[_Outcome]] = {}
        self._watchers: dict[
            Border, dict[tuple[int, int], None]
        ] = {}  # the spots and moves that each wall has a say in

    def _try(self, spot: int, move: int, without: Iterable[Border] = ()) -> _Outcome:
        """Plays the move once for each way that the breakable walls in its path could stand."""
        ends, walls = set(), {}
        cases: list[tuple[frozenset[Border], frozenset[Border]]] = [(frozenset(without), frozenset())]
        for broken, kept in cases:

            def is_open(wall: Border, broken: frozenset[Border] = broken) -> bool:
                return wall in self._removed or wall in broken

            end, seen = self._play(spot, self.kit.moves[move], is_open)
            ends.add(end)
            for wall in seen:
                walls[wall] = True
                if wall not in kept and self._is_breakable(wall):
                    cases.append((broken | {wall}, kept))
                    kept |= {wall}
        return _Outcome(frozenset(ends), tuple(walls))

    def _side(self, wall: Border) -> Side:
        return between(self.cells[wall[0]], self.cells[wall[1]])

    def _is_breakable(self, wall: Border) -> bool:
        return self.maze.walls.get(self._side(wall)) in self.kit.breakable

    def _note(self, spot: int, move: int) -> _Outcome:
        outcome = self._try(spot, move)
        for wall in outcome.walls:
            self._watchers.setdefault(wall, {})[spot, move] = None
        return outcome

    def _from(self, spot: int) -> list[_Outcome]:
        if spot not in self._outcomes:
            self._outcomes[spot] = [self._note(spot, move) for move in range(len(self.kit.moves))]
        return self._outcomes[spot]

    def _surely(self, spot: int) -> list[int]:
        return [end for outcome in self._from(spot) if (end := outcome.sure) is not None]

    def _possibly(self, spot: int) -> list[int]:
        return sorted(end for outcome in self._from(spot) for end in outcome.ends if end is not None)

    def possible(self) -> dict[int, int]:
        """Every spot where a player might come to rest, by breaking walls if need be."""
        return spread({}, self._possibly, *self.starts)

    def reached(self, *starts: int) -> dict[int, int]:
        """Those that can be reached with no wall broken: from the first entrance, unless others are given."""
        return spread({}, self._surely, *starts or self.starts[:1])

    def _sources(self) -> Callable[[int], list[int]]:
        sources: dict[int, list[int]] = {}
        for spot in self.possible():
            for end in self._surely(spot):
                sources.setdefault(end, []).append(spot)
        return lambda spot: sources.get(spot, [])

    def returning(self) -> dict[int, int]:
        """Those from which the first entrance can be reached, with no wall broken."""
        return spread({}, self._sources(), self.starts[0])

    def is_sound(self) -> bool:
        return self.possible().keys() <= self.reached().keys() & self.returning().keys()

    def repair(self) -> None:
        """Take walls down, each only if it lets players into somewhere new, or out of a trap."""
        while self._let_in() or self._let_out() or self._make_sure():
            pass

    def _blocked(self) -> list[tuple[Border, int, int]]:
        blocked = ((wall, *watcher) for wall, watchers in self._watchers.items() for watcher in watchers)
        return Chance(self.kit.plan).shuffled(blocked)

    def _let_in(self) -> bool:
        reached, before = self.reached(), len(self._removed)
        for wall, spot, move in self._blocked():
            # A far side that is reached already is not worth a trial, unless the move might carry on from there.
            if spot in reached and not (wall[0] in reached and wall[1] in reached) and wall not in self._removed:
                end = self._try(spot, move, [wall]).sure
                if end is not None and end not in reached:
                    self._remove(wall)
                    spread(reached, self._surely, end)
        return len(self._removed) > before

    def _let_out(self) -> bool:
        sources, before = self._sources(), len(self._removed)
        returning = spread({}, sources, self.starts[0])
        for wall, spot, move in self._blocked():
            if spot not in returning and wall not in self._removed and self._try(spot, move, [wall]).sure in returning:
                self._remove(wall)
                spread(returning, sources, spot)
        return len(self._removed) > before

    def _make_sure(self) -> bool:
        """A spot where players stop only while a breakable wall stands could strand whatever is dropped there."""
        reached, before = self.reached(), len(self._removed)
        for wall, spot, move in self._blocked():
            doubtful = spot in reached and not self._outcomes[spot][move].ends - {None} <= reached.keys()
            if doubtful and self._is_breakable(wall):
                self._remove(wall)
        return len(self._removed) > before

    def _remove(self, wall: Border) -> None:
        self._removed.add(wall)
        del self.maze.walls[self._side(wall)]
        for spot, move in self._watchers.pop(wall):
            self._outcomes[spot][move] = self._note(spot, move)
