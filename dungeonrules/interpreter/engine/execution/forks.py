"""Forks: trying things out on a game, and taking them back. Map proofs, search and rollouts all use them."""

from collections.abc import Iterator
from contextlib import contextmanager

from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.policies import RANDOM_POLICY, Bot
from dungeonrules.interpreter.engine.runtime import Chooser, Offer, Runtime
from dungeonrules.interpreter.model.pack import Menu
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.state.chance import Chance


@contextmanager
def fork(
    runtime: Runtime, chance: Chance, chooser: Chooser | None = None, back_to: int | None = None
) -> Iterator[Runtime]:
    """Yield a silent runtime on the same world with other dice, and afterwards put the world back as it was.

    With no `chooser`, questions are answered at random. `back_to` is a length of the trail to start from: a question in
    the middle of an action is reached by playing from the action's start, on a tape of the answers so far.
    """
    world = runtime.world
    mark = len(world.trail) if back_to is None else back_to
    since = world.changes_since(mark)
    world.rewind(mark)
    try:
        trial = runtime.silent_copy(chance, chooser or Bot(RANDOM_POLICY, chance))
        trial.records_visits = False
        yield trial
    finally:
        world.rewind(mark)
        world.redo(since)


def try_action(runtime: Runtime, me: Thing, menu: Menu, offer: Offer, check_ends: bool) -> None:
    """Take an action in a fork, without passing the turn or refilling the fuel."""
    try:
        turns.run_action(runtime, me, menu, offer)
        if check_ends:
            turns.check_ends(runtime)
    except turns.GameOver:
        pass
