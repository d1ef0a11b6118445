"""Playing round after round of games, here or on workers that stay for all the rounds."""

import pickle
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import lru_cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from dungeonrules.analysis.balance.games import Record, Restriction, play
from dungeonrules.analysis.simulation.playing import Version
from dungeonrules.analysis.simulation.processes import Recipe, deaf, pool_of, seldom_collecting

Errand = tuple[Restriction, int, int | None]  # a seed, and the most actions

ALONE = 1.0  # seconds of play here, before workers are worth starting
_BATCH = 0.1  # seconds of play that are sent at once


class Crew(ExitStack):
    """The clock decides only where a game is played. Games come back in the order asked."""

    def __init__(self, version: Version, jobs: int) -> None:
        super().__init__()
        self.version, self.jobs = version, jobs
        self._games, self._seconds = 0, 0.0  # played here
        self._workers: tuple[Executor, Path] | None = None

    def play(self, errands: Sequence[Errand]) -> Iterator[Record]:
        """Raises `BrokenExecutor` if a worker dies."""
        for done, errand in enumerate(errands):
            if self.jobs > 1 and self._seconds > ALONE:
                yield from self._shared(errands[done:])
                return
            start = time.perf_counter()
            record = play(self.version, *errand)
            self._games, self._seconds = self._games + 1, self._seconds + time.perf_counter() - start
            yield record

    def _shared(self, errands: Sequence[Errand]) -> Iterator[Record]:
        if not self._workers:
            folder = Path(self.enter_context(TemporaryDirectory(prefix="dungeonrules-")))
            self._workers = self.enter_context(pool_of(self.jobs)), folder
        pool, folder = self._workers
        recipe, batch = pickle.dumps(Recipe.of(self.version)), int(_BATCH * self._games / self._seconds) + 1
        sent = (
            pool.submit(_play_batch, recipe, errands[first : first + batch], folder / str(first))
            for first in range(0, len(errands), batch)
        )
        with deaf():  # these may start workers
            waiting = deque(islice(sent, self.jobs * 4))
        while waiting:
            file = waiting.popleft().result()
            waiting += islice(sent, 1)
            records = pickle.loads(file.read_bytes())
            file.unlink()
            yield from records


@seldom_collecting()
def _play_batch(recipe: bytes, errands: Sequence[Errand], file: Path) -> Path:
    """The games go back in a file: if a worker dies halfway through a long reply, the pool waits for ever."""
    file.write_bytes(pickle.dumps([play(_version(recipe), *errand) for errand in errands]))
    return file


@lru_cache(maxsize=1)
def _version(recipe: bytes) -> Version:
    made: Version = pickle.loads(recipe).version()
    return made
