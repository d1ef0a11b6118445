"""Verbs that ask the player."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, Code, Frame, Step
from dungeonrules.language.nodes import Node
from dungeonrules.language.runtime import Choice, Run, spend
from dungeonrules.language.scope import Scope
from dungeonrules.language.text import sentence
from dungeonrules.language.things import Thing
from dungeonrules.language.types import ANY, LIST, NUMBER
from dungeonrules.language.values import whole
from dungeonrules.language.verbs.registry import Line, verb
from dungeonrules.language.verbs.steps import compile_steps
from dungeonrules.problems import Fault, mistake


@verb("ask: Which will you drop?", "text")
def ask(line: Line) -> Step:
    """Words the question for the `choose` that comes next."""
    text = sentence(line.scope, line.value)

    def asked(run: Run, frame: Frame) -> None:
        if run.narrating or text.rolls:
            run.prompt = text.value(run, frame)

    return asked


@verb("choose: item from me.items", "phrase or choices")
def choose(line: Line) -> Step:
    """Asks the player to pick from a list (`none`, if it is empty), or a number, as in `choose: stake from 1 to gold`.
    With `Label: steps` lines under it, it offers those; one that starts with a `when:` is offered only then."""
    if line.value and all(item.pairs for item in line.value.listed()):
        return _branches(line)
    scope, phrase, at = line.scope, line.phrase(), line.at
    name, source, high = phrase.name(line.usage), BROKEN, None
    with scope.names.collecting():
        phrase.expect("from", line.usage)
        first = phrase.expression()
        high = scope.whole(phrase.expression(), NUMBER) if phrase.take("to") else None
        source = scope.whole(first, NUMBER if high else LIST)
        phrase.finish()
    scope.declare(name, NUMBER if high else source.type.item or ANY)
    scope.names.questions.add(name.name)
    between = syntax.Binary("", at, "to", source.tree, high.tree) if high else source.tree
    scope.flow(between, *scope.owner, name.name)

    def number(run: Run, frame: Frame) -> None:
        assert high
        least, most = whole(source.value(run, frame), at), whole(high.value(run, frame), at)
        if least > most:
            raise mistake(at, Fault.DEAD_END, f"There is no number from {least} to {most}.", "Guard this with an `if`.")
        frame[name.name] = run.choose_number(frame["me"], name.name, least, most, at)

    def item(run: Run, frame: Frame) -> None:
        items = source.value(run, frame)
        spend(run, 5 * len(items), at)
        choices = [Choice(option_id(each), each) for each in items]
        frame[name.name] = run.choose(frame["me"], name.name, choices, at).value if items else None
        run.prompt = ""

    return number if high else item


def option_id(value: Any) -> str:
    return value.entry.id if isinstance(value, Thing) else slug(str(value))


def slug(label: str) -> str:
    """`Take cover (1d6 time)` has the id `take_cover`."""
    return "_".join(re.findall(r"[^\W_]+", label.partition(" (")[0].lower())) or "option"


def distinct(ids: Iterable[str]) -> list[str]:
    """Two ropes are `rope` and `rope-2`."""
    seen: dict[str, int] = {}
    result = []
    for id in ids:
        seen[id] = seen.get(id, 0) + 1
        result.append(id if seen[id] == 1 else f"{id}-{seen[id]}")
    return result


class _Branch(NamedTuple):
    id: str
    label: Code
    when: Code | None
    steps: Step


def _branch(scope: Scope, label: Node, body: Node) -> _Branch:
    first = body.listed()[0] if body.listed() else body
    when = scope.without_dice(scope.expression(first["when"]), "A choice's `when`") if "when" in first else None
    if when:
        rest = {word: pair for word, pair in first.pairs.items() if word != "when"}
        body = Node("list", body.at, items=[Node("mapping", first.at, pairs=rest), *body.listed()[1:]])
    text = scope.without_dice(sentence(scope, label), "A choice's label")
    scope.names.questions.add(slug(label.text))
    with scope.maybe():
        return _Branch(slug(label.text), text, when, compile_steps(scope, body))


def _branches(line: Line) -> Step:
    branches = [_branch(line.scope, label, body) for item in line.value.listed() for label, body in item]

    def chosen(run: Run, frame: Frame) -> bool | None:
        choices = [
            Choice(branch.id, branch.steps, partial(branch.label.value, run, frame))
            for branch in branches
            if branch.when is None or branch.when.value(run, frame)
        ]
        if not choices:
            run.prompt = ""
            return None
        steps: Step = run.choose(frame["me"], "", choices, line.at).value
        return steps(run, frame)

    return chosen
