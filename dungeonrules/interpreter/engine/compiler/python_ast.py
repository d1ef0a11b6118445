"""Constructors for Python's own syntax tree. A plain value that is given for an operand becomes a literal."""

import ast
import sys
from collections.abc import Sequence
from typing import Any

Operand = ast.expr | float | str | None
Statements = list[ast.stmt]

FUNCTION_NAME = "body"

_LOCATION: dict[str, Any] = {"lineno": 1, "col_offset": 0}
_NO_TYPE_PARAMETERS: dict[str, Any] = {"type_params": []} if sys.version_info >= (3, 12) else {}
_LOAD = ast.Load()


def literal(value: float | str | None) -> ast.expr:
    return ast.Constant(value, **_LOCATION)


def _node(operand: Operand) -> ast.expr:
    return operand if isinstance(operand, ast.expr) else literal(operand)


def _as_target(place: Any) -> Any:
    """Return the same name, attribute or subscript, to be assigned to."""
    fields = {field: getattr(place, field) for field in place._fields}
    return type(place)(**fields | {"ctx": ast.Store()}, **_LOCATION)


def name(id: str) -> ast.Name:
    return ast.Name(id, _LOAD, **_LOCATION)


def attribute(owner: ast.expr, *attributes: str) -> ast.expr:
    for each in attributes:
        owner = ast.Attribute(owner, each, _LOAD, **_LOCATION)
    return owner


def subscript(owner: ast.expr, key: Operand) -> ast.expr:
    return ast.Subscript(owner, _node(key), _LOAD, **_LOCATION)


def call(function: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.Call(function, list(arguments), [], **_LOCATION)


def compare(left: Operand, operator: type[ast.cmpop], right: Operand) -> ast.expr:
    return ast.Compare(_node(left), [operator()], [_node(right)], **_LOCATION)


def between(low: Operand, value: ast.expr, high: Operand) -> ast.expr:
    """Return `low <= value and value <= high`, which Python runs faster than a chain. `value` is a name or a `:=`."""
    again = name(value.target.id) if isinstance(value, ast.NamedExpr) else value
    return and_(compare(low, ast.LtE, value), compare(again, ast.LtE, high))


def binary(left: ast.expr, operator: type[ast.operator], right: Operand) -> ast.expr:
    return ast.BinOp(left, operator(), _node(right), **_LOCATION)


def negate(operand: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.USub(), operand, **_LOCATION)


def not_(operand: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), operand, **_LOCATION)


def and_(*operands: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.And(), list(operands), **_LOCATION) if operands[1:] else operands[0]


def or_(*operands: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.Or(), list(operands), **_LOCATION)


def if_else(test: ast.expr, then: Operand, otherwise: Operand) -> ast.expr:
    return ast.IfExp(test, _node(then), _node(otherwise), **_LOCATION)


def lookup(mapping: ast.expr, key: Operand, otherwise: ast.expr) -> ast.expr:
    """Return `mapping[key] if key in mapping else otherwise`."""
    return if_else(compare(key, ast.In, mapping), subscript(mapping, key), otherwise)


def walrus(variable: ast.Name, value: ast.expr) -> ast.expr:
    return ast.NamedExpr(_as_target(variable), value, **_LOCATION)


def after_assignments(assignments: Sequence[ast.expr], value: ast.expr) -> ast.expr:
    """Return `value`, evaluated after some `:=`. No value of a game is `...`, so the tests always hold."""
    tests = [compare(each, ast.IsNot, ast.Constant(..., **_LOCATION)) for each in assignments]
    return and_(*tests, value)


def tuple_(*items: ast.expr) -> ast.expr:
    return ast.Tuple(list(items), _LOAD, **_LOCATION)


def dict_(pairs: Sequence[tuple[str, ast.expr]]) -> ast.expr:
    return ast.Dict([literal(key) for key, _ in pairs], [value for _, value in pairs], **_LOCATION)


def comprehension(result: ast.expr, item: ast.Name, items: ast.expr, *conditions: ast.expr) -> ast.expr:
    return ast.ListComp(result, [ast.comprehension(_as_target(item), items, list(conditions), 0)], **_LOCATION)


def generator(result: ast.expr, item: ast.Name, items: ast.expr) -> ast.expr:
    return ast.GeneratorExp(result, [ast.comprehension(_as_target(item), items, [], 0)], **_LOCATION)


def _parameters(ids: Sequence[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(id, **_LOCATION) for id in ids], None, [], [], None, [])


def lambda_(id: str, result: ast.expr) -> ast.expr:
    return ast.Lambda(_parameters([id]), result, **_LOCATION)


# Statements


def _or_pass(statements: Statements) -> Statements:
    return statements or [ast.Pass(**_LOCATION)]


def statement(expression: ast.expr) -> ast.stmt:
    return ast.Expr(expression, **_LOCATION)


def assign(place: ast.expr, value: Operand) -> ast.stmt:
    return ast.Assign([_as_target(place)], _node(value), **_LOCATION)


def add_to(place: ast.expr, amount: int) -> ast.stmt:
    return ast.AugAssign(_as_target(place), ast.Add(), literal(amount), **_LOCATION)


def return_(value: ast.expr) -> ast.stmt:
    return ast.Return(value, **_LOCATION)


def raise_(error: ast.expr) -> ast.stmt:
    return ast.Raise(error, literal(None), **_LOCATION)


def if_(test: ast.expr, then: Statements, otherwise: Sequence[ast.stmt] = ()) -> ast.stmt:
    return ast.If(test, _or_pass(then), list(otherwise), **_LOCATION)


def for_(place: ast.expr, items: ast.expr, body: Statements) -> ast.stmt:
    return ast.For(_as_target(place), items, body, [], **_LOCATION)


def while_(test: ast.expr, body: Statements) -> ast.stmt:
    return ast.While(test, body, [], **_LOCATION)


def except_(error: ast.expr, handler: ast.stmt) -> ast.ExceptHandler:
    return ast.ExceptHandler(error, None, [handler], **_LOCATION)


def try_(body: Statements, *handlers: ast.ExceptHandler) -> ast.stmt:
    return ast.Try(body, list(handlers), [], [], **_LOCATION)


def finally_(body: Statements, last: ast.stmt) -> ast.stmt:
    return ast.Try(_or_pass(body), [], [], [last], **_LOCATION)


def nonlocal_(ids: list[str]) -> ast.stmt:
    return ast.Nonlocal(ids, **_LOCATION)


def function_def(id: str, parameters: Sequence[str], body: Statements) -> ast.stmt:
    return ast.FunctionDef(id, _parameters(parameters), body, [], **_NO_TYPE_PARAMETERS, **_LOCATION)
