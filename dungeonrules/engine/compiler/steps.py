"""Each step of the resolved tree, as Python statements. A `stop` returns true."""

import ast
from collections.abc import Callable, Sequence

from dungeonrules.engine import effects, things
from dungeonrules.engine.compiler import python as py
from dungeonrules.engine.compiler.expressions import ExpressionCompiler
from dungeonrules.engine.compiler.naming import ACTOR, RUN
from dungeonrules.engine.hooks import do_with_hooks
from dungeonrules.engine.reading import in_play
from dungeonrules.language import steps as tree
from dungeonrules.language.expressions import Text
from dungeonrules.language.meter import RESERVE
from dungeonrules.language.pack import Pack
from dungeonrules.language.tree import Block, Expression, Step, Variable
from dungeonrules.language.types import NUMBER
from dungeonrules.language.values import whole
from dungeonrules.problems import Position

_STOP = py.give(py.literal(True))
_MOST_NESTED = 12  # loops within loops: Python refuses more than 20 in one function


class StepCompiler(ExpressionCompiler):
    def __init__(self, pack: Pack, parameters: Sequence[Variable]) -> None:
        super().__init__(pack, parameters)
        self._nested = 0

    def block(self, block: Block) -> list[ast.stmt]:
        outside = len(self.assigned)
        statements = [statement for step in block.steps for statement in self._step(step)]
        del self.assigned[outside:]
        return statements

    def _step(self, step: Step) -> list[ast.stmt]:
        match step:
            case tree.Telling():
                return self._telling(step)
            case tree.Effect():
                return self._effect(step)
            case tree.If():
                otherwise = self._step(step.otherwise) if step.otherwise else []
                return [py.if_(self.test(step.condition), self.block(step.then), otherwise)]
            case tree.Let():
                value = self.value(step.value)
                if step.value.type == NUMBER and not step.value.is_fixed:
                    value = self.tidied(value, step.at)
                self.assigned.append(step.variable)
                return [py.assign(self.place_of(step.variable), value)]
            case tree.Do():
                return [self._do(step), *self._unless_out()]
            case tree.Loop():
                return self._within_limit(lambda: [self._loop(step)])
            case tree.Secretly():
                return self._within_limit(lambda: self._secretly(step))
            case tree.Transfer():
                return self._transfer(step)
            case tree.Spawn():
                return [*self._spawn(step), *self._unless_out()]
            case tree.ChooseBranch():
                return self._branches(step)
            case Block():
                return self.block(step)
        raise AssertionError(f"{step} cannot be compiled.")

    def _is_out(self, who: ast.expr) -> ast.expr:
        return py.and_(py.dot(who, "seat"), py.compare(who, ast.NotIn, py.dot(RUN, "world", "players")))

    def _unless_out(self) -> list[ast.stmt]:
        """Alone, a `fail` ends the game there and then. In a group, it ends whatever that player was doing."""
        return [py.if_(self._is_out(ACTOR), [_STOP])] if self.pack.seats_a_group else []

    def _effect(self, step: tree.Effect) -> list[ast.stmt]:
        done = self.call(effects.EFFECTS[type(step)], RUN, ACTOR, step, *map(self.value, step.values))
        statement = py.assign(self.place_of(step.result), done) if step.result else py.do(done)
        if step.stops:
            return [statement, _STOP]
        return [statement, *self._unless_out()] if step.runs_rules else [statement]

    def _telling(self, step: tree.Telling) -> list[ast.stmt]:
        blanks = [blank for value in step.values for blank in (value.parts if isinstance(value, Text) else [value])]
        statements, values = [], []
        for blank in blanks:
            value = self.value(blank)
            if not isinstance(value, ast.Name | ast.Constant):
                statements.append(py.assign(kept := py.name(self.fresh()), value))
                value = kept
            values.append(value)
        told = self.call(effects.EFFECTS[type(step)], RUN, ACTOR, step, *values)
        statements.append(py.if_(py.dot(RUN, "narrator", "listening"), [py.do(told)]))
        return [*statements, _STOP] if step.stops else statements

    def _do(self, step: tree.Do) -> ast.stmt:
        rule = step.rule
        first, who = (
            self.keep(self.call(in_play, self.value(step.subject), step.at)) if step.subject else (ACTOR, ACTOR)
        )
        arguments = [self.value(argument) for argument in step.arguments]
        if rule.takes_frame:
            frame = py.mapping([(each.name, value) for each, value in zip(rule.parameters, arguments, strict=True)])
            done = py.do(self.call(do_with_hooks, RUN, who, rule, frame))
        else:
            done = py.do(py.call(py.dot(self.constant(rule), "run"), RUN, who, *arguments))
        return py.if_(py.and_(first, py.not_(self._is_out(who))), [done]) if step.subject else done

    def _times(self, count: Expression, at: Position) -> ast.expr:
        return self.call(range, self.call(whole, self.value(count), at))

    def _loop(self, loop: tree.Loop) -> ast.stmt:
        if isinstance(loop, tree.For):
            items = self.value(loop.head)
            self.assigned.append(loop.variable)
            body = self.block(loop.body)
            self.assigned.pop()
            return py.for_(self.place_of(loop.variable), items, [*self.charge(loop.body.size() + 1, loop.at), *body])
        if isinstance(loop, tree.While):
            return py.while_(
                self.test(loop.head), [*self.charge(loop.size(), loop.at, RESERVE), *self.block(loop.body)]
            )
        times, cost = self._times(loop.head, loop.at), self.charge(loop.body.size() + 1, loop.at, RESERVE)
        return py.for_(py.name(self.fresh()), times, [*cost, *self.block(loop.body)])

    def _secretly(self, step: tree.Secretly) -> list[ast.stmt]:
        secrecy = py.dot(RUN, "narrator", "secrecy")
        return [py.add_to(secrecy, 1), py.finally_(self.block(step.body), py.add_to(secrecy, -1))]

    def _within_limit(self, statements: Callable[[], list[ast.stmt]]) -> list[ast.stmt]:
        """What is nested too deeply goes in a function of its own, which shares the variables."""
        outer = self._nested
        self._nested = (outer + 1) % _MOST_NESTED
        inner, wrapped = statements(), self._nested == 0
        self._nested = outer
        if not wrapped:
            return inner
        name = self.fresh()
        function = py.define(name, [], [py.nonlocal_(list(self.assignable)), *inner])
        return [function, py.if_(py.call(py.name(name)), [_STOP])]

    def _transfer(self, step: tree.Transfer) -> list[ast.stmt]:
        holder = py.name(self.fresh())
        named = py.assign(holder, self.call(in_play, self.value(step.subject), step.at))
        one = self.call(things.give if step.gains else things.take, RUN, ACTOR, holder, self.value(step.what), step.at)
        once = [py.do(one), *self._unless_out()]
        if step.count.fixed == 1:
            return [named, *once]
        each = [*self.charge(step.what.size(), step.at, RESERVE), *once]
        return [named, py.for_(py.name(self.fresh()), self._times(step.count, step.at), each)]

    def _spawn(self, step: tree.Spawn) -> list[ast.stmt]:
        first, what = self.keep(self.value(step.what))
        holder = self.call(in_play, self.value(step.where) if step.where else py.dot(ACTOR, "holder"), step.at)
        given = py.mapping([(name, self.value(start)) for name, start in step.starts.items()])
        made = py.and_(first, self.call(things.spawn, RUN, ACTOR, py.dot(what, "entry"), holder, given, step.at))
        return [py.assign(self.place_of(step.result), made) if step.result else py.do(made)]

    def _branches(self, step: tree.ChooseBranch) -> list[ast.stmt]:
        labels = []
        for branch in step.branches:
            label = py.lambda_(RUN.id, self.value(branch.label))
            labels.append(py.either(self.test(branch.when), label, py.literal(None)) if branch.when else label)
        chosen = py.name(self.fresh())
        statements = [py.assign(chosen, self.call(effects.choose_branch, RUN, ACTOR, step, *labels))]
        for index, branch in enumerate(step.branches):
            statements.append(py.if_(py.compare(chosen, ast.Eq, py.literal(index)), self.block(branch.body)))
        return statements
