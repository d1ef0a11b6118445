"""Playing round after round of games, here or on workers that stay for all the rounds."""

import pickle
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import islice

from dungeonrules.tools.playtest.balance.restrictions import GameRecord, GameSpec, play_restricted
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.processes import Recipe, TaskQueue, start_workers

ALONE = 1.0  # seconds of play here, before workers are worth starting
_BATCH = 0.1  # seconds of play that are sent at once


class Crew(ExitStack):
    """The clock decides only where a game is played. Games come back in the order asked."""

    def __init__(self, config: Version, jobs: int) -> None:
        super().__init__()
        self.config, self.jobs = config, jobs
        self._games, self._seconds = 0, 0.0  # played here
        self._workers: TaskQueue | None = None

    def play(self, specs: Sequence[GameSpec]) -> Iterator[GameRecord]:
        """Raises `BrokenExecutor` if a worker dies."""
        for done, spec in enumerate(specs):
            if self.jobs > 1 and self._seconds > ALONE:
                yield from self._shared(specs[done:])
                return
            start = time.perf_counter()
            record = play_restricted(self.config, spec)
            self._games, self._seconds = self._games + 1, self._seconds + time.perf_counter() - start
            yield record

    def _shared(self, specs: Sequence[GameSpec]) -> Iterator[GameRecord]:
        self._workers = workers = self._workers or self.enter_context(start_workers(self.jobs))
        recipe, batch = pickle.dumps(Recipe.of(self.config)), int(_BATCH * self._games / self._seconds) + 1
        sent = (
            workers.send(_play_batch, recipe, specs[first : first + batch]) for first in range(0, len(specs), batch)
        )
        waiting = deque(islice(sent, self.jobs * 4))
        while waiting:
            records = waiting.popleft()()
            waiting += islice(sent, 1)
            yield from records


def _play_batch(recipe: bytes, specs: Sequence[GameSpec]) -> list[GameRecord]:
    return [play_restricted(_version(recipe), spec) for spec in specs]


@lru_cache(maxsize=1)
def _version(recipe: bytes) -> Version:
    made: Version = pickle.loads(recipe).config()
    return made
