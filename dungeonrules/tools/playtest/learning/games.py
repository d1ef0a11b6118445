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
from dungeonrules.tools.playtest.learning.brain import Array, Brain
from dungeonrules.tools.playtest.learning.cues import PACKED, Features
from dungeonrules.tools.playtest.learning.pupil import Decision, Mood, Note, Pupil, Sort
from dungeonrules.tools.playtest.learning.rating import Rater
from dungeonrules.tools.playtest.simulation.playing import Played, Version, play_run

_MOST_OPTIONS = 4_000  # that are learned from in one errand, which bounds the memory that a lesson takes


class Result(NamedTuple):
    won: bool
    score: float
    actions: int  # 0, if it never finished
    work: int  # steps


class Episode(NamedTuple):
    """One seat's game."""

    notes: list[Note]
    outcome: str
    score: float


class Rows(NamedTuple):
    """The features of some positions or options, numbered in the order in which they come."""

    names: list[str]
    features: Array
    amounts: Array
    lengths: Array

    @staticmethod
    def of(rows: Sequence[bytes], features: Features) -> "Rows":
        packed = np.frombuffer(b"".join(rows), PACKED)
        used, firsts, places = np.unique(packed["feature"], return_index=True, return_inverse=True)
        order, names = np.argsort(firsts), list(features.numbers)
        lengths = np.array([len(row) // PACKED.itemsize for row in rows], int)
        numbers = np.argsort(order).astype(np.int32)[places]
        return Rows([names[number] for number in used[order]], numbers, packed["amount"].copy(), lengths)


class Games(NamedTuple):
    results: list[Result]
    episodes: list[Episode]
    offered: Counter[Sort]
    sorts: int  # of option: the sum of how many each game had
    positions: Rows
    departures: Rows  # how the option that was taken differs from the average of those that might have been


def result_of(played: Played, decisions: Sequence[Decision] = ()) -> Result:
    work = played.work + sum(costs.AUTO_DECISION + costs.AUTO_OPTION * len(decision.options) for decision in decisions)
    measures = played.measures
    return Result(played.outcome == "win", measures.get("score", 0.0), int(measures.get("actions", 0)), work)


class _Refunds:
    """An overseer. A map's flat charge is often several times its cost, and would cut the practice short."""

    steps = 0

    def admit(self, runtime: Runtime, entry: Entry, is_named: bool) -> Entry:
        return entry

    def turned_to(self, page: Page) -> None:
        pass

    def built(self, overcharged: int) -> None:
        self.steps += overcharged


def _play(pupil: Pupil, version: Version, seed: int) -> Played:
    runtime, refunds = new_runtime(version.pack, seed), _Refunds()
    runtime.chooser, runtime.observer = pupil, refunds
    played = play_run(runtime, version, seed)
    played.work -= refunds.steps
    return played


def play_games(version: Version, brain: Brain, seeds: range, mood: Mood) -> Games:
    offered: Counter[Sort] = Counter()
    rater, results, episodes, kept = Rater(brain), [], [], []
    room, sorts = _MOST_OPTIONS, 0
    for seed in seeds:
        pupil = Pupil(rater, LazyChance(seed + 2**64), mood)
        played = _play(pupil, version, seed)
        offered += pupil.offered
        sorts += len(pupil.offered)
        results.append(result_of(played, pupil.decisions))
        for episode, own in _episodes(pupil, _last_of(pupil.decisions, room), played):
            room -= sum(len(decision.options) for decision in own)
            episodes.append(episode)
            kept += own
    positions = Rows.of([decision.position for decision in kept], rater.positions)
    return Games(results, episodes, offered, sorts, positions, _departures(kept, rater.options))


def _departures(decisions: list[Decision], features: Features) -> Rows:
    options = Rows.of([option for decision in decisions for option in decision.options], features)
    weights = np.repeat([each for decision in decisions for each in decision.departures], options.lengths)
    lengths = np.array([sum(map(len, decision.options)) // PACKED.itemsize for decision in decisions], int)
    return options._replace(amounts=options.amounts * weights, lengths=lengths)


def _last_of(decisions: list[Decision], room: int) -> list[Decision]:
    options = np.cumsum([len(decision.options) for decision in reversed(decisions)])
    return decisions[np.count_nonzero(options > room) :]


def _episodes(pupil: Pupil, decisions: list[Decision], played: Played) -> Iterator[tuple[Episode, list[Decision]]]:
    if (mind := pupil.mind) is None:
        return
    for seated in mind.world.seated:
        if own := [decision for decision in decisions if decision.seat == seated.seat]:
            outcome = "loss" if played.outcome == "win" and played.seat != seated.seat else played.outcome
            yield Episode([each.note for each in own], outcome, pupil.score(seated)), own
