"""Distributions with whole-number weights, and the ways to put them together."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, product
from typing import Any, NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import Code, PackError, Position, pack_error


class Spread(NamedTuple):
    """A value's chance is its weight over the total. No weight is 0."""

    weights: dict[Any, int]
    total: int


def certain(value: Any) -> Spread:
    return Spread({value: 1}, 1)


class Budget:
    """Work is paid for before it is done, so what is too large is refused at once."""

    def __init__(self, at: Position, fuel: Fuel | None = None) -> None:
        self.at = at
        self.fuel = fuel  # of an action that pays too
        self.left = limits.ODDS_WORK

    def pay(self, operations: int, bits: float = 0, outcomes: int = 0) -> None:
        if outcomes > limits.ODDS_OUTCOMES:
            raise self.refusal(f"{limits.ODDS_OUTCOMES:,} different results")
        if bits * math.log10(2) > limits.ODDS_DIGITS:
            raise self.refusal(f"{limits.ODDS_DIGITS:,} digits in a fraction")
        work = operations * (1 + int(bits / 600 + (bits / 1200) ** 2))
        self.left -= work
        if self.left < 0:
            raise self.refusal(f"{limits.ODDS_WORK:,} steps of arithmetic")
        if self.fuel:
            self.fuel.spend(work, self.at)

    def keep_apart(self, values: Iterable[Any]) -> None:
        """Python counts yes as 1 and no as 0, so that their chances would be added together."""
        sorts = set(map(type, values))
        if bool in sorts and sorts & {int, Fraction}:
            message = "This can come to a number or to a yes or no, and those have no odds together."
            raise pack_error(
                self.at, Code.WRONG_TYPE, message, "Make all of its results numbers, as in `1 if … else 0`."
            )

    def refusal(self, limit: str) -> PackError:
        message = f"This is too large to work out exactly: it is past the limit of {limit}."
        fix = "Use fewer dice, or a smaller `--depth` if they explode; or sample with `roll --times`."
        return pack_error(self.at, Code.LIMIT, message, fix)


def _slowness(parts: Sequence[Spread]) -> int:
    return 40 if any(Fraction in map(type, part.weights) for part in parts) else 0


def combine(budget: Budget, function: Callable[..., Any], parts: Sequence[Spread], cost: int = 1) -> Spread:
    """A function of independent values."""
    total = math.prod(part.total for part in parts)
    cost += _slowness(parts)
    budget.pay(cost * math.prod(len(part.weights) for part in parts), total.bit_length())
    weights: defaultdict[Any, int] = defaultdict(int)
    if len(parts) == 2:  # the usual case, spelled out for speed
        others = parts[1].weights.items()
        for one, weight in parts[0].weights.items():
            for other, other_weight in others:
                weights[function(one, other)] += weight * other_weight
    else:
        shares = product(*(part.weights.values() for part in parts))
        for values, share in zip(product(*(part.weights for part in parts)), shares, strict=True):
            weights[function(*values)] += math.prod(share)
    budget.pay(0, outcomes=len(weights))
    return Spread(weights, total)


def branch(budget: Budget, first: Spread, then: Callable[[Any], Spread]) -> Spread:
    """What follows depends on what came first."""
    budget.pay(20 * len(first.weights))
    branches, common = [], 1
    for value, weight in first.weights.items():
        spread = then(value)
        common = math.lcm(common, spread.total)
        budget.pay(len(spread.weights), common.bit_length() + first.total.bit_length())
        branches.append((weight, spread))
    budget.keep_apart(value for _, spread in branches for value in spread.weights)
    weights: defaultdict[Any, int] = defaultdict(int)
    for weight, spread in branches:
        scale = weight * (common // spread.total)
        for value, inner in spread.weights.items():
            weights[value] += scale * inner
    budget.pay(0, outcomes=len(weights))
    return Spread(weights, first.total * common)


def compare(budget: Budget, sign: str, left: Spread, right: Spread) -> Spread:
    """`<`, `<=`, `>` or `>=`, from running totals instead of every pair."""
    total = left.total * right.total
    budget.pay((3 + 2 * _slowness([left, right])) * (len(left.weights) + len(right.weights)), total.bit_length())
    values = sorted(right.weights)
    below = [0, *accumulate(right.weights[value] for value in values)]
    find = bisect_left if sign in (">", "<=") else bisect_right
    above = sum(weight * below[find(values, value)] for value, weight in left.weights.items())
    holds = above if sign[0] == ">" else total - above
    return Spread({flag: weight for flag, weight in ((False, total - holds), (True, holds)) if weight}, total)
