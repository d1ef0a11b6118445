"""Sharing games between processes."""

import gc
import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import islice
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NamedTuple

from dungeonrules.analysis.simulation.playing import Played, Version, play
from dungeonrules.language.pack import Origin
from dungeonrules.packs import load
from dungeonrules.problems import Fault, Position, mistake

Round = list[Played]  # one seed, in each version

WORTH_SHARING = 2.0  # seconds of play; for less, starting the workers costs more than it saves
_ALLOCATIONS = 20_000  # between two looks for garbage
_TRIAL = 0.2  # seconds of play here, to learn the pace
_BATCH = 0.1  # seconds of play in one errand
_MOST_ON_WINDOWS = 60  # it cannot wait on many more processes at once


class _Recipe(NamedTuple):
    """Compiled rules cannot be sent to a worker, so it loads its own."""

    origin: Origin
    digest: str
    bot: str
    players: int
    most_actions: int


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Games make many small things. Looking for garbage among them as often as usual takes a tenth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def play_all(versions: Sequence[Version], seeds: range, jobs: int) -> Generator[Round, None, None]:
    """In the order of the seeds, holding only a few batches at a time. Raises `BrokenExecutor` if a worker dies."""
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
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
    with TemporaryDirectory(prefix="dungeonrules-") as folder, _pool(jobs) as pool:
        errands = (
            pool.submit(_play_batch, recipes, seeds[first : first + batch], Path(folder, str(first)))
            for first in range(0, len(seeds), batch)
        )
        with _deaf():  # the first errands start the workers
            waiting = deque(islice(errands, jobs * 4))
        while waiting:
            file = waiting.popleft().result()
            waiting += islice(errands, 1)
            yield from pickle.loads(file.read_bytes())
            file.unlink()


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    """The workers live as long as our end of a pipe is open, so they stop at once however we do."""
    context = get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with theirs, ProcessPoolExecutor(jobs, context, _start_worker, (theirs,)) as pool, ours:
        yield pool


@contextmanager
def _deaf() -> Iterator[None]:
    """Ctrl-C reaches every process. Those that start in here are born deaf to it."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_worker(lifeline: Connection) -> None:
    def stop_when_cut() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=stop_when_cut, daemon=True).start()


@seldom_collecting()
def _play_batch(recipes: tuple[_Recipe, ...], seeds: range, file: Path) -> Path:
    """The games go back in a file: if a worker dies halfway through a long reply, the pool waits for ever."""
    versions = [_version(recipe) for recipe in recipes]
    file.write_bytes(pickle.dumps([[play(version, seed) for version in versions] for seed in seeds]))
    return file


@cache
def _version(recipe: _Recipe) -> Version:
    pack = load(*recipe.origin)
    if pack.digest != recipe.digest:
        message = "The pack changed while the games were starting."
        raise mistake(Position(recipe.origin.pack), Fault.PACK_CHANGED, message, "Run the command again.")
    return Version(pack, recipe.bot, recipe.players, recipe.most_actions)
