"""Building menus and the screen: all that is drawn, and so may not roll."""

import re

from dungeonrules.language import types
from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Action, Menu, Panel, PanelItem
from dungeonrules.language.parser import Parser
from dungeonrules.language.resolving.names import Names
from dungeonrules.language.resolving.reading import kinds_of
from dungeonrules.language.resolving.scope import Scope
from dungeonrules.language.resolving.text import sentence
from dungeonrules.language.things import title
from dungeonrules.language.tree import Expression, Formula, Variable
from dungeonrules.language.verbs.flow import each_of
from dungeonrules.language.verbs.questions import slug
from dungeonrules.loading.action_keys import key_problems
from dungeonrules.loading.declarations import require, steps_or_rule
from dungeonrules.loading.schema import MENU_KEYS
from dungeonrules.loading.yaml_mistakes import in_quotes
from dungeonrules.problems import Fault, suggest


def _condition(scope: Scope, node: Node) -> Formula | None:
    return scope.formula(scope.without_dice(scope.expression(node), "A `when`")) if node else None


def _drawn(scope: Scope, expression: Expression, what: str) -> Formula:
    return scope.formula(scope.without_secrets(scope.without_dice(expression, what), what))


def drawn_text(scope: Scope, node: Node, default: str = "") -> Formula:
    return _drawn(scope, sentence(scope, node, default), "Text on the screen")


def build_menus(names: Names, section: Node) -> tuple[Menu, ...]:
    menus = []
    for key, node in section:
        scope = Scope(names)
        when, prompt = _condition(scope, node["when"]), drawn_text(scope, node["prompt"], "What do you do?")
        bodies = [(name, _shared(scope, section, name, body)) for name, body in node if name.text not in MENU_KEYS]
        actions = {action.id: action for action in (_action(Scope(names), name, body) for name, body in bodies)}
        if not actions and node.shape != "broken":
            names.report(key.at, Fault.MISSING_KEY, f"The menu `{key.text}` has no actions.", "Add `wait: {do: …}`.")
        menus.append(Menu(key.text, key.at, when, prompt, actions, steps_or_rule(scope, node["then"])))
    return tuple(sorted(menus, key=lambda menu: menu.when is None))


def _shared(scope: Scope, menus: Node, key: Node, node: Node) -> Node:
    """`rest: same as explore` is that menu's `rest`."""
    if node.shape != "text":
        return node
    other = node.text.removeprefix("same as ")
    if other == node.text:
        fix = f"Put `do:` and its steps under it; or, to borrow it from another menu, write `{key.text}: same as MENU`."
        scope.names.report(node.at, Fault.WRONG_SHAPE, f"The action `{key.text}` has no `do`.", fix)
    elif menus[other][key.text].shape == "mapping":
        return menus[other][key.text]
    else:
        having = [name.text for name, menu in menus if menu[key.text].shape == "mapping"]
        message = f"There is no menu `{other}` with an action `{key.text}`."
        scope.names.report(node.at, Fault.UNKNOWN_NAME, message, suggest(other, having) or "Write it out.", key.text)
    return Node("broken", node.at)


def _each(scope: Scope, node: Node) -> Formula | None:
    """What follows in the scope is given the item."""
    if node.shape == "text":
        with scope.names.collecting():
            name, items = each_of(scope, Parser(node), "Write it like `each: item in me.items`.")
            listed = scope.formula(scope.without_dice(items, "An action's `each`"))
            scope.check_free(name)
            scope.take(Variable(name.name, given=True), items.type.each)
            return listed
    scope.parameters += (Variable("item", given=True),)
    return None


def _action(scope: Scope, key: Node, node: Node) -> Action:
    names = scope.names
    id = slug(key.text) if " " in key.text else key.text
    names.questions.add(id)
    require(names, key, node, "do", "Add `do:` with its steps.")
    when, items = _condition(scope, node["when"]), _each(scope, node["each"])
    names.problems += key_problems(node["key"])
    label, about = drawn_text(scope, node["label"]), drawn_text(scope, node["about"])
    steps = steps_or_rule(scope, node["do"])
    return Action(id, key.at, label, about, steps, node["key"].text, when, items, node["gives_up"].is_true)


def build_screen(names: Names, section: Node) -> tuple[Panel, ...]:
    panels: list[Panel] = []
    for key, node in section:
        require(names, key, node, "show", "List its lines: stats, or text.")
        outer = Scope(names)
        when, of = _condition(outer, node["when"]), None
        if node["of"]:
            whose = outer.without_dice(outer.expression(node["of"], types.THING), "A panel's `of`")
            of = outer.formula(outer.without_secrets(whose, "The screen"))
        scope = Scope(names, me=kinds_of(outer, of.type) if of else names.actors[:1])
        lines = tuple(
            tuple(item for part in line.listed() for item in _items(scope, part)) for line in node["show"].items
        )
        named_already = not of and any(not panel.of and not panel.when for panel in panels)
        heading = drawn_text(scope, node["title"], title(key.text) if named_already else "")
        panels.append(Panel(key.text, of, heading, lines, when))
    return tuple(panels)


def _items(scope: Scope, node: Node) -> list[PanelItem]:
    if not node.pairs:
        return [_item(scope, "", node)]
    when = _condition(scope, node["when"]) if len(node.pairs) > 1 else None
    items = []
    for key, value in node:
        if re.search(r"\$[^\d\s]", key.text):
            fix = f"If it is all one text, put it in quotes: {in_quotes(f'{key.text}: {value.text}')}"
            scope.names.report(key.at, Fault.NEEDS_QUOTES, "A label, before a colon, cannot have `$` names.", fix)
        elif key.text != "when" or not when:
            items.append(_item(scope, key.text, value)._replace(when=when))
    return items


def _item(scope: Scope, label: str, node: Node) -> PanelItem:
    """One word in small letters is a stat; anything else is text."""
    stats = [stat for kind in scope.actors for stat in kind.stats]
    if node.text in stats:
        scope.without_secrets(scope.expression(node), "The screen")
        return PanelItem(label, node.at, node.text)
    if re.fullmatch(r"[a-z_]\w*", node.text) and not node.quoted:
        scope.unknown("stat", node.text, node.at, stats, "If this is text, put it in quotes.")
    return PanelItem(label, node.at, text=_drawn(scope, scope.text(node), "The screen"))
