"""Checking an entry against the schema that its kind declares."""

from dataclasses import replace
from functools import lru_cache

from jsonschema import Draft202012Validator

from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.loading.schema import ENTRY_KEYS, HOOK
from dungeonrules.interpreter.loading.shape import unknown_keys, validator
from dungeonrules.interpreter.model.things import Kind
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, closest_match


def checked_entry(names: SymbolTable, kind: Kind, key: YamlNode, node: YamlNode) -> YamlNode:
    """A copy of the entry, with only keys that are known."""
    known = [*kind.stats, *kind.fields, *ENTRY_KEYS]
    if _validator(*known).is_valid(dict.fromkeys(node.pairs)):
        return node
    names.spend(len(node.pairs) * len(known))
    entry = replace(node, pairs=dict(node.pairs))
    for word, (hook, _) in node.pairs.items():
        first, _, rest = word.partition(" ")
        if rest and (guess := closest_match(first, ("before", "after"))) and guess != first:
            names.report(
                hook.at,
                Code.UNKNOWN_KEY,
                f"`{key.text}` has no such key as `{word}`.",
                f"Did you mean `{guess} {rest}`?",
            )
            del entry.pairs[word]
    names.problems += unknown_keys(entry, known, f"`{key.text}`", HOOK)
    return entry


@lru_cache(maxsize=8)
def _validator(*keys: str) -> Draft202012Validator:
    return validator(
        {"properties": dict.fromkeys(keys, True), "patternProperties": {HOOK: True}, "additionalProperties": False}
    )
