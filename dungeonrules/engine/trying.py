"""Playing a move in private, to see what comes of it. The caller takes it back with `run.rewind`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dungeonrules import limits
from dungeonrules.engine import turns
from dungeonrules.engine.choosers import Bot, Offer, items_on_offer
from dungeonrules.language.pack import Menu, Policy
from dungeonrules.language.things import Thing
from dungeonrules.problems import NOWHERE

if TYPE_CHECKING:
    from dungeonrules.engine.run import Run

COST = 50  # in steps, of setting a move up and taking it back


@contextmanager
def in_private(run: Run, random: Callable[[], float]) -> Iterator[None]:
    """Inside, nothing is told, counted or asked of a person, and chance comes from `random`."""
    kept = run.chooser, run.random, run.rows, run.last_row, run.ended_at, run.budget, run.prompt
    run.chooser, run.random, run.rows = Bot(Policy("", NOWHERE), random), random, None
    try:
        with run.unobserved():
            yield
    finally:
        run.chooser, run.random, run.rows, run.last_row, run.ended_at, run.budget, run.prompt = kept


def offers_named(run: Run, me: Thing, menu: Menu, name: str) -> Iterator[Offer]:
    """What the menu offers under the name of an action, or of an item such as `north`."""
    if action := menu.actions.get(name):
        yield from ((action, item) for item in items_on_offer(run, me, action))
        return
    for action in menu.actions.values():
        for item in items_on_offer(run, me, action) if action.items else ():
            if isinstance(item, Thing) and item.entry.id == name:
                yield action, item


def attempt(run: Run, me: Thing, menu: Menu, offer: Offer, check_ends: bool) -> None:
    """Take an action, without passing the turn. What it cost is charged to the budget that was running."""

    def steps() -> None:
        turns.take(run, me, *offer)
        if me in run.players:
            menu.then(run, {"me": me})

    left = run.budget
    try:
        turns.as_action(run, steps, check_ends)
    finally:
        run.budget = left - (limits.STEPS - run.budget)
