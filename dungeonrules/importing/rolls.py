"""Ranges and dice, as a printed table gives them."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from dungeonrules.language.ranges import Span, parse_ranges
from dungeonrules.problems import NOWHERE, PackError

DICE = re.compile(
    r"(?<![\w-])(\d{0,3})d(\d{1,7}|%)((?:k[hl]?\d*|d[hl]\d*)?(?: ?[-+−–] ?\d{0,3}d?\d{1,7}\b)*)(?!\w)", re.IGNORECASE
)
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(rf"\d+[-. /]+{_MONTH}.*|{_MONTH}[-. /]+\d+|\d+([-./])\d+\1\d+.*", re.IGNORECASE)
_USUAL_SIDES = (6, 4, 8, 10, 12, 20, 100)


def bare_range(cell: str) -> str:
    """Without the stop of `3.`, or what spreadsheets add: `3.0`, and the `'1-2` or `="1-2"` that wards off dates."""
    return re.sub(r"""^'|^="|\.0+$|[.):"]$""", "", cell).strip()


@lru_cache(maxsize=4096)
def spans_of(label: str, double_zero: int = 100) -> tuple[Span, ...]:
    """None, if it is not a range."""
    try:
        return parse_ranges(label, NOWHERE, double_zero)
    except PackError:
        return ()


def is_range(cell: str) -> bool:
    """One that runs backwards counts, so that it is reported as a row."""
    label = bare_range(cell)
    return bool(re.match(r"\D{0,12}\d", label) and (spans_of(label) or re.fullmatch(r"\d+[-–—]\d+", label)))


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def dice_in(text: str) -> str:
    """The first dice that the text names, as a pack writes them: `Weather (D6+1)` gives `1d6 + 1`."""
    if not (match := DICE.search(text.lower())):
        return ""
    sides = {"%": "100", "00": "100"}.get(match[2], match[2])
    count = match[1] or ("" if sides in ("66", "666") else "1")
    return f"{count}d{sides}" + re.sub(" ?([-+]) ?", r" \1 ", re.sub("[−–]", "-", match[3]))


def dice_for(labels: Sequence[str]) -> str:
    """The dice that these ranges suggest, if any do."""
    rows = [spans_of(label, 0 if starts_at_zero(labels) else 100) for label in labels]
    spans = [span for row in rows for span in row]
    if not spans or (low := min(span.low for span in spans)) == -math.inf:
        return ""
    high, last = max(span.high for span in spans), max(span.low for span in spans)
    if (low, high) in ((11, 66), (111, 666)):
        return f"d{high}"
    if low in (0, 1) and high < math.inf:
        return f"1d{high}" if low else f"1d{high + 1} - 1"
    for sides in _USUAL_SIDES if low > 0 else ():
        if low <= 4 and (low * sides == high or (high == math.inf and low * sides >= last and sides != 4)):
            return f"{low}d{sides}"
    return ""


def starts_at_zero(labels: Sequence[str]) -> bool:
    """As in `00-49`, `50-99`. A `00` that follows `99` is 100."""
    return bool(re.match(r"0+(?!\d)", labels[0]))
