"""Resolving numbers, dice and the signs between them."""

from dungeonrules import costs
from dungeonrules.interpreter.language import syntax
from dungeonrules.interpreter.language.resolver.names import is_known, stat_name
from dungeonrules.interpreter.language.resolver.scope import Scope, resolves
from dungeonrules.interpreter.model.expressions import (
    ORDERINGS,
    AllOf,
    By,
    Conditional,
    ListOf,
    Operation,
    Roll,
    Sign,
    Text,
    Where,
)
from dungeonrules.interpreter.model.numbers import divide
from dungeonrules.interpreter.model.tree import VARIES, Constant, Expression, Variable
from dungeonrules.interpreter.model.types import (
    ANY,
    FLAG,
    LIST,
    NONE,
    NUMBER,
    STAT,
    TEXT,
    THING,
    Type,
    fits,
    join,
    list_of,
    type_of,
)
from dungeonrules.interpreter.model.yaml_nodes import Node
from dungeonrules.problems import Fault


def _operation(tree: syntax.Tree, sign: Sign, type: Type, *operands: Expression) -> Operation:
    return Operation(tree.at, tree.source, type, operands, sign=sign)


@resolves(syntax.Constant)
def literal(scope: Scope, tree: syntax.Constant) -> Expression:
    return Constant(tree.at, tree.source, type_of(tree.value), fixed=tree.value)


@resolves(syntax.Roll)
def roll(scope: Scope, tree: syntax.Roll) -> Expression:
    count = (scope.part(tree.count, NUMBER),) if tree.count else ()
    return Roll(tree.at, tree.source, NUMBER, count, dice=tree.dice)


@resolves(syntax.ListOf)
def listed(scope: Scope, tree: syntax.ListOf) -> Expression:
    items = tuple(scope.part(item) for item in tree.items)
    for item in items:
        if item.type.item:
            scope.names.report(item.at, Fault.WRONG_TYPE, "A list cannot hold a list.", "Join lists with `+`.")
    fixed = tuple(item.fixed for item in items) if all(item.is_fixed for item in items) else VARIES
    return ListOf(tree.at, tree.source, list_of(join(item.type for item in items)), items, fixed=fixed)


@resolves(syntax.Unary)
def unary(scope: Scope, tree: syntax.Unary) -> Expression:
    if tree.operator == "not":
        return _operation(tree, Sign.NOT, FLAG, scope.part(tree.operand))
    number = scope.part(tree.operand, NUMBER)
    negated = _operation(tree, Sign.NEGATE, NUMBER, number)
    if number.is_fixed:
        negated.fixed = -number.fixed
    return negated


@resolves(syntax.Conditional)
def conditional(scope: Scope, tree: syntax.Conditional) -> Expression:
    condition = scope.part(tree.condition)
    with scope.no_rules():
        then, otherwise = scope.part(tree.then), scope.part(tree.otherwise)
    return Conditional(tree.at, tree.source, join([then.type, otherwise.type]), (condition, then, otherwise))


@resolves(syntax.Binary)
def binary(scope: Scope, tree: syntax.Binary) -> Expression:
    left = scope.part(tree.left)
    if tree.operator in ("is", "=", "!=") and tree.right.source == "empty" and not _has_a_meaning(scope, "empty"):
        some = f"{left.source}.KIND" if left.type.name == "thing" else left.source
        fix = f"Write `not {some}` for an empty list, and just `{some}` for one that has something in it."
        return scope.unknown("name", "empty", tree.right.at, (), fix)
    return _BINARY.get(tree.operator, _arithmetic)(scope, tree, left)


def _has_a_meaning(scope: Scope, word: str) -> bool:
    """After `is`, any kind's stat may be named."""
    return is_known(scope, word) or word in scope.names.rules or word in scope.names.meanings


def _arithmetic(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    sign = Sign(tree.operator)
    if left.type.item and sign in (Sign.ADD, Sign.SUBTRACT, Sign.MULTIPLY):
        return _of_lists(scope, tree, scope.cast(left, LIST))
    left, right = scope.cast(left, NUMBER), scope.part(tree.right)
    if sign is Sign.MULTIPLY and right.type.item:
        right = scope.cast(right, LIST)
        return _operation(tree, Sign.REPEAT, right.type, right, left)
    right = scope.cast(right, NUMBER)
    if sign is Sign.DIVIDE and right.fixed == 0:
        divide(1, 0, right.at)
    return _operation(tree, sign, FLAG if sign in ORDERINGS else NUMBER, left, right)


def _of_lists(scope: Scope, tree: syntax.Binary, items: Expression) -> Expression:
    if tree.operator == "*":
        return _operation(tree, Sign.REPEAT, items.type, items, scope.part(tree.right, NUMBER))
    others = scope.part(tree.right, LIST)
    if tree.operator == "-":
        return _operation(tree, Sign.WITHOUT, items.type, items, others)
    return _operation(tree, Sign.JOIN, join([items.type, others.type]), items, others)


def _range(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    return _operation(tree, Sign.RANGE, list_of(NUMBER), scope.cast(left, NUMBER), scope.part(tree.right, NUMBER))


def _logic(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    with scope.no_rules():
        right = scope.part(tree.right)
    if tree.operator == "and":
        return _operation(tree, Sign.AND, FLAG, left, right)
    either = join([left.type, right.type])
    if either == ANY and ANY not in (left.type, right.type):
        return _operation(tree, Sign.OR, FLAG, left, right)
    return _operation(tree, Sign.FIRST_THERE, either, left, right)


def _equality(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    sign = Sign(tree.operator)
    if sign is Sign.IS and (kind := _kind_named(scope, tree.right)):
        return _operation(tree, sign, FLAG, scope.cast(left, THING), kind)
    names_a_stat = left.type == STAT and isinstance(tree.right, syntax.Name) and tree.right.name not in scope.types
    right = stat_name(scope, tree.right) if names_a_stat else scope.part(tree.right)
    if not fits(right.type, left.type) and left.type != NONE:
        scope.mismatch(right, left.type)
    return _operation(tree, sign, FLAG, left, right)


def _kind_named(scope: Scope, tree: syntax.Tree) -> AllOf | None:
    if not isinstance(tree, syntax.Name) or tree.name in scope.types:
        return None
    kind = scope.names.kinds.get(tree.name) or scope.names.families.get(tree.name)
    return AllOf(tree.at, tree.source, LIST, kind=kind, fixed=kind.entries) if kind else None


def _has(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    if not fits(left.type, THING) and not left.type.item:
        scope.mismatch(left, THING)
    want = left.type.item or (ANY if left.type == ANY else THING)
    sought = _kind_named(scope, tree.right) or scope.lenient(scope.part(tree.right), want)
    return _operation(tree, Sign.HAS, FLAG, left, sought)


def _over_items(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    """`list where condition` and `list by number`; in both, `it` is each item in turn."""
    items, it = scope.cast(left, LIST), Variable("it", given=True)
    with scope.naming(it, items.type.each), scope.no_rules():
        measure = scope.part(tree.right, ANY if tree.operator == "where" else NUMBER)
    item = items.type.item or ANY
    if tree.operator == "where":
        repeated = len(items.fixed) * measure.size() if items.is_fixed else 0
        return Where(
            tree.at,
            tree.source,
            list_of(item),
            (items, measure),
            it=it,
            written_out=repeated * (repeated <= costs.UNROLLED_WHERE_SIZE),
        )
    return By(tree.at, tree.source, Type("ranked", item=item), (items, measure), it=it)


_BINARY = {"and": _logic, "or": _logic, "has": _has, "to": _range, "where": _over_items, "by": _over_items}
_BINARY |= dict.fromkeys(("=", "!=", "is"), _equality)


@resolves(syntax.Text)
def text(scope: Scope, tree: syntax.Text) -> Expression:
    words, blanks = [""], []
    for part in tree.parts:
        if isinstance(part, str):
            words[-1] += part
        else:
            blanks.append(scope.whole(part))  # each is a roll of its own, since text has no sum to show
            words.append("")
    fixed = VARIES if blanks else words[0]
    return Text(tree.at, tree.source, TEXT, tuple(blanks), words=tuple(words), optional=tree.optional, fixed=fixed)


def sentence(scope: Scope, node: Node, default: str = "") -> Expression:
    """Text that stands alone: if it opens with `$foe`, "the rat" becomes "The rat"."""
    said = scope.text(node, default)
    if isinstance(said, Text):
        said.capital = node.text.startswith("$")
    return said
