"""Sharing games between processes."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from itertools import islice

from dungeonrules.tools.playtest.simulation.playing import GameSummary, Version, play_game
from dungeonrules.tools.playtest.simulation.processes import Recipe, start_workers

Round = list[GameSummary]  # one seed, in each version

WORTH_SHARING = 2.0  # seconds of play; for less, starting the workers costs more than it saves
_TRIAL = 0.2  # seconds of play here, to learn the pace
_BATCH = 0.1  # seconds of play in one errand


def play_all(configs: Sequence[Version], seeds: range, jobs: int) -> Generator[Round, None, None]:
    """In the order of the seeds, holding only a few batches at a time. Raises `BrokenExecutor` if a worker dies."""
    start = time.perf_counter()
    for done, seed in enumerate(seeds, 1):
        yield [play_game(config, seed) for config in configs]
        spent, rest = time.perf_counter() - start, seeds[done:]
        if jobs > 1 and spent > min(_TRIAL, WORTH_SHARING) and len(rest) * spent / done > WORTH_SHARING:
            yield from _shared(configs, rest, min(jobs, len(rest)), batch=int(_BATCH * done / spent) + 1)
            return


def _shared(configs: Sequence[Version], seeds: range, jobs: int, batch: int) -> Iterator[Round]:
    recipes = tuple(map(Recipe.of, configs))
    with start_workers(jobs) as queue:
        batches = (queue.send(_play_batch, recipes, seeds[at : at + batch]) for at in range(0, len(seeds), batch))
        waiting = deque(islice(batches, jobs * 4))
        while waiting:
            rounds = waiting.popleft()()
            waiting += islice(batches, 1)
            yield from rounds


def _play_batch(recipes: tuple[Recipe, ...], seeds: range) -> list[Round]:
    configs = [recipe.config() for recipe in recipes]
    return [[play_game(config, seed) for config in configs] for seed in seeds]
