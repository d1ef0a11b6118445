"""What `auto` brings to a simulation: its weights as bytes, and its learning curve. Reading these needs no numpy."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from dungeonrules.interpreter.engine.execution.policies import Bot
from dungeonrules.tools.playtest.simulation.estimates import Mean


class Stage(NamedTuple):
    """A point on the learning curve. Its games were played before being learned from, so they are a fair test."""

    games: int  # played since the practice began
    wins: Mean
    score: Mean


def pool_stages(stages: Sequence[Stage]) -> Stage:
    """Return one stage that stands for several in a row."""
    games, wins, scores = zip(*stages, strict=True)
    return Stage(games[-1], _pool_means(wins), _pool_means(scores))


def _pool_means(means: Sequence[Mean]) -> Mean:
    count = sum(mean.count for mean in means)
    value = sum(mean.value * mean.count for mean in means) / max(1, count)
    return Mean(count, value, sum(mean.squares + mean.count * (mean.value - value) ** 2 for mean in means))


def is_better(one: Stage, other: Stage, errors: float) -> bool:
    """Return whether `one` leads by over so many standard errors: in wins, or in score while winning no less."""
    wins, score = z_score(one.wins, other.wins), z_score(one.score, other.score)
    return wins > errors or (score > errors and wins > -1)


def z_score(one: Mean, other: Mean) -> float:
    """Return by how many standard errors one mean exceeds another."""
    variance = sum(mean.squares / max(1, mean.count) ** 2 for mean in (one, other))
    return (one.value - other.value) / math.sqrt(variance + 1e-12)


@dataclass(frozen=True)
class TrainedModel(ABC):
    """The result of a practice. It can be sent to any process."""

    data: bytes  # the weights, as numpy's arrays, none of them pickled
    stages: tuple[Stage, ...]
    random_play: Stage  # for comparison
    resumed: bool  # the practice began from earlier weights
    stopped: str  # levelled, limit, asked or interrupted

    @property
    def games(self) -> int:
        return self.stages[-1].games if self.stages else 0

    def curve(self, points: int) -> list[Stage]:
        """Return the learning curve, with its stages pooled into at most `points`."""
        edges = sorted({len(self.stages) * point // points for point in range(points + 1)})
        return [pool_stages(self.stages[first:last]) for first, last in pairwise(edges)]

    @abstractmethod
    def bot_for(self, seed: int) -> Bot: ...
