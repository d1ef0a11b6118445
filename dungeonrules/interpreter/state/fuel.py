"""How much work an action may do. Loops and calls are charged by their size, and lists and text by their length."""

import sys
from enum import IntEnum, auto
from typing import Any

from dungeonrules import limits
from dungeonrules.problems import Code, PackError, Position, Problem, pack_error

# `while` and `repeat` stop with this much left, so that a loop is blamed rather than whatever it was calling.
LOOP_RESERVE = limits.STEPS // 20


class Work(IntEnum):
    """What takes time, but is not charged to an action as steps."""

    COMPILING = auto()  # words; only the first game to use a rule would pay for them
    PROVING = auto()  # steps of the moves that are tried on new maps
    BUILDING = auto()  # the steps that maps have really taken, less what they were charged


class Fuel:
    __slots__ = ("allowed", "left", "paid")

    def __init__(self, allowed: int = limits.STEPS) -> None:
        self.allowed = self.left = allowed + LOOP_RESERVE
        self.paid: dict[object, Any] = {}  # what this action has paid for, and need not pay for again

    @property
    def spent(self) -> int:
        return self.allowed - self.left

    def refill(self) -> int:
        """Gives what had been spent."""
        spent, self.left = self.allowed - self.left, self.allowed
        if self.paid:
            self.paid = {}
        return spent

    def note(self, work: Work, amount: int = 0) -> int:
        """Gives the action's total."""
        total: int = self.paid.get(work, 0) + amount
        self.paid[work] = total
        return total

    def compile(self, words: int, at: Position) -> None:
        if self.note(Work.COMPILING, words) > limits.COMPILING:
            message = f"This action uses too much of the pack: it is past the limit of {limits.COMPILING:,} words."
            raise pack_error(at, Code.LIMIT, message, "Put what repeats in a loop, or in a rule of its own.")

    def spend(self, cost: int, at: Position) -> None:
        self.left -= cost
        if self.left < 0:
            raise out_of_fuel_error(at)


def out_of_fuel_error(at: Position) -> PackError:
    message = f"This goes round and round: it is past the limit of {limits.STEPS:,} steps in one action."
    return pack_error(at, Code.RUNAWAY, message, "Give the loop a way out.")


class _TooDeep(PackError):
    def __init__(self, at: Position) -> None:
        self.passed: set[int] = set()  # the formulas and rules that it has come up through
        self.blame(at)

    def blame(self, at: Position) -> None:
        message = "This calls itself again and again, past the limit of depth."
        self.problems = (Problem(at, Code.RUNAWAY, message, "Give it a way out."),)


TOO_DEEP = (RecursionError, _TooDeep)


def recursion_error(at: Position) -> PackError:
    """For a handler of `TOO_DEEP`. Where room ran out depends on the caller, so the circle's first rule is blamed."""
    error = sys.exception()
    if not isinstance(error, _TooDeep):
        error = _TooDeep(at)
    if id(at) in error.passed and error.problems[0].at is not at:
        error.blame(at)
    error.passed.add(id(at))
    return error.with_traceback(None)
