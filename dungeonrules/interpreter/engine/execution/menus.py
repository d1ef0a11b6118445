"""What is on offer, and how each offer is named and shown."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.execution.values import describe, drawn, read
from dungeonrules.interpreter.engine.narration.events import Option, Unavailable
from dungeonrules.interpreter.engine.runtime import Choice, Choices, Offer, Offers, Run
from dungeonrules.interpreter.language.verbs.questions import slug
from dungeonrules.interpreter.maps.survey import cell_under
from dungeonrules.interpreter.model.pack import Action, Menu
from dungeonrules.interpreter.model.things import DIRECTION_KIND, Place, Thing
from dungeonrules.interpreter.model.tree import Body, Formula
from dungeonrules.problems import Fault, Position, mistake
from dungeonrules.text import capital, title

_NO_ITEM = (None,)
_STAND_IN = 60  # characters of an id, in place of a name that fails


def menu_for(run: Run, me: Thing) -> Menu | None:
    for menu in _with_open_page(run, me) if run.world.pages else run.pack.standing_menus:
        if menu.when is None or menu.when.run(run, me):
            return menu
    return None


def _with_open_page(run: Run, me: Thing) -> list[Menu]:
    pages = [run.pack.pages.get(name) for seat, name in run.world.pages if seat == me.seat]
    return [*filter(None, pages), *run.pack.standing_menus]


def paid_for(run: Run, items: tuple[Any, ...], at: Position) -> tuple[Any, ...]:
    run.meter.spend(costs.OPTION * len(items), at)
    return items


def items_on_offer(run: Run, me: Thing, action: Action) -> tuple[Any, ...]:
    if action.when and not action.when.run(run, me):
        return ()
    return paid_for(run, action.items.run(run, me), action.at) if action.items else _NO_ITEM


@dataclass(eq=False, slots=True)
class Offering(Body):
    """Gives all that one menu offers."""

    _: KW_ONLY
    menu: Menu


def offers(run: Run, me: Thing, menu: Menu) -> Offers:
    if menu.compiled is None:
        menu.compiled = Offering(menu.name, menu.at, menu=menu)
    offered: Offers = menu.compiled.run(run, me)
    return offered


def check_length(offered: Offers, at: Position) -> None:
    if sum(map(len, offered.values())) > limits.OPTIONS:
        raise mistake(at, Fault.LIMIT, f"This menu is past the limit of {limits.OPTIONS:,} options.", "Offer fewer.")


def one_by_one(offered: Offers) -> list[Offer]:
    return [(action, item) for action, items in offered.items() for item in items]


def offers_named(run: Run, me: Thing, menu: Menu, name: str) -> list[Offer]:
    """What the menu offers under the name of an action, or of an item such as `north`."""
    if action := menu.actions.get(name):
        return [(action, item) for item in items_on_offer(run, me, action)]
    return [
        (action, item) for action in menu.listing for item in items_on_offer(run, me, action) if is_named(item, name)
    ]


def is_named(item: Any, name: str) -> bool:
    return isinstance(item, Thing) and item.entry.id == name


def item_id(item: Any) -> str:
    return (item.address.lower() or item.entry.id) if isinstance(item, Thing) else slug(str(item))


def distinct(ids: Iterable[str]) -> list[str]:
    """Two ropes are `rope` and `rope-2`."""
    seen: dict[str, int] = {}
    result = []
    for id in ids:
        seen[id] = seen.get(id, 0) + 1
        result.append(id if seen[id] == 1 else f"{id}-{seen[id]}")
    return result


def offer_ids(offered: Sequence[Offer]) -> list[str]:
    ids = []
    owners: dict[str, Action] = {}
    for action, item in offered:
        id = item_id(item) if action.items else action.id
        is_second = owners.setdefault(id, action) is not action  # a second action over the same items
        ids.append(f"{action.id}_{id}" if is_second else id)
    return distinct(ids)


def on_screen(run: Run, words: Callable[[Run], str], at: Position, otherwise: str = "") -> str:
    """Paid for by the letter, since every one has to be drawn."""

    def paid(backstage: Run) -> str:
        backstage.meter.spend(len(text := words(backstage)), at)
        return text

    return drawn(run, paid, otherwise)


def text_for(run: Run, me: Thing, text: Formula, *item: Any) -> str:
    if text.fixed == "":
        return ""
    return on_screen(run, lambda backstage: str(text.run(backstage, me, *item)), text.at)


def menu_options(run: Run, me: Thing, offered: Sequence[Offer]) -> tuple[Option, ...]:
    options = []
    for id, (action, item) in zip(offer_ids(offered), offered, strict=True):
        plain = _item_option(run, id, item, action.at) if action.items else Option(id, title(action.id))
        label = text_for(run, me, action.label, item) or plain.label
        about = text_for(run, me, action.about, item) or plain.about
        options.append(replace(plain, label=label, about=about, key=action.key, gives_up=action.gives_up))
    return _marking_equals(options, [(action, _likeness(item)) for action, item in offered])


def choice_options(run: Run, choices: Sequence[Choice], at: Position) -> tuple[Option, ...]:
    options = []
    for id, choice in zip(distinct(choice.id for choice in choices), choices, strict=True):
        if choice.label:
            options.append(Option(id, on_screen(run, choice.label, at, title(choice.id))))
        else:
            options.append(_item_option(run, id, choice.value, at))
    return _marking_equals(options, [_likeness(choice.value) for choice in choices])


def _likeness(item: Any) -> object:
    """All that a player could tell it by."""
    if not isinstance(item, Thing):
        return type(item), item
    if item.contents or item.seat or isinstance(item, Place):
        return item
    shown = [value for name, value in item.stats.items() if not item.kind.stats[name].hidden]
    return item.entry, item.holder, *shown


def _marking_equals(options: list[Option], likenesses: Sequence[object]) -> tuple[Option, ...]:
    firsts: dict[object, str] = {}
    for index, (option, likeness) in enumerate(zip(options, likenesses, strict=True)):
        if (first := firsts.setdefault((likeness, option.label, option.about), option.id)) != option.id:
            options[index] = replace(option, same_as=first)
    return tuple(options)


def _item_option(run: Run, id: str, item: Any, at: Position) -> Option:
    label = capital(on_screen(run, lambda backstage: describe(backstage, item, at), at, title(id)[:_STAND_IN]))
    if not isinstance(item, Thing):
        return Option(id, label)
    about = on_screen(run, lambda backstage: str(read(backstage, run.world.player, item, "about", at)), at)
    colour = on_screen(run, lambda backstage: str(read(backstage, run.world.player, item, "colour", at)), at)
    is_direction = item.kind is DIRECTION_KIND and id.partition("-")[0] == item.entry.id
    label = f"{item.address}, {label}" if item.address else label
    direction = item.entry.id if is_direction else ""
    return Option(id, label, about, direction=direction, colour=colour, cell=cell_under(item))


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
