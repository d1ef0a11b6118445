"""All the ways that the dice can fall: each of them if they are few, and otherwise a fair sample.

The ways are cut into shares, and one is played from each. Halving the largest share costs one more play, so with enough
plays every share is a single way and the result is exact. Until then it is a stratified sample, whose variance is at
most a quarter of the sum of the squares of the shares.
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

from dungeonrules.interpreter.engine.execution.masking import Masked
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.state.chance import Chance

T = TypeVar("T")
R = TypeVar("R", bound=Hashable)
Edges = Sequence[float]  # of one draw: the running total of its branches' weights, from 0
_SPREAD = 1.96 / 2  # a standard error is at most half the root of the sum of squares, and 95% lie within 1.96 of those


class ScriptedChance(Chance):
    """Follows given branches, takes the next from a given range, and the rest at random. It notes them all."""

    allows_inline_dice = False

    def __init__(self) -> None:
        super().__init__(Random(0))
        self.steer((), None)

    def steer(self, given: Sequence[int], among: range | None) -> None:
        self._given, self._among = given, among
        self.taken: list[int] = []
        self.draws: list[Edges] = []

    def _draw(self, edges: Edges) -> int:
        depth = len(self.taken)
        if depth < len(self._given):
            branch = self._given[depth]
        else:
            among = self._among if self._among and depth == len(self._given) else range(len(edges) - 1)
            low, high = edges[among.start], edges[among.stop]
            point = low + self.generator.random() * (high - low)
            branch = bisect_right(edges, point, among.start + 1, among.stop) - 1
        self.taken.append(branch)
        self.draws.append(edges)
        return branch

    def below(self, count: int) -> int:
        return self._draw(range(count + 1)) if count > 1 else 0

    def total(self, dice: Dice) -> int:
        return sum(dice.kept(dice.throw(self.pick)))

    def weighted(self, weights: Sequence[Number]) -> int:
        possible = [index for index, weight in enumerate(weights) if weight]
        if len(possible) == 1:
            return possible[0]
        return possible[self._draw(list(accumulate((float(weights[index]) for index in possible), initial=0.0)))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        left = list(items)
        if all(type(item) is Masked for item in left):
            return left
        return [left.pop(self.below(len(left))) for _ in range(len(left))]


def _part(edges: Edges, among: range) -> float:
    return (edges[among.stop] - edges[among.start]) / edges[-1]


@dataclass(slots=True)
class _Share(Generic[R]):
    """The ways that begin as `taken` does up to `depth`, and go on by a branch `among` those of the next draw."""

    result: R
    taken: list[int]
    draws: list[Edges]
    depth: int
    among: range | None  # None, for any
    size: float

    def ways(self) -> float:
        """How many there are, if the one that was played is typical."""
        return len(self.among or ()) * math.prod(float(len(edges) - 1) for edges in self.draws[self.depth + 1 :])


class Sampler(Generic[R]):
    """Call `more` until it `is_done`. `play` must draw only from `chance`, and do the same for the same draws."""

    def __init__(self, margin: float) -> None:
        self.chance = ScriptedChance()
        self.plays = 0
        self.max_paths = 0  # that are worth playing out, only to be exact
        self._enough = (margin / _SPREAD) ** 2  # for the sum of squares
        self._is_few: bool | None = None  # judged once the sample is large enough
        self._squares = 0.0
        self._open: list[tuple[float, int, _Share[R]]] = []  # a heap, largest first
        self._settled: defaultdict[R, list[float]] = defaultdict(list)

    @property
    def is_exact(self) -> bool:
        return self.plays > 0 and not self._open

    @property
    def margin(self) -> float:
        """Any chance is within this of the truth, nineteen times in twenty or more."""
        return 0 if self.is_exact else _SPREAD * math.sqrt(max(self._squares, 0)) if self.plays else 1

    @property
    def is_done(self) -> bool:
        if not self._open or self._squares > self._enough:
            return self.is_exact
        if self._is_few is None:
            self._is_few = self.plays + sum(share.ways() - 1 for *_, share in self._open) <= self.max_paths
        return not self._is_few or self.plays >= 2 * self.max_paths

    def more(self, play: Callable[[], R]) -> None:
        if not self.plays:
            self._try(play, [], None, 1)
            return
        *_, share = heapq.heappop(self._open)
        self._squares -= share.size**2
        among, edges = share.among, share.draws[share.depth]
        assert among
        played, other = among[: len(among) // 2], among[len(among) // 2 :]
        if share.taken[share.depth] in other:
            played, other = other, played
        whole = share.size / _part(edges, among)
        self._try(play, share.taken[: share.depth], other, whole * _part(edges, other))
        share.among, share.size = played, whole * _part(edges, played)
        self._keep(share, -self.plays)

    def _try(self, play: Callable[[], R], given: list[int], among: range | None, size: float) -> None:
        chance = self.chance
        chance.steer(given, among)
        self.plays += 1
        self._keep(_Share(play(), chance.taken, chance.draws, len(given), among, size), self.plays)

    def _keep(self, share: _Share[R], order: int) -> None:
        if share.among and len(share.among) == 1:
            share.depth, share.among = share.depth + 1, None
        if share.depth >= len(share.taken):
            self._settled[share.result].append(share.size)
            return
        share.among = share.among or range(len(share.draws[share.depth]) - 1)
        self._squares += share.size**2
        heapq.heappush(self._open, (-share.size, order, share))

    def chances(self) -> dict[R, float]:
        sizes = defaultdict(list, {result: list(each) for result, each in self._settled.items()})
        for *_, share in self._open:
            sizes[share.result].append(share.size)
        return {result: math.fsum(each) for result, each in sizes.items()}
