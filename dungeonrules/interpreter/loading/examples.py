"""Building the `examples` section."""

from dungeonrules import limits
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.loading.declarations import steps_or_rule
from dungeonrules.interpreter.model.pack import Example
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code


def build_examples(names: SymbolTable, section: YamlNode) -> tuple[Example, ...]:
    return tuple(_example(Scope(names, within="example"), key, node) for key, node in section)


def _example(scope: Scope, key: YamlNode, node: YamlNode) -> Example:
    if node.shape == "mapping" and not any(word in node for word in ("expect", "says", "never_says", "outcome")):
        fix = "Add `expect`, `says`, `never_says` or `outcome`."
        scope.names.report(key.at, Code.MISSING_KEY, f"The example `{key.text}` checks nothing.", fix)
    players = int(node["players"].text) if node["players"].shape == "text" else 0
    if not 0 <= players <= limits.PLAYERS:
        scope.names.report(node["players"].at, Code.LIMIT, f"At most {limits.PLAYERS} can play.", "Seat fewer.")
    return Example(
        key.text,
        key.at,
        players,
        steps_or_rule(scope, node["start"]) if "start" in node else None,
        steps_or_rule(scope, node["given"]),
        tuple(int(face.text) for face in node["dice"].items if face.shape == "text"),
        steps_or_rule(scope, node["do"]) if node["do"] else None,
        tuple(node["answers"].as_list()),
        tuple(scope.formula(scope.expression(condition)) for condition in node["expect"].as_list()),
        tuple(node["says"].as_list()),
        tuple(node["never_says"].as_list()),
        node["outcome"].text,
    )
