"""The two networks, forwards and backwards, and the steps that change their weights."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from dungeonrules.analysis.learning.brain import WIDTH, Array, Weights

_CLIP = 0.2  # how far one lesson may change the chance of a choice
_MOST_PULL = 3.0  # of a choice that has become much likelier since it was made
_RATE = 1e-3
_DIRECT = 10.0  # how much faster the weights learn that go straight to a rating
_DECAY = 0.2
_FLOOR = 2e-4
_MOMENTUM, _SPREAD = 0.9, 0.999


class Choices(NamedTuple):
    """Some decisions."""

    positions: Array
    options: Array  # those of the first decision, then those of the next
    counts: Array
    chosen: Array
    chances: Array  # that each had, as the lesson began
    advantages: Array
    curiosity: Array  # the worth of keeping an open mind


def judge(weights: Weights, positions: Array) -> tuple[Array, Array, Array]:
    """The hidden layers, and the verdicts."""
    first = np.maximum(positions @ weights["judged"] + weights["judged first"], 0)
    second = np.maximum(first @ weights["judged middle"] + weights["judged second"], 0)
    return first, second, second @ weights["verdict"] + weights["verdict base"]


def judging_slopes(weights: Weights, positions: Array, targets: Array) -> Weights:
    """Of half the mean squared error."""
    first, second, verdicts = judge(weights, positions)
    of_verdicts = (verdicts - targets) / len(targets)
    of_second = of_verdicts @ weights["verdict"].T * (second > 0)
    of_first = of_second @ weights["judged middle"].T * (first > 0)
    return {
        "verdict": second.T @ of_verdicts,
        "verdict base": of_verdicts.sum(0),
        "judged middle": first.T @ of_second,
        "judged second": of_second.sum(0),
        "judged": positions.T @ of_first,
        "judged first": of_first.sum(0),
    }


def rate(weights: Weights, positions: Array, options: Array, counts: Array) -> tuple[Array, Array, Array]:
    """The hidden layers, and the logarithm of each option's chance."""
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    own = options @ weights["option"]
    first = np.maximum(own[:, :WIDTH] + (positions @ weights["position"] + weights["first"])[owner], 0)
    second = np.maximum(first @ weights["middle"] + weights["second"], 0)
    ratings = second @ weights["rating"][:, 0] + own[:, WIDTH]
    ratings -= np.maximum.reduceat(ratings, starts)[owner]
    return first, second, ratings - np.log(np.add.reduceat(np.exp(ratings), starts))[owner]


def rating_slopes(weights: Weights, choices: Choices) -> Weights:
    """Of the clipped loss of proximal policy optimisation (Schulman and others, 2017), less the entropy."""
    positions, options, counts, _, _, advantages, curiosity = choices
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    first, second, logs = rate(weights, positions, options, counts)
    chances, chosen = np.exp(logs), starts + choices.chosen

    ratios = chances[chosen] / choices.chances
    is_far_enough = np.where(advantages > 0, ratios > 1 + _CLIP, ratios < 1 - _CLIP)
    pulls = np.where(is_far_enough, 0, advantages * np.minimum(ratios, _MOST_PULL))
    of_ratings = pulls[owner] * chances
    of_ratings[chosen] -= pulls
    of_ratings += curiosity[owner] * (chances - 1 / counts[owner])
    of_ratings = (of_ratings / len(counts)).astype(first.dtype)[:, None]

    of_second = of_ratings * weights["rating"].T * (second > 0)
    of_first = of_second @ weights["middle"].T * (first > 0)
    return {
        "rating": second.T @ of_ratings,
        "middle": first.T @ of_second,
        "second": of_second.sum(0),
        "first": of_first.sum(0),
        "option": options.T @ np.concatenate([of_first, of_ratings], 1),
        "position": positions.T @ np.add.reduceat(of_first, starts),
    }


class Adam:
    """Kingma and Ba's steps. A weight of a feature steps less, the larger that feature's numbers are."""

    def __init__(self) -> None:
        self.sizes: Weights = {}
        self._momentum: Weights = {}
        self._spread: Weights = {}
        self._steps: Counter[str] = Counter()

    def make_room(self, weights: Weights) -> None:
        for table in (self._momentum, self._spread):
            for name, weight in weights.items():
                old = table.get(name, weight[:0])
                table[name] = np.concatenate([old, np.zeros_like(weight[len(old) :])])

    def step(self, weights: Weights, slopes: Weights, pace: float) -> None:
        self._steps.update(slopes.keys())
        for name, slope in slopes.items():
            rate = _RATE * pace * (1 - _SPREAD ** self._steps[name]) ** 0.5 / (1 - _MOMENTUM ** self._steps[name])
            momentum, spread = self._momentum[name], self._spread[name]
            momentum += (1 - _MOMENTUM) * (slope - momentum)
            spread += (1 - _SPREAD) * (slope * slope - spread)
            step = momentum / (np.sqrt(spread) + _FLOOR)
            if name in self.sizes:
                step /= self.sizes[name]
            if name == "option":
                step[:, WIDTH] *= _DIRECT
            if name in self.sizes:
                step += _DECAY * weights[name]
            weights[name] -= rate * step
