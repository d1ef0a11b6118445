"""Find a pack's secrets: which lists lie face down, and which expressions would give a secret away."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs.stats import Assign, Change
from dungeonrules.interpreter.model import steps
from dungeonrules.interpreter.model.expressions import Call, Local, Read, TableRoll
from dungeonrules.interpreter.model.pack import Panel
from dungeonrules.interpreter.model.things import Stat
from dungeonrules.interpreter.model.tree import Block, Definition, Expression, Formula, Step, Variable
from dungeonrules.interpreter.model.yaml_nodes import YamlNode


def infer_face_down(symbols: SymbolTable, kinds: YamlNode, screen: tuple[Panel, ...]) -> None:
    """Turn face down each list that is filled by chance and that the screen only counts: players have not seen it."""
    counted = _stats_only_counted(screen)
    unsaid = {stat for stat in counted if "face_down" not in kinds[stat.kind.name]["stats"][stat.name]}
    for stat, value in _assigned_values(symbols) if unsaid else ():
        if stat in unsaid and not stat.hidden and stat.type.item and value.rolls:
            stat.face_down = True


def _stats_only_counted(screen: tuple[Panel, ...]) -> set[Stat]:
    items = [item for panel in screen for line in panel.lines for item in line]
    parts = [part for item in items if item.text for part in item.text.tree.walk()]
    parts += [part for panel in screen if panel.of for part in panel.of.tree.walk()]
    counted = {part.parts[0] for part in parts if isinstance(part, Call) and part.function.name == "count"}
    reads = [part for part in parts if isinstance(part, Read)]
    listed = {read.name for read in reads if read not in counted} | {item.stat for item in items}
    return {stat for read in reads if read.name not in listed for stat in read.stats}


def mark_secrets(symbols: SymbolTable) -> Callable[[Expression], bool]:
    """Mark the values that go into secrets. Return a test of whether an expression's value would reveal one."""
    if not any(stat.secret or stat.face_down for kind in symbols.kinds.values() for stat in kind.stats.values()):
        return lambda expression: False
    for stat, value in _assigned_values(symbols):
        value.is_secret |= stat.secret or stat.face_down
    given: dict[Variable, list[Expression]] = defaultdict(list)
    for step in _all_steps(symbols):
        match step:
            case steps.Let(variable=variable, value=value) | steps.For(variable=variable, head=value):
                given[variable].append(value)
            case steps.RuleCall(rule=rule, arguments=arguments):
                for parameter, argument in zip(rule.parameters, arguments, strict=True):
                    given[parameter].append(argument)
    # A card that has been given a name has most likely been turned up.
    hidden = DependencyTracer(lambda part: isinstance(part, Read) and any(stat.secret for stat in part.stats), given)
    face_down = DependencyTracer(lambda part: isinstance(part, Read) and any(stat.face_down for stat in part.stats))
    return lambda expression: hidden(expression) or face_down(expression)


def _all_steps(symbols: SymbolTable) -> Iterator[Step]:
    for block in symbols.blocks:
        for step in block.steps:
            yield from step.steps if isinstance(step, Block) else (step,)


def _assigned_values(symbols: SymbolTable) -> Iterator[tuple[Stat, Expression]]:
    """Yield each stat with each expression that it starts as, is set to or changes by."""
    for entry in symbols.entries.values():
        for name, start in entry.starts.items():
            if not start.is_constant:
                yield entry.kind.stats[name], start.tree
    first_named = {name: stat for kind in reversed(symbols.kinds.values()) for name, stat in kind.stats.items()}
    for step in _all_steps(symbols):
        if isinstance(step, Assign | Change) and step.stat and not step.values[-1].is_constant:
            yield step.stat, step.values[-1]
        elif isinstance(step, steps.Spawn):
            yield from ((first_named[name], start) for name, start in step.starts.items() if name in first_named)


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
