"""Playing round after round of games, here or on workers that stay for all the rounds."""

import pickle
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import islice

from dungeonrules.tools.playtest.balance.games import Errand, Record, play
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.processes import Errands, Recipe, errands_for

ALONE = 1.0  # seconds of play here, before workers are worth starting
_BATCH = 0.1  # seconds of play that are sent at once


class Crew(ExitStack):
    """The clock decides only where a game is played. Games come back in the order asked."""

    def __init__(self, version: Version, jobs: int) -> None:
        super().__init__()
        self.version, self.jobs = version, jobs
        self._games, self._seconds = 0, 0.0  # played here
        self._workers: Errands | None = None

    def play(self, errands: Sequence[Errand]) -> Iterator[Record]:
        """Raises `BrokenExecutor` if a worker dies."""
        for done, errand in enumerate(errands):
            if self.jobs > 1 and self._seconds > ALONE:
                yield from self._shared(errands[done:])
                return
            start = time.perf_counter()
            record = play(self.version, errand)
            self._games, self._seconds = self._games + 1, self._seconds + time.perf_counter() - start
            yield record

    def _shared(self, errands: Sequence[Errand]) -> Iterator[Record]:
        self._workers = workers = self._workers or self.enter_context(errands_for(self.jobs))
        recipe, batch = pickle.dumps(Recipe.of(self.version)), int(_BATCH * self._games / self._seconds) + 1
        sent = (
            workers.send(_play_batch, recipe, errands[first : first + batch]) for first in range(0, len(errands), batch)
        )
        waiting = deque(islice(sent, self.jobs * 4))
        while waiting:
            records = waiting.popleft()()
            waiting += islice(sent, 1)
            yield from records


def _play_batch(recipe: bytes, errands: Sequence[Errand]) -> list[Record]:
    return [play(_version(recipe), errand) for errand in errands]


@lru_cache(maxsize=1)
def _version(recipe: bytes) -> Version:
    made: Version = pickle.loads(recipe).version()
    return made
