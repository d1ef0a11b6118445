"""What a cell holds besides words: dice to roll, a table to roll on, a note of lost formatting.

Each is set into the cell's text between Unicode's noncharacters, so that cells can be cut and joined as plain strings.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

_OPEN, _BAR, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_SIGNS = f"{_OPEN}{_BAR}{_CLOSE}"


class Kind(StrEnum):
    DICE = "dice"
    CALL = "call"  # a table, whose result takes the mark's place
    LINK = "link"  # a table, whose name stays beside its result if it is part of a sentence
    MAYBE = "maybe"  # a link that is to a table only if there is one with that id
    UNREAD = "unread"  # a roll that a pack cannot make
    NOTE = "note"


_MARK = re.compile(f"{_OPEN}({'|'.join(Kind)}){_BAR}([^{_SIGNS}]*){_BAR}([^{_SIGNS}]*){_CLOSE}")


class Mark(NamedTuple):
    kind: Kind
    target: str
    shown: str = ""

    def __str__(self) -> str:
        return f"{_OPEN}{self.kind}{_BAR}{plain(self.target)}{_BAR}{plain(self.shown)}{_CLOSE}"


STRUCK_OUT = Mark(Kind.NOTE, "struck out")


def parts(cell: str) -> Iterator[str | Mark]:
    position = 0
    for match in _MARK.finditer(cell):
        yield cell[position : match.start()]
        yield Mark(Kind(match[1]), match[2], match[3])
        position = match.end()
    yield cell[position:]


def marks_in(cell: str) -> list[Mark]:
    return [part for part in parts(cell) if isinstance(part, Mark)]


def plain(cell: str) -> str:
    """The words that a reader of the source would see."""
    return _MARK.sub(r"\3", cell).strip()
