"""What an expression can come to, given all that the pack can grant."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import reduce

from dungeonrules.language import syntax
from dungeonrules.language.code import Code
from dungeonrules.language.pack import Pack, Write
from dungeonrules.language.syntax import Tree
from dungeonrules.language.types import STAT
from dungeonrules.lint.reach import NOTHING, UNKNOWN, ZERO, Reach, of_dice

Owner = tuple[str, ...]
_ROUNDING = {"floor": math.floor, "ceil": math.ceil, "round": lambda number: (number * 2 + 1) // 2}
_CHANGES_BEFORE_WIDENING = 6
_ROUNDS = 40
_WORK = 200_000  # parts of expressions; past this, the rest is unknown


def union(reaches: Iterable[Reach]) -> Reach:
    parts = list(reaches)
    return Reach.of([span for part in parts for span in part.spans], *parts)


def _home(owner: Owner) -> Owner:
    """A hook shares the names of the rule that it hooks."""
    is_hook = owner[0] == "entry" and len(owner) == 3 and owner[2].startswith(("before ", "after "))
    return ("rule", owner[2].partition(" ")[2]) if is_hook else owner


class Modifiers:
    """Follows values through stats, formulas and local names, without regard to the order of steps or to `if`."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.writes: dict[Owner, list[Write]] = defaultdict(list)
        for write in pack.writes:
            *owner, name = write.target
            self.writes[(*_home(tuple(owner)), name) if owner else write.target].append(write)
        self.members = {name for kind in pack.kinds.values() for name in (*kind.stats, *kind.fields)}
        codes = (code for entry in pack.entries.values() for code in entry.fields.values())
        self.named_stats = sorted({code.fixed for code in codes if code.type == STAT and isinstance(code.fixed, str)})
        self.appearances: dict[str, float] = defaultdict(int)
        for use in pack.uses:
            if use.what in ("entry", "kind", "draw") and use.owner[0] not in ("example", "bot"):
                once = use.what == "entry" and use.certain and use.owner == ("start",)
                self.appearances[use.name] += 1 if once else math.inf
        self.values: dict[Owner, Reach] = {}
        self.unsettled: list[Owner] = []
        self.changes: Counter[Owner] = Counter()
        self.work = 0

    def reach(self, tree: Tree, owner: Owner) -> Reach:
        self._tree(tree, owner)
        for _ in range(_ROUNDS):
            count = len(self.unsettled)
            changed = [self._grow(key) for key in reversed(list(self.unsettled))]
            if not any(changed) and count == len(self.unsettled):
                break
        else:
            self.values |= dict.fromkeys(self.unsettled, UNKNOWN)
        self.unsettled.clear()
        return self._tree(tree, owner)

    def _grow(self, key: Owner) -> bool:
        old = self.values[key]
        self.work += len(self.pack.kinds) // 10 + len(self.pack.entries) // 50
        new = old | self._defined(key) if self.work <= _WORK else UNKNOWN
        if new == old:
            return False
        self.changes[key] += 1
        if self.changes[key] > _CHANGES_BEFORE_WIDENING and old.spans:  # it feeds itself, as a counter does
            ends = (new.low if new.low == old.low else -math.inf, new.high if new.high == old.high else math.inf)
            new = Reach.of([ends], new)
            new = self._bounded(key[0], new) if len(key) == 1 else new
        self.values[key] = new
        return True

    def _value(self, *key: str) -> Reach:
        if key not in self.values:
            self.values[key] = NOTHING
            self.unsettled.append(key)
        return self.values[key]

    def _code(self, code: Code | None, *owner: str) -> Reach:
        self.work += 1
        if code and type(code.fixed) is int:
            return Reach.exactly([code.fixed])
        return self._tree(code.tree, owner) if code else UNKNOWN

    def _defined(self, key: Owner) -> Reach:
        if len(key) == 1:
            return self._member(key[0])
        if key[0] == "result":
            return self._code((self.pack.settings.get(key[1]) or self.pack.formulas[key[1]]).code, "formula", key[1])
        if key[0] == "rows":
            return union(self._code(row.value, "table", key[1], row.label) for row in self.pack.tables[key[1]].rows)
        return union(self._one_of(write.tree, write.owner) for write in self.writes[key])

    def _one_of(self, tree: Tree, owner: Owner) -> Reach:
        """What `for`, `choose` or `any` can take from a list that is written out; any other list is unknown."""
        return union(self._tree(item, owner) for item in (tree.items if isinstance(tree, syntax.ListOf) else [tree]))

    def _member(self, name: str) -> Reach:
        having = [kind for kind in self.pack.kinds.values() if name in kind.stats or name in kind.fields]
        codes = {entry.starts.get(name) or entry.fields[name] for kind in having for entry in kind.entries}
        reach = union(self._code(code, "entry") for code in codes)
        writes = self.writes[name,] + self.writes["",] * (name in self.named_stats)
        reach |= union(self._tree(write.tree, write.owner) for write in writes if write.verb == "set")
        for write in writes:
            if write.verb != "set":
                reach = reach.pairwise(self._change(write), operator.add)
        return self._bounded(name, reach)

    def _change(self, write: Write) -> Reach:
        """All that one `gain`, `lose` or `gives` can add over a game."""
        amount = self._tree(write.tree, write.owner)
        if write.verb == "gives":
            entry = self.pack.entries[write.owner[1]]
            times = self.appearances[entry.id] + self.appearances[entry.kind.name]
        else:
            amount = amount.pairwise(ZERO, max)
            amount = -amount if write.verb == "lose" else amount
            times = 1 if write.certain and write.owner == ("start",) else math.inf
        if not amount.spans or times <= 1:
            return ZERO | (amount if times else NOTHING)
        low, high = (amount.low * times if amount.low < 0 else 0), (amount.high * times if amount.high > 0 else 0)
        return Reach.of([(low, high)], Reach(whole=amount.whole or not amount.known))

    def _bounded(self, name: str, reach: Reach) -> Reach:
        def within(low: Code | None, high: Code | None) -> Reach:
            capped = reach.pairwise(self._code(high, "entry"), min) if high else reach
            capped = capped.pairwise(self._code(low, "entry"), max) if low else capped
            fixed = all(bound and type(bound.fixed) is int for bound in (low, high))
            return Reach(capped.spans, capped.whole, capped.known or fixed)

        stats = [kind.stats[name] for kind in self.pack.kinds.values() if name in kind.stats]
        return union(within(stat.low, stat.high) for stat in stats) if stats else reach

    def _tree(self, tree: Tree, owner: Owner) -> Reach:
        self.work += 1
        if self.work > _WORK:
            return UNKNOWN
        match tree:
            case syntax.Constant(value=value) if value is not None:
                return Reach.exactly([value])
            case syntax.Roll():
                return of_dice(tree.dice, self._tree(tree.count, owner) if tree.count else None)
            case syntax.Name(name=name):
                return self._name(name, owner)
            case syntax.Member() if tree.name.name in self.members:
                return self._value(tree.name.name)
            case syntax.Index():
                return union(map(self._value, self.named_stats))
            case syntax.Unary(operator="-"):
                return -self._tree(tree.operand, owner)
            case syntax.Conditional():
                return self._tree(tree.then, owner) | self._tree(tree.otherwise, owner)
            case syntax.Binary(operator="+" | "-" | "*" | "/" | "to"):
                return self._arithmetic(tree.operator, self._tree(tree.left, owner), self._tree(tree.right, owner))
            case syntax.Call():
                return self._call(tree, owner)
        return UNKNOWN

    def _name(self, name: str, owner: Owner) -> Reach:
        if (*_home(owner), name) in self.writes and name != "amount":
            return self._value(*_home(owner), name)
        if name in self.pack.settings or name in self.pack.formulas:
            return self._value("result", name)
        if name in self.pack.tables:
            return self._value("rows", name)
        return self._value(name) if name in self.members else UNKNOWN

    def _arithmetic(self, sign: str, left: Reach, right: Reach) -> Reach:
        self.work += len(left.spans) * len(right.spans) // 10 + 50 * (sign in "*/")
        if sign == "to":
            return (
                Reach.of([(left.low, max(left.low, right.high))], left, right)
                if left.spans and right.spans
                else NOTHING
            )
        if sign in "+-":
            return left.pairwise(right if sign == "+" else -right, operator.add)
        return left.times(right, dividing=sign == "/")

    def _call(self, tree: syntax.Call, owner: Owner) -> Reach:
        if tree.name in self.pack.formulas or tree.name in self.pack.tables:
            return self._value("result" if tree.name in self.pack.formulas else "rows", tree.name)
        arguments = [self._one_of(argument, owner) for argument in tree.arguments] or [UNKNOWN]
        if tree.name in ("min", "max"):
            return reduce(lambda one, other: one.pairwise(other, min if tree.name == "min" else max), arguments)
        if tree.name in _ROUNDING:
            return arguments[0].rounded(_ROUNDING[tree.name])
        if tree.name == "count":
            return Reach.of([(0, math.inf)], UNKNOWN)
        return union(arguments) if tree.name == "any" else UNKNOWN
