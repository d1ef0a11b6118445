"""What has changed on the screen, between an answer and the next question."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum, auto
from fractions import Fraction
from functools import lru_cache
from operator import methodcaller
from typing import Any, NamedTuple

from dungeonrules.interpreter.engine.execution.masking import Masked, SecretRead
from dungeonrules.interpreter.engine.execution.values import with_bonuses
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.model.expressions import Read
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Entry, Kind, Place, Stat, Thing
from dungeonrules.interpreter.model.tree import Expression, Formula, Node
from dungeonrules.problems import PackError

_NUMBERS = (int, Fraction)
_MOST_WATCHED = 40  # things


class ChangeType(IntEnum):
    NUMBER = auto()  # a number, or the length of a list; the value is by how much
    VALUE = auto()  # any other stat; the value is the new one, or its entry
    INVENTORY = auto()  # the player; the subject is an entry, and the value is how many more
    REMOVAL = auto()  # out of the game
    ENCOUNTER = auto()  # the subject is the entry of something new on the screen
    MAP = auto()  # on the map, where it has a symbol; the subject is an entry, and the value is how many more


class Change(NamedTuple):
    what: ChangeType
    subject: int | Entry  # a number says which of the watched things; the player is 0
    stat: Stat | None = None
    value: Any = None


def stats_read_by(parts: Sequence[Node]) -> set[Stat]:
    """Or by the formulas that they use."""
    used = breadth_first(
        (each for part in parts if isinstance(part, Expression) for each in part.uses()), methodcaller("uses")
    )
    inner = (part for each in used if isinstance(each, Formula) for part in each.tree.walk())
    return {stat for part in (*parts, *inner) if isinstance(part, Read) for stat in part.stats}


@lru_cache(maxsize=1)
def stats_on_screen(pack: Pack) -> set[Stat]:
    stats = {stat for kind in pack.kinds.values() for stat in kind.stats.values() if not stat.hidden}
    if not pack.screen:
        return stats
    items = [item for panel in pack.screen for line in panel.lines for item in line]
    texts = [item.text for item in items if item.text]
    texts += [text for menu in pack.menus for action in menu.each_actions for text in (action.label, action.about)]
    read = stats_read_by([part for text in texts for part in text.tree.walk()])
    named = {item.stat for item in items}
    return {stat for stat in stats if stat in read or stat.name in named}


@lru_cache(maxsize=1)
def _kinds_on_menus(pack: Pack) -> list[Kind]:
    """Those with stats, of which an action offers one option for each."""
    items = [action.items.type.item_type for menu in pack.menus for action in menu.each_actions if action.items]
    return [kind for name, kind in pack.kinds.items() if kind.stats and any(name in each.kinds for each in items)]


def members(runtime: Runtime, me: Thing) -> list[Thing]:
    return [thing for kind in runtime.pack.member_kinds for thing in me.held(kind)]


def subjects(runtime: Runtime, me: Thing) -> dict[Thing, str]:
    """The others that have a panel or are here to be picked, each with the pack's own word for it, if it has one."""
    if not runtime.pack.screen:
        nearby = me.holder.contents if me.holder and not runtime.pack.game.secret else ()
        return dict.fromkeys(
            [*members(runtime, me), *(each for each in nearby if each is not me and each.kind.stats)], ""
        )
    found: dict[Thing, str] = {}
    for panel in runtime.pack.screen:
        if panel.of and (not panel.when or panel.when.run(runtime, me)):
            of, word = panel.of.run(runtime, me), panel.of.tree.source
            for thing in of if isinstance(of, tuple) else (of,):
                if type(thing) is Thing and thing is not me:
                    found.setdefault(thing, word if thing is of and word.isidentifier() else "")
    for kind in _kinds_on_menus(runtime.pack) if me.holder and not runtime.pack.game.secret else ():
        assert me.holder
        found = dict.fromkeys([each for each in me.holder.held(kind) if each is not me], "") | found
    return found


class _Boosted(NamedTuple):
    """A stat that bonuses may add to."""

    which: int
    thing: Thing
    stat: Stat
    value: Number
    base: Number
    holder: Thing | None
    givers: tuple[Thing, ...] | None  # while these three stay, so does the value; None, if not even then

    @staticmethod
    def of(runtime: Runtime, which: int, thing: Thing, stat: Stat) -> "_Boosted":
        givers, name = thing.held(stat.bonus_group), stat.name
        bonuses = [giver.entry.gives.get(name) for giver in (*givers, thing.holder) if giver]
        is_steady = not stat.dynamic_bounds and all(bonus.is_constant for bonus in bonuses if bonus)
        value = with_bonuses(runtime, thing, name, stat.at)
        return _Boosted(which, thing, stat, value, thing.stats[name], thing.holder, givers if is_steady else None)


class ChangeTracker:
    """Made as the answer is given, before the secrets are veiled."""

    def __init__(self, runtime: Runtime, me: Thing, others: Mapping[Thing, str] | None = None) -> None:
        self._runtime, self._me, self._here, self._held = runtime, me, me.holder, me.contents
        in_sight = runtime.narrator.knowledge.is_in_sight
        self.subjects = {thing: word for thing, word in subjects(runtime, me).items() if in_sight(thing)}
        self.subjects |= {thing: self.subjects.get(thing) or word for thing, word in (others or {}).items()}
        self.things = list(dict.fromkeys([me, *self.subjects, *me.contents]))[:_MOST_WATCHED]
        self._others = [(index, each) for index, each in enumerate(self.things[1:], 1) if each.holder is not me]
        self.own = {me, *members(runtime, me)}
        self._around = me.holder.contents if me.holder else ()
        blueprint = runtime.pack.maps.get(runtime.world.map.blueprint)
        self._has_map = blueprint is not None and blueprint.shown != "never"
        self.since = len(runtime.world.trail)
        self._plain: list[tuple[int, Thing, Stat, Any]] = []
        self._with_bonuses: list[_Boosted] = []
        on_screen = stats_on_screen(runtime.pack)
        for index, thing in enumerate(self.things):
            for name, value in thing.stats.items():
                stat = thing.kind.stats[name]
                if stat in on_screen or (thing in self.own and not stat.hidden):
                    if name in runtime.pack.bonus_stats:
                        self._with_bonuses.append(_Boosted.of(runtime, index, thing, stat))
                    else:
                        self._plain.append((index, thing, stat, value))
        self.cost = len(self._plain) // 4 + 2 * len(self._with_bonuses) + len(self.subjects)  # in steps, of one look

    def place(self) -> Place | None:
        """Where the player has gone, if anywhere."""
        place = self._me.holder
        return place if place is not self._here and type(place) is Place else None

    def facts(self) -> Iterator[Change]:
        """Raises `SecretRead` on the way, if the screen would show something that hangs on one."""
        for index, thing, stat, before in self._plain:
            if (now := thing.stats[stat.name]) is not before and (fact := _change(index, stat, before, now)):
                yield fact
        me = self._me
        if me.contents is not self._held:
            counts: dict[Entry, int] = defaultdict(int)
            for thing in me.contents:
                counts[thing.entry] += 1
            for thing in self._held:
                counts[thing.entry] -= 1
            yield from (Change(ChangeType.INVENTORY, entry, None, more) for entry, more in counts.items() if more)
        for index, thing in self._others:
            if thing.holder is None:
                yield Change(ChangeType.REMOVAL, index)
        for index, thing, stat, before, base, holder, givers in self._with_bonuses:
            if (
                thing.stats[stat.name] is not base
                or thing.held(stat.bonus_group) != givers
                or thing.holder is not holder
            ):
                now = with_bonuses(self._runtime, thing, stat.name, stat.at)
                if now != before:
                    yield Change(ChangeType.NUMBER, index, stat, now - before)
        newcomers = []
        if me.holder and (me.holder is not self._here or me.holder.contents is not self._around):
            newcomers = self._newcomers()
            yield from (
                Change(ChangeType.ENCOUNTER, entry) for entry in dict.fromkeys(thing.entry for thing in newcomers)
            )
        if self._has_map:
            yield from self._on_the_map(newcomers)

    def _on_the_map(self, newcomers: list[Thing]) -> Iterator[Change]:
        writes = reversed(self._runtime.world.trail[self.since :])
        moved = {thing: source for thing, what, source in writes if what == "holder" and type(thing) is Thing}
        counts: dict[Entry, int] = defaultdict(int)
        for thing, source in moved.items():
            if thing.entry.constants.get("symbol") and not (thing.seat or thing in self.subjects or thing in newcomers):
                counts[thing.entry] += (type(thing.holder) is Place) - (type(source) is Place)
        return (Change(ChangeType.MAP, entry, None, more) for entry, more in counts.items() if more)

    def _newcomers(self) -> list[Thing]:
        try:
            return [thing for thing in subjects(self._runtime, self._me) if thing not in self.subjects]
        except (SecretRead, PackError):  # nothing more of the game hangs on it
            return []


def _change(index: int, stat: Stat, before: Any, now: Any) -> Change | None:
    if type(now) is tuple and type(before) is tuple:
        if not stat.face_down and Masked in map(type, now):  # a card has been turned up
            raise SecretRead
        before, now = len(before), len(now)
    if now == before:
        return None
    if type(now) in _NUMBERS and type(before) in _NUMBERS:
        return Change(ChangeType.NUMBER, index, stat, now - before)
    return Change(
        ChangeType.VALUE, index, stat, now.entry if isinstance(now, Thing) else None if type(now) is tuple else now
    )
