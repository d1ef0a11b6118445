"""The compiler's state inside one definition: its local names, and what it has done so far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from dungeonrules.language import syntax
from dungeonrules.language.code import BROKEN, VARIES, Code, Eval, Frame, constant, nothing
from dungeonrules.language.names import Names
from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Use, Write
from dungeonrules.language.parser import parse, parse_text
from dungeonrules.language.runtime import Run, spend
from dungeonrules.language.syntax import Tree
from dungeonrules.language.things import Kind
from dungeonrules.language.types import ANY, FLAG, THING, Type, fits, holds, thing_of, type_of
from dungeonrules.language.working import recorded, shown
from dungeonrules.problems import Fault, Position, mistake, suggest

T = TypeVar("T", bound=Tree)
_COMPILERS: dict[type[Tree], Callable[[Scope, Any], Code]] = {}
_TYPE_FIXES = {
    ("thing", "number"): "Name one of its stats, as in `foe.health`.",
    ("list", "number"): "Put `count(…)` around it.",
    ("list", "thing"): "Pick one with `any(…)` or `first(…)`, or take each in turn with `for item in …:`.",
    ("list", "ranked"): "Say what to compare, as in `me.items by it.price`.",
    ("flag", "number"): "Write `1 if … else 0`.",
    ("text", "number"): "If this comes from a table, give the table `type: number`.",
    ("text", "thing"): "If this comes from a table, say which kind it gives, as in `type: monsters`.",
}


def compiles(shape: type[T]) -> Callable[[Callable[[Scope, T], Code]], Callable[[Scope, T], Code]]:
    def register(compiler: Callable[[Scope, T], Code]) -> Callable[[Scope, T], Code]:
        _COMPILERS[shape] = compiler
        return compiler

    return register


class Scope:
    def __init__(
        self,
        names: Names,
        owner: tuple[str, ...],
        parameters: Iterable[str] = (),
        this: Kind | None = None,
        me: Iterable[Kind] = (),
    ) -> None:
        self.names = names
        self.owner = owner
        self.parameters = tuple(parameters)
        self.locals: dict[str, Type] = {"me": THING} | dict.fromkeys(self.parameters, ANY)
        if this:
            self.locals["this"] = thing_of(this.name)
        self.actors = list(me) or names.actors  # whose stats need no `me.`
        self.size = 0
        self.certain = True  # nothing so far could have skipped this point
        self.stops = 0  # steps so far that could end the rule
        self.chance: Position | None = None  # the first roll in the current expression
        self.peek: Position | None = None  # its first read of a secret
        self.recording = False
        self.purpose = ""

    def expression(self, node: Node, want: Type = ANY, label: str = "") -> Code:
        with self.names.collecting():
            return self.whole(parse(node), want, label)
        return BROKEN

    def optional(self, node: Node, want: Type = ANY) -> Code | None:
        return self.expression(node, want) if node else None

    def text(self, node: Node, default: str = "") -> Code:
        if not node:
            return constant(default)
        if node.shape in ("list", "mapping"):
            fix = "Put the whole text in quotes, so that `[`, `{` and `: ` are read as they are."
            self.names.report(node.at, Fault.NEEDS_QUOTES, "This should be text, but it was read as a structure.", fix)
        with self.names.collecting():
            return self.whole(parse_text(node))
        return BROKEN

    def whole(self, tree: Tree, want: Type = ANY, label: str = "") -> Code:
        """An expression that is part of no other. If it rolls, it shows its working under `label`."""
        self.chance = self.peek = None
        before = self.size
        part = self.part(tree, want)
        code = Code(part.value, part.type, part.fixed, tree, bool(self.chance), bool(self.peek), self.size - before)
        if code.rolls and not isinstance(tree, syntax.Text):
            code.value, code.unshown = self.with_working(part, tree, want, label), part.value
        return code

    def with_working(self, fast: Code, tree: Tree, want: Type = ANY, label: str = "") -> Eval:
        """Compile `tree` once more, so that each part writes itself down when someone is looking."""
        size, self.recording = self.size, True
        try:
            return shown(fast.value, self.part(tree, want).value, tree, label)
        finally:
            self.size, self.recording = size, False

    def part(self, tree: Tree, want: Type = ANY) -> Code:
        self.size += 1
        self.names.spend(8)
        if isinstance(tree, syntax.Binary) and tree.operator == "by" and want.name != "ranked":
            raise mistake(
                tree.at, Fault.BAD_EXPRESSION, "`by` has no meaning here.", "Use it inside a function such as `sum`."
            )
        code = self.cast(_COMPILERS[type(tree)](self, tree), want, tree)
        return Code(recorded(code.value, tree), code.type) if self.recording else code

    def cast(self, code: Code, want: Type, tree: Tree) -> Code:
        """Check a type now if it is known, and otherwise in play."""
        if want is ANY or want is code.type:
            return code
        if want == FLAG and code.type.name in ("thing", "list"):  # as in a condition: is it there?
            return Code(lambda run, frame: bool(code.value(run, frame)), FLAG)
        if not fits(code.type, want):
            self.mismatch(tree, code.type, want)
            return BROKEN
        unsure = code.type == ANY or (code.type.item == ANY and want.item != ANY)
        if want == ANY or not unsure or code is BROKEN:
            return code
        self.demand(tree, want)
        value, usual = code.value, {"number": int, "flag": bool}.get(want.name)

        def checked(run: Run, frame: Frame) -> Any:
            result = value(run, frame)
            if want.item and isinstance(result, tuple):
                spend(run, len(result), tree.at)
            if type(result) is not usual and not holds(result, want):
                message = f"`{tree.source}` came to {type_of(result)}, but {want} is needed here."
                raise mistake(tree.at, Fault.WRONG_TYPE, message, "Check what is passed to it.")
            return result

        return Code(checked, want)

    def mismatch(self, tree: Tree, have: Type, want: Type) -> None:
        fix = _TYPE_FIXES.get((have.name, want.name), f"Write {want} instead.")
        self.names.report(tree.at, Fault.WRONG_TYPE, f"`{tree.source}` is {have}, but {want} is needed here.", fix)

    def demand(self, tree: Tree, want: Type) -> None:
        """Note what is needed of a parameter, so that each call can be checked."""
        if isinstance(tree, syntax.Name) and tree.name in self.parameters:
            self.names.demands.setdefault((*self.owner, tree.name), want)

    def unknown(self, what: str, name: str, at: Position, known: Iterable[str], otherwise: str = "") -> Code:
        self.names.spend(len(known := list(known)))
        self.names.report(
            at, Fault.UNKNOWN_NAME, f"There is no {what} `{name}`.", suggest(name, known, otherwise), name
        )
        return BROKEN

    def use(self, what: str, name: str, at: Position) -> None:
        if self.recording or (what in ("entry", "kind") and self.purpose == "compare"):
            return
        what = "draw" if what == "kind" and self.purpose == "draw" else what
        self.names.uses.append(Use(what, name, at, self.owner, self.certain and not self.stops))

    def flow(self, tree: Tree, *target: str, verb: str = "set") -> None:
        if not self.recording:
            self.names.writes.append(Write(target, verb, tree, self.owner, self.certain))

    @contextmanager
    def in_order_to(self, purpose: str) -> Iterator[None]:
        """Comparing with an entry does not make one appear, and drawing skips those that are never `found`."""
        outer, self.purpose = self.purpose, purpose
        try:
            yield
        finally:
            self.purpose = outer

    def inherit(self, code: Code, at: Position) -> None:
        """Using a definition does whatever it does."""
        self.chance = self.chance or (at if code.rolls else None)
        self.peek = self.peek or (at if code.peeks else None)

    def inherit_all(self, key: object, codes: Iterable[Code], at: Position) -> None:
        """The same for one of many, such as a field of any entry. They are gone through only once."""
        if key not in self.names.effects:
            self.names.effects[key] = either = Code(nothing, ANY)
            for code in codes:
                either.rolls, either.peeks = either.rolls or code.rolls, either.peeks or code.peeks
        self.inherit(self.names.effects[key], at)

    def declare(self, name: syntax.Name, type: Type) -> None:
        """A local name, which lasts to the end of the rule."""
        if name.name in ("me", "this") or any(name.name in kind.stats for kind in self.actors):
            message = f"`{name.name}` already means something here, and this would hide it."
            self.names.report(name.at, Fault.NAME_CLASH, message, "Pick another name; to change a stat, use `set:`.")
        self.locals[name.name] = type

    @contextmanager
    def maybe(self) -> Iterator[None]:
        """What is compiled inside might not run."""
        certain, self.certain = self.certain, False
        try:
            yield
        finally:
            self.certain = certain

    def without_dice(self, code: Code, what: str) -> Code:
        """Call straight after compiling `code`, which will be worked out each time that something is drawn."""
        if code.rolls:
            fix = "Roll in a step, keep the result in a stat, and use that stat here."
            self.names.report(self.chance or code.tree.at, Fault.DICE_NOT_ALLOWED, f"{what} cannot roll dice.", fix)
        return code

    def without_secrets(self, code: Code, what: str) -> Code:
        if code.peeks:
            message = f"{what} may use only what players can see, and this is hidden from them."
            self.names.report(self.peek or code.tree.at, Fault.SECRET_READ, message, "Use a stat that is not hidden.")
        return code


def is_fixed(code: Code) -> bool:
    return code.fixed is not VARIES
