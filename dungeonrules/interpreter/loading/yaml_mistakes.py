"""Explain in plain words why YAML would not parse."""

import json
import re
from collections.abc import Iterator

from dungeonrules import limits
from dungeonrules.problems import Code, Position, Problem

# These are compiled only when a file has a mistake.
_LINE = r"(?P<lead> *(?:- +)*)(?:(?P<key>[^\s#\"'{\[](?:(?!: ).)*): +)?(?P<value>.*?) *"
_NO_SPACE = r"( *(?:- +)*[^\s:#\"'{\[][^:#]*):(?=\S)(?!.*: )"
_ODD_START = r"[>|][^-+\d ]|[>|] +[^#]|\[[^\]]*\] *[^ #,\]]|[-?] |!\w+!"
_WELL_QUOTED = r"""("([^"\\]|\\["\\nt/])*"|'([^']|'')*')( +#.*)?"""
_BEFORE_ITEM = r"""(?:[\[{,]|: ) *+(?P<quoted>"[^"]*"|'[^']*')?"""  # between brackets
_INDICATOR = r"[?@%|>`#!*]|- "
_ODD_SPACE = r" *([^\S ]|\u200b)\s*[^\s#]"


def in_quotes(text: str) -> str:
    """Quote text for YAML."""
    return f"'{text.strip()}'" if '"' in text and "'" not in text else json.dumps(text.strip(), ensure_ascii=False)


def indentation_mistakes(name: str, lines: list[str]) -> list[Problem]:
    """Return a problem for the first line that is indented with a tab or another odd space."""
    doubtful = ((number, line) for number, line in enumerate(lines, 1) if not line.isprintable())
    odd = [(number, match) for number, line in doubtful if (match := re.match(_ODD_SPACE, line))]
    if not odd:
        return []
    number, match = odd[0]
    what = "a tab" if match[1] == "\t" else "a no-break space (it comes with text pasted from a page)"
    more = f", and so are {len(odd) - 1} more" if odd[1:] else ""
    at = Position(name, number, match.start(1) + 1, lines)
    return [Problem(at, Code.BAD_INDENT, f"This line is indented with {what}{more}.", "Indent with plain spaces.")]


def explain_parse_error(error: Exception, name: str, lines: list[str]) -> tuple[Problem, str | None]:
    """Return the problem behind a parser's error, and its line as it should be, if that is sure."""

    def position(line: int, column: int = 0) -> Position:
        return Position(name, line + 1, column + 1, lines)

    marks = [mark for mark in (getattr(error, "problem_mark", None), getattr(error, "context_mark", None)) if mark]
    last = max((number for number, text in enumerate(lines) if text.strip()), default=0)
    odd = next((number for number, text in enumerate(lines) if re.search(r"^%|\\U", text)), 0)  # these leave no mark
    line, column = (min(marks[0].line, last), marks[0].column) if marks else (odd, 0)
    said = f"{getattr(error, 'context', '')} {getattr(error, 'problem', '')}"
    if "depth" in said or isinstance(error, RecursionError):
        message = f"This is nested past the limit of {limits.YAML_DEPTH} levels."
        return Problem(position(line, column), Code.LIMIT, message, "Flatten it."), None
    if lines[line].startswith("```"):
        fix = "Remove this line, and its twin at the end."
        return Problem(position(line), Code.BAD_YAML, "This is a Markdown fence, not YAML.", fix), None
    opened = min(marks[-1].line, last) if marks and re.search("quoted|flow|simple key|block scalar", said) else line
    earlier = next((number for number in range(line - 1, -1, -1) if lines[number].strip()[:1] not in ("", "#")), line)
    for number in (opened, line):
        if found := _find_bad_flow_item(position(number), column if number == line else -1):
            return found
    for number, find in (
        (opened, _find_missing_space),
        (opened, _find_unquoted_text),
        (earlier, _find_missing_space),
        (line, _find_unquoted_text),
    ):
        if 0 <= number < len(lines) and len(lines[number]) < 2000 and (found := find(position(number))):
            return found
    at = position(opened, column if opened == line else marks[-1].column)
    if not marks or lines[line].startswith("%"):
        return Problem(at, Code.BAD_YAML, "This line cannot be read.", "Remove any `%` header or `\\` from it."), None
    if "flow" in said or "quoted" in said:
        return Problem(at, Code.BAD_YAML, "A bracket or quotation mark here is not closed.", "Close it."), None
    if "simple key" in said:
        fix = "Add a colon after its name; or, if it continues the line above, indent it further."
        return Problem(at, Code.BAD_YAML, "This line has no `name:` of its own.", fix), None
    if "mapping values" in said and ":" not in lines[earlier]:
        at = position(earlier, len(lines[earlier].rstrip()))
        return Problem(at, Code.BAD_YAML, "A colon seems to be missing here.", "Add one after the name."), None
    at = position(line, len(lines[line]) - len(lines[line].lstrip()))
    fix = "Lines that belong together start in the same column, either all with `- ` or all without."
    return Problem(at, Code.BAD_INDENT, "This line does not line up with those above it.", fix), None


def _find_missing_space(at: Position) -> tuple[Problem, str] | None:
    line = at.source_line
    if not (match := re.match(_NO_SPACE, line)):
        return None
    mended = f"{match[1]}: {line[match.end() :]}"
    at = at.with_column(match.end())
    return Problem(at, Code.BAD_YAML, "A colon needs a space after it.", f"Write `{mended.strip()}`."), mended


def _find_bad_flow_item(at: Position, column: int) -> tuple[Problem, str] | None:
    """Find an item between brackets in which the parser stopped, at `column`, or whose `#` hid the closing bracket."""
    line = at.source_line
    parts = re.fullmatch(_LINE, line) if len(line) < 2000 else None
    if not parts or not (parts["value"].startswith(("[", "{")) or line.rstrip().endswith((",", "]", "}"))):
        return None
    for start, text in _flow_items(line):
        inner = re.search(r"[\[{]", text)
        if (text.startswith("#") or " #" in text) and not re.search("#( |$)", text):
            cause = "Inside brackets, `#` starts a comment that hides the rest of the line."
        elif not start <= column <= start + len(text) or "#" in text:
            continue
        elif re.match(_INDICATOR, text):
            cause = f"Text cannot start with `{text[0]}`."
        elif inner:
            cause = f"Inside brackets, text cannot have `{inner[0]}`."
        else:
            continue
        mended = line[:start] + in_quotes(text) + line[start + len(text) :]
        at = at.with_column(start + 1)
        return Problem(at, Code.NEEDS_QUOTES, cause, f"Put it in quotes: {in_quotes(text)}"), mended
    return None


def _flow_items(line: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each unquoted item between brackets, as its writer meant it."""
    line, end = "," + line, 0  # the comma is for a line that continues a list
    for before in re.finditer(_BEFORE_ITEM, line):
        start = before.end()
        if before.start() < end or before["quoted"] or line.startswith(("[", "{"), start):
            continue
        rest = line[start:]
        length = _item_length(rest, r"[()\[\]{},]|: ") or _item_length(rest, r"[\[\]{},]|: ")  # a `(` may be mere text
        if length and not rest.startswith(": ", length):
            end = start + length
            yield start - 1, rest[:length].rstrip()


def _item_length(item: str, signs: str) -> int:
    """Return the offset of the first of the signs outside the item's own brackets; or 0, if those do not pair up."""
    awaited: list[str] = []
    for sign in re.finditer(signs, item):
        if sign[0] in "([{":
            awaited.append(")]}"["([{".index(sign[0])])
        elif not awaited:
            if sign[0] != ")" and not (sign[0] == ": " and re.match(_INDICATOR, item)):
                return sign.start()
        elif sign[0] in ")]}" and sign[0] != awaited.pop():
            break
    return 0


def _find_unquoted_text(at: Position) -> tuple[Problem, str] | None:
    line = at.source_line
    parts = re.fullmatch(_LINE, line)
    if not parts or line.startswith("%"):
        return None
    key, value = parts["key"] or "", parts["value"]
    if not key and value.endswith(":"):
        key, value = value[:-1], ""
    if key[:1] in tuple(">|*&!%@`"):
        start, end, cause = parts.end("lead"), parts.end("lead") + len(key), f"A name cannot start with `{key[0]}`."
    else:
        start, end = parts.span("value")
        bare = value.partition(" #")[0].rstrip()
        if value[:1] in tuple("\"'") and not re.fullmatch(_WELL_QUOTED, value):
            cause = "Text that starts with a quotation mark must end with it, and hold no other, nor a `\\`."
        elif value[:1] in tuple("*&%@`,") or re.match(_ODD_START, value):
            cause = f"Text cannot start with `{value[0]}`."
        elif value[:1] == "{" and re.fullmatch(r"\{[^:{]*\}.+", bare):
            cause = "Text cannot start with `{`; to fill in a name, write `$name`."
        elif key and value[:1] not in tuple("\"'{[") and (": " in bare or bare.endswith(":")):
            cause = "This text has a colon in it, which is read as the start of another value."
        else:
            return None
    mended = line[:start] + in_quotes(line[start:end]) + line[end:]
    at = at.with_column(start + 1)
    return Problem(at, Code.NEEDS_QUOTES, cause, f"Put it in quotes: {mended.strip()}"), mended
