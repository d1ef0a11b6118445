"""Building the `maps` section."""

from functools import partial
from typing import Any

from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.loading.declarations import require
from dungeonrules.interpreter.loading.policies import check_option
from dungeonrules.interpreter.maps import SHAPES
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.interpreter.model.tree import INVALID, Formula
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, closest_match

_TYPES = {"number": types.NUMBER, "flag": types.FLAG, "entry": types.THING}


def declare_maps(names: SymbolTable, section: YamlNode) -> None:
    for key, node in section:
        if "shape" not in node and (typed := closest_match("shape", node.pairs)):
            message = f"A map has no such key as `{typed}`."
            names.report(node.pairs[typed][0].at, Code.UNKNOWN_KEY, message, "Did you mean `shape`?")
        else:
            require(names, key, node, "shape", f"Add `shape:` with one of: {', '.join(SHAPES)}.")
        shown = node["shown"].text or ("never" if names.secret else "always")
        names.maps[key.text] = blueprint = Blueprint(key.text, key.at, node["shape"].text, shown, {}, node)
        if blueprint.shape in SHAPES:
            names.pending[blueprint] = partial(_resolve, names, blueprint, key)


def _resolve(names: SymbolTable, blueprint: Blueprint, key: YamlNode) -> None:
    scope = Scope(names)
    for name, option in SHAPES[blueprint.shape].parameters.items():
        if option.required:
            require(names, key, blueprint.node, name, option.help)
        if option.when == "as it grows" and name in blueprint.node and "unknown" not in blueprint.node:
            message, fix = f"`{name}` is for a map that grows.", "Add `unknown:` with what stands behind a shut door."
            names.report(blueprint.node.pairs[name][0].at, Code.BAD_MAP, message, fix)
        if node := blueprint.node[name]:
            blueprint.options[name] = _option(scope, option.type, node)
    if "diagonal" in blueprint.options and blueprint.options["diagonal"].tree is not INVALID:
        from dungeonrules.interpreter.maps.geometry import diagonal_of

        with names.collecting():
            diagonal_of(blueprint)
    if "unknown" in blueprint.options:
        _check_unknown(names, blueprint)


def _check_unknown(names: SymbolTable, blueprint: Blueprint) -> None:
    unknown, node = blueprint.options["unknown"], blueprint.node
    if not isinstance(unknown.constant, Entry):
        if unknown.tree is not INVALID:
            fix = "Name one, as in `unknown: mist`."
            names.report(node["unknown"].at, Code.BAD_MAP, "The map's `unknown` must be one fixed entry.", fix)
        del blueprint.options["unknown"]
    for name, option in SHAPES[blueprint.shape].parameters.items():
        if option.when == "all at once" and name in node:
            message = f"A map that is rolled as it is explored cannot have `{name}`."
            names.report(node.pairs[name][0].at, Code.BAD_MAP, message, f"Remove `{name}`, or else `unknown`.")


def _option(scope: Scope, type: str, node: YamlNode) -> Any:
    if type == "drawing":
        return node.text
    if type == "options":
        for item in node.as_list():
            check_option(scope.names, item)
        return tuple(item.text for item in node.as_list())
    if type == "entries":
        return _entries(scope, node)
    if type == "legend":
        return {symbol.text: _entries(scope, value) for symbol, value in node}
    if type != "counts":
        return scope.formula(scope.expression(node, _TYPES[type]))
    counts = {}
    for key, value in node:
        if key.text in scope.names.entries:
            counts[scope.names.entries[key.text]] = scope.formula(scope.expression(value, types.NUMBER))
        else:
            scope.unknown("entry", key.text, key.at, scope.names.entries)
    return counts


def _entries(scope: Scope, node: YamlNode) -> Formula:
    """A list, where one entry alone counts as a list of one."""
    if node.shape == "text":
        if (alone := scope.expression(node)).type.name != "thing":
            return scope.formula(scope.cast(alone, types.list_of(types.THING)))
        node = YamlNode("list", node.at, items=[node])
    return scope.formula(scope.expression(node, types.list_of(types.THING)))
