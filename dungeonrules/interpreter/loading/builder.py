"""A pack's merged tree to `Pack`: declare every name, then resolve every definition."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from dungeonrules import limits
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs import resolve_steps
from dungeonrules.interpreter.loading.declarations import check_name, signature, steps_or_rule
from dungeonrules.interpreter.loading.kinds import declare_entries, declare_kinds
from dungeonrules.interpreter.loading.menus import build_menus, build_screen, declare_pages, declare_parties, drawn_text
from dungeonrules.interpreter.loading.secrets import guard_secrets, turn_face_down
from dungeonrules.interpreter.loading.sections import build_bots, build_examples, declare_maps, declare_tables
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.pack import DIGEST_PART, GameSection, Origin, Pack
from dungeonrules.interpreter.model.ranges import parse_ranges
from dungeonrules.interpreter.model.things import WORLD
from dungeonrules.interpreter.model.tree import RESULT, Formula, Rule, Variable
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code
from dungeonrules.text import humanise


def assemble(
    names: SymbolTable, pack: YamlNode, base: YamlNode, name: str, origin: Origin, variants: dict[str, str]
) -> Pack:
    """`base` is the pack before variants and `--set`, which must keep each setting's type."""
    names.secret = pack["game"]["secret"].is_true
    declare_kinds(names, pack)
    player = pack["game"]["player"].text
    names.actors += [kind for kind in names.kinds.values() if player in pack[kind.name]][:1]
    known_player = bool(names.actors)
    _declare_rules(names, pack["rules"])
    declare_entries(names, pack)
    if not known_player and (pack["game"]["player"] or pack["actions"]):
        names.actors = list(names.kinds.values())  # one message about the player is enough
    _declare_formulas(names, pack, base)
    declare_tables(names, pack["tables"])
    declare_maps(names, pack["maps"])
    declare_pages(names, pack)
    parties = declare_parties(names, pack["actions"])
    _check_clashes(names, pack)

    menus, screen = build_menus(names, pack["actions"], parties), build_screen(names, pack["screen"])
    start, ends = (steps_or_rule(Scope(names), pack[word]) for word in ("start", "ends"))
    bots, examples = build_bots(names, pack["bots"]), build_examples(names, pack["examples"])
    game = _setup(names, pack, name)
    game.bot = next(iter(bots))
    names.finish_all()
    turn_face_down(names, pack["kinds"], screen)
    return Pack(
        name=name,
        origin=origin,
        digest=_digest(pack) + _hook_order_digest(names),
        variants=variants,
        game=game,
        settings=names.settings,
        formulas=names.formulas,
        kinds=names.kinds,
        entries=names.entries,
        tables=names.tables,
        rules=names.rules,
        maps=names.maps,
        families=names.families,
        pages=names.pages,
        menus=(*menus, *names.pages.values()),
        member_kinds=tuple(names.member_kinds),
        start=start,
        ends=ends,
        screen=screen,
        bots=bots,
        examples=examples,
        hooked=frozenset(names.hooked),
        bonus_stats=frozenset(names.given),
        reveals_secret=guard_secrets(names),
        load_cost=names.work,
        source=pack,
        warnings=tuple(problem for problem in names.problems if problem.code == Code.CUT_AT_HASH),
    )


def _variables(parameters: tuple[str, ...]) -> tuple[Variable, ...]:
    return tuple(Variable(name, is_parameter=True) for name in parameters)


def _declare_rules(names: SymbolTable, section: YamlNode) -> None:
    def resolve(rule: Rule, node: YamlNode) -> None:
        rule.takes_frame = rule.name in names.hooked or bool(rule.gives)  # hooks see its values, and may change them
        for parameter in rule.parameters:
            parameter.in_frame = rule.takes_frame
        scope = Scope(names, rule.parameters)
        scope.results, scope.heading = [], humanise(rule.name)
        rule.steps = resolve_steps(scope, node)
        rule.gives = types.join_types(scope.results).or_none if scope.results else None

    for key, node in section:
        name, parameters = signature(names, key)
        if name in names.rules:
            message = f"There is already a rule `{name}`, at {names.rules[name].at}."
            names.report(key.at, Code.DUPLICATE, message, "Rename one.")
        names.rules[name] = rule = Rule(name, key.at, _variables(parameters))
        rule.gives = types.ANY if _has_result(node) else None  # until it is resolved
        names.pending[rule] = partial(resolve, rule, node)


def _has_result(steps: YamlNode) -> bool:
    return RESULT in steps or any(map(_has_result, steps.items or [value for _, value in steps]))


def _declare_formulas(names: SymbolTable, pack: YamlNode, base: YamlNode) -> None:
    def resolve(formula: Formula, node: YamlNode, original: YamlNode) -> None:
        scope = Scope(names, formula.parameters)
        want = scope.expression(original).type if original and original is not node else types.ANY
        scope.formula(scope.lenient(scope.expression(node), want), formula)

    for key, node in pack["settings"]:
        check_name(names, key)
        names.settings[key.text] = setting = Formula(key.text, key.at)
        names.pending[setting] = partial(resolve, setting, node, base["settings"][key.text])
    for key, node in pack["formulas"]:
        name, parameters = signature(names, key)
        names.formulas[name] = formula = Formula(name, key.at, _variables(parameters))
        names.pending[formula] = partial(resolve, formula, node, node)


def _named_values(names: SymbolTable, pack: YamlNode) -> Iterator[tuple[str, YamlNode]]:
    for section, what in (("settings", "setting"), ("kinds", "kind"), ("formulas", "formula"), ("tables", "table")):
        yield from ((what, key) for key, _ in pack[section])
    for kind in names.kinds:
        yield from ((f"entry of the {kind}", key) for key, _ in pack[kind])


def _check_clashes(names: SymbolTable, pack: YamlNode) -> None:
    """An expression spells all of these alike, so each name can mean only one."""
    taken = {stat.name: ("stat", stat.at) for kind in names.actors for stat in kind.stats.values()}
    for what, key in _named_values(names, pack):
        name = key.text.partition("(")[0].strip() if what == "formula" else key.text
        if name in taken:
            message = f"This {what} has the same name as the {taken[name][0]} `{name}` at {taken[name][1]}."
            names.report(key.at, Code.NAME_CLASH, message, "Rename one of them.")
        taken.setdefault(name, (what, key.at))


def _setup(names: SymbolTable, pack: YamlNode, name: str) -> GameSection:
    node, scope = pack["game"], Scope(names)
    player = node["player"]
    game = GameSection(node["title"].text or humanise(name), names.entries.get(player.text, WORLD), node["author"].text)
    if player.shape == "text" and player.text not in names.entries:
        scope.unknown("entry", player.text, player.at, names.entries, "Name the entry that a player starts as.")
    elif (
        (pack["actions"] or names.pages)
        and names.kinds
        and player.shape not in ("text", "broken")
        and node.shape != "broken"
    ):
        at = pack.pairs[next(word for word in ("game", "actions", "pages") if word in pack)][0].at
        names.report(
            at, Code.MISSING_KEY, "The game does not say who plays.", "Under `game`, add `player:` with an entry."
        )
    game.about, game.help, game.secret = node["about"].text, drawn_text(scope, node["help"]), names.secret
    game.undo = (node["undo"].is_true or not node["undo"]) and not names.secret
    game.stakes = node["stakes"].is_true or not node["stakes"]
    if node["score"]:
        game.score = scope.formula(scope.without_dice(scope.expression(node["score"], types.NUMBER), "The score"))
    if node["keeps_turn"]:
        game.keeps_turn = scope.formula(scope.without_dice(scope.expression(node["keeps_turn"]), "`keeps_turn`"))
    if node["players"].shape == "text":
        with names.collecting():
            span, *others = parse_ranges(node["players"].text, node["players"].at)
            if others or not 1 <= span.low <= span.high <= limits.PLAYERS:
                names.report(
                    node["players"].at, Code.LIMIT, f"From 1 to {limits.PLAYERS} can play.", "Write it like `1-4`."
                )
            else:
                game.players = range(int(span.low), int(span.high) + 1)
    return game


def _digest(pack: YamlNode) -> str:
    """Hash what the sections that affect play say, whatever their order and layout."""

    def meaning(node: YamlNode) -> Any:
        if node.shape == "text":
            return node.text
        return (
            [[key.text, meaning(value)] for key, value in node] or [meaning(item) for item in node.items] or node.text
        )

    sections = {key.text: meaning(value) for key, value in pack if key.text not in ("examples", "bots", "variant")}
    return _hash(sections)


def _hook_order_digest(names: SymbolTable) -> str:
    """Hash the order in which hooks run. It follows the files, so moving a whole section can change it."""
    entries_by_hook = defaultdict(list)
    for entry in sorted(names.entries.values(), key=lambda entry: entry.order):
        for hook in entry.hooks:
            entries_by_hook[hook].append(entry.id)
    return _hash(entries_by_hook)


def _hash(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:DIGEST_PART]
