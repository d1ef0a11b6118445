"""Text that relies on its option's `when`, although `why_not` shows the option while that does not hold."""

from collections.abc import Iterator

from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.model.expressions import (
    SHORT_CIRCUITS,
    Call,
    Conditional,
    Contents,
    FormulaCall,
    Local,
    Operation,
    Read,
)
from dungeonrules.interpreter.model.pack import Action, Menu, Pack
from dungeonrules.interpreter.model.tree import Expression, Formula, Variable
from dungeonrules.problems import Code, Problem

_NONE_IF_EMPTY = ("first", "last", "nth", "highest", "lowest")
_MOST_PARTS = 2_000  # that are looked at in one text, since formulas that use one another can multiply


def check(pack: Pack) -> Iterator[Problem]:
    for menu in pack.menus:
        for action in menu.actions.values():
            if action.why_not and action.when:
                yield from _check_action(menu, action, action.when)


def _check_action(menu: Menu, action: Action, when: Formula) -> Iterator[Problem]:
    tested = _state_read_by(when.tree)
    known = {owner.source for _, owner in _unguarded_reads(when.tree)}
    known |= {part.source for part in menu.when.tree.walk() if isinstance(part, Expression)} if menu.when else set()
    for text in (action.label, action.about):
        for read, owner in _unguarded_reads(text.tree):
            if _may_be_none(owner) and owner.source not in known and tested & _state_read_by(owner):
                message = f"This needs a thing with `{read.name}`, but `{owner.source}` may come to nothing: "
                message += f"`why_not` keeps the option `{action.id}` in sight while its `when` does not hold."
                fix = f'At {text.at}, check it first, as in `$("…" if {owner.source})`.'
                yield Problem(read.name_at, Code.NO_VALUE, message, fix, "warning")


def _unguarded_reads(root: Expression) -> Iterator[tuple[Read, Expression]]:
    """Yield each read that no condition guards, and the expression that it reads from. Formulas are followed."""
    waiting: list[tuple[Expression, dict[Variable, Expression]]] = [(root, {})]
    for part, arguments in waiting:
        if len(waiting) > _MOST_PARTS:
            return
        passed = [arguments.get(each.variable, each) if isinstance(each, Local) else each for each in part.parts]
        if isinstance(part, Read):
            yield part, passed[0]
        elif isinstance(part, FormulaCall):
            waiting.append((part.formula.tree, dict(zip(part.formula.parameters, passed, strict=True))))
        branches = isinstance(part, Conditional) or (isinstance(part, Operation) and part.operator in SHORT_CIRCUITS)
        waiting += [(each, arguments) for each in (part.parts[:1] if branches else part.parts)]


def _may_be_none(value: Expression) -> bool:
    if isinstance(value, FormulaCall):
        value = value.formula.tree
    return isinstance(value, Call) and value.function.name in _NONE_IF_EMPTY


def _state_read_by(root: Expression) -> set[str]:
    """Return the names of the list stats and the kinds of held thing that an expression reads, formulas included."""

    def children(part: Expression) -> tuple[Expression, ...]:
        return (*part.parts, part.formula.tree) if isinstance(part, FormulaCall) else part.parts

    parts = breadth_first([root], children)
    lists = {part.name for part in parts if isinstance(part, Read) and part.type.item}
    return lists | {part.kind.name for part in parts if isinstance(part, Contents)}
