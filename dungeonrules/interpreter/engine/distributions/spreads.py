"""Distributions with whole-number weights, and the ways to put them together."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement, product
from typing import Any, NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.model.dice import Dice, FaceTest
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

    def spend(self, operations: int, bits: float = 0, outcomes: int = 0) -> None:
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

    def reject_mixed_types(self, values: Iterable[Any]) -> None:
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
    budget.spend(cost * math.prod(len(part.weights) for part in parts), total.bit_length())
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
    budget.spend(0, outcomes=len(weights))
    return Spread(weights, total)


def branch(budget: Budget, first: Spread, then: Callable[[Any], Spread]) -> Spread:
    """What follows depends on what came first."""
    budget.spend(20 * len(first.weights))
    branches, common = [], 1
    for value, weight in first.weights.items():
        spread = then(value)
        common = math.lcm(common, spread.total)
        budget.spend(len(spread.weights), common.bit_length() + first.total.bit_length())
        branches.append((weight, spread))
    budget.reject_mixed_types(value for _, spread in branches for value in spread.weights)
    weights: defaultdict[Any, int] = defaultdict(int)
    for weight, spread in branches:
        scale = weight * (common // spread.total)
        for value, inner in spread.weights.items():
            weights[value] += scale * inner
    budget.spend(0, outcomes=len(weights))
    return Spread(weights, first.total * common)


def compare(budget: Budget, sign: str, left: Spread, right: Spread) -> Spread:
    """`<`, `<=`, `>` or `>=`, from running totals instead of every pair."""
    total = left.total * right.total
    budget.spend((3 + 2 * _slowness([left, right])) * (len(left.weights) + len(right.weights)), total.bit_length())
    values = sorted(right.weights)
    below = [0, *accumulate(right.weights[value] for value in values)]
    find = bisect_left if sign in (">", "<=") else bisect_right
    above = sum(weight * below[find(values, value)] for value, weight in left.weights.items())
    holds = above if sign[0] == ">" else total - above
    return Spread({flag: weight for flag, weight in ((False, total - holds), (True, holds)) if weight}, total)


def dice_total(budget: Budget, dice: Dice, depth: int) -> Spread:
    """An exploding die is thrown again at most `depth` times."""
    kept = dice.count - dice.dropped
    if kept <= 0:
        return certain(0)
    if dice.success:
        return _successes(budget, dice, dice.success)
    span = dice.sides * (1 + depth * dice.explodes) if dice.digits == 1 else 10**dice.digits * 5 // 9 + 1
    bits = dice.count * dice.digits * math.log2(dice.sides) * (1 + depth * dice.explodes + bool(dice.again))
    plain = not (dice.explodes or dice.again) and dice.digits == 1
    results = kept * (span - 1) + 1
    one_sum = results * (2 if plain or kept == 1 else span)
    every_threshold = span * (kept * kept * 5 + (kept - 1) * one_sum // 4)
    budget.spend(every_threshold if dice.dropped else one_sum, bits, outcomes=results)
    lowest, faces = _one_die(dice, depth)
    if not dice.dropped:
        sums = _summed(faces, kept)
    elif dice.keep == "highest":
        sums = _highest(faces, dice.count, kept)
    else:
        sums = _highest(faces[::-1], dice.count, kept)[::-1]
    return Spread({value: weight for value, weight in enumerate(sums, lowest * kept) if weight}, sum(sums))


def dice_faces(budget: Budget, dice: Dice, depth: int) -> Spread:
    """The dice that are kept, as a list from lowest to highest."""
    budget.spend(dice.sides * (1 + depth * dice.explodes))
    lowest, weights = _one_die(dice, depth)
    faces = {face: weight for face, weight in enumerate(weights, lowest) if weight}
    hands = math.comb(len(faces) + dice.count - 1, dice.count)
    budget.spend(hands * (20 + 2 * dice.count), dice.count * math.log2(sum(weights)))
    found: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for hand in combinations_with_replacement(faces, dice.count):
        orders = math.factorial(dice.count) // math.prod(map(math.factorial, Counter(hand).values()))
        found[tuple(sorted(dice.kept(list(hand))))] += orders * math.prod(faces[face] for face in hand)
    budget.spend(0, outcomes=len(found))
    return Spread(found, sum(weights) ** dice.count)


def _successes(budget: Budget, dice: Dice, success: FaceTest) -> Spread:
    count = dice.count
    budget.spend(dice.sides)
    budget.spend(10 * count, 2 * count * math.log2(dice.sides) if dice.again else count * math.log2(dice.sides))
    lowest, faces = _one_die(dice, 0)
    hits = sum(weight for face, weight in enumerate(faces, lowest) if success.passes(face))
    misses = sum(faces) - hits
    ways = {each: math.comb(count, each) * hits**each * misses ** (count - each) for each in range(count + 1)}
    return Spread({each: weight for each, weight in ways.items() if weight}, sum(faces) ** count)


def _one_die(dice: Dice, depth: int) -> tuple[int, list[int]]:
    """Its lowest result, and the weight of each result from there up."""
    sides = dice.sides
    if dice.explodes:
        again = [[sides**left] * (sides - 1) + [0] for left in range(depth, 0, -1)]
        return 1, [weight for throw in again for weight in throw] + [1] * sides
    if dice.standing:
        return dice.standing[0], [int(face in dice.standing) for face in range(dice.standing[0], dice.standing[-1] + 1)]
    if dice.again:
        rerolled = sum(map(dice.again.passes, dice.faces))
        return 1, [rerolled + sides * (not dice.again.passes(face)) for face in dice.faces]
    if dice.digits == 1:
        return dice.faces[0], [1] * sides
    numbers = {int("".join(map(str, faces))) for faces in product(dice.faces, repeat=dice.digits)}
    return min(numbers), [int(number in numbers) for number in range(min(numbers), max(numbers) + 1)]


def _summed(faces: list[int], count: int) -> list[int]:
    """The coefficients of a polynomial P to the power `count`.

    For Q = P^n, Q′·P = n·P′·Q, which gives each coefficient from the ones before it. When every face is equally likely,
    P = (1 − x^s)/(1 − x), and only three of those are needed.
    """
    sides = len(faces)
    if count == 1:
        return faces
    sums = [0] * sides + [faces[0] ** count]  # padded, so that looking back needs no test
    even = faces.count(faces[0]) == sides
    for k in range(1, count * (sides - 1) + 1):
        if even:
            near, far = (
                (k - sides - count * sides) * sums[-sides],
                (count * (sides - 1) + sides + 1 - k) * sums[-sides - 1],
            )
            sums.append(((k - 1 + count) * sums[-1] + near + far) // k)
        else:
            terms = ((j * (count + 1) - k) * faces[j] * sums[-j] for j in range(1, sides))
            sums.append(sum(terms) // (k * faces[0]))
    return sums[sides:]


def _highest(faces: list[int], count: int, kept: int) -> list[int]:
    """Split by the lowest face that is kept, and by how many dice show more than it."""
    sums: defaultdict[int, int] = defaultdict(int)
    possible = [face for face, weight in enumerate(faces) if weight]
    below = 0
    for face, next_up in zip(possible, [*possible[1:], None], strict=True):
        weight = faces[face]
        for higher in range(1 if next_up is None else kept):
            rest, needed = count - higher, kept - higher
            too_few = sum(math.comb(rest, ties) * weight**ties * below ** (rest - ties) for ties in range(needed))
            ways = math.comb(count, higher) * ((weight + below) ** rest - too_few)
            tops = _summed(faces[next_up:], higher) if higher else [1]
            for value, top in enumerate(tops, needed * face + higher * (next_up or 0)):
                sums[value] += ways * top
        below += weight
    return [sums[value] for value in range(kept * (len(faces) - 1) + 1)]
