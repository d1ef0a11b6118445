"""Change one value in a YAML file and no other byte, for `tune --write`."""

import codecs
import re
from collections.abc import Iterator

from dungeonrules.interpreter.loading import reader
from dungeonrules.interpreter.loading.loader import as_mapping
from dungeonrules.interpreter.loading.settings import node_at
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Position

KeyPath = tuple[str | int, ...]
_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}
_LINE_END = re.compile(r"\r\n?|\n")
_SHARED = "It is shared through a YAML anchor (`&` and `*`), so other things would change with it."
_AWKWARD = "It is laid out in a way that I cannot edit safely."


class UnsafeEdit(Exception):
    """The value cannot be changed safely. The one argument is a sentence that says why."""


def replace_value(data: bytes, path: tuple[str, ...], value: str) -> bytes:
    """Return a file's bytes with the value at a path changed.

    The file must have the entry or setting that the path's first two keys name. Any others are added if need be.
    """
    mark, encoding = next(pair for pair in _ENCODINGS.items() if data.startswith(pair[0]))
    text = data[len(mark) :].decode(encoding)
    before = documents = _documents(text)
    having = [number for number, document in enumerate(before) if path[1] in as_mapping(document[path[0]])]
    if not having:
        raise UnsafeEdit(_AWKWARD)
    number = having[-1]
    section = before[number][path[0]]
    if section.shape == "list":
        text = _list_to_mapping(text, section)
        documents = _documents(text)
    if len(documents) != len(before) or path[1] not in documents[number][path[0]]:
        raise UnsafeEdit(_AWKWARD)
    text = _set_value(text, documents[number], path, value)
    after = _documents(text)
    if len(after) != len(before) or node_at(after[number], path).text != value:
        raise UnsafeEdit(_AWKWARD)
    expected = [values_of(document) for document in before]
    expected[number] = {keys: old for keys, old in expected[number].items() if keys[0] != path[0] or section.pairs}
    expected[number][path] = value
    if [values_of(document) for document in after] != expected:
        raise UnsafeEdit(_SHARED)
    return mark + text.encode(encoding)


def _documents(text: str) -> list[YamlNode]:
    return reader.read(text.encode(), "").documents


def _list_to_mapping(text: str, names: YamlNode) -> str:
    """Rewrite `people: [hero]`, which has no room for a value, as `people: {hero: {}}`."""
    starts = [_offset(text, item.at) for item in names.items]
    ends = [start + len(item.text) + 2 * item.quoted for start, item in zip(starts, names.items, strict=True)]
    opening = _offset(text, names.at)
    if text[opening] == "[":
        closing = text.find("]", ends[-1])
        changes = [(opening, 1, "{"), *((end, 0, ": {}") for end in ends), (closing, 1, "}")]
    else:
        changes = [*((text.rfind("-", 0, start), 1, " ") for start in starts), *((end, 0, ":") for end in ends)]
    for at, length, new in sorted(changes, reverse=True):
        text = text[:at] + new + text[at + length :]
    return text


def values_of(node: YamlNode) -> dict[KeyPath, str]:
    """Return every text below a node, by the keys that lead to it."""

    def walk(node: YamlNode, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
        if node.text:
            yield path, node.text
        for index, item in enumerate(node.items):
            yield from walk(item, (*path, index))
        for key, value in node:
            yield from walk(value, (*path, key.text))

    return dict(walk(node, ()))


def _set_value(text: str, document: YamlNode, path: tuple[str, ...], value: str) -> str:
    key, node = document.pairs[path[0]]
    for depth, word in enumerate(path[1:], 1):
        # An anchor comes before its alias, so a key that stands above its owner's was brought in by `<<`.
        if word not in node or node.pairs[word][0].at < key.at:
            if depth == 1:
                raise UnsafeEdit(_SHARED)
            return _insert_value(text, key, node, path[depth:], value)
        key, node = node.pairs[word]
        if node.at < key.at:
            raise UnsafeEdit(_SHARED)
    start = _offset(text, node.at)
    written = re.compile(rf"(?:[&!]\S* +)*[\"']?({re.escape(node.text)})").match(text, start)
    if not written or not node.text:
        raise UnsafeEdit(_AWKWARD)
    return text[: written.start(1)] + value + text[written.end(1) :]


def _insert_value(text: str, key: YamlNode, mapping: YamlNode, words: tuple[str, ...], value: str) -> str:
    """Return the text with the value inserted as the mapping's first key."""
    pair = ": {".join(words) + f": {value}" + "}" * (len(words) - 1)
    if brace := re.compile(r"(?:[&!]\S*\s+)*\{ *").match(text, _offset(text, mapping.at)):
        comma = ", " if mapping.pairs else ""
        return text[: brace.end()] + pair + comma + text[brace.end() :]
    below = [line for line in key.at.lines[key.at.line :] if line.strip() and not line.lstrip().startswith("#")]
    indent = len(below[0]) - len(below[0].lstrip()) if mapping and below else key.at.column + 1
    end = _LINE_END.search(text, _offset(text, key.at))
    at = end.start() if end else len(text)
    any_end = end or _LINE_END.search(text)
    newline = any_end[0] if any_end else "\n"
    return text[:at] + newline + " " * indent + pair + text[at:]


def _offset(text: str, at: Position) -> int:
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    return starts[at.line - 1] + at.column - 1
