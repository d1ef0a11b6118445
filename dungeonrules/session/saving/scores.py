"""The leaderboard: a line for each finished game. `docs/saves.md` gives the format."""

import json
import re
from dataclasses import asdict, dataclass
from fractions import Fraction

from dungeonrules import files
from dungeonrules.session.saving.saves import can_find, read_bytes
from dungeonrules.session.saving.store import FORMAT, Store

_OUTCOMES = ("win", "draw", "loss")  # best first
NO_SCORES = "No scores yet: finish a game, and it will be here."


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
        """Return a key that sorts the best first: by score, by outcome, then the quickest win or longest defeat."""
        turns = self.turns if self.outcome == "win" else -self.turns
        return -Fraction(self.score or 0), _OUTCOMES.index(self.outcome), turns


def record(store: Store, score: Score) -> None:
    """Add a score, in place of any earlier ending of the same game. Recording the same one twice adds nothing."""
    with store.lock(store.scores_name()):
        if any((each.id, each.rank(), each.marks) == (score.id, score.rank(), score.marks) for each in read(store)[0]):
            return
        # The line break comes first, so that a line cut short by a crash spoils no other.
        store.append(store.scores_name(), b"\n" + json.dumps({"format": FORMAT, **asdict(score)}).encode())


def read(store: Store) -> tuple[list[Score], list[int]]:
    """Return each game's last ending, best first, and the numbers of the lines that cannot be read."""
    name = store.scores_name()
    scores, unread = {}, []
    for number, line in enumerate(read_bytes(store, name).splitlines() if can_find(store, name) else [], 1):
        try:
            if line.strip():
                score = _decode(line)
                scores[score.id] = score
        except files.DAMAGE:
            unread.append(number)
    return sorted(scores.values(), key=Score.rank), unread


def _decode(line: bytes) -> Score:
    fields = json.loads(line)
    if fields.pop("format") != FORMAT:
        raise ValueError(fields)
    score = Score(**fields)
    if not re.fullmatch(r"-?\d+(/\d+)?", score.score or "0"):
        raise ValueError(fields)
    words = (score.id, score.date, score.pack, score.title, score.name, *score.variants, *score.settings, *score.marks)
    if not all(isinstance(word, str) for word in words) or not score.rank():
        raise TypeError(fields)
    return score
