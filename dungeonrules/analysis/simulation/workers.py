"""Sharing games between processes."""

import os
import signal
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from functools import cache
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult, Pool
from typing import NamedTuple

from dungeonrules.analysis.simulation.playing import Played, Version, play
from dungeonrules.language.pack import Origin
from dungeonrules.packs import load
from dungeonrules.problems import Fault, Position, mistake

Round = list[Played]  # one seed, in each version

WORTH_SHARING = 2.0  # seconds of play; for less, starting the workers costs more than it saves
_TRIAL = 0.2  # seconds of play here, to learn the pace
_BATCH = 0.1  # seconds of play in one errand


class _Recipe(NamedTuple):
    """Rules are closures, which cannot be sent to a worker; it loads its own."""

    origin: Origin
    digest: str
    bot: str
    players: int
    most_actions: int


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_all(versions: Sequence[Version], seeds: range, jobs: int) -> Generator[Round, None, None]:
    """In the order of the seeds, holding only a few batches at a time."""
    start = time.perf_counter()
    for done, seed in enumerate(seeds, 1):
        yield [play(version, seed) for version in versions]
        spent, rest = time.perf_counter() - start, seeds[done:]
        if jobs > 1 and spent > min(_TRIAL, WORTH_SHARING) and len(rest) * spent / done > WORTH_SHARING:
            yield from _shared(versions, rest, min(jobs, len(rest)), batch=int(_BATCH * done / spent) + 1)
            return


def _shared(versions: Sequence[Version], seeds: range, jobs: int, batch: int) -> Iterator[Round]:
    recipes = tuple(
        _Recipe(each.pack.origin, each.pack.digest, each.bot, each.players, each.most_actions) for each in versions
    )
    waiting: deque[AsyncResult[list[Round]]] = deque()
    with _pool(jobs) as pool:
        for first in range(0, len(seeds), batch):
            waiting.append(pool.apply_async(_play_batch, (recipes, seeds[first : first + batch])))
            if len(waiting) > jobs * 4:
                yield from waiting.popleft().get()
        while waiting:
            yield from waiting.popleft().get()


def _pool(jobs: int) -> Pool:
    """Ctrl-C reaches every process. The workers are born deaf to it, and are stopped from here."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return get_context("spawn").Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    finally:
        signal.signal(signal.SIGINT, handler)


def _play_batch(recipes: tuple[_Recipe, ...], seeds: range) -> list[Round]:
    versions = [_version(recipe) for recipe in recipes]
    return [[play(version, seed) for version in versions] for seed in seeds]


@cache
def _version(recipe: _Recipe) -> Version:
    pack = load(*recipe.origin)
    if pack.digest != recipe.digest:
        message = "The pack changed while the games were starting."
        raise mistake(Position(recipe.origin.pack), Fault.PACK_CHANGED, message, "Run the command again.")
    return Version(pack, recipe.bot, recipe.players, recipe.most_actions)
