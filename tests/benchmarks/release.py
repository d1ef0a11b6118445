"""Today's engine against the released one, on the released packs. Each plays in a process of its own, by turns."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.figures import Figure, as_installed, duration

RELEASE = "44c8353"
ROOT = Path(__file__).parents[2]
PACKS = ROOT / "tests" / "fixtures" / "releases" / "0.1.0" / "packs"

_PLAYER = """
import sys, time
import dungeonrules
try:
    from dungeonrules.tools.playtest.simulation import SimulationConfig as Version, simulate
except ImportError:  # as released
    from dungeonrules.analysis.simulation import Version, simulate
version = Version.of(dungeonrules.load(sys.argv[1]), sys.argv[2])
for seed in sys.stdin:
    start = time.process_time()
    simulate([version], int(sys.argv[3]), int(seed))
    print(time.process_time() - start, flush=True)
"""
# A title, the pack, its bot, games a turn, turns, and how many times as fast it must be.
_GAMES = (
    ("The Gauntlet", "gauntlet", "sword", 200, 40, 2.5),
    ("Dark Valhalla", "valhalla", "veteran", 5, 40, 2.5),
    ("Labyrinth", "labyrinth", "solver", 1, 30, 3),
)
_WARM_UP = 5  # turns, in which rules are compiled


@contextmanager
def released_source() -> Iterator[Path]:
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def against_the_release() -> Iterator[Figure]:
    with released_source() as old, TemporaryDirectory() as cache:
        for title, pack, bot, games, turns, times in _GAMES:
            command = [sys.executable, "-c", _PLAYER, str(PACKS / pack), bot, str(games)]
            ours, theirs = (each / games for each in _by_turns(command, [ROOT, old], turns, as_installed(cache)))
            yield Figure(
                f"A game of {title}", duration(ours), f"{duration(theirs)} as released", ours / theirs, 1 / times
            )


def _by_turns(command: list[str], sources: list[Path], turns: int, env: dict[str, str]) -> list[float]:
    """The mean CPU seconds of a turn, for each source."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    players = [
        subprocess.Popen(command, cwd=source, env=env | {"PYTHONPATH": str(source)}, **pipes) for source in sources
    ]
    totals = [0.0] * len(players)
    for seed in range(_WARM_UP + turns):
        for index, player in enumerate(players):
            print(seed, file=player.stdin, flush=True)
            seconds = float(player.stdout.readline())
            totals[index] += seconds if seed >= _WARM_UP else 0
    for player in players:
        player.communicate()
    return [total / turns for total in totals]
