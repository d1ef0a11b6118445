"""A roll in a few characters, for the side of the story: "d20 14+1 vs 9"."""

from dungeonrules.interpreter.engine.narration.roll_trace import AGAINST, Working, is_number, show, show_dice
from dungeonrules.interpreter.model.expressions import Sign, UseFormula
from dungeonrules.interpreter.model.numbers import signed

_MOST_SHOWN = 4  # lots of dice in one roll


def briefly(roll: Working) -> str:
    try:
        text = _dice_in(roll)
        has_name = any(not throw.thrown for throw in _throws(roll))
    except RecursionError:
        return show(roll.value)
    if not roll.heading or has_name:
        return text
    return f"{roll.heading} {text}" + (f": {'yes' if roll.value else 'no'}" if type(roll.value) is bool else "")


def _dice_in(working: Working) -> str:
    if not working.rolled:
        return show(working.value)
    if working.sign in AGAINST:
        one, other = map(_dice_in, working.parts)
        dice, space, _ = one.partition(" ")
        return f"{one} vs {other.removeprefix(dice + space) if space else other}"
    throws = _throws(working)
    if throws != [working] and not is_number(working.value):
        return ", ".join([_dice_in(part) for part in working.parts if part.rolled][:_MOST_SHOWN])
    text = ", ".join(map(_faces, throws[:_MOST_SHOWN])) + ", …" * (len(throws) > _MOST_SHOWN)
    if len(throws) == 1 and working.value != throws[0].value and _only_adds(working, throws[0]):
        return text + signed(working.value - throws[0].value)
    return text


def _throws(working: Working) -> list[Working]:
    """Its dice. A formula that makes its own number out of a die, as `1d10 - 1` does, counts as one."""
    if working.thrown:
        return [working]
    inner = [throw for part in working.parts if part.rolled for throw in _throws(part)]
    is_named = isinstance(working.expression, UseFormula) and not working.expression.parts
    if is_named and is_number(working.value) and len(inner) == 1 and inner[0].thrown:
        return [working] if working.value != inner[0].value else inner
    return inner


def _faces(throw: Working) -> str:
    return show_dice(*throw.thrown) if throw.thrown else f"{throw.source()} {show(throw.value)}"


def _only_adds(working: Working, throw: Working) -> bool:
    if working is throw:
        return is_number(throw.value)
    rolled = next(part for part in working.parts if part.rolled)
    adds = working.sign is Sign.ADD or (working.sign is Sign.SUBTRACT and rolled is working.parts[0])
    return (adds or working.value == rolled.value) and _only_adds(rolled, throw)
