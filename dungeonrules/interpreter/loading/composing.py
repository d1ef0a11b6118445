"""A YAML parser's events, put together as trees.

The parsers' own composers will not do: the one in C ignores the depth and can crash, and the one in Python is slow.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import yaml
from ruamel import yaml as ruamel
from ruamel.yaml.composer import ComposerError

from dungeonrules import limits

# The two parsers' events have the same attributes, but classes of their own.
_ALIAS = (yaml.AliasEvent, ruamel.AliasEvent)
_SCALAR = (yaml.ScalarEvent, ruamel.ScalarEvent)
_DOCUMENT_START = (yaml.DocumentStartEvent, ruamel.DocumentStartEvent)
_MAPPING_START = (yaml.MappingStartEvent, ruamel.MappingStartEvent)
_COLLECTION_END = (yaml.CollectionEndEvent, ruamel.CollectionEndEvent)


@dataclass(eq=False, slots=True)
class Raw:
    """A value as the parser saw it. An alias is the very same `Raw` as its anchor, so one may hold itself."""

    shape: Literal["text", "list", "mapping"]
    event: Any  # that started it, with its marks, style and anchor
    tag: str | None
    value: Any  # its text; or the `Raw`s in it, where a mapping's keys and values take turns


def compose(events: Iterator[Any]) -> list[Raw]:
    """A tree for each document. Raises the parser's `YAMLError`, or ruamel's."""
    return [_raw(next(events), events, {}, 1) for event in events if isinstance(event, _DOCUMENT_START)]


def _raw(event: Any, events: Iterator[Any], anchors: dict[str, Raw], depth: int) -> Raw:
    if isinstance(event, _ALIAS):
        if event.anchor not in anchors:
            raise ComposerError(None, None, f"found undefined alias {event.anchor!r}", event.start_mark)
        return anchors[event.anchor]
    if depth > limits.YAML_DEPTH:
        raise ComposerError(None, None, "maximum depth exceeded", event.start_mark)
    if isinstance(event, _SCALAR):
        raw = Raw("text", event, event.tag, event.value)
    else:
        raw = Raw("mapping" if isinstance(event, _MAPPING_START) else "list", event, event.tag, [])
    if event.anchor is not None:
        anchors[event.anchor] = raw
    if raw.shape != "text":
        while not isinstance(inner := next(events), _COLLECTION_END):
            raw.value.append(_raw(inner, events, anchors, depth + 1))
    return raw
