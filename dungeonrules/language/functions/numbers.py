"""Functions of numbers."""

import math

from dungeonrules.language.functions.registry import function
from dungeonrules.language.types import NUMBER
from dungeonrules.language.values import Number


@function("min(a, b, …)", NUMBER, NUMBER, gives=NUMBER, wording=("the lower of {} and {}", "the lowest of {} and {}"))
def smallest(*numbers: Number) -> Number:
    """The smallest."""
    return min(numbers)


@function("max(a, b, …)", NUMBER, NUMBER, gives=NUMBER, wording=("the higher of {} and {}", "the highest of {} and {}"))
def largest(*numbers: Number) -> Number:
    """The largest."""
    return max(numbers)


@function("round(number)", NUMBER, gives=NUMBER, wording="{} rounded to the nearest")
def nearest(number: Number) -> int:
    """The nearest whole number; halves go up."""
    return (number * 2 + 1) // 2


@function("floor(number)", NUMBER, gives=NUMBER, wording="{} rounded down")
def floor(number: Number) -> int:
    """Rounded down."""
    return math.floor(number)


@function("ceil(number)", NUMBER, gives=NUMBER, wording="{} rounded up")
def ceil(number: Number) -> int:
    """Rounded up."""
    return math.ceil(number)
