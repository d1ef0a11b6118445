"""Building the `pages` section."""

from dataclasses import replace
from functools import partial

from dungeonrules.interpreter.language.resolver.operators import sentence
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs import resolve_steps
from dungeonrules.interpreter.language.verbs.pages import ClosePage
from dungeonrules.interpreter.language.verbs.questions import slug, split_guard
from dungeonrules.interpreter.language.verbs.story import Say
from dungeonrules.interpreter.loading.declarations import steps_or_rule
from dungeonrules.interpreter.loading.menus import condition, drawn_text, reason
from dungeonrules.interpreter.loading.schema import PAGE_KEYS
from dungeonrules.interpreter.loading.shape import unknown_keys
from dungeonrules.interpreter.model.pack import Action, Page
from dungeonrules.interpreter.model.things import constant_formula
from dungeonrules.interpreter.model.tree import Block, Rule, Variable
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code


def declare_pages(names: SymbolTable, pack: YamlNode) -> None:
    """In a pack with a kind named `pages`, the section holds that kind's entries."""
    for key, node in () if "pages" in names.kinds else pack["pages"]:
        opening, nothing = Rule(key.text, key.at), Rule("", key.at)
        names.pages[key.text] = page = Page(key.text, key.at, None, constant_formula(""), {}, nothing, opening=opening)
        names.pending[page] = partial(_resolve, names, page, replace(node, pairs=dict(node.pairs)))


def _resolve(names: SymbolTable, page: Page, node: YamlNode) -> None:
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
