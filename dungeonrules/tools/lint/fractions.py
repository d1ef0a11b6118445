"""A division that would leave a fraction in a stat that is otherwise whole."""

from collections.abc import Iterator

from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.language.verbs.stats import Assign, Change
from dungeonrules.interpreter.model.expressions import Conditional, FormulaCall, Operation, Operator
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Stat
from dungeonrules.interpreter.model.tree import Constant, Expression
from dungeonrules.problems import Code, Problem

_ARITHMETIC = (Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.NEGATE)


def check(pack: Pack) -> Iterator[Problem]:
    writes: list[tuple[Stat, Expression]] = [
        (site.part.stat, site.part.values[2])
        for site in sites(pack)
        if isinstance(site.part, Assign | Change) and site.part.stat and site.owner is not Section.EXAMPLES
    ]
    starts = [(stat, stat.start.tree) for kind in pack.kinds.values() for stat in kind.stats.values()]
    meant = {stat for stat, value in writes + starts if any(map(_has_a_point, value.walk()))}
    meant |= {stat for stat, value in starts if _divides(value)}
    for stat, value in writes:
        if stat not in meant and _divides(value):
            message = f"`{value.source}` may leave a fraction in `{stat.name}`, which is otherwise a whole number."
            fix = f"Write `floor({value.source})`, or use `round` or `ceil`. If fractions are meant, "
            fix += f"give `{stat.name}` a start with a point in it, such as `0.0`."
            yield Problem(value.at, Code.WRONG_TYPE, message, fix, "warning")


def _has_a_point(part: object) -> bool:
    typed = part.formula.tree if isinstance(part, FormulaCall) else part
    return isinstance(typed, Constant) and "." in typed.source


def _divides(value: Expression) -> bool:
    """With nothing around the division that would make it whole again."""
    match value:
        case _ if isinstance(value.constant, int):
            return False
        case Conditional(parts=(_, *either)):
            return any(map(_divides, either))
        case Operation(operator=sign, parts=terms):
            return sign is Operator.DIVIDE or (sign in _ARITHMETIC and any(map(_divides, terms)))
    return False
