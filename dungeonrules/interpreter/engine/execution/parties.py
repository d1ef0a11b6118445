"""A party's round: each of those that a menu is `for` takes one action."""

from typing import Any

from dungeonrules.interpreter.engine.execution.menus import menu_for
from dungeonrules.interpreter.engine.execution.things import leave_track
from dungeonrules.interpreter.engine.execution.values import in_play
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.model.pack import Menu
from dungeonrules.interpreter.model.things import Place, Thing, Track
from dungeonrules.problems import Fault, mistake


def actor_for(run: Run, player: Thing, menu: Menu) -> Thing:
    """Who takes the next action from this menu."""
    if not menu.members:
        return player
    if run.world.acted and not _waiting(run, player, menu):  # the round was cut short
        run.world.set(run.world, "acted", ())
    if waiting := _waiting(run, player, menu):
        _show_places(run, waiting)
        return in_play(waiting[0], menu.members.at)
    message = f"The game is not over, but the menu `{menu.name}` is for nobody just now."
    raise mistake(menu.members.at, Fault.DEAD_END, message, "Give it a `when`; or end the game, under `ends`.")


def _show_places(run: Run, members: list[Any]) -> None:
    """Mark the places where members stand as explored, since they may have been put there and never walked."""
    for member in members if run.leaves_tracks else ():
        if isinstance(member, Thing) and isinstance(member.holder, Place):
            leave_track(run, Track(run.world.player.seat, None), member.holder)


def _waiting(run: Run, player: Thing, menu: Menu) -> list[Any]:
    members, acted = menu.members.run(run, player) if menu.members else (), set(run.world.acted)
    run.meter.spend(len(members) + len(acted), menu.at)
    return [member for member in members if member not in acted]


def round_goes_on(run: Run, menu: Menu) -> bool:
    """Whether this menu is still the one that is due, and some member has yet to act."""
    player = run.world.player
    return not run.world.is_out(player) and menu_for(run, player) is menu and bool(_waiting(run, player, menu))


def after_member(run: Run, member: Thing, menu: Menu) -> None:
    """Note that a member has acted. If that ends the round, run the menu's `then`."""
    world, player = run.world, run.world.player
    world.set(world, "acted", (*world.acted, member))
    if not round_goes_on(run, menu):
        world.set(world, "acted", ())
        if not world.is_out(player):
            menu.then.run(run, player)
