"""Naming imported tables after their headings."""

import re
import unicodedata
from collections import Counter

from dungeonrules.importing.drafts import Draft
from dungeonrules.importing.rolls import DICE
from dungeonrules.language.parser import CONSTANTS
from dungeonrules.language.tokens import KEYWORDS, NAME

_LONGEST = 60
_FILLER = re.compile(r"(?i)^\W*(?:table\b[\s\d.]*[-–—:.]|roll(?: an?)?(?: (?:for|on)(?: the)?)?\b)|\( *(?:roll)? *\)")
_VAGUE = re.compile(r"(?i)(?:(?:this|following|the|table|below|results?|outcomes?|text|entry|description) ?)*")


def name_tables(drafts: list[Draft], file_stem: str) -> None:
    """Each takes the shortest title that no other table shares: `Weather`, or else `Spring: Weather`."""
    choices = [_titles(draft, file_stem) for draft in drafts]
    counts = Counter(name for titles in choices for name in set(map(_name, titles)))
    taken: set[str] = set()
    for draft, titles in zip(drafts, choices, strict=True):
        draft.title = next((title for title in titles if counts[_name(title)] == 1), titles[0])
        draft.name, copy = _name(draft.title), 1
        while draft.name in taken:
            copy += 1
            draft.name = f"{_name(draft.title)}_{copy}"
        taken.add(draft.name)


def _titles(draft: Draft, file_stem: str) -> list[str]:
    grid, column = draft.grid, _words(draft.column)
    headings = [words for line in grid.headings if (words := _words(line.cells[0]))]
    captions: list[str] = []
    if not any(line.kind == "heading" for line in grid.lead_in):
        for text in (line.filled[0] for line in grid.lead_in if line.filled):
            is_prose = len(text) > _LONGEST or text.endswith(".") or bool(re.match("#.*: ", text))  # `# Saved: Monday`
            captions = captions if is_prose or not _words(text) else [*captions, _words(text)]
    *parents, own = [*headings, *captions[:1]] or [""]
    if draft.one_of_several:
        column = column or draft.column or "result"
        own = (
            column
            if _name(own) == _name(column) or (not own and column != "result")
            else f"{own or file_stem}: {column}"
        )
    own = own or column or file_stem
    return [own, *(f"{parent}: {own}" for parent in parents[-1:]), *([f"{own}: {column}"] if column else [])]


def _words(heading: str) -> str:
    """`Table 3: Weather (2d6)` is about the weather; `d6 Result` is about nothing."""
    words = " ".join(_FILLER.sub("", " ".join(DICE.sub("", heading).split())).split()).strip(" :,-–—#*|")
    return "" if _VAGUE.fullmatch(words) else words


def _name(title: str) -> str:
    plain = re.sub("['’]", "", unicodedata.normalize("NFC", title.lower()))
    name = "_".join(re.findall(rf"{NAME}|\d\w*", plain))[:_LONGEST].strip("_")
    reserved = name in (*KEYWORDS, *CONSTANTS, "me", "this", "it", "here", "player")
    return name if re.match(r"(?!d\d|df$)[^\W\d]", name) and not reserved else f"table_{name}".strip("_")
