"""Building the panels of the screen."""

import re

from dungeonrules.interpreter.language.resolver.names import kinds_of
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.loading.declarations import require
from dungeonrules.interpreter.loading.menus import condition, drawn, drawn_text
from dungeonrules.interpreter.loading.yaml_mistakes import in_quotes
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.pack import Panel, PanelItem
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code
from dungeonrules.text import humanise


def build_screen(names: SymbolTable, section: YamlNode) -> tuple[Panel, ...]:
    panels: list[Panel] = []
    for key, node in section:
        require(names, key, node, "show", "List its lines: stats, or text.")
        outer = Scope(names)
        when, of = condition(outer, node["when"]), None
        if node["of"]:
            whose = outer.expression(node["of"])
            whose = outer.cast(whose, types.list_of(types.THING) if whose.type.item else types.THING)
            whose = outer.without_dice(whose, "A panel's `of`")
            of = outer.formula(outer.without_secrets(whose, "The screen"))
        is_list = bool(of and of.type.item)
        scope = Scope(names, me=kinds_of(outer, of.type.item or of.type) if of else names.actors[:1])
        lines = tuple(
            tuple(item for part in line.as_list() for item in _items(scope, part)) for line in node["show"].items
        )
        named_already = not of and any(not panel.of and not panel.when for panel in panels)
        default = humanise(key.text) if named_already or is_list else ""
        heading = drawn_text(outer if is_list else scope, node["title"], default)
        panels.append(Panel(key.text, of, heading, lines, when))
    return tuple(panels)


def _items(scope: Scope, node: YamlNode) -> list[PanelItem]:
    if not node.pairs:
        return [_item(scope, "", node)]
    when = condition(scope, node["when"]) if len(node.pairs) > 1 else None
    items = []
    for key, value in node:
        if re.search(r"\$[^\d\s]", key.text):
            fix = f"If it is all one text, put it in quotes: {in_quotes(f'{key.text}: {value.text}')}"
            scope.names.report(key.at, Code.NEEDS_QUOTES, "A label, before a colon, cannot have `$` names.", fix)
        elif key.text != "when" or not when:
            items.append(_item(scope, key.text, value)._replace(when=when))
    return items


def _item(scope: Scope, label: str, node: YamlNode) -> PanelItem:
    """One word in small letters is a stat; anything else is text."""
    stats = [stat for kind in scope.actors for stat in kind.stats]
    if node.text in stats:
        scope.without_secrets(scope.expression(node), "The screen")
        return PanelItem(label, node.at, node.text)
    if re.fullmatch(r"[a-z_]\w*", node.text) and not node.quoted:
        if blank := _blank_for(scope, node.text):
            fix = f"Only a stat can stand alone here. Write `{label or humanise(node.text)}: {blank}`."
            scope.unknown("stat", node.text, node.at, (), fix)
        else:
            scope.unknown("stat", node.text, node.at, stats, "If this is text, put it in quotes.")
    return PanelItem(label, node.at, text=drawn(scope, scope.text(node), "The screen"))


def _blank_for(scope: Scope, word: str) -> str:
    """How text would show a kind, a field, a formula or a setting."""
    if word in scope.names.kinds or any(word in kind.fields for kind in scope.actors):
        return f"$me.{word}"
    return f"${word}" if word in scope.names.formulas or word in scope.names.settings else ""
