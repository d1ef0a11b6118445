"""Which keys an action may ask for."""

import re
import unicodedata

from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, Problem

KEY = "[a-pr-z0-9]"
_LOOKALIKES = dict(zip("аеорсухіјѕοικν", "aeopcyxijsoikv", strict=True))  # Cyrillic, then Greek


def key_problems(node: YamlNode) -> list[Problem]:
    key = node.text
    if node.shape != "text" or re.fullmatch(KEY, key):
        return []
    message = f"`{key}` cannot be an action's key."
    fix = "Use one small letter other than `q`, or a digit; the rest belong to the console."
    if len(key) == 1 and not key.isascii():
        name = unicodedata.name(key, "an unknown character").lower()
        message = f"`{key}` is {name}, and an action's key must be a plain Latin letter or a digit."
        latin = _LOOKALIKES.get(key.lower()) or unicodedata.normalize("NFKD", key.lower())[0]
        fix = f"Type `{latin}` on a Latin layout." if re.fullmatch(KEY, latin) else "Use `a` to `z`, other than `q`."
    return [Problem(node.at, Code.WRONG_SHAPE, message, fix)]
