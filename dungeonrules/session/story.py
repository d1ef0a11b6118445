"""Events as a story: a beat for each thing that happened, with the dice that led to it and what it changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.session.saving.journal import TURN
from dungeonrules.text import singularise

_CHANGE = re.compile(r"(?:(.+) )?([+−])(\S+) ")  # what comes before the name of a stat
_NUMBERED = re.compile(r"([+−]\D+) (\d+(?:, \d+){0,9})")
_LONGEST_CHAIN = 60  # characters of answers in one beat
_MOST_ASIDES = 20  # rolls or changes of one beat


class Change(NamedTuple):
    """A stat has gone up or down."""

    who: str  # empty for the player
    gains: bool
    amount: str
    stat: str


class Outcome(NamedTuple):
    text: str
    tone: str  # good or bad for the player; or else empty


@dataclass(eq=False, slots=True)
class Beat:
    kind: str  # answer, problem, end, change, or else what the pack said
    text: str
    rolls: list[Event] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)  # changes with no dice of their own
    tone: str = ""
    about_another: bool = False  # so a bare "−3 Health" after it would not say whose
    idle: int = 0  # how many of the rolls, at the end, came after it and led to nothing
    end: int = 0  # how many of the events it takes to tell it

    def changes(self) -> str:
        """As they would be read out."""
        texts = [outcome.text for outcome in self.outcomes]
        return " ".join([text if text.endswith(".") else f"{text}," for text in texts[:-1]] + texts[-1:])

    def dice(self, sums: bool = False) -> list[str]:
        """A roll is named for whoever made it, unless the beat already says."""
        told = []
        for roll in self.rolls:
            brief, roller = map(str, roll.data) if len(roll.data) == 2 else (roll.text, "")
            named = roller and roller.lower() not in self.text.lower() and self.kind != "change"
            told.append(f"{roller}: " * bool(named) + (roll.text if sums else brief))
        return told

    def dice_by_weight(self) -> list[int]:
        """Their places. The player's first roll leads, then the latest that had a part in it, and then the idle."""
        deciding = range(len(self.rolls) - self.idle or len(self.rolls))
        own = [at for at in deciding if not any(self.rolls[at].data[1:])]
        return list(dict.fromkeys([*own[:1], *reversed(deciding), *range(len(self.rolls))]))


def is_told(event: Event) -> bool:
    return bool(event.text) and not event.minor and event.kind != "note"


def turns_backwards(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    end = len(events)
    for start in reversed(range(end)):
        if events[start].kind == TURN or start == 0:
            yield events[start:end]
            end = start


def notes(turn: Sequence[Event], seat: int) -> list[Event]:
    """The notes that one player wrote in a turn."""
    return [event for event in turn if event.kind == "note" and event.seat == seat]


def turn_title(turn: Sequence[Event], several: bool) -> str:
    if not turn or turn[0].kind != TURN:
        return "The start"
    return f"Turn {turn[0].data[0]}" + (f": {turn[0].data[1]}" if several else "")


def change_in(event: Event) -> Change | None:
    """None for a thing that is gained or lost."""
    stat = event.detail.rpartition(": from ")[0]
    match = _CHANGE.fullmatch(event.text.removesuffix(stat)) if stat else None
    return Change(match[1] or "", match[2] == "+", match[3], stat) if match else None


def beats(events: Iterable[Event], several: bool = False) -> list[Beat]:
    """With `several` players, each is called by name and none is "you"."""
    teller = _Teller(several)
    for count, event in enumerate(events, 1):
        teller.hear(event)
        if teller.beats and is_told(event):
            teller.beats[-1].end = count
    teller.put_down_dice()
    return teller.beats


class _Teller:
    def __init__(self, several: bool) -> None:
        self.beats: list[Beat] = []
        self._several = several
        self._player = self._opener = ""
        self._rolls: list[Event] = []  # waiting for what they lead to
        self._last: Event | None = None

    def hear(self, event: Event) -> None:
        if event.kind == TURN:
            self.put_down_dice()
            self._player = self._opener = str(event.data[1]) if self._several else ""
            self._last = None
        if not is_told(event):
            return
        if event.kind == "roll":
            self._rolls.append(event)
            if len(self._rolls) == _MOST_ASIDES:
                self._begin("change", "")
        elif event.kind == "change":
            self._change(event)
        elif event.kind == "answer":
            self.put_down_dice()
            self._answer(event.text)
        elif event.kind == "problem":
            self.put_down_dice()
            self._begin("problem", f"A problem in the tables, which does not stop the game: {event.text}")
        else:
            self._begin(event.kind, event.text)
        self._last = event

    def put_down_dice(self) -> None:
        """Those that led to nothing that was told go beside the last beat."""
        if self._rolls and self._has_room:
            self.beats[-1].rolls += self._rolls
            self.beats[-1].idle += len(self._rolls)
            self._rolls = []
        elif self._rolls:
            self._begin("change", "")

    @property
    def _has_room(self) -> bool:
        last = self.beats[-1] if self.beats else None
        return bool(last and last.kind != "problem" and len(last.rolls) + len(last.outcomes) < _MOST_ASIDES)

    def _begin(self, kind: str, text: str, tone: str = "") -> None:
        self.beats.append(Beat(kind, text, self._rolls, tone=tone))
        self._rolls = []

    def _answer(self, text: str) -> None:
        """Answers with nothing between them are one beat."""
        last = self.beats[-1] if self._last and self._last.kind == "answer" else None
        if last and len(last.text) < _LONGEST_CHAIN:
            last.text += f" › {text}"
        else:
            self._begin("answer", f"{self._opener}: {text}" if self._opener else text)
        self._opener = ""

    def _change(self, event: Event) -> None:
        change, last = change_in(event), self._last
        if change is None:
            was_rolled_for = last and last.kind == "roll" and event.text.startswith("+")
            if was_rolled_for or not self._has_room:
                self._begin("change", "")
            _add_thing(self.beats[-1].outcomes, event.text)
            return
        tone = "" if change.who or change.amount == "0" else "good" if change.gains else "bad"
        if last and _says_as_much(last, event, change):
            self.beats[-1].tone = tone
        elif self._rolls or not self._has_room:
            self._begin("change", self._sentence(change), tone)
        else:
            self._tag(event, change, tone)
        self.beats[-1].about_another = bool(change.who)

    def _tag(self, event: Event, change: Change, tone: str) -> None:
        """Like changes in a row are added up."""
        beat, sign = self.beats[-1], event.text[0]
        if change.who or beat.about_another:
            beat.outcomes.append(Outcome(self._sentence(change), tone))
            return
        last = beat.outcomes[-1].text.removeprefix(sign).removesuffix(f" {change.stat}") if beat.outcomes else ""
        if last.isdecimal() and change.amount.isdecimal() and beat.outcomes[-1].text == f"{sign}{last} {change.stat}":
            beat.outcomes[-1] = Outcome(f"{sign}{int(last) + int(change.amount)} {change.stat}", tone)
        else:
            beat.outcomes.append(Outcome(event.text, tone))

    def _sentence(self, change: Change) -> str:
        who, stat = change.who or self._player, change.stat
        verb = ("gain" if change.gains else "lose") + "s" * bool(who)
        if change.amount == "1" and stat.endswith("s"):
            stat = singularise(stat)
        return f"{who or 'You'} {verb} {'no' if change.amount == '0' else change.amount} {stat}."


def _add_thing(outcomes: list[Outcome], text: str) -> None:
    """Things that differ only in their number are named once: "+Red die 2, 5"."""
    if new := _NUMBERED.fullmatch(text):
        for at, outcome in enumerate(outcomes):
            if (old := _NUMBERED.fullmatch(outcome.text)) and old[1] == new[1]:
                outcomes[at] = outcome._replace(text=f"{outcome.text}, {new[2]}")
                return
    outcomes.append(Outcome(text, {"+": "good", "−": "bad"}.get(text[0], "")))


def _says_as_much(said: Event, event: Event, change: Change) -> bool:
    """Whether the step just above the change has told it already, as "You hit the bear for 20." does."""
    if said.kind != "say" or not said.at or not event.at or event.at.line - said.at.line != 1:
        return False
    found = re.findall(rf"\bfor (\d+)(?![.,]?\w| \w)|(?<![\w.])(\d+) {re.escape(change.stat)}\b", said.text, re.I)
    amounts = {one or other for one, other in found}
    is_overkill = not change.gains and event.detail.endswith(" to 0") and change.amount.isdecimal()
    is_overkill = is_overkill and any(float(amount) > int(change.amount) for amount in amounts)
    return (change.amount in amounts or is_overkill) and change.who.lower() in said.text.lower()
