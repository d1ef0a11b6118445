"""Building menus. What is drawn may not roll."""

import re
import unicodedata
from dataclasses import replace
from functools import partial

from dungeonrules.interpreter.language.parser import Parser
from dungeonrules.interpreter.language.resolver.names import is_known, kinds_of
from dungeonrules.interpreter.language.resolver.operators import sentence
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs import resolve_steps
from dungeonrules.interpreter.language.verbs.flow import ClosePage, each_of
from dungeonrules.interpreter.language.verbs.questions import check_reason, slug, split_guard
from dungeonrules.interpreter.language.verbs.story import Say
from dungeonrules.interpreter.loading.declarations import require, steps_or_rule
from dungeonrules.interpreter.loading.schema import MENU_KEYS, PAGE_KEYS, unknown_keys
from dungeonrules.interpreter.loading.yaml_mistakes import in_quotes
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.expressions import Contents, Local, Where
from dungeonrules.interpreter.model.pack import Action, Menu, Page, Panel, PanelItem
from dungeonrules.interpreter.model.things import Kind, constant_formula
from dungeonrules.interpreter.model.tree import Block, Expression, Formula, Rule, Variable
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, Problem, suggest
from dungeonrules.text import humanise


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


KEY = "[a-pr-z0-9]"
_LOOKALIKES = dict(zip("аеорсухіјѕοικν", "aeopcyxijsoikv", strict=True))  # Cyrillic, then Greek


def key_problems(node: YamlNode) -> list[Problem]:
    key = node.text
    if node.shape != "text" or re.fullmatch(KEY, key):
        return []
    message = f"`{key}` cannot be an action's key."
    fix = "Use one small letter other than `q`, or a digit; the rest belong to the console."
    if len(key) == 1 and not key.isascii():
        name = unicodedata.name(key, "an unknown character").lower()
        message = f"`{key}` is {name}, and an action's key must be a plain Latin letter or a digit."
        latin = _LOOKALIKES.get(key.lower()) or unicodedata.normalize("NFKD", key.lower())[0]
        fix = f"Type `{latin}` on a Latin layout." if re.fullmatch(KEY, latin) else "Use `a` to `z`, other than `q`."
    return [Problem(node.at, Code.WRONG_SHAPE, message, fix)]


def declare_pages(names: SymbolTable, pack: YamlNode) -> None:
    """In a pack with a kind named `pages`, the section holds that kind's entries."""
    for key, node in () if "pages" in names.kinds else pack["pages"]:
        opening, nothing = Rule(key.text, key.at), Rule("", key.at)
        names.pages[key.text] = page = Page(key.text, key.at, None, constant_formula(""), {}, nothing, opening=opening)
        names.pending[page] = partial(_resolve_page, names, page, replace(node, pairs=dict(node.pairs)))


def _resolve_page(names: SymbolTable, page: Page, node: YamlNode) -> None:
    names.problems += unknown_keys(node, list(PAGE_KEYS), f"The page `{page.name}`")
    scope = Scope(names)
    page.when = condition(scope, node["when"])
    page.prompt = drawn_text(scope, node["prompt"], "What do you do?")
    text = (Say(node["text"].at, (sentence(scope, node["text"]),)),) if node["text"] else ()
    page.opening.steps = Block(page.at, (*text, *steps_or_rule(scope, node["do"]).steps.steps))
    for item in node["choices"].as_list():
        if not item.pairs:
            fix = "Write each on a line of its own, as in `Knock at the door: gatehouse`."
            names.report(item.at, Code.WRONG_SHAPE, "A choice is a label, a colon, and a page or steps.", fix)
        for label, body in item:
            choice = _choice(Scope(names), label, body)
            if page.actions.setdefault(choice.id, choice) is not choice:
                message = f"Two choices of this page have the id `{choice.id}`."
                names.report(label.at, Code.DUPLICATE, message, "Word them differently, before any bracket.")


def _choice(scope: Scope, label: YamlNode, body: YamlNode) -> Action:
    if body.shape == "text":
        body = YamlNode("mapping", body.at, pairs={"turn_to": (YamlNode("text", body.at, "turn_to"), body)})
    guard, body = split_guard(scope, body)
    when = condition(scope, guard["when"])
    scope.parameters += (Variable("item", is_parameter=True),)
    words, why_not = drawn_text(scope, label), reason(scope, guard["why_not"])
    steps = scope.rule(Block(label.at, (ClosePage(label.at), *resolve_steps(scope, body).steps)))
    scope.names.questions.add(id := slug(label.text))
    return Action(
        id, label.at, words, drawn_text(scope, YamlNode("empty", label.at)), steps, when=when, why_not=why_not
    )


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
