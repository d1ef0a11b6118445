"""What a verb is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from dungeonrules.interpreter.language.parser import Parser
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.model.tree import Expression, Step
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, PackError, Position, pack_error

Takes = Literal["phrase", "text", "steps", "phrase or choices"]


@dataclass(eq=False, slots=True)
class Clause:
    """One `verb: phrase` being resolved."""

    scope: Scope
    verb: Verb
    key: YamlNode
    value: YamlNode
    subject: Expression | None = None  # `foe` in `foe loses:`
    otherwise: Clause | None = None  # the `else` that follows an `if`

    @property
    def at(self) -> Position:
        return self.key.at

    @property
    def usage(self) -> str:
        return f"Write it like `{self.verb.example}`."

    def head(self) -> Parser:
        """Reads what stands between the verb and the colon, as in `if health < 5:`."""
        return Parser(self.key, len(self.key.text) - len(self.key.text.partition(" ")[2]))

    def phrase(self) -> Parser:
        if self.value.shape == "broken":
            raise PackError()
        if self.value.shape != "text":
            raise pack_error(
                self.at, Code.WRONG_SHAPE, f"`{self.key.text}:` needs a phrase on the same line.", self.usage
            )
        return Parser(self.value)


@dataclass(eq=False, slots=True)
class Verb:
    name: str
    example: str
    help: str
    takes: Takes
    headed: bool  # more words come before its colon
    for_others: str  # its form after a subject: `loses`
    resolve: Callable[[Clause], Step]


R = TypeVar("R", bound=Callable[[Clause], Step])
VERBS: dict[str, Verb] = {}


def verb(example: str, takes: Takes = "phrase", for_others: str = "") -> Callable[[R], R]:
    """Registers a verb, named by the first word of its example; its docstring is its help."""

    def register(resolve: R) -> R:
        name, *head = example.partition(":")[0].split()
        help = " ".join((resolve.__doc__ or "").split())
        VERBS[name] = Verb(name, example, help, takes, bool(head), for_others, resolve)
        return resolve

    return register
