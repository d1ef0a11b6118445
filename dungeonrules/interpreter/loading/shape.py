"""Checking nodes against a JSON Schema, in plain words."""

import re
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from referencing import Registry

from dungeonrules.interpreter.loading.schema import PACK, PAGE_KEYS, Schema
from dungeonrules.interpreter.loading.yaml_mistakes import in_quotes
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, Problem, closest_match, suggest


def _without_steps(schema: Any) -> Any:
    """Each verb checks its own line, with better messages than a schema can give."""
    if isinstance(schema, list):
        return [_without_steps(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return "$ref" in schema or {key: _without_steps(value) for key, value in schema.items() if key != "description"}


def validator(schema: Schema) -> Draft202012Validator:
    return Draft202012Validator(_without_steps(schema), registry=Registry())  # an empty registry fetches nothing


_FILE = validator(PACK)
_MOST_UNKNOWN = 50  # keys to report in one place
_SYNONYMS = {"dice": "roll", "die": "roll", "results": "rows", "description": "about", "weight": "found", "if": "when"}
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_FOUND = {"text": "one value", "list": "a list", "mapping": "`name: value` lines", "empty": "nothing"}


def check_file(document: YamlNode) -> list[Problem]:
    """Also marks or renames what is wrong, so that no later stage reports it again."""
    problems = []
    for key, menu in document["actions"]:
        if "do" in menu and "do" not in menu["do"]:
            fix = "Actions go inside a menu: indent this under a line such as `main:`."
            problems.append(Problem(key.at, Code.WRONG_SHAPE, f"`{key.text}` is an action with no menu.", fix))
            _set_aside(menu)
    return problems + [
        problem for error in list(_FILE.iter_errors(plain(document))) for problem in _explain(error, document)
    ]


def plain(node: YamlNode) -> Any:
    if node.shape == "mapping":
        return {key.text: plain(value) for key, value in node}
    if node.shape == "list":
        return [plain(item) for item in node.items]
    if node.shape != "text":
        return None
    if _WHOLE_NUMBER.fullmatch(node.text):
        return int(node.text)
    return _FLAGS.get(node.text.lower(), node.text)


def _explain(error: ValidationError, document: YamlNode) -> Iterator[Problem]:
    node, name = document, "The file"
    for part in error.absolute_path:
        if isinstance(part, int):
            node, name = node.items[part] if part < len(node.items) else YamlNode("broken", node.at), "This item"
        else:
            node, name = node.pairs[part][1] if part in node else YamlNode("broken", node.at), f"`{part}`"
    schema: Any = error.schema
    if node.shape == "broken":
        return
    if error.validator == "additionalProperties" and (problem := _stray_rows(node, list(error.absolute_path))):
        yield problem
    elif error.validator == "additionalProperties":
        yield from unknown_keys(node, list(schema["properties"]), name)
        return
    elif error.validator == "enum":
        words = [str(word).lower() for word in schema["enum"]]
        yield Problem(node.at, Code.WRONG_SHAPE, f"{name} cannot be `{node.text or '…'}`.", suggest(node.text, words))
    elif len(error.absolute_path) == 2 and error.absolute_path[0] == "pages" and "pages" not in document["kinds"]:
        yield _wrong_shape(node, name, schema | {"properties": PAGE_KEYS})
    else:
        yield _wrong_shape(node, name, schema)
    _set_aside(node)


def _set_aside(node: YamlNode) -> None:
    """Its words are kept, so that the names that it was meant to declare stay out of later messages."""
    node.shape, node.text, node.items, node.pairs = "broken", " ".join(part.text for part in node.walk()), [], {}


def _stray_rows(node: YamlNode, path: list[str | int]) -> Problem | None:
    """Rows with no `rows:` above them."""
    stray = [key for key, _ in node if re.match(r"[-+<\d]", key.text)]
    if path[:1] == ["tables"] and stray:
        fix = "Indent the rows under a line `rows:`, beside `roll:`."
        return Problem(stray[0].at, Code.WRONG_SHAPE, "This row is not under `rows:`.", fix)
    return None


def unknown_keys(node: YamlNode, known: list[str], owner: str, allowed: str = "$^") -> Iterator[Problem]:
    """Reports each key that is not known, and reads it as the one that was surely meant."""
    unknown = [(key, value) for key, value in node if key.text not in known and not re.search(allowed, key.text)]
    for key, value in unknown[:_MOST_UNKNOWN]:
        guess = closest_match(_SYNONYMS.get(key.text, key.text), [name for name in known if name not in node])
        renamed = {(guess if word == key.text else word): pair for word, pair in node.pairs.items()}
        node.pairs = {word: pair for word, pair in renamed.items() if word is not None}
        if not value and ":" not in key.text and not guess and "{" in key.at.source_line:
            fix = "Inside `{ }` a comma ends a value. Put the whole value in quotes, or on a line of its own."
            yield Problem(key.at, Code.NEEDS_QUOTES, f"`{key.text}` was cut off from the words before it.", fix)
        elif not value and ":" in key.text:
            yield _no_space(key)
        else:
            fix = f"Did you mean `{guess}`?" if guess else suggest("", known)
            yield Problem(key.at, Code.UNKNOWN_KEY, f"{owner} has no such key as `{key.text}`.", fix, unknown=key.text)


def _no_space(node: YamlNode) -> Problem:
    mended = node.at.source_line[node.at.column - 1 :].partition(", ")[0].rstrip("} ").replace(":", ": ", 1)
    return Problem(
        node.at_offset(node.text.index(":")),
        Code.BAD_YAML,
        "A colon needs a plain space after it.",
        f"Write `{mended}`.",
    )


def _wrong_shape(node: YamlNode, name: str, schema: Schema) -> Problem:
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    if "object" in types and re.match(r"[^:]+:[^ ]", node.text):
        return _no_space(node)
    line = node.at.source_line[node.at.column - 1 :]
    if "string" in types and "object" not in types and node.shape in ("mapping", "list") and name == "This item":
        return Problem(
            node.at, Code.NEEDS_QUOTES, "This is read as a structure.", f"Put it in quotes: {in_quotes(line)}"
        )
    if "string" in types:
        wanted, fix = "one value", "Write it after the colon; put text in quotes if it has `[`, `{` or `: ` in it."
    elif "object" in types:
        keys = ", ".join(f"`{key}:`" for key in list(schema.get("properties", ()))[:3])
        wanted, fix = (
            "`name: value` lines",
            f"Indent them under it, with no `- ` before them{f': {keys} and so on' if keys else ''}.",
        )
    elif "array" in types:
        wanted, fix = "a list", "Write each item on a line that starts with `- `."
    else:
        wanted, fix = "a whole number", "Write one, such as `1`."
    found = f"`{node.text[:40]}`" if node.shape == "text" else _FOUND[node.shape]
    return Problem(node.at, Code.WRONG_SHAPE, f"{name} needs {wanted}, but has {found}.", fix)
