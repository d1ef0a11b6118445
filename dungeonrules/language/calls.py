"""Compiling calls: formulas, tables used as values, and built-in functions."""

from collections.abc import Callable, Sequence
from typing import Any

from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, VARIES, Code, Eval, Frame, constant
from dungeonrules.language.functions import FUNCTIONS, Function
from dungeonrules.language.pack import Formula, Rule, Table
from dungeonrules.language.runtime import Run, runaway, too_deep, work_out
from dungeonrules.language.scope import Scope, compiles, is_fixed
from dungeonrules.language.syntax import Tree
from dungeonrules.language.types import ANY, NUMBER, STEPS, fits
from dungeonrules.problems import Fault, Position

_SMALL = 20  # words in a formula


@compiles(syntax.Call)
def call(scope: Scope, tree: syntax.Call) -> Code:
    names = scope.names
    if tree.name in names.formulas:
        return call_formula(scope, names.formulas[tree.name], tree.arguments, tree)
    if tree.name in names.tables:
        return _look_up(scope, names.tables[tree.name], tree)
    if tree.name in FUNCTIONS:
        return _call_function(scope, FUNCTIONS[tree.name], tree)
    for argument in tree.arguments:
        scope.part(argument)
    fix = f"`{tree.name}` is a rule: run it with `do:`." if tree.name in names.rules else "Declare it under `formulas`."
    return scope.unknown("formula", tree.name, tree.at, [*names.formulas, *names.tables, *FUNCTIONS], fix)


def check_arguments(
    scope: Scope, callee: Formula | Rule, trees: Sequence[Tree], codes: list[Code], at: Position
) -> bool:
    if len(trees) != len(callee.parameters):
        usage = f"{callee.name}({', '.join(callee.parameters)})" if callee.parameters else callee.name
        _wrong_count(scope, callee.name, len(trees), usage, at)
        return False

    owner = "formula" if isinstance(callee, Formula) else "rule"
    for parameter, tree in zip(callee.parameters, trees, strict=True):
        scope.flow(tree, owner, callee.name, parameter)

    def against_demands() -> None:
        for parameter, tree, code in zip(callee.parameters, trees, codes, strict=True):
            want = scope.names.demands.get((owner, callee.name, parameter), ANY)
            if not fits(code.type, want):
                scope.mismatch(tree, code.type, want)

    scope.names.last_checks.append(against_demands)
    return True


def _wrong_count(scope: Scope, name: str, count: int, usage: str, at: Position) -> None:
    message = f"`{name}` is given {count} value{'s' * (count != 1)} here, which is not what it takes."
    scope.names.report(at, Fault.WRONG_ARGUMENTS, message, f"Write it as `{usage}`.")


def frame_maker(parameters: Sequence[str], codes: Sequence[Code]) -> Callable[[Run, Frame], Frame]:
    """Makes the frame of a call. The usual sizes are spelled out, for speed."""
    pairs = [(parameter, code.value) for parameter, code in zip(parameters, codes, strict=True)]
    if not pairs:
        return lambda run, frame: {"me": frame["me"]}
    first, one = pairs[0]
    if len(pairs) == 1:
        return lambda run, frame: {"me": frame["me"], first: one(run, frame)}
    second, two = pairs[1]
    if len(pairs) == 2:
        return lambda run, frame: {"me": frame["me"], first: one(run, frame), second: two(run, frame)}
    return lambda run, frame: {"me": frame["me"], **{parameter: value(run, frame) for parameter, value in pairs}}


def call_formula(scope: Scope, formula: Formula, arguments: Sequence[Tree], tree: Tree) -> Code:
    at = tree.at
    scope.use("formula", formula.name, at)
    scope.names.finish(formula)
    codes = [scope.part(argument) for argument in arguments]
    if not check_arguments(scope, formula, arguments, codes, at):
        return BROKEN
    body, new_frame = formula.code, frame_maker(formula.parameters, codes)
    if body is BROKEN:  # it uses itself, and is still being compiled
        return Code(lambda run, frame: work_out(run, formula.code, new_frame(run, frame), at), ANY)
    if is_fixed(body) and not codes:
        return constant(body.fixed, body.type)
    scope.inherit(body, at)
    value, size = body.value if scope.recording else body.unshown or body.value, body.size
    if size <= _SMALL and len(codes) <= 1:  # paid for here, as if it were written out in place
        scope.size += size
        if not codes:
            return Code(value, body.type)
        name, argument = formula.parameters[0], codes[0].value
        return Code(lambda run, frame: value(run, {"me": frame["me"], name: argument(run, frame)}), body.type)

    def called(run: Run, frame: Frame) -> Any:
        run.budget -= size
        if run.budget < 0:
            raise runaway(at)
        try:
            return value(run, new_frame(run, frame))
        except RecursionError:
            raise too_deep(at) from None

    return Code(called, body.type)


def _has_values(scope: Scope, table: Table, at: Position) -> bool:
    scope.use("table", table.name, at)
    if table.type == STEPS:
        fix = f"Write the step `roll: {table.name}`; or make every row text, with `$other` to roll another table."
        scope.names.report(at, Fault.WRONG_TYPE, f"The table `{table.name}` has steps, so it gives no value.", fix)
    return table.type != STEPS


def rollable(scope: Scope, table: Table, at: Position) -> None:
    if table.roll is None:
        fix = f"Give it a `roll:` at {table.at}, or look a number up with `{table.name}(…)`."
        scope.names.report(at, Fault.NOT_ROLLABLE, f"The table `{table.name}` does not say what to roll.", fix)


def table_value(scope: Scope, table: Table, at: Position) -> Code:
    """A table's name, used as a value, rolls it."""
    if not _has_values(scope, table, at):
        return BROKEN
    rollable(scope, table, at)
    scope.chance = scope.chance or at

    def rolled(run: Run, frame: Frame) -> Any:
        row = run.roll_table(table, frame["me"], at)
        return work_out(run, row.value or BROKEN, {"me": frame["me"]}, at)

    return Code(rolled, table.type)


def _look_up(scope: Scope, table: Table, tree: syntax.Call) -> Code:
    at = tree.at
    if len(tree.arguments) != 1:
        _wrong_count(scope, table.name, len(tree.arguments), f"{table.name}(number)", at)
        return BROKEN
    number = scope.part(tree.arguments[0], NUMBER).value
    if not _has_values(scope, table, at):
        return BROKEN
    scope.flow(tree.arguments[0], "lookup", table.name)
    scope.names.finish(table)
    scope.inherit_all(table, (row.value or BROKEN for row in table.rows), at)
    fixed: dict[Any, Any] = {}

    def looked_up(run: Run, frame: Frame) -> Any:
        key = number(run, frame)
        if key in fixed:
            return fixed[key]
        code = table.row_for(key, at).value or BROKEN
        if code.fixed is not VARIES:
            fixed[key] = code.fixed
        return work_out(run, code, {"me": frame["me"]}, at)

    return Code(looked_up, table.type)


def _call_function(scope: Scope, function: Function, tree: syntax.Call) -> Code:
    count, at = len(tree.arguments), tree.at
    if not function.accepts(count):
        _wrong_count(scope, tree.name, count, function.usage, at)
        return BROKEN
    wanted = [*function.takes, *[function.takes[-1]] * count]
    with scope.in_order_to("draw" if function.rolls else scope.purpose):
        codes = [scope.part(argument, want) for argument, want in zip(tree.arguments, wanted, strict=False)]
    if function.rolls:
        scope.chance = scope.chance or at
    if function.peeks and scope.names.secret:
        scope.peek = scope.peek or at
    gives = function.gives([code.type for code in codes]) if callable(function.gives) else function.gives
    return Code(_applied(function.run, at, [code.value for code in codes]), gives)


def _applied(function: Callable[..., Any], at: Position, values: list[Eval]) -> Eval:
    if len(values) == 2:
        one, two = values
        return lambda run, frame: function(run, at, one(run, frame), two(run, frame))
    return lambda run, frame: function(run, at, *[value(run, frame) for value in values])
