"""A phrase, cut into words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from dungeonrules.language.nodes import Node
from dungeonrules.problems import Fault, mistake

KEYWORDS = frozenset({"if", "else", "and", "or", "not", "is", "has", "where", "by", "from", "to", "in", "with", "as"})
# Python's \w leaves out the combining marks that many scripts spell with.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e\u3099\u309a"
NAME = rf"[^\W\d][\w{_MARKS}]*"
_TIMES = r"[xX](?=\s*(?:\d|\(|[dD]\d))"
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<dice>(?:\d*+[dD](?:\d++|%)|\d++[dD][fF]|[dD][fF]\b)(?!\w*_)(?:(?!{_TIMES})[^\W_]|!(?!=)[<>]?)*)
    | (?P<number>\d*\.\d+|\d+)
    | (?P<name>{NAME})
    | (?P<text>"[^"]*"|'[^']*'|“[^”]*”)
    | (?P<sign>[<>=!]=|[-+*/()\[\],.<>=−–×÷≤≥≠])
    | (?P<stray>\S)
    | (?P<end>\Z)
    )""",
    re.VERBOSE,
)
_SPELLINGS = {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "==": "="}
_TIMES_SIGN = re.compile(rf"\s*({_TIMES})")
_STRAY_FIXES = {
    "$": "`$` is only for text: write the name alone.",
    "%": "Write a chance as a roll, such as `d100 <= 25`.",
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`.",
    '"': "Close the quotation marks.",
    "'": "Close the quotation marks.",
}


@dataclass(slots=True)
class Token:
    kind: str  # dice, number, name, text, sign (keywords too) or end
    text: str
    start: int
    end: int


def tokens(node: Node, position: int = 0) -> Iterator[Token]:
    after_value, may_multiply = False, "x" in node.text.lower()
    while True:
        if may_multiply and after_value and (times := _TIMES_SIGN.match(node.text, position)):
            token = Token("sign", "*", *times.span(1))
        else:
            match = _TOKEN.match(node.text, position)
            assert match and match.lastgroup
            kind = match.lastgroup
            text = match[kind]
            if kind == "stray":
                fix = _STRAY_FIXES.get(text, "Remove it; or, if this is text, put it in quotes.")
                raise mistake(
                    node.at_offset(match.start(kind)), Fault.BAD_EXPRESSION, f"`{text}` has no meaning here.", fix
                )
            token = Token("sign" if text in KEYWORDS else kind, _SPELLINGS.get(text, text), *match.span(kind))
        yield token
        position = token.end
        after_value = token.kind in ("dice", "number", "name") or token.text == ")"
