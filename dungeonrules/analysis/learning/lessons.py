"""Changing a brain by what happened in some games."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning import hindsight
from dungeonrules.analysis.learning.brain import WIDTH, Array, Brain
from dungeonrules.analysis.learning.games import Episode, Games, Rows
from dungeonrules.analysis.learning.network import Adam, Choices, judge, judging_slopes, rating_slopes
from dungeonrules.analysis.learning.player import GIVES_UP

MOST_FEATURES = 2_000  # of a position, and again of an option; later ones are ignored
_PASSES = 3
_AT_ONCE = 256  # decisions
_CURIOSITY = 0.02
_RARE = 4  # times as much, for a question that is seldom asked: it should get to know every class and skill
_FIRST_WEIGHTS = 0.1
_RELUCTANCE = -4.0  # to give up, at first


def _matrix(names: list[str], parts: Sequence[Rows]) -> Array:
    """A column for each name, to which it adds those that are new."""
    numbers = {name: number for number, name in enumerate(names)}
    for name in (name for part in parts for name in part.names):
        if name not in numbers and len(names) < MOST_FEATURES:
            numbers[name] = len(names)
            names.append(name)
    spare = len(names)
    columns = np.concatenate(
        [np.array([numbers.get(name, spare) for name in part.names], int)[part.features] for part in parts]
    )
    lengths = np.concatenate([part.lengths for part in parts])
    matrix = np.zeros((len(lengths), spare + 1), np.float32)
    cells = np.repeat(np.arange(len(lengths)) * (spare + 1), lengths) + columns
    np.add.at(matrix.reshape(-1), cells, np.concatenate([part.amounts for part in parts]))
    return matrix[:, :spare]


def _sizes(matrix: Array) -> Array:
    """Of each feature's numbers, where it is present."""
    squares = np.einsum("ij,ij->j", matrix, matrix) / np.maximum(1, np.count_nonzero(matrix, axis=0))
    sizes: Array = np.maximum(1, np.sqrt(squares) / 1.5, dtype=np.float32)
    return sizes[:, None]


class Learner:
    def __init__(self, brain: Brain, seed: int, can_be_won: bool) -> None:
        self.brain, self._can_be_won = brain, can_be_won
        self._chance, self._adam = np.random.default_rng(seed), Adam()
        self._wins: float | None = None  # of late

    def learn(self, errands: Sequence[Games], pace: float) -> None:
        """At a lower `pace` it changes less, and is less curious."""
        episodes = [episode for games in errands for episode in games.episodes]
        if not episodes:
            return
        weights = self.brain.weights
        positions = _matrix(self.brain.position_names, [games.positions for games in errands])
        options = _matrix(self.brain.option_names, [games.options for games in errands])
        self._grow(_sizes(positions), _sizes(options))
        # Learning is much quicker with each feature centred. Play takes them as they come.
        centre = positions.mean(0)
        positions -= centre
        self._shift(centre)

        verdicts = judge(weights, positions)[-1]
        wins = self._win_rate(episodes)
        draw = hindsight.worth_of_a_draw(wins) if self._can_be_won else 0
        surprises = hindsight.surprises(episodes, verdicts, self._score_unit(episodes), draw)
        advantages, targets = hindsight.advantages(surprises, wins), verdicts + surprises
        questions, counts, chosen, chances = zip(*(each for games in errands for each in games.answers), strict=True)
        asked = Counter(questions)
        rarity = np.clip([len(questions) / asked[question] / 10 for question in questions], 1, _RARE)
        facts = np.array(counts), np.array(chosen), np.array(chances), advantages, _CURIOSITY * pace * rarity
        self._go_over(Choices(positions, options, *facts), targets, pace)
        self._shift(-centre)

    def _go_over(self, lesson: Choices, targets: Array, pace: float) -> None:
        weights, starts = self.brain.weights, np.cumsum(lesson.counts) - lesson.counts
        for _ in range(_PASSES):
            order = self._chance.permutation(len(targets))
            for some in np.array_split(order, max(1, len(order) // _AT_ONCE)):
                counts = lesson.counts[some]
                rows = np.repeat(starts[some] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
                choices = Choices(lesson.positions[some], lesson.options[rows], *(each[some] for each in lesson[2:]))
                slopes = rating_slopes(weights, choices) | judging_slopes(weights, choices.positions, targets[some])
                self._adam.step(weights, slopes, pace)

    def _shift(self, centre: Array) -> None:
        weights = self.brain.weights
        weights["first"] += centre @ weights["position"]
        weights["judged first"] += centre @ weights["judged"]

    def _grow(self, position_sizes: Array, option_sizes: Array) -> None:
        """A row for each new feature. Those that come late start small, so as not to upset what it knows."""
        weights = self.brain.weights
        for name, sizes in (("position", position_sizes), ("judged", position_sizes), ("option", option_sizes)):
            known, width = weights[name].shape
            spread = _FIRST_WEIGHTS * (0.2 if known else 1) * (2 if name == "option" else 1)
            new = self._chance.normal(0, spread, (len(sizes) - known, width)) / sizes[known:]
            if name == "option":
                new[:, WIDTH] = [
                    _RELUCTANCE * (each == ": ".join(GIVES_UP)) for each in self.brain.option_names[known:]
                ]
            weights[name] = np.concatenate([weights[name], new], dtype=np.float32)
            old = self._adam.sizes.get(name, sizes[:0])
            self._adam.sizes[name] = np.concatenate([np.maximum(sizes[: len(old)], 0.98 * old), sizes[len(old) :]])
        self._adam.make_room(weights)

    def _score_unit(self, episodes: Sequence[Episode]) -> float:
        """The spread of final scores, of late."""
        unit = self.brain.weights["score unit"]
        spread = np.std([episode.score for episode in episodes if episode.score is not None] or [0])
        unit[0] = max(1.0, 0.9 * unit[0] + 0.1 * spread if unit[0] else spread)
        return float(unit[0])

    def _win_rate(self, episodes: Sequence[Episode]) -> float:
        wins = sum(episode.outcome == "win" for episode in episodes) / len(episodes)
        self._wins = wins if self._wins is None else 0.8 * self._wins + 0.2 * wins
        return self._wins
