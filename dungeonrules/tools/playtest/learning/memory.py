"""What has been learned of each pack, kept in the user's cache. A file that cannot be read is as good as none."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from dataclasses import asdict, astuple, dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import platformdirs

from dungeonrules import files
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.state.chance import LazyChance
from dungeonrules.tools.playtest.learning.brain import Brain
from dungeonrules.tools.playtest.learning.coaching import Stage, pooled
from dungeonrules.tools.playtest.learning.player import Player
from dungeonrules.tools.playtest.learning.rating import Rater
from dungeonrules.tools.playtest.simulation.estimates import Mean

FORMAT = 2  # of the file, and of what its features mean
_KEPT = 64  # versions of one pack
_DAMAGE = (*files.DAMAGE, OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError)


@dataclass(frozen=True)
class Learned:
    """A brain and how it came by what it knows. It can go to any process."""

    data: bytes  # the brain, as numpy's arrays, none of them pickled
    stages: tuple[Stage, ...]
    at_random: Stage  # for comparison
    had_a_start: bool  # from an earlier version of the pack
    stopped: str  # levelled, limit, asked or interrupted

    def __hash__(self) -> int:
        return hash(self.data)

    @property
    def games(self) -> int:
        return self.stages[-1].games if self.stages else 0

    def curve(self, points: int) -> list[Stage]:
        edges = sorted({len(self.stages) * point // points for point in range(points + 1)})
        return [pooled(self.stages[first:last]) for first, last in pairwise(edges)]

    @property
    def brain(self) -> Brain:
        return _brain(self.data)

    def bot_for(self, seed: int) -> Player:
        return Player(_rater(self.data), LazyChance(abs(seed) + 2**64))


def packed(brain: Brain) -> bytes:
    np.savez_compressed(stream := io.BytesIO(), **asdict(brain))
    return stream.getvalue()


def _brain(data: bytes) -> Brain:
    arrays = np.load(io.BytesIO(data))
    return Brain(
        arrays["position_names"].tolist(), arrays["option_names"].tolist(), arrays["ratings"], arrays["verdicts"]
    )


@lru_cache(maxsize=32)
def _rater(data: bytes) -> Rater:
    return Rater(_brain(data))


def _folder(pack: Pack) -> Path:
    cache = os.environ.get("DUNGEONRULES_CACHE") or platformdirs.user_cache_dir("dungeonrules", appauthor=False)
    return Path(cache, f"auto-{FORMAT}", hashlib.sha256(os.fsencode(pack.origin.pack)).hexdigest()[:16])


def file_for(pack: Pack, players: int, games: int | None) -> Path:
    return _folder(pack) / f"{pack.digest}-{players}-{'all' if games is None else games}.brain"


def files_of(pack: Pack) -> list[Path]:
    """Of every version of it, the newest first."""
    try:
        found = filter(os.path.isfile, _folder(pack).glob("*.brain"))
        return sorted(found, key=lambda file: file.stat().st_mtime_ns, reverse=True)
    except OSError:
        return []


def is_of(pack: Pack, file: Path) -> bool:
    """Of this very version."""
    return file.name.startswith(pack.digest)


def recall(file: Path) -> Learned | None:
    """Reads a line of JSON, and then the brain. None unless the checksums of both are right."""
    if not os.path.isfile(file):
        return None
    try:
        heading, _, data = file.read_bytes().partition(b"\n")
        files.unseal(facts := json.loads(heading))
        if facts["brain"] != zlib.crc32(data):
            return None
        at_random, *stages = (Stage(games, Mean(*wins), Mean(*score)) for games, wins, score in facts["stages"])
        _rater(data)
        return Learned(data, tuple(stages), at_random, facts["had_a_start"], facts["stopped"])
    except _DAMAGE:
        return None


def keep(pack: Pack, file: Path, learned: Learned) -> None:
    """Raises `OSError`."""
    stages = [(games, astuple(wins), astuple(score)) for games, wins, score in (learned.at_random, *learned.stages)]
    facts = {"format": FORMAT, "stages": stages, "had_a_start": learned.had_a_start, "stopped": learned.stopped}
    file.parent.mkdir(parents=True, exist_ok=True)
    files.replace(file, files.sealed(facts | {"brain": zlib.crc32(learned.data)}) + learned.data)
    for old in files_of(pack)[_KEPT:]:
        old.unlink(missing_ok=True)
