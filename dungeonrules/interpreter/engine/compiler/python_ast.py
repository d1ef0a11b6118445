"""Short ways to build Python's own syntax tree."""

import ast
import sys
from collections.abc import Sequence
from typing import Any

FUNCTION = "body"

_AT: dict[str, Any] = {"lineno": 1, "col_offset": 0}
_NO_TYPE_PARAMETERS: dict[str, Any] = {"type_params": []} if sys.version_info >= (3, 12) else {}
_LOAD, _STORE = ast.Load(), ast.Store()


def literal(value: float | str | bool | None) -> ast.expr:
    return ast.Constant(value, **_AT)


def name(id: str) -> ast.Name:
    return ast.Name(id, _LOAD, **_AT)


def dot(owner: ast.expr, *attributes: str) -> ast.expr:
    for attribute in attributes:
        owner = ast.Attribute(owner, attribute, _LOAD, **_AT)
    return owner


def item(owner: ast.expr, key: ast.expr) -> ast.expr:
    return ast.Subscript(owner, key, _LOAD, **_AT)


def call(function: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.Call(function, list(arguments), [], **_AT)


def compare(left: ast.expr, operator: type[ast.cmpop], right: ast.expr) -> ast.expr:
    return ast.Compare(left, [operator()], [right], **_AT)


def between(low: ast.expr, value: ast.expr, high: ast.expr) -> ast.expr:
    return ast.Compare(low, [ast.LtE(), ast.LtE()], [value, high], **_AT)


def binary(left: ast.expr, operator: type[ast.operator], right: ast.expr) -> ast.expr:
    return ast.BinOp(left, operator(), right, **_AT)


def minus(operand: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.USub(), operand, **_AT)


def not_(operand: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), operand, **_AT)


def and_(*operands: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.And(), list(operands), **_AT) if operands[1:] else operands[0]


def or_(*operands: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.Or(), list(operands), **_AT)


def either(test: ast.expr, then: ast.expr, otherwise: ast.expr) -> ast.expr:
    return ast.IfExp(test, then, otherwise, **_AT)


def walrus(id: str, value: ast.expr) -> ast.expr:
    return ast.NamedExpr(ast.Name(id, _STORE, **_AT), value, **_AT)


def after(namings: Sequence[ast.expr], value: ast.expr) -> ast.expr:
    """`value`, once some `:=` have run. No value of a game is `...`, so the test always holds."""
    tests = [compare(naming, ast.IsNot, ast.Constant(..., **_AT)) for naming in namings]
    return and_(*tests, value)


def tuple_(*items: ast.expr) -> ast.expr:
    return ast.Tuple(list(items), _LOAD, **_AT)


def mapping(pairs: Sequence[tuple[str, ast.expr]]) -> ast.expr:
    return ast.Dict([literal(key) for key, _ in pairs], [value for _, value in pairs], **_AT)


def joined(pieces: Sequence[str | ast.expr]) -> ast.expr:
    values = [literal(each) if isinstance(each, str) else ast.FormattedValue(each, -1, None, **_AT) for each in pieces]
    return ast.JoinedStr(values, **_AT)


def comprehension(result: ast.expr, id: str, items: ast.expr, *conditions: ast.expr) -> ast.expr:
    return ast.ListComp(result, [ast.comprehension(ast.Name(id, _STORE, **_AT), items, list(conditions), 0)], **_AT)


def generator(result: ast.expr, id: str, items: ast.expr) -> ast.expr:
    return ast.GeneratorExp(result, [ast.comprehension(ast.Name(id, _STORE, **_AT), items, [], 0)], **_AT)


def _parameters(ids: Sequence[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(id, **_AT) for id in ids], None, [], [], None, [])


def lambda_(id: str, result: ast.expr) -> ast.expr:
    return ast.Lambda(_parameters([id]), result, **_AT)


# Statements


def _stored(place: Any) -> Any:
    """The same name, attribute or item, to be assigned to."""
    fields = {field: getattr(place, field) for field in place._fields}
    return type(place)(**fields | {"ctx": _STORE}, **_AT)


def _filled(statements: list[ast.stmt]) -> list[ast.stmt]:
    return statements or [ast.Pass(**_AT)]


def do(expression: ast.expr) -> ast.stmt:
    return ast.Expr(expression, **_AT)


def assign(place: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([_stored(place)], value, **_AT)


def add_to(place: ast.expr, amount: int) -> ast.stmt:
    return ast.AugAssign(_stored(place), ast.Add(), literal(amount), **_AT)


def give(value: ast.expr) -> ast.stmt:
    return ast.Return(value, **_AT)


def throw(error: ast.expr) -> ast.stmt:
    return ast.Raise(error, literal(None), **_AT)


def if_(test: ast.expr, then: list[ast.stmt], otherwise: Sequence[ast.stmt] = ()) -> ast.stmt:
    return ast.If(test, _filled(then), list(otherwise), **_AT)


def for_(place: ast.expr, items: ast.expr, body: list[ast.stmt]) -> ast.stmt:
    return ast.For(_stored(place), items, body, [], **_AT)


def while_(test: ast.expr, body: list[ast.stmt]) -> ast.stmt:
    return ast.While(test, body, [], **_AT)


def handler(error: ast.expr, statement: ast.stmt) -> ast.ExceptHandler:
    return ast.ExceptHandler(error, None, [statement], **_AT)


def attempt(body: list[ast.stmt], on_error: ast.ExceptHandler) -> ast.stmt:
    return ast.Try(body, [on_error], [], [], **_AT)


def finally_(body: list[ast.stmt], last: ast.stmt) -> ast.stmt:
    return ast.Try(_filled(body), [], [], [last], **_AT)


def nonlocal_(ids: list[str]) -> ast.stmt:
    return ast.Nonlocal(ids, **_AT)


def define(id: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.stmt:
    return ast.FunctionDef(id, _parameters(parameters), body, [], **_NO_TYPE_PARAMETERS, **_AT)
