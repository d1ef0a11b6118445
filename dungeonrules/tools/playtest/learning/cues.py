"""Cues, which are what `auto` notices, and the features that stand for them."""

import math
import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

Fact = tuple[str, str] | tuple[str, str, int | Fraction | float]  # where, what, and perhaps how much

BIAS = ("any", "thing")  # so that nothing is without a feature
PACKED = np.dtype([("feature", "<i4"), ("amount", "<f4")])
_PACK = struct.Struct("<if").pack
_BUCKET_WEIGHT = 0.6  # beside the number itself, since most worths are nearly straight
_MAX_NUMBER = 1e9
_MAX_CACHED_FACTS = 100_000  # cues


def _features_of(fact: Fact) -> Iterator[tuple[str, float]]:
    """A number is itself, and also shared between the powers of two on either side, so that its worth can bend."""
    name = f"{fact[0]}: {fact[1]}"
    if len(fact) == 2:
        yield name, 1.0
    elif number := float(max(-_MAX_NUMBER, min(_MAX_NUMBER, fact[2]))):
        yield name, number
        power, sign = math.log2(max(1.0, abs(number))), "-" * (number < 0)
        below, part = int(power), power % 1
        yield f"{name} near {sign}{2**below}", _BUCKET_WEIGHT * (1 - part)
        if part:
            yield f"{name} near {sign}{2 ** (below + 1)}", _BUCKET_WEIGHT * part


class FeatureEncoder(dict[Fact, bytes]):
    """Numbers each feature when it is first met. A cue's features are packed, so that a position is one `join`."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __missing__(self, fact: Fact) -> bytes:
        if len(self) > _MAX_CACHED_FACTS:
            self.clear()
        packed = self[fact] = b"".join(_PACK(self.number(name), amount) for name, amount in _features_of(fact))
        return packed

    def number(self, name: str) -> int:
        return self.numbers.setdefault(name, len(self.numbers))

    def pack(self, facts: Iterable[Fact]) -> bytes:
        return b"".join(map(self.__getitem__, facts))
