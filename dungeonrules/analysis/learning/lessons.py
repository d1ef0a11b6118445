"""Changing a brain by what happened in some games."""

from collections import Counter, deque
from collections.abc import Sequence

import numpy as np

from dungeonrules.analysis.learning.brain import WIDTH, Array, Brain
from dungeonrules.analysis.learning.games import Episode, Games, Rows
from dungeonrules.analysis.learning.hindsight import Aims, surprises
from dungeonrules.analysis.learning.network import Adam, Choices, judge, judging_slopes, rate, rating_slopes
from dungeonrules.analysis.learning.player import GIVES_UP

MOST_FEATURES = 2_000  # of a position, and again of an option; later ones are ignored
_PASSES = 2
_AT_ONCE = 128  # decisions
_CURIOSITY = 0.01
_RARE = 4  # times as much, for a question that is seldom asked: it should get to know every class and skill
_BLAME = 0.7
_TRACE = 0.85
_REVIEWS = 4
_KEPT = 60
_JUDGING = 1.0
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
        self.brain, self._aims = brain, Aims(can_be_won, float(brain.weights["score unit"][0]))
        self._chance, self._adam = np.random.default_rng(seed), Adam()
        self._past: deque[tuple[list[Episode], list[Rows]]] = deque(maxlen=_KEPT)
        self._centre: Array = np.zeros(0, np.float32)

    def learn(self, errands: Sequence[Games], pace: float) -> None:
        """At a lower `pace` it changes less, and is less curious."""
        episodes = [episode for games in errands for episode in games.episodes]
        if not episodes:
            return
        weights, rows = self.brain.weights, [games.positions for games in errands]
        positions = _matrix(self.brain.position_names, rows)
        options = _matrix(self.brain.option_names, [games.options for games in errands])
        self._grow(_sizes(positions), _sizes(options))
        self._aims.note(episodes)
        weights["score unit"][0] = self._aims.unit
        # Learning is much quicker with each feature centred. Play takes them as they come.
        centre = positions.mean(0)
        positions -= centre
        self._shift(centre)

        errors = self._aims.errors(episodes, judge(weights, positions)[-1])
        advantages = self._aims.advantages(surprises(episodes, errors, _BLAME))
        questions, counts, chosen, chances = zip(*(each for games in errands for each in games.answers), strict=True)
        asked = Counter(questions)
        rarity = np.clip([len(questions) / asked[question] / 10 for question in questions], 1, _RARE)
        sizes, picks = np.array(counts), np.array(chosen)
        now = np.exp(rate(weights, positions, options, sizes)[-1][np.cumsum(sizes) - sizes + picks]) + 1e-6
        advantages *= np.minimum(now / chances, 2)  # the games were played a lesson ago
        self._go_over(Choices(positions, options, sizes, picks, now, advantages, _CURIOSITY * pace * rarity), pace)

        self._past.append((episodes, rows))
        self._review(episodes, positions, pace)
        for _ in range(_REVIEWS):
            episodes, rows = self._past[self._chance.integers(max(0, len(self._past) - self._reach()), len(self._past))]
            self._review(episodes, _matrix(self.brain.position_names, rows) - centre, pace)
        self._shift(-centre)

    def _reach(self) -> int:
        return max(3, len(self._past) // 2)

    def _batches(self, count: int) -> list[Array]:
        return np.array_split(self._chance.permutation(count), max(1, count // _AT_ONCE))

    def _review(self, episodes: Sequence[Episode], positions: Array, pace: float) -> None:
        weights = self.brain.weights
        verdicts = judge(weights, positions)[-1]
        targets = verdicts + surprises(episodes, self._aims.errors(episodes, verdicts), _TRACE)
        for some in self._batches(len(targets)):
            self._adam.step(weights, judging_slopes(weights, positions[some], targets[some]), _JUDGING * pace)

    def _go_over(self, lesson: Choices, pace: float) -> None:
        weights, starts = self.brain.weights, np.cumsum(lesson.counts) - lesson.counts
        for _ in range(_PASSES):
            for some in self._batches(len(starts)):
                counts = lesson.counts[some]
                rows = np.repeat(starts[some] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
                choices = Choices(lesson.positions[some], lesson.options[rows], *(each[some] for each in lesson[2:]))
                self._adam.step(weights, rating_slopes(weights, choices), pace)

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
