"""The tree of an expression."""

from dataclasses import dataclass
from fractions import Fraction

from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.problems import Position


@dataclass(eq=False, slots=True)
class SyntaxNode:
    source: str
    at: Position


@dataclass(eq=False, slots=True)
class Constant(SyntaxNode):
    value: int | Fraction | bool | None


@dataclass(eq=False, slots=True)
class Text(SyntaxNode):
    """Words, with `$names` among them."""

    parts: tuple[str | SyntaxNode, ...]
    optional: bool = False  # `$[…]`


@dataclass(eq=False, slots=True)
class Roll(SyntaxNode):
    dice: Dice
    count: SyntaxNode | None = None  # of `(count)d6`


@dataclass(eq=False, slots=True)
class Name(SyntaxNode):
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
    name: str
    arguments: tuple[SyntaxNode, ...]


@dataclass(eq=False, slots=True)
class ListOf(SyntaxNode):
    items: tuple[SyntaxNode, ...]


@dataclass(eq=False, slots=True)
class Unary(SyntaxNode):
    operator: str
    operand: SyntaxNode


@dataclass(eq=False, slots=True)
class Binary(SyntaxNode):
    operator: str
    left: SyntaxNode
    right: SyntaxNode


@dataclass(eq=False, slots=True)
class Conditional(SyntaxNode):
    """`then if condition else otherwise`"""

    condition: SyntaxNode
    then: SyntaxNode
    otherwise: SyntaxNode
