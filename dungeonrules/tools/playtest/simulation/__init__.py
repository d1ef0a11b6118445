"""`simulate`: a bot plays many games, of one version of a pack or of several on the same seeds."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from dungeonrules import limits
from dungeonrules.tools.playtest.simulation.games import GameSummary, SimulationConfig, play_game
from dungeonrules.tools.playtest.simulation.tally import Comparison, Tally
from dungeonrules.tools.playtest.simulation.workers import WorkerPool


@dataclass
class Simulation:
    """The games so far. The first tally is the baseline, and `comparisons` sets each of the others against it."""

    requested: int
    tallies: list[Tally]
    comparisons: list[Comparison] = field(default_factory=list)
    games: int = 0
    stopped: Literal["interrupted", "hopeless", "killed"] | None = None

    def add(self, played: list[GameSummary]) -> None:
        """Count one seed, given its game under each configuration."""
        for index, game in enumerate(played):
            self.tallies[index].add(game)
            if index:
                self.comparisons[index - 1].add(played[0], game)
        self.games += 1


def seeds_for(seed: int, games: int) -> range:
    """Return the seeds of a run's games. Runs with different seeds share no game, and seed 0 plays 1, 2, 3…"""
    return range(seed * limits.SIMULATED_GAMES + 1, seed * limits.SIMULATED_GAMES + 1 + games)


def simulate(
    configs: Sequence[SimulationConfig],
    games: int,
    seed: int = 0,
    jobs: int = 1,
    progress: Callable[[int], None] = lambda games: None,
    should_stop: Callable[[Simulation], bool] = lambda so_far: False,
) -> Simulation:
    """Play each configuration on the same seeds. Ctrl-C, or a worker's death, returns the games so far."""
    result = Simulation(games, [Tally(config) for config in configs], [Comparison() for _ in configs[1:]])
    try:
        with WorkerPool(jobs) as pool:
            for played in pool.map(partial(_play_seed, configs), seeds_for(seed, games)):
                result.add(played)
                progress(result.games)
                if result.games < games and any(map(is_hopeless, result.tallies)):
                    result.stopped = "hopeless"
                    break
                if should_stop(result):
                    break
    except KeyboardInterrupt:
        result.stopped = "interrupted" if result.games < games else None
    except BrokenExecutor:
        result.stopped = "killed"
    return result


def _play_seed(configs: Sequence[SimulationConfig], seed: int) -> list[GameSummary]:
    return [play_game(config, seed) for config in configs]


def is_hopeless(tally: Tally) -> bool:
    """Return whether nearly all the time is going on games that stall or fail."""
    return tally.fuel_wasted >= limits.STALLED_FUEL and tally.fuel_wasted > 0.95 * tally.fuel_used
