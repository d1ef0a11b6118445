"""`tune`: finding the value of one setting, or of one entry's number, that meets a target."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Literal

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.packs import load
from dungeonrules.problems import Code, PackError, Position, Problem
from dungeonrules.tools.playtest.simulation import Simulation, simulate
from dungeonrules.tools.playtest.simulation.estimates import Estimate
from dungeonrules.tools.playtest.simulation.games import SimulationConfig
from dungeonrules.tools.playtest.simulation.tally import Json, Tally, json_number
from dungeonrules.tools.playtest.tuning.ranges import Grid
from dungeonrules.tools.playtest.tuning.search import Goal, Measurement, find_root

Status = Literal["met", "nearest", "jumps", "out of reach", "no effect", "no score", "interrupted", "killed"]
ProgressBar = Callable[[int, str], AbstractContextManager[Callable[[int], None]]]  # given the games and a label

_MAX_RELATIVE_ERROR = 0.1  # of all games, or of the target score or the span of scores; a larger miss is no answer


@dataclass
class Tuning:
    """The values that have been tried, and the answer."""

    name: str
    grid: Grid
    goal: Goal
    tried: dict[int, Tally] = field(default_factory=dict)  # by position in the grid
    status: Status = "interrupted"
    bracket: tuple[int, ...] = ()  # where the search ended: two neighbours on either side of the target, or one value
    chosen: int = 0  # the nearest to the target
    validation: Tally | None = None  # the chosen value again, on other seeds

    @property
    def succeeded(self) -> bool:
        return self.status in ("met", "nearest")

    @property
    def value(self) -> str:
        return self.grid.value(self.chosen)

    def residual(self, index: int) -> Estimate:
        return self.goal.residual(self.tried[index])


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
    tuning = Tuning(name, grid, goal)
    tried = tuning.tried

    def play(config: SimulationConfig, label: str, seed: int, stops_early: bool = False) -> Tally:
        def should_stop(run: Simulation) -> bool:
            return stops_early and goal.is_clearly_off(run.tallies[0])

        with progress_bar(games, label) as progress:
            played = simulate([config], games, seed, jobs, progress, should_stop)
        if played.stopped in ("interrupted", "killed"):
            raise _Stopped(played.stopped)
        return played.tallies[0]

    def measure(index: int) -> Measurement:
        value = grid.value(index)
        changed = prepare(replace(config, pack=with_value(config.pack, name, value)))
        tally = tried[index] = play(changed, f"Trying {value}", seed + 1, stops_early=True)
        if not goal.estimate(tally):
            raise _Stopped("no score")
        return Measurement(goal.residual(tally), goal.linearised(tally))

    try:
        found = tuning.bracket = find_root(grid.size, measure)
        if len(found) > 1 and _is_a_tie(*map(tuning.residual, found)):
            for index in found:  # a few games show on which side a value is, but not which is nearer
                if tried[index].games < games:
                    tried[index] = play(tried[index].config, f"Trying {grid.value(index)}", seed + 1)
        tuning.chosen = min(found, key=lambda index: abs(tuning.residual(index).value))
        tuning.status = _verdict(tuning)
        if tuning.succeeded:
            tuning.validation = play(tried[tuning.chosen].config, f"Checking {tuning.value}", seed)
    except KeyboardInterrupt:
        tuning.status = "interrupted"
    except _Stopped as stop:
        tuning.status = stop.args[0]
    return tuning


class _Stopped(Exception):
    """Ends the search early. Its argument is the status."""


def _is_a_tie(one: Estimate, other: Estimate) -> bool:
    """Return whether two residuals, on either side of the target, may be as large as each other."""
    return abs(one.value + other.value) <= one.margin + other.margin


def _verdict(tuning: Tuning) -> Status:
    goal, residual = tuning.goal, tuning.residual(tuning.chosen)
    first, *others = tuning.tried.values()
    if residual.within_noise:
        return "no effect" if others and all(map(first.has_same_results, others)) else "met"
    if len(tuning.bracket) == 1:
        return "out of reach"
    values = [goal.measured(tally).value for tally in tuning.tried.values()]
    scale = 1 if goal.metric == "wins" else max(abs(goal.target), max(values) - min(values))
    return "jumps" if abs(residual.value) > _MAX_RELATIVE_ERROR * scale else "nearest"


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
    estimates = {"wins": tally.win_rate, "score": tally.mean_score}
    return {
        **{name: each and round(each.value, 9) for name, each in estimates.items()},
        "margins": {name: each and json_number(each.margin) for name, each in estimates.items()},
        "games": tally.games,
        "outcomes": tally.outcomes,
    }
