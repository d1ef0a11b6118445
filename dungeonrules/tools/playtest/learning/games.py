"""An errand of practice: some games, and the decisions in them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dungeonrules import costs
from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.pack import Page
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.interpreter.state.chance import LazyChance
from dungeonrules.tools.playtest.learning.brain import Array, Weights
from dungeonrules.tools.playtest.learning.cues import PACKED, FeatureEncoder
from dungeonrules.tools.playtest.learning.pupil import Decision, Exploration, OptionType, Timestep, TrainingAgent
from dungeonrules.tools.playtest.learning.rating import LinearPolicy
from dungeonrules.tools.playtest.simulation.playing import GameSummary, Version, play_runtime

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


def _play_with_refunds(agent: TrainingAgent, config: Version, seed: int) -> GameSummary:
    runtime, refunds = new_runtime(config.pack, seed), _MapRefunds()
    runtime.chooser, runtime.observer = agent, refunds
    played = play_runtime(runtime, config, seed)
    played.fuel_used -= refunds.fuel
    return played


def play_batch(config: Version, weights: Weights, seeds: range, exploration: Exploration) -> Batch:
    offered: Counter[OptionType] = Counter()
    policy, results, episodes, kept = LinearPolicy(weights), [], [], []
    options_left, option_types = _MAX_OPTIONS, 0
    for seed in seeds:
        agent = TrainingAgent(policy, LazyChance(seed + 2**64), exploration)
        played = _play_with_refunds(agent, config, seed)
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
