"""Building kinds: their stats and fields."""

import math
from functools import partial

from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.loading.declarations import check_name, parse_type, require, typed_value
from dungeonrules.interpreter.loading.schema import ENTRY_KEYS, SECTIONS
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.expressions import FormulaCall, Read, StatBound
from dungeonrules.interpreter.model.numbers import SMALL_INT
from dungeonrules.interpreter.model.things import Field, Kind, Stat, new_kind
from dungeonrules.interpreter.model.tree import INVALID, Formula
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code
from dungeonrules.text import humanise


def declare_kinds(names: SymbolTable, pack: YamlNode) -> None:
    for key, _ in pack["kinds"]:
        check_name(names, key)
        if key.text in SECTIONS:
            names.report(key.at, Code.NAME_CLASH, f"`{key.text}` is a section of every pack.", "Pick another name.")
        else:
            names.kinds[key.text] = new_kind(key.text, key.at)
    for kind in names.kinds.values():
        _declare_members(names, kind, pack["kinds"][kind.name])


def _declare_members(names: SymbolTable, kind: Kind, node: YamlNode) -> None:
    for section in ("stats", "fields"):
        for key, value in node[section]:
            check_name(names, key)
            if key.text in ENTRY_KEYS or key.text in kind.stats or key.text in names.kinds:
                message = f"`{key.text}` already means something for the {kind.name}."
                names.report(key.at, Code.NAME_CLASH, message, "Remove it here, or pick another name.")
            elif section == "fields":
                kind.fields[key.text] = Field(key.text, key.at, parse_type(names, value), kind)
            else:
                label = value["name"].text or humanise(key.text)
                stat = Stat(key.text, label, key.at, kind, Formula(key.text, key.at))
                stat.secret, stat.face_down = value["hidden"].is_true, value["face_down"].is_true
                stat.hidden = stat.secret or value["bookkeeping"].is_true
                kind.stats[key.text] = stat
                names.pending[stat] = partial(_resolve_stat, names, kind, stat, key, value)
    names.unsettled += kind.fields.values()


def own_scope(names: SymbolTable, kind: Kind) -> Scope:
    """In a stat's start and bounds, a bare stat is the thing's own."""
    return Scope(names, this=kind, me=[kind], within="stat")


def _resolve_stat(names: SymbolTable, kind: Kind, stat: Stat, key: YamlNode, node: YamlNode) -> None:
    scope = own_scope(names, kind)
    if node.shape == "mapping":
        require(names, key, node, "start", "Add its starting value, as in `start: 0`.")
    if node["type"]:
        stat.type = parse_type(names, node["type"])
    typed = node["start"] if node.shape == "mapping" else node
    start = typed_value(scope, typed, stat.type, stat.label) if typed else INVALID
    if not node["type"]:
        stat.type = types.THING if start.type == types.NONE else start.type
    if types.STEPS in (stat.type, stat.type.item):
        names.report(stat.at, Code.WRONG_TYPE, "A stat cannot hold steps.", "Declare it under `fields`.")
    if stat.face_down and not types.is_assignable(stat.type, types.LIST):
        message = f"`{stat.name}` starts as {stat.type}, but only a list can lie face down."
        names.report(node["face_down"].at, Code.WRONG_TYPE, message, "To keep it secret, write `hidden: true`.")
    if node["min"] or node["max"]:
        if not types.is_assignable(stat.type, types.NUMBER):
            message = f"`{stat.name}` starts as {stat.type}, but only a number can have bounds."
            names.report(stat.at, Code.WRONG_TYPE, message, "Start it at a number.")
        elif start is not INVALID:
            stat.type, start = types.NUMBER, scope.cast(start, types.NUMBER)
        _resolve_bounds(scope, kind, stat, node)
    if stat.type == types.NUMBER and not stat.dynamic_bounds:
        least = max(math.ceil(stat.low.constant), -SMALL_INT) if stat.low else -SMALL_INT
        stat.safe_range = range(least, 1 + (min(math.floor(stat.high.constant), SMALL_INT) if stat.high else SMALL_INT))
    scope.formula(start, stat.start)


def _resolve_bounds(scope: Scope, kind: Kind, stat: Stat, node: YamlNode) -> None:
    def bound(typed: YamlNode) -> Formula | None:
        if not typed:
            return None
        return scope.formula(scope.without_dice(scope.expression(typed, types.NUMBER), "A `min` or `max`"))

    stat.low, stat.high = bound(node["min"]), bound(node["max"])
    bounds = [each for each in (stat.low, stat.high) if each]
    stat.dynamic_bounds = not all(each.is_constant for each in bounds)
    if stat.dynamic_bounds:
        parts = [part for each in bounds for part in each.tree.walk()]
        read = {part.name for part in parts if isinstance(part, Read)}
        through_formula = any(isinstance(part, FormulaCall | StatBound) for part in parts)
        scope.names.spend(len(kind.stats) >> 2)
        kind.dynamically_bounded = tuple(each for each in kind.stats.values() if each.dynamic_bounds)
        for other in kind.stats.values():
            other.bounds_others |= through_formula or other.name in read
    elif stat.low and stat.high and stat.low.constant > stat.high.constant:
        message = f"The `max` of `{stat.name}` is below its `min`."
        scope.names.report(node["max"].at, Code.BAD_RANGE, message, "Swap them.")
