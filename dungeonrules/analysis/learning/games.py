"""An errand of practice: some games, and the decisions in them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dungeonrules.analysis.learning.brain import Array, Brain
from dungeonrules.analysis.learning.cues import PACKED, Features
from dungeonrules.analysis.learning.player import Decision, Player, Rater, score_of
from dungeonrules.analysis.simulation.playing import Played, Version, play_with
from dungeonrules.language.chance import Unopened

_MOST_OPTIONS = 4_000  # that are learned from in one errand, which bounds the memory that a lesson takes
_DECISION, _OPTION = 900, 100  # steps that take as long as weighing one up, and learning from it


class Result(NamedTuple):
    won: bool
    score: float
    actions: int  # 0, if it never finished
    work: int  # steps


class Episode(NamedTuple):
    """One seat's game."""

    scores: list[float]  # at each decision
    outcome: str
    score: float | None  # none, if the game never finished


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
    answers: list[tuple[str, int, int, float]]  # the question, how many options, which was chosen, and its chance
    positions: Rows
    options: Rows


def result_of(played: Played, decisions: Sequence[Decision] = ()) -> Result:
    work = played.work + sum(_DECISION + _OPTION * len(decision.options) for decision in decisions)
    measures = played.measures
    return Result(played.outcome == "win", measures.get("score", 0.0), int(measures.get("actions", 0)), work)


def play_games(version: Version, brain: Brain, seeds: range, whims: float = 0, length: int = 0) -> Games:
    """`whims` is the share of games in which it makes for some landmark, on the off chance."""
    rater, results, episodes, kept = Rater(brain), [], [], []
    room = _MOST_OPTIONS
    for seed in seeds:
        decisions: list[Decision] = []
        player = Player(rater, Unopened(seed + 2**64), decisions)
        if player.chance.fraction() < whims:
            player.whim_at = player.chance.below(length + 1)
        played = play_with(player, version, seed)
        results.append(result_of(played, decisions))
        for episode, own in _episodes(player, _last_of(decisions, room), played):
            room -= sum(len(decision.options) for decision in own)
            episodes.append(episode)
            kept += own
    return Games(
        results,
        episodes,
        [(each.question, len(each.options), each.chosen, each.chance) for each in kept],
        Rows.of([each.position for each in kept], rater.positions),
        Rows.of([option for each in kept for option in each.options], rater.options),
    )


def _last_of(decisions: list[Decision], room: int) -> list[Decision]:
    options = np.cumsum([len(decision.options) for decision in reversed(decisions)])
    return decisions[np.count_nonzero(options > room) :]


def _episodes(player: Player, decisions: list[Decision], played: Played) -> Iterator[tuple[Episode, list[Decision]]]:
    if (mind := player.mind) is None:
        return
    for seated in mind.world.seated:
        if own := [decision for decision in decisions if decision.seat == seated.seat]:
            is_theirs = played.seat == seated.seat
            outcome = played.outcome if is_theirs or played.outcome == "draw" else "loss"
            score = score_of(mind, seated) if not is_theirs else played.measures.get("score", 0.0)
            yield Episode([decision.score for decision in own], outcome, score if played.measures else None), own
