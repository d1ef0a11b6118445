"""Dice notation: `2d6`, `4d6kh3`, `1d6!`, `d%`, `d66`, `4dF`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from dungeonrules import limits
from dungeonrules.problems import Fault, Position, mistake

_NOTATION = re.compile(r"(\d{0,12})d(\d{1,12}|%|f)(!?)(?:(kh|kl|k|dh|dl|d)(\d{0,12}))?(!?)")


@dataclass(frozen=True, slots=True)
class Dice:
    text: str
    count: int
    sides: int  # of the die in the hand: 6 for d66, 3 for dF
    digits: int = 1  # d66 reads two dice as tens and units
    fudge: bool = False  # faces -1, 0 and 1
    explodes: bool = False
    keep: Literal["highest", "lowest"] = "highest"
    dropped: int = 0
    is_plain: bool = True  # each die is one draw, from 1 to its sides

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fudge else range(1, self.sides + 1)

    def throw(self, face: Callable[[range], int]) -> list[int]:
        """What each die came to, given a way to throw one."""
        return [self._one(face) for _ in range(self.count)]

    def _one(self, face: Callable[[range], int]) -> int:
        total = last = face(self.faces)
        for _ in range(self.digits - 1):
            total = total * 10 + face(self.faces)
        for _ in range(limits.EXPLOSIONS if self.explodes else 0):
            if last != self.sides:
                break
            last = face(self.faces)
            total += last
        return total

    def kept(self, results: list[int]) -> list[int]:
        return sorted(results, reverse=self.keep == "lowest")[self.dropped :]

    def times(self, count: int, at: Position) -> "Dice":
        """The same dice, for `(count)d6`."""
        _check_count(count, at)
        return replace(self, count=max(count, 0), text=f"{max(count, 0)}{self.text}")


def _check_count(count: int, at: Position) -> None:
    if count > limits.DICE:
        raise mistake(
            at, Fault.LIMIT, f"That is {count:,} dice; the limit is {limits.DICE:,} in one roll.", "Roll fewer."
        )


def parse_dice(text: str, at: Position) -> Dice:
    match = _NOTATION.fullmatch(text.lower())
    if not match:
        fix = "Dice look like `2d6`, `4d6kh3` (keep highest), `2d20kl1`, `4d6dl1` (drop lowest), `1d6!`, `d%` or `4dF`."
        raise mistake(at, Fault.BAD_DICE, f"`{text}` is not a roll that I know.", fix)
    how_many, size, bang, selector, selected, late_bang = match.groups()
    count = int(how_many or 1)
    digits = len(size) if size in ("66", "666") else 1
    sides = 6 if digits > 1 else {"%": 100, "00": 100, "f": 3}.get(size) or int(size)
    explodes = bool(bang or late_bang)
    _check_count(count, at)
    if sides > limits.SIDES:
        raise mistake(at, Fault.LIMIT, f"A die may have at most {limits.SIDES:,} sides.", "Use a smaller die.")
    if sides == 0:
        raise mistake(at, Fault.BAD_DICE, f"`{text}` has no sides.", "A die needs at least one: try `1d6`.")
    if explodes and (sides == 1 or digits > 1 or size == "f"):
        cause = "would explode for ever" if sides == 1 else "has no single highest face to explode on"
        raise mistake(at, Fault.BAD_DICE, f"`{text}` {cause}.", "Remove the `!`.")
    dropped = 0
    if selector:
        number = int(selected or 1)
        if number > count:
            verb = "keeps" if selector[0] == "k" else "drops"
            raise mistake(at, Fault.BAD_DICE, f"`{text}` {verb} {number} of only {count}.", "Roll more dice than that.")
        dropped = count - number if selector[0] == "k" else number
    keep: Literal["highest", "lowest"] = "lowest" if selector in ("kl", "dh") else "highest"
    fudge = size == "f"
    return Dice(text, count, sides, digits, fudge, explodes, keep, dropped, not (explodes or fudge or digits > 1))
