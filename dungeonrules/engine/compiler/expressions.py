"""Each expression of the resolved tree, as a Python expression."""

import ast
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any

from dungeonrules import limits
from dungeonrules.engine import rolls
from dungeonrules.engine.compiler import python as py
from dungeonrules.engine.compiler import support
from dungeonrules.engine.compiler.knowledge import held_kind
from dungeonrules.engine.compiler.naming import ACTOR, FRAME, RUN, UNSET, Naming
from dungeonrules.engine.reading import fill, read, with_bonuses
from dungeonrules.language import expressions as tree
from dungeonrules.language.expressions import Sign
from dungeonrules.language.pack import Pack
from dungeonrules.language.things import Entry, Kind, Thing
from dungeonrules.language.tree import ME, Expression, Variable
from dungeonrules.language.types import LIST, NUMBER, Type
from dungeonrules.language.values import divide
from dungeonrules.problems import Position

_SUMS: dict[Sign, type[ast.operator]] = {Sign.ADD: ast.Add, Sign.SUBTRACT: ast.Sub}
_ORDERINGS: dict[Sign, type[ast.cmpop]] = {
    Sign.LESS: ast.Lt,
    Sign.AT_MOST: ast.LtE,
    Sign.MORE: ast.Gt,
    Sign.AT_LEAST: ast.GtE,
}
_OF_LISTS: dict[Sign, Callable[..., Any]] = {
    Sign.JOIN: support.join,
    Sign.WITHOUT: support.without,
    Sign.REPEAT: support.repeat,
    Sign.HAS: support.has,
}
_RECENT = 50  # variables that are worth looking through
_USUAL_CLASS = {"number": int, "flag": bool, "stat": str}
_TRUE, _FALSE = py.literal(True), py.literal(False)
_NARRATOR, _WORLD = py.dot(RUN, "narrator"), py.dot(RUN, "world")


class _Dice(Enum):
    """A roll is written twice, and which of the two runs depends on whether anyone is listening."""

    NOT_IN_A_ROLL = auto()
    UNSEEN = auto()
    WATCHED = auto()


class ExpressionCompiler(Naming):
    def __init__(self, pack: Pack, parameters: Sequence[Variable]) -> None:
        super().__init__(parameters)
        self.pack = pack
        self.assigned: list[Variable] = []  # those that surely have a value by now
        self._kinds: dict[Variable, Kind | None] = {}  # those that are surely a thing in play
        self._dice = _Dice.NOT_IN_A_ROLL

    def value(self, expression: Expression) -> ast.expr:
        if self._dice is _Dice.NOT_IN_A_ROLL and expression.shown_as is not None and expression.rolls:
            return self._roll_of_its_own(expression)
        value = self.constant(expression.fixed) if expression.is_fixed else self._worked_out(expression)
        if expression.checked and not self._is_sure(expression, expression.checked):
            value = self._checked(expression, expression.checked, value)
        if self._dice is _Dice.WATCHED and expression.source:
            outer = py.call(py.dot(_NARRATOR, "enter"), self.constant(expression))
            return py.call(py.dot(_NARRATOR, "leave"), outer, value)
        return value

    def test(self, expression: Expression) -> ast.expr:
        """Where it matters only whether it holds."""
        value = self.value(expression)
        return value.test if isinstance(value, ast.IfExp) and value.body is _TRUE else value

    def _roll_of_its_own(self, expression: Expression) -> ast.expr:
        self._dice = _Dice.WATCHED
        watched = self.value(expression)
        self._dice = _Dice.UNSEEN
        unseen = self.value(expression)
        self._dice = _Dice.NOT_IN_A_ROLL
        return py.either(py.dot(_NARRATOR, "listening"), watched, unseen)

    def _worked_out(self, expression: Expression) -> ast.expr:
        at, parts = expression.at, expression.parts
        match expression:
            case tree.Local():
                return self._local(expression)
            case tree.Read():
                return self._read(expression)
            case tree.Operation():
                return self._operation(expression)
            case tree.UseFormula() if expression.written_out:
                return self._written_out(expression)
            case tree.UseFormula(formula=formula):
                return py.call(py.dot(self.constant(formula), "run"), RUN, ACTOR, *map(self.value, parts))
            case tree.Call(function=function):
                context = (RUN, at) if function.in_context else ()
                return self.call(function.run, *context, *map(self.value, parts))
            case tree.Conditional():
                return py.either(self.test(parts[0]), self.value(parts[1]), self.value(parts[2]))
            case tree.Around():
                return self._around(expression)
            case tree.Held():
                return self._held(expression)
            case tree.Each():
                return self._each(expression)
            case tree.Text():
                return self.call(fill, RUN, expression, *map(self.value, parts))
            case tree.Roll():
                return self._roll(expression)
            case tree.Index():
                return self._index(expression)
            case tree.RollOn(table=table):
                return self.call(rolls.roll_value, RUN, ACTOR, table)
            case tree.LookUp(table=table):
                known, (first, number) = self.constant(table.constants), self.keep(self.value(parts[0]))
                otherwise = self.call(rolls.look_up, RUN, ACTOR, table, number, at)
                return py.either(py.compare(first, ast.In, known), py.item(known, number), otherwise)
            case tree.ListOf():
                return self.call(support.flat, py.tuple_(*map(self.value, parts)), at)
        raise AssertionError(f"{expression} cannot be compiled.")

    def _written_out(self, use: tree.UseFormula) -> ast.expr:
        arguments = [self.keep(self.value(argument)) for argument in use.parts]
        kinds = [self._kind_of(argument) for argument in use.parts]
        for parameter, (_, argument), kind in zip(use.formula.parameters, arguments, kinds, strict=True):
            self.bind(parameter, argument)
            self._kinds[parameter] = kind
        dice = self._dice
        self._dice = dice if use.formula.rolls else _Dice.UNSEEN  # only a formula that rolls shows its own working
        value = self.value(use.formula.tree)
        self._dice = dice
        return py.after([first for first, again in arguments if first is not again], value)

    def _is(self, value: ast.expr, sort: type) -> ast.expr:
        return py.compare(self.call(type, value), ast.Is, self.constant(sort))

    def _is_sure(self, expression: Expression, want: Type) -> bool:
        """Whether what was in doubt when its line was resolved is known now that the whole rule has been."""
        if want.name == "thing":
            return self._kind_of(expression) is not None
        holds = expression.variable.holds if isinstance(expression, tree.Local) else None
        return holds is not None and holds.name == want.name and want in (NUMBER, LIST)

    def _checked(self, expression: Expression, want: Type, value: ast.expr) -> ast.expr:
        first, again = self.keep(value)
        if want.name == "thing":
            is_usual = self.call(isinstance, first, Thing)
        elif want.name in _USUAL_CLASS:
            is_usual = self._is(first, _USUAL_CLASS[want.name])
        elif want == LIST:
            is_usual = self._is(first, tuple)
        else:
            return self.call(support.checked, RUN, value, expression)
        return py.either(is_usual, again, self.call(support.checked, RUN, again, expression))

    def tidied(self, number: ast.expr, at: Position) -> ast.expr:
        first, again = self.keep(number)
        is_small = py.between(py.literal(-limits.NUMBER), again, py.literal(limits.NUMBER))
        return py.either(py.and_(self._is(first, int), is_small), again, self.call(support.tidied, again, at))

    def _local(self, local: tree.Local) -> ast.expr:
        variable = local.variable
        place = self.place_of(variable)
        if variable.given or variable in self.assigned[-_RECENT:]:
            return place
        if variable.shared:
            is_set = py.compare(py.literal(variable.name), ast.In, FRAME)
        else:
            is_set = py.compare(place, ast.IsNot, self.constant(UNSET))
        return py.either(is_set, place, self.call(support.unset, local))

    def _kind_of(self, expression: Expression) -> Kind | None:
        return self._kinds.get(expression.variable) if isinstance(expression, tree.Local) else None

    def _around(self, around: tree.Around) -> ast.expr:
        if around.name == "here":
            return py.dot(ACTOR, "holder")
        if around.name == "player":
            return py.either(py.dot(_WORLD, "seated"), py.dot(_WORLD, "player"), py.literal(None))
        return py.dot(_WORLD, "map" if around.name == "map" else "players")

    def _thing(self, owner: Expression) -> tuple[list[ast.expr], ast.expr]:
        """Any test that it is a thing, and its value once that has run."""
        first, again = self.keep(self.value(owner))
        is_me = isinstance(owner, tree.Local) and owner.variable is ME
        if first is again and (is_me or self._kind_of(owner)):
            return [], again
        is_thing_or_none = is_me or (isinstance(owner, tree.Around) and owner.name != "players")
        return [first if is_thing_or_none else self.call(isinstance, first, Thing)], again

    def _read(self, member: tree.Read) -> ast.expr:
        """The usual case is written out, and `read` sees to the rest."""
        name, kind = py.literal(member.name), self._kind_of(member.parts[0])
        if member.name == "name":
            return self.call(read, RUN, ACTOR, self.value(member.parts[0]), name, member.name_at)
        is_thing, owner = self._thing(member.parts[0])
        values = py.dot(owner, "stats") if member.stats else py.dot(owner, "entry", "constants")
        value = py.item(values, name)
        if member.stats and member.name in self.pack.given:
            value = self.call(with_bonuses, RUN, owner, name, member.name_at)
        if kind and member.stats and member.name in kind.stats and not is_thing:
            return value
        otherwise = self.call(read, RUN, ACTOR, owner, name, member.name_at)
        return py.either(py.and_(*is_thing, py.compare(name, ast.In, values)), value, otherwise)

    def _index(self, index: tree.Index) -> ast.expr:
        is_thing, owner = self._thing(index.parts[0])
        first, name = self.keep(self.value(index.parts[1]))
        stats = py.dot(owner, "stats")
        if is_thing and first is not name:  # the name is needed even if there is no thing
            is_thing, first = [py.item(py.tuple_(*is_thing, first), py.literal(0))], name
        is_plain = [*is_thing, py.compare(first, ast.In, stats)]
        if self.pack.given:
            is_plain.append(py.compare(name, ast.NotIn, self.constant(self.pack.given)))
        return py.either(py.and_(*is_plain), py.item(stats, name), self.call(read, RUN, ACTOR, owner, name, index.at))

    def _held(self, held: tree.Held) -> ast.expr:
        is_thing, owner = self._thing(held.parts[0])
        is_grouped = py.compare(py.dot(owner, "grouped"), ast.Is, py.dot(owner, "contents"))
        group = py.call(py.dot(owner, "groups", "get"), self.constant(held.kind), py.tuple_())
        return py.either(py.and_(*is_thing, is_grouped), group, self.call(support.held_by, owner, held))

    def _operation(self, operation: tree.Operation) -> ast.expr:
        sign, parts, at = operation.sign, operation.parts, operation.at
        match sign:
            case Sign.NOT:
                return py.not_(self.test(parts[0]))
            case Sign.IS_THERE:
                return _flag(self.test(parts[0]))
            case Sign.AND:
                return _flag(py.and_(*map(self.test, parts)))
            case Sign.OR:
                return _flag(py.or_(*map(self.test, parts)))
            case Sign.EQUAL | Sign.IS:
                return self._equality(operation)
            case Sign.UNEQUAL:
                return py.not_(self._equality(operation))
            case Sign.HAS if isinstance(parts[1], tree.AllOf):
                return self.call(support.has_kind, RUN, self.value(parts[0]), parts[1].kind, at)
        operands = [self.value(part) for part in parts]
        match sign:
            case Sign.NEGATE:
                return py.minus(operands[0])
            case Sign.FIRST_THERE:
                return py.or_(*operands)
            case Sign.MULTIPLY:
                return self.tidied(py.binary(operands[0], ast.Mult, operands[1]), at)
            case Sign.DIVIDE:
                return self.call(divide, *operands, parts[1].at)
        if sign in _SUMS:
            return py.binary(operands[0], _SUMS[sign], operands[1])
        if sign in _ORDERINGS:
            return py.compare(operands[0], _ORDERINGS[sign], operands[1])
        return self.call(_OF_LISTS[sign], RUN, *operands, at)

    def _equality(self, operation: tree.Operation) -> ast.expr:
        left, right = operation.parts
        is_kind_test = operation.sign is Sign.IS and isinstance(right, tree.AllOf)
        if is_kind_test or (isinstance(right.fixed, Entry) and self._dice is not _Dice.WATCHED):
            is_thing, thing = self._thing(left)
            attribute, wanted = ("kind", right.kind) if isinstance(right, tree.AllOf) else ("entry", right.fixed)
            return _flag(py.and_(*is_thing, py.compare(py.dot(thing, attribute), ast.Is, self.constant(wanted))))
        if any(part.type.sure and part.type.name in ("number", "flag", "text", "none") for part in operation.parts):
            return py.compare(self.value(left), ast.Eq, self.value(right))
        compare = support.is_alike if operation.sign is Sign.IS else support.equal
        return self.call(compare, RUN, self.value(left), self.value(right), operation.at)

    def _each(self, each: tree.Each) -> ast.expr:
        source, measure = each.parts
        first, items = self.keep(self.value(source))  # Python allows no `:=` in what a comprehension loops over
        paid = py.and_(first, self.call(support.pay_for_each, RUN, items, measure.size(), each.at))
        self.bind(each.it, it := py.name(self.fresh()))
        self._kinds[each.it] = held_kind(source)
        if isinstance(each, tree.Where):
            passing = py.comprehension(it, it.id, items, self.test(measure))
            return py.either(paid, self.call(tuple, passing), py.tuple_())
        numbers = py.either(paid, py.comprehension(self.value(measure), it.id, items), py.tuple_())
        return py.tuple_(numbers, items)

    def _roll(self, roll: tree.Roll) -> ast.expr:
        dice = self.constant(roll.dice)
        if roll.parts:
            dice = self.call(rolls.counted, RUN, dice, self.value(roll.parts[0]), roll.at)
        if self._dice is _Dice.WATCHED:
            return self.call(rolls.throw, RUN, dice, roll.at)
        if not roll.parts and roll.dice.is_plain and (roll.dice.count, roll.dice.dropped) == (1, 0):
            return py.call(py.dot(RUN, "chance", "die"), py.literal(roll.dice.sides))
        return py.call(py.dot(RUN, "chance", "total"), dice)


def _flag(test: ast.expr) -> ast.expr:
    return py.either(test, _TRUE, _FALSE)
