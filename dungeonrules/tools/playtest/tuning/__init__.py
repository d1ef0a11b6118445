"""`tune`: finding the value of one setting, or of one entry's number, that meets a target."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Literal

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.packs import load
from dungeonrules.problems import Code, PackError, Position, Problem
from dungeonrules.tools.playtest.simulation import simulate
from dungeonrules.tools.playtest.simulation.games import SimulationConfig
from dungeonrules.tools.playtest.simulation.tally import Json, Tally, json_number
from dungeonrules.tools.playtest.tuning.ranges import Grid
from dungeonrules.tools.playtest.tuning.search import Goal, Measurement, find_root, mean_score, win_rate

Status = Literal["met", "nearest", "jumps", "out of reach", "no effect", "no score", "interrupted", "killed"]
ProgressBar = Callable[[int, str], AbstractContextManager[Callable[[int], None]]]  # given the games and a label

_MAX_RELATIVE_ERROR = 0.1  # a value that misses the target by more than this share of the scale is no answer


@dataclass
class Tuning:
    """The values that have been tried, and the answer."""

    name: str
    grid: Grid
    goal: Goal
    tried: dict[int, Tally] = field(default_factory=dict)  # by position in the grid
    status: Status = "interrupted"
    bracket: tuple[int, ...] = ()  # neighbours on either side of the target, if none is on it
    chosen: int = 0  # the nearest to the target
    validation: Tally | None = None  # the chosen value again, on other seeds

    @property
    def succeeded(self) -> bool:
        return self.status in ("met", "nearest")

    @property
    def value(self) -> str:
        return self.grid.value(self.chosen)


def with_value(pack: Pack, name: str, value: str) -> Pack:
    """Load the pack again with one more setting."""
    source, variants, settings = pack.origin
    try:
        return load(source, variants, (*settings, f"{name}={value}"))
    except PackError as error:
        at = Position("tune", lines=[f"{name}={value}"])
        fix = "Tune a number, in a range it can take."
        why = Problem(at, Code.BAD_SETTING, "The pack does not load with this.", fix)
        raise PackError(*error.problems, why) from None


def tune(
    config: SimulationConfig,
    name: str,
    grid: Grid,
    goal: Goal,
    games: int,
    seed: int = 0,
    jobs: int = 1,
    prepare: Callable[[SimulationConfig], SimulationConfig] = lambda config: config,
    progress_bar: ProgressBar = lambda games, label: nullcontext(lambda done: None),
) -> Tuning:
    """Search the grid for the goal, calling `prepare` once for each value.

    The answer is checked on the games of `seed`, and the search plays other games.
    """
    tuner = _Tuner(Tuning(name, grid, goal), config, games, seed, jobs, prepare, progress_bar)
    try:
        tuner.run()
    except KeyboardInterrupt:
        tuner.tuning.status = "interrupted"
    except _Stopped as stop:
        tuner.tuning.status = stop.args[0]
    return tuner.tuning


class _Stopped(Exception):
    """Ends the search early. Its argument is the status."""


@dataclass
class _Tuner:
    tuning: Tuning
    config: SimulationConfig
    games: int
    seed: int
    jobs: int
    prepare: Callable[[SimulationConfig], SimulationConfig]
    progress_bar: ProgressBar

    def run(self) -> None:
        tuning, goal = self.tuning, self.tuning.goal
        found = find_root(tuning.grid.size, self._measure)
        if len(found) > 1:
            self._break_tie(found)
        tuning.chosen = min(found, key=lambda index: abs(goal.residual(tuning.tried[index]).value))
        residual = goal.residual(tuning.tried[tuning.chosen])
        tuning.bracket = found if len(found) > 1 and not residual.within_noise else ()
        first, *others = tuning.tried.values()
        if residual.within_noise and others and all(map(first.has_same_results, others)):
            tuning.status = "no effect"
        elif residual.within_noise:
            tuning.status = "met"
        elif tuning.bracket:
            tuning.status = "jumps" if abs(residual.value) > _MAX_RELATIVE_ERROR * self._scale() else "nearest"
        else:
            tuning.status = "out of reach"
        if tuning.succeeded:
            tuning.validation = self._play(tuning.tried[tuning.chosen].config, f"Checking {tuning.value}", self.seed)

    def _measure(self, index: int) -> Measurement:
        tuning = self.tuning
        value = tuning.grid.value(index)
        config = self.prepare(replace(self.config, pack=with_value(self.config.pack, tuning.name, value)))
        tally = tuning.tried[index] = self._play(config, f"Trying {value}", self.seed + 1, tuning.goal.is_clearly_off)
        if tuning.goal.metric == "score" and mean_score(tally) is None:
            raise _Stopped("no score")
        return Measurement(tuning.goal.residual(tally), tuning.goal.linearised(tally))

    def _break_tie(self, indices: tuple[int, ...]) -> None:
        """Play two close neighbours in full. A few games show on which side a value is, but not which is nearer."""
        tried = self.tuning.tried
        one, other = (self.tuning.goal.residual(tried[index]) for index in indices)
        if abs(one.value + other.value) <= one.margin + other.margin:
            for index in indices:
                if tried[index].games < self.games:
                    label = f"Trying {self.tuning.grid.value(index)}"
                    tried[index] = self._play(tried[index].config, label, self.seed + 1)

    def _scale(self) -> float:
        """Return what an error is relative to: 1 for wins; for a score, the target or the span of all that was seen."""
        goal = self.tuning.goal
        values = [goal.measured(tally).value for tally in self.tuning.tried.values()]
        return 1 if goal.metric == "wins" else max(abs(goal.target), max(values) - min(values))

    def _play(
        self,
        config: SimulationConfig,
        label: str,
        seed: int,
        should_stop: Callable[[Tally], bool] = lambda tally: False,
    ) -> Tally:
        with self.progress_bar(self.games, label) as progress:
            played = simulate([config], self.games, seed, self.jobs, progress, lambda run: should_stop(run.tallies[0]))
        if played.stopped in ("interrupted", "killed"):
            raise _Stopped(played.stopped)
        return played.tallies[0]


def tuning_json(tuning: Tuning, typed_name: str, bot: str, written: Position | None) -> Json:
    tried = sorted(tuning.tried.items())
    return {
        "set": {typed_name: json.loads(tuning.value)} if tuning.succeeded else {},
        **(_figures_json(tuning.validation) if tuning.validation else {"wins": None, "score": None}),
        "verdict": tuning.status,
        "target": {tuning.goal.metric: tuning.goal.target},
        "bot": bot,
        "tried": [{"value": json.loads(tuning.grid.value(index)), **_figures_json(tally)} for index, tally in tried],
        "written": written and {"file": written.file, "line": written.line},
    }


def _figures_json(tally: Tally) -> Json:
    estimates = {"wins": win_rate(tally), "score": mean_score(tally)}
    return {
        **{name: each and round(each.value, 9) for name, each in estimates.items()},
        "margins": {name: each and json_number(each.margin) for name, each in estimates.items()},
        "games": tally.games,
        "outcomes": tally.outcomes,
    }
