"""The syntax tree of an expression, before its names are looked up."""

from dataclasses import dataclass
from fractions import Fraction

from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.problems import Position


@dataclass(eq=False, slots=True)
class SyntaxNode:
    """A piece of an expression, with its text as typed."""

    source: str
    at: Position


@dataclass(eq=False, slots=True)
class Constant(SyntaxNode):
    """A number, a flag or `none`."""

    value: int | Fraction | bool | None


@dataclass(eq=False, slots=True)
class Text(SyntaxNode):
    """Text, with placeholders such as `$name` in it."""

    parts: tuple[str | SyntaxNode, ...]
    optional: bool = False  # `$[…]`


@dataclass(eq=False, slots=True)
class Roll(SyntaxNode):
    """`2d6`"""

    dice: Dice
    count: SyntaxNode | None = None  # of `(count)d6`


@dataclass(eq=False, slots=True)
class Name(SyntaxNode):
    """`health`"""

    name: str


@dataclass(eq=False, slots=True)
class Member(SyntaxNode):
    """`foe.health`"""

    owner: SyntaxNode
    name: Name


@dataclass(eq=False, slots=True)
class Index(SyntaxNode):
    """`me[weapon.skill]`"""

    owner: SyntaxNode
    stat: SyntaxNode


@dataclass(eq=False, slots=True)
class Call(SyntaxNode):
    """`max(a, b)`"""

    name: str
    arguments: tuple[SyntaxNode, ...]


@dataclass(eq=False, slots=True)
class ListOf(SyntaxNode):
    """`[a, b]`"""

    items: tuple[SyntaxNode, ...]


@dataclass(eq=False, slots=True)
class Unary(SyntaxNode):
    """`not a` or `-a`"""

    operator: str
    operand: SyntaxNode


@dataclass(eq=False, slots=True)
class Binary(SyntaxNode):
    """`a + b`"""

    operator: str
    left: SyntaxNode
    right: SyntaxNode


@dataclass(eq=False, slots=True)
class Conditional(SyntaxNode):
    """`then if condition else otherwise`"""

    condition: SyntaxNode
    then: SyntaxNode
    otherwise: SyntaxNode
