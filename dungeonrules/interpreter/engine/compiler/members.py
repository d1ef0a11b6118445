"""Compiling reads of a thing's stats, fields and contents.

Each has two forms. The slow path checks as it goes. The fast path checks nothing, and lets Python raise where a thing
is missing; then the whole expression, which has rolled nothing, is evaluated again on the slow path.
"""

import ast

from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import ACTOR, RUNTIME, FunctionBuilder
from dungeonrules.interpreter.engine.execution import operators
from dungeonrules.interpreter.engine.execution.values import read_member, with_bonuses
from dungeonrules.interpreter.model import expressions as tree
from dungeonrules.interpreter.model.things import Entry, Thing
from dungeonrules.interpreter.model.tree import Expression

FAST_PATH_ERRORS = (AttributeError, KeyError)


class MemberCompiler:
    def __init__(self, fn: FunctionBuilder) -> None:
        self.fn = fn
        self.fast_path = False
        self.fast_reads = 0  # compiled so far

    def thing(self, value: ast.expr) -> tuple[list[ast.expr], ast.expr]:
        """Return the tests, if any, that a value is a thing, and the value to use after them."""
        first, again = self.fn.reuse(value)
        return [] if value is ACTOR else [self.fn.call(isinstance, first, Thing)], again

    def member(self, member: tree.Read, owner: ast.expr) -> ast.expr:
        """Compile `foe.health`."""
        name, at = member.name, member.name_at
        if name == "name" or (member.stats and member.fields):
            return self.fn.call(read_member, RUNTIME, ACTOR, owner, name, at)
        known = self.fn.globals.get(owner.id) if isinstance(owner, ast.Name) else None
        if isinstance(known, Entry) and name in known.constants:
            return self.fn.constant(known.constants[name])
        if self.fast_path:
            self.fast_reads += 1
            return self._direct_read(member, owner)
        is_thing, owner = self.thing(owner)
        members = py.attribute(owner, "stats") if member.stats else py.attribute(owner, "entry", "fields")
        has_it = py.and_(*is_thing, py.compare(name, ast.In, members))
        otherwise = self.fn.call(read_member, RUNTIME, ACTOR, owner, name, at)
        return py.if_else(has_it, self._direct_read(member, owner), otherwise)

    def _direct_read(self, member: tree.Read, owner: ast.expr) -> ast.expr:
        name = member.name
        if member.stats and name in self.fn.pack.bonus_stats:
            return self.fn.call(with_bonuses, RUNTIME, owner, name, member.name_at)
        if member.stats:
            return py.subscript(py.attribute(owner, "stats"), name)
        if name not in self.fn.pack.varying_fields:
            return py.subscript(py.attribute(owner, "entry", "constants"), name)
        first, again = self.fn.reuse(owner)
        field = py.subscript(py.attribute(again, "entry", "fields"), name)
        computed = py.call(py.attribute(field, "run"), RUNTIME, ACTOR, again)
        is_constant = py.compare(name, ast.In, py.attribute(first, "entry", "constants"))
        return py.if_else(is_constant, py.subscript(py.attribute(again, "entry", "constants"), name), computed)

    def index(self, index: tree.Index, owner: ast.expr, name: ast.expr) -> ast.expr:
        """Compile `me[weapon.skill]`."""
        if self.fast_path and self.names_plain_stat(index.parts[1]):
            self.fast_reads += 1
            return py.subscript(py.attribute(owner, "stats"), name)
        return self.fn.call(read_member, RUNTIME, ACTOR, owner, name, index.at)

    def names_plain_stat(self, name: Expression) -> bool:
        """Whether an expression is a field that can name only stats which hold numbers and get no bonus."""
        if not isinstance(name, tree.Read) or name.stats or name.runtime_check:
            return False
        return name.name in self.fn.pack.plain_stat_fields

    def held(self, held: tree.Contents, holder: ast.expr) -> ast.expr:
        """Compile `me.items`."""
        if not self.fast_path:
            return self.fn.call(operators.contents_of, holder, held)
        self.fast_reads += 1
        return py.call(py.attribute(self.groups_of(holder), "get"), self.fn.constant(held.kind), py.tuple_())

    def groups_of(self, holder: ast.expr) -> ast.expr:
        """Compile the look-up of a holder's contents by group, which is cached until they change."""
        first, holder = self.fn.reuse(holder)
        is_grouped = py.compare(py.attribute(first, "grouped"), ast.Is, py.attribute(holder, "contents"))
        return py.if_else(is_grouped, py.attribute(holder, "groups"), py.call(py.attribute(holder, "regroup")))
