"""The grammar that the rulebook needs, knowing nothing of packs."""

from enum import IntEnum, auto
from typing import NamedTuple

from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.text import is_plural, with_article

PREPOSITIONS = frozenset({"at", "by", "for", "from", "in", "of", "on", "to", "with"})
_ARTICLES = frozenset({"a", "an", "the"})
_DETERMINERS = frozenset({"my", "your", "his", "her", "its", "our", "their", "each", "every", "who", "what", "which"})
_PRONOUNS = frozenset({"you", "it", "they", "we", "he", "she", "that", "how"})
_DESCRIBERS = frozenset({"is", "has", "can", "was", "ahead", "away", "back", "taken", "given", "done", "gone"})
_NOT_NOUNS = PREPOSITIONS | _ARTICLES | _DETERMINERS | _PRONOUNS | _DESCRIBERS


class Grip(IntEnum):
    """How well a phrase holds together inside another, best first."""

    NAME = auto()  # the foe
    TIGHT = auto()  # the number of your items
    PRODUCT = auto()
    SUM = auto()
    PHRASE = auto()  # the higher of 1 and your Luck
    CLAUSE = auto()  # your items whose price is 3
    LOOSE = auto()  # 1 if there is a foe, otherwise 2


class Phrase(NamedTuple):
    text: str
    grip: Grip = Grip.NAME
    in_figures: bool = False  # only numbers and dice, so that it can stand before a noun
    number: Number | None = None  # if it is known before play

    def within(self, loosest: Grip) -> str:
        """In brackets, if it would come apart where it is going."""
        return self.text if self.grip <= loosest else f"({self.text})"

    def owning(self, what: str) -> "Phrase":
        if self.text in ("you", "it"):
            return Phrase(f"{'your' if self.text == 'you' else 'its'} {what}")
        if self.grip is Grip.NAME and "’" not in self.text:
            return Phrase(f"{self.text}{'’' if is_plural(self.text) else '’s'} {what}")
        return Phrase(f"the {what} of {self.within(Grip.TIGHT)}", Grip.TIGHT)


def spaced(name: str) -> str:
    return name.replace("_", " ")


def quoted(name: str) -> str:
    return f"‘{spaced(name)}’"


def the(name: str) -> str:
    """`dodging_die` is "the dodging die"; what cannot follow "the" goes in quotes."""
    is_participle = "_" not in name and len(name) > 4 and name.endswith("ed") and not name.endswith("eed")
    return quoted(name) if is_participle or name.partition("_")[0].lower() in _NOT_NOUNS else f"the {spaced(name)}"


def bare(noun: str) -> str:
    first, _, rest = noun.partition(" ")
    return rest if rest and first.lower() in _ARTICLES else noun


def called(name: str, sort: str) -> str:
    """Such as "the Weather table"."""
    return f"the {bare(name)}" if name.lower().endswith(sort) else f"the {bare(name)} {sort}"


def one(noun: str) -> str:
    """With "a" or "an", unless it has an article or looks plural."""
    return noun if is_plural(noun.partition(" of ")[0]) else with_article(noun)
