"""What `auto` sees of a game: the sheet, the panels and the words of each option, and no more than a player would."""

import re
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, cast

from dungeonrules.interpreter.engine import view
from dungeonrules.interpreter.engine.execution.values import format_value, name_of, read_member
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.expressions import Conditional, Read, Text
from dungeonrules.interpreter.model.pack import Pack, Panel
from dungeonrules.interpreter.model.things import COMMON_FIELDS, Entry, Place, Thing
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.interpreter.model.types import NUMBER
from dungeonrules.problems import NOWHERE, PackError
from dungeonrules.tools.odds.stakes.watching import subjects
from dungeonrules.tools.playtest.learning.cues import Cue

_MOST_THINGS = 60  # of one list
_MANY = 8  # entries of a kind; each of so many is held too seldom to show that such things are worth finding
_MOST_WORDS = 16  # of one text
_NUMBERS = (int, Fraction)
_WORD = re.compile(r"(?<![\w.])([-−]?\d{1,9}(?:\.\d{1,9})?)|([^\W\d_]{2,30})(?!\w)")


class _Look(NamedTuple):
    """What anyone who has read the rules knows of an entry."""

    name: str  # of its family, if it has one; empty if it may go by another's name
    numbers: tuple[tuple[str, int | Fraction], ...] = ()


@lru_cache(maxsize=4)
def _looks(pack: Pack) -> dict[Entry, _Look]:
    names = Counter(
        entry.fields["name"].constant for entry in pack.entries.values() if entry.fields["name"].is_constant
    )
    looks = {}
    for entry in pack.entries.values():
        name = entry.fields["name"]
        if name.is_constant:
            is_disguised = names[name.constant] > 1
        else:
            is_disguised = pack.reveals_secret(name.tree) or any(type(part) is Conditional for part in name.tree.walk())
        fields = {field: value for field, value in entry.constants.items() if field not in COMMON_FIELDS}
        numbers = tuple((field, value) for field, value in fields.items() if type(value) in (*_NUMBERS, bool) and value)
        family = entry.member_of[-1].name if entry.member_of[1:] else entry.id
        looks[entry] = _Look("") if is_disguised else _Look(family, numbers)
    return looks


@lru_cache(maxsize=4)
def _sums_on_panels(pack: Pack) -> list[tuple[Panel, list[tuple[str, Formula | None, Formula]]]]:
    """The lines with a number that is worked out. The others say nothing that stats do not."""

    def has_a_sum(text: Formula) -> bool:
        blanks = (blank for part in text.tree.walk() if isinstance(part, Text) for blank in part.parts)
        is_news = pack.reveals_secret(text.tree)
        return any(
            each.type == NUMBER and not each.is_constant and (is_news or type(each) is not Read) for each in blanks
        )

    panels = []
    for panel in pack.screen:
        items = [item for line in panel.lines for item in line]
        sums = [
            (f"{panel.name} {item.label or index}", item.when, item.text)
            for index, item in enumerate(items)
            if item.text and has_a_sum(item.text)
        ]
        panels += [(panel, sums)] if sums else []
    return panels


@lru_cache(maxsize=20_000)
def _in_words(where: str, text: str) -> tuple[Cue, ...]:
    cues: list[Cue] = []
    count = 0
    for number, word in _WORD.findall(text[:400])[:_MOST_WORDS]:
        count += bool(number)
        cues.append((where, f"number {count}", float(number.replace("−", "-"))) if number else (where, word.lower()))
    return tuple(cues)


class Sight:
    """Adds to lists of cues. `mind` is a run on the game's world that may not change it."""

    def __init__(self, mind: Runtime) -> None:
        self._mind, self._pack = mind, mind.pack
        self._looks = _looks(mind.pack)
        self._in_sight = mind.narrator.knowledge.is_in_sight

    def position(self, me: Thing) -> list[Cue]:
        player, cues = self._mind.world.player, list[Cue]()
        if me is not player:
            self.thing(cues, "actor", me, is_alone=True)
        self._stats(cues, "me", player, follow=True)
        for held in player.contents[:_MOST_THINGS]:
            self.thing(cues, "held", held)
            if len(held.kind.entries) > _MANY and self._looks.get(held.entry, _Look("")).name:
                cues.append(("held", f"any of the {held.kind.name}"))
        if isinstance(player.holder, Place) and not self._pack.game.secret:
            self.thing(cues, "here", player.holder)
        stats = player.kind.stats
        named = [each for name, each in player.stats.items() if not (stats[name].secret or stats[name].face_down)]
        try:
            for other in list(subjects(self._mind, player))[:_MOST_THINGS]:
                if other.holder is not player and not any(other is each for each in named):
                    self.thing(cues, "met", other, is_alone=True)
            self._panels(cues, player)
        except PackError:  # a player would be told of it, and play on
            pass
        return cues

    def _panels(self, cues: list[Cue], player: Thing) -> None:
        for panel, sums in _sums_on_panels(self._pack):
            for subject in view.subjects(self._mind, player, panel)[:_MOST_THINGS]:
                for where, when, text in sums:
                    if not when or when.run(self._mind, subject):
                        cues += _in_words(where, format_value(self._mind, text.run(self._mind, subject), text.at))

    def words(self, cues: list[Cue], where: str, text: Callable[..., Any], *values: Any) -> None:
        try:
            cues += _in_words(where, str(text(self._mind, *values)))
        except PackError:
            cues.append((where, "unreadable"))

    def value(self, cues: list[Cue], where: str, value: Any) -> None:
        """The item of an option."""
        if isinstance(value, Thing):
            self.thing(cues, where, value, is_alone=True)
            if not value.entry.fields["about"].is_constant:
                self.words(cues, f"{where} about", read_member, self._mind.world.player, value, "about", NOWHERE)
        elif type(value) in _NUMBERS:
            cues += (where, "value", value), (where, f"is {value}"[:20])
        elif not isinstance(value, tuple):
            cues.append((where, str(value)[:40]))

    def field(self, thing: Thing, name: str) -> Any:
        try:
            return read_member(self._mind, self._mind.world.player, thing, name, NOWHERE)
        except PackError:
            return None

    def name(self, thing: Thing) -> str:
        """What tells it from others of its kind."""
        if (look := self._looks.get(thing.entry)) is None:
            return thing.entry.id
        try:
            return look.name or name_of(self._mind, self._mind.world.player, thing).rstrip("0123456789 ")[:40]
        except PackError:
            return thing.kind.name

    def thing(self, cues: list[Cue], where: str, thing: Thing, is_alone: bool = False) -> None:
        """Of several, numbers are added up for each sort and each kind. One alone is compared with all of its kind."""
        name = self.name(thing)
        cues.append((where, name))
        if (look := self._looks.get(thing.entry)) is None:
            return
        if isinstance(thing, Place):
            cues += [(f"{where} place", field, number) for field, number in look.numbers if self._in_sight(thing)]
            return
        sort = f"{where} {thing.kind.name if is_alone and not thing.entry.member_of[1:] else name}"
        if is_alone or thing.entry.member_of[1:]:
            cues += [(sort, field, number) for field, number in look.numbers]
        if thing.stats and look.name and (thing.holder is self._mind.world.player or self._in_sight(thing)):
            first = len(cues)
            self._stats(cues, sort, thing, follow=False)
            if not is_alone and not thing.entry.member_of[1:]:
                cues += [cast(Cue, (f"{where} {thing.kind.name}", *cue[1:])) for cue in cues[first:]]

    def _stats(self, cues: list[Cue], where: str, thing: Thing, follow: bool) -> None:
        """`follow` goes on to the things that they hold. The order of a list is never seen."""
        stats, given = thing.kind.stats, self._pack.bonus_stats
        for name, value in thing.stats.items():
            if (stat := stats[name]).secret:
                continue
            if type(value) in _NUMBERS:
                cues.append((where, name, self._with_bonuses(thing, name) if name in given else value))
            elif type(value) is tuple:
                cues.append((where, name, len(value)))
                for each in value[:_MOST_THINGS] if follow and not stat.face_down else ():
                    if type(each) in _NUMBERS:
                        cues.append((where, f"in {name}", each))
                    elif isinstance(each, Thing):
                        self.thing(cues, name, each)
            elif stat.face_down or not value:
                continue
            elif isinstance(value, Thing):
                if follow:
                    self.thing(cues, name, value, is_alone=True)
            else:
                cues.append((where, name if value is True else f"{name} {value}"[:40]))

    def _with_bonuses(self, thing: Thing, name: str) -> int | Fraction:
        try:
            value: int | Fraction = read_member(self._mind, thing, thing, name, NOWHERE)
        except PackError:
            return 0
        return value
