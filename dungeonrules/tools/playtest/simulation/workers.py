"""The pool that shares games between processes, for `simulate`, `balance`, `tune` and practice."""

import gc
import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import islice
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, TypeVar

from dungeonrules import files, limits

T = TypeVar("T")
R = TypeVar("R")

WORTH_SHARING = 2.0  # seconds of play; for less, starting the workers costs more than it saves
_WARM_UP = 0.2  # seconds of play in this process, to learn how long a game takes
_BATCH_SECONDS = 0.1  # of play in one task
_GC_THRESHOLD = 20_000  # allocations between two collections


class WorkerPool(ExitStack):
    """Plays games in this process at first, and on workers once there is enough work to repay starting them.

    The clock decides only where a game is played. Results come in the order asked, so `jobs` cannot change them.
    Workers stay until the pool is closed.
    """

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._jobs = jobs
        self._queue: TaskQueue | None = None
        self._calls, self._seconds = 0, 0.0  # in this process
        self.enter_context(_less_frequent_gc())

    def map(self, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """Yield the function's result for each item, in order. Raise `BrokenExecutor` if a worker dies.

        Workers begin at once, but this process plays only when a result is asked for. `function` must be picklable.
        """
        # A caller that comes back after this much work is likely to have more.
        if self._queue or (self._jobs > 1 and self._seconds > WORTH_SHARING / 2):
            return self._map_on_workers(function, items)
        return self._map_here(function, items)

    def _map_here(self, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        for done, item in enumerate(items, 1):
            start = time.perf_counter()
            result = function(item)
            self._seconds += time.perf_counter() - start
            self._calls += 1
            yield result
            seconds_left = (len(items) - done) * self._seconds / self._calls
            if self._jobs > 1 and self._seconds > min(_WARM_UP, WORTH_SHARING) and seconds_left > WORTH_SHARING:
                yield from self._map_on_workers(function, items[done:])
                return

    def _map_on_workers(self, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """Send the items in batches, of which only a few are under way at a time, so that memory does not grow."""
        queue = self._queue = self._queue or self.enter_context(start_workers(self._jobs))
        pickled = pickle.dumps(function)
        size = 1 + min(int(_BATCH_SECONDS * self._calls / self._seconds), len(items) // (4 * self._jobs))
        batches = (queue.send(_run_batch, pickled, items[at : at + size]) for at in range(0, len(items), size))
        pending = deque(islice(batches, 4 * self._jobs))

        def results() -> Iterator[R]:
            while pending:
                batch = pending.popleft()()
                pending.extend(islice(batches, 1))
                yield from batch

        return results()


# Unpickling within the task lets an error in loading a pack reach the caller, where otherwise it would kill the worker.
_unpickle_function = lru_cache(maxsize=1)(pickle.loads)


def _run_batch(pickled: bytes, items: Sequence[object]) -> list[Any]:
    return list(map(_unpickle_function(pickled), items))


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class TaskQueue:
    """Sends tasks to workers.

    Results come back in files: if a worker died halfway through a long one in a pipe, the executor would wait for ever.
    """

    def __init__(self, executor: Executor, folder: Path) -> None:
        self._executor, self._folder = executor, folder
        self._sent = 0

    def send(self, task: Callable[..., T], *values: Any) -> Callable[[], T]:
        """Start a task. Return a function that waits for its result, or raises `BrokenExecutor` if a worker died."""
        self._sent += 1
        with _defer_sigint(), _ignore_sigint():  # any task may start a worker
            sent = self._executor.submit(_run_task, self._folder / str(self._sent), task, *values)

        def reply() -> T:
            file = sent.result()
            answer: T = pickle.loads(file.read_bytes())
            file.unlink()
            return answer

        return reply


@contextmanager
def start_workers(jobs: int) -> Iterator[TaskQueue]:
    """Open a queue to workers. They live while our end of a pipe is open, so they stop at once however we stop."""
    if sys.platform == "win32":
        jobs = min(jobs, limits.WINDOWS_WORKERS)
    context = get_context("spawn")
    their_end, our_end = context.Pipe(duplex=False)
    with (
        TemporaryDirectory(prefix="dungeonrules-") as folder,
        their_end,
        ProcessPoolExecutor(jobs, context, _init_worker, (their_end,)) as executor,
        our_end,
    ):
        yield TaskQueue(executor, Path(folder))


def _init_worker(pipe: Connection) -> None:
    def exit_when_closed() -> None:
        wait([pipe])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_when_closed, daemon=True).start()


def _run_task(file: Path, task: Callable[..., object], *values: Any) -> Path:
    with _less_frequent_gc():
        files.replace(file, pickle.dumps(task(*values)), sync=False)
    return file


@contextmanager
def _less_frequent_gc() -> Iterator[None]:
    """Collect garbage less often. Games make so many small objects that the usual rate takes a tenth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(_GC_THRESHOLD, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _defer_sigint() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends, since a worker that is left half started prints a traceback."""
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
    """Block Ctrl-C, in a way that a process started in the block inherits before it has imported anything."""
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
