"""The leaderboard: a line for each finished game. `docs/saves.md` gives the format."""

import json
import re
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path

from dungeonrules import files
from dungeonrules.session.saving import saves

_OUTCOMES = ("win", "draw", "loss")


@dataclass(frozen=True)
class Score:
    id: str  # of the game
    date: str
    pack: str
    title: str
    variants: list[str]
    settings: list[str]
    digest: str
    seed: int
    players: int
    name: str
    outcome: str
    score: str | None  # exact: "12" or "7/2"
    turns: int
    marks: list[str]

    def rank(self) -> tuple[Fraction, int, int]:
        """Lowest is best: by score, then by outcome, then the quickest win or the longest defeat."""
        return -Fraction(self.score or 0), _OUTCOMES.index(self.outcome), self.turns * (-1) ** (self.outcome != "win")


def path() -> Path:
    return saves.data_folder() / "scores.jsonl"


def record(score: Score) -> None:
    """It takes the place of an earlier ending of the same game. Recording the same one twice adds nothing."""
    path().parent.mkdir(parents=True, exist_ok=True)
    with saves.locked(path()):
        if any((each.id, each.rank(), each.marks) == (score.id, score.rank(), score.marks) for each in read()[0]):
            return
        # The line break comes first, so that a line cut short by a crash spoils no other.
        files.append(path(), b"\n" + json.dumps({"format": saves.FORMAT, **asdict(score)}).encode())


def read() -> tuple[list[Score], list[int]]:
    """Each game's last ending, best first; and the numbers of the lines that are damaged, or from a newer version."""
    scores, unread = {}, []
    lines = saves.read(path()).splitlines() if path().exists() else []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                score = _score(line)
                scores[score.id] = score
        except files.DAMAGE:
            unread.append(number)
    return sorted(scores.values(), key=Score.rank), unread


def _score(line: bytes) -> Score:
    plain = json.loads(line)
    if plain.pop("format") != saves.FORMAT:
        raise ValueError(plain)
    score = Score(**plain)
    if not re.fullmatch(r"-?\d+(/\d+)?", score.score or "0"):
        raise ValueError(plain)
    words = (score.id, score.date, score.pack, score.title, score.name, *score.variants, *score.settings, *score.marks)
    if not all(isinstance(word, str) for word in words) or not score.rank():
        raise TypeError(plain)
    return score
