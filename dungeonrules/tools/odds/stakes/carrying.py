"""Whether a rule has a secret in hand when it asks: `let: coin = any(sides)`, and then "heads or tails?".

A look-ahead takes the secrets out of the world, but cannot take them out of a rule's local names, or out of the branch
that it is in. So a question that is asked from within such a rule has no stakes.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from dungeonrules.interpreter.language.verbs.piles import Draw
from dungeonrules.interpreter.language.verbs.questions import Choose
from dungeonrules.interpreter.language.verbs.stats import Change
from dungeonrules.interpreter.language.verbs.story import End
from dungeonrules.interpreter.model import steps
from dungeonrules.interpreter.model.dataflow import DependencyTracer
from dungeonrules.interpreter.model.expressions import BuiltinName, Call, Contents, Index, Local, Read, TableRoll
from dungeonrules.interpreter.model.pack import Action, Pack
from dungeonrules.interpreter.model.tree import ME, Expression, Node, Rule, Step, Variable
from dungeonrules.interpreter.model.types import THING

_ASKING = (steps.ChooseBranch, steps.RuleCall, steps.Spawn, steps.Transfer)
_SHOWING = (steps.Narration, steps.Spawn, steps.Transfer, Choose)


class SecretFlow:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._hides_a_map = any(blueprint.shown != "always" for blueprint in pack.maps.values())
        self._hidden = hidden = {stat.name for stats in pack.secret_stats.values() for stat in stats}
        named = (value for entry in pack.entries.values() for value in entry.constants.values())
        self._names_a_secret = any(isinstance(value, str) and value in hidden for value in named)
        self._is_unseen = DependencyTracer(self._unseen)
        self._is_far = DependencyTracer(self._far)
        self._answers = {row.result: True for table in pack.tables.values() if table.secret for row in table.rows}
        self.in_secret_menus = self._look_alikes()

    def _look_alikes(self) -> set[Action]:
        """The actions that have a namesake in another menu, where a secret decides which menu is shown."""
        menus = self._pack.menus
        if not any(menu.when and (self._is_unseen(menu.when.tree) or self._is_far(menu.when.tree)) for menu in menus):
            return set()
        actions = {(action.id, action.steps) for menu in menus for action in menu.actions.values()}
        meanings = Counter(id for id, _ in actions)
        return {action for menu in menus for action in menu.actions.values() if meanings[action.id] > 1}

    def _unseen(self, part: Expression) -> bool:
        match part:
            case Read():
                return any(stat.secret or stat.face_down for stat in part.stats)
            case Index():
                return self._names_a_secret
            case TableRoll():
                return part.table.secret
        return isinstance(part, Call) and part.function.rolls  # only dice are thrown in the open

    def _far(self, part: Expression) -> bool:
        if isinstance(part, BuiltinName):
            return self._hides_a_map and (part.name == "map" or (part.name == "here" and self._pack.game.secret))
        return self._hides_a_map and isinstance(part, Call) and (part.function.peeks or THING in part.function.takes)

    def has_a_secret(self, rule: Rule) -> bool:
        if rule not in self._answers:
            self._answers[rule] = self._carries(list(_in_order(rule.steps, self._pack.game.secret)))
        return self._answers[rule]

    def _carries(self, listed: Sequence[tuple[Step, bool]]) -> bool:
        last_use = _last_uses([step for step, _ in listed])
        secret: set[Variable] = set()
        far: set[Variable] = set()  # these hold places, which the veil will cover if they have not been shown
        for index, (step, is_secretly) in enumerate(listed):
            own = _own_parts(step)
            is_secret = any(self._is_secret(part, is_secretly, secret, far) for part in own)
            if isinstance(step, _SHOWING):
                secret -= _names_in(own)
            elif isinstance(step, steps.ChooseBranch):
                secret -= _names_in([branch.label for branch in step.branches])
            elif isinstance(step, steps.Let):
                if is_secret:
                    secret.add(step.variable)
                elif self._is_far(step.value) or far & _names_in(own):
                    far.add(step.variable)
            elif isinstance(step, steps.If | steps.Loop | steps.RuleCall) and is_secret and _decides_a_question(step):
                return True
            if isinstance(step, Draw | steps.RuleCall) and step.result and self._gives_a_secret(step):
                secret.add(step.result)
            elif _may_ask(step) and any(last_use.get(variable, 0) > index for variable in secret):
                return True
        return False

    def _gives_a_secret(self, step: Draw | steps.RuleCall) -> bool:
        if isinstance(step, Draw):
            return step.values[1].constant in self._hidden
        return any(self._is_unseen(part) for part in step.rule.steps.walk() if isinstance(part, Expression))

    def _is_secret(self, value: Expression, is_secretly: bool, secret: set[Variable], far: set[Variable]) -> bool:
        names = _names_in([value])
        if self._is_unseen(value) or secret & names or (is_secretly and value.rolls):
            return True
        is_just_a_place = value.type.name == "thing" and not any(isinstance(part, Contents) for part in value.walk())
        return not is_just_a_place and bool(self._is_far(value) or far & names)


carrying = lru_cache(maxsize=1)(SecretFlow)


def _in_order(step: Step, is_secretly: bool) -> Iterator[tuple[Step, bool]]:
    yield step, is_secretly
    for child in step.children():
        if isinstance(child, Step):
            yield from _in_order(child, is_secretly or isinstance(step, steps.Secretly))


def _last_uses(listed: Sequence[Step]) -> dict[Variable, float]:
    """A name that is used in a loop may be used again at any time."""
    last = {name: float(index) for index, step in enumerate(listed) for name in _names_in(_own_parts(step))}
    return last | dict.fromkeys(_names_in([step for step in listed if isinstance(step, steps.Loop)]), math.inf)


def _own_parts(step: Step) -> list[Expression]:
    return [child for child in step.children() if isinstance(child, Expression)]


def _names_in(parts: Sequence[Node]) -> set[Variable]:
    return {each.variable for part in parts for each in part.walk() if isinstance(each, Local)} - {ME}


def _may_ask(part: Node) -> bool:
    if isinstance(part, Change):
        return part.stat is None or part.stat.hooked
    if isinstance(part, steps.Effect):
        return part.runs_rules and not isinstance(part, End)
    return isinstance(part, _ASKING)


def _decides_a_question(step: Step) -> bool:
    return any(map(_may_ask, step.walk()))
