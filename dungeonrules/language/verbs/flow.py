"""Verbs that decide what runs next."""

from typing import Any

from dungeonrules.language import syntax
from dungeonrules.language.calls import check_arguments, frame_maker, rollable
from dungeonrules.language.code import BROKEN, Code, Frame, Step, nothing
from dungeonrules.language.pack import Rule, Table
from dungeonrules.language.parser import Parser
from dungeonrules.language.reading import kinds_of, not_a_thing, owner_of
from dungeonrules.language.runtime import Run, runaway, spend, too_deep, work_out
from dungeonrules.language.scope import Scope
from dungeonrules.language.things import Entry, Thing
from dungeonrules.language.types import ANY, LIST, NUMBER, STEPS, THING, Type
from dungeonrules.language.values import whole
from dungeonrules.language.verbs.registry import Line, verb
from dungeonrules.language.verbs.steps import compile_steps
from dungeonrules.problems import Fault, Position, mistake


def _head(line: Line, want: Type = ANY) -> Code:
    """The expression before the colon. The steps below are checked even if it is wrong."""
    with line.scope.names.collecting():
        head = line.head()
        if line.verb.name == "else":
            head.expect("if", "Write `else:` or `else if …:`.")
        return line.scope.whole(head.rest(), want)
    return BROKEN


def _body(line: Line) -> tuple[Step, int]:
    if not line.value:
        fix = f"Indent them further than the word `{line.verb.name}`."
        line.scope.names.report(line.at, Fault.WRONG_SHAPE, f"`{line.key.text}:` has no steps under it.", fix)
    before = line.scope.size
    with line.scope.maybe():
        return compile_steps(line.scope, line.value), line.scope.size - before + 1


@verb("if health < 5:", "steps")
def if_(line: Line) -> Step:
    """Runs its steps if the condition holds. `none`, 0 and an empty list do not hold."""
    condition, (then, _) = _head(line).value, _body(line)
    if line.otherwise is None:
        return lambda run, frame: then(run, frame) if condition(run, frame) else None
    with line.scope.maybe():
        otherwise = else_(line.otherwise)
    return lambda run, frame: then(run, frame) if condition(run, frame) else otherwise(run, frame)


@verb("else:", "steps")
def else_(line: Line) -> Step:
    """Follows an `if`, and runs if that did not. `else if …:` tries another condition."""
    return _body(line)[0] if line.key.text == "else" else if_(line)


def each_of(scope: Scope, phrase: Parser, usage: str) -> tuple[str, Code]:
    """Reads `name in list`."""
    name = phrase.name(usage)
    items = BROKEN
    with scope.names.collecting():
        phrase.expect("in", usage)
        items = scope.whole(phrase.rest(), LIST)
    scope.declare(name, items.type.item or ANY)
    scope.flow(items.tree, *scope.owner, name.name)
    return name.name, items


@verb("for item in me.items:", "steps")
def for_(line: Line) -> Step:
    """Runs its steps once for each item of a list."""
    (name, items), (body, size) = each_of(line.scope, line.head(), line.usage), _body(line)

    def loop(run: Run, frame: Frame) -> bool:
        for item in items.value(run, frame):
            spend(run, size, line.at)
            frame[name] = item
            if body(run, frame):
                return True
        return False

    return loop


@verb("repeat 3:", "steps")
def repeat(line: Line) -> Step:
    """Runs its steps that many times."""
    times, (body, size) = _head(line, NUMBER).value, _body(line)

    def loop(run: Run, frame: Frame) -> bool:
        for _ in range(whole(times(run, frame), line.at)):
            spend(run, size, line.at)
            if body(run, frame):
                return True
        return False

    return loop


@verb("while here is chute:", "steps")
def while_(line: Line) -> Step:
    """Runs its steps for as long as the condition holds."""
    condition, stops = _head(line), line.scope.stops
    body, size = _body(line)
    if condition.fixed is True and line.scope.stops == stops:
        line.scope.use("loop", "", line.at)

    def loop(run: Run, frame: Frame) -> bool:
        while condition.value(run, frame):
            spend(run, size + condition.size, line.at)
            if body(run, frame):
                return True
        return False

    return loop


@verb("do: attack(sword)", for_others="does")
def do(line: Line) -> Step:
    """Runs a rule, with its hooks; `foe does: …` runs it as someone else.
    `do: item.use` runs the steps in a thing's field, with that thing as `this`."""
    scope, tree = line.scope, line.phrase().rest()
    if isinstance(tree, syntax.Member):
        called = _do_field(scope, tree)
    elif isinstance(tree, syntax.Name | syntax.Call):
        called = _do_rule(scope, tree)
    else:
        raise mistake(tree.at, Fault.WRONG_TYPE, f"`{tree.source}` is not a rule.", line.usage)
    subject = line.subject.value if line.subject else None
    return called if subject is None else lambda run, frame: called(run, frame, actor(subject(run, frame), line.at))


def actor(value: Any, at: Position) -> Thing:
    if isinstance(value, Entry):
        message = f"This came to the entry `{value.id}`, which describes such things but is not one that is in play."
        fix = f"Use `spawn: {value.id} as NAME` to make one, or pick one with `first(here.{value.kind.name})`."
        raise mistake(at, Fault.NO_VALUE, message, fix)
    if not isinstance(value, Thing):
        raise not_a_thing(value, None, at)
    return value


def _do_rule(scope: Scope, tree: syntax.Name | syntax.Call) -> Any:
    trees, at = tree.arguments if isinstance(tree, syntax.Call) else (), tree.at
    codes = [scope.whole(argument) for argument in trees]
    if tree.name not in scope.names.rules:
        fix = f"Write `roll: {tree.name}`." if tree.name in scope.names.tables else "Declare it under `rules`."
        scope.unknown("rule", tree.name, at, () if tree.name in scope.names.tables else scope.names.rules, fix)
        return nothing
    rule = scope.names.rules[tree.name]
    scope.use("rule", rule.name, at)
    if not check_arguments(scope, rule, trees, codes, at):
        return nothing
    new_frame, hooked = frame_maker(rule.parameters, codes), rule.name in scope.names.hooked

    def called(run: Run, frame: Frame, me: Thing | None = None) -> None:
        run.budget -= rule.size
        if run.budget < 0:
            raise runaway(at)
        try:
            inner = new_frame(run, frame)
            if me:
                inner["me"] = me
            if hooked:
                run.with_hooks(rule.name, rule.steps, inner, at)
            else:
                rule.steps(run, inner)
        except RecursionError:
            raise too_deep(at) from None

    return called


def _do_field(scope: Scope, tree: syntax.Member) -> Any:
    scope.whole(tree, STEPS)
    owner = owner_of(scope, tree.owner).value

    def called(run: Run, frame: Frame, me: Thing | None = None) -> None:
        this = owner(run, frame)
        rule = run.read(this, tree.name.name, frame["me"], tree.at)
        if isinstance(rule, Rule):
            _run_steps(run, rule.steps, rule.size, {"me": me or frame["me"], "this": this}, tree.at)

    return called


def _run_steps(run: Run, steps: Step, size: int, frame: Frame, at: Position) -> None:
    spend(run, size, at)
    try:
        steps(run, frame)
    except RecursionError:
        raise too_deep(at) from None


@verb("roll: weather")
def roll(line: Line) -> Step:
    """Rolls on a table, and runs the row's steps or says its text."""
    scope, name, at = line.scope, line.phrase().node.text, line.value.at_offset(0)
    if name not in scope.names.tables:
        fix = "Declare it under `tables`. To roll dice and keep the result, write `let: result = 1d6`."
        scope.unknown("table", name, at, scope.names.tables, fix)
        return nothing
    scope.use("table", name, at)
    rollable(scope, scope.names.tables[name], at)
    return table_roller(scope.names.tables[name], at)


def table_roller(table: Table, at: Position) -> Step:
    def rolled(run: Run, frame: Frame) -> None:
        row = run.roll_table(table, frame["me"], at)
        if row.value is None:
            _run_steps(run, row.steps, row.size, {"me": frame["me"]}, at)
        elif run.narrating or row.value.rolls:
            run.tell("row", run.describe(work_out(run, row.value, {"me": frame["me"]}, at), at), row.at)

    return rolled


@verb("turn: foe")
def turn(line: Line) -> Step:
    """Gives a monster one turn: it answers the menu by its `plays`."""
    scope, tree = line.scope, line.phrase().rest()
    code = scope.whole(tree, THING)
    who = code.value

    def someone_plays() -> None:
        if not any(entry.plays for kind in kinds_of(scope, code.type) for entry in kind.entries):
            fix = "Give its entry a `plays:` list of the actions that it prefers."
            scope.names.report(tree.at, Fault.MISSING_KEY, f"`{tree.source}` does not know how to take a turn.", fix)

    scope.names.last_checks.append(someone_plays)
    return lambda run, frame: run.take_turn(actor(who(run, frame), line.at), line.at)
