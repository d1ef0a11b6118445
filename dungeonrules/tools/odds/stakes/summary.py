"""The stakes of an option or a rule as data, summed up from the results of its rollouts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

from dungeonrules.interpreter.engine.execution.forks import SecretRead
from dungeonrules.interpreter.engine.execution.menus import unique_ids
from dungeonrules.interpreter.engine.execution.values import display_name
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.things import Entry, Kind, Place, Stat, Thing
from dungeonrules.interpreter.state.world import Outcome
from dungeonrules.problems import PackError
from dungeonrules.text import humanise
from dungeonrules.tools.odds.stakes.changes import Change, ChangeTracker, ChangeType

_DIGITS = 10  # beyond these, a sum of chances holds only the errors of rounding


class End(IntEnum):
    """How a rollout ends."""

    WIN = auto()
    LOSS = auto()
    DRAW = auto()
    UNKNOWN = auto()  # at a secret, a mistake in the pack, or the limit of fuel
    ASKS = auto()  # at a question in the middle of the action
    GOES_ON = auto()  # at the end of the action, with the player still in the game


def end_for(runtime: Runtime, me: Thing) -> End:
    """Return how things stand for a player once an action is over. Another player's win is a loss."""
    ending = runtime.world.ending
    if not ending:
        return End.LOSS if runtime.world.is_out(me) else End.GOES_ON
    if ending.outcome is Outcome.DRAW:
        return End.DRAW
    return End.WIN if ending.outcome is Outcome.WIN and ending.player is me else End.LOSS


class NextQuestion(NamedTuple):
    """What is known of a question that comes in the middle of an action. At most one of the fields is set."""

    lead_in: str = ""  # the pack's own words for what has happened: "You slip past" in "You slip past. Which way?"
    topic: str = ""  # the name that the answer gets


NO_QUESTION = NextQuestion()


class RolloutResult(NamedTuple):
    """How one play came out."""

    end: End
    changes: tuple[Change, ...]
    place: Place | None  # where the player has gone
    question: NextQuestion


def rollout_result(
    runtime: Runtime, tracker: ChangeTracker, cut_short: End | None, question: NextQuestion = NO_QUESTION
) -> RolloutResult:
    """Record how a play came out. `cut_short` says why, if the action did not run to its end."""
    end = end_for(runtime, tracker.things[0])
    changes: list[Change] = []
    runtime.fuel.refill()
    try:
        changes.extend(tracker.changes())  # those before an error are kept
    except (PackError, SecretRead):
        cut_short = End.UNKNOWN
    if cut_short and end is End.GOES_ON:
        end = cut_short
    return RolloutResult(end, tuple(changes), tracker.new_place(), question)


class ChangeOdds(NamedTuple):
    """The odds of one stat, entry or thing changing."""

    type: ChangeType
    owner: str  # the name of the thing that has the stat or is removed; "" for the player
    name: str  # of the stat or the entry
    subject: Stat | Entry | None
    chances: dict[Any, float]  # of each `Change.value`; what is missing from 1 is the chance of no change
    json_key: str = ""  # only for a number of the player or of one of the party

    @property
    def chance(self) -> float:
        return round(math.fsum(self.chances.values()), _DIGITS)

    @property
    def mean(self) -> float:
        return round(math.fsum(amount * chance for amount, chance in self.chances.items()), _DIGITS)


class KindChange(NamedTuple):
    """Meeting, gaining or losing things of one kind, whichever entries they are."""

    type: ChangeType
    kind: Kind
    sign: int  # of the change in their number: 0 if one takes the place of another


@dataclass(frozen=True)
class Stakes:
    """All that an option or a rule may come to. By default, it is wholly unknown."""

    margin: float = 0  # 0 if the chances are exact
    ends: Mapping[End, float] = field(default_factory=lambda: {End.UNKNOWN: 1})
    changes: tuple[ChangeOdds, ...] = ()
    kind_changes: Mapping[KindChange, float] = field(default_factory=dict)
    place: Place | None = None  # another place, where the player is sure to be afterwards
    question: NextQuestion = NO_QUESTION  # the likeliest

    def chance(self, end: End) -> float:
        return self.ends.get(end, 0)

    @property
    def is_certain_loss(self) -> bool:
        return self.chance(End.LOSS) == 1

    def as_json(self) -> dict[str, Any]:
        ends = {end.name.lower(): _int_if_whole(self.chance(end)) for end in (End.WIN, End.LOSS, End.DRAW, End.UNKNOWN)}
        margin = {"margin": round(self.margin, 3)} if self.margin else {}
        change = {each.json_key: _int_if_whole(each.mean) for each in self.changes if each.json_key and each.mean}
        return {"exact": not self.margin, **margin, **ends, "change": change}


def _int_if_whole(number: float) -> float:
    return int(number) if number == int(number) else number


def summarise(
    runtime: Runtime, tracker: ChangeTracker, rollouts: Mapping[RolloutResult, float], margin: float
) -> Stakes:
    """Sum up the rollouts, given the chance of each. `tracker` is of the game as it stands, and names its things."""
    ends: dict[End, float] = defaultdict(float)
    questions: dict[NextQuestion, float] = defaultdict(float)
    changes: dict[Change, float] = defaultdict(float)
    kind_changes: dict[KindChange, float] = defaultdict(float)
    for rollout, chance in rollouts.items():
        ends[rollout.end] += chance
        questions[rollout.question] += chance if rollout.end is End.ASKS else 0
        for change in rollout.changes:
            changes[change] += chance
        for kind_change in _by_kind(rollout.changes):
            kind_changes[kind_change] += chance
    by_subject: dict[Change, dict[Any, float]] = defaultdict(dict)
    for change, chance in changes.items():
        by_subject[change._replace(value=None)][change.value] = 1 if chance > 1 - 10**-_DIGITS else chance
    odds = tuple(_change_odds(runtime, tracker, change, chances) for change, chances in by_subject.items())
    places = {None if rollout.end is End.UNKNOWN else rollout.place for rollout in rollouts}
    place = places.pop() if len(places) == 1 else None
    question = max(questions, key=questions.__getitem__)
    return Stakes(margin, _rounded(ends), odds, _rounded(kind_changes), place, question)


def _by_kind(changes: Iterable[Change]) -> list[KindChange]:
    totals: dict[tuple[ChangeType, Kind], int] = defaultdict(int)
    for change_type, subject, _, more in changes:
        if isinstance(subject, Entry):
            totals[change_type, subject.kind] += more or 1
    return [KindChange(*key, sign_of(total)) for key, total in totals.items()]


def sign_of(number: int) -> int:
    return max(-1, min(number, 1))


def _rounded(chances: Mapping[Any, float]) -> dict[Any, float]:
    return {key: round(chance, _DIGITS) for key, chance in chances.items()}


def _change_odds(runtime: Runtime, tracker: ChangeTracker, change: Change, chances: dict[Any, float]) -> ChangeOdds:
    """Put names to the subject of a change, and to the new values of a stat."""
    subject, stat = change.subject, change.stat
    if isinstance(subject, Entry):
        return ChangeOdds(change.type, "", _entry_name(subject), subject, chances)
    thing = tracker.things[subject]
    at = thing.entry.at
    owner = json_key = ""
    if subject:
        owner = tracker.subjects.get(thing, "").replace("_", " ") or display_name(runtime, thing, at)
    if change.type is ChangeType.VALUE:
        by_name: dict[str, float] = defaultdict(float)
        for value, chance in chances.items():
            by_name[_entry_name(value) if isinstance(value, Entry) else display_name(runtime, value, at)] += chance
        chances = by_name
    elif stat and thing in tracker.party and (stat.face_down or stat.type.name != "list"):
        json_key = f"{_member_id(thing, tracker)}.{stat.name}" if subject else stat.name
    return ChangeOdds(change.type, owner, stat.label if stat else "", stat, chances, json_key)


def _member_id(member: Thing, tracker: ChangeTracker) -> str:
    members = [thing for thing in tracker.things[1:] if thing in tracker.party]
    return unique_ids(thing.entry.id for thing in members)[members.index(member)]


def _entry_name(entry: Entry) -> str:
    name = entry.fields["name"].constant
    return name if isinstance(name, str) else humanise(entry.id)
