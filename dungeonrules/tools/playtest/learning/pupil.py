"""`auto` as it practises: it tries things out, and keeps a note of each decision."""

import math
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.problems import PackError
from dungeonrules.tools.playtest.learning.cues import Cue
from dungeonrules.tools.playtest.learning.player import GIVES_UP, Described, Player
from dungeonrules.tools.playtest.learning.rating import Rater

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


class Note(NamedTuple):
    score: float  # so far
    gap: float  # how far the option that was taken is rated below the best; less, among many, of which most are bad
    earnest: float  # 1 if it was meant; near 0 if it was only tried, and so says nothing of the position's worth
    is_repeat: bool


class Decision(NamedTuple):
    position: bytes
    options: list[bytes]
    departures: list[float]  # for each option: whether it was taken, less its chance
    seat: int
    note: Note


class Pupil(Player):
    def __init__(self, rater: Rater, chance: Chance, mood: Mood) -> None:
        super().__init__(rater, chance)
        self.decisions: list[Decision] = []
        self.offered: Counter[Sort] = Counter()
        self._last_offered: dict[tuple[bytes, ...], tuple[int, list[Cue]]] = {}  # when, and in what position
        self._mood, self._whim = mood, ""
        self._whim_at = chance.below(mood.length + 1) if chance.random() < mood.whims else None

    def _pick(self, position: bytes, looks: list[bytes], options: list[Described]) -> int:
        assert self.mind
        gaps = self._gaps(position, looks, options)
        meant = self._meant(gaps, options)
        weights = [each + self._curiosity(cues) / len(options) for each, (cues, _) in zip(meant, options, strict=True)]
        chosen, player, total = self._draw(weights), self.mind.world.player, sum(weights)
        departures = [(index == chosen) - weight / total for index, weight in enumerate(weights)]
        is_repeat = self._times_met(position, looks) > 2 or self._bearings.is_going_in_circles
        is_repeat |= self._is_dithering(looks)
        gap = gaps[chosen] - math.log(len(options) - 1)
        note = Note(self.score(player), gap, min(1, meant[chosen] * total / weights[chosen]), is_repeat)
        self.decisions.append(Decision(position, looks, departures, player.seat, note))
        return chosen

    def _is_dithering(self, looks: list[bytes]) -> bool:
        """It did something and undid it, and all that has changed is one number, such as a clock."""
        key, now = tuple(looks), len(self.decisions)
        then, cues = self._last_offered.get(key, (now, []))
        self._last_offered[key] = now, self._cues
        return now - then > 1 and len(cues) == len(self._cues) and len(set(self._cues).difference(cues)) <= 1

    def _meant(self, gaps: list[float], options: list[Described]) -> list[float]:
        """The chance of each, but for curiosity."""
        weights = [math.exp(-gap) for gap in gaps]
        if whim := self._present_whim():
            suits = [("nearer", whim) in cues for cues, _ in options]
            urge = _URGE * sum(weights) / max(1, sum(suits))
            weights = [weight + urge * each for weight, each in zip(weights, suits, strict=True)]
        total = sum(weights)
        return [weight / total for weight in weights]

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
        elif self._whim and self._whim not in marks:
            self._whim_at = None
        return self._whim

    def score(self, player: Thing) -> float:
        """A lesson is drawn from it afterwards. It has no part in a choice, since it may read a secret."""
        assert self.mind
        score = self.mind.pack.game.score
        with suppress(PackError):
            return float(max(-_HUGE, min(_HUGE, score.run(self.mind, player)))) if score else 0.0
        return 0.0
