"""The rolls that a row covers, as a printed table gives them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from dungeonrules.interpreter.model.ranges import Span, parse_ranges
from dungeonrules.problems import NOWHERE, PackError

_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(rf"\d+[-. /]+{_MONTH}.*|{_MONTH}[-. /]+\d+|\d+([-./])\d+\1\d+.*", re.IGNORECASE)
_LONGEST = 200


def label_of(cell: str) -> str:
    """Without the stop of `3.`, or what spreadsheets add: `3.0`, and the `'1-2` or `="1-2"` that wards off dates."""
    narrow = re.sub("[~〜]", "-", unicodedata.normalize("NFKC", cell))
    return re.sub(r"""^'|^="|\.0+$|[.):"]$""", "", narrow).strip()


@lru_cache(maxsize=4096)
def spans_of(label: str, double_zero: int = 100) -> tuple[Span, ...]:
    """None, if it is not a range."""
    try:
        return parse_ranges(label, NOWHERE, double_zero)
    except PackError:
        return ()


def is_range(cell: str) -> bool:
    """One that runs backwards counts, so that it is reported as a row."""
    if len(cell) > _LONGEST or not re.match(r"\D{0,12}\d", cell):
        return False
    label = label_of(cell)
    return bool(spans_of(label) or re.fullmatch(r"\d+[-–—]\d+", label))


def is_date(cell: str) -> bool:
    return len(cell) <= _LONGEST and bool(_DATE.fullmatch(cell))


def is_label(cell: str) -> bool:
    """A date is a range that a spreadsheet has spoilt."""
    return is_range(cell) or is_date(cell)


def ends(cell: str) -> Span:
    """Its lowest and highest rolls. If it is no range, every comparison with them is false."""
    spans = spans_of(label_of(cell))
    if not spans:
        return Span(math.nan, math.nan)
    return Span(min(span.low for span in spans), max(span.high for span in spans))


def follows(cell: str, earlier: str) -> bool:
    return ends(cell).low == ends(earlier).high + 1


def counts_up(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(follows(cell, earlier) for earlier, cell in pairwise(cells))


def label(low: float, high: float) -> str:
    return f"{low}" if low == high else f"{low}-{high}"


def weighted(weights: Sequence[int]) -> list[str]:
    """Ranges from 1, each as wide as its weight."""
    labels, top = [], 0
    for weight in weights:
        labels.append(label(top + 1, top + weight))
        top += weight
    return labels
