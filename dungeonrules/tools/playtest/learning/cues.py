"""Cues, which are what `auto` notices, and the features that stand for them."""

import math
import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

Cue = tuple[str, str] | tuple[str, str, int | Fraction | float]  # where, what, and perhaps how much

ANY = ("any", "thing")  # so that nothing is without a feature
PACKED = np.dtype([("feature", "<i4"), ("amount", "<f4")])
_PACK = struct.Struct("<if").pack
_BEND = 0.6  # beside the number itself, since most worths are nearly straight
_HUGE = 1e9
_REMEMBERED = 100_000  # cues


def _features(cue: Cue) -> Iterator[tuple[str, float]]:
    """A number is itself, and also shared between the powers of two on either side, so that its worth can bend."""
    name = f"{cue[0]}: {cue[1]}"
    if len(cue) == 2:
        yield name, 1.0
    elif number := float(max(-_HUGE, min(_HUGE, cue[2]))):
        yield name, number
        power, sign = math.log2(max(1.0, abs(number))), "-" * (number < 0)
        below, part = int(power), power % 1
        yield f"{name} near {sign}{2**below}", _BEND * (1 - part)
        if part:
            yield f"{name} near {sign}{2 ** (below + 1)}", _BEND * part


class Features(dict[Cue, bytes]):
    """Numbers each feature when it is first met. A cue's features are packed, so that a position is one `join`."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __missing__(self, cue: Cue) -> bytes:
        if len(self) > _REMEMBERED:
            self.clear()
        packed = self[cue] = b"".join(_PACK(self.number(name), amount) for name, amount in _features(cue))
        return packed

    def number(self, name: str) -> int:
        return self.numbers.setdefault(name, len(self.numbers))

    def pack(self, cues: Iterable[Cue]) -> bytes:
        return b"".join(map(self.__getitem__, cues))
