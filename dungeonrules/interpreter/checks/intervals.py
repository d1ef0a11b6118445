"""Sets of numbers, and arithmetic on them. Where it cannot be exact, a set is too wide, never too narrow."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.ranges import Span

_MAX_SPANS = 250
_MAX_PAIRS = 2_000


class IntervalSet(NamedTuple):
    spans: tuple[Span, ...] = ()
    whole: bool = True  # if not, a span also holds the fractions inside it
    known: bool = True  # if not, some part was beyond following

    @staticmethod
    def of(spans: Iterable[tuple[Any, Any]], *like: IntervalSet, whole: bool = True) -> IntervalSet:
        known = True
        for each in like:
            whole, known = whole and each.whole, known and each.known
        merged: list[Span] = []
        for low, high in sorted(spans):
            low, high = -math.inf if low < -limits.NUMBER else low, math.inf if high > limits.NUMBER else high
            if merged and low <= merged[-1].high + whole:
                merged[-1] = Span(merged[-1].low, max(high, merged[-1].high))
            else:
                merged.append(Span(min(low, limits.NUMBER), max(high, -limits.NUMBER)))
        if len(merged) > _MAX_SPANS:
            merged, known = [Span(merged[0].low, merged[-1].high)], False
        return IntervalSet(tuple(merged), whole, known)

    @staticmethod
    def exactly(numbers: Iterable[Any], *like: IntervalSet) -> IntervalSet:
        points: list[Any] = [int(each) if each.denominator == 1 else each.limit_denominator() for each in numbers]
        reach = IntervalSet.of(
            [(point, point) for point in points], whole=all(point.denominator == 1 for point in points)
        )
        return IntervalSet(reach.spans, reach.whole, reach.known and all(each.known for each in like))

    @property
    def low(self) -> Any:
        return self.spans[0].low

    @property
    def high(self) -> Any:
        return self.spans[-1].high

    def members(self) -> list[Any] | None:
        """Every number, if there are few."""
        if any(low != high and not self.whole for low, high in self.spans):
            return None
        if sum(high - low + 1 for low, high in self.spans) > _MAX_PAIRS:
            return None
        return [low + step for low, high in self.spans for step in range(int(high - low) + 1)]

    def __or__(self, other: IntervalSet) -> IntervalSet:
        return IntervalSet.of(self.spans + other.spans, self, other)

    def __neg__(self) -> IntervalSet:
        return IntervalSet.of([(-high, -low) for low, high in self.spans], self)

    def combine(self, other: IntervalSet, operation: Callable[[Any, Any], Any]) -> IntervalSet:
        """For an operation that rises with both sides: a sum, `min` or `max`."""
        if len(self.spans) * len(other.spans) > _MAX_PAIRS:
            return IntervalSet((Span(operation(self.low, other.low), operation(self.high, other.high)),), known=False)
        pairs = product(self.spans, other.spans)
        return IntervalSet.of([(operation(a.low, b.low), operation(a.high, b.high)) for a, b in pairs], self, other)

    def multiply(self, other: IntervalSet, dividing: bool = False) -> IntervalSet:
        ones, others = self.members(), other.members()
        if ones is not None and others is not None and len(ones) * len(others) <= _MAX_PAIRS:
            factors = [1 / Fraction(number) for number in others if number] if dividing else others
            return IntervalSet.exactly([one * factor for one in ones for factor in factors], self, other)
        if not self.spans or not other.spans:
            return EMPTY
        if dividing and other.low <= 0 <= other.high:
            return UNKNOWN
        ends = [end if not dividing else 0 if math.isinf(end) else 1 / Fraction(end) for end in (other.low, other.high)]
        corners = [one * end if one and end else 0 for one in (self.low, self.high) for end in ends]
        hull = IntervalSet.of([(min(corners), max(corners))], self, other, whole=not dividing)
        return IntervalSet(hull.spans, hull.whole, known=False)

    def rounded(self, how: Callable[[Any], int]) -> IntervalSet:
        spans = [tuple(end if math.isinf(end) else how(end) for end in span) for span in self.spans]
        return IntervalSet.of([(low, high) for low, high in spans], IntervalSet(known=self.known))

    def without(self, spans: Iterable[Span]) -> list[Span]:
        """The whole numbers here that are in none of the spans."""
        cuts = sorted(spans)
        left: list[Span] = []
        for low, high in self.spans:
            low, high = (low if math.isinf(low) else math.ceil(low)), (high if math.isinf(high) else math.floor(high))
            for cut in cuts:
                if cut.low > high or low == math.inf:
                    break
                if cut.low > low:
                    left.append(Span(low, cut.low - 1))
                low = max(low, cut.high + 1)
            if low <= high and low != math.inf:
                left.append(Span(low, high))
        return left

    def overlaps(self, span: Span) -> bool:
        return any(own.low <= span.high and span.low <= own.high for own in self.spans)


EMPTY = IntervalSet()
ZERO = IntervalSet((Span(0, 0),))
UNKNOWN = IntervalSet((Span(-math.inf, math.inf),), known=False)


def dice_totals(dice: Dice, count: IntervalSet | None = None) -> IntervalSet:
    if dice.success:
        one = IntervalSet.of([(0, 1)])
    elif dice.standing:
        one = IntervalSet.exactly(dice.standing)
    elif dice.digits > 1:
        one = IntervalSet.exactly(int("".join(faces)) for faces in product("123456", repeat=dice.digits))
    elif dice.explodes:  # a highest face always rolls again, so no multiple of it can come up
        rounds = range(limits.EXPLOSIONS + 1)
        one = IntervalSet.of(
            [(dice.sides * done + 1, dice.sides * (done + 1) - (done < rounds[-1])) for done in rounds]
        )
    else:
        one = IntervalSet.of([(dice.faces[0], dice.faces[-1])])
    if count is not None:
        totals = one.multiply(count)
        return IntervalSet((Span(totals.low, totals.high),), known=False) if totals.spans else EMPTY
    kept = dice.count - dice.dropped
    if len(one.spans) == 1 or kept > 4:
        return IntervalSet.of([(one.low * kept, one.high * kept)])
    total = ZERO
    for _ in range(kept):
        total = total.combine(one, lambda a, b: a + b)
    return total
