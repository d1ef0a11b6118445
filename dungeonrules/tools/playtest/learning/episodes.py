"""Games of practice: the agent explores, and its decisions are recorded for the learner."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from dungeonrules import costs
from dungeonrules.interpreter.engine.runtime import Observer
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.state.chance import Chance, LazyChance
from dungeonrules.problems import PackError
from dungeonrules.tools.playtest.learning.agent import GIVES_UP, Agent, Candidate
from dungeonrules.tools.playtest.learning.observation import visible_numbers
from dungeonrules.tools.playtest.learning.policy import PACKED, Array, Fact, FeatureEncoder, LinearPolicy, Weights
from dungeonrules.tools.playtest.simulation.games import GameSummary, SimulationConfig, play_game

OptionType = tuple[Fact, ...]  # an option's first two facts, such as its action and the name of its item

# The critic alone is told the totals of the items picked so far. Without them, a hard card that is put off looks like
# one that is gone. The policy does without, since a hint in the middle of a game has no such memory.
TOTALS = "so far"
_EPSILON = 0.01  # the share of all choices that are made at random
_SUBGOAL_ODDS = 6  # a move towards the subgoal is so many times as likely as all the rest
_MAX_SCORE = 1e15
_MAX_OPTIONS = 4_000  # that are learned from in one batch, which bounds the memory that an update takes


class Exploration(NamedTuple):
    """How much the agent tries out."""

    rate: float  # how often in a game it picks at random, for each type of option on offer
    usually_offered: dict[OptionType, float]  # times in a game, where that is more than once
    subgoal_share: float  # of games in which it makes for a landmark, which random moves would never reach
    game_length: int  # of a usual game, in decisions
    must_survive: bool  # with nothing better to go by, the score is how many different sheets it has had


class Timestep(NamedTuple):
    score: float  # so far
    gap: float  # how far the chosen option's logit is below the best; reduced among many options, as most are bad
    on_policy: float  # 1 if the choice was intended; near 0 if it was exploration, which says nothing of the state
    is_repeat: bool


class Decision(NamedTuple):
    state: bytes
    options: list[bytes]
    gradients: list[float]  # of the choice's log-probability, by each option's logit: 1 if taken, less its chance
    seat: int
    timestep: Timestep


class TrainingAgent(Agent):
    """An agent that explores, and records each decision."""

    def __init__(self, policy: LinearPolicy, chance: Chance, exploration: Exploration) -> None:
        super().__init__(policy, chance)
        self.decisions: list[Decision] = []
        self.offered: Counter[OptionType] = Counter()
        self._last_offered: dict[tuple[bytes, ...], tuple[int, list[Fact]]] = {}  # when, and in what state
        self._exploration = exploration
        self._subgoal = ""
        self._totals: dict[str, float] = defaultdict(float)
        self._sheets: set[tuple[object, ...]] = set()
        has_subgoal = chance.random() < exploration.subgoal_share
        self._subgoal_start = chance.below(exploration.game_length + 1) if has_subgoal else None

    def _sample(self, state: bytes, encoded: list[bytes], options: list[Candidate]) -> int:
        assert self.own_runtime
        gaps = self._logit_gaps(state, encoded, options)
        intended = self._intended_chances(gaps, options)
        weights = [
            each + self._exploration_bonus(facts) / len(options)
            for each, (facts, *_) in zip(intended, options, strict=True)
        ]
        chosen = self._draw(weights)
        total = sum(weights)
        gradients = [(index == chosen) - weight / total for index, weight in enumerate(weights)]
        is_repeat = self._visits[state, *encoded] > 2 or self._map_features.is_going_in_circles
        is_repeat |= self._has_undone_move(encoded)
        gap = gaps[chosen] - math.log(len(options) - 1)
        player = self.own_runtime.world.player
        timestep = Timestep(self.score(player), gap, min(1, intended[chosen] * total / weights[chosen]), is_repeat)
        totals = self._policy.states.pack((TOTALS, name, total) for name, total in self._totals.items())
        self.decisions.append(Decision(state + totals, encoded, gradients, player.seat, timestep))
        facts, _, size = options[chosen]
        if self._observation.is_detailed and any(len(fact) == 3 for fact in facts[:size]):
            for fact in facts[:size]:
                self._totals[f"{fact[0]} {fact[1]}"] += fact[2] if len(fact) == 3 else 1
        return chosen

    def _has_undone_move(self, encoded: list[bytes]) -> bool:
        """Return whether these options were offered earlier, in a state that differed by only a clock or the like."""
        key, now = tuple(encoded), len(self.decisions)
        then, facts = self._last_offered.get(key, (now, []))
        self._last_offered[key] = now, self._facts
        return now - then > 1 and len(facts) == len(self._facts) and len(set(self._facts).difference(facts)) <= 1

    def _intended_chances(self, gaps: list[float], options: list[Candidate]) -> list[float]:
        """Return the chance of each option by the policy and the subgoal, before random exploration."""
        weights = [math.exp(-gap) for gap in gaps]
        if subgoal := self._current_subgoal():
            is_nearer = [("nearer", subgoal) in facts for facts, *_ in options]
            boost = _SUBGOAL_ODDS * sum(weights) / max(1, sum(is_nearer))
            weights = [weight + boost * each for weight, each in zip(weights, is_nearer, strict=True)]
        total = sum(weights)
        return [weight / total for weight in weights]

    def _exploration_bonus(self, facts: list[Fact]) -> float:
        """Return an option's extra weight, which is greatest for what is seldom on offer, such as a class."""
        option_type = facts[0], facts[1][:2]
        self.offered[option_type] += 1
        often = max(self.offered[option_type], self._exploration.usually_offered.get(option_type, 1))
        return _EPSILON if GIVES_UP in facts else _EPSILON + self._exploration.rate / often

    def _current_subgoal(self) -> str:
        if self._subgoal_start is None or len(self.decisions) < self._subgoal_start:
            return ""
        landmarks = self._map_features.subgoals()
        if landmarks and not self._subgoal:
            self._subgoal = list(landmarks)[self._draw(list(landmarks.values()))]
        elif self._subgoal and self._subgoal not in landmarks:
            self._subgoal_start = None
        return self._subgoal

    def score(self, player: Thing) -> float:
        """Return the player's score, for the reward. It has no part in a choice, since it may read a secret."""
        assert self.own_runtime
        if self._exploration.must_survive:
            self._sheets.add((player.holder, self.own_runtime.world.pages, *visible_numbers(player).values()))
            return len(self._sheets)
        if score := self.own_runtime.pack.game.score:
            with suppress(PackError):
                return float(max(-_MAX_SCORE, min(_MAX_SCORE, score.run(self.own_runtime, player))))
        return 0.0


class Episode(NamedTuple):
    """One seat's game."""

    timesteps: list[Timestep]
    outcome: str
    score: float


class SparseRows(NamedTuple):
    """A sparse matrix with a row for each decision. Its features are numbered in the order in which they first come."""

    names: list[str]
    features: Array
    amounts: Array
    lengths: Array

    @staticmethod
    def of(rows: Sequence[bytes], encoder: FeatureEncoder) -> "SparseRows":
        packed = np.frombuffer(b"".join(rows), PACKED)
        used, firsts, places = np.unique(packed["feature"], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        names = list(encoder.numbers)
        lengths = np.array([len(row) // PACKED.itemsize for row in rows], int)
        numbers = np.argsort(order).astype(np.int32)[places]
        return SparseRows([names[number] for number in used[order]], numbers, packed["amount"].copy(), lengths)


class Batch(NamedTuple):
    """What some games of practice have to teach."""

    results: list[GameSummary]
    episodes: list[Episode]
    offered: Counter[OptionType]
    option_types: int  # how many types each game offered, added up
    states: SparseRows
    gradients: SparseRows  # how the features of the chosen option differ from those that the policy expected


class _MapRefunds(Observer):
    """An observer that adds up what maps were overcharged. Their flat charge would cut the practice short."""

    fuel = 0

    def built(self, overcharged: int) -> None:
        self.fuel += overcharged


def play_batch(config: SimulationConfig, weights: Weights, exploration: Exploration, seeds: range) -> Batch:
    offered: Counter[OptionType] = Counter()
    policy = LinearPolicy(weights)
    results, episodes, kept = [], [], []
    options_left = _MAX_OPTIONS
    option_types = 0
    for seed in seeds:
        agent = TrainingAgent(policy, LazyChance(seed + 2**64), exploration)
        refunds = _MapRefunds()
        summary = play_game(config, seed, agent, refunds)
        thinking = sum(costs.AUTO_DECISION + costs.AUTO_OPTION * len(each.options) for each in agent.decisions)
        summary.fuel_used += thinking - refunds.fuel
        offered += agent.offered
        option_types += len(agent.offered)
        results.append(summary)
        for episode, own in _episodes(agent, summary, options_left):
            options_left -= sum(len(decision.options) for decision in own)
            episodes.append(episode)
            kept += own
    states = SparseRows.of([decision.state for decision in kept], policy.states)
    return Batch(results, episodes, offered, option_types, states, _gradient_rows(kept, policy.options))


def _gradient_rows(decisions: list[Decision], encoder: FeatureEncoder) -> SparseRows:
    options = SparseRows.of([option for decision in decisions for option in decision.options], encoder)
    weights = np.repeat([each for decision in decisions for each in decision.gradients], options.lengths)
    lengths = np.array([sum(map(len, decision.options)) // PACKED.itemsize for decision in decisions], int)
    return options._replace(amounts=options.amounts * weights, lengths=lengths)


def _episodes(agent: TrainingAgent, summary: GameSummary, max_options: int) -> Iterator[tuple[Episode, list[Decision]]]:
    """Yield the episode of each seat, with its decisions. Only the last are kept, up to `max_options` in all."""
    options = np.cumsum([len(decision.options) for decision in reversed(agent.decisions)])
    decisions = agent.decisions[np.count_nonzero(options > max_options) :]
    for seated in agent.own_runtime.world.seated if agent.own_runtime else ():
        if own := [decision for decision in decisions if decision.seat == seated.seat]:
            outcome = "loss" if summary.outcome == "win" and summary.seat != seated.seat else summary.outcome
            yield Episode([each.timestep for each in own], outcome, agent.score(seated)), own
