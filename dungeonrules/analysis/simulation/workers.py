"""Sharing games between processes."""

import pickle
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from dungeonrules.analysis.simulation.playing import Played, Version, play
from dungeonrules.analysis.simulation.processes import Recipe, deaf, pool_of, seldom_collecting

Round = list[Played]  # one seed, in each version

WORTH_SHARING = 2.0  # seconds of play; for less, starting the workers costs more than it saves
_TRIAL = 0.2  # seconds of play here, to learn the pace
_BATCH = 0.1  # seconds of play in one errand


def play_all(versions: Sequence[Version], seeds: range, jobs: int) -> Generator[Round, None, None]:
    """In the order of the seeds, holding only a few batches at a time. Raises `BrokenExecutor` if a worker dies."""
    start = time.perf_counter()
    for done, seed in enumerate(seeds, 1):
        yield [play(version, seed) for version in versions]
        spent, rest = time.perf_counter() - start, seeds[done:]
        if jobs > 1 and spent > min(_TRIAL, WORTH_SHARING) and len(rest) * spent / done > WORTH_SHARING:
            yield from _shared(versions, rest, min(jobs, len(rest)), batch=int(_BATCH * done / spent) + 1)
            return


def _shared(versions: Sequence[Version], seeds: range, jobs: int, batch: int) -> Iterator[Round]:
    recipes = tuple(map(Recipe.of, versions))
    with TemporaryDirectory(prefix="dungeonrules-") as folder, pool_of(jobs) as pool:
        errands = (
            pool.submit(_play_batch, recipes, seeds[first : first + batch], Path(folder, str(first)))
            for first in range(0, len(seeds), batch)
        )
        with deaf():  # the first errands start the workers
            waiting = deque(islice(errands, jobs * 4))
        while waiting:
            file = waiting.popleft().result()
            waiting += islice(errands, 1)
            yield from pickle.loads(file.read_bytes())
            file.unlink()


@seldom_collecting()
def _play_batch(recipes: tuple[Recipe, ...], seeds: range, file: Path) -> Path:
    """The games go back in a file: if a worker dies halfway through a long reply, the pool waits for ever."""
    versions = [recipe.version() for recipe in recipes]
    file.write_bytes(pickle.dumps([[play(version, seed) for version in versions] for seed in seeds]))
    return file
