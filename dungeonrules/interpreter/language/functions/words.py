"""Functions of text. Given a thing, they take its name; given `none`, they give no text."""

import re

from dungeonrules.interpreter.language.functions.registry import function
from dungeonrules.interpreter.model.numbers import Number, show_number
from dungeonrules.interpreter.model.types import NUMBER, TEXT

_ARTICLE = r"(?i)(an?|the|some) "
_VOWEL_SOUND = r"(?i)(?!eu|ewe|one\b|once|uni[^mnd]|u[rst][aeiou])[aeiou]|hour|heir|hono|honest|8|1[18]\b"
_NOUN = r"(?is)(?:an? |the )?(.*?)((?: of | \().*)?"
_PLURALS = (  # an ending, and what takes its place; the first that fits
    (r"(?<!hum)(?<!sham)(?<!talism)(?<=m)an", "en"),
    (r"(?<=\b[ml])ouse", "ice"),
    (r"(?<=\bd)ie", "ice"),
    (r"(?<=\bf)oot", "eet"),
    (r"(?<=\bt)ooth", "eeth"),
    (r"(?:(?<=l)|(?<=dwar|thie)|(?<=loa|lea))f|(?<=kni|.wi|.li)fe", "ves"),
    (r"(?<=[^aeiou])y", "ies"),
    (r"(?<=[sxz])|(?<=[cs]h)|(?<=hero)", "es"),
    (r"", "s"),
)


@function("a(name)", TEXT, gives=TEXT, wording="{}, with a or an")
def with_article(name: str) -> str:
    """With `a` or `an` before it, unless it has an article already."""
    return name if not name or re.match(_ARTICLE, name) else f"{'an' if re.match(_VOWEL_SOUND, name) else 'a'} {name}"


@function("plural(number, name, several?)", NUMBER, TEXT, TEXT, gives=TEXT, wording=("{} × {}", "{} × {} (or {})"))
def plural(number: Number, name: str, several: str = "") -> str:
    """`1 wolf` or `3 wolves`. Where English is odd, give the plural too: `plural(n, "ox", "oxen")`."""
    if not name:
        return ""
    parts = re.fullmatch(_NOUN, name)
    assert parts
    noun, rest = parts[1], parts[2] or ""
    return f"{show_number(number)} {noun + rest if number == 1 else several or _several(noun) + rest}"


def _several(noun: str) -> str:
    endings = ((re.search(f"(?i)(?:{ending})$", noun), instead) for ending, instead in _PLURALS)
    return next(noun[: found.start()] + instead for found, instead in endings if found)
