"""Whole games, played by a bot."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.compiler import compile_body
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.forks import attempt, fork
from dungeonrules.interpreter.engine.execution.map_building import build
from dungeonrules.interpreter.engine.execution.menus import menu_for, offers_named
from dungeonrules.interpreter.engine.execution.policies import Bot
from dungeonrules.interpreter.engine.execution.turns import actor_for
from dungeonrules.interpreter.engine.runtime import Offer, Offers, Run
from dungeonrules.interpreter.model.pack import Blueprint, Menu, Pack, Policy
from dungeonrules.interpreter.model.things import Kind, Thing
from dungeonrules.interpreter.model.types import FLAG
from dungeonrules.interpreter.state.chance import Chance, Unopened
from dungeonrules.interpreter.state.fuel import Work
from dungeonrules.interpreter.state.world import Outcome, World, Write

_ID = attrgetter("entry.id")
_PATIENCE = 10  # actions to let pass after a search that found nothing


class _Move(NamedTuple):
    sheet: Hashable  # the player's, as the move is made
    name: str
    number: int  # among the offers of that name
    before: _Move | None


@lru_cache(maxsize=1)
def _bounded_stats(kind: Kind) -> Callable[[dict[str, Any]], Hashable]:
    names = [name for name, stat in kind.stats.items() if stat.high or stat.type == FLAG]
    return itemgetter(*names) if names else len


def _outline(me: Thing) -> Hashable:
    """Where the player is, with what. A stat with no `max` is left out, since a counter never repeats."""
    held = tuple(sorted(map(_ID, me.contents))) if me.contents else ()
    return me.holder, held, _bounded_stats(me.kind)(me.stats)


def _sheet(me: Thing) -> Hashable:
    return _outline(me), *me.stats.values()


def _whole_position(world: World, start: int) -> Hashable:
    return frozenset((id(where), what, value) for where, what, value in world.changes_since(start))


class _Search:
    """Breadth first. A rough search counts positions with one outline as the same: it is quick, but may miss a win."""

    def __init__(self, names: Sequence[str], chance: Chance, allowed: int, rough: bool) -> None:
        self.names, self.chance, self.left, self.rough = names, chance, allowed, rough
        self.sheet: Callable[[Thing], Hashable] = _outline if rough else _sheet
        self.gave_up = False

    def plan(self, run: Run, me: Thing) -> list[_Move]:
        """The next move last; none if no win was found."""
        allowed = min(self.left, limits.SEARCH)
        with fork(run, self.chance) as trial:
            move, spent = self._winning_move(trial, me, allowed)
        self.left -= spent
        self.gave_up = spent > allowed and not move
        plan = []
        while move:
            plan.append(move)
            move = move.before
        return plan

    def _winning_move(self, run: Run, me: Thing, allowed: int) -> tuple[_Move | None, int]:
        """It leads back to the others. Also gives the steps spent."""
        world, start, spent = run.world, len(run.world.trail), 0
        seen = {_outline(me) if self.rough else _whole_position(world, start)}
        frontier: deque[tuple[_Move | None, list[Write]]] = deque([(None, [])])
        meter, trail = run.meter, world.trail
        while frontier and spent <= allowed:
            last, changes = frontier.popleft()
            world.rewind(start)
            world.redo(changes)
            spent += meter.refill() + len(self.names)
            sheet, mark, menu = self.sheet(me), len(trail), menu_for(run, me)
            actor = actor_for(run, me, menu) if menu else me
            for name, number, offer in self._moves(run, actor, menu) if menu else ():
                assert menu
                attempt(run, actor, menu, offer, check_ends=True)
                spent += max(meter.note(Work.BUILDING), 0) if meter.paid else 0
                spent += meter.refill() + costs.TRY_ACTION + len(trail) - start
                if ending := world.ending:
                    if ending.outcome is Outcome.WIN and ending.player is me:
                        return _Move(sheet, name, number, last), spent
                elif me in world.players:
                    position = _outline(me) if self.rough else _whole_position(world, start)
                    if position not in seen:
                        seen.add(position)
                        frontier.append((_Move(sheet, name, number, last), world.changes_since(start)))
                world.rewind(mark)
                if spent > allowed:
                    break
        return None, spent

    def _moves(self, run: Run, me: Thing, menu: Menu) -> list[tuple[str, int, Offer]]:
        moves = []
        for name in self.names:
            for number, offer in enumerate(offers_named(run, me, menu, name)):
                moves.append((name, number, offer))
        return moves


class Searcher(Bot):
    """Follows its plan while the game goes as foreseen. With no win in sight, it plays as any other bot."""

    def __init__(self, policy: Policy, chance: Chance) -> None:
        super().__init__(policy, chance)
        self.rough = _Search(policy.searches, chance, 2 * limits.SEARCH, rough=True)
        self.exact = _Search(policy.searches, chance.copy(), limits.SEARCH // 2, rough=False)
        self.plans: dict[Thing, tuple[_Search, list[_Move]]] = {}
        self.waiting: dict[Thing, int] = {}
        self.gave_up = False  # some search ran out of steps before it had found a win, or seen that there is none

    def prefer(self, run: Run, me: Thing, menu: Menu, offered: Offers) -> Offer | None:
        player = run.world.player  # who is not `me`, in a party
        search, plan = self.plans.get(player, (self.rough, []))
        if not plan or plan[-1].sheet != search.sheet(player):
            search, plan = self.plans[player] = self._plan(run, player)
        if plan:
            move = plan.pop()
            if offer := offers_named(self._mind(run), me, menu, move.name)[move.number : move.number + 1]:
                return offer[0]
        return super().prefer(run, me, menu, offered)

    def _plan(self, run: Run, me: Thing) -> tuple[_Search, list[_Move]]:
        self.waiting[me] = self.waiting.get(me, 0) - 1
        if self.waiting[me] > 0:
            return self.rough, []
        for search in (self.rough, self.exact):
            left = search.left
            plan = search.plan(run, me)
            self.work += left - search.left
            if plan:
                return search, plan
        self.gave_up |= self.exact.gave_up
        self.waiting[me] = _PATIENCE
        return self.rough, []


def bot_for(policy: Policy, seed: int) -> Bot:
    return (Searcher if policy.searches else Bot)(policy, Unopened(abs(seed) + 2**64))


def new_run(pack: Pack, seed: int, bot: str | None = None, listening: bool = False) -> Run:
    chooser = bot_for(pack.bots[bot or pack.game.bot], seed)
    return Run(pack, compile_body, World(), Chance.seeded(seed), chooser, listening)


def play_out(run: Run, players: int, most_actions: int) -> None:
    """Play from the start until the game ends or has taken `most_actions`."""
    turns.begin(run, players)
    while not run.world.ending and run.world.turns < most_actions:
        run.world.trail.clear()
        turns.act(run)


def host_map(pack: Pack, seed: int, players: int, name: str | None = None) -> tuple[Run, Blueprint]:
    """A game as it starts. If that has no map, or not the one named, the map is built there and then."""
    run = new_run(pack, seed)
    turns.begin(run, players)
    built = run.world.map.blueprint
    blueprint = pack.maps[name or built or next(iter(pack.maps))]
    if blueprint.name != built:
        turns.as_action(run, lambda: build(run, blueprint, blueprint.at), then_ends=False)
    return run, blueprint
