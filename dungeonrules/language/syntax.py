"""The tree of an expression."""

from fractions import Fraction

from dungeonrules.language.dice import Dice
from dungeonrules.language.records import record
from dungeonrules.problems import Position


@record
class Tree:
    source: str
    at: Position


@record
class Constant(Tree):
    value: int | Fraction | bool | None


@record
class Text(Tree):
    """Words, with `$names` among them."""

    parts: tuple[str | Tree, ...]
    optional: bool = False  # `$[…]`


@record
class Roll(Tree):
    dice: Dice
    count: Tree | None = None  # of `(count)d6`


@record
class Name(Tree):
    name: str


@record
class Member(Tree):
    """`foe.health`"""

    owner: Tree
    name: Name


@record
class Index(Tree):
    """`me[weapon.skill]`"""

    owner: Tree
    stat: Tree


@record
class Call(Tree):
    name: str
    arguments: tuple[Tree, ...]


@record
class ListOf(Tree):
    items: tuple[Tree, ...]


@record
class Unary(Tree):
    operator: str
    operand: Tree


@record
class Binary(Tree):
    operator: str
    left: Tree
    right: Tree


@record
class Conditional(Tree):
    """`then if condition else otherwise`"""

    condition: Tree
    then: Tree
    otherwise: Tree
