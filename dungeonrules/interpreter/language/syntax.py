"""The tree of an expression."""

from dataclasses import dataclass
from fractions import Fraction

from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.problems import Position


@dataclass(eq=False, slots=True)
class Tree:
    source: str
    at: Position


@dataclass(eq=False, slots=True)
class Constant(Tree):
    value: int | Fraction | bool | None


@dataclass(eq=False, slots=True)
class Text(Tree):
    """Words, with `$names` among them."""

    parts: tuple[str | Tree, ...]
    optional: bool = False  # `$[…]`


@dataclass(eq=False, slots=True)
class Roll(Tree):
    dice: Dice
    count: Tree | None = None  # of `(count)d6`


@dataclass(eq=False, slots=True)
class Name(Tree):
    name: str


@dataclass(eq=False, slots=True)
class Member(Tree):
    """`foe.health`"""

    owner: Tree
    name: Name


@dataclass(eq=False, slots=True)
class Index(Tree):
    """`me[weapon.skill]`"""

    owner: Tree
    stat: Tree


@dataclass(eq=False, slots=True)
class Call(Tree):
    name: str
    arguments: tuple[Tree, ...]


@dataclass(eq=False, slots=True)
class ListOf(Tree):
    items: tuple[Tree, ...]


@dataclass(eq=False, slots=True)
class Unary(Tree):
    operator: str
    operand: Tree


@dataclass(eq=False, slots=True)
class Binary(Tree):
    operator: str
    left: Tree
    right: Tree


@dataclass(eq=False, slots=True)
class Conditional(Tree):
    """`then if condition else otherwise`"""

    condition: Tree
    then: Tree
    otherwise: Tree
