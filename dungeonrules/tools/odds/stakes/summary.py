"""What an option, or a rule, may come to."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

from dungeonrules.interpreter.engine.execution.menus import unique_ids
from dungeonrules.interpreter.engine.execution.values import display_name
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import Entry, Kind, Place, Stat, Thing
from dungeonrules.interpreter.state.world import Outcome
from dungeonrules.text import humanise
from dungeonrules.tools.odds.stakes.watching import Change, ChangeTracker, ChangeType

_DIGITS = 10  # beyond these, a sum of shares holds only the errors of rounding
_SURE = 1 - 10**-_DIGITS


class End(IntEnum):
    WIN = auto()
    LOSS = auto()
    DRAW = auto()
    UNKNOWN = auto()
    ASKS = auto()  # in the middle of the action
    GOES_ON = auto()


def end_for(runtime: Runtime, me: Thing) -> End:
    """Once an action is over. Another player's win is a loss."""
    if not (ending := runtime.world.ending):
        return End.LOSS if runtime.world.is_out(me) else End.GOES_ON
    if ending.outcome is Outcome.DRAW:
        return End.DRAW
    return End.WIN if ending.outcome is Outcome.WIN and ending.player is me else End.LOSS


class RolloutResult(NamedTuple):
    """How one play came out."""

    end: End
    facts: tuple[Change, ...] = ()
    place: Place | None = None
    topic: str = ""  # the question that it `ASKS`, in a few words


class ChangeOdds(NamedTuple):
    """One thing that may change."""

    what: ChangeType
    owner: str  # "" for the player
    name: str  # of the stat or the entry
    about: Stat | Entry | None
    chances: dict[Any, float]  # of each value of its `Change`; what is missing from 1 is the chance of no change
    path: str = ""  # the name in JSON of one of the player's own numbers

    @property
    def chance(self) -> float:
        return round(math.fsum(self.chances.values()), _DIGITS)

    @property
    def mean(self) -> float:
        return round(math.fsum(by * chance for by, chance in self.chances.items()), _DIGITS)


class KindChange(NamedTuple):
    """Meeting, gaining or losing things of one kind."""

    what: ChangeType
    kind: Kind
    sign: int  # of the change in their number: 0, if one takes the place of another


@dataclass(frozen=True)
class Stakes:
    margin: float = 0  # 0, if it is exact
    ends: Mapping[End, float] = field(default_factory=lambda: {End.UNKNOWN: 1})
    changes: tuple[ChangeOdds, ...] = ()
    kind_changes: Mapping[KindChange, float] = field(default_factory=dict)  # the chance of any of each
    place: Place | None = None  # another, where the player is sure to be afterwards
    topic: str = ""  # the likeliest question that comes in the middle of the action

    def chance(self, end: End) -> float:
        return self.ends.get(end, 0)

    @property
    def is_certain_loss(self) -> bool:
        return self.chance(End.LOSS) == 1

    def as_json(self) -> dict[str, Any]:
        ends = {end.name.lower(): _plain(self.chance(end)) for end in (End.WIN, End.LOSS, End.DRAW, End.UNKNOWN)}
        margin = {"margin": round(self.margin, 3)} if self.margin else {}
        change = {each.path: _plain(each.mean) for each in self.changes if each.path and each.mean}
        return {"exact": not self.margin, **margin, **ends, "change": change}


def _plain(number: float) -> Number | float:
    return int(number) if number == int(number) else number


def summarise(runtime: Runtime, tracker: ChangeTracker, ways: Mapping[RolloutResult, float], margin: float) -> Stakes:
    """`watch` is of the game as it stands, for the names of its things."""
    ends: dict[End, float] = defaultdict(float)
    topics: dict[str, float] = defaultdict(float)
    facts: dict[Change, float] = defaultdict(float)
    kind_changes: dict[KindChange, float] = defaultdict(float)
    for way, chance in ways.items():
        ends[way.end] += chance
        topics[way.topic] += chance * (way.end is End.ASKS)
        for fact in way.facts:
            facts[fact] += chance
        for sort in _sorts(way.facts):
            kind_changes[sort] += chance
    values: dict[Change, dict[Any, float]] = defaultdict(dict)
    for fact, chance in facts.items():
        values[fact._replace(value=None)][fact.value] = 1 if chance > _SURE else chance
    changes = tuple(_prospect(runtime, tracker, fact, chances) for fact, chances in values.items())
    places = {way.place if way.end is not End.UNKNOWN else None for way in ways}
    place = places.pop() if len(places) == 1 else None
    return Stakes(margin, _rounded(ends), changes, _rounded(kind_changes), place, max(topics, key=topics.__getitem__))


def _sorts(facts: Iterable[Change]) -> list[KindChange]:
    totals: dict[tuple[ChangeType, Kind], int] = defaultdict(int)
    for what, subject, _, more in facts:
        if isinstance(subject, Entry):
            totals[what, subject.kind] += more or 1
    return [KindChange(what, kind, (total > 0) - (total < 0)) for (what, kind), total in totals.items()]


def _rounded(chances: Mapping[Any, float]) -> dict[Any, float]:
    return {key: round(chance, _DIGITS) for key, chance in chances.items()}


def _prospect(runtime: Runtime, tracker: ChangeTracker, fact: Change, chances: dict[Any, float]) -> ChangeOdds:
    if isinstance(entry := fact.subject, Entry):
        return ChangeOdds(fact.what, "", _name(entry), entry, chances)
    thing = tracker.things[entry]
    owner = (
        tracker.subjects.get(thing, "").replace("_", " ") or display_name(runtime, thing, thing.entry.at)
        if entry
        else ""
    )
    if fact.what is ChangeType.VALUE:
        worded: dict[str, float] = defaultdict(float)
        for value, chance in chances.items():
            worded[_name(value) if isinstance(value, Entry) else display_name(runtime, value, thing.entry.at)] += chance
        chances = worded
    stat, path = fact.stat, ""
    if (
        stat
        and fact.what is ChangeType.NUMBER
        and thing in tracker.own
        and (stat.face_down or stat.type.name != "list")
    ):
        path = f"{_member_id(thing, tracker)}.{stat.name}" if entry else stat.name
    return ChangeOdds(fact.what, owner, stat.label if stat else "", stat, chances, path)


def _member_id(member: Thing, tracker: ChangeTracker) -> str:
    members = [thing for thing in tracker.things[1:] if thing in tracker.own]
    return unique_ids(thing.entry.id for thing in members)[members.index(member)]


def _name(entry: Entry) -> str:
    name = entry.fields["name"].constant
    return name if isinstance(name, str) else humanise(entry.id)
