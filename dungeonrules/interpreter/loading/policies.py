"""Building what monsters and bots prefer."""

from dataclasses import replace

from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs.questions import slug
from dungeonrules.interpreter.loading.declarations import require
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.things import DIRECTIONS, Policy, Preference
from dungeonrules.interpreter.model.tree import Variable
from dungeonrules.interpreter.model.yaml_nodes import ABSENT, YamlNode
from dungeonrules.problems import NOWHERE, Code, Position, suggest


def build_policy(names: SymbolTable, name: str, at: Position, plays: YamlNode, is_bot: bool = False) -> Policy:
    preferences = []
    for key, node in (pair for item in plays.items for pair in (item if item.pairs else [(item, ABSENT)])):
        scope, key = Scope(names), replace(key, text=slug(key.text) if " " in key.text else key.text)
        scope.take(Variable("options", is_parameter=True), types.LIST)
        pick = scope.formula(scope.expression(node)) if node else None
        if pick and is_bot:
            scope.without_secrets(pick.tree, "A bot")
        check_option(names, key)
        preferences.append(Preference(key.text, key.at, pick, names.entries.get(key.text) or DIRECTIONS.get(key.text)))
    return Policy(name, at, tuple(preferences))


def check_option(names: SymbolTable, key: YamlNode) -> None:
    def check() -> None:
        known = {*names.questions, *names.entries, *DIRECTIONS}
        if key.shape == "text" and key.text not in known:
            message = f"There is no action, choice or question `{key.text}`."
            names.report(key.at, Code.UNKNOWN_NAME, message, suggest(key.text, known), key.text)

    names.last_checks.append(check)


def build_bots(names: SymbolTable, section: YamlNode) -> dict[str, Policy]:
    bots = {}
    for key, node in section:
        if "searches" not in node:
            require(names, key, node, "plays", "List the options that it prefers, best first.")
        bots[key.text] = bot = build_policy(names, key.text, key.at, node["plays"], is_bot=True)
        bot.about, bot.searches = node["about"].text, tuple(item.text for item in node["searches"].items)
        for item in node["searches"].items:
            check_option(names, item)
    bots.setdefault("random", Policy("random", NOWHERE, about="Picks at random, but never gives up."))
    return bots
