"""Answering by a pack's `plays`: the first line that fits, and failing that, anything but giving up."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any

from dungeonrules.interpreter.engine.execution import menus
from dungeonrules.interpreter.engine.execution.menus import choice_options, menu_options, offers, one_by_one, text_for
from dungeonrules.interpreter.engine.runtime import Choice, Offer, Offers, Run
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.pack import Action, Menu, Policy
from dungeonrules.interpreter.model.things import Entry, Thing, same
from dungeonrules.interpreter.model.tree import Body, Formula
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.problems import Position


@dataclass(eq=False, slots=True)
class Preferring(Body):
    """Gives the offer of one menu that a policy prefers, or None. For a bot, its frame is all that is on offer."""

    _: KW_ONLY
    policy: Policy
    menu: Menu


def _preferring(policy: Policy, menu: Menu, is_given_offers: bool) -> Body:
    policy.compiled[menu] = Preferring(policy.name, policy.at, policy=policy, menu=menu, takes_frame=is_given_offers)
    return policy.compiled[menu]


def think(mind: Run, me: Thing, pick: Formula, options: tuple[Any, ...]) -> Any:
    """Its rolls are not shown."""
    mind.narrator.secrecy += 1
    wanted = pick.run(mind, me, options)
    mind.narrator.secrecy -= 1
    return wanted


def picked(mind: Run, wanted: Any, options: tuple[Any, ...]) -> int | None:
    """The index of the option that a line means by what it came to."""
    if wanted is False or wanted is None:
        return None
    if wanted is True or options[0] is None or isinstance(wanted, tuple):
        return 0 if wanted else None
    mind.meter.left -= len(options)
    for index, option in enumerate(options):
        if same(option, wanted):
            return index
    return None


def first_of(
    mind: Run, entry: Entry, menu: Menu, lists: tuple[tuple[Any, ...], ...]
) -> tuple[Action, tuple[Thing]] | None:
    """The first offer of an entry, given the items of each action that has an `each`."""
    for index, items in enumerate(lists):
        mind.meter.left -= len(items)
        for item in items:
            if isinstance(item, Thing) and item.entry is entry:
                return menu.listing[index], (item,)
    return None


def monsters_offer(run: Run, me: Thing, policy: Policy, menu: Menu) -> Offer | None:
    preferring = policy.compiled.get(menu) or _preferring(policy, menu, is_given_offers=False)
    chosen: Offer | None = preferring.run(run, me)
    if chosen:
        return chosen
    willing = [offer for offer in one_by_one(offers(run, me, menu)) if not offer[0].gives_up]
    return run.chance.pick(willing) if willing else None


class Monster:
    """Thinks within the game: on its dice, in secret, and at its action's cost."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def _mind(self, run: Run) -> Run:
        return run

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        mind, ids = self._mind(run), {choice.id for choice in choices}
        mind.meter.spend(len(self.policy.preferences), at)
        for preference in self.policy.preferences:
            if preference.name == topic or preference.name in ids:
                mind.meter.spend(len(choices), at)
                fitting = [choice for choice in choices if preference.name in (topic, choice.id)]
                values = tuple(None if choice.label else choice.value for choice in fitting)
                wanted = think(mind, me, preference.pick, values) if preference.pick else True
                if (index := picked(mind, wanted, values)) is not None:
                    return fitting[index]
        return mind.chance.pick(choices)

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        self._mind(run).meter.spend(len(self.policy.preferences), at)
        for preference in self.policy.preferences:
            if preference.name == topic and preference.pick:
                wanted = think(self._mind(run), me, preference.pick, ())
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
            self.mind.only_thinking = True
        return self.mind

    def action(self, run: Run, me: Thing, menu: Menu, offered: Offers) -> Offer:
        if self.mind:
            self.work += self.mind.meter.refill()
        chosen = self.prefer(run, me, menu, offered)
        if chosen is None:
            listed = one_by_one(offered)
            chosen = self.chance.pick([offer for offer in listed if not offer[0].gives_up] or listed)
        if run.narrator.listening:
            self.tell_action(run, me, menu, offered, chosen)
        return chosen

    def tell_action(self, run: Run, me: Thing, menu: Menu, offered: Offers, chosen: Offer) -> None:
        listed = one_by_one(offered)
        # The whole question is worded as for a person, so that a mistake in any of it is reported.
        text_for(run, me, menu.prompt)
        menus.of_menu(run, me, menu, offered)
        run.narrator.tell("answer", menu_options(run, me, listed)[listed.index(chosen)].label, menu.at)

    def prefer(self, run: Run, me: Thing, menu: Menu, offered: Offers) -> Offer | None:
        preferring = self.policy.compiled.get(menu) or _preferring(self.policy, menu, is_given_offers=True)
        chosen: Offer | None = preferring.run(self.mind or self._mind(run), me, offered)
        return chosen

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        chosen = super().choice(run, me, topic, choices, at)
        if run.narrator.listening:
            menus.of_choices(run, choices, at)
            run.narrator.tell("answer", choice_options(run, choices, at)[choices.index(chosen)].label, at)
        return chosen

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        number = super().number(run, me, topic, low, high, at)
        run.narrator.tell("answer", str(number), at)
        return number

    def face(self, run: Run, dice: Dice, nth: int, drawn: int) -> int:
        return drawn
