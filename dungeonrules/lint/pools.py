"""`5 * [1d10]` looks like five dice, but is one die, listed five times."""

from collections.abc import Iterator

from dungeonrules.language.expressions import ListOf, Operation, Roll, Sign
from dungeonrules.language.pack import Pack
from dungeonrules.lint.sites import sites
from dungeonrules.problems import Fault, Problem


def check(pack: Pack) -> Iterator[Problem]:
    for site in sites(pack):
        match site.part:
            case Operation(sign=Sign.REPEAT, parts=(ListOf(parts=(item,)), times)) if item.rolls:
                fix = "For several, roll under `repeat`. If one is meant, name it with `let` first."
                if isinstance(item, Roll) and item.dice.count == 1 and not item.parts:
                    count = times.source if times.source.isdecimal() else f"({times.source})"
                    fix = f"For separate dice, write `faces({count}{item.source.removeprefix('1')})`."
                message = f"This rolls `{item.source}` once, and repeats what it came to."
                yield Problem(site.part.at, Fault.ROLLED_ONCE, message, fix, "warning")
