"""The same seeds under one restriction, and the gap between two such runs."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dungeonrules.tools.playtest.balance.games import Record, Restriction
from dungeonrules.tools.playtest.balance.options import Option
from dungeonrules.tools.playtest.simulation.estimates import Estimate, Mean, Z
from dungeonrules.tools.playtest.simulation.playing import Played

Measure = Literal["wins", "score"]

_ERRORS, _STALLS = 0.02, 0.1  # shares of a trial's games; with more, its figures mean nothing


class Result(NamedTuple):
    """A stall is no win and has no score. An error is neither."""

    wins: float | None
    score: float | None
    stalled: bool
    taken: tuple[Option, ...]

    @staticmethod
    def of(record: Record, known: dict[Option, Option]) -> "Result":
        """Options come from workers as copies. `known` has one of each, which saves much memory."""
        outcome = record.played.outcome
        taken = tuple([known.setdefault(option, option) for option, (_, times) in record.asked.items() if times])
        return Result(None if outcome == "error" else float(record.won), record.score, outcome == "stalled", taken)


@dataclass(eq=False)
class Trial:
    """Games are known by their place among the seeds. Only those that the restriction touches are played again."""

    restriction: Restriction
    usual: Sequence[Result]
    touched: Sequence[int]
    results: dict[int, Result] = field(default_factory=dict)
    cost: int = 0
    errors: int = 0
    stalls: int = 0  # that the usual game did not have
    failure: Played | None = None  # the first error

    def add(self, record: Record, result: Result) -> None:
        game = self.touched[len(self.results)]
        self.results[game] = result
        self.cost += record.cost
        self.stalls += result.stalled and not self.usual[game].stalled
        if result.wins is None:
            self.errors, self.failure = self.errors + 1, self.failure or record.played

    def __getitem__(self, game: int) -> Result:
        return self.results.get(game) or self.usual[game]

    @property
    def left(self) -> int:
        return len(self.touched) - len(self.results)

    @property
    def reach(self) -> int:
        """Every game before this one is known. Beyond it only untouched ones are, and they are no fair sample."""
        return self.touched[len(self.results)] if self.left else len(self.usual)

    @property
    def fails(self) -> bool:
        return self.errors > _ERRORS * len(self.results)

    @property
    def is_endless(self) -> bool:
        return self.stalls > _STALLS * len(self.results)

    def mean(self, measure: Measure) -> Mean:
        mean = Mean()
        for game in range(self.reach):
            if (value := getattr(self[game], measure)) is not None:
                mean.add(value)
        return mean


class Gap(NamedTuple):
    """One trial less another, seed by seed."""

    measure: Measure
    games: int
    before: float
    after: float
    squares: float  # of the differences, about their mean
    jump: float  # a difference that one game might well make

    @property
    def value(self) -> float:
        return self.after - self.before

    def margin(self, z: float = Z) -> float:
        """As if a few more games had differed. So games that all agree are evidence only when there are many."""
        return z * math.sqrt(self.squares + (z * self.jump) ** 2 / 2) / self.games if self.games > 1 else math.inf

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.margin())


def gap(new: Trial, old: Trial, among: Sequence[int], measure: Measure, jump: float) -> Gap:
    """Over those of some games, in rising order, that both trials have reached."""
    games, before, after, squares = 0, 0.0, 0.0, 0.0
    is_spoilt = new.fails or old.fails or (measure == "score" and (new.is_endless or old.is_endless))
    index = Result._fields.index(measure)
    for game in () if is_spoilt else among[: bisect_left(among, min(new.reach, old.reach))]:
        was, now = old[game][index], new[game][index]
        if isinstance(was, float) and isinstance(now, float):
            games, before, after, squares = games + 1, before + was, after + now, squares + (now - was) ** 2
    count = max(games, 1)
    return Gap(measure, games, before / count, after / count, max(squares - (after - before) ** 2 / count, 0), jump)
