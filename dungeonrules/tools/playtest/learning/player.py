"""Playing by a brain: each option is described in cues, and rated."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from dungeonrules.interpreter.engine.execution.menus import choice_options, flatten_offers
from dungeonrules.interpreter.engine.execution.policies import Bot
from dungeonrules.interpreter.engine.runtime import Choice, Offer, Offers, Runtime
from dungeonrules.interpreter.model.pack import Menu
from dungeonrules.interpreter.model.things import Policy, Thing
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import NOWHERE, Position
from dungeonrules.tools.playtest.learning.bearings import Bearings, Move
from dungeonrules.tools.playtest.learning.cues import ANY, Cue
from dungeonrules.tools.playtest.learning.foresight import foresee
from dungeonrules.tools.playtest.learning.rating import Rater
from dungeonrules.tools.playtest.learning.sight import Sight

GIVES_UP = ("option", "gives up")
_NO_LINES = Policy("auto", NOWHERE)
_READING = 3_000_000  # steps of reading the screen in one game; after that, it goes by stats alone
_MOST_NUMBERS = 21  # that it considers, of a range
_RECALLED = 6  # cues of an answer
_BAD_LUCK = 4  # times that it may meet one position, as when both sides keep missing
_SURE = 8.0  # how much sharper its choices are than in practice


class Described(NamedTuple):
    cues: list[Cue]
    item: Any = None

    @property
    def move(self) -> Move:
        return self.cues[0], self.item if isinstance(self.item, Thing) else None


class Player(Bot):
    def __init__(self, rater: Rater, chance: Chance) -> None:
        super().__init__(_NO_LINES, chance)
        self._rater = rater
        self._last: list[Cue] = []  # of the answer before, since a question may hang on it
        self._cues: list[Cue] = []  # of the position
        self._met: Counter[tuple[bytes, ...]] = Counter()

    def _mind(self, runtime: Runtime) -> Runtime:
        if self.mind is None:
            mind = super()._mind(runtime)
            mind.fuel = Fuel(_READING)
            self._sight = Sight(mind)
            self._bearings = Bearings(mind, self._sight)
        return super()._mind(runtime)

    def action(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer:
        self._mind(runtime)
        self._last, listed, options = [], flatten_offers(offered), []
        for action, item in listed:
            cues: list[Cue] = [(menu.name, action.id), ("action", action.id)]
            # What stands behind a label of the pack's own may be a secret.
            if not action.items or (action.label.constant != "" and runtime.pack.reveals_secret(action.items.tree)):
                options.append(Described(cues))
            else:
                self._sight.value(cues, action.id, item)
                options.append(Described(cues, item))
            for part, text in (("label", action.label), ("about", action.about)):
                if not text.is_constant:
                    self._sight.words(cues, f"{action.id} {part}", text.run, me, item)
            if action.gives_up:
                cues.append(GIVES_UP)
        if listed[1:]:
            foresee(
                self._mind(runtime),
                me,
                menu,
                [(offer[0], each.cues) for offer, each in zip(listed, options, strict=True)],
            )
        chosen = listed[self._decide(runtime, me, menu.name, options, [("offered", action.id) for action in offered])]
        if runtime.narrator.narrating:
            self.tell_action(runtime, me, menu, offered, chosen)
        return chosen

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        self._mind(runtime)
        options = [Described([], None if choice.label else choice.value) for choice in choices]
        for choice, (cues, _) in zip(choices, options, strict=True):
            if choice.label:
                cues.append(("branch", choice.id))
                self._sight.words(cues, choice.id, choice.label)
            else:
                self._sight.value(cues, topic, choice.value)
        index = self._decide(runtime, me, f"choose {topic or choices[0].id}", options)
        if runtime.narrator.narrating:
            runtime.narrator.tell("answer", choice_options(runtime, choices, at)[index].label, at)
        return choices[index]

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        self._mind(runtime)
        numbers = sorted({low + (high - low) * step // (_MOST_NUMBERS - 1) for step in range(_MOST_NUMBERS)})
        options = [Described([]) for _ in numbers]
        for number, (cues, _) in zip(numbers, options, strict=True):
            self._sight.value(cues, topic, number)
            cues += (topic, f"tenth {10 * (number - low) // max(1, high - low)}"), (topic, "left", high - number)
        number = numbers[self._decide(runtime, me, f"choose {topic}", options)]
        runtime.narrator.tell("answer", str(number), at)
        return number

    def _decide(
        self, runtime: Runtime, me: Thing, question: str, options: list[Described], more: Sequence[Cue] = ()
    ) -> int:
        sizes = [min(len(option.cues), _RECALLED) for option in options]
        index = self._weigh(me, question, options, more) if options[1:] else 0
        self._last = [cast(Cue, (f"after {where}", *what)) for where, *what in options[index].cues[: sizes[index]]]
        self.work = self._mind(runtime).fuel.spent
        return index

    def _weigh(self, me: Thing, question: str, options: list[Described], more: Sequence[Cue]) -> int:
        """Of options that look alike, it takes any: their order may be a secret."""
        cues = [ANY, ("asked", question), *more, *self._last, *self._sight.position(me)]
        self._bearings.position(cues, me)
        self._cues = cues
        position, alike = self._rater.positions.pack(cues), dict[bytes, list[int]]()
        for index, (own, item) in enumerate(options):
            own.append(ANY)
            self._bearings.option(own, item)
            alike.setdefault(self._rater.options.pack(own), []).append(index)
        groups = list(alike.values())
        group = self._pick(position, list(alike), [options[each[0]] for each in groups]) if groups[1:] else 0
        chosen = self.chance.pick(groups[group])
        self._bearings.taking = options[chosen].move
        return chosen

    def _pick(self, position: bytes, looks: list[bytes], options: list[Described]) -> int:
        # To be in the very same position again is to be going in circles, so it loosens up.
        circles = max(0, self._times_met(position, looks) - _BAD_LUCK)
        sharpness = _SURE / (1 + circles) ** 2
        gaps = self._gaps(position, looks, options)
        gaps = [gap + self._bearings.boredom(option.move) for gap, option in zip(gaps, options, strict=True)]
        least = min(gaps)
        return self._draw([math.exp((least - gap) * sharpness) for gap in gaps])

    def _times_met(self, position: bytes, looks: list[bytes]) -> int:
        self._met[key := (position, *looks)] += 1
        return self._met[key]

    def _gaps(self, position: bytes, looks: list[bytes], options: list[Described]) -> list[float]:
        """How far each is rated below the best. Whatever it has learned, it tires of a place in the end."""
        ratings = self._rater.rate(position, looks)
        for index, option in enumerate(options):
            ratings[index] -= self._bearings.weariness(option.move)
        best = max(ratings)
        return [best - rating for rating in ratings]

    def _draw(self, weights: list[float]) -> int:
        return self.chance.generator.choices(range(len(weights)), weights)[0]
