"""Getting `auto` ready to play a version: from memory, or by practice."""

import copy
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, replace

from dungeonrules.interpreter.engine.bots import bot_for
from dungeonrules.interpreter.engine.execution.policies import RANDOM_POLICY
from dungeonrules.tools.playtest.learning import memory
from dungeonrules.tools.playtest.learning.brain import Weights
from dungeonrules.tools.playtest.learning.coaching import Schedule, Stage
from dungeonrules.tools.playtest.learning.games import result_of
from dungeonrules.tools.playtest.learning.memory import Model
from dungeonrules.tools.playtest.learning.practice import _FIRST_SEED, run_updates, workers_for
from dungeonrules.tools.playtest.simulation.estimates import Mean
from dungeonrules.tools.playtest.simulation.playing import Version, play_with

_RANDOM_GAMES, _RANDOM_FUEL = 400, 4_000_000  # whichever comes first


@dataclass
class _Run:
    schedule: Schedule
    latest: Weights
    updates: Iterator[Weights]

    def advance(self, on_update: Callable[[Schedule], None], trial_only: bool = False) -> None:
        while (self.schedule.is_on_trial or not trial_only) and (weights := next(self.updates, None)):
            self.latest = weights
            on_update(self.schedule)


def cached_model(config: Version, games: int | None) -> Model | None:
    model = memory.load(memory.file_for(config.pack, config.players, games))
    return model if model and model.stopped != "interrupted" else None


def _warm_start(config: Version, games: int | None) -> Model | None:
    """A practice that was cut short, or else the latest of another version. With no games to play, any will do."""
    pack = config.pack
    others = [file for file in memory.files_of(pack) if games == 0 or not memory.is_current(pack, file)]
    others.sort(key=lambda file: not memory.is_current(pack, file))
    return next(filter(None, map(memory.load, [memory.file_for(pack, config.players, games), *others])), None)


def train(
    config: Version,
    games: int | None,
    jobs: int,
    on_update: Callable[[Schedule], None] = lambda schedule: None,
    seed: int = 0,
) -> Model:
    """For so many `games`, or until it stops improving. Ctrl-C, or a worker's death, leaves the best so far."""
    start, random_play = _warm_start(config, games), _random_baseline(config)
    with workers_for(jobs) as workers:

        def start_run(number: int) -> _Run:
            weights, schedule = (
                start.weights if start else Weights(),
                Schedule(config.pack, games, start.stopped if start else None, number),
            )
            return _Run(schedule, copy.deepcopy(weights), run_updates(config, weights, schedule, workers, seed))

        best = start_run(0)
        try:
            for number in range(1, best.schedule.starts):
                rival = start_run(number)
                for each in best, rival:
                    each.advance(on_update, trial_only=True)
                best = rival if rival.schedule.has_started_better(best.schedule) else best
            best.advance(on_update)
            stopped = "asked" if games is not None else "levelled" if best.schedule.has_plateaued else "limit"
        except (KeyboardInterrupt, BrokenExecutor):
            stopped = "interrupted"
    return Model(
        memory.serialise(best.schedule.best(best.latest)), best.schedule.curve, random_play, start is not None, stopped
    )


def _random_baseline(config: Version) -> Stage:
    wins, score, fuel_used = Mean(), Mean(), 0
    brief = replace(config, most_actions=min(config.most_actions, 500))
    for seed in range(_FIRST_SEED - _RANDOM_GAMES, _FIRST_SEED):
        result = result_of(play_with(bot_for(RANDOM_POLICY, seed), brief, seed))
        wins.add(result.won)
        score.add(result.score)
        if (fuel_used := fuel_used + result.fuel_used) > _RANDOM_FUEL:
            break
    return Stage(wins.count, wins, score)
