"""Building tables."""

import re
from functools import partial

from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs import VERBS, resolve_steps
from dungeonrules.interpreter.loading.declarations import parse_type, require, typed_value
from dungeonrules.interpreter.loading.yaml_mistakes import in_quotes
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.expressions import NoRepeatRoll, Roll
from dungeonrules.interpreter.model.pack import Row, Table
from dungeonrules.interpreter.model.ranges import Span, parse_ranges
from dungeonrules.interpreter.model.tree import Formula, Rule
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code
from dungeonrules.text import humanise

_NUMBER = re.compile(r"[-+−]?(0|[1-9][0-9]{0,17})(\.[0-9]{0,5}[1-9])?")  # `010` and `1.50` stay text, as typed
_RANGE_LIKE = re.compile(r"[-+<>=\d\s,–—]+")


def declare_tables(names: SymbolTable, section: YamlNode) -> None:
    for key, node in section:
        require(names, key, node, "rows", "Add `rows:`, with lines such as `1-3: Nothing.` under it.")
        rows = _rows(node["rows"])
        if not rows and node["rows"].shape in ("list", "mapping"):
            names.report(node["rows"].at, Code.MISSING_KEY, f"`{key.text}` has no rows.", "Add at least one.")
        table = Table(key.text, key.at, _type(names, node, rows), title=node["name"].text or humanise(key.text))
        table.about, table.secret = node["about"].text, node["secret"].is_true
        roll, table.no_repeats = node["roll"], node["no_repeats"].is_true
        if not roll and rows and node["rows"].shape == "list" and rows[0][1] is node["rows"].items[0]:
            roll = YamlNode("text", key.at, f"1d{len(rows)}")
        elif table.no_repeats and rows:
            message = "`no_repeats` is for rows that are a plain list, with equal chances and no `roll`."
            names.report(node.pairs["no_repeats"][0].at, Code.WRONG_SHAPE, message, "List the rows so, or remove this.")
            table.no_repeats = False
        table.roll = Formula("", key.at) if roll or not rows else None
        names.tables[key.text] = table
        names.unsettled.append(table)
        names.pending[table] = partial(_resolve, names, table, roll, rows)


def _rows(node: YamlNode) -> list[tuple[YamlNode, YamlNode]]:
    """A list is numbered from 1, unless its items bring their own ranges."""
    if node.items and all(len(item.pairs) == 1 and _RANGE_LIKE.fullmatch("".join(item.pairs)) for item in node.items):
        return [pair for item in node.items for pair in item]
    return list(node) or [(YamlNode("text", item.at, str(number)), item) for number, item in enumerate(node.items, 1)]


def _type(names: SymbolTable, node: YamlNode, rows: list[tuple[YamlNode, YamlNode]]) -> types.Type:
    if node["type"]:
        return parse_type(names, node["type"])
    if not rows:
        return types.ANY
    if any(value.shape in ("list", "mapping") for _, value in rows):
        return types.STEPS
    return types.NUMBER if all(_NUMBER.fullmatch(value.text) for _, value in rows) else types.TEXT


def _resolve(names: SymbolTable, table: Table, roll: YamlNode, rows: list[tuple[YamlNode, YamlNode]]) -> None:
    if roll:
        scope = Scope(names)
        dice = scope.expression(roll, types.NUMBER, table.title)
        if table.no_repeats and isinstance(dice, Roll):
            dice = NoRepeatRoll(dice.at, dice.source, dice.type, dice=dice.dice, table=table.name)
        scope.formula(dice, table.roll)
    double_zero = 0 if re.search(r"[-−–]\s*1$", roll.text) else 100
    # A ten-sided die has a 0 printed where it means 10.
    zero_is_ten = re.fullmatch("1?[dD]10", roll.text) and not any(re.search(r"10|^0\D", key.text) for key, _ in rows)
    built = []
    for key, node in rows:
        spans: tuple[Span, ...] = ()
        with names.collecting():
            spans = parse_ranges(re.sub(r"\b0$", "10", key.text) if zero_is_ten else key.text, key.at, double_zero)
        built.append(Row(key.text, spans, key.at, node, _result(Scope(names), table, key, node)))
    table.rows = tuple(built)
    spans_of_rows = [(span, row) for row in built for span in _joined(row.spans)]
    table.ranges = tuple(sorted(spans_of_rows, key=lambda pair: pair[0]))


def _joined(spans: tuple[Span, ...]) -> list[Span]:
    """`1-4, 3` is `1-4`."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.low <= joined[-1].high:
            span = Span(joined[-1].low, max(joined.pop().high, span.high))
        joined.append(span)
    return joined


def _result(scope: Scope, table: Table, key: YamlNode, node: YamlNode) -> Formula | Rule:
    typed = node.at.source_line[node.at.column - 1 :]
    if not node:
        fix = "Write one, even if it is only `Nothing.`"
        scope.names.report(key.at, Code.MISSING_KEY, "This row has no result.", fix)
    elif table.type != types.STEPS:
        return scope.formula(typed_value(scope, node, table.type))
    elif node.shape == "text":
        return scope.formula(scope.text(node))
    elif typed.startswith("[") and not any(item.pairs or item.text in VERBS for item in node.items):
        fix = f"Put it in quotes: {in_quotes(typed)}"
        scope.names.report(node.at, Code.NEEDS_QUOTES, "Text in square brackets is read as a list.", fix)
    else:
        return scope.rule(resolve_steps(scope, node))
    return Formula("", key.at)
