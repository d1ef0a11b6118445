"""Compiled expressions and steps: closures over a run and the local names of one rule."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dungeonrules.language.syntax import Tree
from dungeonrules.language.types import ANY, Type, type_of
from dungeonrules.problems import NOWHERE

if TYPE_CHECKING:
    from dungeonrules.language.runtime import Run

Frame = dict[str, Any]  # `me`, `this`, arguments, and what `let` has named
Eval = Callable[["Run", Frame], Any]
Step = Callable[["Run", Frame], bool | None]  # true means `stop`

VARIES: Any = object()
NO_TREE = Tree("", NOWHERE)


@dataclass(slots=True, eq=False)
class Code:
    value: Eval
    type: Type
    fixed: Any = VARIES  # the value, if it is known before play
    tree: Tree = NO_TREE
    # The rest is set on whole expressions only.
    rolls: bool = False  # chance has a part in it
    peeks: bool = False  # it reads what players cannot see
    size: int = 1  # its cost, against an action's budget
    unshown: Eval | None = None  # `value` without the roll's working, which is faster


def constant(value: Any, type: Type | None = None) -> Code:
    return Code(lambda run, frame: value, type or type_of(value), value)


def nothing(run: Run, frame: Frame) -> None:
    """The step that does nothing."""


BROKEN = Code(nothing, ANY)  # stands in for what has been reported, or is not compiled yet
