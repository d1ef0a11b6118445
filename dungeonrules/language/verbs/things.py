"""Verbs that make, move and remove things."""

from collections.abc import Container
from typing import Any

from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, Code, Frame, Step, nothing
from dungeonrules.language.parser import Parser
from dungeonrules.language.reading import kinds_of
from dungeonrules.language.runtime import Run, spend
from dungeonrules.language.scope import Scope
from dungeonrules.language.things import CONTENTS, HOLDER, Entry, same
from dungeonrules.language.types import ANY, THING, Type, join
from dungeonrules.language.values import whole
from dungeonrules.language.verbs.flow import actor
from dungeonrules.language.verbs.registry import Line, verb
from dungeonrules.problems import Fault, mistake


def _subject(line: Line, run: Run, frame: Frame) -> Any:
    return actor(line.subject.value(run, frame), line.at) if line.subject else frame["me"]


def _things_to_change(line: Line, tree: syntax.Tree) -> Code:
    scope = line.scope
    if line.subject and isinstance(tree, syntax.Name):
        kinds, names = kinds_of(scope, line.subject.type), scope.names
        known: list[Container[str]] = [scope.locals, names.entries, names.settings, names.formulas, names.tables]
        if not any(tree.name in each for each in known + [kind.stats for kind in scope.actors]):
            stats = [stat for kind in kinds for stat in kind.stats]
            return scope.unknown("stat or thing", tree.name, tree.at, [*stats, *names.entries])
    return scope.whole(tree, THING)


def give_things(line: Line, amount: Code, tree: syntax.Tree) -> Step:
    """`gain: 2 rope`: an entry appears in the subject; a thing that exists is moved there."""
    what = _things_to_change(line, tree)

    def give(run: Run, frame: Frame) -> None:
        holder = _subject(line, run, frame)
        for _ in range(whole(amount.value(run, frame), line.at)):
            spend(run, what.size, line.at)
            thing = what.value(run, frame)
            if isinstance(thing, Entry):
                run.spawn(thing, holder, {}, frame["me"], line.at)
            elif thing:
                run.move(thing, holder, line.at)

    return give


def take_things(line: Line, amount: Code, tree: syntax.Tree) -> Step:
    with line.scope.in_order_to("compare"):
        what = _things_to_change(line, tree)

    def take(run: Run, frame: Frame) -> None:
        holder = _subject(line, run, frame)
        for _ in range(whole(amount.value(run, frame), line.at)):
            spend(run, what.size + len(holder.stats[CONTENTS]), line.at)
            wanted = what.value(run, frame)
            if held := next((thing for thing in holder.stats[CONTENTS] if same(thing, wanted)), None):
                run.move(held, None, line.at)

    return take


@verb("spawn: dwarf with threat = 4")
def spawn(line: Line) -> Step:
    """Makes a new thing appear here. Add `in PLACE` to put it elsewhere, `as NAME` to name it for the rest of the
    rule, and `with STAT = …, …` to replace starting stats, in that order."""
    scope, phrase, at = line.scope, line.phrase(), line.at
    if phrase.next.kind in ("number", "dice"):
        fix = f"For several, put it under `repeat {phrase.next.text}:`."
        raise mistake(
            line.value.at_offset(0), Fault.WRONG_TYPE, "`spawn` makes one thing, and this starts with a number.", fix
        )
    what = scope.whole(phrase.expression(), THING)
    where = scope.whole(phrase.expression(), THING) if phrase.take("in") else None
    name = phrase.name() if phrase.take("as") else None
    if name:
        scope.declare(name, what.type)
    starts = _starts(scope, phrase, what.type) if phrase.take("with") else {}
    phrase.finish()

    def spawned(run: Run, frame: Frame) -> None:
        thing, me = what.value(run, frame), frame["me"]
        if thing:
            holder = actor(where.value(run, frame) if where else me.stats[HOLDER], at)
            given = {stat: code.value(run, frame) for stat, code in starts.items()}
            thing = run.spawn(thing.entry, holder, given, me, at)
        if name:
            frame[name.name] = thing

    return spawned


def _starts(scope: Scope, phrase: Parser, type: Type) -> dict[str, Code]:
    starts: dict[str, Code] = {}
    kinds = kinds_of(scope, type)
    while not starts or phrase.take(","):
        name = phrase.name()
        phrase.expect("=")
        stats = [kind.stats[name.name] for kind in kinds if name.name in kind.stats]
        for stat in stats:
            scope.names.finish(stat)
        if not stats:
            scope.unknown("stat", name.name, name.at, [stat for kind in kinds for stat in kind.stats])
        starts[name.name] = scope.whole(phrase.expression(), join(stat.type for stat in stats) if stats else ANY)
        scope.flow(starts[name.name].tree, name.name)
    return starts


@verb("move: me to beyond(here, north)")
def move(line: Line) -> Step:
    """Puts a thing into another thing or a place. It sets off no hooks."""
    phrase = line.phrase()
    what = line.scope.whole(phrase.expression(), THING).value
    phrase.expect("to", line.usage)
    where, at = line.scope.whole(phrase.rest(), THING).value, line.at
    return lambda run, frame: run.move(actor(what(run, frame), at), actor(where(run, frame), at), at)


@verb("remove: this")
def remove(line: Line) -> Step:
    """Takes a thing out of the game, wherever it is. Removing `none` does nothing."""
    tree = line.phrase().rest()
    what = line.scope.whole(tree, THING)
    if isinstance(what.fixed, Entry):
        message = f"`{tree.source}` is an entry, and this does not say which one of them to remove."
        line.scope.names.report(
            tree.at, Fault.WRONG_TYPE, message, f"To take one that is held, write `lose: {tree.source}`."
        )
        what = BROKEN

    def removed(run: Run, frame: Frame) -> None:
        if thing := what.value(run, frame):
            run.move(actor(thing, line.at), None, line.at)

    return removed


@verb("build: cave")
def build(line: Line) -> Step:
    """Makes one of the pack's `maps`, in place of the last, and puts the players at its start."""
    scope, phrase = line.scope, line.phrase()
    name = phrase.name(line.usage)
    phrase.finish()
    if name.name not in scope.names.maps:
        scope.unknown("map", name.name, name.at, scope.names.maps, "Declare it under `maps`.")
        return nothing
    scope.use("map", name.name, name.at)
    blueprint = scope.names.maps[name.name]
    return lambda run, frame: run.build(blueprint, line.at)
