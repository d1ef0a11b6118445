"""Functions of text. Given a thing, they take its name; given `none`, they give no text."""

import re

from dungeonrules.interpreter.language.functions.registry import function
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.types import NUMBER, TEXT
from dungeonrules.text import format_number, pluralise, with_article

_NOUN = r"(?is)(?:an? |the )?(.*?)((?: of | \().*)?"


@function("a(name)", TEXT, gives=TEXT, wording="{}, with a or an")
def article(name: str) -> str:
    """With `a` or `an` before it, unless it has an article already."""
    return with_article(name)


@function("plural(number, name, several?)", NUMBER, TEXT, TEXT, gives=TEXT, wording=("{} × {}", "{} × {} (or {})"))
def plural(number: Number, name: str, several: str = "") -> str:
    """`1 wolf` or `3 wolves`. Where English is odd, give the plural too: `plural(n, "ox", "oxen")`."""
    if not name:
        return ""
    parts = re.fullmatch(_NOUN, name)
    assert parts
    noun, rest = parts[1], parts[2] or ""
    return f"{format_number(number)} {noun + rest if number == 1 else several or pluralise(noun) + rest}"
