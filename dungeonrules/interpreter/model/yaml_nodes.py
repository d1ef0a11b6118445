"""YAML as it was typed: raw text, with positions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field
from typing import Literal

from dungeonrules.interpreter.model import record
from dungeonrules.problems import NOWHERE, Position

_MAX_SCANNED = 600  # characters into a quoted or folded text that are worth counting


@record
class YamlNode:
    """A YAML value. Read as a shape that it does not have, it is empty: the schema has reported that already.

    A node is `broken` if a mistake in it has been reported, so that later stages pass over it.
    """

    shape: Literal["text", "list", "mapping", "empty", "broken"]
    at: Position
    text: str = ""
    items: list[YamlNode] = field(default_factory=list)
    pairs: dict[str, tuple[YamlNode, YamlNode]] = field(default_factory=dict)  # a key's text: the key, and its value
    quoted: bool = False

    @staticmethod
    def from_text(text: str, origin: str) -> YamlNode:
        """Make a node of text from outside any file, such as the command line."""
        return YamlNode("text", Position(origin, 1, 1, text.splitlines()), text)

    @staticmethod
    def from_pair(key: str, value: YamlNode) -> YamlNode:
        """Make the mapping `key: value`, for a short form that leaves the key out."""
        return YamlNode("mapping", value.at, pairs={key: (YamlNode("text", value.at, key), value)})

    def __getitem__(self, key: str) -> YamlNode:
        return self.pairs[key][1] if key in self.pairs else ABSENT

    def __contains__(self, key: str) -> bool:
        return key in self.pairs

    def __iter__(self) -> Iterator[tuple[YamlNode, YamlNode]]:
        return iter(self.pairs.values())

    def __bool__(self) -> bool:
        return self.shape != "empty"

    @property
    def is_true(self) -> bool:
        return self.text.lower() in ("true", "yes")

    def with_pairs(self, pairs: dict[str, tuple[YamlNode, YamlNode]]) -> YamlNode:
        """Return a copy that holds a copy of these pairs. Parsed files are cached, and so must not be changed."""
        return YamlNode(self.shape, self.at, self.text, self.items, dict(pairs), self.quoted)

    def as_list(self) -> list[YamlNode]:
        """Return a list's items. One value alone counts as a list of one."""
        if self.shape == "list":
            return self.items
        return [self] if self else []

    def walk(self) -> Iterator[YamlNode]:
        """Yield this node and all below it, keys included."""
        yield self
        for child in [*self.items, *(part for pair in self for part in pair)]:
            yield from child.walk()

    def at_offset(self, offset: int) -> Position:
        """Return where a character of the text is in the file, allowing for quotes and folded lines."""
        start = self.at
        if start.source_line.startswith(self.text[: offset + 1], start.column - 1):
            return start.with_column(start.column + offset)
        before = self.text[:offset]
        if start.rest_of_line.startswith("|"):  # its lines are kept, less their indent
            line, own = start.line + 1 + before.count("\n"), before.rpartition("\n")[2]
            text = own + self.text[offset:].partition("\n")[0]
            indent = len(Position("", line, 1, start.lines).source_line.rstrip()) - len(text.rstrip())
            return Position(start.file, line, max(indent, 0) + len(own) + 1, start.lines)
        if offset > _MAX_SCANNED:
            return start
        folded = start.rest_of_line.startswith(">")
        line, column = (start.line + 1, 0) if folded else (start.line, start.column - 1 + self.quoted)
        for character in "".join(self.text[: offset + 1].split()):
            while line <= len(start.lines) and not (found := start.lines[line - 1].find(character, column) + 1):
                line, column = line + 1, 0
                if line > start.line + _MAX_SCANNED // 10:
                    return start
            if line > len(start.lines):
                return start
            column = found
        return Position(start.file, line, max(column, 1), start.lines)


ABSENT = YamlNode("empty", NOWHERE)
