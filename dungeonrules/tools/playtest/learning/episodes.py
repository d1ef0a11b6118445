"""`auto` as it practises: it tries things out, and keeps a note of each decision."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from dungeonrules import costs
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.pack import Page
from dungeonrules.interpreter.model.things import Entry, Thing
from dungeonrules.interpreter.state.chance import Chance, LazyChance
from dungeonrules.problems import PackError
from dungeonrules.tools.playtest.learning.agent import GIVES_UP, Agent, Candidate
from dungeonrules.tools.playtest.learning.policy import PACKED, Array, Fact, FeatureEncoder, LinearPolicy, Weights
from dungeonrules.tools.playtest.simulation.playing import GameSummary, Version, play_game

OptionType = tuple[Fact, ...]  # of option: its action, and the name of its item

_SUBGOAL_ODDS = 6  # times as likely as all the rest, for a step that suits a whim
_EPSILON = 0.01  # the share of all choices that are made at random
_MAX_SCORE = 1e15


class Exploration(NamedTuple):
    """How much it tries out."""

    exploration_rate: float  # how often in a game it picks at random, when some one sort of option is on offer
    usually_offered: dict[OptionType, float]  # times in a game, where that is more than once
    subgoal_share: (
        float  # the share of games in which it makes for some landmark: steps at random would never get there
    )
    length: int  # of a usual game, in decisions


class Timestep(NamedTuple):
    score: float  # so far
    gap: float  # how far the option that was taken is rated below the best; less, among many, of which most are bad
    on_policy: float  # 1 if it was meant; near 0 if it was only tried, and so says nothing of the position's worth
    is_repeat: bool


class Decision(NamedTuple):
    state: bytes
    options: list[bytes]
    gradients: list[float]  # for each option: whether it was taken, less its chance
    seat: int
    timestep: Timestep


class TrainingAgent(Agent):
    def __init__(self, policy: LinearPolicy, chance: Chance, exploration: Exploration) -> None:
        super().__init__(policy, chance)
        self.decisions: list[Decision] = []
        self.offered: Counter[OptionType] = Counter()
        self._last_offered: dict[tuple[bytes, ...], tuple[int, list[Fact]]] = {}  # when, and in what position
        self._exploration, self._subgoal = exploration, ""
        self._subgoal_start = (
            chance.below(exploration.length + 1) if chance.random() < exploration.subgoal_share else None
        )

    def _sample(self, state: bytes, encoded: list[bytes], options: list[Candidate]) -> int:
        assert self.mind
        gaps = self._logit_gaps(state, encoded, options)
        intended = self._intended_chances(gaps, options)
        weights = [
            each + self._exploration_bonus(facts) / len(options)
            for each, (facts, _) in zip(intended, options, strict=True)
        ]
        chosen, player, total = self._draw(weights), self.mind.world.player, sum(weights)
        gradients = [(index == chosen) - weight / total for index, weight in enumerate(weights)]
        is_repeat = self._count_visit(state, encoded) > 2 or self._map_features.is_going_in_circles
        is_repeat |= self._has_undone_move(encoded)
        gap = gaps[chosen] - math.log(len(options) - 1)
        timestep = Timestep(self.score(player), gap, min(1, intended[chosen] * total / weights[chosen]), is_repeat)
        self.decisions.append(Decision(state, encoded, gradients, player.seat, timestep))
        return chosen

    def _has_undone_move(self, encoded: list[bytes]) -> bool:
        """It did something and undid it, and all that has changed is one number, such as a clock."""
        key, now = tuple(encoded), len(self.decisions)
        then, facts = self._last_offered.get(key, (now, []))
        self._last_offered[key] = now, self._facts
        return now - then > 1 and len(facts) == len(self._facts) and len(set(self._facts).difference(facts)) <= 1

    def _intended_chances(self, gaps: list[float], options: list[Candidate]) -> list[float]:
        """The chance of each, but for curiosity."""
        weights = [math.exp(-gap) for gap in gaps]
        if subgoal := self._current_subgoal():
            suits = [("nearer", subgoal) in facts for facts, _ in options]
            boost = _SUBGOAL_ODDS * sum(weights) / max(1, sum(suits))
            weights = [weight + boost * each for weight, each in zip(weights, suits, strict=True)]
        total = sum(weights)
        return [weight / total for weight in weights]

    def _exploration_bonus(self, facts: list[Fact]) -> float:
        """Greatest for what is seldom on offer, such as a class or a purchase."""
        self.offered[option_type := tuple(fact[:2] for fact in facts[:3])] += 1
        often = max(self.offered[option_type], self._exploration.usually_offered.get(option_type, 1))
        return _EPSILON + (GIVES_UP not in facts) * self._exploration.exploration_rate / often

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
        """A lesson is drawn from it afterwards. It has no part in a choice, since it may read a secret."""
        assert self.mind
        score = self.mind.pack.game.score
        with suppress(PackError):
            return float(max(-_MAX_SCORE, min(_MAX_SCORE, score.run(self.mind, player)))) if score else 0.0
        return 0.0


_MAX_OPTIONS = 4_000  # that are learned from in one errand, which bounds the memory that a lesson takes


class GameResult(NamedTuple):
    won: bool
    score: float
    actions: int  # 0, if it never finished
    fuel_used: int  # steps


class Episode(NamedTuple):
    """One seat's game."""

    timesteps: list[Timestep]
    outcome: str
    score: float


class SparseRows(NamedTuple):
    """The features of some positions or options, numbered in the order in which they come."""

    names: list[str]
    features: Array
    amounts: Array
    lengths: Array

    @staticmethod
    def of(rows: Sequence[bytes], features: FeatureEncoder) -> "SparseRows":
        packed = np.frombuffer(b"".join(rows), PACKED)
        used, firsts, places = np.unique(packed["feature"], return_index=True, return_inverse=True)
        order, names = np.argsort(firsts), list(features.numbers)
        lengths = np.array([len(row) // PACKED.itemsize for row in rows], int)
        numbers = np.argsort(order).astype(np.int32)[places]
        return SparseRows([names[number] for number in used[order]], numbers, packed["amount"].copy(), lengths)


class Batch(NamedTuple):
    results: list[GameResult]
    episodes: list[Episode]
    offered: Counter[OptionType]
    option_types: int  # of option: the sum of how many each game had
    states: SparseRows
    gradients: SparseRows  # how the option that was taken differs from the average of those that might have been


def result_of(played: GameSummary, decisions: Sequence[Decision] = ()) -> GameResult:
    fuel_used = played.fuel_used + sum(
        costs.AUTO_DECISION + costs.AUTO_OPTION * len(decision.options) for decision in decisions
    )
    metrics = played.metrics
    return GameResult(played.outcome == "win", metrics.get("score", 0.0), int(metrics.get("actions", 0)), fuel_used)


class _MapRefunds:
    """An overseer. A map's flat charge is often several times its cost, and would cut the practice short."""

    fuel = 0

    def admit(self, runtime: Runtime, entry: Entry, is_named: bool) -> Entry:
        return entry

    def turned_to(self, page: Page) -> None:
        pass

    def built(self, overcharged: int) -> None:
        self.fuel += overcharged


def play_batch(config: Version, weights: Weights, exploration: Exploration, seeds: range) -> Batch:
    offered: Counter[OptionType] = Counter()
    policy, results, episodes, kept = LinearPolicy(weights), [], [], []
    options_left, option_types = _MAX_OPTIONS, 0
    for seed in seeds:
        agent = TrainingAgent(policy, LazyChance(seed + 2**64), exploration)
        refunds = _MapRefunds()
        played = play_game(config, seed, agent, refunds)
        played.fuel_used -= refunds.fuel
        offered += agent.offered
        option_types += len(agent.offered)
        results.append(result_of(played, agent.decisions))
        for episode, own in _episodes(agent, _last_that_fit(agent.decisions, options_left), played):
            options_left -= sum(len(decision.options) for decision in own)
            episodes.append(episode)
            kept += own
    states = SparseRows.of([decision.state for decision in kept], policy.states)
    return Batch(results, episodes, offered, option_types, states, _gradient_rows(kept, policy.options))


def _gradient_rows(decisions: list[Decision], features: FeatureEncoder) -> SparseRows:
    options = SparseRows.of([option for decision in decisions for option in decision.options], features)
    weights = np.repeat([each for decision in decisions for each in decision.gradients], options.lengths)
    lengths = np.array([sum(map(len, decision.options)) // PACKED.itemsize for decision in decisions], int)
    return options._replace(amounts=options.amounts * weights, lengths=lengths)


def _last_that_fit(decisions: list[Decision], options_left: int) -> list[Decision]:
    options = np.cumsum([len(decision.options) for decision in reversed(decisions)])
    return decisions[np.count_nonzero(options > options_left) :]


def _episodes(
    agent: TrainingAgent, decisions: list[Decision], played: GameSummary
) -> Iterator[tuple[Episode, list[Decision]]]:
    if (mind := agent.mind) is None:
        return
    for seated in mind.world.seated:
        if own := [decision for decision in decisions if decision.seat == seated.seat]:
            outcome = "loss" if played.outcome == "win" and played.seat != seated.seat else played.outcome
            yield Episode([each.timestep for each in own], outcome, agent.score(seated)), own
