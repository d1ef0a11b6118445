"""Parsed files, kept between runs: reading YAML is over half of the wait before a large game starts.

A file is looked up by its bytes, so an edit is never missed, and the folder can be deleted at any time.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from dungeonrules.language.nodes import Node
from dungeonrules.loading import reader
from dungeonrules.problems import Place

_WORTH_KEEPING = 1_500  # bytes
_MOST_FILES = 500
_READER = hashlib.sha256(Path(reader.__file__).read_bytes())  # another version might read it differently


def read(data: bytes, name: str) -> reader.File:
    """`reader.read`, remembered for files that have no problem."""
    if len(data) < _WORTH_KEEPING:
        return reader.read(data, name)
    key = _READER.copy()
    key.update(data)
    path = platformdirs.user_cache_path("dungeonrules", appauthor=False) / f"{key.hexdigest()[:32]}.json"
    with suppress(OSError, ValueError):
        size, lines, documents = json.loads(path.read_bytes())
        return reader.File([_node(document, name, lines) for document in documents], size=size)
    file = reader.read(data, name)
    if file.documents and not file.problems:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            for old in sorted(path.parent.glob("*.json"), key=os.path.getmtime)[:-_MOST_FILES]:
                old.unlink()
            path.write_text(json.dumps([file.size, file.documents[0].place.lines, list(map(_flat, file.documents))]))
    return file


def _flat(node: Node) -> list[Any]:
    pairs = [[_flat(key), _flat(value)] for key, value in node]
    return [node.shape, node.place.line, node.place.column, node.text, list(map(_flat, node.items)), pairs, node.quoted]


def _node(flat: list[Any], name: str, lines: list[str]) -> Node:
    shape, line, column, text, items, pairs, quoted = flat
    items = [_node(item, name, lines) for item in items] if items else []
    pairs = {key[3]: (_node(key, name, lines), _node(value, name, lines)) for key, value in pairs} if pairs else {}
    return Node(shape, Place(name, line, column, lines), text, items, pairs, quoted)
