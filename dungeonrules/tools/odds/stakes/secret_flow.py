"""Finding the rules that hold a secret when they ask a question: `let: coin = any(sides)`, then "heads or tails?".

A look-ahead masks the secrets in the world, but cannot mask those in a rule's local names, nor hide which branch the
rule is in. So a question that is asked from within such a rule has no stakes.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from dungeonrules.interpreter.language.verbs.piles import Draw
from dungeonrules.interpreter.language.verbs.questions import Choose
from dungeonrules.interpreter.language.verbs.stats import Change
from dungeonrules.interpreter.language.verbs.story import End
from dungeonrules.interpreter.loading.secrets import DependencyTracer
from dungeonrules.interpreter.model import steps
from dungeonrules.interpreter.model.expressions import BuiltinName, Call, Contents, Index, Local, Read, TableRoll
from dungeonrules.interpreter.model.pack import Action, Pack
from dungeonrules.interpreter.model.tree import ME, Expression, Node, Rule, Step, Variable
from dungeonrules.interpreter.model.types import THING

_MAY_ASK = (steps.ChooseBranch, steps.RuleCall, steps.Spawn, steps.Transfer)
_REVEALS = (steps.Narration, steps.Spawn, steps.Transfer, Choose)


class SecretFlow:
    """A static analysis of where a pack's secrets go."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._hides_a_map = any(blueprint.shown != "always" for blueprint in pack.maps.values())
        self._secret_stats = {stat.name for stats in pack.secret_stats.values() for stat in stats}
        constants = (value for entry in pack.entries.values() for value in entry.constants.values())
        self._has_field_naming_secret = any(isinstance(each, str) and each in self._secret_stats for each in constants)
        self._uses_secret = DependencyTracer(self._reads_secret)
        self._uses_hidden_map = DependencyTracer(self._reads_hidden_map)
        self._cache = {row.result: True for table in pack.tables.values() if table.secret for row in table.rows}
        self.in_secret_menus = self._ambiguous_actions()

    def _ambiguous_actions(self) -> set[Action]:
        """Return the actions that have a namesake in another menu, if a secret decides which menu is shown."""
        menus = self._pack.menus
        conditions = [menu.when.tree for menu in menus if menu.when]
        if not any(self._uses_secret(each) or self._uses_hidden_map(each) for each in conditions):
            return set()
        actions = [action for menu in menus for action in menu.actions.values()]
        meanings = Counter(id for id, _ in {(action.id, action.steps) for action in actions})
        return {action for action in actions if meanings[action.id] > 1}

    def _reads_secret(self, part: Expression) -> bool:
        match part:
            case Read():
                return any(stat.secret or stat.face_down for stat in part.stats)
            case Index():
                return self._has_field_naming_secret
            case TableRoll():
                return part.table.secret
        return isinstance(part, Call) and part.function.rolls  # only dice are thrown in the open

    def _reads_hidden_map(self, part: Expression) -> bool:
        if not self._hides_a_map:
            return False
        if isinstance(part, BuiltinName):
            return part.name == "map" or (part.name == "here" and self._pack.game.secret)
        return isinstance(part, Call) and (part.function.reveals_map or THING in part.function.takes)

    def asks_with_secret(self, rule: Rule) -> bool:
        """Return whether a rule may ask a question under a secret condition, or before it has done with a secret."""
        if rule not in self._cache:
            self._cache[rule] = self._analyse(rule)
        return self._cache[rule]

    def _analyse(self, rule: Rule) -> bool:
        in_order = list(_flatten(rule.steps, self._pack.game.secret))
        last_use = _last_uses([step for step, _ in in_order])
        secrets: set[Variable] = set()
        places: set[Variable] = set()  # a place is no secret yet, since it is masked if it has not been shown
        for index, (step, is_secretly) in enumerate(in_order):
            expressions = _expressions_of(step)
            is_secret = any(self._is_secret(each, is_secretly, secrets, places) for each in expressions)
            if isinstance(step, _REVEALS):
                secrets -= _variables_in(expressions)
            elif isinstance(step, steps.ChooseBranch):
                secrets -= _variables_in(branch.label for branch in step.branches)
            elif isinstance(step, steps.Let):
                if is_secret:
                    secrets.add(step.variable)
                elif self._uses_hidden_map(step.value) or places & _variables_in(expressions):
                    places.add(step.variable)
            elif (
                isinstance(step, steps.If | steps.Loop | steps.RuleCall)
                and is_secret
                and any(map(_may_ask, step.walk()))
            ):
                return True
            if isinstance(step, Draw | steps.RuleCall) and step.result and self._gives_secret(step):
                secrets.add(step.result)
            elif _may_ask(step) and any(last_use.get(variable, 0) > index for variable in secrets):
                return True
        return False

    def _gives_secret(self, step: Draw | steps.RuleCall) -> bool:
        if isinstance(step, Draw):
            return step.values[1].constant in self._secret_stats
        return any(self._uses_secret(part) for part in step.rule.steps.walk() if isinstance(part, Expression))

    def _is_secret(self, value: Expression, is_secretly: bool, secrets: set[Variable], places: set[Variable]) -> bool:
        variables = _variables_in([value])
        if self._uses_secret(value) or secrets & variables or (is_secretly and value.rolls):
            return True
        is_just_a_place = value.type.name == "thing" and not any(isinstance(part, Contents) for part in value.walk())
        return not is_just_a_place and bool(self._uses_hidden_map(value) or places & variables)


secret_flow = lru_cache(maxsize=1)(SecretFlow)


def _flatten(step: Step, is_secretly: bool) -> Iterator[tuple[Step, bool]]:
    """Yield a step and all those within it, in order, each with whether it is under `secretly`."""
    yield step, is_secretly
    for child in step.children():
        if isinstance(child, Step):
            yield from _flatten(child, is_secretly or isinstance(step, steps.Secretly))


def _last_uses(in_order: list[Step]) -> dict[Variable, float]:
    """Return the index of the last step that uses each variable. One that is used in a loop is never done with."""
    last = {name: float(index) for index, step in enumerate(in_order) for name in _variables_in(_expressions_of(step))}
    return last | dict.fromkeys(_variables_in(step for step in in_order if isinstance(step, steps.Loop)), math.inf)


def _expressions_of(step: Step) -> list[Expression]:
    return [child for child in step.children() if isinstance(child, Expression)]


def _variables_in(nodes: Iterable[Node]) -> set[Variable]:
    return {part.variable for node in nodes for part in node.walk() if isinstance(part, Local)} - {ME}


def _may_ask(node: Node) -> bool:
    if isinstance(node, Change):
        return node.stat is None or node.stat.hooked
    if isinstance(node, steps.Effect):
        return node.runs_rules and not isinstance(node, End)
    return isinstance(node, _MAY_ASK)
