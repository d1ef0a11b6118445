"""Compiling numbers, dice and the signs between them."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from dungeonrules import limits
from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, Code, Eval, Frame, constant
from dungeonrules.language.dice import Dice
from dungeonrules.language.reading import stat_name
from dungeonrules.language.runtime import Run, spend
from dungeonrules.language.scope import Scope, compiles, is_fixed
from dungeonrules.language.things import CONTENTS, Thing, alike, same
from dungeonrules.language.types import ANY, FLAG, LIST, NONE, NUMBER, STAT, THING, Type, fits, join, list_of
from dungeonrules.language.values import Number, tidy, whole
from dungeonrules.problems import Fault, Position, mistake

_ARITHMETIC: dict[str, tuple[Callable[[Any, Any], Any], Type]] = {
    "+": (operator.add, NUMBER),
    "-": (operator.sub, NUMBER),
    "<": (operator.lt, FLAG),
    "<=": (operator.le, FLAG),
    ">": (operator.gt, FLAG),
    ">=": (operator.ge, FLAG),
}


@compiles(syntax.Constant)
def literal(scope: Scope, tree: syntax.Constant) -> Code:
    return constant(tree.value)


@compiles(syntax.Roll)
def roll(scope: Scope, tree: syntax.Roll) -> Code:
    dice, at = tree.dice, tree.at
    scope.chance = scope.chance or at
    scope.size += dice.count * (1 + 3 * dice.explodes)
    if tree.count is None:
        return Code(_thrown(dice, at) if scope.recording else _quickly(dice), NUMBER)
    count = scope.part(tree.count, NUMBER).value

    def counted(run: Run, frame: Frame) -> Any:
        these = dice.times(whole(count(run, frame), at), at)
        spend(run, these.count * 4, at)
        return _thrown(these, at)(run, frame)

    return Code(counted, NUMBER)


def _thrown(dice: Dice, at: Position) -> Eval:
    return lambda run, frame: sum(dice.kept(run.throw(dice, at)))


def _quickly(dice: Dice) -> Eval:
    """The same draws as `run.throw` makes, with nothing written down."""
    sides, count, throws = dice.sides, dice.count, range(dice.count)
    if dice.explodes or dice.fudge or dice.digits > 1:
        return lambda run, frame: sum(dice.kept(dice.throw(lambda faces: faces[int(run.random() * len(faces))])))
    if count == 1 and not dice.dropped:
        return lambda run, frame: int(run.random() * sides) + 1
    dropped, reverse = dice.dropped, dice.keep == "lowest"

    def several(run: Run, frame: Frame) -> int:
        random = run.random
        faces = [int(random() * sides) for _ in throws]
        if dropped:
            faces.sort(reverse=reverse)
            del faces[:dropped]
        return sum(faces) + count - dropped

    return several


@compiles(syntax.ListOf)
def listed(scope: Scope, tree: syntax.ListOf) -> Code:
    codes = [scope.part(item) for item in tree.items]
    for code, item in zip(codes, tree.items, strict=True):
        if code.type.item:
            scope.names.report(item.at, Fault.WRONG_TYPE, "A list cannot hold a list.", "Join lists with `+`.")
    type, values = list_of(join(code.type for code in codes)), [code.value for code in codes]
    if all(map(is_fixed, codes)):
        return constant(tuple(code.fixed for code in codes), type)
    return Code(lambda run, frame: _flat(tuple([value(run, frame) for value in values]), tree.at), type)


def _flat(items: tuple[Any, ...], at: Position) -> tuple[Any, ...]:
    if any(isinstance(item, tuple) for item in items):
        raise mistake(at, Fault.WRONG_TYPE, "A list cannot hold a list.", "Join lists with `+`.")
    return items


@compiles(syntax.Unary)
def unary(scope: Scope, tree: syntax.Unary) -> Code:
    operand = scope.part(tree.operand, ANY if tree.operator == "not" else NUMBER)
    value = operand.value
    if tree.operator == "not":
        return Code(lambda run, frame: not value(run, frame), FLAG)
    return constant(-operand.fixed) if is_fixed(operand) else Code(lambda run, frame: -value(run, frame), NUMBER)


@compiles(syntax.Conditional)
def conditional(scope: Scope, tree: syntax.Conditional) -> Code:
    condition = scope.part(tree.condition).value
    with scope.maybe():
        then, otherwise = scope.part(tree.then), scope.part(tree.otherwise)
    one, other = then.value, otherwise.value
    return Code(
        lambda run, frame: one(run, frame) if condition(run, frame) else other(run, frame),
        join([then.type, otherwise.type]),
    )


@compiles(syntax.Binary)
def binary(scope: Scope, tree: syntax.Binary) -> Code:
    return _BINARY.get(tree.operator, _arithmetic)(scope, tree, scope.part(tree.left))


def _arithmetic(scope: Scope, tree: syntax.Binary, left: Code) -> Code:
    sign, at = tree.operator, tree.at
    if sign in _LISTS and left.type.item:
        return _of_lists(sign, left, scope.part(tree.right, NUMBER if sign == "*" else LIST), at)
    left = scope.cast(left, NUMBER, tree.left)
    right = scope.part(tree.right, ANY if sign == "*" else NUMBER)
    if sign == "*" and right.type.item:
        return _of_lists(sign, right, left, at)
    one, right = left.value, scope.cast(right, NUMBER, tree.right) if sign == "*" else right
    other = right.value
    if sign == "*":
        return Code(lambda run, frame: tidy(one(run, frame) * other(run, frame), at), NUMBER)
    if sign == "/":
        if right.fixed == 0:
            _divide(1, 0, tree)
        return Code(lambda run, frame: _divide(one(run, frame), other(run, frame), tree), NUMBER)
    work, type = _ARITHMETIC[sign]
    if is_fixed(right):
        number = right.fixed
        return Code(lambda run, frame: work(one(run, frame), number), type)
    return Code(lambda run, frame: work(one(run, frame), other(run, frame)), type)


def _divide(one: Number, other: Number, tree: syntax.Binary) -> Number:
    if not other:
        raise mistake(tree.right.at, Fault.DIVIDE_BY_ZERO, "This divides by zero.", "Divide by `max(1, …)` instead.")
    return tidy(Fraction(one, other), tree.at)


def _without(items: tuple[Any, ...], others: tuple[Any, ...], at: Position) -> tuple[Any, ...]:
    """One is taken out for each of the others, as a card is from a deck."""
    left = list(items)
    for other in others:
        index = next((index for index, item in enumerate(left) if same(item, other)), len(left))
        del left[index : index + 1]
    return tuple(left)


_LISTS: dict[str, Callable[[Any, Any, Position], Any]] = {
    "+": lambda items, others, at: items + others,
    "-": _without,
    "*": lambda items, times, at: items * min(whole(times, at), limits.PLACES // max(len(items), 1) + 1),
}


def _of_lists(sign: str, left: Code, right: Code, at: Position) -> Code:
    def worked(run: Run, frame: Frame) -> Any:
        items, other = left.value(run, frame), right.value(run, frame)
        spend(run, len(items) * len(other) if sign == "-" else 0, at)
        items = _LISTS[sign](items, other, at)
        if len(items) > limits.PLACES:
            raise mistake(at, Fault.LIMIT, f"This list is past the limit of {limits.PLACES:,} items.", "Keep fewer.")
        spend(run, len(items), at)
        return items

    return Code(worked, join([left.type, right.type]) if sign == "+" else left.type)


def _logic(scope: Scope, tree: syntax.Binary, left: Code) -> Code:
    with scope.maybe():
        right = scope.part(tree.right)
    one, other = left.value, right.value
    if tree.operator == "and":
        return Code(lambda run, frame: bool(one(run, frame) and other(run, frame)), FLAG)
    # `or` between two of a sort gives the first that is there: `here.beasts or critters`.
    either = join([left.type, right.type])
    if either == ANY and ANY not in (left.type, right.type):
        return Code(lambda run, frame: bool(one(run, frame) or other(run, frame)), FLAG)
    return Code(lambda run, frame: one(run, frame) or other(run, frame), either)


def _equality(scope: Scope, tree: syntax.Binary, left: Code) -> Code:
    one = left.value
    if tree.operator == "is" and (is_kind := _kind_test(scope, tree.right)):
        one = scope.cast(left, THING, tree.left).value
        return Code(lambda run, frame: is_kind(one(run, frame)), FLAG)
    named = left.type == STAT and isinstance(tree.right, syntax.Name) and tree.right.name not in scope.locals
    with scope.in_order_to("compare"):
        right = stat_name(scope, tree.right) if named else scope.part(tree.right)
    if not fits(right.type, left.type) and left.type != NONE:
        scope.mismatch(tree.right, right.type, left.type)
    scope.size += 20 * bool(left.type.item and right.type.item)  # two lists take longer
    other, equal = right.value, operator.eq if NUMBER in (left.type, right.type) else same
    if tree.operator == "is" and equal is same:
        equal = alike
    if tree.operator == "!=":
        return Code(lambda run, frame: not equal(one(run, frame), other(run, frame)), FLAG)
    return Code(lambda run, frame: equal(one(run, frame), other(run, frame)), FLAG)


def _kind_test(scope: Scope, tree: syntax.Tree) -> Callable[[Any], bool] | None:
    if not isinstance(tree, syntax.Name) or tree.name in scope.locals or tree.name not in scope.names.kinds:
        return None
    kind = scope.names.kinds[tree.name]
    return lambda value: isinstance(value, Thing) and value.entry.kind is kind


def _has(scope: Scope, tree: syntax.Binary, left: Code) -> Code:
    if not fits(left.type, THING) and not left.type.item:
        scope.mismatch(tree.left, left.type, THING)
    is_kind = _kind_test(scope, tree.right)
    with scope.in_order_to("compare"):
        sought = BROKEN if is_kind else scope.part(tree.right, left.type.item or (ANY if left.type == ANY else THING))

    def has(run: Run, frame: Frame) -> bool:
        holder, wanted = left.value(run, frame), sought.value(run, frame)
        items = holder.stats[CONTENTS] if isinstance(holder, Thing) else holder if isinstance(holder, tuple) else ()
        spend(run, len(items), tree.at)
        matches = alike if isinstance(holder, Thing) else same
        return any(map(is_kind, items)) if is_kind else any(matches(item, wanted) for item in items)

    return Code(has, FLAG)


def _over_items(scope: Scope, tree: syntax.Binary, left: Code) -> Code:
    """`list where condition` and `list by number`; in both, `it` is each item in turn."""
    source = scope.cast(left, LIST, tree.left)
    item, filters, before = source.type.item or ANY, tree.operator == "where", scope.size
    outer = scope.locals.get("it")
    scope.locals["it"] = item
    with scope.maybe():
        measure = scope.part(tree.right, ANY if filters else NUMBER).value
    del scope.locals["it"]
    if outer:
        scope.locals["it"] = outer
    size = scope.size - before

    def measured(run: Run, frame: Frame) -> Any:
        items, inner, results = source.value(run, frame), dict(frame), []
        spend(run, size * len(items), tree.at)
        for each in items:
            inner["it"] = each
            result = measure(run, inner)
            if not filters:
                results.append((result, each))
            elif result:
                results.append(each)
        return tuple(results) if filters else results

    return Code(measured, list_of(item) if filters else Type("ranked", item=item))


_BINARY = {"and": _logic, "or": _logic, "has": _has, "where": _over_items, "by": _over_items}
_BINARY |= dict.fromkeys(("=", "!=", "is"), _equality)
