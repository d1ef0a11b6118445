"""Numbers: exact, and of a sane size."""

from fractions import Fraction
from functools import lru_cache

from dungeonrules import limits
from dungeonrules.problems import Fault, Position, mistake
from dungeonrules.text import show_number

Number = int | Fraction
_fraction = lru_cache(maxsize=1000)(Fraction)  # slow to make, and a game uses the same few again and again
SMALL = 10**9  # Python compares whole numbers up to here quickly, so the short ways keep to them


def tidy(number: Number, at: Position) -> Number:
    """The same number, as an `int` if it is whole."""
    if type(number) is int and abs(number) <= limits.NUMBER:
        return number
    above, below = number.as_integer_ratio()  # far quicker to compare than a fraction
    if abs(above) > limits.NUMBER * below or below > limits.NUMBER:
        fix = "Use smaller numbers, or `round` a long fraction."
        raise mistake(at, Fault.LIMIT, "This number is past the limit of 18 digits.", fix)
    return above if below == 1 else number


def divide(one: Number, other: Number, at: Position) -> Number:
    if not other:
        raise mistake(at, Fault.DIVIDE_BY_ZERO, "This divides by zero.", "Divide by `max(1, …)` instead.")
    if type(one) is int and type(other) is int and not one % other:
        return tidy(one // other, at)
    return tidy(_fraction(one, other), at)


def letters_in(items: tuple[object, ...]) -> int:
    return sum(len(item) for item in items if type(item) is str) if str in map(type, items) else 0


def whole(number: Number, at: Position) -> int:
    if number.denominator != 1:
        message = f"This came to {show_number(number)}, but it must be a whole number."
        raise mistake(at, Fault.WRONG_TYPE, message, "Put `round(…)`, `floor(…)` or `ceil(…)` around it.")
    return number.numerator
