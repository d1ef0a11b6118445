"""Making one tree of a pack's files and its variants."""

from dataclasses import replace

from dungeonrules.interpreter.loading.reader import duplicate
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Problem

_WHOLE = ("format", "variant", "start", "ends")  # sections that are one value, not a set of names
_BY_NAME = ("game", "settings", "formulas", "rules", "bots", "examples")  # a variant replaces each name's value whole


def as_named(section: YamlNode) -> YamlNode:
    """`pools: [combat, time]` declares two entries."""
    if section.shape != "list":
        return section
    return YamlNode(
        "mapping", section.at, pairs={item.text: (item, YamlNode("empty", item.at)) for item in section.items}
    )


def add_file(pack: YamlNode, document: YamlNode) -> list[Problem]:
    """Sections merge across files; a name may be in only one."""
    problems = []
    for name, (key, value) in document.pairs.items():
        section = value if name in _WHOLE else as_named(value)
        if not pack[name] or name == "format":
            pack.pairs[name] = key, replace(section, pairs=dict(section.pairs))
        elif name in _WHOLE:
            problems.append(duplicate(key, pack.pairs[name][0]))
        else:
            for word, pair in section.pairs.items():
                if pack[name].pairs.setdefault(word, pair) is not pair:
                    problems.append(duplicate(pair[0], pack[name].pairs[word][0]))
    return problems


def add_variant(pack: YamlNode, document: YamlNode) -> None:
    """A variant's entry changes the keys that it names, and leaves the rest."""
    for name, (key, value) in document.pairs.items():
        depth = 0 if name in _WHOLE else 1 if name in _BY_NAME else 3 if name == "kinds" else 2
        pack.pairs[name] = key, _overlay(pack[name], as_named(value) if depth else value, depth)


def _overlay(base: YamlNode, change: YamlNode, depth: int) -> YamlNode:
    if depth and not change:
        return base or change
    if depth == 0 or base.shape != "mapping" or change.shape != "mapping":
        return change
    changed = {word: (key, _overlay(base[word], value, depth - 1)) for word, (key, value) in change.pairs.items()}
    return replace(base, pairs=base.pairs | changed)
