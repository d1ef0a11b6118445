"""A roll's working: "d20 14 + 1 = 15 against 9"."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from dungeonrules.interpreter.language.parser import BINDING
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.expressions import (
    ORDERINGS,
    Call,
    Conditional,
    FormulaCall,
    Index,
    Operation,
    Operator,
    Read,
    TableLookup,
)
from dungeonrules.interpreter.model.numbers import is_number
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Constant, Expression
from dungeonrules.text import capitalise, format_number, format_signed, humanise

_SUMS = {Operator.ADD: "+", Operator.SUBTRACT: "-", Operator.MULTIPLY: "*", Operator.DIVIDE: "/"}
_SUMS |= {Operator.JOIN: "+", Operator.WITHOUT: "-", Operator.REPEAT: "*"}
_PRINTED = {"+": "+", "-": "−", "*": "×", "/": "÷"}
COMPARISONS = (Operator.EQUAL, Operator.UNEQUAL, *ORDERINGS)
_TIGHT = 99
_MOST_SHOWN = 20  # dice of one roll, or items of one list
_LONGEST_VALUE = 200


@dataclass(eq=False, slots=True)
class RollTrace:
    """What one part of an expression came to, and from what."""

    expression: Expression
    heading: str  # what the whole roll is for
    outer: RollTrace | None = None
    roller: str = ""  # whose roll it is, unless it is the player's
    value: Any = None
    parts: list[RollTrace] = field(default_factory=list)
    thrown: tuple[Dice, list[int]] | None = None
    rolled: bool = False  # it or a part of it threw dice
    givers: list[str] = field(default_factory=list)  # "Lucky coin +1"

    def told(self, full: bool = False) -> str:
        """In full, each number is followed by what gave it."""
        try:
            text = self._text(full)
        except RecursionError:
            text = show(self.value)
        heading = ", ".join(filter(None, (self.roller, self.heading or self.name))) if full else self.heading
        return f"{heading}: {text}" if heading else text

    @property
    def name(self) -> str:
        """Of the field, setting or formula that holds its dice, if there is just one."""
        if isinstance(self.expression, Read | FormulaCall) and not self._dice_given:
            return capitalise(self.source())
        rolled = [part for part in self.parts if part.rolled]
        return rolled[0].name if len(rolled) == 1 else ""

    @property
    def is_for_a_secret(self) -> bool:
        """It, or the roll that it is a part of."""
        working = self
        while working.outer and not working.expression.is_secret:
            working = working.outer
        return working.expression.is_secret

    @property
    def operator(self) -> Operator | None:
        return self.expression.operator if isinstance(self.expression, Operation) else None

    @property
    def _callee(self) -> str:
        match self.expression:
            case Call(function=function):
                return function.name
            case TableLookup(table=table):
                return table.name
            case FormulaCall(formula=formula) if formula.parameters:
                return formula.name
        return ""

    @property
    def _dice_given(self) -> list[RollTrace]:
        """The rolls that a formula or a table was handed, if it made none of its own."""
        rolled = [part for part in self.parts if part.rolled]
        is_packs = isinstance(self.expression, FormulaCall | TableLookup) and self._callee
        return rolled if is_packs and all(part.expression in self.expression.parts for part in rolled) else []

    @property
    def _is_in_a_sum(self) -> bool:
        return self.outer is not None and (self.outer.operator in _SUMS or self.outer._is_in_a_sum)

    @property
    def _is_literal(self) -> bool:
        return isinstance(self.expression, Constant) and not isinstance(self.value, Thing | tuple)

    def _text(self, full: bool) -> str:
        if self.operator in COMPARISONS:
            return " against ".join(part._text(full) for part in self.parts)
        rolled = [part for part in self.parts if part.rolled]
        if rolled and not self.thrown and not is_number(self.value):
            return ", ".join(part._text(full) for part in rolled)
        if full and self._dice_given:
            dice = " and ".join(part._text(full) for part in rolled)
            is_unchanged = [part.value for part in rolled] == [self.value]
            return dice if is_unchanged else f"{dice}, which becomes {show(self.value)} ({self.source()})"
        sum_, binding = self._sum(full)
        simple = binding == _TIGHT and (not rolled or sum_.endswith(f" {show(self.value)}"))
        return sum_ if simple and not sum_.endswith("]") else f"{sum_} = {show(self.value)}"

    def _sum(self, full: bool) -> tuple[str, int]:
        """The text, and how tightly it binds."""
        if self.thrown:
            return show_dice(*self.thrown), _TIGHT
        if self.operator in _SUMS and (self.rolled or full):
            return self._arithmetic(_SUMS[self.operator], full)
        if not self.rolled:
            named = full and not self._is_literal
            source = f" ({', '.join([self.source(), *self._all_givers()])})" if named else ""
            return (
                plain_name(self.value) if full and isinstance(self.value, Thing) else show(self.value)
            ) + source, _TIGHT
        if full and self._dice_given:
            return f"({self._text(full)})", _TIGHT
        first, last = self.parts[0], self.parts[-1]
        if self.operator in (Operator.NEGATE, Operator.NOT):
            return "−" + last._within(_TIGHT, full), _TIGHT
        if isinstance(self.expression, Conditional) and first.rolled:
            return f"({first._text(full)}: {last._sum(full)[0]})", _TIGHT
        if self._callee and (full or not last.rolled or last.value != self.value):
            if last.rolled and last.expression not in self.expression.parts:  # a formula's own expression
                return last._sum(full)
            return f"{self._callee}({', '.join(part._sum(full)[0] for part in self.parts)})", _TIGHT
        if sum(part.rolled for part in self.parts) > 1 or not last.rolled:
            return f"({', '.join(part._text(full) for part in self.parts if part.rolled)})", _TIGHT
        if is_number(self.value) and is_number(last.value) and last.value != self.value and self._is_in_a_sum:
            return f"({last._text(full)}: {show(self.value)})", _TIGHT  # a table's result, and not its roll, is added
        return last._sum(full)

    def _arithmetic(self, operator: str, full: bool) -> tuple[str, int]:
        left, right = self.parts
        binding = BINDING[operator]
        if operator in "+-" and not right.rolled and not full and is_number(right.value):
            if right.value == 0:
                return left._sum(full)
            sign = "+" if (right.value > 0) == (operator == "+") else "−"
            return f"{left._within(binding, full)} {sign} {show(abs(right.value))}", binding
        if operator in "+-" and not right.rolled and right.operator not in _SUMS and is_number(right.value):
            term = right._within(_TIGHT, full)
            if term.startswith("−"):
                return f"{left._within(binding, full)} {'−' if operator == '+' else '+'} {term[1:]}", binding
        tighter = binding + (operator in "-/")
        return f"{left._within(binding, full)} {_PRINTED[operator]} {right._within(tighter, full)}", binding

    def _within(self, binding: int, full: bool) -> str:
        text, own = self._sum(full)
        return text if own >= binding else f"({text})"

    def source(self) -> str:
        """What gave its value, in the pack's words: "modifier for Str 12"."""
        owner = self.parts[0].value if self.parts else None
        match self.expression:
            case Read(name=name, stats=stats, parts=(written,)) if not written.source or isinstance(owner, Thing):
                whose = f"{plain_name(owner)}'s " if written.source and isinstance(owner, Thing) else ""
                return whose + (stats[0].label if stats else source_in_words(name))
            case Index() if isinstance(owner, Thing) and (stat := owner.kind.stats.get(self.parts[-1].value)):
                return f"{plain_name(owner)}'s {stat.label}"
        if not self._callee:
            return source_in_words(self.expression.source)
        handed = (part for part in self.parts if part.expression in self.expression.parts)
        given = [part._argument() for part in handed if not (part.rolled and self._dice_given)]
        if isinstance(self.expression, Call) and (wordings := self.expression.function.wording):
            wording = next((each for each in wordings if each.count("{}") == len(given)), None)
            if wording:
                return wording.format(*given)
        return source_in_words(self._callee) + (f" for {' and '.join(given)}" if given else "")

    def _argument(self) -> str:
        if isinstance(self.value, Thing):
            return plain_name(self.value)
        if self.operator in _SUMS and is_number(self.value):
            return f"{self.source().replace(' * ', ' × ').replace(' / ', ' ÷ ')} = {show(self.value)}"
        speaks_for_itself = self._is_literal or not is_number(self.value)
        return self.source() + ("" if speaks_for_itself else f" {show(self.value)}")

    def _all_givers(self) -> list[str]:
        return self.givers + [giver for part in self.parts for giver in part._all_givers()]


def source_in_words(source: str) -> str:
    """`weapon.base_damage` is "weapon's base damage"."""
    spaced = re.sub(r"(?<=[^\W\d])\.(?=\w)", "'s ", re.sub(r"\bme\.", "", source[:_LONGEST_VALUE]))
    return " ".join(spaced.replace("_", " ").split())


def plain_name(thing: Thing) -> str:
    """Without running any of the pack's rules."""
    return str(thing.name or thing.entry.constants.get("name") or humanise(thing.entry.id))[:_LONGEST_VALUE]


def show(value: Any) -> str:
    if isinstance(value, Thing):
        return humanise(value.entry.id)
    if isinstance(value, tuple) and value and isinstance(value[0], list):  # of `by`: the numbers, and the items
        return show(tuple(value[0]))
    if isinstance(value, tuple):
        return ", ".join(map(show, value[:_MOST_SHOWN])) + (", …" if value[_MOST_SHOWN:] else "")
    return format_number(value).replace("-", "−") if is_number(value) else str(value)[:_LONGEST_VALUE]


def show_dice(dice: Dice, results: list[int]) -> str:
    if len(results) == 1:
        return f"{dice.text.removeprefix('1')} {show(results[0])}"
    return f"{dice.text} [{' '.join(map(show, results[:_MOST_SHOWN]))}{' …' if results[_MOST_SHOWN:] else ''}]"


_MOST_THROWS_SHOWN = 4  # lots of dice in one roll


def format_short(roll: RollTrace) -> str:
    try:
        text = _dice_in(roll)
        has_name = any(not throw.thrown for throw in _throws(roll))
    except RecursionError:
        return show(roll.value)
    if not roll.heading or has_name:
        return text
    return f"{roll.heading} {text}" + (f": {'yes' if roll.value else 'no'}" if type(roll.value) is bool else "")


def _dice_in(working: RollTrace) -> str:
    if not working.rolled:
        return show(working.value)
    if working.operator in COMPARISONS:
        one, other = map(_dice_in, working.parts)
        dice, space, _ = one.partition(" ")
        return f"{one} vs {other.removeprefix(dice + space) if space else other}"
    throws = _throws(working)
    if throws != [working] and not is_number(working.value):
        return ", ".join([_dice_in(part) for part in working.parts if part.rolled][:_MOST_THROWS_SHOWN])
    text = ", ".join(map(_faces, throws[:_MOST_THROWS_SHOWN])) + ", …" * (len(throws) > _MOST_THROWS_SHOWN)
    if len(throws) == 1 and working.value != throws[0].value and _only_adds(working, throws[0]):
        return text + format_signed(working.value - throws[0].value)
    return text


def _throws(working: RollTrace) -> list[RollTrace]:
    """Its dice. A formula that makes its own number out of a die, as `1d10 - 1` does, counts as one."""
    if working.thrown:
        return [working]
    inner = [throw for part in working.parts if part.rolled for throw in _throws(part)]
    is_named = isinstance(working.expression, FormulaCall) and not working.expression.parts
    if is_named and is_number(working.value) and len(inner) == 1 and inner[0].thrown:
        return [working] if working.value != inner[0].value else inner
    return inner


def _faces(throw: RollTrace) -> str:
    return show_dice(*throw.thrown) if throw.thrown else f"{throw.source()} {show(throw.value)}"


def _only_adds(working: RollTrace, throw: RollTrace) -> bool:
    if working is throw:
        return is_number(throw.value)
    rolled = next(part for part in working.parts if part.rolled)
    adds = working.operator is Operator.ADD or (working.operator is Operator.SUBTRACT and rolled is working.parts[0])
    return (adds or working.value == rolled.value) and _only_adds(rolled, throw)
