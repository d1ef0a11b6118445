"""Building kinds and their entries."""

from functools import partial

from dungeonrules.language import types
from dungeonrules.language.builtin import COMMON_FIELDS, new_entry, new_kind
from dungeonrules.language.code import BROKEN, Code, constant
from dungeonrules.language.names import Names
from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Rule
from dungeonrules.language.scope import Scope, is_fixed
from dungeonrules.language.things import Entry, Kind, Stat, title
from dungeonrules.loading.declarations import check_name, fill_rule, parse_type, require, typed_value
from dungeonrules.loading.entry_shape import checked_entry
from dungeonrules.loading.policies import build_policy
from dungeonrules.loading.schema import ENTRY_KEYS, SECTIONS
from dungeonrules.problems import Fault, Position, suggest

_WHEN_LEFT_OUT = {"flag": False, "text": "", "list": ()}


def declare_kinds(names: Names, pack: Node) -> None:
    for key, _ in pack["kinds"]:
        check_name(names, key)
        if key.text in SECTIONS:
            names.report(key.at, Fault.NAME_CLASH, f"`{key.text}` is a section of every pack.", "Pick another name.")
        else:
            names.kinds[key.text] = new_kind(key.text)
            names.kinds[key.text].at = key.at
    for kind in names.kinds.values():
        _declare_members(names, kind, pack["kinds"][kind.name])


def _declare_members(names: Names, kind: Kind, node: Node) -> None:
    for section in ("stats", "fields"):
        for key, value in node[section]:
            check_name(names, key)
            if key.text in ENTRY_KEYS or key.text in kind.stats or key.text in names.kinds:
                message = f"`{key.text}` already means something for the {kind.name}."
                names.report(key.at, Fault.NAME_CLASH, message, "Remove it here, or pick another name.")
            elif section == "fields":
                kind.fields[key.text] = parse_type(names, value)
            else:
                label = value["name"].text or title(key.text)
                stat = Stat(key.text, label, key.at, types.ANY, BROKEN, hidden=value["hidden"].is_true)
                kind.stats[key.text] = stat
                names.pending[stat] = partial(_compile_stat, names, kind, stat, key, value)


def _own_scope(names: Names, kind: Kind, owner: tuple[str, ...]) -> Scope:
    """In a stat's start and bounds, a bare stat is the thing's own."""
    return Scope(names, owner, this=kind, me=[kind])


def _compile_stat(names: Names, kind: Kind, stat: Stat, key: Node, node: Node) -> None:
    scope = _own_scope(names, kind, ("kind", kind.name))
    if node.shape == "mapping":
        require(names, key, node, "start", "Add its starting value, as in `start: 0`.")
    if node["type"]:
        stat.type = parse_type(names, node["type"])
    if start := node["start"] if node.shape == "mapping" else node:
        stat.start = typed_value(scope, start, stat.type, stat.label)
    if not node["type"]:
        stat.type = types.THING if stat.start.type == types.NONE else stat.start.type
    stat.type = types.NUMBER if stat.type == types.NUMBER else stat.type  # the engine compares by identity
    if types.STEPS in (stat.type, stat.type.item):
        names.report(stat.at, Fault.WRONG_TYPE, "A stat cannot hold steps.", "Declare it under `fields`.")
    mentioned = len(names.uses)
    stat.low, stat.high = (_bound(scope, stat, node[word]) for word in ("min", "max"))
    stat.moving_bounds = any(not is_fixed(bound) for bound in (stat.low, stat.high) if bound)
    read = {use.name for use in names.uses[mentioned:] if use.what == "stat"}
    through_formula = any(use.what == "formula" for use in names.uses[mentioned:])
    names.spend(len(kind.stats) >> 2)
    for other in kind.stats.values():
        other.bounds |= stat.moving_bounds and (other.name in read or through_formula)
    if stat.low and stat.high and not stat.moving_bounds and stat.low.fixed > stat.high.fixed:
        names.report(node["max"].at, Fault.BAD_RANGE, f"The `max` of `{stat.name}` is below its `min`.", "Swap them.")


def _bound(scope: Scope, stat: Stat, node: Node) -> Code | None:
    if not node:
        return None
    if not types.fits(stat.type, types.NUMBER):
        message = f"`{stat.name}` starts as {stat.type}, but only a number can have bounds."
        scope.names.report(stat.at, Fault.WRONG_TYPE, message, "Start it at a number.")
    if stat.type == types.ANY and stat.start.value is not BROKEN.value:
        stat.type = types.NUMBER
    return scope.without_dice(scope.expression(node, types.NUMBER), "A `min` or `max`")


def declare_entries(names: Names, pack: Node) -> None:
    """Call once the rules are declared, since hooks name them."""
    for kind in names.kinds.values():
        declaration = pack["kinds"][kind.name]
        every = checked_entry(names, kind, Node("text", kind.at, "every"), declaration["every"])
        entries = []
        for key, node in pack[kind.name]:
            check_name(names, key)
            names.spend(len(kind.stats) + len(kind.fields) + len(every.pairs))
            entry = new_entry(key.text, kind)
            entry.at = key.at
            _declare_entry(names, entry, checked_entry(names, kind, key, node), every, declaration["fields"])
            entries.append(names.entries.setdefault(key.text, entry))
        kind.entries = tuple(entries)
    for order, entry in enumerate(sorted(names.entries.values(), key=lambda entry: entry.at)):
        entry.order = order


def _declare_entry(names: Names, entry: Entry, own: Node, every: Node, fields: Node) -> None:
    kind, values = entry.kind, Node("mapping", own.at, pairs=every.pairs | own.pairs)
    for name, type in kind.fields.items():
        if name in values:
            entry.fields[name] = BROKEN
            names.pending[entry, name] = partial(_compile_field, names, entry, name, values[name])
        elif name not in COMMON_FIELDS:
            optional = type == types.FLAG or (fields[name].text.endswith(" or none") and type != types.NUMBER)
            if not optional and own.shape != "broken" and type != types.ANY:
                fix = f"Add `{name}:` with {type}; or give all the {kind.name} a default, under `every`."
                names.report(entry.at, Fault.MISSING_KEY, f"`{entry.id}` has no `{name}`.", fix)
            entry.fields[name] = constant(_WHEN_LEFT_OUT.get(type.name), type)
    hooks = [(key, node) for key, node in (*every, *own) if key.text.startswith(("before ", "after "))]
    names.hooked.update(" ".join(key.text.split()[1:]) for key, _ in hooks)
    names.given.update(values["gives"].pairs)
    if values["plays"] and kind not in names.actors:
        names.actors.append(kind)
    names.pending[entry] = partial(_compile_entry, names, entry, values, hooks)


def _compile_field(names: Names, entry: Entry, name: str, node: Node) -> None:
    scope, type = Scope(names, ("entry", entry.id, name), this=entry.kind), entry.kind.fields[name]
    if type == types.STEPS:
        entry.fields[name] = constant(fill_rule(Rule(name, node.at), scope, node), type)
        return
    entry.fields[name] = code = typed_value(scope, node, type)
    if name in ("about", "symbol", "colour"):
        scope.without_dice(code, f"`{name}`")


def _compile_entry(names: Names, entry: Entry, values: Node, hooks: list[tuple[Node, Node]]) -> None:
    owner = ("entry", entry.id)
    for name, stat in entry.kind.stats.items():
        names.finish(stat)
        entry.starts[name] = stat.start
        if name in values:
            entry.starts[name] = typed_value(_own_scope(names, entry.kind, owner), values[name], stat.type, stat.label)
    for key, node in values["gives"]:
        scope = Scope(names, owner, this=entry.kind)
        _check_number_stat(names, key.text, key.at)
        entry.gives[key.text] = scope.without_dice(scope.expression(node, types.NUMBER), "`gives`")
        scope.flow(entry.gives[key.text].tree, key.text, verb="gives")
    for key, node in hooks:
        hook = Rule(" ".join(key.text.split()), key.at, _hook_parameters(names, key))
        scope = Scope(names, (*owner, hook.name), hook.parameters, this=entry.kind)
        if hook.name.split()[1] in ("losing", "gaining"):
            scope.locals["amount"] = types.NUMBER
        entry.hooks.setdefault(hook.name, []).append(hook)
        if hook.parameters != ("?",):
            fill_rule(hook, scope, node)
    if values["plays"]:
        entry.plays = build_policy(names, owner, entry.at, values["plays"])


def _check_number_stat(names: Names, name: str, at: Position) -> None:
    stats = [kind.stats[name] for kind in names.kinds.values() if name in kind.stats]
    if not stats:
        fix = suggest(name, [stat for kind in names.kinds.values() for stat in kind.stats], "Declare it under `stats`.")
        names.report(at, Fault.UNKNOWN_NAME, f"There is no stat `{name}`.", fix, name)
    for stat in stats:
        names.finish(stat)
        if not types.fits(stat.type, types.NUMBER):
            names.report(at, Fault.WRONG_TYPE, f"`{name}` is {stat.type}, and cannot go up or down.", "Name a number.")


def _hook_parameters(names: Names, key: Node) -> tuple[str, ...]:
    """What a hook can see; `?` if what it hooks is not known."""
    when, *words = key.text.split()
    if len(words) == 2 and words[0] in ("losing", "gaining"):
        _check_number_stat(names, words[1], key.at_offset(len(key.text) - len(words[1])))
        return ("amount",)
    name = " ".join(words)
    if name in names.rules:
        return names.rules[name].parameters
    if (when, name) == ("after", "appearing"):
        return ()
    stats = [f"{way} {stat}" for kind in names.kinds.values() for stat in kind.stats for way in ("losing", "gaining")]
    fix = "A hook names a rule, `losing STAT` or `gaining STAT`; there is also `after appearing`."
    fix = suggest(name, [*names.rules, *stats, *(["appearing"] if when == "after" else [])], fix)
    names.report(key.at_offset(len(when) + 1), Fault.UNKNOWN_NAME, f"There is no rule `{name}` to hook.", fix, name)
    return ("?",)
