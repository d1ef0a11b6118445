"""Dice that other books and programs read in another way."""

from collections.abc import Iterator

from dungeonrules.interpreter.model.expressions import ORDERINGS, Operation, Roll
from dungeonrules.interpreter.model.tree import Expression


def other_readings(expression: Expression) -> list[str]:
    notes: list[str] = []
    for part in expression.walk():
        if isinstance(part, Roll):
            notes += _of_dice(part)
        elif isinstance(part, Operation) and part.operator in ORDERINGS:
            notes += _of_a_pool(part)
    return list(dict.fromkeys(notes))


def _of_dice(roll: Roll) -> Iterator[str]:
    dice, digits = roll.dice, str(roll.dice.sides)
    if digits in ("33", "44", "88", "333", "444", "888"):
        places = [f"{10**power} * 1d{digits[0]}" for power in reversed(range(1, len(digits)))]
        by_digits = " + ".join([*places, f"1d{digits[0]}"])
        yield f"`d{digits}` is one die, from 1 to {digits}. For a d{digits[0]} for each digit, write `{by_digits}`."
    if dice.explodes and dice.dropped:
        yield (
            f"In `{dice.text}`, a die's extra rolls are added to it before any die is dropped, as with Roll20's `!!`. "
            "Roll20's `!` makes each extra roll a die of its own."
        )


def _of_a_pool(comparison: Operation) -> Iterator[str]:
    """With no spaces, `6d10>=8` is how other programs count successes."""
    pool, target = comparison.parts
    sign = comparison.operator.value
    if isinstance(pool, Roll) and _is_summed(pool) and f"{pool.source}{sign}{target.source}" in comparison.source:
        counting = f"{pool.source}cs{sign}{target.source}"
        if not (pool.dice.is_plain and not pool.dice.dropped and target.source.isdecimal()):
            counting = f"count(faces({pool.source}) where it {sign} {target.source})"
        yield f"`{comparison.source}` compares the sum of the dice. To count the dice that succeed, write `{counting}`."


def _is_summed(pool: Roll) -> bool:
    return pool.dice.count > 1 and not pool.dice.success
