"""The steps of the resolved tree that decide what runs next. Every other verb resolves to an `Effect`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from typing import ClassVar

from dungeonrules.interpreter.model import record
from dungeonrules.interpreter.model.tree import Block, Definition, Expression, Node, Rule, Step, Variable
from dungeonrules.problems import Position


def _present(*parts: Node | None) -> list[Node]:
    return [part for part in parts if part is not None]


@record
class Effect(Step):
    """A step that evaluates its values in order, and passes them to its function in `engine/execution/effects.py`."""

    values: tuple[Expression, ...] = ()
    result: Variable | None = field(default=None, kw_only=True)  # names what the function gives
    previous_at: Position | None = field(default=None, kw_only=True)  # of the step that is written just before it

    wording: ClassVar[str] = ""  # for the rulebook, with a `{}` for each value
    stops: ClassVar[bool] = False  # no step runs after it
    runs_rules: ClassVar[bool] = True  # it may set off other steps, which may put the player out

    def children(self) -> Sequence[Node]:
        return self.values


class Narration(Effect):
    """An effect that only tells the story. Its values are evaluated even when nobody listens: they may roll or fail."""

    runs_rules = False


@record
class Let(Step):
    """`let`, or `set` for a local name."""

    variable: Variable
    value: Expression
    is_new: bool  # `let`, as against `set`

    def children(self) -> Sequence[Node]:
        return (self.value,)


@record
class Return(Step):
    """`result:`, which ends its rule."""

    value: Expression

    def children(self) -> Sequence[Node]:
        return (self.value,)


@record
class If(Step):
    """`if`, with any `else if` or `else` as its `otherwise`."""

    condition: Expression
    then: Block
    otherwise: If | Block | None

    def children(self) -> Sequence[Node]:
        return _present(self.condition, self.then, self.otherwise)


@record
class Loop(Step):
    """A loop, whose `head` is the expression before the colon."""

    head: Expression
    body: Block

    def children(self) -> Sequence[Node]:
        return self.head, self.body


@record
class For(Loop):
    """`for name in list`. Its head is the list."""

    variable: Variable


class Repeat(Loop):
    """`repeat 3`. Its head is the count."""


class While(Loop):
    """`while`. Its head is the condition."""


@record
class Secretly(Step):
    """Steps whose rolls and changes are not shown."""

    body: Block

    def children(self) -> Sequence[Node]:
        return (self.body,)


@record
class RuleCall(Step):
    """`do: rule`; or a rule that is used as a value, and so is run just ahead of the step that uses it."""

    subject: Expression | None  # `foe` in `foe does:`
    rule: Rule
    arguments: tuple[Expression, ...]
    result: Variable | None = None

    def callee(self) -> Definition:
        return self.rule

    def children(self) -> Sequence[Node]:
        return _present(self.subject, *self.arguments)


@record
class Spawn(Step):
    """`spawn`. If `what` comes to nothing, the rest is not evaluated."""

    what: Expression
    where: Expression | None
    starts: dict[str, Expression]
    result: Variable | None

    def children(self) -> Sequence[Node]:
        return _present(self.what, self.where, *self.starts.values())


@record
class Transfer(Step):
    """`gain: 2 any(items)` or `lose: rope`. `what` is evaluated anew for each one."""

    subject: Expression
    count: Expression
    what: Expression
    gains: bool

    def children(self) -> Sequence[Node]:
        return self.subject, self.count, self.what


@record
class Branch(Step):
    """One `Label: steps` of a `choose`."""

    id: str
    when: Expression | None
    label: Expression
    body: Block
    why_not: Expression | None = None

    def children(self) -> Sequence[Node]:
        return _present(self.when, self.why_not, self.label, self.body)


@record
class ChooseBranch(Step):
    """A `choose` with `Label: steps` lines under it."""

    branches: tuple[Branch, ...]

    def children(self) -> Sequence[Node]:
        return self.branches


def ends_its_rule(part: Node) -> bool:
    return isinstance(part, Return) or (isinstance(part, Effect) and part.stops)
