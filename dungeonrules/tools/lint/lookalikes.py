"""Expressions that work, but not as they read."""

from collections.abc import Iterator

from dungeonrules.interpreter.checks.sites import sites
from dungeonrules.interpreter.model.expressions import ListOf, Operation, Operator, Roll, Text
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.interpreter.model.types import FLAG
from dungeonrules.problems import Code, Problem


def check(pack: Pack) -> Iterator[Problem]:
    for site in sites(pack):
        match site.part:
            case Operation(operator=Operator.REPEAT, parts=(ListOf(parts=(item,)), times)) if item.rolls:
                yield _rolled_once(site.part, item, times)
            case Operation(operator=Operator.OR, parts=(_, Text())):
                yield _only_a_test(site.part)
            case Text(parts=blanks):
                yield from map(_only_a_test, filter(_mixes_values, blanks))


def _rolled_once(repeat: Expression, item: Expression, times: Expression) -> Problem:
    """`5 * [1d10]` looks like five dice."""
    fix = "For several, roll under `repeat`. If one is meant, name it with `let` first."
    if isinstance(item, Roll) and item.dice.count == 1 and not item.parts:
        count = times.source if times.source.isdecimal() else f"({times.source})"
        fix = f"For separate dice, write `faces({count}{item.source.removeprefix('1')})`."
    message = f"This rolls `{item.source}` once, and repeats what it came to."
    return Problem(repeat.at, Code.ROLLED_ONCE, message, fix, "warning")


def _mixes_values(blank: Expression) -> bool:
    return (
        isinstance(blank, Operation)
        and blank.operator is Operator.OR
        and FLAG not in (part.type for part in blank.parts)
    )


def _only_a_test(either: Expression) -> Problem:
    """`pet or "nobody"` looks as if it gave one of the two."""
    one, other = either.parts
    message = f"This comes to yes or no, since one side of the `or` is {one.type} and the other is {other.type}."
    second = f'"{other.source}"' if isinstance(other, Text) else other.source
    return Problem(
        either.at, Code.WRONG_TYPE, message, f"Write `{one.source} if {one.source} else {second}`.", "warning"
    )
