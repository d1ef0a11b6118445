"""What comes out of a game: events, questions and a result."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.problems import Position


@dataclass(frozen=True, slots=True)
class Event:
    """`kind` is answer, say, row, roll, change, end or problem; a verb may add its own, with `data`."""

    kind: str
    text: str
    seat: int = 1  # whose turn it was
    at: Position | None = None  # the YAML that it came from
    detail: str = ""  # a roll's full working, or a stat before and after
    minor: bool = False  # of interest only to someone who asks why
    data: tuple[Any, ...] = ()


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    label: str
    about: str = ""
    key: str = ""  # the key that the pack would like for it
    direction: str = ""  # if it is a direction, which
    gives_up: bool = False
    colour: str = ""  # of the thing that it is for, such as a card
    cell: Cell | None = None  # where that thing is on the map
    same_as: str = ""  # the id of an earlier option that nobody could tell from this one


class Unavailable(NamedTuple):
    """An option that cannot be taken now, and stays on the menu with its reason."""

    option: Option
    why: str
    place: int  # how many of the question's options come before it


@dataclass(frozen=True, slots=True)
class Question:
    """A `menu` or `choice` has options; a `number` or `die` has `min` and `max`."""

    kind: Literal["menu", "choice", "number", "die"]
    prompt: str
    options: tuple[Option, ...] = ()
    min: int | None = None
    max: int | None = None
    more: int = 0  # of a `die`: how many of the same roll are still to come
    seat: int = 1  # of the player who is asked
    unavailable: tuple[Unavailable, ...] = ()
    actor: str = ""  # the name of the party's member that the player answers for, if any


@dataclass(frozen=True, slots=True)
class GameResult:
    outcome: str  # win, loss or draw
    text: str
    name: str  # of the player whose ending it was
    score: Number | None
