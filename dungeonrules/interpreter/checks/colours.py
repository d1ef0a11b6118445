"""Warn of a `colour` that is not the name or code of one."""

from collections.abc import Iterator

from dungeonrules import colours
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, Problem, suggest

_MAX_REPORTED = 50  # looking for the nearest name is slow


def check(pack: Pack) -> Iterator[Problem]:
    unknown = [node for node in _fixed_colours(pack.source) if not colours.terminal_colour(node.text)]
    for node in unknown[:_MAX_REPORTED]:
        usual = 'Write a name such as `orange` or `light blue`, or a code such as `"#ff8800"`.'
        fix = suggest(node.text, filter(str.isalpha, colours.NAMED), usual)
        yield Problem(node.at, Code.UNKNOWN_COLOUR, f"There is no colour `{node.text[:40]}`.", fix, "warning")


def _fixed_colours(source: YamlNode) -> Iterator[YamlNode]:
    """Yield each `colour` that is plain text, except in a kind that has its own stat or field of that name."""
    for name, kind in source["kinds"]:
        if "colour" in kind["stats"] or "colour" in kind["fields"]:
            continue
        for entry in (kind["every"], *(entry for _, entry in source[name.text])):
            node = entry["colour"]
            if node.shape == "text" and node.text.strip() and "$" not in node.text:
                yield node
