"""Verbs that make, move and remove things."""

from collections.abc import Container
from contextlib import nullcontext
from dataclasses import KW_ONLY, dataclass

from dungeonrules.interpreter.language import syntax
from dungeonrules.interpreter.language.parser import Parser
from dungeonrules.interpreter.language.resolver.names import kinds_of
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.verbs.piles import is_pile, put
from dungeonrules.interpreter.language.verbs.registry import Clause, verb
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.steps import Effect, Spawn, Transfer
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.interpreter.model.tree import NO_STEPS, Definition, Expression, Step
from dungeonrules.interpreter.model.types import ANY, THING, Type, join_types, list_of
from dungeonrules.problems import Code, pack_error


def transfer(line: Clause, count: Expression, tree: syntax.SyntaxNode, gains: bool) -> Step:
    """`gain: 2 rope`: an entry appears in the subject; a thing that exists is moved there."""
    scope, names = line.scope, line.scope.names
    if line.subject and isinstance(tree, syntax.Name):
        known: list[Container[str]] = [scope.variables, names.entries, names.settings, names.formulas, names.tables]
        known += [names.rules]
        known += [kind.stats for kind in scope.actors]
        if not any(tree.name in each for each in known):
            stats = [stat for kind in kinds_of(scope, line.subject.type) for stat in kind.stats]
            scope.unknown("stat or thing", tree.name, tree.at, [*stats, *names.entries])
            return NO_STEPS
    elif isinstance(tree, syntax.Name) and count.source and (owner := _only_others_have(scope, tree.name)):
        phrase = f"{line.verb.for_others}: {line.value.text}"
        fix = f"The {owner} have that, and the player does not. If one of them does this rule, write `me {phrase}`; "
        fix += f"otherwise say whose it is, as in `foe {phrase}`."
        if any(owner == kind.name for kind in names.actors[:1]):
            fix = f"That is the player's, and one of the party acts here: write `player {phrase}`."
        scope.unknown("name", tree.name, tree.at, (), fix)
        return NO_STEPS
    with nullcontext() if count.constant == 1 else scope.no_rules():
        return Transfer(line.at, line.subject or scope.me(line.at), count, scope.whole(tree, THING), gains)


def _only_others_have(scope: Scope, word: str) -> str | None:
    """A kind with a stat of this name, if the name means nothing else here."""
    names = scope.names
    meanings: list[Container[str]] = [scope.variables, names.entries, names.settings, names.formulas, names.tables]
    if any(word in each for each in meanings) or any(word in kind.stats for kind in scope.actors):
        return None
    return next((kind.name for kind in names.kinds.values() if word in kind.stats), None)


@verb("spawn: dwarf with threat = 4")
def spawn(line: Clause) -> Step:
    """Makes a new thing appear here. Add `in PLACE` to put it elsewhere, `as NAME` to name it for the rest of the
    rule, and `with STAT = …, …` to replace starting stats, in that order."""
    scope, phrase = line.scope, line.phrase()
    if phrase.next.kind in ("number", "dice"):
        message = "`spawn` makes one thing, and this starts with a number."
        fix = f"For several, put it under `repeat {phrase.next.text}:`."
        raise pack_error(line.value.at_offset(0), Code.WRONG_TYPE, message, fix)
    what = scope.whole(phrase.expression(), THING)
    where = scope.whole(phrase.expression(), THING) if phrase.take("in") else None
    result = scope.declare(phrase.name(), what.type) if phrase.take("as") else None
    starts = _starts(scope, phrase, what.type) if phrase.take("with") else {}
    phrase.finish()
    return Spawn(line.at, what, where, starts, result)


def _starts(scope: Scope, phrase: Parser, type: Type) -> dict[str, Expression]:
    starts: dict[str, Expression] = {}
    kinds = kinds_of(scope, type)
    while not starts or phrase.take(","):
        name = phrase.name()
        phrase.expect("=")
        stats = [kind.stats[name.name] for kind in kinds if name.name in kind.stats]
        for stat in stats:
            scope.names.finish(stat)
        if not stats:
            scope.unknown("stat", name.name, name.at, [stat for kind in kinds for stat in kind.stats])
        starts[name.name] = scope.whole(phrase.expression(), join_types(stat.type for stat in stats) if stats else ANY)
    return starts


class Move(Effect):
    wording = "move {} to {}"
    runs_rules = False


class Enter(Move):
    """In a pack that leaves places unknown, where a player's move may roll one."""

    runs_rules = True


@verb("move: me to beyond(here, north)")
def move(line: Clause) -> Step:
    """Puts a thing into another thing or a place. It sets off no hooks, unless a player enters an `unknown` place.
    With piles, `move: card from hand to deck` puts one at the bottom, and `move: hand to deck` all."""
    scope, phrase = line.scope, line.phrase()
    what = phrase.before_to()
    source = phrase.before_to() if phrase.take("from") else None
    phrase.expect("to", line.usage)
    where = phrase.rest()
    if source or is_pile(scope, where):
        return put(line, what, source, where)
    grows = any("unknown" in blueprint.node for blueprint in scope.names.maps.values())
    return (Enter if grows else Move)(line.at, (scope.whole(what, THING), scope.whole(where, THING)))


class Reveal(Effect):
    wording = "reveal {} on the map, rolling any that is still unknown"


@verb("reveal: around(here)")
def reveal(line: Clause) -> Step:
    """Shows a place, or a list of them, on the map; and rolls each that is still `unknown`. A thing stands for the
    place that it is in."""
    what = line.scope.whole(line.phrase().rest())
    if what.type.name not in ("any", "list", "thing") or isinstance(what.constant, Entry):
        message = f"`{what.source}` is not a place on the map, or a list of them."
        raise pack_error(what.at, Code.WRONG_TYPE, message, "Write something like `reveal: beyond(here, north)`.")
    return Reveal(line.at, (what,))


class Remove(Effect):
    wording = "remove {} from the game"


class RemoveAll(Remove):
    """Of a list."""


@verb("remove: this")
def remove(line: Clause) -> Step:
    """Takes a thing, or a list of them, out of the game, wherever it is. Removing `none` does nothing."""
    what = line.scope.whole(line.phrase().rest())
    if what.type.item:
        if what.is_constant and what.constant:
            message = f"`{what.source}` lists entries, and not things that are in play."
            fix = f"Say where they are, as in `remove: everywhere({what.source})`."
            raise pack_error(what.at, Code.WRONG_TYPE, message, fix)
        return RemoveAll(line.at, (line.scope.cast(what, list_of(THING)),))
    what = line.scope.cast(what, THING)
    if isinstance(what.constant, Entry):
        message = f"`{what.source}` is an entry, and this does not say which one of them to remove."
        raise pack_error(what.at, Code.WRONG_TYPE, message, f"To take one that is held, write `lose: {what.source}`.")
    return Remove(line.at, (what,))


@dataclass(eq=False, slots=True)
class Build(Effect):
    _: KW_ONLY
    blueprint: Blueprint

    def callee(self) -> Definition:
        return self.blueprint


@verb("build: cave")
def build(line: Clause) -> Step:
    """Makes one of the pack's `maps`, in place of the last, and puts the players at its start."""
    scope, phrase = line.scope, line.phrase()
    name = phrase.name(line.usage)
    phrase.finish()
    if name.name not in scope.names.maps:
        scope.unknown("map", name.name, name.at, scope.names.maps, "Declare it under `maps`.")
        return NO_STEPS
    return Build(line.at, blueprint=scope.names.maps[name.name])
