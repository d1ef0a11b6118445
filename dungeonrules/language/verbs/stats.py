"""Verbs that change stats and local names."""

import re
from typing import NamedTuple

from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, Code, Eval, Frame, Step, constant, nothing
from dungeonrules.language.parser import Parser
from dungeonrules.language.reading import kinds_of, owner_of
from dungeonrules.language.runtime import Run
from dungeonrules.language.scope import Scope, is_fixed
from dungeonrules.language.syntax import Tree
from dungeonrules.language.things import Kind, title
from dungeonrules.language.types import ANY, NONE, NUMBER, STAT, THING, Type, fits, join
from dungeonrules.language.values import tidy
from dungeonrules.language.verbs.registry import Line, verb
from dungeonrules.language.verbs.steps import in_turn
from dungeonrules.language.verbs.things import give_things, take_things
from dungeonrules.problems import Fault, mistake


class Target(NamedTuple):
    """A stat that is to change."""

    owner: Eval
    stat: Code
    type: Type


def _me(run: Run, frame: Frame) -> object:
    return frame["me"]


def _target(scope: Scope, tree: Tree, subject: Code | None = None) -> Target | None:
    if isinstance(tree, syntax.Index):
        return Target(owner_of(scope, tree.owner).value, scope.part(tree.stat, STAT), NUMBER)
    kinds: list[Kind]
    if isinstance(tree, syntax.Member):
        owner = owner_of(scope, tree.owner, tree.name.name)
        value, name, kinds = owner.value, tree.name.name, kinds_of(scope, owner.type)
    elif isinstance(tree, syntax.Name) and tree.name not in scope.locals:
        name = tree.name
        value, kinds = (subject.value, kinds_of(scope, subject.type)) if subject else (_me, scope.actors)
    else:
        return None
    stats = [kind.stats[name] for kind in kinds if name in kind.stats]
    for stat in stats:
        scope.names.finish(stat)
    return Target(value, constant(name, STAT), join(stat.type for stat in stats)) if stats else None


def _note(line: Line, target: Target, code: Code) -> None:
    stat = target.stat.fixed if isinstance(target.stat.fixed, str) else ""  # "" is any stat that a field names
    line.scope.flow(code.tree, stat, verb=line.verb.name)


def _change(line: Line, sign: int) -> Step:
    scope, phrase, at = line.scope, line.phrase(), line.at
    first = phrase.expression()
    amount_tree, what = (None, first) if phrase.done else (first, phrase.rest())
    if isinstance(what, syntax.Constant | syntax.Roll) or (isinstance(what, syntax.Binary) and what.operator != "or"):
        meant = f"{what.source} {amount_tree.source}" if amount_tree else f"{what.source} health"
        fix = f"Write the amount and then the stat, as in `{line.key.text}: {meant}`."
        raise mistake(what.at, Fault.BAD_EXPRESSION, "This does not end with the stat or thing that changes.", fix)
    amount = scope.whole(amount_tree, NUMBER) if amount_tree else constant(1)
    target = _target(scope, what, line.subject)
    if target is None or (target.type.name == "thing" and not line.subject):
        return (give_things if sign > 0 else take_things)(line, amount, what)
    if amount_tree is None:
        raise mistake(what.at, Fault.BAD_EXPRESSION, f"How much `{what.source}`?", line.usage)
    if not fits(target.type, NUMBER):
        message = f"`{what.source}` is {target.type}, so it cannot go up or down."
        raise mistake(what.at, Fault.WRONG_TYPE, message, f"Write `set: {what.source} = …`.")
    _note(line, target, amount)
    owner, stat, value = target.owner, target.stat.value, amount.value
    if target.owner is _me and is_fixed(target.stat):  # the usual case, with two calls fewer
        name = target.stat.fixed
        return lambda run, frame: run.change(frame["me"], name, value(run, frame), sign, at)
    return lambda run, frame: run.change(owner(run, frame), stat(run, frame), value(run, frame), sign, at)


@verb("gain: 1d6 health", for_others="gains")
def gain(line: Line) -> Step:
    """Raises a stat, up to its `max`; or gives things, as in `gain: rope` and `gain: 2 any(items)`.
    `foe gains: …` is for someone else. A negative amount counts as 0."""
    return _change(line, 1)


@verb("lose: 1d6 + 3 health", for_others="loses")
def lose(line: Line) -> Step:
    """Lowers a stat, down to its `min`; or takes things that are held, as in `lose: rope`.
    `foe loses: …` is for someone else. A negative amount counts as 0."""
    if re.fullmatch(r"[A-Z]\S* .* .*[.!]", line.value.text):
        raise mistake(
            line.at,
            Fault.WRONG_TYPE,
            "`lose` takes a stat or a thing, and this is a sentence.",
            "To end the game, write `fail:`.",
        )
    return _change(line, -1)


@verb("let: hurt = 1d6 + 2")
def let(line: Line) -> Step:
    """Names a value for the rest of the rule."""
    scope, phrase = line.scope, line.phrase()
    name, code = phrase.name(line.usage), BROKEN
    with scope.names.collecting():
        phrase.expect("=", line.usage)
        # One scope a rule, so a second `let` must keep the type of the first.
        code = scope.whole(phrase.rest(), _loosely(scope.locals.get(name.name, ANY)), title(name.name))
    scope.declare(name, join([scope.locals.get(name.name, code.type), code.type]))
    return _assign_local(scope, name, code)


def _loosely(type: Type) -> Type:
    return THING if type.name == "thing" or type == NONE else type


def _assign_local(scope: Scope, name: syntax.Name, code: Code) -> Step:
    scope.flow(code.tree, *scope.owner, name.name)
    word, value = name.name, code.value

    def assign(run: Run, frame: Frame) -> None:
        frame[word] = value(run, frame)

    def assign_number(run: Run, frame: Frame) -> None:
        frame[word] = tidy(value(run, frame), name.at)

    return assign_number if code.type == NUMBER else assign


@verb("set: loaded = false")
def set_(line: Line) -> Step:
    """Gives a stat or a local name a new value, quietly and past all hooks. A stat keeps within its `min` and `max`.
    Several can go on one line, with commas between."""
    phrase = line.phrase()
    steps = [_assignment(line, phrase)]
    while phrase.take(","):
        steps.append(_assignment(line, phrase))
    phrase.finish()
    return in_turn(steps)


def _assignment(line: Line, phrase: Parser) -> Step:
    scope, left = line.scope, phrase.expression(binding=99)
    phrase.expect("=", f"{line.usage} To add to a stat or take from it, use `gain:` or `lose:`.")
    right = phrase.expression()
    if isinstance(left, syntax.Name) and left.name in scope.locals and left.name not in ("me", "this"):
        code = scope.whole(right, _loosely(scope.locals[left.name]), title(left.name))
        scope.locals[left.name] = join([scope.locals[left.name], code.type])
        return _assign_local(scope, left, code)
    target = _target(scope, left)
    if target is None:
        if scope.whole(left).value is not BROKEN.value:
            fix = "Only stats and `let` names change in play. Declare it under a kind's `stats`."
            scope.names.report(left.at, Fault.NOT_A_STAT, f"`{left.source}` cannot be changed.", fix)
        return nothing
    code = scope.whole(right, _loosely(target.type))
    _note(line, target, code)
    owner, stat, value, at = target.owner, target.stat.value, code.value, line.at
    return lambda run, frame: run.assign(owner(run, frame), stat(run, frame), value(run, frame), at)
