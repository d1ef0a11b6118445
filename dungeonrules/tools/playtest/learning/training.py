"""Practice: rounds of games on every core, with an update of the weights after each, for as long as a schedule says."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise

from dungeonrules.interpreter.engine.bots import bot_for
from dungeonrules.interpreter.engine.execution.policies import RANDOM_POLICY
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.tools.playtest.learning import cache
from dungeonrules.tools.playtest.learning.cache import Model
from dungeonrules.tools.playtest.learning.episodes import Batch, Exploration, OptionType, play_batch
from dungeonrules.tools.playtest.learning.learner import Learner
from dungeonrules.tools.playtest.learning.observation import is_small, size_of
from dungeonrules.tools.playtest.learning.policy import Weights
from dungeonrules.tools.playtest.simulation.estimates import Mean, Stage, is_better, pool_stages
from dungeonrules.tools.playtest.simulation.games import GameSummary, SimulationConfig, can_be_won, play_game
from dungeonrules.tools.playtest.simulation.workers import WorkerPool

_FIRST_SEED = 2**62  # far beyond those of `simulate`
_RANDOM_GAMES, _RANDOM_FUEL = 400, 4_000_000  # random play stops at whichever comes first
_RANDOM_ACTIONS = 500  # in one game of random play
_AVERAGING = 5  # the weights that are kept are an average over about the last fifth of the updates

# The size of a round.
_BATCHES = 8  # however many cores there are, so that their number cannot change what is learned
_MIN_DECISIONS, _MAX_DECISIONS = 700, 1_500  # few at first, when there is most to learn
_GROWTH = 40  # between those, a round has this many times fewer decisions than all rounds so far
_MIN_ROUND_GAMES, _MAX_ROUND_GAMES = 6, 100
_MIN_ACTION_LIMIT = 300  # a game that goes on far longer than any that finished is cut short, but not before this

# Exploration.
_TRIES, _TRIES_IN_ALL = 0.25, 12  # picks at random in a game: for each type of option, and for all of them together
_WIDE_TRIES = 1.0  # in a small pack with a map or rare wins: the way to win may be one option, seldom on offer
_SUBGOAL_SHARE = 0.4  # of games, while wins are rare
_RARE_WINS = 0.05
_HARDLY_EVER, _OFTEN = 0.005, 0.25  # if random play hardly ever wins, the agent aims to survive until it often does

# The schedule.
MAX_GAMES = 12_000
_MIN_FUEL, _MAX_FUEL = 500_000_000, 2_000_000_000  # between these, a larger pack gets more
_FUEL_PER_ENTRY = 6_700_000  # or row of a table
_STAGES = 24
_MIN_STAGES = 12  # before a plateau counts
_PERFECT = 0.99  # a share of games won while exploring, beyond which there is nothing to learn
_ANNEALING = 0.3  # the last share of a practice, in which exploration fades
_FINAL_LEARNING_RATE, _FINAL_EXPLORATION = 0.3, 0.15  # as shares of those at the start


class Schedule:
    """Decides how long a practice goes on, and at what rates. It never reads a clock."""

    def __init__(self, pack: Pack, games: int | None) -> None:
        self._is_fixed = games is not None
        self.max_games = MAX_GAMES if games is None else games
        self._max_fuel = min(max(_MIN_FUEL, _FUEL_PER_ENTRY * size_of(pack)), _MAX_FUEL)
        self.games = self._fuel_used = 0
        self._end = 1.0  # the share of the budget at which practice will stop
        self.stages: list[Stage] = []
        self._wins, self._score = Mean(), Mean()
        self._has_plateaued = False

    @property
    def _budget_used(self) -> float:
        by_games = self.games / self.max_games if self.max_games else 1.0
        return by_games if self._is_fixed else max(by_games, self._fuel_used / self._max_fuel)

    @property
    def progress(self) -> float:
        return min(1.0, self._budget_used / self._end)

    @property
    def learning_rate(self) -> float:
        return 1 - (1 - _FINAL_LEARNING_RATE) * self.progress

    @property
    def exploration_rate(self) -> float:
        """The rate stays at 1 until annealing, or its fading would look like progress."""
        return min(1.0, max(_FINAL_EXPLORATION, (1 - self.progress) / _ANNEALING))

    def add_results(self, results: Sequence[GameSummary]) -> None:
        for result in results:
            self._wins.add(result.outcome == "win")
            self._score.add(result.metrics.get("score", 0))
            self._fuel_used += result.fuel_used
        self.games += len(results)
        if self._budget_used * _STAGES < len(self.stages) + 1 and self.progress < 1:
            return
        self.stages.append(Stage(self.games, self._wins, self._score))
        self._wins, self._score = Mean(), Mean()
        if not self._is_fixed and not self._has_plateaued and self._has_stopped_improving():
            self._has_plateaued = True
            self._end = min(1.0, self._budget_used / (1 - _ANNEALING))

    def _has_stopped_improving(self) -> bool:
        """Return whether play is perfect, or the last third of the stages was no better than the third before."""
        stages = self.stages
        if stages[-1].wins.value > _PERFECT and not stages[-1].score.varied:
            return True
        if len(stages) < _MIN_STAGES:
            return False
        third = len(stages) // 3
        return not is_better(pool_stages(stages[-third:]), pool_stages(stages[-2 * third : -third]), errors=0)

    @property
    def curve(self) -> tuple[Stage, ...]:
        """The stages, with the one that is under way, if any."""
        return (*self.stages, Stage(self.games, self._wins, self._score)) if self._wins.count else tuple(self.stages)

    @property
    def stop_reason(self) -> str:
        return "asked" if self._is_fixed else "levelled" if self._has_plateaued else "limit"


def train(
    config: SimulationConfig,
    games: int | None,
    jobs: int,
    on_update: Callable[[Schedule], None] = lambda schedule: None,
    seed: int = 0,
) -> Model:
    """Practise for `games`, or until play stops improving. Ctrl-C, or a worker's death, returns what it has so far."""
    random_play = _random_baseline(config)
    # On a map there is always somewhere to dawdle, and there are landmarks to make for instead.
    has_no_guide = random_play.wins.value < _HARDLY_EVER and not (random_play.score.varied or config.pack.maps)
    schedule = Schedule(config.pack, games)
    trainer = _Trainer(config, schedule, seed, must_survive=has_no_guide and can_be_won(config.pack))
    with WorkerPool(min(jobs, 2 * _BATCHES)) as pool:
        try:
            trainer.run(pool, on_update)
            stopped = schedule.stop_reason
        except (KeyboardInterrupt, BrokenExecutor):
            stopped = "interrupted"
    return Model(cache.serialise(trainer.average), schedule.curve, random_play, stopped)


def _random_baseline(config: SimulationConfig) -> Stage:
    wins, score = Mean(), Mean()
    fuel_used = 0
    brief = replace(config, max_actions=min(config.max_actions, _RANDOM_ACTIONS))
    for seed in range(_FIRST_SEED - _RANDOM_GAMES, _FIRST_SEED):
        result = play_game(brief, seed, bot_for(RANDOM_POLICY, seed))
        wins.add(result.outcome == "win")
        score.add(result.metrics.get("score", 0))
        fuel_used += result.fuel_used
        if fuel_used > _RANDOM_FUEL:
            break
    return Stage(wins.count, wins, score)


class _Trainer:
    """Plays round after round, each with a size and an exploration that suit the rounds before."""

    def __init__(self, config: SimulationConfig, schedule: Schedule, seed: int, must_survive: bool) -> None:
        self._config, self._schedule, self._must_survive = config, schedule, must_survive
        self._seeds = range(first := _FIRST_SEED + seed * 2**32, first + schedule.max_games)
        self.average = Weights()
        self._games = _MIN_ROUND_GAMES
        self._max_actions = _MIN_ACTION_LIMIT
        self._decisions = self._game_length = 0
        self._win_rate = 0.0
        self._option_types = 1.0  # in a usual game
        self._offered: dict[OptionType, float] = {}

    def run(self, pool: WorkerPool, on_update: Callable[[Schedule], None]) -> None:
        """Practise to the end of the schedule. During an update the next round is under way, so that no core waits."""
        weights, schedule, updates = Weights(), self._schedule, 0
        learner = Learner(weights, self._config.pack)
        next_round = self._start_round(pool, weights)
        while schedule.progress < 1:
            pending, next_round = next_round, self._start_round(pool, weights)
            self._add_results(batches := list(pending))
            learner.learn(batches, schedule.learning_rate, self._must_survive)
            updates += 1
            self.average = self.average.averaged_with(weights, share=min(1, _AVERAGING / updates))
            on_update(schedule)

    def _start_round(self, pool: WorkerPool, weights: Weights) -> Iterator[Batch]:
        seeds, self._seeds = self._seeds[: self._games], self._seeds[self._games :]
        edges = [len(seeds) * part // _BATCHES for part in range(_BATCHES + 1)]
        parts = [seeds[first:last] for first, last in pairwise(edges) if first < last]
        config = replace(self._config, max_actions=min(self._config.max_actions, self._max_actions))
        wins_are_rare = self._win_rate < _RARE_WINS
        may_miss_the_win = config.pack.maps or (wins_are_rare and can_be_won(config.pack))
        tries = _WIDE_TRIES if may_miss_the_win and is_small(config.pack) else _TRIES
        rate = self._schedule.exploration_rate * min(tries, _TRIES_IN_ALL / self._option_types)
        subgoal_share = _SUBGOAL_SHARE if wins_are_rare else 0
        exploration = Exploration(rate, self._offered, subgoal_share, self._game_length, self._must_survive)
        return pool.map(partial(play_batch, config, copy.deepcopy(weights), exploration), parts)

    def _add_results(self, batches: list[Batch]) -> None:
        results = [result for batch in batches for result in batch.results]
        self._schedule.add_results(results)
        games = len(results)
        decisions = max(1, sum(len(batch.states.lengths) for batch in batches))
        self._decisions += decisions
        wanted = min(max(_MIN_DECISIONS, self._decisions // _GROWTH), _MAX_DECISIONS)
        self._games = max(_MIN_ROUND_GAMES, min(_MAX_ROUND_GAMES, wanted * games // decisions))
        longest = max(int(result.metrics.get("actions", 0)) for result in results)
        self._max_actions = max(_MIN_ACTION_LIMIT, 3 * longest // 2) if longest else 2 * self._max_actions
        offered = sum((batch.offered for batch in batches), Counter[OptionType]())
        self._offered = {option_type: count / games for option_type, count in offered.items() if count > games}
        self._option_types = max(1, sum(batch.option_types for batch in batches) / games)
        self._game_length = decisions // games
        self._win_rate += (sum(result.outcome == "win" for result in results) / games - self._win_rate) / 4
        self._must_survive &= self._win_rate < _OFTEN
