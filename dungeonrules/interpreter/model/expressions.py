"""The expressions of the resolved tree. The docstring of each says what its `parts` are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY
from enum import Enum
from typing import Any, Literal

from dungeonrules import costs
from dungeonrules.interpreter.model import record
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.pack import Table
from dungeonrules.interpreter.model.things import Field, Kind, Stat
from dungeonrules.interpreter.model.tree import Definition, Expression, Formula, Trait, Variable
from dungeonrules.interpreter.model.types import Type
from dungeonrules.problems import Position

_ROLLS, _READS_SECRET = (Trait.ROLLS,), (Trait.READS_SECRET,)


@record
class KindEntries(Expression):
    """A kind's name, which gives all of its entries. After `is` or `has`, it tests for the kind."""

    _: KW_ONLY
    kind: Kind


class ListOf(Expression):
    """`[a, b]`. Parts: its items."""


@record
class Text(Expression):
    """Text with placeholders. Parts: the values that go between its `words`, of which there is one more."""

    _: KW_ONLY
    words: tuple[str, ...]
    capital: bool = False  # it stands alone, so "the rat" at its start becomes "The rat"
    optional: bool = False  # `$[…]`: it is left out unless every part is there


@record
class Roll(Expression):
    """Dice. Parts: none, or the count of `(count)d6`."""

    _: KW_ONLY
    dice: Dice

    def cost(self) -> int:
        return 1 + self.dice.count * (1 if self.dice.is_plain else 4)

    def own_traits(self) -> Sequence[Trait]:
        return _ROLLS


@record
class NoRepeatRoll(Roll):
    """The roll of a table with `no_repeats`: a face that has come up waits until all the others have."""

    _: KW_ONLY
    table: str


class Faces(Expression):
    """`faces(3d6)`. Parts: the roll, whose dice are not added up."""


@record
class Local(Expression):
    """A local name."""

    _: KW_ONLY
    variable: Variable


@record
class BuiltinName(Expression):
    """A name that every pack has."""

    _: KW_ONLY
    name: Literal["player", "players", "here", "map"]
    secret: bool = False

    def own_traits(self) -> Sequence[Trait]:
        return _READS_SECRET if self.secret else ()


@record
class Read(Expression):
    """A stat or a field. Parts: the thing that has it."""

    _: KW_ONLY
    name: str
    name_at: Position
    stats: tuple[Stat, ...]  # what the name means, for each kind that the thing may be of
    fields: tuple[Field, ...]

    def own_traits(self) -> Sequence[Trait]:
        return _READS_SECRET if any(stat.secret for stat in self.stats) else ()

    def uses(self) -> Sequence[Definition]:
        return () if self.name == "name" else self.fields  # a name is rolled once, so reading it rolls nothing


@record
class StatBound(Expression):
    """`max(foe.health)`. Parts: the thing that has the stat."""

    _: KW_ONLY
    name: str
    end: Literal["min", "max"]
    stats: tuple[Stat, ...]

    def of(self, stat: Stat) -> Formula | None:
        return stat.high if self.end == "max" else stat.low

    def uses(self) -> Sequence[Definition]:
        return [bound for bound in map(self.of, self.stats) if bound]


class Index(Expression):
    """`me[weapon.skill]`. Parts: the thing, and the name of its stat."""


@record
class Contents(Expression):
    """`me.items`. Parts: the holder."""

    _: KW_ONLY
    kind: Kind


@record
class FormulaCall(Expression):
    """A setting or a formula. Parts: its arguments."""

    _: KW_ONLY
    formula: Formula
    inline_size: int = 0  # the size of a small formula, which is compiled and paid for here as if it stood here

    def cost(self) -> int:
        return 1 + self.inline_size

    def callee(self) -> Definition:
        return self.formula

    def uses(self) -> Sequence[Definition]:
        return (self.formula,)


@record
class TableUse(Expression):
    """A value from a table."""

    _: KW_ONLY
    table: Table

    def callee(self) -> Definition:
        return self.table


class TableRoll(TableUse):
    """A table's name, used as a value."""

    def cost(self) -> int:
        return costs.TABLE_ROLL

    def own_traits(self) -> Sequence[Trait]:
        return _ROLLS


class TableLookup(TableUse):
    """`modifier(12)`. Parts: the number."""

    def uses(self) -> Sequence[Definition]:
        return (self.table,)


@record
class Function:
    """A built-in function. `@function` in `language/functions/` makes these."""

    usage: str  # `…` means that the last value may repeat; `?` marks one that may be left out
    help: str
    takes: tuple[Type, ...]
    gives: Type | Callable[[list[Type]], Type]
    run: Callable[..., Any]
    takes_runtime: bool  # before its values, it takes the game and the position of the call
    rolls: bool
    reveals_map: bool  # it would give away a secret game
    wording: tuple[str, ...]  # for the rulebook: one for each number of values, fewest first, with a `{}` for each

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    def accepts(self, count: int) -> bool:
        return len(self.takes) - self.usage.count("?") <= count and ("…" in self.usage or count <= len(self.takes))

    def wording_for(self, count: int) -> str:
        """Return the rulebook's wording for this many values.

        Past the last wording, the extra values share its first `{}`. A `list by number` fills two.
        """
        return next((each for each in self.wording if each.count("{") >= count), self.wording[-1])


@record
class Call(Expression):
    """A built-in function. Parts: its arguments."""

    _: KW_ONLY
    function: Function
    secret: bool = False

    def own_traits(self) -> Sequence[Trait]:
        if self.function.rolls:
            return _ROLLS
        return _READS_SECRET if self.secret else ()


class ChanceCondition(Formula):
    """The condition inside `chance(…)`. Its dice are reasoned about, and never rolled."""

    blocked_trait = Trait.ROLLS


@record
class ChanceOf(Call):
    """`chance(1d6 > 4)`. Parts: the condition, which is never rolled."""

    _: KW_ONLY
    condition: ChanceCondition

    def evaluated_parts(self) -> Sequence[Expression]:
        return ()

    def uses(self) -> Sequence[Definition]:
        return (self.condition,)


class Operator(Enum):
    """What an operation does. The same character may mean one thing for numbers and another for lists."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    NEGATE = "minus"
    LESS = "<"
    AT_MOST = "<="
    MORE = ">"
    AT_LEAST = ">="
    EQUAL = "="
    UNEQUAL = "!="
    IS = "is"
    HAS = "has"
    NOT = "not"
    AND = "and"
    OR = "or"  # gives a flag
    COALESCE = "or else"  # `here.beasts or critters`
    EXISTS = "is there"  # a thing or a list, where a flag is wanted
    JOIN = "list +"
    WITHOUT = "list -"
    REPEAT = "list *"  # the list comes first
    RANGE = "to"


ARITHMETIC = (Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE)
ORDERINGS = (Operator.LESS, Operator.AT_MOST, Operator.MORE, Operator.AT_LEAST)
SHORT_CIRCUITS = (Operator.AND, Operator.OR, Operator.COALESCE)


@record
class Operation(Expression):
    """An operator. Parts: its one or two operands."""

    _: KW_ONLY
    operator: Operator


class Conditional(Expression):
    """`a if condition else b`. Parts: the condition, the value if it holds, and the value if not."""


@record
class Comprehension(Expression):
    """A loop over a list. Parts: the list, and what is evaluated for each item of it."""

    _: KW_ONLY
    it: Variable


@record
class Where(Comprehension):
    """`list where condition`, which gives the items for which the condition holds."""

    _: KW_ONLY
    inline_size: int = 0  # if the list is short and fixed, the size of the test repeated for each item

    def cost(self) -> int:
        return 1 + self.inline_size


class By(Comprehension):
    """`list by number`, which gives the numbers and the items, for a function such as `highest`."""
