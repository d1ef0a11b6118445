"""Building the entries of each kind, with their hooks."""

import sys
from functools import partial

from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs import resolve_steps
from dungeonrules.interpreter.loading.declarations import check_name, typed_value
from dungeonrules.interpreter.loading.entry_shape import checked_entry
from dungeonrules.interpreter.loading.families import written_under
from dungeonrules.interpreter.loading.kinds import own_scope
from dungeonrules.interpreter.loading.policies import build_policy
from dungeonrules.interpreter.model import types
from dungeonrules.interpreter.model.things import COMMON_FIELDS, Entry, Hooks, Stat, bonus_group, constant_formula
from dungeonrules.interpreter.model.tree import RESULT, Formula, Variable, make_constant
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, Position, suggest

_WHEN_LEFT_OUT = {"flag": False, "text": "", "list": ()}


def declare_entries(names: SymbolTable, pack: YamlNode) -> None:
    """Call once the rules are declared, since hooks name them."""
    for kind in names.kinds.values():
        declaration = pack["kinds"][kind.name]
        every = checked_entry(names, kind, YamlNode("text", kind.at, "every"), declaration["every"])
        entries = []
        for key, node in pack[kind.name]:
            check_name(names, key)
            for entry, own in written_under(names, pack, kind, key, node):
                names.spend(len(kind.stats) + len(kind.fields) + len(every.pairs))
                _declare_entry(names, entry, own, every, declaration["fields"])
                entries.append(names.entries.setdefault(entry.id, entry))
        kind.entries = tuple(entries)
    for order, entry in enumerate(sorted(names.entries.values(), key=lambda entry: entry.at)):
        entry.order = order


def _declare_entry(names: SymbolTable, entry: Entry, own: YamlNode, every: YamlNode, fields: YamlNode) -> None:
    kind, values = entry.kind, YamlNode("mapping", own.at, pairs=every.pairs | own.pairs)
    for name, field in kind.fields.items():
        if name in values:
            entry.fields[name] = Formula(name, values[name].at)
        elif name not in COMMON_FIELDS:
            type = field.type
            optional = type == types.FLAG or (fields[name].text.endswith(" or none") and type != types.NUMBER)
            if not optional and own.shape != "broken" and type != types.ANY:
                fix = f"Add `{name}:` with {type}; or give all the {kind.name} a default, under `every`."
                names.report(entry.at, Code.MISSING_KEY, f"`{entry.id}` has no `{name}`.", fix)
            entry.fields[name] = constant_formula(_WHEN_LEFT_OUT.get(type.name), type)
    hooks = [(key, node) for key, node in (*every, *own) if key.text.startswith(("before ", "after "))]
    names.hooked.update(" ".join(key.text.split()[1:]) for key, _ in hooks)
    names.given.update(values["gives"].pairs)
    if values["plays"] and kind not in names.actors:
        names.actors.append(kind)
    names.pending[entry] = partial(_resolve_entry, names, entry, values, hooks)


def _resolve_entry(names: SymbolTable, entry: Entry, values: YamlNode, hooks: list[tuple[YamlNode, YamlNode]]) -> None:
    kind = entry.kind
    for name in kind.fields:
        if name in values:
            _resolve_field(Scope(names, this=kind), entry, name, values[name])
    entry.constants = {
        sys.intern(name): field.constant for name, field in entry.fields.items() if field.is_constant and name != "name"
    }
    for name, stat in kind.stats.items():
        names.finish(stat)
        entry.starts[name] = stat.start
        if name in values:
            scope = own_scope(names, kind)
            entry.starts[name] = scope.formula(typed_value(scope, values[name], stat.type, stat.label))
    for key, node in values["gives"]:
        scope = Scope(names, this=kind)
        _number_stats(names, key.text, key.at)
        entry.gives[key.text] = scope.formula(scope.without_dice(scope.expression(node, types.NUMBER), "`gives`"))
    for key, node in hooks:
        _resolve_hook(Scope(names, this=kind, within="hook"), entry, key, node)
    entry.groups_in += tuple(map(sys.intern, (*entry.hooks, *map(bonus_group, entry.gives))))
    if values["plays"]:
        entry.plays = build_policy(names, entry.id, entry.at, values["plays"])


def _resolve_field(scope: Scope, entry: Entry, name: str, node: YamlNode) -> None:
    type = entry.kind.fields[name].type
    if type == types.STEPS:
        scope.formula(make_constant(scope.rule(resolve_steps(scope, node), name), type), entry.fields[name])
        return
    value = scope.formula(typed_value(scope, node, type), entry.fields[name])
    if name in ("about", "symbol", "colour"):
        scope.without_dice(value.tree, f"`{name}`")


def _number_stats(names: SymbolTable, name: str, at: Position) -> list[Stat]:
    stats = [kind.stats[name] for kind in names.kinds.values() if name in kind.stats]
    if not stats:
        fix = suggest(name, [stat for kind in names.kinds.values() for stat in kind.stats], "Declare it under `stats`.")
        names.report(at, Code.UNKNOWN_NAME, f"There is no stat `{name}`.", fix, name)
    for stat in stats:
        names.finish(stat)
        if not types.is_assignable(stat.type, types.NUMBER):
            names.report(at, Code.WRONG_TYPE, f"`{name}` is {stat.type}, and cannot go up or down.", "Name a number.")
    return stats


def _resolve_hook(scope: Scope, entry: Entry, key: YamlNode, node: YamlNode) -> None:
    names = scope.names
    when, *words = key.text.split()
    what = " ".join(words)
    if len(words) == 2 and words[0] in ("losing", "gaining"):
        for stat in _number_stats(names, words[1], key.at_offset(len(key.text) - len(words[1]))):
            stat.hooked = True
        scope.take(Variable("amount", is_parameter=True, in_frame=True), types.NUMBER)
    elif what in names.rules:
        for parameter in names.rules[what].parameters:
            scope.take(Variable(parameter.name, is_parameter=what != "appearing", in_frame=True), types.ANY)
        if names.rules[what].gives:
            scope.take(Variable(RESULT, is_parameter=True, in_frame=True), types.ANY)
            scope.results = []
    elif (when, what) != ("after", "appearing"):
        _unknown_hook(names, when, what, key)
        return
    hook = scope.rule(resolve_steps(scope, node), f"{when} {what}")
    hook.at, hook.takes_frame = key.at, True
    hooks = entry.hooks.setdefault(what, Hooks([], []))
    (hooks.before if when == "before" else hooks.after).append(hook)


def _unknown_hook(names: SymbolTable, when: str, what: str, key: YamlNode) -> None:
    stats = [f"{way} {stat}" for kind in names.kinds.values() for stat in kind.stats for way in ("losing", "gaining")]
    fix = "A hook names a rule, `losing STAT` or `gaining STAT`; there is also `after appearing`."
    fix = suggest(what, [*names.rules, *stats, *(["appearing"] if when == "after" else [])], fix)
    names.report(key.at_offset(len(when) + 1), Code.UNKNOWN_NAME, f"There is no rule `{what}` to hook.", fix, what)
