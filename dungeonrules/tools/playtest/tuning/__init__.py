"""Finding the value of one setting, or of one entry's number, that meets a target."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Literal

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.packs import load
from dungeonrules.problems import Code, PackError, Position, Problem
from dungeonrules.tools.playtest.simulation import Simulation, simulate
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.tally import Tally
from dungeonrules.tools.playtest.tuning.goals import Goal, score
from dungeonrules.tools.playtest.tuning.ranges import Grid
from dungeonrules.tools.playtest.tuning.searching import Reading, search

Verdict = Literal["met", "nearest", "jumps", "out of reach", "no effect", "no score", "interrupted", "killed"]
Watch = Callable[[int, str], AbstractContextManager[Callable[[int], None]]]  # so many games, of this: a progress bar

_WIDE = 0.1  # a miss by more than this share of the scale is no answer


@dataclass
class Tuning:
    name: str
    grid: Grid
    goal: Goal
    tried: dict[int, Tally] = field(default_factory=dict)  # by position in the grid
    verdict: Verdict = "interrupted"
    straddling: tuple[int, ...] = ()  # neighbours on either side of the target, if none is on it
    chosen: int = 0  # the nearest to the target
    fresh: Tally | None = None  # the chosen value again, on other seeds

    @property
    def succeeded(self) -> bool:
        return self.verdict in ("met", "nearest")

    @property
    def value(self) -> str:
        return self.grid.value(self.chosen)


def with_value(pack: Pack, name: str, value: str) -> Pack:
    source, variants, settings = pack.origin
    try:
        return load(source, variants, (*settings, f"{name}={value}"))
    except PackError as error:
        at = Position("tune", lines=[f"{name}={value}"])
        why = Problem(
            at, Code.BAD_SETTING, "The pack does not load with this.", "Tune a number, in a range it can take."
        )
        raise PackError(*error.problems, why) from None


def tune(
    version: Version,
    name: str,
    grid: Grid,
    goal: Goal,
    games: int,
    seed: int = 0,
    jobs: int = 1,
    prepare: Callable[[Version], Version] = lambda version: version,
    watch: Watch = lambda games, doing: nullcontext(lambda done: None),
) -> Tuning:
    """`prepare` is called once for each value. The answer is checked on the games of `seed`, the search on others."""
    tuner = _Tuner(Tuning(name, grid, goal), version, games, seed, jobs, prepare, watch)
    try:
        tuner.run()
    except KeyboardInterrupt:
        tuner.tuning.verdict = "interrupted"
    except _Stopped as stop:
        tuner.tuning.verdict = stop.args[0]
    return tuner.tuning


class _Stopped(Exception):
    pass


@dataclass
class _Tuner:
    tuning: Tuning
    version: Version
    games: int
    seed: int
    jobs: int
    prepare: Callable[[Version], Version]
    watch: Watch

    def run(self) -> None:
        tuning, goal = self.tuning, self.tuning.goal
        found = search(tuning.grid.size, self._read)
        if len(found) > 1:
            self._settle(found)
        tuning.chosen = min(found, key=lambda index: abs(goal.miss(tuning.tried[index]).value))
        miss = goal.miss(tuning.tried[tuning.chosen])
        tuning.straddling = found if len(found) > 1 and not miss.within_noise else ()
        first, *others = tuning.tried.values()
        if miss.within_noise and others and all(map(first.went_just_like, others)):
            tuning.verdict = "no effect"
        elif miss.within_noise:
            tuning.verdict = "met"
        elif tuning.straddling:
            tuning.verdict = "jumps" if abs(miss.value) > _WIDE * self._scale() else "nearest"
        else:
            tuning.verdict = "out of reach"
        if tuning.succeeded:
            tuning.fresh = self._play(tuning.tried[tuning.chosen].version, f"Checking {tuning.value}", self.seed)

    def _read(self, index: int) -> Reading:
        tuning, value = self.tuning, self.tuning.grid.value(index)
        version = self.prepare(replace(self.version, pack=with_value(self.version.pack, tuning.name, value)))
        tally = tuning.tried[index] = self._play(version, f"Trying {value}", self.seed + 1, tuning.goal.is_far)
        if tuning.goal.figure == "score" and score(tally) is None:
            raise _Stopped("no score")
        return Reading(tuning.goal.miss(tally), tuning.goal.straightened(tally))

    def _settle(self, indexes: tuple[int, ...]) -> None:
        """A few games tell which side of the target a value is on, but not which of two is nearer."""
        tried = self.tuning.tried
        one, other = (self.tuning.goal.miss(tried[index]) for index in indexes)
        if abs(one.value + other.value) <= one.margin + other.margin:
            for index in indexes:
                if tried[index].games < self.games:
                    doing = f"Trying {self.tuning.grid.value(index)}"
                    tried[index] = self._play(tried[index].version, doing, self.seed + 1)

    def _scale(self) -> float:
        """For a score: its target, or the span of all that was seen."""
        goal = self.tuning.goal
        values = [goal.measured(tally).value for tally in self.tuning.tried.values()]
        return 1 if goal.figure == "wins" else max(abs(goal.target), max(values) - min(values))

    def _play(
        self, version: Version, doing: str, seed: int, enough: Callable[[Tally], bool] = lambda tally: False
    ) -> Tally:
        def is_done(so_far: Simulation) -> bool:
            return enough(so_far.tallies[0])

        with self.watch(self.games, doing) as progress:
            played = simulate([version], self.games, seed, self.jobs, progress, is_done)
        if played.stopped in ("interrupted", "killed"):
            raise _Stopped(played.stopped)
        return played.tallies[0]
