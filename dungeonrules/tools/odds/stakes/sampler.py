"""Playing all the ways that the dice can fall if they are few, and otherwise a stratified sample of them.

A path is the list of branches that one play takes, one for each random draw. The paths are cut into strata, and one
path is played from each. Halving the largest stratum costs one more play, so with enough plays every stratum is a
single path and the result is exact. Until then, the variance is at most a quarter of the sum of the squares of the
strata's chances.
"""

import heapq
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

from dungeonrules.interpreter.engine.execution.forks import Masked
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.state.chance import Chance

T = TypeVar("T")
R = TypeVar("R", bound=Hashable)
Draw = Sequence[float]  # the running total of the weights of its branches, from 0
# A standard error is at most half the root of the sum of squares, and 95% of samples lie within 1.96 standard errors.
_MARGIN_FACTOR = 1.96 / 2


class ScriptedChance(Chance):
    """A source of chance that follows a script, and records the path that it takes."""

    def __init__(self) -> None:
        super().__init__(Random(0))
        self.inline_random = None
        self.script((), None)

    def script(self, prefix: Sequence[int], branches: range | None) -> None:
        """Start a path that follows `prefix`, then takes one of `branches` if they are given, and then is random."""
        self._prefix = prefix
        self._branches = branches
        self.path: list[int] = []
        self.draws: list[Draw] = []

    def _take(self, draw: Draw) -> int:
        depth = len(self.path)
        if depth < len(self._prefix):
            branch = self._prefix[depth]
        else:
            branches = self._branches if self._branches and depth == len(self._prefix) else range(len(draw) - 1)
            low, high = draw[branches.start], draw[branches.stop]
            point = low + self.generator.random() * (high - low)
            branch = bisect_right(draw, point, branches.start + 1, branches.stop) - 1
        self.path.append(branch)
        self.draws.append(draw)
        return branch

    def below(self, count: int) -> int:
        return self._take(range(count + 1)) if count > 1 else 0

    def total(self, dice: Dice) -> int:
        return sum(dice.kept(dice.throw(self.pick)))

    def weighted(self, weights: Sequence[Number]) -> int:
        possible = [index for index, weight in enumerate(weights) if weight]
        if len(possible) == 1:
            return possible[0]
        return possible[self._take(list(accumulate((float(weights[index]) for index in possible), initial=0.0)))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        left = list(items)
        if all(type(item) is Masked for item in left):  # every order looks the same
            return left
        return [left.pop(self.below(len(left))) for _ in range(len(left))]


def _chance_of(branches: range, draw: Draw) -> float:
    return (draw[branches.stop] - draw[branches.start]) / draw[-1]


@dataclass(slots=True)
class _Stratum(Generic[R]):
    """The paths that follow `path` up to `depth` and then take one of `branches`. The one played was `path` itself."""

    result: R
    path: list[int]
    draws: list[Draw]
    depth: int
    branches: range | None  # None for any
    chance: float

    def estimated_paths(self) -> float:
        """Return how many paths it holds, if the one that was played is typical."""
        return len(self.branches or ()) * math.prod(float(len(draw) - 1) for draw in self.draws[self.depth + 1 :])


class Sampler(Generic[R]):
    """The chances of the results of a function. Call `sample` until `is_done`, and then read `chances`."""

    def __init__(self, margin: float, max_paths: int = 0) -> None:
        self.chance = ScriptedChance()
        self.plays = 0
        self.max_paths = max_paths  # with no more than these, all are played although a sample would do
        self._target_squares = (margin / _MARGIN_FACTOR) ** 2
        self._squares = 0.0  # the sum of the squares of the chances of the open strata
        self._has_few_paths: bool | None = None  # judged once the sample is large enough
        self._open: list[tuple[float, int, _Stratum[R]]] = []  # a heap of the strata with several paths, largest first
        self._closed: defaultdict[R, list[float]] = defaultdict(list)  # the chances of the single paths

    @property
    def margin(self) -> float:
        """Any chance is within this of the truth, nineteen times in twenty or more. It is 0 if they are exact."""
        if not self.plays:
            return 1
        return _MARGIN_FACTOR * math.sqrt(max(self._squares, 0)) if self._open else 0

    @property
    def is_done(self) -> bool:
        if not self._open:
            return self.plays > 0
        if self._squares > self._target_squares:
            return False
        if self._has_few_paths is None:
            unplayed = sum(stratum.estimated_paths() - 1 for *_, stratum in self._open)
            self._has_few_paths = self.plays + unplayed <= self.max_paths
        return not self._has_few_paths or self.plays >= 2 * self.max_paths

    def sample(self, play: Callable[[], R]) -> None:
        """Halve the largest stratum, and call `play` once for the half that has not been played.

        `play` must draw only from `self.chance`, and must do the same for the same draws.
        """
        if not self.plays:
            self._play(play, [], None, 1)
            return
        *_, stratum = heapq.heappop(self._open)
        self._squares -= stratum.chance**2
        branches, draw = stratum.branches, stratum.draws[stratum.depth]
        assert branches
        played, other = branches[: len(branches) // 2], branches[len(branches) // 2 :]
        if stratum.path[stratum.depth] in other:
            played, other = other, played
        prefix_chance = stratum.chance / _chance_of(branches, draw)
        self._play(play, stratum.path[: stratum.depth], other, prefix_chance * _chance_of(other, draw))
        stratum.branches = played
        stratum.chance = prefix_chance * _chance_of(played, draw)
        self._add(stratum, -self.plays)

    def _play(self, play: Callable[[], R], prefix: list[int], branches: range | None, chance: float) -> None:
        self.chance.script(prefix, branches)
        self.plays += 1
        self._add(_Stratum(play(), self.chance.path, self.chance.draws, len(prefix), branches, chance), self.plays)

    def _add(self, stratum: _Stratum[R], tie_break: int) -> None:
        if stratum.branches and len(stratum.branches) == 1:
            stratum.depth += 1
            stratum.branches = None
        if stratum.depth >= len(stratum.path):
            self._closed[stratum.result].append(stratum.chance)
            return
        stratum.branches = stratum.branches or range(len(stratum.draws[stratum.depth]) - 1)
        self._squares += stratum.chance**2
        heapq.heappush(self._open, (-stratum.chance, tie_break, stratum))

    def chances(self) -> dict[R, float]:
        parts = defaultdict(list, {result: list(chances) for result, chances in self._closed.items()})
        for *_, stratum in self._open:
            parts[stratum.result].append(stratum.chance)
        return {result: math.fsum(chances) for result, chances in parts.items()}
