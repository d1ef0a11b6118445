"""Giving a new thing its stats and its name, as one function for each entry."""

import ast

from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import ACTOR, FRAME, RUNTIME
from dungeonrules.interpreter.engine.compiler.expressions import ExpressionCompiler
from dungeonrules.interpreter.engine.execution.stats import check_storable, clamp_stats
from dungeonrules.interpreter.engine.execution.things import Initialiser
from dungeonrules.interpreter.engine.execution.values import clamp
from dungeonrules.interpreter.model.things import Stat
from dungeonrules.interpreter.model.tree import Formula

_SMALL = ("number", "flag", "thing")  # these take no room to speak of


def make(compiler: ExpressionCompiler, maker: Initialiser) -> list[ast.stmt]:
    """A start may use only the stats above it, so each is stored before the next is worked out."""
    entry, out = maker.entry, list[ast.stmt]()
    name = entry.fields["name"]
    worked = [start for word, start in entry.starts.items() if word not in maker.given] + [name] * name.rolls
    out += compiler.charge(10 + len(entry.starts) + sum(each.size for each in worked if not each.is_constant), entry.at)
    for word, start in entry.starts.items():
        stat, place = entry.kind.stats[word], py.item(py.dot(ACTOR, "stats"), py.literal(word))
        value = py.item(FRAME, py.literal(word)) if word in maker.given else _own(compiler, start, out)
        if word in maker.given or stat.type.name not in _SMALL:
            value = compiler.call(check_storable, RUNTIME, stat, value, start.at)
        out.append(py.assign(place, _bounded(compiler, stat, value)))
    if entry.kind.dynamically_bounded:
        out.append(py.do(compiler.call(clamp_stats, RUNTIME, ACTOR)))
    if name.rolls:
        out.append(py.assign(py.dot(ACTOR, "name"), _own(compiler, name, out)))
    return out


def _own(compiler: ExpressionCompiler, formula: Formula, out: list[ast.stmt]) -> ast.expr:
    """Both `me` and `this` are the new thing."""
    for this in formula.parameters:
        compiler.bind(this, ACTOR)
    return compiler.stored(formula.tree, compiler.worked_out(formula.tree, out))


def _bounded(compiler: ExpressionCompiler, stat: Stat, value: ast.expr) -> ast.expr:
    if stat.dynamic_bounds or not (stat.low or stat.high):
        return value
    first, again = compiler.keep(value)
    is_within = py.between(py.literal(stat.safe_range.start), first, py.literal(stat.safe_range.stop - 1))
    return py.either(is_within, again, compiler.call(clamp, RUNTIME, ACTOR, stat, again))
