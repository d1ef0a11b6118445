"""What `auto` sees of a game, as facts: the sheet, the panels and each option, and no more than a player would."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple, NoReturn, cast

from dungeonrules import costs
from dungeonrules.interpreter.engine import view
from dungeonrules.interpreter.engine.execution.forks import SecretRead, fork, mask_secrets
from dungeonrules.interpreter.engine.execution.turns import try_action
from dungeonrules.interpreter.engine.execution.values import format_value, name_of, read_member
from dungeonrules.interpreter.engine.runtime import Choice, Offer, Runtime
from dungeonrules.interpreter.model.expressions import Conditional, Read, Text
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Menu, Pack, Panel
from dungeonrules.interpreter.model.things import COMMON_FIELDS, Entry, Place, Thing
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.interpreter.model.types import NUMBER
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import NOWHERE, PackError, Position
from dungeonrules.tools.odds.stakes.changes import subjects
from dungeonrules.tools.odds.stakes.summary import End, end_for
from dungeonrules.tools.playtest.learning.policy import NUMBERS, Fact

_MAX_THINGS = 60  # of one list
_MAX_WORDS = 16  # of one text
_MANY_ENTRIES = 8  # in a larger kind, each entry is held too seldom to show that such things are worth finding
_SMALL_PACK = 150  # entries and rows
_SHORT_LIST = 9  # items
_SMALL_NUMBERS = range(1, 15)  # in a list, each of these is told apart
_MAX_COMPARED = 24  # numbers of a state
_LOOK_AHEAD_FUEL = 5_000  # for one option
_MAX_TRIED = 12  # options; in a longer menu, their items say enough
_UNUSED_GENERATOR = Random(0)
_WORD = re.compile(r"(?<![\w.])([-−]?\d{1,9}(?:\.\d{1,9})?)|([^\W\d_]{2,30})(?!\w)")


class _Appearance(NamedTuple):
    """What anyone who has read the rules knows of an entry."""

    name: str  # of its family, if it has one; empty if it may go by another's name
    numbers: tuple[tuple[str, int | Fraction], ...] = ()
    sort: str = ""  # the entries in its fields, such as a card's suit


@lru_cache(maxsize=4)
def size_of(pack: Pack) -> int:
    """Return how many entries and rows a pack has. A family, such as a suit of cards, counts as one entry."""
    entries = {entry.member_of[-1] if entry.member_of[1:] else entry for entry in pack.entries.values()}
    return len(entries) + sum(len(table.rows) for table in pack.tables.values())


def is_small(pack: Pack) -> bool:
    return size_of(pack) <= _SMALL_PACK


@lru_cache(maxsize=4)
def _appearances(pack: Pack) -> dict[Entry, _Appearance]:
    names = {entry: entry.fields["name"] for entry in pack.entries.values()}
    uses = Counter(name.constant for name in names.values() if name.is_constant)
    appearances = {}
    for entry, name in names.items():
        if name.is_constant:
            is_disguised = uses[name.constant] > 1
        else:
            is_disguised = name.tree.is_secret or any(type(part) is Conditional for part in name.tree.walk())
        fields = {field: value for field, value in entry.constants.items() if field not in COMMON_FIELDS}
        numbers = tuple((field, value) for field, value in fields.items() if type(value) in (*NUMBERS, bool) and value)
        family = entry.member_of[-1].name if entry.member_of[1:] else entry.id
        sort = "".join(f" {value.id}" for value in fields.values() if isinstance(value, Entry))
        appearances[entry] = _Appearance("") if is_disguised else _Appearance(family, numbers, sort)
    return appearances


@lru_cache(maxsize=4)
def _computed_panel_items(pack: Pack) -> list[tuple[Panel, list[tuple[str, Formula | None, Formula]]]]:
    """Return the panels' items that show a computed number. The others say nothing that the stats do not."""

    def is_computed(text: Formula) -> bool:
        blanks = (blank for part in text.tree.walk() if isinstance(part, Text) for blank in part.parts)
        numbers = (each for each in blanks if each.type == NUMBER and not each.is_constant)
        return any(text.tree.is_secret or type(each) is not Read for each in numbers)

    panels = []
    for panel in pack.screen:
        items = [item for line in panel.lines for item in line]
        computed = [
            (f"{panel.name} {item.label or index}", item.when, item.text)
            for index, item in enumerate(items)
            if item.text and is_computed(item.text)
        ]
        if computed:
            panels.append((panel, computed))
    return panels


@lru_cache(maxsize=20_000)
def _text_facts(where: str, text: str) -> tuple[Fact, ...]:
    """Return a fact for each word and number in a text."""
    facts: list[Fact] = []
    count = 0
    for number, word in _WORD.findall(text[:400])[:_MAX_WORDS]:
        if number:
            count += 1
            facts.append((where, f"number {count}", float(number.replace("−", "-"))))
        else:
            facts.append((where, word.lower()))
    return tuple(facts)


def _summaries(facts: list[Fact]) -> Iterator[Fact]:
    """Yield what the sums of several things' numbers leave out: the extremes, each value, and the largest set."""
    lists: dict[tuple[str, ...], list[Any]] = {}
    for fact in facts:
        if len(fact) == 3:
            lists.setdefault(fact[:2], []).append(fact[2])
    for (where, what), numbers in lists.items():
        yield where, f"highest {what}", max(numbers)
        yield where, f"lowest {what}", min(numbers)
        yield where, f"{what} {max(map(numbers.count, numbers))} alike"
        yield from ((where, f"{what} {number}") for number in numbers if number in _SMALL_NUMBERS)


def comparisons(own: list[Fact], state: list[Fact]) -> list[Fact]:
    """Return a fact for each number of the state that equals one of an option's own."""
    numbers = [fact for fact in state if len(fact) == 3][:_MAX_COMPARED]
    return [
        (f"{fact[0]} {fact[1]} equals", f"{where} {what}")
        for fact in own
        if len(fact) == 3
        for where, what, number in numbers
        if fact[2] == number
    ]


class Observation:
    """Describes a game in facts. `own_runtime` shares the game's world, and may not change it."""

    def __init__(self, own_runtime: Runtime) -> None:
        self._runtime, self._pack, self._world = own_runtime, own_runtime.pack, own_runtime.world
        self._appearances = _appearances(own_runtime.pack)
        self._in_sight = own_runtime.narrator.knowledge.is_in_sight
        self.summaries: list[Fact] = []  # of the lists in the last state
        # A large pack, or one with a map, has facts enough, and too few games to learn more from.
        self.is_detailed = is_small(self._pack) and not self._pack.maps

    def add_state(self, facts: list[Fact], me: Thing) -> None:
        """Add the facts of the state: the player, and what they hold, meet and see on the panels."""
        player, self.summaries = self._world.player, []
        if me is not player:
            self._add_thing(facts, "actor", me, is_alone=True, follow=True)
        self._add_stats(facts, "me", player, follow=True)
        self._add_list(facts, "held", player.contents)
        for held in player.contents[:_MAX_THINGS]:
            if len(held.kind.entries) > _MANY_ENTRIES and self._appearances.get(held.entry, _Appearance("")).name:
                facts.append(("held", f"any of the {held.kind.name}"))
        if isinstance(player.holder, Place) and not self._pack.game.secret:
            self._add_thing(facts, "here", player.holder)
        stats = player.kind.stats
        named = [each for name, each in player.stats.items() if not (stats[name].secret or stats[name].face_down)]
        with suppress(PackError):  # a player would be told of it, and play on
            others = list(subjects(self._runtime, player))[:_MAX_THINGS]
            met = [other for other in others if other.holder is not player and not any(other is each for each in named)]
            self._add_list(facts, "met", met, is_alone=True)
            self._add_panels(facts, player)

    def _add_list(self, facts: list[Fact], where: str, items: Sequence[Any], is_alone: bool = False) -> None:
        """Add what is in a list, but never its order."""
        first = len(facts)
        for each in items[:_MAX_THINGS]:
            if type(each) in NUMBERS:
                facts.append((where, "value", each))
            elif isinstance(each, Thing) and not isinstance(each, Place):
                self._add_thing(facts, where, each, is_alone, follow=is_alone)
        is_like_dice = len(items) <= _SHORT_LIST and all(each.stats for each in items if isinstance(each, Thing))
        if self.is_detailed and is_like_dice:  # of cards, summaries would add more noise than knowledge
            self.summaries += _summaries(facts[first:])

    def _add_panels(self, facts: list[Fact], player: Thing) -> None:
        for panel, computed in _computed_panel_items(self._pack):
            for subject in view.panel_subjects(self._runtime, player, panel)[:_MAX_THINGS]:
                for where, when, text in computed:
                    if not when or when.run(self._runtime, subject):
                        shown = text.run(self._runtime, subject)
                        facts += _text_facts(where, format_value(self._runtime, shown, text.at))

    def add_text(self, facts: list[Fact], where: str, text: Callable[..., Any], *values: Any) -> None:
        try:
            facts += _text_facts(where, str(text(self._runtime, *values)))
        except PackError:
            facts.append((where, "unreadable"))

    def add_item(self, facts: list[Fact], where: str, value: Any) -> None:
        """Add the facts of an option's item."""
        if isinstance(value, Thing):
            self._add_thing(facts, where, value, is_alone=True)
            if not value.entry.fields["about"].is_constant:
                self.add_text(facts, f"{where} about", read_member, self._world.player, value, "about", NOWHERE)
        elif type(value) in NUMBERS:
            facts += (where, "value", value), (where, f"is {value}"[:20])
        elif isinstance(value, tuple):
            self._add_list(facts, where, value)
        else:
            facts.append((where, str(value)[:40]))

    def read(self, thing: Thing, name: str, reader: Thing | None = None) -> Any:
        """Return a field or a stat, as the player or `reader` sees it, or None if its formula fails."""
        try:
            return read_member(self._runtime, reader or self._world.player, thing, name, NOWHERE)
        except PackError:
            return None

    def name(self, thing: Thing) -> str:
        """Return the name by which a player tells the thing from others of its kind."""
        if (appearance := self._appearances.get(thing.entry)) is None:
            return thing.entry.id
        try:
            return appearance.name or name_of(self._runtime, self._world.player, thing).rstrip("0123456789 ")[:40]
        except PackError:
            return thing.kind.name

    def _add_thing(
        self, facts: list[Fact], where: str, thing: Thing, is_alone: bool = False, follow: bool = False
    ) -> None:
        """Add a thing's name and numbers. They add up by name and by kind; or if it `is_alone`, by kind only."""
        name = self.name(thing)
        facts.append((where, name))
        if (appearance := self._appearances.get(thing.entry)) is None:
            return
        if isinstance(thing, Place):
            if appearance.numbers and self._in_sight(thing):
                facts += [(f"{where} place", field, number) for field, number in appearance.numbers]
            return
        in_family = len(thing.entry.member_of) > 1
        group = f"{where} {thing.kind.name if is_alone and not in_family else name}"
        if is_alone or in_family or self.is_detailed:
            alike = group if in_family else f"{where} {thing.kind.name}{appearance.sort if self.is_detailed else ''}"
            facts += [(alike, field, number) for field, number in appearance.numbers]
        if thing.stats and appearance.name and (thing.holder is self._world.player or self._in_sight(thing)):
            first = len(facts)
            self._add_stats(facts, group, thing, follow)
            # The faces of yellow dice add up apart from those of blue ones.
            if self.is_detailed and (traits := " ".join(fact[1] for fact in facts[first:] if len(fact) == 2)):
                facts += [(f"{group} {traits}", *fact[1:]) for fact in facts[first:] if len(fact) == 3]
            elif not is_alone and not in_family:
                facts += [cast(Fact, (f"{where} {thing.kind.name}", *fact[1:])) for fact in facts[first:]]

    def _add_stats(self, facts: list[Fact], where: str, thing: Thing, follow: bool) -> None:
        """Add a thing's visible stats; and with `follow`, the things in them. A list's order is never seen."""
        stats, with_bonuses = thing.kind.stats, self._pack.bonus_stats
        for name, value in thing.stats.items():
            if (stat := stats[name]).secret:
                continue
            if type(value) in NUMBERS:
                if name in with_bonuses:
                    value = self.read(thing, name, reader=thing) or 0
                if value or self.is_detailed:  # a zero has no features, but others can be compared with it
                    facts.append((where, name, value))
            elif type(value) is tuple:
                facts.append((where, name, len(value)))
                if follow and not stat.face_down:
                    self._add_list(facts, name, value)
            elif stat.face_down or not value:
                continue
            elif isinstance(value, Thing):
                if follow and not isinstance(value, Place):
                    self._add_thing(facts, name, value, is_alone=True)
                elif self.is_detailed:
                    facts.append((where, f"{name} {self.name(value)}"))
            else:
                facts.append((where, name if value is True else f"{name} {value}"[:40]))


class _Unpredictable(Exception):
    """The look-ahead met a second question, or a draw that has no median."""


class _MedianChance(Chance):
    """Dice that always fall in the middle. It also serves as the chooser, and takes the first choice, once."""

    def __init__(self) -> None:
        super().__init__(_UNUSED_GENERATOR)
        self.random = self.inline_random = self._half
        self.has_rolled = self.has_chosen = False

    def _half(self) -> float:
        self.has_rolled = True
        return 0.5

    def below(self, count: int) -> int:
        return 0 if count == 1 else self.action()

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        if self.has_chosen:
            raise _Unpredictable
        self.has_chosen = self.has_rolled = True  # either way, what follows is not sure
        return choices[0]

    def action(self, *question: Any, **named: Any) -> NoReturn:
        raise _Unpredictable

    number = text = face = weighted = shuffled = action


def add_look_ahead(own_runtime: Runtime, me: Thing, menu: Menu, options: Sequence[tuple[Offer, list[Fact]]]) -> None:
    """Add to each option's facts what it would come to if every die fell in the middle. Stakes would be too slow."""
    tries_items = len(options) <= _MAX_TRIED and not own_runtime.pack.maps
    tried = [
        (action, item, facts)
        for (action, item), facts in options
        if not (action.gives_up or action.is_secret) and (tries_items or not action.items)
    ]
    if not tried or not own_runtime.pack.game.stakes or own_runtime.fuel.left < 0:
        return
    world, player = own_runtime.world, own_runtime.world.player
    dice = _MedianChance()
    with fork(own_runtime, dice, dice) as trial:
        trial.fuel = Fuel(_LOOK_AHEAD_FUEL)
        own_runtime.fuel.left -= mask_secrets(trial)
        mark = len(world.trail)
        before = visible_numbers(player)
        for action, item, facts in tried:
            dice.has_rolled = dice.has_chosen = False
            with suppress(_Unpredictable, SecretRead, PackError):
                try_action(trial, me, menu, (action, item), then_ends=True)
            if (end := end_for(trial, player)) is not End.GOES_ON:
                facts.append(("likely to be" if dice.has_rolled else "sure to be", end.name.lower()))
            for name, now in visible_numbers(player).items():
                if change := now - before.get(name, now):
                    facts.append((f"{action.id} brings", name, change))
            world.rewind(mark)
            own_runtime.fuel.left -= costs.TRY_ACTION + trial.fuel.refill()


def visible_numbers(player: Thing) -> dict[str, Number]:
    """Return the player's numbers and the lengths of their lists. A secret that was just set has no mask."""
    stats = player.kind.stats
    sizes = ((name, len(value) if type(value) is tuple else value) for name, value in player.stats.items())
    return {name: size for name, size in sizes if type(size) in NUMBERS and not stats[name].secret}
