"""Interval arithmetic on sets of numbers. Where it cannot be exact, a set is too wide, never too narrow."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product
from operator import add
from typing import Any, NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.numbers import Span

_MAX_SPANS = 250
_MAX_PAIRS = 2_000


class IntervalSet(NamedTuple):
    """A set of numbers, as sorted spans that do not touch. An end may be infinite."""

    spans: tuple[Span, ...] = ()
    whole: bool = True  # if not, a span also holds the fractions inside it
    known: bool = True  # if not, the analysis gave up somewhere, and the set is only an upper bound

    @staticmethod
    def of(
        spans: Iterable[tuple[Any, Any]], *sources: IntervalSet, whole: bool = True, known: bool = True
    ) -> IntervalSet:
        """Sort and merge the spans. The set is `whole` or `known` only if all of the `sources` are too."""
        for source in sources:
            whole = whole and source.whole
            known = known and source.known
        merged: list[Span] = []
        for low, high in sorted(spans):
            low = -math.inf if low < -limits.NUMBER else low
            high = math.inf if high > limits.NUMBER else high
            if merged and low <= merged[-1].high + (1 if whole else 0):
                merged[-1] = Span(merged[-1].low, max(high, merged[-1].high))
            else:
                merged.append(Span(min(low, limits.NUMBER), max(high, -limits.NUMBER)))
        if len(merged) > _MAX_SPANS:
            merged, known = [Span(merged[0].low, merged[-1].high)], False
        return IntervalSet(tuple(merged), whole, known)

    @staticmethod
    def exactly(numbers: Iterable[Any], known: bool = True) -> IntervalSet:
        points: list[Any] = [int(each) if each.denominator == 1 else each.limit_denominator() for each in numbers]
        whole = all(point.denominator == 1 for point in points)
        return IntervalSet.of([(point, point) for point in points], whole=whole, known=known)

    @property
    def low(self) -> Any:
        return self.spans[0].low

    @property
    def high(self) -> Any:
        return self.spans[-1].high

    def members(self) -> list[Any] | None:
        """Return every number in the set, or `None` if there are too many."""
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
        """Apply an operation to each pair of numbers. It must rise with both, as a sum, `min` and `max` do."""
        if len(self.spans) * len(other.spans) > _MAX_PAIRS:
            return IntervalSet((Span(operation(self.low, other.low), operation(self.high, other.high)),), known=False)
        pairs = product(self.spans, other.spans)
        return IntervalSet.of([(operation(a.low, b.low), operation(a.high, b.high)) for a, b in pairs], self, other)

    def multiply(self, other: IntervalSet, dividing: bool = False) -> IntervalSet:
        """Return the products, or the quotients. Past `_MAX_PAIRS` they are one span, which is not `known`."""
        lefts, rights = self.members(), other.members()
        if lefts is not None and rights is not None and len(lefts) * len(rights) <= _MAX_PAIRS:
            factors = [1 / Fraction(number) for number in rights if number] if dividing else rights
            products = [left * factor for left in lefts for factor in factors]
            return IntervalSet.exactly(products, self.known and other.known)
        if not self.spans or not other.spans:
            return EMPTY
        ends = [other.low, other.high]
        if dividing:
            if other.low <= 0 <= other.high:
                return UNKNOWN
            ends = [0 if math.isinf(end) else 1 / Fraction(end) for end in ends]
        # Zero times infinity would be NaN.
        corners = [left * end if left and end else 0 for left in (self.low, self.high) for end in ends]
        return IntervalSet.of([(min(corners), max(corners))], self, other, whole=not dividing, known=False)

    def rounded(self, how: Callable[[Any], int]) -> IntervalSet:
        spans = [(_rounded(low, how), _rounded(high, how)) for low, high in self.spans]
        return IntervalSet.of(spans, known=self.known)

    def without(self, spans: Iterable[Span]) -> list[Span]:
        """Return the whole numbers of this set that are in none of the spans."""
        cuts = sorted(spans)
        left: list[Span] = []
        for low, high in self.spans:
            low, high = _rounded(low, math.ceil), _rounded(high, math.floor)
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


def _rounded(end: Any, how: Callable[[Any], int]) -> Any:
    return end if math.isinf(end) else how(end)


def dice_totals(dice: Dice, count: IntervalSet | None = None) -> IntervalSet:
    """Return what the dice can total. `count` is how many are rolled, if an expression gives that."""
    if dice.success:
        die = IntervalSet.of([(0, 1)])
    elif dice.final_faces:
        die = IntervalSet.exactly(dice.final_faces)
    elif dice.digits > 1:
        die = IntervalSet.exactly(int("".join(faces)) for faces in product("123456", repeat=dice.digits))
    elif dice.explodes:  # a highest face always rolls again, so no multiple of it can come up
        rounds = range(limits.EXPLOSIONS + 1)
        die = IntervalSet.of(
            [(dice.sides * done + 1, dice.sides * (done + 1) - (done < rounds[-1])) for done in rounds]
        )
    else:
        die = IntervalSet.of([(dice.faces[0], dice.faces[-1])])
    if count is not None:
        totals = die.multiply(count)
        return IntervalSet((Span(totals.low, totals.high),), known=False) if totals.spans else EMPTY
    kept = dice.count - dice.dropped
    if len(die.spans) == 1 or kept > 4:
        return IntervalSet.of([(die.low * kept, die.high * kept)])
    total = ZERO
    for _ in range(kept):
        total = total.combine(die, add)
    return total
