"""Getting `auto` ready to play a version: from memory, or by practice."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from dungeonrules.interpreter.engine.bots import bot_for
from dungeonrules.interpreter.engine.execution.policies import RANDOM_POLICY
from dungeonrules.tools.playtest.learning import cache
from dungeonrules.tools.playtest.learning.cache import Model
from dungeonrules.tools.playtest.learning.episodes import Batch, Exploration, OptionType, play_batch, result_of
from dungeonrules.tools.playtest.learning.learner import Learner
from dungeonrules.tools.playtest.learning.policy import Weights
from dungeonrules.tools.playtest.learning.schedule import Schedule
from dungeonrules.tools.playtest.simulation.estimates import Mean
from dungeonrules.tools.playtest.simulation.playing import Version, can_be_won, play_game
from dungeonrules.tools.playtest.simulation.processes import WorkerPool
from dungeonrules.tools.playtest.simulation.trained_model import Stage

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
    model = cache.load(cache.file_for(config.pack, config.players, games))
    return model if model and model.stopped != "interrupted" else None


def _warm_start(config: Version, games: int | None) -> Model | None:
    """A practice that was cut short, or else the latest of another version. With no games to play, any will do."""
    pack = config.pack
    others = [file for file in cache.files_of(pack) if games == 0 or not cache.is_current(pack, file)]
    others.sort(key=lambda file: not cache.is_current(pack, file))
    return next(filter(None, map(cache.load, [cache.file_for(pack, config.players, games), *others])), None)


def train(
    config: Version,
    games: int | None,
    jobs: int,
    on_update: Callable[[Schedule], None] = lambda schedule: None,
    seed: int = 0,
) -> Model:
    """For so many `games`, or until it stops improving. Ctrl-C, or a worker's death, leaves the best so far."""
    start, random_play = _warm_start(config, games), _random_baseline(config)
    with WorkerPool(min(jobs, 2 * _BATCHES)) as pool:

        def start_run(number: int) -> _Run:
            weights, schedule = (
                start.weights if start else Weights(),
                Schedule(config.pack, games, start.stopped if start else None, number),
            )
            return _Run(schedule, copy.deepcopy(weights), run_updates(config, weights, schedule, pool, seed))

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
        cache.serialise(best.schedule.best(best.latest)), best.schedule.curve, random_play, start is not None, stopped
    )


def _random_baseline(config: Version) -> Stage:
    wins, score, fuel_used = Mean(), Mean(), 0
    brief = replace(config, most_actions=min(config.most_actions, 500))
    for seed in range(_FIRST_SEED - _RANDOM_GAMES, _FIRST_SEED):
        result = result_of(play_game(brief, seed, bot_for(RANDOM_POLICY, seed)))
        wins.add(result.won)
        score.add(result.score)
        if (fuel_used := fuel_used + result.fuel_used) > _RANDOM_FUEL:
            break
    return Stage(wins.count, wins, score)


_FIRST_SEED = 2**62  # far beyond those of `simulate`
_BATCHES = 8  # in a round, however many cores there are, so that they cannot change what is learned
_DECISIONS = 700, 1_500  # in a round: few at first, when there is most to learn
_GROWTH = 40
_AVERAGING = 5  # the brain that it keeps is an average over about the last fifth of its lessons
_MIN_ROUND_GAMES, _MAX_ROUND_GAMES = 6, 100  # in a round
_MIN_ACTION_LIMIT = 300  # actions; a game that goes on far longer than any that finished is called off
_FEW_OPTION_TYPES = 12  # sorts of option; in a game with more, it is less curious about each
_SUBGOAL_SHARE, _RARE_WINS = 0.4, 0.05  # the share of games with a whim, while it wins less than this


class _Round(NamedTuple):
    weights: Weights
    batches: Iterator[Batch]


class _RoundPlanner:
    """Sizes each round by those before."""

    def __init__(self, config: Version, seeds: range) -> None:
        self._version, self._seeds = config, seeds
        self._games, self._max_actions = _MIN_ROUND_GAMES, _MIN_ACTION_LIMIT
        self._wins, self._length, self._decisions = 0.0, 0, 0
        self._option_types = 1.0  # of option, in a usual game
        self._offered: dict[OptionType, float] = {}

    def start(self, weights: Weights, exploration_rate: float, pool: WorkerPool) -> _Round:
        seeds, self._seeds = self._seeds[: self._games], self._seeds[self._games :]
        config = replace(self._version, most_actions=min(self._version.most_actions, self._max_actions))
        weights = copy.deepcopy(weights)
        edges = [len(seeds) * part // _BATCHES for part in range(_BATCHES + 1)]
        shares = [seeds[first:last] for first, last in pairwise(edges) if first < last]
        exploration = Exploration(
            exploration_rate * min(1, _FEW_OPTION_TYPES / self._option_types),
            self._offered,
            _SUBGOAL_SHARE * (self._wins < _RARE_WINS),
            self._length,
        )
        return _Round(weights, pool.map(partial(play_batch, config, weights, exploration), shares))

    def add_results(self, played: list[Batch]) -> None:
        results = [result for games in played for result in games.results]
        decisions = max(1, sum(len(games.states.lengths) for games in played))
        self._decisions += decisions
        wanted = min(max(_DECISIONS[0], self._decisions // _GROWTH), _DECISIONS[1])
        self._games = max(_MIN_ROUND_GAMES, min(_MAX_ROUND_GAMES, wanted * len(results) // decisions))
        lengths = [result.actions for result in results if result.actions]
        self._max_actions = max(_MIN_ACTION_LIMIT, 3 * max(lengths) // 2) if lengths else 2 * self._max_actions
        offered = sum((games.offered for games in played), Counter[OptionType]())
        self._offered = {
            option_type: count / len(results) for option_type, count in offered.items() if count > len(results)
        }
        self._option_types = max(1, sum(games.option_types for games in played) / len(results))
        self._length = decisions // len(results)
        self._wins += (sum(result.won for result in results) / len(results) - self._wins) / 4


def run_updates(
    config: Version, weights: Weights, schedule: Schedule, pool: WorkerPool, seed: int
) -> Iterator[Weights]:
    """Gives the brain as it stands after each lesson. The next round is under way while it learns, so no core waits."""
    first = _FIRST_SEED + seed * 2**32 + schedule.number * schedule.max_games
    learner = Learner(weights, can_be_won(config.pack))
    planner = _RoundPlanner(config, range(first, first + schedule.max_games))
    waiting = planner.start(weights, schedule.exploration_rate, pool)
    average, updates = weights, 0
    while schedule.progress < 1:
        current, waiting = waiting, planner.start(weights, schedule.exploration_rate, pool)
        played = list(current.batches)
        planner.add_results(played)
        schedule.add_results([result for games in played for result in games.results], current.weights)
        learner.learn(played, schedule.learning_rate)
        updates += 1
        average = average.averaged_with(weights, share=min(1, _AVERAGING / updates))
        yield average
