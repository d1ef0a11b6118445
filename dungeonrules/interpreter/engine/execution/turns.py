"""The round of a game: start, a player's action, a monster's turn, endings."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dungeonrules.interpreter.engine.execution import hooks
from dungeonrules.interpreter.engine.execution.menus import menu_for, offers
from dungeonrules.interpreter.engine.execution.policies import Monster, monsters_offer
from dungeonrules.interpreter.engine.execution.things import create, leave_track, move
from dungeonrules.interpreter.engine.execution.values import called, in_play
from dungeonrules.interpreter.engine.narration.events import Result
from dungeonrules.interpreter.engine.runtime import Chooser, Offer, Run
from dungeonrules.interpreter.language.verbs.flow import Turn
from dungeonrules.interpreter.language.verbs.pages import TurnTo
from dungeonrules.interpreter.model.expressions import Read
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Menu, Page
from dungeonrules.interpreter.model.things import Place, Thing, Track
from dungeonrules.interpreter.model.tree import Step
from dungeonrules.interpreter.state.world import Ending, Outcome
from dungeonrules.problems import NOWHERE, Fault, PackError, Position, mistake

_STATE_SHOWN = 6  # stats, in a message


class Over(Exception):
    """The game has ended, in the middle of whatever was running."""


def begin(run: Run, players: int) -> None:
    """Seat the players and run the pack's `start`."""

    def steps() -> None:
        seat(run, players)
        if not run.world.is_out(run.world.player):
            run.pack.start.run(run, run.world.player)

    as_action(run, steps)
    if not run.world.ending and run.world.is_out(run.world.player):
        _pass_turn(run)


def seat(run: Run, players: int) -> None:
    world, entry = run.world, run.pack.game.player
    for number in range(1, players + 1):
        player = create(run, entry)
        player.seat = number
        if players > 1:
            player.name = f"Player {number}" if player.name is None else f"{player.name} ({number})"
        world.set(world, "seated", (*world.seated, player))
        world.set(world, "players", (*world.players, player))
        world.set(world, "player", world.players[0])
        move(run, player, world.map, entry.at)
        hooks.appear(run, player, player)


def act(run: Run) -> None:
    """The current player picks an action and takes it."""
    carry_out(run, *choose(run))


def choose(run: Run) -> tuple[Thing, Menu, Offer]:
    me = run.world.player
    run.begin_action()
    menu = menu_for(run, me)
    if menu and menu.members:
        me = actor_for(run, me, menu)
    if menu is None or not (offered := offers(run, me, menu)):
        raise _dead_end(run, me, menu)
    return me, menu, run.chooser.action(run, me, menu, offered)


def carry_out(run: Run, me: Thing, menu: Menu, chosen: Offer) -> None:
    world = run.world
    world.trail.append((world, "turns", world.turns))
    world.turns += 1
    try:
        take(run, me, menu, chosen)
        check_ends(run)
    except Over:
        return
    if world.acted and not round_goes_on(run, menu):  # `ends`, or an edit to the pack, has cut it short
        world.set(world, "acted", ())
    if len(world.seated) > 1:
        _pass_turn(run)


def take(run: Run, me: Thing, menu: Menu, offer: Offer) -> None:
    """A player's action, and what follows every action from its menu."""
    action, item = offer
    action.steps.run(run, me, item)
    if menu.members:
        after_member(run, me, menu)
    elif menu.then.steps.steps and me in run.world.players:
        menu.then.run(run, me)


def check_ends(run: Run) -> None:
    for player in run.world.players:
        if player in run.world.players:
            run.pack.ends.run(run, player)


def as_action(run: Run, steps: Callable[[], object], then_ends: bool = True) -> None:
    """Run some steps on a full meter, and then the pack's `ends`."""
    run.begin_action()
    with suppress(Over):
        steps()
        if then_ends:
            check_ends(run)


def _dead_end(run: Run, me: Thing, menu: Menu | None) -> PackError:
    pack = run.pack
    fix = "Under `actions`, give the game a menu and an action with no `when`; or end it, under `ends`."
    if not pack.menus:
        message = "This pack has no `actions`, so the player has nothing to do."
        return mistake(pack.game.player.at, Fault.DEAD_END, message, fix)
    if isinstance(menu, Page):
        fix = "Give it a choice with no `when`."
    if menu:
        what = "choice of the page" if isinstance(menu, Page) else "action of the menu"
        at, cause = menu.at, f"no {what} `{menu.name}` is on offer"
        conditions = [each for action in menu.actions.values() for each in (action.when, action.items) if each]
    else:
        at = pack.source.pairs["pages" if pack.pages else "actions"][0].at
        cause = "no page is open, and " * bool(pack.pages) + "no menu's `when` holds"
        fix = f"Follow each choice with a `turn_to:` or an ending. Or: {fix}" if pack.pages else fix
        conditions = [each.when for each in pack.standing_menus if each.when]
    read = {part.name for condition in conditions for part in condition.tree.walk() if isinstance(part, Read)}
    shown = [stat for stat in me.kind.stats.values() if not (stat.hidden or stat.face_down)]
    telling = sorted(shown, key=lambda stat: stat.name not in read)[:_STATE_SHOWN]
    state = ", ".join(f"`{stat.name}` is {called(run, me.stats[stat.name], at)[:40]}" for stat in telling)
    message = f"The game is not over, but {cause}, so the player has nothing to do."
    return mistake(at, Fault.DEAD_END, f"{message} Just now, {state}." if state else message, fix)


def answerer(run: Run, me: Thing) -> Thing:
    """The player who answers for whoever acts: they themselves, their owner, or else the one whose turn it is."""
    world, owner = run.world, me
    while not owner.seat and owner.holder:
        owner = owner.holder
    return next((player for player in (owner, world.player) if player in world.players), (*world.players, me)[0])


def chooser_for(run: Run, me: Thing) -> Monster | Chooser:
    """A monster answers its own questions; the players answer for everything else."""
    return Monster(me.entry.plays) if me.entry.plays and not me.seat else run.chooser


def monster_turn(run: Run, me: Thing, step: Turn, monster: Any) -> None:
    if type(monster) is not Thing:
        in_play(monster, step.at)
    policy = monster.entry.plays
    if monster.seat or not policy:
        message = f"`{monster.entry.id}` does not know how to take a turn."
        raise mistake(step.at, Fault.NO_VALUE, message, "Give it a `plays:` list of the actions that it prefers.")
    if (menu := menu_for(run, monster)) and (chosen := monsters_offer(run, monster, policy, menu)):
        action, item = chosen
        action.steps.run(run, monster, item)


def turn_to(run: Run, me: Thing, step: TurnTo) -> None:
    """A page with no choices is not left open."""
    world, player, page = run.world, answerer(run, me), step.page
    close_page(run, player, step)
    if page.actions:
        world.set(world, "pages", (*world.pages, (player.seat, page.name)))
    if run.overseer:
        run.overseer.turned_to(page)
    page.opening.run(run, player)


def close_page(run: Run, me: Thing, step: Step) -> None:
    run.world.set(run.world, "pages", tuple(pair for pair in run.world.pages if pair[0] != me.seat))


def _pass_turn(run: Run) -> None:
    world, keeps = run.world, run.pack.game.keeps_turn
    me = world.player
    if world.is_out(me) or not (world.acted or (keeps and keeps.run(run, me))):
        later = [player for player in world.players if player.seat > me.seat]
        world.set(world, "player", (later or world.players)[0])


def end(run: Run, me: Thing, outcome: Outcome, text: str, at: Position) -> None:
    world = run.world
    player = me if me.seat else world.player
    if world.is_out(player):  # a monster may still be acting against them, but their game is over
        return
    run.narrator.tell("end", text, at)
    if outcome is Outcome.LOSS and world.players != (player,):
        world.set(world, "players", tuple(other for other in world.players if other is not player))
        move(run, player, None, at)
        return
    world.set(world, "ending", Ending(outcome, text, player, at))
    world.set(world, "player", player)
    raise Over


def result(run: Run) -> Result | None:
    if not (ending := run.world.ending):
        return None
    points = score(run, ending)
    return Result(ending.outcome.value, ending.text, called(run, ending.player, NOWHERE), points)


def score(run: Run, ending: Ending) -> Number | None:
    run.begin_action()
    return run.pack.game.score.run(run, ending.player) if run.pack.game.score else None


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
