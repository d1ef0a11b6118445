"""The syntax tree of an expression, before its names are looked up."""

from fractions import Fraction

from dungeonrules.interpreter.model import record
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.problems import Position


@record
class SyntaxNode:
    """A piece of an expression, with its text as typed."""

    source: str
    at: Position


@record
class Constant(SyntaxNode):
    """A number, a flag or `none`."""

    value: int | Fraction | bool | None


@record
class Text(SyntaxNode):
    """Text, with placeholders such as `$name` in it."""

    parts: tuple[str | SyntaxNode, ...]
    optional: bool = False  # `$[…]`


@record
class Roll(SyntaxNode):
    """`2d6`"""

    dice: Dice
    count: SyntaxNode | None = None  # of `(count)d6`


@record
class Name(SyntaxNode):
    """`health`"""

    name: str


@record
class Member(SyntaxNode):
    """`foe.health`"""

    owner: SyntaxNode
    name: Name


@record
class Index(SyntaxNode):
    """`me[weapon.skill]`"""

    owner: SyntaxNode
    stat: SyntaxNode


@record
class Call(SyntaxNode):
    """`max(a, b)`"""

    name: str
    arguments: tuple[SyntaxNode, ...]


@record
class ListOf(SyntaxNode):
    """`[a, b]`"""

    items: tuple[SyntaxNode, ...]


@record
class Unary(SyntaxNode):
    """`not a` or `-a`"""

    operator: str
    operand: SyntaxNode


@record
class Binary(SyntaxNode):
    """`a + b`"""

    operator: str
    left: SyntaxNode
    right: SyntaxNode


@record
class Conditional(SyntaxNode):
    """`then if condition else otherwise`"""

    condition: SyntaxNode
    then: SyntaxNode
    otherwise: SyntaxNode
