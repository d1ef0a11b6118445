"""What a rulebook is made of."""

from dataclasses import dataclass, field
from fractions import Fraction

from dungeonrules.analysis.rulebook.wording import Said

USUALLY = "(usually)"  # the row that says what the entries of a kind share


@dataclass
class Listing:
    """One row of a section: short cells, and then as many lines as it needs."""

    name: str  # what `show PACK NAME` knows it by, if anything
    cells: list[str]
    lines: list[Said]
    chance: Fraction | None = None


@dataclass
class Section:
    name: str
    title: str
    notes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # of the cells, and last of the lines
    rows: list[Listing] = field(default_factory=list)
    group: str = ""  # `tables` or `actions`, which name several sections at once
