"""Building menus. What is drawn may not roll."""

import re

from dungeonrules.interpreter.language.parser import Parser
from dungeonrules.interpreter.language.resolver.names import is_known, kinds_of
from dungeonrules.interpreter.language.resolver.operators import sentence
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs.flow import each_of
from dungeonrules.interpreter.language.verbs.questions import check_reason, slug
from dungeonrules.interpreter.loading.action_keys import key_problems
from dungeonrules.interpreter.loading.declarations import require, steps_or_rule
from dungeonrules.interpreter.loading.schema import MENU_KEYS
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.expressions import Contents, Local, Where
from dungeonrules.interpreter.model.pack import Action, Menu
from dungeonrules.interpreter.model.things import Kind
from dungeonrules.interpreter.model.tree import Expression, Formula, Variable
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, suggest


def condition(scope: Scope, node: YamlNode) -> Formula | None:
    return scope.formula(scope.without_dice(scope.expression(node), "A `when`")) if node else None


def drawn(scope: Scope, expression: Expression, what: str) -> Formula:
    return scope.formula(scope.without_secrets(scope.without_dice(expression, what), what))


def drawn_text(scope: Scope, node: YamlNode, default: str = "") -> Formula:
    return drawn(scope, sentence(scope, node, default), "Text on the screen")


def declare_parties(names: SymbolTable, section: YamlNode) -> dict[str, Formula]:
    """Whom each menu is `for`. This comes before any rule is resolved, since their stats need no `me.`."""
    parties = {}
    for key, node in section:
        if _is_for_a_party(node):
            scope = Scope(names)
            members = scope.expression(_list_alone(names, node["for"]), types.list_of(types.THING))
            parties[key.text] = scope.formula(scope.without_dice(members, "A menu's `for`"))
            held = [part.kind for part in members.walk() if isinstance(part, Contents)]
            kinds = _kinds_in(scope, members.type) or held
            names.member_kinds += [kind for kind in kinds if kind not in names.member_kinds]
            names.actors += [kind for kind in kinds if kind not in names.actors]
    return parties


def _is_for_a_party(menu: YamlNode) -> bool:
    """An action may be named `for`."""
    return menu["for"].shape == "text" and not menu["for"].text.startswith("same as ")


def _list_alone(names: SymbolTable, node: YamlNode) -> YamlNode:
    """`for: hero in me.heroes` is a habit from `each`."""
    if not (named := re.match(r"\w+ in ", node.text)):
        return node
    rest = node.text[named.end() :]
    message = "A menu's `for` gives no name to each member, who is `me` in its actions."
    names.report(node.at, Code.BAD_EXPRESSION, message, f"Write `for: {rest}`.")
    return YamlNode("text", node.at_offset(named.end()), rest)


def _kinds_in(scope: Scope, listed: types.Type) -> list[Kind]:
    return kinds_of(scope, listed.item_type) if listed.item_type.kinds else []


def build_menus(names: SymbolTable, section: YamlNode, parties: dict[str, Formula]) -> tuple[Menu, ...]:
    menus = []
    for key, node in section:
        scope, members = Scope(names), parties.get(key.text)
        actors = _kinds_in(scope, members.type) if members else []
        when = condition(scope, node["when"])
        prompt = drawn_text(Scope(names, me=actors), node["prompt"], "What do you do?")
        own_keys = [*MENU_KEYS, "for"] if members else MENU_KEYS
        bodies = [(name, _shared(scope, section, name, body)) for name, body in node if name.text not in own_keys]
        actions = {each.id: each for each in (_action(Scope(names, me=actors), name, body) for name, body in bodies)}
        if not actions and node.shape != "broken":
            names.report(key.at, Code.MISSING_KEY, f"The menu `{key.text}` has no actions.", "Add `wait: {do: …}`.")
        menus.append(Menu(key.text, key.at, when, prompt, actions, steps_or_rule(scope, node["then"]), members))
    return tuple(sorted(menus, key=lambda menu: menu.when is None))


def _shared(scope: Scope, menus: YamlNode, key: YamlNode, node: YamlNode) -> YamlNode:
    """`rest: same as explore` is that menu's `rest`."""
    if node.shape != "text":
        return node
    other = node.text.removeprefix("same as ")
    if other == node.text:
        fix = f"Put `do:` and its steps under it; or, to borrow it from another menu, write `{key.text}: same as MENU`."
        scope.names.report(node.at, Code.WRONG_SHAPE, f"The action `{key.text}` has no `do`.", fix)
    elif menus[other][key.text].shape == "mapping":
        return menus[other][key.text]
    else:
        having = [name.text for name, menu in menus if menu[key.text].shape == "mapping"]
        message = f"There is no menu `{other}` with an action `{key.text}`."
        scope.names.report(node.at, Code.UNKNOWN_NAME, message, suggest(other, having) or "Write it out.", key.text)
    return YamlNode("broken", node.at)


def _offers(scope: Scope, node: YamlNode) -> tuple[Formula | None, Formula | None, Formula | None]:
    """An action's `when`, its items, and its stock. What follows in the scope is given the item."""
    plain, items = Scope(scope.names, me=scope.actors), None
    if node["each"].shape == "text":
        with scope.names.collecting():
            name, listed = each_of(scope, Parser(node["each"]), "Write it like `each: item in me.items`.")
            items = plain.formula(scope.without_dice(listed, "An action's `each`"))
            is_new = node["when"] and name.name in node["when"].text and not is_known(plain, name.name)
            scope.check_free(name)
            scope.take(Variable(name.name, is_parameter=True), listed.type.item_type)
            if is_new:
                return _item_by_item(plain, node["when"], name.name, items)
    if not items:
        scope.parameters += (Variable("item", is_parameter=True),)
    return condition(plain, node["when"]), items, None


def _item_by_item(
    scope: Scope, when: YamlNode, name: str, stock: Formula
) -> tuple[Formula | None, Formula, Formula | None]:
    """A `when` that names the item is tried on each."""
    item, listed = Variable(name, is_parameter=True), stock.tree
    with scope.naming(item, listed.type.item_type):
        test = scope.without_dice(scope.expression(when), "A `when`")
    if not any(isinstance(part, Local) and part.variable is item for part in test.walk()):
        return scope.formula(test), stock, None
    return None, scope.formula(Where(listed.at, listed.source, listed.type, (listed, test), it=item)), stock


def _action(scope: Scope, key: YamlNode, node: YamlNode) -> Action:
    names = scope.names
    id = slug(key.text) if " " in key.text else key.text
    names.questions.add(id)
    require(names, key, node, "do", "Add `do:` with its steps.")
    when, items, stock = _offers(scope, node)
    names.problems += key_problems(node["key"])
    label, about = drawn_text(scope, node["label"]), drawn_text(scope, node["about"])
    check_reason(scope, node)
    why_not = reason(scope, node["why_not"])
    steps = steps_or_rule(scope, node["do"])
    gives_up = node["gives_up"].is_true
    return Action(id, key.at, label, about, steps, node["key"].text, when, items, gives_up, why_not, stock)


def reason(scope: Scope, node: YamlNode) -> Formula | None:
    return drawn(scope, scope.text(node), "Text on the screen") if node else None
