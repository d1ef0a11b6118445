"""Exact numbers, kept within the limit on their size."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from dungeonrules import limits
from dungeonrules.problems import Code, Position, pack_error
from dungeonrules.text import format_number

Number = int | Fraction
_fraction = lru_cache(maxsize=1000)(Fraction)  # slow to make, and a game uses the same few again and again
SMALL_INT = 10**9  # Python compares whole numbers up to here quickly, so the fast paths keep to them


def normalise(number: Number, at: Position) -> Number:
    """Return the number, as an `int` if it is whole. Raise `PackError` if it is past the limit."""
    if type(number) is int and abs(number) <= limits.NUMBER:
        return number
    numerator, denominator = number.as_integer_ratio()  # far quicker to compare than a fraction
    if abs(numerator) > limits.NUMBER * denominator or denominator > limits.NUMBER:
        fix = "Use smaller numbers, or `round` a long fraction."
        raise pack_error(at, Code.LIMIT, "This number is past the limit of 18 digits.", fix)
    return numerator if denominator == 1 else number


def divide(one: Number, other: Number, at: Position) -> Number:
    if not other:
        raise pack_error(at, Code.DIVIDE_BY_ZERO, "This divides by zero.", "Divide by `max(1, …)` instead.")
    if type(one) is int and type(other) is int and not one % other:
        return normalise(one // other, at)
    return normalise(_fraction(one, other), at)


def text_length(items: tuple[object, ...]) -> int:
    """Return the total length of the texts among the items."""
    return sum(len(item) for item in items if type(item) is str) if str in map(type, items) else 0


def require_integer(number: Number, at: Position) -> int:
    if number.denominator != 1:
        message = f"This came to {format_number(number)}, but it must be a whole number."
        raise pack_error(at, Code.WRONG_TYPE, message, "Put `round(…)`, `floor(…)` or `ceil(…)` around it.")
    return number.numerator


def is_number(value: object) -> bool:
    return type(value) in (int, Fraction)
