"""Rewrites what is derived from the code: the schema, and the tables of verbs and functions in the reference."""

import re
from pathlib import Path

from dungeonrules.interpreter.language.functions import FUNCTIONS
from dungeonrules.interpreter.language.verbs import VERBS
from dungeonrules.tools import editor_schema

ROOT = Path(__file__).parents[2]


def table(heading, rows):
    return "".join(f"| {left} | {' '.join(right.split())} |\n" for left, right in [heading, ("---", "---"), *rows])


def generated():
    """Each file, and what it should hold."""
    tables = {
        "verbs": table(("Verb", "Does"), [(f"`{verb.example}`", verb.help) for _, verb in sorted(VERBS.items())]),
        "functions": table(("Function", "Gives"), [(f"`{each.usage}`", each.help) for each in FUNCTIONS.values()]),
    }
    reference = ROOT / "docs" / "language.md"
    text = reference.read_text(encoding="utf-8")
    text = re.sub(
        r"(<!-- (\w+) -->\n).*?(<!-- end -->)", lambda old: old[1] + tables[old[2]] + old[3], text, flags=re.S
    )
    return {reference: text, ROOT / "schemas" / "pack.schema.json": editor_schema.as_json()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
