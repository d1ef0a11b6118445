"""Cut an expression into tokens, one at a time as the parser asks for them."""

import re
from functools import lru_cache

from dungeonrules.interpreter.model import record
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, PackError, pack_error

KEYWORDS = frozenset({"if", "else", "and", "or", "not", "is", "has", "where", "by", "from", "to", "in", "with", "as"})
# Python's \w leaves out the combining marks that many scripts spell with.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e\u3099\u309a"
NAME = rf"[^\W\d][\w{_MARKS}]*"
_TIMES = r"[xX](?=\s*(?:\d|\(|[dD]\d))"
_FACE_TEST = r"(?i:(?<=cs|ro|rr|\dr))(?:[<>]=?|=)(?=\d)"  # of `6d10cs>=8`
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<dice>(?:\d*+[dD](?:\d++|%)|\d++[dD][fF]|[dD][fF]\b)(?!\w*_)(?:(?!{_TIMES})[^\W_]|!(?!=)[<>]?|{_FACE_TEST})*)
    | (?P<number>\d*\.\d+|\d+)
    | (?P<name>{NAME})
    | (?P<text>"[^"]*"|'[^']*'|“[^”]*”)
    | (?P<operator>[<>=!]=|[-+*/()\[\],.<>=−–×÷≤≥≠])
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
    "^": "For a power, multiply: `a * a`.",
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`.",
    '"': "Close the quotation marks.",
    "'": "Close the quotation marks.",
}


@record
class Token:
    """A word or sign of an expression, with its offsets in the text."""

    kind: str  # dice, number, name, text, operator (keywords too), stray or end
    text: str
    start: int
    end: int


@lru_cache(maxsize=4096)  # a pack says the same things again and again
def token_at(phrase: str, position: int, after_value: bool) -> Token:
    """Return the token that starts at or after a position. After a value, an `x` may mean times."""
    if after_value and (times := _TIMES_SIGN.match(phrase, position)):
        return Token("operator", "*", *times.span(1))
    match = _TOKEN.match(phrase, position)
    assert match and match.lastgroup
    kind = match.lastgroup
    text = match[kind]
    return Token("operator" if text in KEYWORDS else kind, _SPELLINGS.get(text, text), *match.span(kind))


def stray_character_error(node: YamlNode, position: int) -> PackError:
    sign, at = node.text[position], node.at_offset(position)
    if sign == "%" and (fix := remainder_fix(node.text[:position], node.text[position + 1 :])):
        return pack_error(at, Code.BAD_EXPRESSION, "There is no `%` for a remainder.", fix)
    fix = _STRAY_FIXES.get(sign, "Remove it; or, if this is text, put it in quotes.")
    return pack_error(at, Code.BAD_EXPRESSION, f"`{sign}` has no meaning here.", fix)


def remainder_fix(before: str, after: str) -> str:
    """Return advice on how to write `before % after`; or nothing, if it reads more like a percentage."""
    left = re.search(r"([*/×÷]\s*)?([\w.]+|[)\]])\s*$", before[-80:])
    right = re.match(r"\s*([\w.]+\(?|\()", after)
    if not left or not right:
        return ""
    dividend, divisor = left[2], right[1]
    if divisor in KEYWORDS or (dividend.isdigit() and before.endswith(dividend) and not divisor.isdigit()):
        return ""
    plain = all(re.fullmatch(r"\w[\w.]*", side) for side in (dividend, divisor))
    return f"Write `remainder({dividend}, {divisor})`." if plain and not left[1] else "Write `remainder(a, b)`."
