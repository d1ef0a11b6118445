"""Worker processes, and how a version reaches them."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import fields
from functools import lru_cache
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from dungeonrules import files, limits
from dungeonrules.interpreter.model.pack import Origin, Pack
from dungeonrules.interpreter.packs import load
from dungeonrules.problems import Code, Position, pack_error
from dungeonrules.tools.playtest.simulation.playing import Version

T = TypeVar("T")
_GC_THRESHOLD = 20_000  # between two looks for garbage


class Recipe(NamedTuple):
    """Compiled rules cannot be sent to a worker, so it loads its own."""

    origin: Origin
    digest: str
    rest: tuple[Any, ...]  # the version's other fields

    @staticmethod
    def of(config: Version) -> "Recipe":
        pack, *rest = (getattr(config, field.name) for field in fields(config))
        return Recipe(pack.origin, pack.digest, tuple(rest))

    def config(self) -> Version:
        return Version(_pack(self.origin, self.digest), *self.rest)


@lru_cache(maxsize=64)
def _pack(origin: Origin, digest: str) -> Pack:
    pack = load(*origin)
    if pack.digest != digest:
        message = "The pack changed while the games were starting."
        raise pack_error(Position(origin.pack), Code.PACK_CHANGED, message, "Run the command again.")
    return pack


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def less_frequent_gc() -> Iterator[None]:
    """Games make many small things. Looking for garbage among them as often as usual takes a tenth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(_GC_THRESHOLD, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def pool_of(jobs: int) -> Iterator[Executor]:
    """The workers live as long as our end of a pipe is open, so they stop at once however we do."""
    if sys.platform == "win32":
        jobs = min(jobs, limits.WINDOWS_WORKERS)
    context = get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with theirs, ProcessPoolExecutor(jobs, context, _init_worker, (theirs,)) as pool, ours:
        yield pool


@contextmanager
def _defer_sigint() -> Iterator[None]:
    """Holds Ctrl-C back until the block ends, since a worker that is left half started prints a traceback."""
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _ignore_sigint() -> Iterator[None]:
    """Blocks Ctrl-C, in a way that a process started in the block inherits before it has imported anything."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


class TaskQueue:
    """Replies come back in files: if a worker dies halfway through a long one, the pool waits for ever."""

    def __init__(self, pool: Executor, folder: Path) -> None:
        self._pool, self._folder = pool, folder
        self._sent = 0

    def send(self, task: Callable[..., T], *values: Any) -> Callable[[], T]:
        """Gives a way to wait for the reply, which raises `BrokenExecutor` if a worker has died."""
        self._sent += 1
        with _defer_sigint(), _ignore_sigint():  # any errand may start a worker
            sent = self._pool.submit(_run, self._folder / str(self._sent), task, *values)

        def reply() -> T:
            file = sent.result()
            answer: T = pickle.loads(file.read_bytes())
            file.unlink()
            return answer

        return reply


@contextmanager
def start_workers(jobs: int) -> Iterator[TaskQueue]:
    with TemporaryDirectory(prefix="dungeonrules-") as folder, pool_of(jobs) as pool:
        yield TaskQueue(pool, Path(folder))


@less_frequent_gc()
def _run(file: Path, task: Callable[..., object], *values: Any) -> Path:
    files.replace(file, pickle.dumps(task(*values)), sync=False)
    return file


def _init_worker(lifeline: Connection) -> None:
    def stop_when_cut() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=stop_when_cut, daemon=True).start()
