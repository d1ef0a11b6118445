"""The options that cannot be taken now, but have a `why_not`. Only a person's question asks for them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dungeonrules.interpreter.engine.execution.menus import choice_options, menu_options, on_screen, paid_for, text_for
from dungeonrules.interpreter.engine.execution.values import drawn
from dungeonrules.interpreter.engine.narration.events import Option, Unavailable
from dungeonrules.interpreter.engine.runtime import Choice, Choices, Offers, Run
from dungeonrules.interpreter.model.pack import Action, Menu
from dungeonrules.interpreter.model.things import Thing, title
from dungeonrules.problems import Position


def of_menu(run: Run, me: Thing, menu: Menu, offered: Offers) -> tuple[Unavailable, ...]:
    found: list[Unavailable] = []
    place = 0
    for action in menu.actions.values():
        items = offered.get(action, ())
        if action.why_not:
            for item, before in _left_out(run, me, action, items):
                if why := text_for(run, me, action.why_not, item):
                    found.append(Unavailable(_option(run, me, action, item), why, place + before))
        place += len(items)
    return tuple(found)


def _left_out(run: Run, me: Thing, action: Action, offered: tuple[Any, ...]) -> list[tuple[Any, int]]:
    """Each with the number of the action's offers that come before it."""
    stock, when = action.stock, action.when
    if stock is None:
        return [(None, 0)] if not offered and when and drawn(run, lambda aside: not when.run(aside, me), False) else []
    waiting, left_out, before = Counter(offered), [], 0
    items: tuple[Any, ...] = drawn(run, lambda aside: paid_for(aside, stock.run(aside, me), action.at), ())
    for item in items:
        if waiting[item]:
            waiting[item] -= 1
            before += 1
        else:
            left_out.append((item, before))
    return left_out


def _option(run: Run, me: Thing, action: Action, item: Any) -> Option:
    if action.items and not action.stock:  # the whole action is barred, and its label would need an item
        return Option(action.id, title(action.id), key=action.key)
    return menu_options(run, me, [(action, item)])[0]


def of_choices(run: Run, choices: Sequence[Choice], at: Position) -> tuple[Unavailable, ...]:
    barred = choices.barred if isinstance(choices, Choices) else ()
    reasons = ((each, on_screen(run, each.why, at)) for each in barred)
    return tuple(
        Unavailable(choice_options(run, [each.choice], at)[0], why, each.place) for each, why in reasons if why
    )
