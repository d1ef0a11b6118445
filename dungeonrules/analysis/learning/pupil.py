"""`auto` as it practises: it tries things out, and keeps a note of each decision."""

from contextlib import suppress
from typing import NamedTuple

from dungeonrules.analysis.learning.player import Described, Player
from dungeonrules.analysis.learning.rating import Rater
from dungeonrules.language.chance import Chance
from dungeonrules.language.things import Thing
from dungeonrules.problems import PackError

_URGE = 300  # times as likely, for a step that suits a whim
_HUGE = 1e15


class Decision(NamedTuple):
    question: str
    position: bytes
    options: list[bytes]
    chosen: int
    chance: float  # that the brain gave it
    seat: int
    score: float  # so far
    is_repeat: bool


class Pupil(Player):
    def __init__(self, rater: Rater, chance: Chance, whim_at: int | None) -> None:
        """From the decision `whim_at`, it makes for some landmark. Single steps at random would never get there."""
        super().__init__(rater, chance)
        self.decisions: list[Decision] = []
        self._whim_at, self._whim = whim_at, ""

    def _pick(self, question: str, position: bytes, looks: list[bytes], options: list[Described]) -> int:
        assert self.mind
        urged = weights = self._weights(position, looks, sharpness=1)
        if whim := self._present_whim():
            urged = [
                weight * _URGE ** (("nearer", whim) in cues) for weight, (cues, _) in zip(weights, options, strict=True)
            ]
        chosen, player = self._draw(urged), self.mind.world.player
        chance = max(weights[chosen] / sum(weights), 1e-6)
        facts = player.seat, self.score(player), self._times_met(position, looks) > 1
        self.decisions.append(Decision(question, position, looks, chosen, chance, *facts))
        return chosen

    def _present_whim(self) -> str:
        if self._whim_at is None or len(self.decisions) < self._whim_at:
            return ""
        marks = self._bearings.some_way_off()
        if marks and not self._whim:
            self._whim = list(marks)[self._draw(list(marks.values()))]
        if self._whim not in marks:
            self._whim_at = None
        return self._whim

    def score(self, player: Thing) -> float:
        """A lesson is drawn from it afterwards. It has no part in a choice, since it may read a secret."""
        assert self.mind
        score = self.mind.pack.game.score
        with suppress(PackError):
            return float(max(-_HUGE, min(_HUGE, score.run(self.mind, player)))) if score else 0.0
        return 0.0
