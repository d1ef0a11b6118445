"""`auto` as it practises: it tries things out, and keeps a note of each decision."""

import math
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from dungeonrules.analysis.learning.cues import Cue
from dungeonrules.analysis.learning.player import GIVES_UP, Described, Player
from dungeonrules.analysis.learning.rating import Rater
from dungeonrules.language.chance import Chance
from dungeonrules.language.things import Thing
from dungeonrules.problems import PackError

Sort = tuple[Cue, ...]  # of option: its action, and the name of its item

_URGE = 6  # times as likely as all the rest, for a step that suits a whim
_OPEN_MIND = 0.01  # the share of all choices that are made at random
_HUGE = 1e15


class Mood(NamedTuple):
    """How much it tries out."""

    curiosity: float  # how often in a game it picks at random, when some one sort of option is on offer
    usually_offered: dict[Sort, float]  # times in a game, where that is more than once
    whims: float  # the share of games in which it makes for some landmark: steps at random would never get there
    length: int  # of a usual game, in decisions


class Decision(NamedTuple):
    position: bytes
    options: list[bytes]
    departures: list[float]  # for each option: whether it was taken, less its chance
    seat: int
    score: float  # so far
    gap: float  # of the option that was taken, below the best
    is_repeat: bool


class Pupil(Player):
    def __init__(self, rater: Rater, chance: Chance, mood: Mood) -> None:
        super().__init__(rater, chance)
        self.decisions: list[Decision] = []
        self.offered: Counter[Sort] = Counter()
        self._mood, self._whim = mood, ""
        self._whim_at = chance.below(mood.length + 1) if chance.fraction() < mood.whims else None

    def _pick(self, position: bytes, looks: list[bytes], options: list[Described]) -> int:
        assert self.mind
        gaps = self._gaps(position, looks)
        weights = [math.exp(-gap) for gap in gaps]
        total, whim = sum(weights), self._present_whim()
        suits = [("nearer", whim) in cues for cues, _ in options] if whim else []
        for index, (cues, _) in enumerate(options):
            weights[index] = weights[index] / total + self._curiosity(cues) / len(options)
            if suits and suits[index]:
                weights[index] += _URGE / sum(suits)
        chosen, player, total = self._draw(weights), self.mind.world.player, sum(weights)
        departures = [(index == chosen) - weight / total for index, weight in enumerate(weights)]
        is_repeat = self._times_met(position, looks) > 2 or self._bearings.is_going_in_circles
        facts = player.seat, self.score(player), gaps[chosen], is_repeat
        self.decisions.append(Decision(position, looks, departures, *facts))
        return chosen

    def _curiosity(self, cues: list[Cue]) -> float:
        """Greatest for what is seldom on offer, such as a class or a purchase."""
        self.offered[sort := tuple(cue[:2] for cue in cues[:3])] += 1
        often = max(self.offered[sort], self._mood.usually_offered.get(sort, 1))
        return _OPEN_MIND + (GIVES_UP not in cues) * self._mood.curiosity / often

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
