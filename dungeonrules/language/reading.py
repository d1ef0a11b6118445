"""Compiling names: `health`, `foe.threat`, `me[weapon.skill]`."""

from collections.abc import Iterable, Iterator
from typing import Any

from dungeonrules.language import syntax
from dungeonrules.language.builtin import COMMON_FIELDS, DIRECTION, DIRECTION_KIND, DIRECTION_LISTS, DIRECTIONS, WORLD
from dungeonrules.language.calls import call_formula, table_value
from dungeonrules.language.code import BROKEN, VARIES, Code, Eval, Frame, constant
from dungeonrules.language.functions import FUNCTIONS
from dungeonrules.language.runtime import Run, spend, work_out
from dungeonrules.language.scope import Scope, compiles
from dungeonrules.language.things import CONTENTS, HOLDER, Kind, Thing
from dungeonrules.language.types import ANY, NUMBER, STAT, THING, Type, fits, join, list_of, thing_of, type_of
from dungeonrules.problems import Fault, PackError, Position, mistake, nearest, quoted

# Each has its help, whether it would give away a secret game, and its value.
WORLD_NAMES: dict[str, tuple[str, bool, Eval]] = {
    "player": ("the player whose turn it is", False, lambda run, frame: run.player),
    "players": ("all who are still in the game", False, lambda run, frame: run.players),
    "here": ("the place where `me` is", True, lambda run, frame: frame["me"].stats[HOLDER]),
    "map": ("the map, which holds its places and walls", True, lambda run, frame: run.map),
}


@compiles(syntax.Name)
def name(scope: Scope, tree: syntax.Name) -> Code:
    names, word = scope.names, tree.name
    if word in scope.locals:
        return Code(_local(word, tree.at), scope.locals[word])
    if kinds := [kind for kind in scope.actors if word in kind.stats]:
        return _member(scope, _local("me", tree.at), "me", kinds, tree)
    if formula := names.settings.get(word) or names.formulas.get(word):
        return call_formula(scope, formula, (), tree)
    if word in names.entries:
        scope.use("entry", word, tree.at)
        return constant(names.entries[word], thing_of(names.entries[word].kind.name))
    if word in names.kinds:
        scope.use("kind", word, tree.at)
        return constant(names.kinds[word].entries, list_of(thing_of(word)))
    if word in names.tables:
        return table_value(scope, names.tables[word], tree.at)
    if word in WORLD_NAMES:
        return _world_name(scope, tree)
    if word in DIRECTIONS:
        return constant(DIRECTIONS[word], DIRECTION)
    if word in DIRECTION_LISTS:
        return constant(DIRECTION_LISTS[word], list_of(DIRECTION))
    return _unknown(scope, tree)


def _unknown(scope: Scope, tree: syntax.Name) -> Code:
    names, word = scope.names, tree.name
    known: Iterable[str] = ()
    if word in names.rules:
        how = "`simulate` plays it" if scope.owner == ("roll",) else f"run it with `do: {word}`"
        fix = f"It is a rule, which gives no value; {how}."
    elif word in FUNCTIONS:
        fix = f"It is a function: write `{FUNCTIONS[word].usage}`, or in text, `$({word}(…))`."
    elif owners := [kind.name for kind in names.kinds.values() if word in kind.stats or word in kind.fields]:
        whose = "this" if "this" in scope.locals else "me" if word in COMMON_FIELDS else "foe"
        fix = f"The {owners[0]} have that; say whose you mean, as in `{whose}.{word}`."
    else:
        as_text = f"`{{start: {word}, type: text}}`" if scope.owner[0] == "kind" else f'`"{word}"`'
        fix = f"Declare it as a stat, setting, formula, table or entry; or, if it is text, write {as_text}."
        known = [*scope.locals, *(stat for kind in scope.actors for stat in kind.stats), *WORLD_NAMES, *DIRECTIONS]
        known = [
            *known,
            *names.settings,
            *names.formulas,
            *names.entries,
            *names.kinds,
            *names.tables,
            *DIRECTION_LISTS,
        ]
        if scope.owner[-1].startswith(("before ", "after ")) and nearest(word, known) in (None, word + "s"):
            known, fix = (
                (),
                f"A hook sees only {quoted(scope.locals)}. Hook a rule that takes `{word}`.",
            )
    return scope.unknown("name", word, tree.at, known, fix)


def _local(word: str, at: Position) -> Eval:
    def local(run: Run, frame: Frame) -> Any:
        try:
            return frame[word]
        except KeyError:
            fix = "The step that names it was skipped. Give it a value with `let:` at the top of the rule."
            raise mistake(at, Fault.NO_VALUE, f"`{word}` has no value yet.", fix) from None

    return local


def _world_name(scope: Scope, tree: syntax.Name) -> Code:
    _, secret, value = WORLD_NAMES[tree.name]
    if secret and scope.names.secret:
        scope.peek = scope.peek or tree.at
    player = thing_of(*(kind.name for kind in scope.names.actors[:1]))
    return Code(value, {"player": player, "players": list_of(player)}.get(tree.name, THING))


def kinds_of(scope: Scope, type: Type) -> list[Kind]:
    scope.names.spend(len(scope.names.kinds) >> 3)
    every = [*scope.names.kinds.values(), DIRECTION_KIND, WORLD.kind]
    return [kind for kind in every if kind.name in type.kinds or not type.kinds]


def owner_of(scope: Scope, tree: syntax.Tree, member: str = "") -> Code:
    """What stands before a dot. Reading from it checks it in play, so it needs no cast."""
    owner = scope.part(tree)
    if not fits(owner.type, THING):
        scope.mismatch(tree, owner.type, THING)
        return BROKEN
    if owner.type == ANY and isinstance(tree, syntax.Name):
        having = [kind.name for kind in scope.names.kinds.values() if member in kind.stats]
        scope.demand(tree, THING if any(member in kind.fields for kind in kinds_of(scope, ANY)) else thing_of(*having))
    return owner


@compiles(syntax.Member)
def member(scope: Scope, tree: syntax.Member) -> Code:
    word = tree.name.name
    owner = owner_of(scope, tree.owner, word)
    if owner is BROKEN:
        return BROKEN
    if word in scope.names.kinds:
        return Code(_contents(owner.value, scope.names.kinds[word], tree), list_of(thing_of(word)))
    kinds = kinds_of(scope, owner.type)
    if having := [kind for kind in kinds if word in kind.stats or word in kind.fields]:
        return _member(scope, owner.value, _local_name(scope, tree.owner), having, tree.name)
    known = [*scope.names.kinds, *(name for kind in kinds for name in (*kind.stats, *kind.fields))]
    fix = f"Declare it under `kinds`{': ' + ' or '.join(sorted(owner.type.kinds)) if owner.type.kinds else ''}."
    return scope.unknown("stat or field", word, tree.name.at, known, fix)


def _local_name(scope: Scope, tree: syntax.Tree) -> str | None:
    """A local can be read straight from the frame, which saves a call."""
    return tree.name if isinstance(tree, syntax.Name) and tree.name in scope.locals and not scope.recording else None


def _member(scope: Scope, owner: Eval, local: str | None, kinds: list[Kind], tree: syntax.Name) -> Code:
    word, at = tree.name, tree.at
    stats = [kind.stats[word] for kind in kinds if word in kind.stats]
    types = [kind.fields[word] for kind in kinds if word in kind.fields]
    scope.use("stat" if stats else "field", word, at)
    for stat in stats:
        scope.names.finish(stat)
        types.append(stat.type)
        scope.peek = scope.peek or (at if stat.hidden else None)
    # A name that rolls is rolled once, so reading it rolls nothing.
    for kind in (kind for kind in kinds if word in kind.fields and word != "name"):
        scope.inherit_all((kind, word), _field_codes(scope, kind, word), at)
    if word in scope.names.given or word == "name":
        return Code(_slow_reader(owner, word, at), join(types))
    return Code((_stat_reader if stats else _field_reader)(owner, local, word, at), join(types))


def _field_codes(scope: Scope, kind: Kind, word: str) -> Iterator[Code]:
    for entry in kind.entries:
        scope.names.finish((entry, word))
        yield entry.fields.get(word, BROKEN)


def _slow_reader(owner: Eval, word: str, at: Position) -> Eval:
    return lambda run, frame: run.read(owner(run, frame), word, frame["me"], at)


def _stat_reader(owner: Eval, local: str | None, word: str, at: Position) -> Eval:
    def stat(run: Run, frame: Frame) -> Any:
        thing = frame[local] if local in frame else owner(run, frame)
        try:
            return thing.stats[word]
        except (AttributeError, KeyError):
            return run.read(thing, word, frame["me"], at)

    return stat


def _field_reader(owner: Eval, local: str | None, word: str, at: Position) -> Eval:
    def field(run: Run, frame: Frame) -> Any:
        thing = frame[local] if local in frame else owner(run, frame)
        try:
            code = thing.entry.fields[word]
        except (AttributeError, KeyError):
            return run.read(thing, word, frame["me"], at)
        if code.fixed is not VARIES:
            return code.fixed
        return work_out(run, code, {"me": frame["me"], "this": thing}, at)

    return field


def _contents(owner: Eval, kind: Kind, tree: syntax.Member) -> Eval:
    def contents(run: Run, frame: Frame) -> tuple[Thing, ...]:
        holder = owner(run, frame)
        if not isinstance(holder, Thing):
            raise not_a_thing(holder, kind.name, tree.at)
        held = holder.stats[CONTENTS]
        spend(run, len(held) >> 3, tree.at)
        return tuple([thing for thing in held if thing.entry.kind is kind])

    return contents


@compiles(syntax.Index)
def index(scope: Scope, tree: syntax.Index) -> Code:
    owner, stat = owner_of(scope, tree.owner).value, scope.part(tree.stat, STAT).value
    given, local, at = frozenset(scope.names.given), _local_name(scope, tree.owner), tree.at

    def picked(run: Run, frame: Frame) -> Any:
        thing, word = frame[local] if local in frame else owner(run, frame), stat(run, frame)
        try:
            if word not in given:
                return thing.stats[word]
        except (AttributeError, KeyError):
            pass
        return run.read(thing, word, frame["me"], at)

    return Code(picked, NUMBER)  # a field of the type `stat` can name only a number


def stat_name(scope: Scope, tree: syntax.Tree) -> Code:
    """A stat as a value, as in `skill: strength`."""
    if not isinstance(tree, syntax.Name):
        return scope.part(tree, STAT)
    stats = [kind.stats[tree.name] for kind in scope.names.kinds.values() if tree.name in kind.stats]
    if not stats:
        known = [stat for kind in scope.names.kinds.values() for stat in kind.stats]
        return scope.unknown("stat", tree.name, tree.at, known)
    scope.use("stat", tree.name, tree.at)
    for stat in stats:
        scope.names.finish(stat)
        if not fits(stat.type, NUMBER):
            scope.mismatch(tree, stat.type, NUMBER)
    return constant(tree.name, STAT)


def not_a_thing(value: object, member: str | None, at: Position) -> PackError:
    message = f"This needs a thing{f' with `{member}`' if member else ''}, but it came to {type_of(value)}."
    return mistake(at, Fault.NO_VALUE, message, "Check that it is there first, with `if` or `when`.")
