"""Resolving numbers, dice and the signs between them."""

from dungeonrules import costs
from dungeonrules.interpreter.language import syntax
from dungeonrules.interpreter.language.resolver.names import is_known, stat_name
from dungeonrules.interpreter.language.resolver.scope import Scope, resolves
from dungeonrules.interpreter.model.expressions import (
    ORDERINGS,
    By,
    Conditional,
    KindEntries,
    ListOf,
    Operation,
    Operator,
    Roll,
    Text,
    Where,
)
from dungeonrules.interpreter.model.numbers import divide
from dungeonrules.interpreter.model.tree import NOT_CONSTANT, Constant, Expression, Variable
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
    is_assignable,
    join_types,
    list_of,
    type_of,
)
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code


def _operation(tree: syntax.SyntaxNode, sign: Operator, type: Type, *operands: Expression) -> Operation:
    return Operation(tree.at, tree.source, type, operands, operator=sign)


@resolves(syntax.Constant)
def literal(scope: Scope, tree: syntax.Constant) -> Expression:
    return Constant(tree.at, tree.source, type_of(tree.value), constant=tree.value)


@resolves(syntax.Roll)
def roll(scope: Scope, tree: syntax.Roll) -> Expression:
    count = (scope.part(tree.count, NUMBER),) if tree.count else ()
    return Roll(tree.at, tree.source, NUMBER, count, dice=tree.dice)


@resolves(syntax.ListOf)
def listed(scope: Scope, tree: syntax.ListOf) -> Expression:
    items = tuple(scope.part(item) for item in tree.items)
    for item in items:
        if item.type.item:
            scope.names.report(item.at, Code.WRONG_TYPE, "A list cannot hold a list.", "Join lists with `+`.")
    fixed = tuple(item.constant for item in items) if all(item.is_constant for item in items) else NOT_CONSTANT
    return ListOf(tree.at, tree.source, list_of(join_types(item.type for item in items)), items, constant=fixed)


@resolves(syntax.Unary)
def unary(scope: Scope, tree: syntax.Unary) -> Expression:
    if tree.operator == "not":
        return _operation(tree, Operator.NOT, FLAG, scope.part(tree.operand))
    number = scope.part(tree.operand, NUMBER)
    negated = _operation(tree, Operator.NEGATE, NUMBER, number)
    if number.is_constant:
        negated.constant = -number.constant
    return negated


@resolves(syntax.Conditional)
def conditional(scope: Scope, tree: syntax.Conditional) -> Expression:
    condition = scope.part(tree.condition)
    with scope.no_rules():
        then, otherwise = scope.part(tree.then), scope.part(tree.otherwise)
    return Conditional(tree.at, tree.source, join_types([then.type, otherwise.type]), (condition, then, otherwise))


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
    sign = Operator(tree.operator)
    if left.type.item and sign in (Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY):
        return _of_lists(scope, tree, scope.cast(left, LIST))
    left, right = scope.cast(left, NUMBER), scope.part(tree.right)
    if sign is Operator.MULTIPLY and right.type.item:
        right = scope.cast(right, LIST)
        return _operation(tree, Operator.REPEAT, right.type, right, left)
    right = scope.cast(right, NUMBER)
    if sign is Operator.DIVIDE and right.constant == 0:
        divide(1, 0, right.at)
    return _operation(tree, sign, FLAG if sign in ORDERINGS else NUMBER, left, right)


def _of_lists(scope: Scope, tree: syntax.Binary, items: Expression) -> Expression:
    if tree.operator == "*":
        return _operation(tree, Operator.REPEAT, items.type, items, scope.part(tree.right, NUMBER))
    others = scope.part(tree.right, LIST)
    if tree.operator == "-":
        return _operation(tree, Operator.WITHOUT, items.type, items, others)
    return _operation(tree, Operator.JOIN, join_types([items.type, others.type]), items, others)


def _range(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    return _operation(tree, Operator.RANGE, list_of(NUMBER), scope.cast(left, NUMBER), scope.part(tree.right, NUMBER))


def _logic(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    with scope.no_rules():
        right = scope.part(tree.right)
    if tree.operator == "and":
        return _operation(tree, Operator.AND, FLAG, left, right)
    either = join_types([left.type, right.type])
    if either == ANY and ANY not in (left.type, right.type):
        return _operation(tree, Operator.OR, FLAG, left, right)
    return _operation(tree, Operator.COALESCE, either, left, right)


def _equality(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    sign = Operator(tree.operator)
    if sign is Operator.IS and (kind := _kind_named(scope, tree.right)):
        return _operation(tree, sign, FLAG, scope.cast(left, THING), kind)
    names_a_stat = left.type == STAT and isinstance(tree.right, syntax.Name) and tree.right.name not in scope.types
    right = stat_name(scope, tree.right) if names_a_stat else scope.part(tree.right)
    if not is_assignable(right.type, left.type) and left.type != NONE:
        scope.mismatch(right, left.type)
    return _operation(tree, sign, FLAG, left, right)


def _kind_named(scope: Scope, tree: syntax.SyntaxNode) -> KindEntries | None:
    if not isinstance(tree, syntax.Name) or tree.name in scope.types:
        return None
    kind = scope.names.kinds.get(tree.name) or scope.names.families.get(tree.name)
    return KindEntries(tree.at, tree.source, LIST, kind=kind, constant=kind.entries) if kind else None


def _has(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    if not is_assignable(left.type, THING) and not left.type.item:
        scope.mismatch(left, THING)
    want = left.type.item or (ANY if left.type == ANY else THING)
    sought = _kind_named(scope, tree.right) or scope.lenient(scope.part(tree.right), want)
    return _operation(tree, Operator.HAS, FLAG, left, sought)


def _over_items(scope: Scope, tree: syntax.Binary, left: Expression) -> Expression:
    """`list where condition` and `list by number`; in both, `it` is each item in turn."""
    items, it = scope.cast(left, LIST), Variable("it", is_parameter=True)
    with scope.naming(it, items.type.item_type), scope.no_rules():
        measure = scope.part(tree.right, ANY if tree.operator == "where" else NUMBER)
    item = items.type.item or ANY
    if tree.operator == "where":
        repeated = len(items.constant) * measure.size() if items.is_constant else 0
        return Where(
            tree.at,
            tree.source,
            list_of(item),
            (items, measure),
            it=it,
            inline_size=repeated * (repeated <= costs.UNROLLED_WHERE_SIZE),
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
    fixed = NOT_CONSTANT if blanks else words[0]
    return Text(tree.at, tree.source, TEXT, tuple(blanks), words=tuple(words), optional=tree.optional, constant=fixed)


def sentence(scope: Scope, node: YamlNode, default: str = "") -> Expression:
    """Text that stands alone: if it opens with `$foe`, "the rat" becomes "The rat"."""
    said = scope.text(node, default)
    if isinstance(said, Text):
        said.capital = node.text.startswith("$")
    return said
