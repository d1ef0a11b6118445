"""Find whether an expression depends on some source, directly or through the definitions that it uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.model.expressions import Call, Local, Read, TableRoll
from dungeonrules.interpreter.model.tree import Definition, Expression, Formula, Variable

_Node = Expression | Definition | Variable


class DependencyTracer:
    """A test of whether an expression depends on a source. It caches, so each part of the pack is traced only once."""

    def __init__(
        self,
        is_source: Callable[[Expression], bool],
        assignments: Mapping[Variable, Sequence[Expression]] | None = None,
    ) -> None:
        self._is_source = is_source
        self._assignments = assignments or {}  # to follow local names back
        self._known: dict[_Node, bool] = {}

    def __call__(self, expression: Expression) -> bool:
        if expression not in self._known:
            self._trace(expression)
        return self._known[expression]

    def _trace(self, expression: Expression) -> None:
        """Find all that the expression uses, and then mark those from which a source can be reached."""
        users: dict[_Node, list[_Node]] = defaultdict(list)

        def dependencies(node: _Node) -> list[_Node]:
            used = [] if node in self._known else list(self._used_by(node))
            for each in used:
                users[each].append(node)
            return used

        found = breadth_first(list[_Node]([expression]), dependencies)
        sources = [node for node in found if self._known.get(node)]
        sources += [node for node in found if isinstance(node, Expression) and self._is_source(node)]
        reached = breadth_first(sources, users.__getitem__)
        self._known |= {node: node in reached for node in found}

    def _used_by(self, node: _Node) -> Iterable[_Node]:
        match node:
            case Call(function=function, parts=(Read(stats=stats) as counted,)) if function.name == "count":
                return counted.parts if any(stat.face_down and not stat.secret for stat in stats) else node.parts
            case Local(variable=variable):
                return (variable,)
            case TableRoll(table=table):
                return (table, table.roll) if table.roll else ()
            case Expression():
                return (*node.parts, *node.uses())
            case Variable():
                return self._assignments.get(node, ())
            case Formula():
                return (node.tree,)
        return node.uses()
