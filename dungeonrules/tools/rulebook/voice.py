"""What the book calls each thing in a pack, and who is spoken to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.text import capitalise, humanise, is_plural, with_article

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


LONGEST_NAME = 40  # a name is repeated at each mention, so a longer one gives way to its id


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.tables = _distinct({name: table.title for name, table in pack.tables.items()})
        self.entries = _distinct({id: _own_name(entry) for id, entry in pack.entries.items()})
        labels = defaultdict(set)
        for kind in pack.kinds.values():
            for stat in kind.stats.values():
                labels[stat.name].add(stat.label)
        self.stats = _distinct({name: humanise(name) if len(each) > 1 else min(each) for name, each in labels.items()})
        self.used: set[str] = set()  # the terms that the key must explain

    def entry(self, entry: Entry) -> str:
        """A direction is no entry of the pack's."""
        return self.entries[entry.id] if self.pack.entries.get(entry.id) is entry else entry.id

    def table(self, name: str) -> str:
        return called(self.tables[name], "table")


@dataclass(frozen=True)
class Voice:
    lexicon: Lexicon
    me: str = "you"  # or "it", where a thing's own stats or choices are described
    fills_in: bool = True  # a short setting gives way to its value

    @property
    def item(self) -> str:
        """Each item of a list, in turn."""
        return "that one" if self.me == "it" else "it"


def _own_name(entry: Entry) -> str:
    name = entry.fields["name"].constant
    if not isinstance(name, str) or not name.strip():
        return humanise(entry.id)
    return capitalise(name) if bare(name) == name else name[0].lower() + name[1:]


def _distinct(names: Mapping[str, str]) -> dict[str, str]:
    """A name that two things share would not say which is meant."""
    uses = Counter(name.lower() for name in names.values())
    uses.update(humanise(id).lower() for id, name in names.items() if name.lower() != humanise(id).lower())
    return {
        id: name if uses[name.lower()] == 1 and len(name) <= LONGEST_NAME else humanise(id)
        for id, name in names.items()
    }
