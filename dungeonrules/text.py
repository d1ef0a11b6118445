"""English and numbers, as messages, screens and reports write them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from dungeonrules import limits


def humanise(name: str) -> str:
    """`death_rune` as people read it."""
    return capitalise(name.replace("_", " "))


def capitalise(words: str) -> str:
    return words[:1].upper() + words[1:]


_ARTICLE = r"(?i)(an?|the|some) "

_VOWEL_SOUND = r"(?i)(?!eu|ewe|one\b|once|uni[^mnd]|u[rst][aeiou])[aeiou]|hour|heir|hono|honest|8|1[18]\b"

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


def pluralise(noun: str) -> str:
    endings = ((re.search(f"(?i)(?:{ending})$", noun), instead) for ending, instead in _PLURALS)
    return next(noun[: found.start()] + instead for found, instead in endings if found)


_SINGULAR_ENDINGS = {
    "dice": "die",
    "people": "person",
    "geese": "goose",
    "ies": "y",
    "sses": "ss",
    "roes": "ro",
    "xes": "x",
}

_SINGULAR_ENDINGS |= {"ches": "ch", "shes": "sh"}


def is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is", "os", "as"))


def singularise(plural: str) -> str:
    for ending, replacement in _SINGULAR_ENDINGS.items():
        if plural.endswith(ending):
            return plural.removesuffix(ending) + replacement
    return plural[:-1] if is_plural(plural) and plural[1:] else plural


def join_words(items: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if items[1:] else "".join(items)


def format_signed(number: int | Fraction) -> str:
    return f"+{format_number(number)}" if number >= 0 else f"−{format_number(-number)}"


def format_number(number: int | Fraction) -> str:
    """3, 1.25 or 7/3: always exact."""
    if max(abs(number.numerator), number.denominator) > limits.NUMBER**3:
        return "a huge number"
    if number.denominator > 1 and 10**6 % number.denominator == 0:
        return str(Decimal(number.numerator) / number.denominator)
    return str(number)
