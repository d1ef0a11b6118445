"""The distribution of an expression, from those of its parts."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

from dungeonrules import limits
from dungeonrules.analysis.odds.pools import of_dice
from dungeonrules.analysis.odds.scene import Rolls, Scene
from dungeonrules.analysis.odds.spreads import Budget, Spread, branch, certain, combine, compare
from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, VARIES, Code, Frame
from dungeonrules.language.pack import Pack, Row, Table
from dungeonrules.language.syntax import Tree
from dungeonrules.language.things import Entry, Thing
from dungeonrules.language.types import FLAG
from dungeonrules.language.values import whole
from dungeonrules.problems import NOWHERE, Fault, PackError, Position, mistake

_SUMS = {"+": operator.add, "-": operator.sub}
_EXTREMES: dict[str, Callable[..., Any]] = {"min": min, "max": max}


class Odds:
    """One question's worth of work. Every die in an expression is rolled apart, so its parts are independent."""

    def __init__(
        self,
        pack: Pack,
        stats: Mapping[str, Any] | None = None,
        at: Position = NOWHERE,
        depth: int = limits.EXPLOSIONS,
    ) -> None:
        self.pack = pack
        self.budget = Budget(at)
        self.scene = Scene(pack, stats or {}, self.budget)
        self.depth = depth  # how often a die may explode
        self.exploded = False  # some die does, so `depth` has a part in the answer
        self._known: dict[object, Spread | None] = {}  # None while it is being worked out
        self._rewritten: dict[object, Tree] = {}

    def chances(self, spread: Spread) -> dict[Any, Fraction]:
        self.budget.pay(15 * len(spread.weights), spread.total.bit_length())
        values = (
            sorted(spread.weights, key=lambda value: (float(value), value)) if _all_numbers(spread) else spread.weights
        )
        return {value: Fraction(spread.weights[value], spread.total) for value in values}

    def of_code(self, code: Code, frame: Frame) -> Spread:
        if code.fixed is not VARIES:
            return certain(code.fixed)
        key = code, *frame.items()
        if key not in self._known:
            self._known[key] = None
            try:
                self._known[key] = self.of(code.tree, frame)
            except RecursionError:
                raise _no_odds(code.tree, "It goes too deep.") from None
            finally:
                if self._known[key] is None:
                    del self._known[key]
        if (known := self._known[key]) is None:
            raise _no_odds(code.tree, "It uses itself, so there is no end to its results.")
        return known

    def of_rows(self, table: Table) -> Spread:
        if table.roll is None:
            fix = f"Give it a `roll:`, or look a number up with `{table.name}(…)`."
            raise mistake(table.at, Fault.NOT_ROLLABLE, f"The table `{table.name}` does not say what to roll.", fix)
        return self.rows_for(table, self.of_code(table.roll, {}))

    def rows_for(self, table: Table, numbers: Spread) -> Spread:
        at = table.roll.tree.at if table.roll else table.at
        found = combine(
            self.budget, lambda number: table.row_for(whole(number, at), at), [numbers], 3 + len(table.rows) // 4
        )
        return Spread({row: found.weights[row] for row in table.rows if row in found.weights}, found.total)

    def final_rows(self, table: Table) -> Spread:
        """A row that says only "roll again" shares its chance among the others."""
        rows = self.of_rows(table)
        final = {row: weight for row, weight in rows.weights.items() if not _rolls_again(table, row)}
        return Spread(final, sum(final.values())) if final else rows

    def of(self, tree: Tree, frame: Frame) -> Spread:
        self.budget.pay(10)
        match tree:
            case syntax.Constant():
                return certain(tree.value)
            case syntax.Roll():
                return self._roll(tree, frame)
            case syntax.Binary(operator="+" | "-" | "<" | "<=" | ">" | ">=" as sign):
                parts = [self.of(tree.left, frame), self.of(tree.right, frame)]
                if not all(map(_all_numbers, parts)):
                    return self._applied(tree, frame)
                return combine(self.budget, _SUMS[sign], parts) if sign in _SUMS else compare(self.budget, sign, *parts)
        with suppress(Rolls):
            return certain(self.scene.value(self.scene.compiled(tree, frame), frame))
        try:
            return self._by_chance(tree, frame)
        except Rolls:
            raise _no_odds(tree, "It rolls once for each item of a list, or inside a stat.") from None

    def _roll(self, tree: syntax.Roll, frame: Frame) -> Spread:
        self.exploded |= tree.dice.explodes
        if tree.count is None:
            return of_dice(self.budget, tree.dice, self.depth)
        counts, at = self.of(tree.count, frame), tree.at
        return branch(
            self.budget,
            counts,
            lambda count: of_dice(self.budget, tree.dice.times(whole(count, at), at), self.depth),
        )

    def _by_chance(self, tree: Tree, frame: Frame) -> Spread:
        match tree:
            case syntax.Conditional():
                holds = combine(self.budget, bool, [self.of(tree.condition, frame)])
                return branch(self.budget, holds, lambda flag: self.of(tree.then if flag else tree.otherwise, frame))
            case syntax.Binary(operator="and" | "or"):
                stops, left = tree.operator == "or", self.of(tree.left, frame)
                either = branch(
                    self.budget, left, lambda one: certain(one) if bool(one) is stops else self.of(tree.right, frame)
                )
                return combine(self.budget, bool, [either]) if self.scene.compiled(tree, frame).type == FLAG else either
            case syntax.Member() if tree.name.name not in self.pack.kinds:
                return branch(self.budget, self.of(tree.owner, frame), lambda thing: self._read(thing, tree.name))
            case syntax.Name():
                if formula := self.pack.settings.get(tree.name) or self.pack.formulas.get(tree.name):
                    return self.of_code(formula.code, {})
                if tree.name in self.pack.tables:
                    return self._values(self.final_rows(self.pack.tables[tree.name]))
            case syntax.Call():
                return self._call(tree, frame)
        return self._applied(tree, frame)

    def _values(self, rows: Spread) -> Spread:
        return branch(self.budget, rows, lambda row: self.of_code(row.value or BROKEN, {}))

    def _read(self, thing: Any, name: syntax.Name) -> Spread:
        if isinstance(thing, Thing) and name.name != "name" and name.name in thing.entry.fields:
            return self.of_code(thing.entry.fields[name.name], {"this": thing})
        run = self.scene.run
        return certain(run.read(thing, name.name, run.player, name.at))

    def _call(self, tree: syntax.Call, frame: Frame) -> Spread:
        budget, formula, table = self.budget, self.pack.formulas.get(tree.name), self.pack.tables.get(tree.name)
        if not (formula or table or tree.name == "any" or tree.name in _EXTREMES):
            return self._applied(tree, frame)
        parts = [self.of(argument, frame) for argument in tree.arguments]
        if formula:
            calls = combine(budget, lambda *values: tuple(zip(formula.parameters, values, strict=True)), parts, 30)
            return branch(budget, calls, lambda arguments: self.of_code(formula.code, dict(arguments)))
        if tree.name == "any" and not table:
            return branch(
                budget, combine(budget, lambda *values: values, parts, 30), lambda each: self._any(each, tree)
            )
        if not all(map(_all_numbers, parts)):
            return self._applied(tree, frame)
        if table:
            rows = combine(budget, lambda number: table.row_for(number, tree.at), parts, 3 + len(table.rows) // 4)
            return self._values(rows)
        return reduce(lambda *pair: combine(budget, _EXTREMES[tree.name], pair, 2), parts)

    def _any(self, values: tuple[Any, ...], tree: Tree) -> Spread:
        run, shares = self.scene.run, Counter[Any]()
        for item in (item for value in values for item in (value if isinstance(value, tuple) else (value,))):
            self.budget.pay(10)
            shares[item] += max(0, run.read(item, "found", run.player, tree.at)) if isinstance(item, Entry) else 1
        scale = math.lcm(*(share.denominator for share in shares.values()))
        weights = {item: int(share * scale) for item, share in shares.items() if share}
        return Spread(weights, sum(weights.values())) if weights else certain(None)

    def _applied(self, tree: Tree, frame: Frame) -> Spread:
        """Any other operation: the interpreter does it, with a name standing in for each part that rolls."""
        rolling = {part: f"@{index}" for index, part in enumerate(_parts(tree)) if self._rolls(part, frame)}
        key = tree, *rolling
        if key not in self._rewritten:
            self._rewritten[key] = _with_names(tree, rolling)
        types = {name: self.scene.compiled(part, frame).type for part, name in rolling.items()}
        code = self.scene.compiled(self._rewritten[key], frame, types)
        run, inner = self.scene.run, {"me": self.scene.run.player, **frame}

        def result(*values: Any) -> Any:
            inner.update(zip(types, values, strict=True))
            value = code.value(run, inner)
            return tuple(value) if isinstance(value, list) else value

        return combine(self.budget, result, [self.of(part, frame) for part in rolling], 10 + 2 * code.size)

    def _rolls(self, tree: Tree, frame: Frame) -> bool:
        try:
            self.scene.value(self.scene.compiled(tree, frame), frame)
        except Rolls:
            return True
        return False


def _parts(tree: Tree) -> Iterator[Tree]:
    """Those that are worked out once. The right of `where` and `by` is worked out for each item."""
    for field in _part_fields(tree):
        value = getattr(tree, field)
        yield from (part for part in (value if isinstance(value, tuple) else (value,)) if isinstance(part, Tree))


def _part_fields(tree: Tree) -> list[str]:
    fields = ["left", "right", "operand", "owner", "stat", "arguments", "items", "parts"]
    return ["left"] if getattr(tree, "operator", "") in ("where", "by") else [f for f in fields if hasattr(tree, f)]


def _with_names(tree: Tree, names: Mapping[Tree, str]) -> Tree:
    def named(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(named, part))
        return syntax.Name(part.source, part.at, names[part]) if part in names else part

    return replace(tree, **{field: named(getattr(tree, field)) for field in _part_fields(tree)})


def _all_numbers(spread: Spread) -> bool:
    return set(map(type, spread.weights)) <= {int, Fraction}


def _rolls_again(table: Table, row: Row) -> bool:
    if row.value is None:
        return [(key.text, value.text) for step in row.node.listed() for key, value in step] == [("roll", table.name)]
    tree = row.value.tree
    only = tree.parts[0] if isinstance(tree, syntax.Text) and len(tree.parts) == 1 else tree
    return isinstance(only, syntax.Name) and only.name == table.name


def _no_odds(tree: Tree, why: str) -> PackError:
    return mistake(tree.at, Fault.NO_ODDS, f"This has no exact odds. {why}", "Sample it with `roll --times`.")
