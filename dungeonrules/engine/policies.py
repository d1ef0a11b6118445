"""Answering by a pack's `plays`: the first line that fits, and failing that, anything but giving up."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from dungeonrules.engine.menus import choice_options, items_on_offer, menu_options, offers, one_by_one, text_for
from dungeonrules.engine.run import Choice, Offer, Offers, Run
from dungeonrules.language.chance import Chance
from dungeonrules.language.dice import Dice
from dungeonrules.language.pack import Action, Menu, Policy, Preference
from dungeonrules.language.things import Thing, same
from dungeonrules.language.tree import Formula
from dungeonrules.problems import Position

_Items = Callable[[Action], tuple[Any, ...] | None]  # what an action is on offer for


_ENTRY, _NONE = repeat("entry"), repeat(None)


@lru_cache(maxsize=64)
def _lines_for(policy: Policy, menu: Menu) -> list[tuple[Preference, Action | None]]:
    """Those that could fit: each names one of its actions, or else an entry that one with an `each` may offer."""
    lines = [(preference, menu.actions.get(preference.name)) for preference in policy.preferences]
    return [(preference, action) for preference, action in lines if action or preference.entry]


class Monster:
    """Thinks within the game: on its dice, in secret, and at its action's cost."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def _mind(self, run: Run) -> Run:
        return run

    def _think(self, run: Run, me: Thing, pick: Formula, options: tuple[Any, ...]) -> Any:
        if not run.narrator.listening:
            return pick.run(self._mind(run), me, options)
        run.narrator.secrecy += 1
        wanted = pick.run(self._mind(run), me, options)
        run.narrator.secrecy -= 1
        return wanted

    def _pick(self, run: Run, me: Thing, preference: Preference, options: tuple[Any, ...]) -> int | None:
        """The index of the option that a line picks."""
        wanted = True if preference.pick is None else self._think(run, me, preference.pick, options)
        if wanted is False or wanted is None:
            return None
        if wanted is True or options[0] is None or isinstance(wanted, tuple):
            return 0 if wanted else None
        self._mind(run).meter.left -= len(options)
        return next((index for index, option in enumerate(options) if same(option, wanted)), None)

    def _preferred(self, run: Run, me: Thing, menu: Menu, items: _Items) -> Offer | None:
        listed: list[tuple[Action, tuple[Any, ...], list[Any]]] | None = None
        for preference, action in _lines_for(self.policy, menu):
            if action:
                if (options := items(action)) and (index := self._pick(run, me, preference, options)) is not None:
                    return action, options[index]
                continue
            if listed is None:
                listed = []
                for each in menu.listing:
                    if options := items(each):
                        listed.append((each, options, list(map(getattr, options, _ENTRY, _NONE))))
            for each, options, entries in listed:
                if preference.entry in entries:
                    item = options[entries.index(preference.entry)]
                    if preference.pick is None or self._pick(run, me, preference, (item,)) is not None:
                        return each, item
                    break
        return None

    def turn(self, run: Run, me: Thing, menu: Menu) -> Offer | None:
        """It looks only at the actions that it comes to, since the others may be for players alone."""
        run.meter.spend(len(self.policy.preferences) * (1 + len(menu.listing)) + len(menu.actions), menu.at)
        if chosen := self._preferred(run, me, menu, partial(items_on_offer, run, me)):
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
                if (index := self._pick(run, me, preference, values)) is not None:
                    return fitting[index]
        return self._mind(run).chance.pick(choices)

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        self._mind(run).meter.spend(len(self.policy.preferences), at)
        for preference in self.policy.preferences:
            if preference.name == topic and preference.pick:
                wanted = self._think(run, me, preference.pick, ())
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
        return self._preferred(run, me, menu, offered.get)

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
