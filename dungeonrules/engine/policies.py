"""Answering by a pack's `plays`: the first line that fits, and failing that, anything but giving up."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from dungeonrules.engine.menus import choice_options, items_on_offer, menu_options, offers, one_by_one, text_for
from dungeonrules.engine.run import Choice, Offer, Offers, Run
from dungeonrules.language.chance import Chance
from dungeonrules.language.dice import Dice
from dungeonrules.language.pack import Action, Menu, Policy
from dungeonrules.language.things import Entry, Thing, same
from dungeonrules.language.tree import Formula
from dungeonrules.problems import Position

_Items = Callable[[Action], tuple[Any, ...] | None]  # what an action is on offer for


def _think(mind: Run, me: Thing, pick: Formula, options: tuple[Any, ...]) -> Any:
    if not mind.narrator.listening:
        return pick.run(mind, me, options)
    mind.narrator.secrecy += 1
    wanted = pick.run(mind, me, options)
    mind.narrator.secrecy -= 1
    return wanted


def _first_of(mind: Run, entry: Entry | None, menu: Menu, items: _Items) -> Offer | None:
    for action in menu.listing:
        options = items(action) or ()
        mind.meter.left -= len(options)
        for item in options:
            if isinstance(item, Thing) and item.entry is entry:
                return action, item
    return None


class _OnDemand(dict[Action, tuple[Any, ...]]):
    """A monster looks only at the actions that it comes to, since the others may be for players alone."""

    __slots__ = ("me", "run")

    def __init__(self, run: Run, me: Thing) -> None:
        self.run, self.me = run, me

    def __missing__(self, action: Action) -> tuple[Any, ...]:
        items = self[action] = items_on_offer(self.run, self.me, action)
        return items


class Monster:
    """Thinks within the game: on its dice, in secret, and at its action's cost."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def _mind(self, run: Run) -> Run:
        return run

    def _pick(self, mind: Run, me: Thing, pick: Formula | None, options: tuple[Any, ...]) -> int | None:
        """The index of the option that a line picks."""
        wanted = True if pick is None else _think(mind, me, pick, options)
        if wanted is False or wanted is None:
            return None
        if wanted is True or options[0] is None or isinstance(wanted, tuple):
            return 0 if wanted else None
        mind.meter.left -= len(options)
        return next((index for index, option in enumerate(options) if same(option, wanted)), None)

    def _preferred(self, mind: Run, me: Thing, menu: Menu, items: _Items) -> Offer | None:
        for action, entry, pick in self.policy.lines_for(menu):
            if action:
                if (options := items(action)) and (index := self._pick(mind, me, pick, options)) is not None:
                    return action, options[index]
            elif (offer := _first_of(mind, entry, menu, items)) and (
                pick is None or self._pick(mind, me, pick, offer[1:]) is not None
            ):
                return offer
        return None

    def turn(self, run: Run, me: Thing, menu: Menu) -> Offer | None:
        run.meter.spend(len(self.policy.preferences) * (1 + len(menu.listing)) + len(menu.actions), menu.at)
        if chosen := self._preferred(run, me, menu, _OnDemand(run, me).__getitem__):
            return chosen
        willing = [offer for offer in one_by_one(offers(run, me, menu)) if not offer[0].gives_up]
        return run.chance.pick(willing) if willing else None

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        ids = {choice.id for choice in choices}
        self._mind(run).meter.spend(len(self.policy.preferences), at)
        for preference in self.policy.preferences:
            if preference.name == topic or preference.name in ids:
                self._mind(run).meter.spend(len(choices), at)
                fitting = [choice for choice in choices if preference.name in (topic, choice.id)]
                values = tuple(None if choice.label else choice.value for choice in fitting)
                if (index := self._pick(self._mind(run), me, preference.pick, values)) is not None:
                    return fitting[index]
        return self._mind(run).chance.pick(choices)

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        self._mind(run).meter.spend(len(self.policy.preferences), at)
        for preference in self.policy.preferences:
            if preference.name == topic and preference.pick:
                wanted = _think(self._mind(run), me, preference.pick, ())
                if type(wanted) in (int, Fraction):
                    return max(low, min(high, int(wanted)))
        return low + self._mind(run).chance.below(high - low + 1)


class Bot(Monster):
    """Stands in for a person. It thinks apart from the game, so its answers from a person give the same game."""

    def __init__(self, policy: Policy, chance: Chance) -> None:
        super().__init__(policy)
        self.chance = chance
        self.work = 0  # steps of thought, in the actions before this one
        self.mind: Run | None = None

    def _mind(self, run: Run) -> Run:
        if self.mind is None:
            self.mind = run.aside(self.chance, self)
        return self.mind

    def action(self, run: Run, me: Thing, menu: Menu, offered: Offers) -> Offer:
        if self.mind:
            self.work += self.mind.meter.spent
            self.mind.meter.refill()
        chosen = self.prefer(run, me, menu, offered)
        if chosen is None:
            listed = one_by_one(offered)
            chosen = self.chance.pick([offer for offer in listed if not offer[0].gives_up] or listed)
        if run.narrator.listening:
            listed = one_by_one(offered)
            text_for(run, me, menu.prompt)  # as a person would be shown it, mistakes and all
            run.narrator.tell("answer", menu_options(run, me, listed)[listed.index(chosen)].label, menu.at)
        return chosen

    def prefer(self, run: Run, me: Thing, menu: Menu, offered: Offers) -> Offer | None:
        return self._preferred(self._mind(run), me, menu, offered.get)

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        chosen = super().choice(run, me, topic, choices, at)
        if run.narrator.listening:
            run.narrator.tell("answer", choice_options(run, choices, at)[choices.index(chosen)].label, at)
        return chosen

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        number = super().number(run, me, topic, low, high, at)
        run.narrator.tell("answer", str(number), at)
        return number

    def face(self, run: Run, dice: Dice, nth: int, drawn: int) -> int:
        return drawn
