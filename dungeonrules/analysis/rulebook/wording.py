"""A pack's expressions, text and steps, put into the words of a rulebook."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Pack
from dungeonrules.language.parser import parse_text
from dungeonrules.language.things import capital, title
from dungeonrules.language.tokens import NAME
from dungeonrules.language.verbs import VERBS

_PART = re.compile(
    rf"""(?P<text>"[^"]*"|'[^']*'|“[^”]*”)|(?<!\w)(?P<name>{NAME}(?:\.{NAME})*)(?P<open>[(\[]?)|[<>!=]=|[*\]]"""
)
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "*": "×"}
_GRAMMAR = {
    r"\bnot you has it\b": "you do not have it",
    r"\bnot you has\b": "you have no",
    r"\byou has\b": "you have",
    r"\byou is\b": "you are",
    r"\bany \((your [\w ]+)\)": r"one of \1 at random",
    r"(?<=\d) any \(([\w ]+)\)": r" of the \1 at random",
    r"\bany \(([\w ]+)\)": r"one of the \1 at random",
    r"s’s\b": "s’",
}
_SHORT_SETTING = 20  # a longer one goes by its name

# A verb that is not here reads well enough as it stands, such as "gain 2 gold".
_PHRASES = {
    "let": "let {}",
    "spawn": "bring in {}",
    "turn": "{} takes a turn",
    "build": "lay out the map: {}",
    "say": "“{}”",
    "ask": "“{}”",
    "stop": "“{}” Go no further",
    "win": "“{}” You win",
    "fail": "“{}” You lose",
    "tie": "“{}” The game ends in a draw",
    "for": "for every {}",
    "repeat": "do this {} times",
    "else": "otherwise, {}",
}


class Said(NamedTuple):
    """One line of an outline."""

    text: str
    depth: int = 0


class Wording:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        shared = Counter(table.title for table in pack.tables.values())
        self.table_titles = {
            name: table.title if shared[table.title] == 1 else title(name) for name, table in pack.tables.items()
        }

    def value(self, node: Node, fill_in: bool = True) -> str:
        if node.shape == "list":
            return ", ".join(self.value(item, fill_in) for item in node.items) or "none"
        return self.phrase(node.text, fill_in)

    def phrase(self, source: str, fill_in: bool = True) -> str:
        """`foe.max_hp * bonus` is "foe's max hp × 2", if `bonus` is a setting."""

        def part(match: re.Match[str]) -> str:
            if match["text"]:
                return f"‘{self.text(Node.typed(match[0][1:-1], 'text'))}’"
            if not match["name"]:
                return _SIGNS.get(match[0], match[0])
            first, *members = match["name"].split(".")
            is_tested = re.match(r" ?[<>=!]+ ?\d", match.string[match.end() :])  # "if 0 > 0" would say nothing
            setting = self.pack.source["settings"][first].text if fill_in and not (match["open"] or is_tested) else ""
            if 0 < len(setting) <= _SHORT_SETTING and not members and setting.lower() not in ("true", "false"):
                words = self.phrase(setting, fill_in=False)
                return f"({words})" if " " in setting and match[0] != source else words
            words = "’s ".join([{"me": "you", "this": "this one"}.get(first, first), *members])
            words = {"true": "yes", "false": "no"}.get(words, words).replace("_", " ")
            words += {"(": " (", "[": "’s [", "": ""}[match["open"]]
            return re.sub("^it’s", "its", re.sub("^you’s", "your", words))

        words = _PART.sub(part, " ".join(source.split()))
        for pattern, better in _GRAMMAR.items():
            words = re.sub(pattern, better, words)
        return words

    def text(self, node: Node) -> str:
        """What is filled in during play stands in square brackets."""

        def blank(source: str) -> str:
            words = "your name" if source == "me" else self.phrase(source)
            return words if source in self.pack.settings and words[:1].isdecimal() else f"[{words}]"

        parts = parse_text(node).parts
        return "".join(part if isinstance(part, str) else blank(part.source) for part in parts)

    def steps(self, node: Node, depth: int = 0) -> list[Said]:
        """Plain steps share a line. One with steps under it starts a line, and shares it if they are all plain."""
        if node.shape == "text" and node.text not in VERBS:  # a rule's name alone
            return [Said(f"→ {_sentence(self.phrase(node.text))}", depth)]
        lines: list[Said] = []
        open_line = False
        for key, value in _pairs(node):
            words, body = self._step(key, value, depth + 1)
            if body is None and open_line:
                lines[-1] = Said(f"{lines[-1].text} {_sentence(words)}", depth)
            elif body is None:
                lines.append(Said(_sentence(words), depth))
            else:
                lines += headed(capital(words), body, depth)
            open_line = body is None
        return lines

    def _step(self, key: Node, value: Node, depth: int) -> tuple[str, list[Said] | None]:
        name, _, head = key.text.partition(" ")
        subject, _, last = key.text.rpartition(" ")
        if subject and value.shape == "text" and any(last == verb.for_others for verb in VERBS.values()):
            return f"{self.phrase(subject)} {last} {self.phrase(value.text)}", None
        if name == "when":
            return f"only if {self.value(value)}", None
        if name == "do":
            return f"→ {capital(self.value(value))}", None
        if name == "set" and (change := re.fullmatch(r"(\S+) = \1 ([-+]) ([\w.]+)", value.text)):
            stat, amount = self.phrase(change[1]), self.phrase(change[3])
            return f"add {amount} to {stat}" if change[2] == "+" else f"take {amount} from {stat}", None
        if name == "roll":
            return f"roll on {self.table_titles[value.text]}", None
        if name == "choose" and value.shape != "text":
            branches = _pairs(value)
            options = [
                headed(f"• {self.text(label)}", self.steps(steps, depth + 1), depth) for label, steps in branches
            ]
            return "choose one", [line for option in options for line in option]
        pattern = _PHRASES.get(name, f"{name} {{}}")
        if VERBS[name].takes == "steps":
            return pattern.format(self.phrase(head)).rstrip(", "), self.steps(value, depth)
        words = self.text(value) if VERBS[name].takes == "text" else self.value(value)
        return pattern.format(" ".join(words.split())).removeprefix("“” "), None


def headed(heading: str, body: list[Said], depth: int = 0) -> list[Said]:
    """`body` is one deeper than `depth`."""
    if len(body) == 1 and not body[0].text.startswith(("If ", "For ", "While ")):
        return [Said(f"{heading}: {body[0].text}", depth)]
    return [Said(f"{heading}:" if body else heading, depth), *body]


def _pairs(node: Node) -> Iterator[tuple[Node, Node]]:
    for item in node.listed():
        if item.shape == "list":
            yield from _pairs(item)
        elif item.shape == "text":
            yield item, Node("empty", item.at)
        yield from item


def _sentence(words: str) -> str:
    return capital(words) + ("" if words.endswith("”") else ".")
