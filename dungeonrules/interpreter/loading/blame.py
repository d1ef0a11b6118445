"""Telling a misspelt definition from a misspelt use."""

import os
import re
from collections import defaultdict
from dataclasses import replace

from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, Position, Problem


def blame_definitions(problems: list[Problem], pack: YamlNode) -> list[Problem]:
    """If a pack says `health` twenty times and `helth` once, the mistake is the once, though that is its definition."""
    groups: dict[tuple[str, str], set[Problem]] = defaultdict(set)
    for problem in problems:
        if problem.unknown and (match := re.fullmatch(r"Did you mean `(\w+)`\?", problem.fix)):
            groups[problem.unknown, match[1]].add(problem)
    if not groups:
        return problems
    written = _places_of({guess for _, guess in groups}, pack)
    for (word, guess), group in groups.items():
        if len(written[guess]) != 1:
            continue
        (defined,), uses = written[guess], sorted({problem.at for problem in group})
        if len(uses) == 1:
            instead = [replace(each, fix=f"Did you mean `{guess}`, from {_near(defined, each.at)}?") for each in group]
        else:
            first = _near(uses[0], defined)
            message = f"This is named `{guess}`, but {len(uses)} places ask for `{word}`; the first is at {first}."
            instead = [Problem(defined, Code.UNKNOWN_NAME, message, f"Did you mean `{word}`?")]
        problems = [problem for problem in problems if problem.unknown != word] + instead
    return problems


def _places_of(words: set[str], pack: YamlNode) -> dict[str, set[Position]]:
    places: dict[str, set[Position]] = defaultdict(set)
    for node in pack.walk():
        for match in re.finditer(r"\w+", node.text):
            if match[0] in words and len(places[match[0]]) < 2:
                places[match[0]].add(node.at_offset(match.start()))
    return places


def _near(at: Position, origin: Position) -> str:
    return f"line {at.line}" if at.file == origin.file else f"{os.path.basename(at.file)}:{at.line}"
