"""The distribution of a handful of dice."""

import math
from collections import Counter, defaultdict
from itertools import combinations_with_replacement, product

from dungeonrules.interpreter.engine.distributions.spreads import Budget, Spread, certain
from dungeonrules.interpreter.model.dice import Dice, FaceTest


def of_dice(budget: Budget, dice: Dice, depth: int) -> Spread:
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
    budget.pay(every_threshold if dice.dropped else one_sum, bits, outcomes=results)
    lowest, faces = _one_die(dice, depth)
    if not dice.dropped:
        sums = _summed(faces, kept)
    elif dice.keep == "highest":
        sums = _highest(faces, dice.count, kept)
    else:
        sums = _highest(faces[::-1], dice.count, kept)[::-1]
    return Spread({value: weight for value, weight in enumerate(sums, lowest * kept) if weight}, sum(sums))


def of_faces(budget: Budget, dice: Dice, depth: int) -> Spread:
    """The dice that are kept, as a list from lowest to highest."""
    budget.pay(dice.sides * (1 + depth * dice.explodes))
    lowest, weights = _one_die(dice, depth)
    faces = {face: weight for face, weight in enumerate(weights, lowest) if weight}
    hands = math.comb(len(faces) + dice.count - 1, dice.count)
    budget.pay(hands * (20 + 2 * dice.count), dice.count * math.log2(sum(weights)))
    found: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for hand in combinations_with_replacement(faces, dice.count):
        orders = math.factorial(dice.count) // math.prod(map(math.factorial, Counter(hand).values()))
        found[tuple(sorted(dice.kept(list(hand))))] += orders * math.prod(faces[face] for face in hand)
    budget.pay(0, outcomes=len(found))
    return Spread(found, sum(weights) ** dice.count)


def _successes(budget: Budget, dice: Dice, success: FaceTest) -> Spread:
    count = dice.count
    budget.pay(dice.sides)
    budget.pay(10 * count, 2 * count * math.log2(dice.sides) if dice.again else count * math.log2(dice.sides))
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
