"""The one bot that sees everything: it tries moves on the true game until it finds the shortest win."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

from dungeonrules import limits
from dungeonrules.engine import turns
from dungeonrules.engine.choosers import Bot, Offer
from dungeonrules.engine.state import ENDING
from dungeonrules.engine.trying import COST, attempt, in_private, offers_named
from dungeonrules.language.code import VARIES
from dungeonrules.language.pack import Menu, Policy
from dungeonrules.language.things import CONTENTS, HOLDER, Thing
from dungeonrules.language.types import FLAG

if TYPE_CHECKING:
    from dungeonrules.engine.run import Run

_SEARCH_STEPS = 10 * limits.STEPS  # for one search
_GAME_STEPS = 2 * _SEARCH_STEPS  # for all of one game's
_PATIENCE = 10  # actions to let pass after a search that found nothing


class _Move(NamedTuple):
    situation: Hashable  # that it is made in
    name: str
    number: int  # among the offers of that name
    before: _Move | None


Changes = dict[tuple[int, str], tuple[dict[str, Any], Any]]  # since the search began: where, and the new value


def _situation(me: Thing) -> Hashable:
    """What tells one position from another. A stat with no `max` is left out, since a counter never repeats."""
    stats = [me.stats[name] for name, stat in me.entry.kind.stats.items() if stat.high or stat.type == FLAG]
    return me.stats[HOLDER], *sorted(thing.entry.id for thing in me.stats[CONTENTS]), *stats


class Searcher(Bot):
    """Follows its plan while the game goes as foreseen. With no win in sight, it plays as any other bot."""

    def __init__(self, policy: Policy, random: Callable[[], float]) -> None:
        super().__init__(policy, random)
        self.own_random = random
        self.plans: dict[Thing, list[_Move]] = {}  # the next move last
        self.waiting: dict[Thing, int] = {}
        self.budget = _GAME_STEPS

    def _preferred(self, run: Run, me: Thing, menu: Menu) -> Offer | None:
        plan = self.plans.get(me)
        if not plan or plan[-1].situation != _situation(me):
            plan = self.plans[me] = self._plan(run, me)
        if plan:
            move = plan.pop()
            if offer := list(offers_named(run, me, menu, move.name))[move.number : move.number + 1]:
                return offer[0]
        return super()._preferred(run, me, menu)

    def _plan(self, run: Run, me: Thing) -> list[_Move]:
        self.waiting[me] = self.waiting.get(me, 0) - 1
        if self.waiting[me] > 0:
            return []
        start = len(run.trail)
        with in_private(run, self.own_random):
            run.budget = allowed = min(self.budget, _SEARCH_STEPS)
            try:
                move = self._search(run, me, start)
            finally:
                run.rewind(start)
            self.budget -= allowed - run.budget
        self.waiting[me] = 0 if move else _PATIENCE
        plan = []
        while move:
            plan.append(move)
            move = move.before
        return plan

    def _search(self, run: Run, me: Thing, start: int) -> _Move | None:
        """Breadth first. Returns the move that wins, which leads back to the others."""
        seen = {_situation(me)}
        frontier: deque[tuple[_Move | None, Changes]] = deque([(None, {})])
        while frontier:
            last, changes = frontier.popleft()
            _restore(run, start, changes)
            situation, mark = _situation(me), len(run.trail)
            for name in self.policy.searches:
                run.budget -= COST
                if run.budget < limits.STEPS:  # always enough is left for a menu, so it is never blamed for the search
                    return None
                menu = turns.menu_for(run, me)
                for number, offer in enumerate(list(offers_named(run, me, menu, name)) if menu else ()):
                    assert menu
                    attempt(run, me, menu, offer, check_ends=True)
                    move = _Move(situation, name, number, last)
                    if ending := run.world.stats[ENDING]:
                        if ending[0] == "win" and ending[2] is me:
                            return move
                    elif me in run.players and (reached := _situation(me)) not in seen:
                        seen.add(reached)
                        written = {(id(stats), key): (stats, stats[key]) for stats, key, _ in run.trail[mark:]}
                        frontier.append((move, changes | written))
                    run.rewind(mark)
                    if run.budget < 0:
                        return None
        return None


def _restore(run: Run, start: int, changes: Changes) -> None:
    run.rewind(start)
    run.budget -= len(changes) >> 2
    for (_, key), (stats, value) in changes.items():
        run.trail.append((stats, key, stats.get(key, VARIES)))
        stats[key] = value
