"""What the book calls each thing in a pack, and who is spoken to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.text import capitalise, humanise
from dungeonrules.tools.rulebook.english import bare, called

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
