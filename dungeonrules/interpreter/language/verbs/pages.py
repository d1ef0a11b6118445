"""The verb that turns to a page."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

from dungeonrules.interpreter.language.verbs.registry import Clause, verb
from dungeonrules.interpreter.model.pack import Page
from dungeonrules.interpreter.model.steps import Effect
from dungeonrules.interpreter.model.tree import NO_STEPS, Definition, Step


@dataclass(eq=False, slots=True)
class TurnTo(Effect):
    _: KW_ONLY
    page: Page
    stops: ClassVar[bool] = True

    def callee(self) -> Definition:
        return self.page.opening


class ClosePage(Effect):
    """Each choice of a page starts with this."""

    runs_rules = False


@verb("turn_to: gatehouse")
def turn_to(line: Clause) -> Step:
    """Opens one of the pack's `pages`, and ends this rule, row or action."""
    scope, name = line.scope, line.phrase().node.text
    if name not in scope.names.pages:
        fix = "Write it under `pages`. To go back to the menus, a choice need only turn nowhere."
        scope.unknown("page", name, line.value.at_offset(0), scope.names.pages, fix)
        return NO_STEPS
    return TurnTo(line.value.at_offset(0), page=scope.names.pages[name])
