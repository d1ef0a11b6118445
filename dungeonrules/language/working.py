"""A roll's working: "d20 14 + 1 = 15 against 9"."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from dungeonrules.language import syntax
from dungeonrules.language.code import Eval, Frame
from dungeonrules.language.dice import Dice
from dungeonrules.language.parser import BINDING
from dungeonrules.language.runtime import Run
from dungeonrules.language.things import Thing, title
from dungeonrules.language.values import show_number

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_AGAINST = ("=", "!=", "<", "<=", ">", ">=")
_TIGHT = 99


@dataclass(slots=True)
class Working:
    """What one part of an expression came to, and from what."""

    tree: syntax.Tree
    label: str  # what the whole roll is for
    value: Any = None
    parts: list[Working] = field(default_factory=list)
    thrown: tuple[Dice, list[int]] | None = None
    givers: list[str] = field(default_factory=list)  # "Lucky coin +1"

    @property
    def rolled(self) -> bool:
        return self.thrown is not None or any(part.rolled for part in self.parts)

    def text(self, full: bool = False) -> str:
        """The sum; in full, each number is followed by what gave it."""
        tree, rolled = self.tree, [part for part in self.parts if part.rolled]
        if isinstance(tree, syntax.Binary) and tree.operator in _AGAINST:
            return " against ".join(part.text(full) for part in self.parts)
        if rolled and not self.thrown and not _is_number(self.value):
            return ", ".join(part.text(full) for part in rolled)
        sum_, binding = self._sum(full)
        simple = binding == _TIGHT and (not rolled or sum_.endswith(f" {_show(self.value)}"))
        return sum_ if simple and not sum_.endswith("]") else f"{sum_} = {_show(self.value)}"

    def _sum(self, full: bool) -> tuple[str, int]:
        """The text, and how tightly it binds."""
        tree = self.tree
        if self.thrown:
            return _show_dice(*self.thrown), _TIGHT
        if isinstance(tree, syntax.Binary) and tree.operator in _SIGNS and (self.rolled or full):
            return self._arithmetic(tree.operator, full)
        if not self.rolled:
            source = ", ".join([self._source(), *self._all_givers()])
            named = full and not isinstance(tree, syntax.Constant)
            return _show(self.value) + (f" ({source})" if named else ""), _TIGHT
        last = self.parts[-1]
        if isinstance(tree, syntax.Unary):
            return "−" + last._within(_TIGHT, full), _TIGHT
        if isinstance(tree, syntax.Conditional) and self.parts[0].rolled:
            return f"({self.parts[0].text(full)}: {last._sum(full)[0]})", _TIGHT
        if isinstance(tree, syntax.Call) and not (last.rolled and last.value == self.value and not full):
            if last.tree not in tree.arguments and last.rolled:  # a formula's own expression
                return last._sum(full)
            return f"{tree.name}({', '.join(part._sum(full)[0] for part in self.parts)})", _TIGHT
        if sum(part.rolled for part in self.parts) > 1 or not last.rolled:
            return f"({', '.join(part.text(full) for part in self.parts if part.rolled)})", _TIGHT
        return last._sum(full)

    def _arithmetic(self, operator: str, full: bool) -> tuple[str, int]:
        left, right = self.parts
        binding = BINDING[operator]
        if operator in "+-" and not right.rolled and not full and _is_number(right.value):
            if right.value == 0:
                return left._sum(full)
            sign = "+" if (right.value > 0) == (operator == "+") else "−"
            return f"{left._within(binding, full)} {sign} {_show(abs(right.value))}", binding
        tighter = binding + (operator in "-/")
        return f"{left._within(binding, full)} {_SIGNS[operator]} {right._within(tighter, full)}", binding

    def _within(self, binding: int, full: bool) -> str:
        text, own = self._sum(full)
        return text if own >= binding else f"({text})"

    def _source(self) -> str:
        """What was written, with the numbers that a call was given: `modifier(strength 12)`."""
        if not isinstance(self.tree, syntax.Call):
            return self.tree.source
        given = [part for part in self.parts if part.tree in self.tree.arguments]
        named = [isinstance(part.tree, syntax.Constant) or not _is_number(part.value) for part in given]
        words = [
            part.tree.source + ("" if plain else f" {_show(part.value)}")
            for part, plain in zip(given, named, strict=True)
        ]
        return f"{self.tree.name}({', '.join(words)})"

    def _all_givers(self) -> list[str]:
        return self.givers + [giver for part in self.parts for giver in part._all_givers()]


def recorded(value: Eval, tree: syntax.Tree) -> Eval:
    """`value`, which also adds itself to the working."""

    def record(run: Run, frame: Frame) -> Any:
        outer = run.working
        assert outer
        run.working = working = Working(tree, outer.label)
        outer.parts.append(working)
        try:
            working.value = value(run, frame)
        finally:
            run.working = outer
        return working.value

    return record


def shown(fast: Eval, recording: Eval, tree: syntax.Tree, label: str) -> Eval:
    """A whole expression that rolls: it tells its working, unless nobody is looking."""

    def show(run: Run, frame: Frame) -> Any:
        if not run.narrating:
            return fast(run, frame)
        if run.working:
            return recording(run, frame)
        run.working = whole = Working(tree, label)
        try:
            value = recording(run, frame)
        finally:
            run.working = None
        if whole.rolled:
            run.show_working(whole.parts[0])
        return value

    return show


def _is_number(value: object) -> bool:
    return type(value) in (int, Fraction)


def _show(value: Any) -> str:
    if isinstance(value, Thing):
        return title(value.entry.id)
    if isinstance(value, tuple):
        return ", ".join(map(_show, value))
    return show_number(value).replace("-", "−") if _is_number(value) else str(value)


def _show_dice(dice: Dice, results: list[int]) -> str:
    if len(results) == 1:
        return f"{dice.text.removeprefix('1')} {_show(results[0])}"
    return f"{dice.text} [{' '.join(map(_show, results[:20]))}{' …' if len(results) > 20 else ''}]"
