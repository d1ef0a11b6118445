"""The bot that plays by learned weights: it describes each option in facts, and samples one from the policy."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from dungeonrules.interpreter.engine.execution.menus import choice_options, flatten_offers
from dungeonrules.interpreter.engine.execution.policies import RANDOM_POLICY, Bot
from dungeonrules.interpreter.engine.runtime import Choice, Offer, Offers, Runtime
from dungeonrules.interpreter.model.pack import Menu
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import Position
from dungeonrules.tools.playtest.learning.map_features import MapFeatures, Move
from dungeonrules.tools.playtest.learning.observation import Observation, add_look_ahead, comparisons, is_small
from dungeonrules.tools.playtest.learning.policy import BIAS, Fact, LinearPolicy

GIVES_UP = ("option", "gives up")
_OBSERVATION_FUEL = 3_000_000  # for reading the screen in one game; after that, the agent goes by stats alone
_MAX_NUMBERS = 21  # that are considered, of a range
_REMEMBERED_FACTS = 6  # of an answer
_MAX_REPEATS = 4  # visits to one state that may be only bad luck, as when both sides keep missing
_SHARPNESS = 8.0  # logits are multiplied by this, except in practice


class Candidate(NamedTuple):
    """An option, as the agent sees it."""

    facts: list[Fact]
    item: Any
    size: int  # how many of the first facts say what it is, as against what it would do

    @property
    def move(self) -> Move:
        return self.facts[0], self.item if isinstance(self.item, Thing) else None


class Agent(Bot):
    def __init__(self, policy: LinearPolicy, chance: Chance) -> None:
        super().__init__(RANDOM_POLICY, chance)
        self._policy = policy
        self._answers: dict[str, list[Fact]] = {}  # the last to each question of this action
        self._facts: list[Fact] = []  # of the state
        self._visits: Counter[tuple[bytes, ...]] = Counter()

    def _thinking_runtime(self, runtime: Runtime) -> Runtime:
        if self.own_runtime is None:
            own_runtime = super()._thinking_runtime(runtime)
            own_runtime.fuel = Fuel(_OBSERVATION_FUEL)
            self._observation = Observation(own_runtime)
            self._map_features = MapFeatures(own_runtime, self._observation)
        return super()._thinking_runtime(runtime)

    def action(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer:
        own_runtime = self._thinking_runtime(runtime)
        self._answers = {}
        listed = flatten_offers(offered)
        options = []
        for action, item in listed:
            facts: list[Fact] = [(menu.name, action.id)]
            if action.items and not action.is_secret:
                self._observation.add_item(facts, action.id, item)
            options.append(Candidate(facts, None if action.is_secret else item, len(facts)))
            facts.append(("action", action.id))
            for part, text in (("label", action.label), ("about", action.about)):
                if not text.is_constant:
                    self._observation.add_text(facts, f"{action.id} {part}", text.run, me, item)
            if action.gives_up:
                facts.append(GIVES_UP)
        more: list[Fact] = [("offered", action.id) for action in offered]
        if len(listed) > 1 and is_small(runtime.pack):
            add_look_ahead(own_runtime, me, menu, list(zip(listed, (each.facts for each in options), strict=True)))
            if not menu.prompt.is_constant:
                self._observation.add_text(more, "prompt", menu.prompt.run, me)
        chosen = listed[self._decide(runtime, me, menu.name, options, more)]
        if runtime.narrator.narrating:
            self.tell_action(runtime, me, menu, offered, chosen)
        return chosen

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        self._thinking_runtime(runtime)
        options = []
        for choice in choices:
            facts: list[Fact] = []
            if choice.label:
                facts.append(("branch", choice.id))
                self._observation.add_text(facts, choice.id, choice.label)
                facts[1:] = [fact for fact in facts[1:] if fact[1] not in choice.id]
            else:
                self._observation.add_item(facts, topic, choice.value)
            options.append(Candidate(facts, None if choice.label else choice.value, len(facts)))
        index = self._decide(runtime, me, f"choose {topic or choices[0].id}", options)
        if runtime.narrator.narrating:
            runtime.narrator.tell("answer", choice_options(runtime, choices, at)[index].label, at)
        return choices[index]

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        self._thinking_runtime(runtime)
        numbers = sorted({low + (high - low) * step // (_MAX_NUMBERS - 1) for step in range(_MAX_NUMBERS)})
        options = [Candidate([], None, 2) for _ in numbers]
        for number, (facts, *_) in zip(numbers, options, strict=True):
            self._observation.add_item(facts, topic, number)
            facts += (topic, f"tenth {10 * (number - low) // max(1, high - low)}"), (topic, "left", high - number)
        number = numbers[self._decide(runtime, me, f"choose {topic}", options)]
        runtime.narrator.tell("answer", str(number), at)
        return number

    def _decide(
        self, runtime: Runtime, me: Thing, question: str, options: list[Candidate], more: Sequence[Fact] = ()
    ) -> int:
        """Return the index of the option to take, and remember it for the next question."""
        self._answers.pop(question, None)
        index = self._choose(me, runtime.told, options, [("asked", question), *more]) if len(options) > 1 else 0
        facts, _, size = options[index]
        self._answers[question] = [fact for fact in facts[:size] if not fact[0].endswith(" about")][:_REMEMBERED_FACTS]
        self.work = self._thinking_runtime(runtime).fuel.spent
        return index

    def _choose(self, me: Thing, told: dict[str, Any], options: list[Candidate], more: list[Fact]) -> int:
        """Return the index of one of several options. Of those that look alike, take any: their order may be secret."""
        observation = self._observation
        facts = [cast(Fact, (f"after {where}", *what)) for each in self._answers.values() for where, *what in each]
        observation.add_state(facts, me)
        for source, value in told.items() if observation.is_detailed else ():
            observation.add_item(facts, f"told {source}", value)
        self._map_features.add_state(more, me)
        self._facts = [BIAS, *facts, *more, *observation.summaries]
        state = self._policy.states.pack(self._facts)
        alike: dict[bytes, list[int]] = {}
        for index, (own, item, size) in enumerate(options):
            if observation.is_detailed and size > 1:
                own += comparisons(own[:size], facts)
            own.append(BIAS)
            self._map_features.add_option(own, item)
            alike.setdefault(self._policy.options.pack(own), []).append(index)
        groups = list(alike.values())
        self._visits[state, *alike] += 1
        group = self._sample(state, list(alike), [options[each[0]] for each in groups]) if len(groups) > 1 else 0
        chosen = self.chance.pick(groups[group])
        self._map_features.last_move = options[chosen].move
        return chosen

    def _sample(self, state: bytes, encoded: list[bytes], options: list[Candidate]) -> int:
        """Return the index of one of several distinct options, nearly always the best."""
        # Meeting the very same state again means going in circles, so the choice grows more random.
        repeats = max(0, self._visits[state, *encoded] - _MAX_REPEATS)
        sharpness = _SHARPNESS / (1 + repeats) ** 2
        gaps = self._logit_gaps(state, encoded, options)
        gaps = [gap + self._map_features.repeat_penalty(option.move) for gap, option in zip(gaps, options, strict=True)]
        least = min(gaps)
        return self._draw([math.exp((least - gap) * sharpness) for gap in gaps])

    def _logit_gaps(self, state: bytes, encoded: list[bytes], options: list[Candidate]) -> list[float]:
        """Return how far each option's logit is below the best, after the penalty for revisiting a place."""
        rated = zip(self._policy.logits(state, encoded), options, strict=True)
        logits = [logit - self._map_features.revisit_penalty(option.move) for logit, option in rated]
        best = max(logits)
        return [best - logit for logit in logits]

    def _draw(self, weights: list[float]) -> int:
        return self.chance.generator.choices(range(len(weights)), weights)[0]
