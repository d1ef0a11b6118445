"""A kind, as a table of its entries."""

from collections.abc import Callable

from dungeonrules.analysis.rulebook.sections import USUALLY, Listing, Section
from dungeonrules.analysis.rulebook.wording import Said, Wording, headed
from dungeonrules.language import types
from dungeonrules.language.nodes import Node
from dungeonrules.language.things import Entry, Kind, capital, title

_UNPRINTED = ("name", "about", "symbol", "colour")
_WIDEST_CELL = 14
_WIDEST_ROW = 76
_ROOM_FOR_MINOR = 36  # past this, a minor column would push the notes onto lines of their own


class KindPage:
    def __init__(self, kind: Kind, wording: Wording, about: Callable[[Entry], str]) -> None:
        self.kind, self.wording, self.about = kind, wording, about
        self.declared = wording.pack.source["kinds"][kind.name]
        self.nodes = {entry: wording.pack.source[kind.name][entry.id] for entry in kind.entries}
        self.labels = {name: stat.label for name, stat in kind.stats.items()}
        self.labels |= {name: title(name) for name in kind.fields if name not in _UNPRINTED}

    def section(self) -> Section:
        columns = self._columns()
        rows = [
            Listing(
                entry.id,
                [self._name(entry), *(self._cell(entry, name) for name in columns)],
                self._lines(entry, columns),
            )
            for entry in self.kind.entries
        ]
        if shared := self._usual(columns) + self._abilities(self.declared["every"]):
            if rows[1:]:
                rows.insert(0, Listing("", [USUALLY, *[""] * len(columns)], shared))
            else:
                rows[0].lines[:0] = shared
        headings = ["Name", *(self.labels[name] for name in columns), "Notes"]
        return Section(self.kind.name, title(self.kind.name), [], headings, rows)

    def _columns(self) -> list[str]:
        """What is mostly short, and stated by a fair share of the entries. The rest go in the notes."""
        columns, width = [], max(len(self._name(entry)) for entry in self.nodes)
        for name in sorted(self.labels, key=lambda name: (name == "found", self._is_minor(name))):
            stated = [entry for entry, node in self.nodes.items() if name in node and self._type(name) != types.STEPS]
            short = sum(_is_short(self._value(entry, name)) for entry in stated)
            if len(self.nodes) < 3 or short * 6 < len(self.nodes) or short * 4 < len(stated) * 3:
                continue
            widest = max(len(self.labels[name]), *(len(self._cell(entry, name)) for entry in self.nodes))
            if width + widest + 2 <= (_ROOM_FOR_MINOR if self._is_minor(name) else _WIDEST_ROW):
                columns.append(name)
                width += widest + 2
        return columns

    def _is_minor(self, name: str) -> bool:
        return name == "found" or self._type(name) == types.FLAG

    def _type(self, name: str) -> types.Type:
        return self.kind.stats[name].type if name in self.kind.stats else self.kind.fields[name].type

    def _default(self, name: str) -> Node:
        stat = self.declared["stats"][name]
        return self.declared["every"][name] or stat["start"] or stat

    def _usual(self, columns: list[str]) -> list[Said]:
        """Defaults and bounds: a line for each stat with bounds, and one for all the rest."""
        bounded, plain = [], []
        for name, label in self.labels.items():
            low, high = (self.wording.value(self.declared["stats"][name][end]) for end in ("min", "max"))
            bounds = f"{low} to {high}" if low and high else f"at least {low}" if low else high and f"at most {high}"
            default = self._default(name)
            is_shown = default and name not in columns and self._type(name) != types.STEPS
            start = self._words(name, default) if is_shown else ""
            if bounds:
                bounded.append(f"{label}: {start} ({bounds})" if start else f"{label}: {bounds}")
            elif start:
                plain.append(f"{label}: {start}")
        return [Said(line) for line in (*bounded, "; ".join(plain)) if line]

    def _words(self, name: str, node: Node) -> str:
        return self.wording.text(node) if self._type(name) == types.TEXT else self.wording.value(node)

    def _value(self, entry: Entry, name: str) -> str:
        node = self.nodes[entry][name] or self._default(name)
        return self._words(name, node) if node else "1" if name == "found" else ""

    def _cell(self, entry: Entry, name: str) -> str:
        return value if _is_short(value := self._value(entry, name)) else "…"

    def _name(self, entry: Entry) -> str:
        name = entry.fields["name"].fixed
        return capital(name) if isinstance(name, str) else title(entry.id)

    def _lines(self, entry: Entry, columns: list[str]) -> list[Said]:
        node, short, long = self.nodes[entry], [], []
        for name, label in self.labels.items():
            if (name in node or name in columns) and self._type(name) != types.STEPS:
                if not _is_short(value := self._value(entry, name)):
                    long += headed(label, [Said(line, 1) for line in value.splitlines()])
                elif name not in columns:
                    short.append(f"{label}: {value}")
        opening = [Said(line) for line in (capital(self.about(entry)), "; ".join(short)) if line]
        return opening + long + self._abilities(node)

    def _abilities(self, node: Node) -> list[Said]:
        wording, lines = self.wording, []
        for key, value in node:
            if key.text.startswith(("before ", "after ")) or (
                key.text in self.kind.fields and self._type(key.text) == types.STEPS
            ):
                lines += headed(title(key.text), wording.steps(value, 1))
            elif key.text == "gives":
                bonuses = (f"{wording.phrase(stat.text)} {_signed(wording.value(bonus))}" for stat, bonus in value)
                lines.append(Said(f"Gives: {'; '.join(bonuses)}"))
            elif key.text == "plays":
                lines.append(Said(f"Picks the first that it can: {'; '.join(map(self._preference, value.items))}"))
        return lines

    def _preference(self, node: Node) -> str:
        pairs = (f"{self.wording.phrase(key.text)} ({self.wording.value(value)})" for key, value in node)
        return "; ".join(pairs) or self.wording.phrase(node.text)


def _signed(amount: str) -> str:
    return amount if amount.startswith(("+", "-", "−")) else f"+{amount}"


def _is_short(value: str) -> bool:
    return len(value) <= _WIDEST_CELL and "\n" not in value
