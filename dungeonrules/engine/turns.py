"""The round of a game: start, a player's action, a monster's turn, endings."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dungeonrules import limits
from dungeonrules.engine.choosers import Bot, Chooser
from dungeonrules.engine.events import Result
from dungeonrules.engine.state import ENDING, PLAYER, PLAYERS, SEATED, TURNS
from dungeonrules.language.pack import Action, Menu
from dungeonrules.language.runtime import spend, too_deep
from dungeonrules.language.things import SEAT, Thing
from dungeonrules.problems import NOWHERE, Fault, Position, mistake

if TYPE_CHECKING:
    from dungeonrules.engine.run import Run


class _Over(Exception):
    """The game has ended, in the middle of whatever was running."""


def begin(run: Run, players: int) -> None:
    """Seat the players and run the pack's `start`."""

    def steps() -> None:
        seat(run, players)
        run.pack.start(run, {"me": run.player})

    as_action(run, steps)


def seat(run: Run, players: int) -> None:
    entry = run.pack.game.player
    for number in range(1, players + 1):
        with run.showing("minor"):
            player = run.create(entry, {}, entry.at)
        player.stats[SEAT] = number
        if players > 1:
            player.stats["name"] = (
                f"{player.stats['name']} ({number})" if "name" in player.stats else f"Player {number}"
            )
        for key in (PLAYERS, SEATED):
            run.put(run.world, key, (*run.world.stats[key], player))
        run.put(run.world, PLAYER, run.players[0])
        run.arrive(player, run.map, player, entry.at)


def act(run: Run) -> None:
    """The current player picks an action and takes it."""
    me = run.player

    def steps() -> None:
        menu = menu_for(run, me)
        chosen = run.chooser.action(run, me, menu) if menu else None
        if menu is None or chosen is None:
            at = (menu or next(iter(run.pack.menus), run.pack.game.player)).at
            fix = "Under `actions`, give the game a menu and an action with no `when`; or end it, under `ends`."
            cause = "The game is not over, but" if run.pack.menus else "This pack has no `actions`, so"
            raise mistake(at, Fault.DEAD_END, f"{cause} the player has nothing to do.", fix)
        run.put(run.world, TURNS, run.world.stats[TURNS] + 1)
        take(run, me, *chosen)
        if me in run.players:
            menu.then(run, {"me": me})

    as_action(run, steps)
    if len(run.world.stats[SEATED]) > 1 and not is_over(run):
        _pass_turn(run, me)


def as_action(run: Run, steps: Callable[[], object], check_ends: bool = True) -> None:
    """Run some steps on a fresh budget, then check the pack's `ends` for each player."""
    run.budget, run.prompt = limits.STEPS, ""
    try:
        steps()
        for player in run.players if check_ends else ():
            run.pack.ends(run, {"me": player})
    except _Over:
        pass
    except RecursionError:
        raise too_deep(next(iter(run.pack.menus), run.pack.game.player).at) from None


def menu_for(run: Run, me: Thing) -> Menu | None:
    frame = {"me": me}
    for menu in run.pack.menus:
        if menu.when is None or menu.when.value(run, frame):
            return menu
    return None


def take(run: Run, me: Thing, action: Action, item: Any) -> None:
    action.steps(run, {"me": me, action.variable: item})


def chooser_for(run: Run, me: Thing) -> Chooser:
    """A monster answers its own questions; the players answer for everything else."""
    if me.entry.plays is None or SEAT in me.stats:
        return run.chooser
    if me.entry not in run.memo:
        run.memo[me.entry] = Bot(me.entry.plays)
    return run.memo[me.entry]  # type: ignore[no-any-return]


def monster_turn(run: Run, monster: Thing, at: Position) -> None:
    chooser = chooser_for(run, monster)
    if chooser is run.chooser:
        message = f"`{monster.entry.id}` does not know how to take a turn."
        raise mistake(at, Fault.NO_VALUE, message, "Give it a `plays:` list of the actions that it prefers.")
    if menu := menu_for(run, monster):
        spend(run, menu.size, at)
        if chosen := chooser.action(run, monster, menu):
            take(run, monster, *chosen)


def _pass_turn(run: Run, me: Thing) -> None:
    keeps = run.pack.game.keeps_turn
    if me not in run.players or not (keeps and keeps.value(run, {"me": me})):
        later = [player for player in run.players if player.stats[SEAT] > me.stats[SEAT]]
        run.put(run.world, PLAYER, (later or run.players)[0])


def end(run: Run, outcome: str, me: Thing, text: str, at: Position) -> None:
    player = me if SEAT in me.stats else run.player
    run.tell("end", text, at)
    others = tuple(other for other in run.players if other is not player)
    if outcome == "loss" and others:
        run.put(run.world, PLAYERS, others)
        run.move(player, None, at)
        return
    run.put(run.world, ENDING, (outcome, text, player))
    run.put(run.world, PLAYER, player)
    run.ended_at = at
    raise _Over


def is_over(run: Run) -> bool:
    return run.world.stats[ENDING] is not None


def result(run: Run) -> Result | None:
    if not is_over(run):
        return None
    outcome, text, player = run.world.stats[ENDING]
    score, run.budget = run.pack.game.score, limits.STEPS
    return Result(outcome, text, run.describe(player, NOWHERE), score.value(run, {"me": player}) if score else None)
