"""`LOW..HIGH` and `LOW..HIGH..STEP`, for sweeps and tuning."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from dungeonrules.interpreter.loading.settings import SettingTarget
from dungeonrules.interpreter.model.pack import Pack

_NUMBER = r"\s*([-+]?(?:[0-9]{1,12}(?:\.[0-9]{1,6})?|\.[0-9]{1,6}))\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.(?!\.){_NUMBER}(?:\.\.(?!\.){_NUMBER})?")
_MIN_DECIMAL_STEPS = 50
_MIN_STEP = Decimal("0.000001")
_MAX_SWEEP_ROWS = 12  # of a sweep that picks its own step


class Range(NamedTuple):
    low: Decimal
    high: Decimal
    step: Decimal | None = None

    @staticmethod
    def parse(text: str) -> "Range | None":
        """Return the range that the text spells, or None if it is not a valid one."""
        parts = _RANGE.fullmatch(text)
        if not parts or (parts[3] and Decimal(parts[3]) <= 0):
            return None
        low, high = sorted(map(Decimal, parts.group(1, 2)))
        return Range(low, high, Decimal(parts[3]) if parts[3] else None)

    def fine_grid(self, decimals: bool) -> "Grid":
        """Return a grid for tuning: whole numbers, unless the range has decimals or `decimals` is true."""
        places = max(_decimal_places(number) for number in self if number is not None)
        step = Decimal(10) ** -max(places, decimals)
        while step < 1 and step > _MIN_STEP and 0 < (self.high - self.low) / step < _MIN_DECIMAL_STEPS:
            step /= 10
        return Grid(self.low, self.high, self.step or step, bool(places or decimals))

    def coarse_grid(self, decimals: bool, max_size: int) -> "Grid":
        """Return a grid for a sweep: every whole number if they fit, or else about a dozen round values."""
        grid = self.fine_grid(decimals)
        if self.step or (not grid.decimals and grid.size <= max_size):
            return grid
        grids = (grid._replace(step=grid.step * figure * 10**power) for power in count() for figure in (1, 2, 5))
        return next(grid for grid in grids if grid.size <= _MAX_SWEEP_ROWS)


class Grid(NamedTuple):
    """The values to choose from. The last is `high`, though the step to it may be short."""

    low: Decimal
    high: Decimal
    step: Decimal
    decimals: bool

    @property
    def size(self) -> int:
        steps, rest = divmod(self.high - self.low, self.step)
        return int(steps) + 1 + bool(rest)

    def value(self, index: int) -> str:
        """Return a value as text. A decimal keeps its point, which tells lint and `tune` that fractions are meant."""
        text = f"{min(self.low + index * self.step, self.high).normalize():zf}"
        return f"{text}.0" if self.decimals and "." not in text else text

    def values(self) -> Iterator[str]:
        return map(self.value, range(self.size))


def _decimal_places(number: Decimal) -> int:
    return len(f"{number:f}".partition(".")[2])


def has_decimals(pack: Pack, knob: SettingTarget) -> bool:
    """Return whether the knob's present value is written like `0.5`, `2.0` or `3/4`."""
    text = "".join(knob.node(pack.source).text.split())
    if re.fullmatch(r"[-+]?[0-9]{1,18}/[1-9][0-9]{0,17}", text):
        return Fraction(text).denominator > 1
    return bool(re.fullmatch(r"[-+]?[0-9]*\.[0-9]+", text))
