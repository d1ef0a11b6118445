"""Playing by a brain."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

import numpy as np

from dungeonrules.analysis.learning.bearings import Bearings
from dungeonrules.analysis.learning.brain import WIDTH, Array, Brain
from dungeonrules.analysis.learning.cues import PACKED, Cue, Features
from dungeonrules.analysis.learning.sight import Sight
from dungeonrules.engine.menus import one_by_one
from dungeonrules.engine.policies import Bot
from dungeonrules.engine.run import Choice, Offer, Offers, Run
from dungeonrules.language.chance import Chance
from dungeonrules.language.meter import Meter
from dungeonrules.language.pack import Menu, Policy
from dungeonrules.language.things import Thing
from dungeonrules.problems import NOWHERE, PackError, Position

GIVES_UP = ("option", "gives up")
_NO_LINES = Policy("auto", NOWHERE)
_READING = 3_000_000  # steps of reading the screen in one game; after that, it goes by stats alone
_MOST_NUMBERS = 21  # that it considers, of a range
_SURE = 8.0  # how much sharper its choices are when it is not practising
_MOST_KNOWN = 20_000  # features
_URGE = 300
_RECALLED = 6  # cues of an answer
_ANY: Cue = ("any", "thing")  # so that nothing is without a feature


def _in_order_of(features: Features, names: list[str], weights: Array) -> Array:
    """With a last row of nothing, for any that are met later."""
    numbers = [features.number(name) for name in names]
    ordered = np.zeros((len(features.numbers) + 1, weights.shape[1]), np.float32)
    ordered[numbers] = weights
    return ordered


class Rater:
    """A brain, ready to play. A feature that it has never met has no weight."""

    positions, options = Features(), Features()  # they last from brain to brain, since cues take time to work out

    def __init__(self, brain: Brain) -> None:
        if len(self.positions.numbers) + len(self.options.numbers) > _MOST_KNOWN:
            Rater.positions, Rater.options = Features(), Features()
        self.positions, self.options = Rater.positions, Rater.options
        self._weights = brain.weights | {
            "position": _in_order_of(self.positions, brain.position_names, brain.weights["position"]),
            "option": _in_order_of(self.options, brain.option_names, brain.weights["option"]),
        }

    def rate(self, position: bytes, options: Sequence[bytes]) -> list[float]:
        weights = self._weights
        features = np.frombuffer(position, PACKED)
        shared = features["amount"] @ weights["position"].take(features["feature"], 0, mode="clip") + weights["first"]
        features, starts = np.frombuffer(b"".join(options), PACKED), [0]
        for option in options[:-1]:
            starts.append(starts[-1] + len(option) // PACKED.itemsize)
        rows = weights["option"].take(features["feature"], 0, mode="clip")
        own = np.add.reduceat(rows * features["amount"][:, None], starts)
        middle = np.maximum(own[:, :WIDTH] + shared, 0) @ weights["middle"] + weights["second"]
        ratings: list[float] = (np.maximum(middle, 0) @ weights["rating"][:, 0] + own[:, WIDTH]).tolist()
        return ratings


class Decision(NamedTuple):
    question: str
    position: bytes
    options: Sequence[bytes]
    chosen: int
    chance: float  # that it would be chosen
    seat: int
    score: float  # so far


class Player(Bot):
    def __init__(self, rater: Rater, chance: Chance, decisions: list[Decision] | None = None) -> None:
        """With a list to keep its `decisions` in, it is practising, and tries things out."""
        super().__init__(_NO_LINES, chance)
        self._rater, self._decisions = rater, decisions
        self._last: list[Cue] = []  # of the answer before, since a question may hang on it
        self.whim_at: int | None = None  # the decision from which it makes for a landmark, until it is there
        self._whim = ""
        self._met: Counter[tuple[bytes, bytes]] = Counter()

    def _mind(self, run: Run) -> Run:
        if self.mind is None:
            mind = super()._mind(run)
            mind.meter = Meter(_READING)
            self._sight = Sight(mind)
            self._bearings = Bearings(mind, self._sight)
        return super()._mind(run)

    def action(self, run: Run, me: Thing, menu: Menu, offered: Offers) -> Offer:
        def describe(cues: list[Cue], offer: Offer) -> None:
            action, item = offer
            cues += [(menu.name, action.id), ("action", action.id), *[GIVES_UP] * action.gives_up]
            for part, text in (("label", action.label), ("about", action.about)):
                if not text.is_fixed:
                    self._sight.words(cues, f"{action.id} {part}", text.run, me, item)
            # What stands behind a label of the pack's own may be a secret.
            if action.items and not (action.label.fixed != "" and run.pack.tells_a_secret(action.items.tree)):
                self._item(cues, action.id, item)

        self._last = []
        listed = one_by_one(offered)
        return listed[self._decide(run, me, menu.name, listed, describe, [action.id for action in offered])]

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        def describe(cues: list[Cue], choice: Choice) -> None:
            if choice.label:
                cues.append(("branch", choice.id))
                self._sight.words(cues, choice.id, choice.label)
            else:
                self._item(cues, topic, choice.value)

        question = topic or choices[0].id
        return choices[self._decide(run, me, f"choose {question}", choices, describe)]

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        def describe(cues: list[Cue], number: int) -> None:
            self._item(cues, topic, number)
            cues += (topic, f"tenth {round(10 * (number - low) / (high - low))}"), (topic, "left", high - number)

        gaps = _MOST_NUMBERS - 1
        numbers = sorted({low + (high - low) * step // gaps for step in range(_MOST_NUMBERS)})
        return numbers[self._decide(run, me, f"choose {topic}", numbers, describe)]

    def _item(self, cues: list[Cue], where: str, item: Any) -> None:
        self._sight.value(cues, where, item)
        self._bearings.option(cues, item)

    def _decide(
        self,
        run: Run,
        me: Thing,
        question: str,
        options: Sequence[Any],
        describe: Callable[[list[Cue], Any], None],
        actions: Sequence[str] = (),
    ) -> int:
        if len(options) == 1:
            return 0
        mind, rater = self._mind(run), self._rater
        cues = [_ANY, ("asked", question), *(("offered", id) for id in actions), *self._sight.position(me)]
        self._bearings.position(cues, me)
        position = rater.positions.pack(cues + self._last)
        alike: dict[bytes, list[int]] = {}
        described = []
        for index, option in enumerate(options):
            describe(own := [_ANY], option)
            described.append(own)
            alike.setdefault(rater.options.pack(own), []).append(index)
        looks = list(alike)
        chosen = self._pick(mind, question, position, looks, self._urges([described[each[0]] for each in alike.values()])) if looks[1:] else 0
        index = self.chance.pick(alike[looks[chosen]])
        self._last = [cast(Cue, (f"after {where}", *what)) for where, *what in described[index][1:_RECALLED]]
        self.work = mind.meter.spent
        return index

    def _urges(self, options: list[list[Cue]]) -> list[bool] | None:
        if self.whim_at is None or len(self._decisions or ()) < self.whim_at:
            return None
        marks = self._bearings.some_way_off()
        if marks and not self._whim:
            (self._whim,) = self.chance.generator.choices(list(marks), list(marks.values()))
        if self._whim not in marks:
            self.whim_at = None
        return [("nearer", self._whim) in cues for cues in options]

    def _pick(self, mind: Run, question: str, position: bytes, options: list[bytes], urges: list[bool] | None) -> int:
        ratings = self._rater.rate(position, options)
        sharpness = 1.0
        if self._decisions is None:
            # To be in the very same position again is to be going in circles, so it loosens up.
            self._met[key := (position, b"".join(options))] += 1
            sharpness = _SURE / self._met[key]
        best = max(ratings)
        weights = [math.exp((rating - best) * sharpness) for rating in ratings]
        urged = [weight * _URGE**urge for weight, urge in zip(weights, urges, strict=True)] if urges else weights
        chosen = self.chance.generator.choices(range(len(weights)), urged)[0]
        if self._decisions is not None:
            chance, player = weights[chosen] / sum(weights), mind.world.player
            self._decisions.append(
                Decision(question, position, options, chosen, chance, player.seat, score_of(mind, player))
            )
        return chosen


def score_of(mind: Run, player: Thing) -> float:
    """A lesson is drawn from it afterwards. It has no part in a choice, since it may read a secret."""
    with suppress(PackError, OverflowError):
        return float(mind.pack.game.score.run(mind, player)) if mind.pack.game.score else 0.0
    return 0.0
