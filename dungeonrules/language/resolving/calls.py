"""Resolving calls: formulas, tables used as values, and built-in functions."""

from collections.abc import Sequence

from dungeonrules.language import syntax
from dungeonrules.language.expressions import Call, ChanceOf, LookUp, RollOn, Unrolled, UseFormula
from dungeonrules.language.functions import FUNCTIONS, Function
from dungeonrules.language.pack import Table
from dungeonrules.language.resolving.scope import Scope, resolves
from dungeonrules.language.syntax import Tree
from dungeonrules.language.tree import BROKEN, VARIES, Expression, Formula, Variable
from dungeonrules.language.types import NUMBER, STEPS, fits
from dungeonrules.problems import Fault, Position

_SMALL = 90  # words in a formula


@resolves(syntax.Call)
def call(scope: Scope, tree: syntax.Call) -> Expression:
    names = scope.names
    if tree.name in names.formulas:
        return use_formula(scope, names.formulas[tree.name], tree.arguments, tree)
    if tree.name in names.tables:
        return _look_up(scope, names.tables[tree.name], tree)
    if tree.name in FUNCTIONS:
        return _call_function(scope, FUNCTIONS[tree.name], tree)
    for argument in tree.arguments:
        scope.part(argument)
    fix = f"`{tree.name}` is a rule: run it with `do:`." if tree.name in names.rules else "Declare it under `formulas`."
    return scope.unknown("formula", tree.name, tree.at, [*names.formulas, *names.tables, *FUNCTIONS], fix)


def check_arguments(
    scope: Scope, name: str, parameters: Sequence[Variable], arguments: Sequence[Expression], at: Position
) -> bool:
    if len(arguments) != len(parameters):
        usage = f"{name}({', '.join(parameter.name for parameter in parameters)})" if parameters else name
        _wrong_count(scope, name, len(arguments), usage, at)
        return False

    def against_needs() -> None:
        for parameter, argument in zip(parameters, arguments, strict=True):
            if not fits(argument.type, parameter.needs):
                scope.mismatch(argument, parameter.needs)

    if parameters:
        scope.names.last_checks.append(against_needs)
    return True


def _wrong_count(scope: Scope, name: str, count: int, usage: str, at: Position) -> None:
    message = f"`{name}` is given {count} value{'s' * (count != 1)} here, which is not what it takes."
    scope.names.report(at, Fault.WRONG_ARGUMENTS, message, f"Write it as `{usage}`.")


def use_formula(scope: Scope, formula: Formula, trees: Sequence[Tree], tree: Tree) -> Expression:
    scope.names.finish(formula)
    arguments = tuple(scope.part(argument) for argument in trees)
    if not check_arguments(scope, formula.name, formula.parameters, arguments, tree.at):
        return BROKEN
    fixed = VARIES if arguments else formula.fixed
    used = UseFormula(tree.at, tree.source, formula.type, arguments, formula=formula, fixed=fixed)
    if formula.tree is not BROKEN and not used.is_fixed and formula.size <= _SMALL:  # broken, while it uses itself
        used.written_out = formula.size
    return used


def _has_values(scope: Scope, table: Table, at: Position) -> bool:
    if table.type == STEPS:
        fix = f"Write the step `roll: {table.name}`; or make every row text, with `$other` to roll another table."
        scope.names.report(at, Fault.WRONG_TYPE, f"The table `{table.name}` has steps, so it gives no value.", fix)
    return table.type != STEPS


def rollable(scope: Scope, table: Table, at: Position) -> None:
    if table.roll is None:
        fix = f"Give it a `roll:` at {table.at}, or look a number up with `{table.name}(…)`."
        scope.names.report(at, Fault.NOT_ROLLABLE, f"The table `{table.name}` does not say what to roll.", fix)


def roll_on(scope: Scope, table: Table, tree: Tree) -> Expression:
    """A table's name, used as a value, rolls it."""
    if not _has_values(scope, table, tree.at):
        return BROKEN
    rollable(scope, table, tree.at)
    return RollOn(tree.at, tree.source, table.type, table=table)


def _look_up(scope: Scope, table: Table, tree: syntax.Call) -> Expression:
    if len(tree.arguments) != 1:
        _wrong_count(scope, table.name, len(tree.arguments), f"{table.name}(number)", tree.at)
        return BROKEN
    number = scope.part(tree.arguments[0], NUMBER)
    if not _has_values(scope, table, tree.at):
        return BROKEN
    return LookUp(tree.at, tree.source, table.type, (number,), table=table)


def _call_function(scope: Scope, function: Function, tree: syntax.Call) -> Expression:
    count = len(tree.arguments)
    if not function.accepts(count):
        _wrong_count(scope, tree.name, count, function.usage, tree.at)
        return BROKEN
    wanted = [*function.takes, *[function.takes[-1]] * count]
    arguments = tuple(scope.part(argument, want) for argument, want in zip(tree.arguments, wanted, strict=False))
    gives = function.gives([each.type for each in arguments]) if callable(function.gives) else function.gives
    if function.name == "chance":
        scope.names.unsettled.append(condition := Unrolled("", tree.at))
        condition.define(arguments[0])
        return ChanceOf(tree.at, tree.source, gives, arguments, function=function, condition=condition)
    return Call(tree.at, tree.source, gives, arguments, function=function, secret=function.peeks and scope.names.secret)
