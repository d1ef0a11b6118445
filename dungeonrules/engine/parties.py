"""A party's round: each of those that a menu is `for` takes one action."""

from typing import Any

from dungeonrules.engine.menus import menu_for
from dungeonrules.engine.reading import in_play
from dungeonrules.engine.run import Run
from dungeonrules.language.pack import Menu
from dungeonrules.language.things import Thing
from dungeonrules.problems import Fault, mistake


def actor_for(run: Run, player: Thing, menu: Menu) -> Thing:
    """Who takes the next action from this menu."""
    if not menu.members:
        return player
    if run.world.acted and not _waiting(run, player, menu):  # `ends` has cut the round short
        run.world.set(run.world, "acted", ())
    if waiting := _waiting(run, player, menu):
        return in_play(waiting[0], menu.members.at)
    message = f"The game is not over, but the menu `{menu.name}` is for nobody just now."
    raise mistake(menu.members.at, Fault.DEAD_END, message, "Give it a `when`; or end the game, under `ends`.")


def _waiting(run: Run, player: Thing, menu: Menu) -> list[Any]:
    members, acted = menu.members.run(run, player) if menu.members else (), set(run.world.acted)
    run.meter.spend(len(members) + len(acted), menu.at)
    return [member for member in members if member not in acted]


def after_member(run: Run, member: Thing, menu: Menu) -> None:
    """A round is over when all have acted, or another menu is due."""
    world, player = run.world, run.world.player
    world.set(world, "acted", (*world.acted, member))
    if world.is_out(player) or menu_for(run, player) is not menu or not _waiting(run, player, menu):
        world.set(world, "acted", ())
        if not world.is_out(player):
            menu.then.run(run, player)
