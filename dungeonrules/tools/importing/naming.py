"""Naming imported tables after their headings."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from dungeonrules.interpreter.language.lexer import KEYWORDS, NAME
from dungeonrules.interpreter.language.parser import CONSTANTS
from dungeonrules.tools.importing.dice import DICE, is_prose, named_in
from dungeonrules.tools.importing.grids import Grid
from dungeonrules.tools.importing.tables import Table

_LONGEST = 60
_FILLER = re.compile(r"(?i)^\W*(?:table\b[\s\d.]*[-–—:.]|roll(?: an?)?(?: (?:for|on)(?: the)?)?\b)|\( *(?:roll)? *\)")
_VAGUE = re.compile(r"(?i)(?:(?:this|following|the|table|below|results?|outcomes?|text|entry|description) ?)*")
_MADE_UP_ID = re.compile(r"(?=.*\d)[0-9a-z]{6}")  # as Obsidian gives a block when it is linked to
_RESERVED = (*KEYWORDS, *CONSTANTS, "me", "this", "it", "here", "player")


def name_tables(tables: list[Table]) -> None:
    """Each takes the shortest title that no other table shares: `Weather`, or else `Spring: Weather`."""
    choices = {table: _titles(table) for table in tables if not table.inside}
    counts = Counter(name for titles in choices.values() for name in set(map(_name, titles)))
    taken: set[str] = set()
    copies: Counter[str] = Counter()
    for table in tables:
        titles = [f"{table.inside[0].title} {table.inside[1]}"] if table.inside else choices[table]
        table.title = next((title for title in titles if counts[_name(title)] == 1), titles[0])
        table.name = name = _name(table.title)
        while table.name in taken:
            copies[name] += 1
            table.name = f"{name}_{copies[name] + 1}"
        taken.add(table.name)


def _titles(table: Table) -> list[str]:
    """From the shortest to the longest."""
    column, file_stem = _words(table.column), Path(table.at.file).stem.strip("<>")
    *parents, own = _headings(table.grid) or [""]
    if table.one_of_several:
        column = column or table.column or "result"
        stands_alone = _name(own) == _name(column) or (not own and column != "result")
        own = column if stands_alone else f"{own or file_stem}: {column}"
    own = own or column or file_stem
    longer = [": ".join([*parents[-depth:], own]) for depth in range(1, len(parents) + 1)]
    return [own, *longer[:1], *([f"{own}: {column}"] if column else []), *longer[1:]]


def _headings(grid: Grid) -> list[str]:
    """Those that it stands under, and then its id or the caption above it."""
    headings = [words for title in grid.titles if (words := _words(title))]
    if grid.name and not _MADE_UP_ID.fullmatch(grid.name):
        return [*headings, grid.name.replace("-", " ")]
    if any(line.level for line in grid.above):
        return headings
    texts = [line.words.partition(" | ")[0] for line in grid.above]
    captions = [_words(text) for text in texts if not is_prose(text) and not re.match("#.*: ", text)]  # `# Saved: May`
    return [*headings, *[caption for caption in captions if caption][:1]]


def _words(heading: str) -> str:
    """`Table 3: Weather (2d6)` is about the weather; `d6 Result` is about nothing."""
    heading = re.sub(r"\(([^()]*)\)", lambda aside: "" if named_in(aside[1]) else aside[0], heading[:200])
    words = " ".join(_FILLER.sub("", " ".join(DICE.sub("", heading).split())).split()).strip(" :,-–—#*|")
    return "" if _VAGUE.fullmatch(words) else words


def _name(title: str) -> str:
    # In small letters, the Turkish İ has a second dot, which no keyboard types.
    plain = re.sub("['’]", "", unicodedata.normalize("NFC", title.lower().replace("i\u0307", "i")))
    name = "_".join(re.findall(rf"{NAME}|\d\w*", plain))[:_LONGEST].strip("_")
    return name if re.match(r"(?!d\d|df$)[^\W\d]", name) and name not in _RESERVED else f"table_{name}".strip("_")
