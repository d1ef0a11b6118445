"""Whole games played by a bot, and the one bot that sees everything and searches for the shortest win."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.compiler import compile_body
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.forks import fork
from dungeonrules.interpreter.engine.execution.map_building import build_map
from dungeonrules.interpreter.engine.execution.menus import menu_for, offers_named
from dungeonrules.interpreter.engine.execution.policies import Bot
from dungeonrules.interpreter.engine.runtime import Offer, Offers, Runtime
from dungeonrules.interpreter.model.pack import Blueprint, Menu, Pack
from dungeonrules.interpreter.model.things import Kind, Policy, Thing
from dungeonrules.interpreter.model.types import FLAG
from dungeonrules.interpreter.state.chance import Chance, LazyChance
from dungeonrules.interpreter.state.world import Outcome, TrailEntry, World

_ID = attrgetter("entry.id")
_ACTIONS_BETWEEN_SEARCHES = 10  # actions to let pass after a search that found nothing


class _Move(NamedTuple):
    state: Hashable  # of the player, as the move is made
    name: str
    number: int  # among the offers of that name
    previous: _Move | None


@lru_cache(maxsize=1)
def _bounded_stats(kind: Kind) -> Callable[[dict[str, Any]], Hashable]:
    """Return a function that picks out the flags, and the stats that have a `max`."""
    names = [name for name, stat in kind.stats.items() if stat.high or stat.type == FLAG]
    return itemgetter(*names) if names else len


def _coarse_state(me: Thing) -> Hashable:
    """Return where the player is, and with what. A stat with no `max` is left out, since a counter never repeats."""
    held = tuple(sorted(map(_ID, me.contents))) if me.contents else ()
    return me.holder, held, _bounded_stats(me.kind)(me.stats)


def _player_state(me: Thing) -> Hashable:
    """Return the coarse state with all the player's stats."""
    return _coarse_state(me), *me.stats.values()


def _full_state(world: World, start: int) -> Hashable:
    """Return all that has changed in the world since the trail was `start` long."""
    return frozenset((id(where), what, value) for where, what, value in world.changes_since(start))


class _Search:
    """A breadth-first search. A coarse one counts like coarse states as one: it is quick, but may miss a win."""

    def __init__(self, names: Sequence[str], chance: Chance, allowed: int, coarse: bool) -> None:
        self.names, self.chance, self.left, self.coarse = names, chance, allowed, coarse
        self.state: Callable[[Thing], Hashable] = _coarse_state if coarse else _player_state
        self.gave_up = False

    def plan(self, runtime: Runtime, me: Thing) -> list[_Move]:
        """Return the moves of a shortest win, with the next move last; or none, if no win was found."""
        allowed = min(self.left, limits.SEARCH_FUEL)
        with fork(runtime, self.chance) as trial:
            move, spent = self._winning_move(trial, me, allowed)
        self.left -= spent
        self.gave_up = spent > allowed and not move
        plan = []
        while move:
            plan.append(move)
            move = move.previous
        return plan

    def _winning_move(self, runtime: Runtime, me: Thing, allowed: int) -> tuple[_Move | None, int]:
        """Return the last move of a shortest win, linked to the moves before it, and the fuel used."""
        world, start, spent = runtime.world, len(runtime.world.trail), 0
        seen = {_coarse_state(me) if self.coarse else _full_state(world, start)}
        frontier: deque[tuple[_Move | None, list[TrailEntry]]] = deque([(None, [])])
        fuel, trail = runtime.fuel, world.trail
        while frontier and spent <= allowed:
            last, changes = frontier.popleft()
            world.rewind(start)
            world.redo(changes)
            spent += fuel.refill() + len(self.names)
            state, mark, menu = self.state(me), len(trail), menu_for(runtime, me)
            map_before = world.map
            if menu is None:
                continue
            actor = turns.actor_for(runtime, me, menu)
            for name, number, offer in self._moves(runtime, actor, menu):
                turns.try_action(runtime, actor, menu, offer, then_ends=True)
                if world.map is not map_before:  # only a move that builds a map can overrun
                    spent += max(fuel.map_overrun, 0)
                spent += fuel.refill() + costs.TRY_ACTION + len(trail) - start
                if ending := world.ending:
                    if ending.outcome is Outcome.WIN and ending.player is me:
                        return _Move(state, name, number, last), spent
                elif me in world.players:
                    position = _coarse_state(me) if self.coarse else _full_state(world, start)
                    if position not in seen:
                        seen.add(position)
                        frontier.append((_Move(state, name, number, last), world.changes_since(start)))
                world.rewind(mark)
                if spent > allowed:
                    break
        return None, spent

    def _moves(self, runtime: Runtime, me: Thing, menu: Menu) -> list[tuple[str, int, Offer]]:
        moves = []
        for name in self.names:
            for number, offer in enumerate(offers_named(runtime, me, menu, name)):
                moves.append((name, number, offer))
        return moves


class SearchBot(Bot):
    """Plans a win on the true state, and follows the plan while the game goes as foreseen. Otherwise it is a `Bot`."""

    def __init__(self, policy: Policy, chance: Chance) -> None:
        super().__init__(policy, chance)
        self.coarse = _Search(policy.searches, chance, 2 * limits.SEARCH_FUEL, coarse=True)
        self.exact = _Search(policy.searches, chance.copy(), limits.SEARCH_FUEL // 2, coarse=False)
        self.plans: dict[Thing, tuple[_Search, list[_Move]]] = {}
        self.waiting: dict[Thing, int] = {}
        self.gave_up = False  # some search ran out of fuel before it had found a win, or seen that there is none

    def prefer(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer | None:
        player = runtime.world.player  # who is not `me`, in a party
        search, plan = self.plans.get(player, (self.coarse, []))
        if not plan or plan[-1].state != search.state(player):
            search, plan = self.plans[player] = self._plan(runtime, player)
        if plan:
            move = plan.pop()
            offers = offers_named(self._thinking_runtime(runtime), me, menu, move.name)
            if move.number < len(offers):
                return offers[move.number]
        return super().prefer(runtime, me, menu, offered)

    def _plan(self, runtime: Runtime, me: Thing) -> tuple[_Search, list[_Move]]:
        """Search coarsely and then exactly, unless a recent search found nothing."""
        self.waiting[me] = self.waiting.get(me, 0) - 1
        if self.waiting[me] > 0:
            return self.coarse, []
        for search in (self.coarse, self.exact):
            left = search.left
            plan = search.plan(runtime, me)
            self.work += left - search.left
            if plan:
                return search, plan
        self.gave_up |= self.exact.gave_up
        self.waiting[me] = _ACTIONS_BETWEEN_SEARCHES
        return self.coarse, []


def bot_for(policy: Policy, seed: int) -> Bot:
    """Return a bot with dice of its own, so that its thinking never changes the game's."""
    return (SearchBot if policy.searches else Bot)(policy, LazyChance(abs(seed) + 2**64))


def new_runtime(pack: Pack, seed: int, bot: str | None = None, narrating: bool = False) -> Runtime:
    """Return a game that has not started, to be played by a bot: the pack's default, unless one is named."""
    chooser = bot_for(pack.bots[bot or pack.game.bot], seed)
    return Runtime(pack, compile_body, World(), Chance.seeded(seed), chooser, narrating)


def play_actions(runtime: Runtime, players: int, max_actions: int) -> Iterator[None]:
    """Play a game with the runtime's bot, pausing after its start and after each action.

    It stops when the game ends or has taken `max_actions`. At a pause, the fuel and the narrator hold what that action
    spent and told. Nothing before that action can be undone.
    """
    world, narrator = runtime.world, runtime.narrator
    turns.start_game(runtime, players)
    yield
    while not world.ending and world.turns < max_actions:
        world.trail.clear()
        if narrator.events:
            narrator.events = []
        runtime.last_row = None
        turns.play_action(runtime)
        yield


def host_map(pack: Pack, seed: int, players: int, name: str | None = None) -> tuple[Runtime, Blueprint]:
    """Start a game, and return it with its map. If it has none, or not the one named, that map is built."""
    runtime = new_runtime(pack, seed)
    turns.start_game(runtime, players)
    built = runtime.world.map.blueprint
    blueprint = pack.maps[name or built or next(iter(pack.maps))]
    if blueprint.name != built:
        turns.run_as_action(runtime, lambda: build_map(runtime, blueprint, blueprint.at), then_ends=False)
    return runtime, blueprint
