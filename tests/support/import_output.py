"""Reading back what `import` wrote and said."""

import re

from ruamel.yaml import YAML


def tables_in(yaml):
    """Each table's roll and rows, as they are written."""
    tables = YAML(typ="base").load(yaml)["tables"]
    return {name: (table.get("roll"), table["rows"]) for name, table in tables.items()}


def messages(result):
    """The line and code of each."""
    found = re.findall(r":(\d+):\d+: (?:error|warning): .* \[([a-z-]+)\]$", result.stderr, re.M)
    return [(int(line), code) for line, code in found]
