"""What compiled rules may ask of the engine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from dungeonrules import limits
from dungeonrules.problems import Fault, PackError, Position, mistake

if TYPE_CHECKING:
    from dungeonrules.language.code import Code, Frame, Step
    from dungeonrules.language.dice import Dice
    from dungeonrules.language.pack import Blueprint, Row, Table
    from dungeonrules.language.things import Entry, Thing
    from dungeonrules.language.values import Number
    from dungeonrules.language.working import Working


class Choice(NamedTuple):
    """One answer to a `choose`."""

    id: str
    value: Any
    label: Callable[[], str] | None = None  # by default, the value's name


class Run(Protocol):
    random: Callable[[], float]
    narrating: bool  # off in simulations, where nobody reads the events
    budget: int
    working: Working | None  # the part of a roll that is being worked out
    prompt: str  # for the next question
    memo: dict[Any, Any]  # for functions to keep what is slow to work out

    @property
    def player(self) -> Thing: ...
    @property
    def players(self) -> tuple[Thing, ...]: ...
    @property
    def map(self) -> Thing: ...

    def read(self, thing: Any, name: str, me: Thing, at: Position) -> Any: ...
    def describe(self, value: Any, at: Position) -> str: ...
    def assign(self, thing: Any, name: str, value: Any, at: Position) -> None: ...
    def change(self, thing: Any, name: str, amount: Number, sign: int, at: Position) -> None: ...
    def spawn(self, entry: Entry, holder: Thing, given: dict[str, Any], me: Thing, at: Position) -> Thing: ...
    def move(self, thing: Thing, holder: Thing | None, at: Position) -> None: ...
    def with_hooks(self, name: str, steps: Step, frame: Frame, at: Position) -> None: ...
    def throw(self, dice: Dice, at: Position) -> list[int]: ...
    def roll_table(self, table: Table, me: Thing, at: Position) -> Row: ...
    def show_working(self, working: Working) -> None: ...
    def showing(self, rolls: str) -> AbstractContextManager[None]: ...
    def tell(self, kind: str, text: str, at: Position, data: tuple[Any, ...] = ()) -> None: ...
    def choose(self, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice: ...
    def choose_number(self, me: Thing, topic: str, low: int, high: int, at: Position) -> int: ...
    def take_turn(self, thing: Thing, at: Position) -> None: ...
    def build(self, blueprint: Blueprint, at: Position) -> None: ...
    def end(self, outcome: str, me: Thing, text: str, at: Position) -> None: ...


def spend(run: Run, cost: int, at: Position) -> None:
    """Charge the action's budget. The hottest paths do the same inline."""
    run.budget -= cost
    if run.budget < 0:
        raise runaway(at)


def runaway(at: Position) -> PackError:
    message = f"This goes round and round: it is past the limit of {limits.STEPS:,} steps in one action."
    return mistake(at, Fault.RUNAWAY, message, "Give the loop a way out.")


def too_deep(at: Position) -> PackError:
    return mistake(
        at, Fault.RUNAWAY, "This calls itself again and again, past the limit of depth.", "Give it a way out."
    )


def work_out(run: Run, code: Code, frame: Frame, at: Position) -> Any:
    """The value of an expression that was defined elsewhere, and so might lead back here."""
    run.budget -= code.size
    if run.budget < 0:
        raise runaway(at)
    try:
        return (code.value if run.narrating else code.unshown or code.value)(run, frame)
    except RecursionError:
        raise too_deep(at) from None
