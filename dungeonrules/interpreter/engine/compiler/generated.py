"""Functions that no rule spells out: an entry's initialiser, a menu's legal actions, and a policy's pick."""

import ast

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import ACTOR, FRAME, RUNTIME, as_stored
from dungeonrules.interpreter.engine.compiler.expressions import ExpressionCompiler
from dungeonrules.interpreter.engine.execution import policies
from dungeonrules.interpreter.engine.execution.menus import LegalActions, charge_for_options, check_length
from dungeonrules.interpreter.engine.execution.stats import check_storable, clamp_stats
from dungeonrules.interpreter.engine.execution.things import Initialiser
from dungeonrules.interpreter.engine.execution.values import clamp
from dungeonrules.interpreter.model.expressions import KindEntries, Where
from dungeonrules.interpreter.model.pack import Action
from dungeonrules.interpreter.model.things import Entry, Preference, Stat
from dungeonrules.interpreter.model.tree import Expression, Formula
from dungeonrules.interpreter.state.fuel import LOOP_RESERVE

_FIXED_SIZE_TYPES = ("number", "flag", "thing")  # these take no room to speak of


def compile_initialiser(compiler: ExpressionCompiler, initialiser: Initialiser) -> list[ast.stmt]:
    """Compile the setting of a new thing's stats and name, in order, since a start may use the stats above it."""
    entry, out = initialiser.entry, list[ast.stmt]()
    name = entry.fields["name"]
    formulas = [start for word, start in entry.starts.items() if word not in initialiser.given]
    if name.rolls:
        formulas.append(name)
    out += compiler.fn.charge(
        10 + len(entry.starts) + sum(each.size for each in formulas if not each.is_constant), entry.at
    )
    for word, start in entry.starts.items():
        stat, place = entry.kind.stats[word], py.subscript(py.attribute(ACTOR, "stats"), py.literal(word))
        value = (
            py.subscript(FRAME, py.literal(word)) if word in initialiser.given else _initial_value(compiler, start, out)
        )
        if word in initialiser.given or stat.type.name not in _FIXED_SIZE_TYPES:
            value = compiler.fn.call(check_storable, RUNTIME, stat, value, start.at)
        out.append(py.assign(place, _clamped(compiler, stat, value)))
    if entry.kind.dynamically_bounded:
        out.append(py.expression_statement(compiler.fn.call(clamp_stats, RUNTIME, ACTOR)))
    if name.rolls:
        out.append(py.assign(py.attribute(ACTOR, "name"), _initial_value(compiler, name, out)))
    return out


def _initial_value(compiler: ExpressionCompiler, formula: Formula, out: list[ast.stmt]) -> ast.expr:
    """Compile a stat's start, in which both `me` and `this` are the new thing."""
    for this in formula.parameters:
        compiler.fn.bind(this, ACTOR)
    return as_stored(compiler.fn, formula.tree, compiler.compile_expression(formula.tree, out))


def _clamped(compiler: ExpressionCompiler, stat: Stat, value: ast.expr) -> ast.expr:
    if stat.dynamic_bounds or not (stat.low or stat.high):
        return value
    first, again = compiler.fn.reuse(value)
    is_within = py.between(py.literal(stat.safe_range.start), first, py.literal(stat.safe_range.stop - 1))
    return py.if_else(is_within, again, compiler.fn.call(clamp, RUNTIME, ACTOR, stat, again))


Statements = list[ast.stmt]
_NO_ITEM = (None,)
_LEFT_BY_A_SHORT_MENU = (
    limits.ACTION_FUEL + LOOP_RESERVE - limits.OPTIONS // costs.OPTION
)  # fuel; with less left, the options are counted


def compile_legal_actions(compiler: ExpressionCompiler, legal: LegalActions) -> Statements:
    """Compile a function that returns each action that is on offer, with its items."""
    offered = py.name(compiler.fn.new_name())
    out = [py.assign(offered, py.dict_([]))]
    for action in legal.menu.actions.values():
        items = _compile_items(compiler, action, out)
        note = py.assign(py.subscript(offered, compiler.fn.constant(action)), items)
        out.append(py.if_(items, [note]) if action.when or action.items else note)
    cost = sum(_action_cost(action) for action in legal.menu.actions.values())
    if len(legal.menu.actions) + limits.PLACES * len(legal.menu.each_actions) > limits.OPTIONS:
        is_costly = py.compare(py.attribute(RUNTIME, "fuel", "left"), ast.Lt, py.literal(_LEFT_BY_A_SHORT_MENU))
        out.append(py.if_(is_costly, [py.expression_statement(compiler.fn.call(check_length, offered, legal.at))]))
    return [*compiler.fn.charge(cost, legal.at), *out, py.return_(offered)]


def _action_cost(action: Action) -> int:
    return 1 + sum(formula.size for formula in (action.when, action.items) if formula)


def _compile_items(compiler: ExpressionCompiler, action: Action, out: Statements) -> ast.expr:
    """Compile the items that an action is offered for: none if its `when` fails, and `(None,)` if it has no `each`."""
    compiler.fn.pay(1)
    if not (action.when or action.items):
        return compiler.fn.constant(_NO_ITEM)
    test = compiler.compile_expression(action.when.tree, out, as_test=True) if action.when else None
    items = py.name(compiler.fn.new_name())
    listing: Statements = []
    if action.items is None:
        listing.append(py.assign(items, compiler.fn.constant(_NO_ITEM)))
    else:
        listed = compiler.compile_expression(action.items.tree, listing)
        is_short = _are_entries(action.items.tree) and len(_unfiltered(action.items.tree).constant) <= costs.OPTION
        listing.append(
            py.assign(items, listed if is_short else compiler.fn.call(charge_for_options, RUNTIME, listed, action.at))
        )
    out += [py.if_(test, listing, [py.assign(items, py.tuple_())])] if test else listing
    return items


def _unfiltered(items: Expression) -> Expression:
    """Return the list under any `where`."""
    return _unfiltered(items.parts[0]) if isinstance(items, Where) else items


def _are_entries(items: Expression) -> bool:
    return isinstance(_unfiltered(items), KindEntries)


class PolicyCompiler:
    """Compiles a function that returns the first offer that a line of the policy takes, or None."""

    def __init__(self, compiler: ExpressionCompiler, compiled_policy: policies.CompiledPolicy) -> None:
        self.compiler, self.compiled_policy, self.menu = compiler, compiled_policy, compiled_policy.menu
        self.items: dict[Action, ast.expr] = {}
        self.out: Statements = []
        self.cost = 1

    def statements(self) -> Statements:
        for line in self.compiled_policy.policy.preferences:
            if action := self.menu.actions.get(line.name):
                items = self._items(action)
                self.out.append(py.if_(items, self._take(line, self.compiler.fn.constant(action), items)))
            elif line.entry and self.menu.each_actions:
                self._entry_line(line, line.entry)
        return [*self.compiler.fn.charge(self.cost, self.menu.at), *self.out]

    def _items(self, action: Action) -> ast.expr:
        """Compile an action's items, once.

        A bot is given them. A monster evaluates only the actions that it comes to: the rest may be for players alone.
        """
        if action not in self.items:
            if self.compiled_policy.takes_frame:
                self.items[action] = items = py.name(self.compiler.fn.new_name())
                self.out.append(
                    py.assign(
                        items, py.call(py.attribute(FRAME, "get"), self.compiler.fn.constant(action), py.tuple_())
                    )
                )
            else:
                self.items[action] = _compile_items(self.compiler, action, self.out)
                self.cost += _action_cost(action)
        self.cost += 1
        return self.items[action]

    def _entry_line(self, line: Preference, entry: Entry) -> None:
        """Compile a line that names an entry, which any action with an `each` may offer."""
        compiler, (first, *others) = self.compiler, self.menu.each_actions
        if not others and first.items and _are_entries(first.items.tree):
            is_there = py.compare(compiler.fn.constant(entry), ast.In, self._items(first))
            self.out.append(
                py.if_(is_there, self._take(line, compiler.fn.constant(first), compiler.fn.constant((entry,))))
            )
            return
        lists = py.tuple_(*map(self._items, self.menu.each_actions))
        found, offer = compiler.fn.reuse(compiler.fn.call(policies.first_offer_of, RUNTIME, entry, self.menu, lists))
        self.out.append(
            py.if_(found, self._take(line, py.subscript(offer, py.literal(0)), py.subscript(offer, py.literal(1))))
        )

    def _take(self, line: Preference, action: ast.expr, options: ast.expr) -> Statements:
        """Compile the return of the option that a line picks, if it picks one."""
        compiler, pick = self.compiler, line.pick
        if pick is None:
            return [py.return_(py.tuple_(action, py.subscript(options, py.literal(0))))]
        out: Statements = []
        if pick.rolls:
            wanted = compiler.fn.call(policies.evaluate_secretly, RUNTIME, ACTOR, pick, options)
        else:
            out.append(py.assign(kept := py.name(compiler.fn.new_name()), options))
            compiler.fn.bind(pick.parameters[0], kept)
            wanted = compiler.compile_expression(pick.tree, out)
            self.cost += pick.size
        first, wanted = compiler.fn.reuse(wanted)
        found, index = compiler.fn.reuse(compiler.fn.call(policies.picked_index, RUNTIME, wanted, options))
        is_picked = [py.compare(first, ast.IsNot, py.literal(False)), py.compare(found, ast.IsNot, py.literal(None))]
        if pick.is_constant:
            del is_picked[0]
        return [*out, py.if_(py.and_(*is_picked), [py.return_(py.tuple_(action, py.subscript(options, index)))])]
