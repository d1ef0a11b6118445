"""A menu's offers, and a policy's pick from them, each as one function."""

import ast

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import ACTOR, FRAME, RUNTIME
from dungeonrules.interpreter.engine.compiler.expressions import ExpressionCompiler
from dungeonrules.interpreter.engine.execution import policies
from dungeonrules.interpreter.engine.execution.menus import LegalActions, charge_for_options, check_length
from dungeonrules.interpreter.model.expressions import KindEntries, Where
from dungeonrules.interpreter.model.pack import Action, Preference
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.interpreter.state.fuel import LOOP_RESERVE

Statements = list[ast.stmt]
_NO_ITEM = (None,)
_LEFT_BY_A_SHORT_MENU = limits.STEPS + LOOP_RESERVE - limits.OPTIONS // costs.OPTION  # steps; a longer one is counted


def offer(compiler: ExpressionCompiler, offering: LegalActions) -> Statements:
    """Gives each action that is on offer, with its items."""
    offered = py.name(compiler.fresh())
    out = [py.assign(offered, py.mapping([]))]
    for action in offering.menu.actions.values():
        items = _items(compiler, action, out)
        note = py.assign(py.item(offered, compiler.constant(action)), items)
        out.append(py.if_(items, [note]) if action.when or action.items else note)
    cost = sum(_cost(action) for action in offering.menu.actions.values())
    if len(offering.menu.actions) + limits.PLACES * len(offering.menu.each_actions) > limits.OPTIONS:
        is_costly = py.compare(py.dot(RUNTIME, "fuel", "left"), ast.Lt, py.literal(_LEFT_BY_A_SHORT_MENU))
        out.append(py.if_(is_costly, [py.do(compiler.call(check_length, offered, offering.at))]))
    return [*compiler.charge(cost, offering.at), *out, py.give(offered)]


def _cost(action: Action) -> int:
    return 1 + sum(formula.size for formula in (action.when, action.items) if formula)


def _items(compiler: ExpressionCompiler, action: Action, out: Statements) -> ast.expr:
    compiler.pay(1)
    if not (action.when or action.items):
        return compiler.constant(_NO_ITEM)
    test = compiler.worked_out(action.when.tree, out, as_test=True) if action.when else None
    items = py.name(compiler.fresh())
    listing: Statements = []
    if action.items is None:
        listing.append(py.assign(items, compiler.constant(_NO_ITEM)))
    else:
        listed = compiler.worked_out(action.items.tree, listing)
        is_short = _are_entries(action.items.tree) and len(_source(action.items.tree).constant) <= costs.OPTION
        listing.append(
            py.assign(items, listed if is_short else compiler.call(charge_for_options, RUNTIME, listed, action.at))
        )
    out += [py.if_(test, listing, [py.assign(items, py.tuple_())])] if test else listing
    return items


def _source(items: Expression) -> Expression:
    return _source(items.parts[0]) if isinstance(items, Where) else items


def _are_entries(items: Expression) -> bool:
    return isinstance(_source(items), KindEntries)


class Picker:
    """Gives the first offer that a line of the policy takes, or None."""

    def __init__(self, compiler: ExpressionCompiler, preferring: policies.CompiledPolicy) -> None:
        self.compiler, self.preferring, self.menu = compiler, preferring, preferring.menu
        self.items: dict[Action, ast.expr] = {}
        self.out: Statements = []
        self.cost = 1

    def statements(self) -> Statements:
        for line in self.preferring.policy.preferences:
            if action := self.menu.actions.get(line.name):
                items = self._items(action)
                self.out.append(py.if_(items, self._take(line, self.compiler.constant(action), items)))
            elif line.entry and self.menu.each_actions:
                self._entry_line(line, line.entry)
        return [*self.compiler.charge(self.cost, self.menu.at), *self.out]

    def _items(self, action: Action) -> ast.expr:
        """A bot is given the offers. A monster looks only at those it comes to: the rest may be for players alone."""
        if action not in self.items:
            if self.preferring.takes_frame:
                self.items[action] = items = py.name(self.compiler.fresh())
                self.out.append(
                    py.assign(items, py.call(py.dot(FRAME, "get"), self.compiler.constant(action), py.tuple_()))
                )
            else:
                self.items[action] = _items(self.compiler, action, self.out)
                self.cost += _cost(action)
        self.cost += 1
        return self.items[action]

    def _entry_line(self, line: Preference, entry: Entry) -> None:
        compiler, (first, *others) = self.compiler, self.menu.each_actions
        if not others and first.items and _are_entries(first.items.tree):
            is_there = py.compare(compiler.constant(entry), ast.In, self._items(first))
            self.out.append(py.if_(is_there, self._take(line, compiler.constant(first), compiler.constant((entry,)))))
            return
        lists = py.tuple_(*map(self._items, self.menu.each_actions))
        found, offer = compiler.keep(compiler.call(policies.first_offer_of, RUNTIME, entry, self.menu, lists))
        self.out.append(py.if_(found, self._take(line, py.item(offer, py.literal(0)), py.item(offer, py.literal(1)))))

    def _take(self, line: Preference, action: ast.expr, options: ast.expr) -> Statements:
        compiler, pick = self.compiler, line.pick
        if pick is None:
            return [py.give(py.tuple_(action, py.item(options, py.literal(0))))]
        out: Statements = []
        if pick.rolls:
            wanted = compiler.call(policies.evaluate_secretly, RUNTIME, ACTOR, pick, options)
        else:
            out.append(py.assign(kept := py.name(compiler.fresh()), options))
            compiler.bind(pick.parameters[0], kept)
            wanted = compiler.worked_out(pick.tree, out)
            self.cost += pick.size
        first, wanted = compiler.keep(wanted)
        found, index = compiler.keep(compiler.call(policies.picked_index, RUNTIME, wanted, options))
        is_picked = [py.compare(first, ast.IsNot, py.literal(False)), py.compare(found, ast.IsNot, py.literal(None))]
        if pick.is_constant:
            del is_picked[0]
        return [*out, py.if_(py.and_(*is_picked), [py.give(py.tuple_(action, py.item(options, index)))])]
