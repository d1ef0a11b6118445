"""A random table, written in each form that `import` reads, has the odds that its dice and ranges give."""

import csv
import io
import json
from collections import Counter
from fractions import Fraction
from html import escape
from itertools import pairwise, product
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

WORDS = ["rats", "3", "1d6", "gold,", "Zoë's", '"no"', "and", "a;", "$5", "50%", "-", "&", "<", "竜", "No:", "(wet)"]


class Table(NamedTuple):
    count: int
    sides: int
    rows: list  # of low, high and text

    @property
    def dice(self):
        return f"{self.count}d{self.sides}"

    @property
    def cells(self):
        return [(f"{low}-{high}" if low < high else str(low), text) for low, high, text in self.rows]

    def chances(self):
        """Of each row, by counting every throw."""
        totals = Counter(map(sum, product(range(1, self.sides + 1), repeat=self.count)))
        return [sum(totals[total] for total in range(low, high + 1)) for low, high, _ in self.rows]


@st.composite
def tables(draw):
    count, sides = draw(st.sampled_from([(2, 6), (1, 20), (1, 4), (1, 6), (1, 100), (3, 6), (2, 10)]))
    cuts = draw(st.sets(st.integers(count + 1, count * sides), min_size=2, max_size=7))
    words = st.lists(st.sampled_from(WORDS), max_size=4)
    opening = st.sampled_from(["Some", "Two", "Old", "Écu"])
    edges = pairwise([count, *sorted(cuts), count * sides + 1])
    return Table(count, sides, [(low, after - 1, " ".join([draw(opening), *draw(words)])) for low, after in edges])


def bars(header, *rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def sheet(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


def page(table):
    rows = "".join(f"<tr><td>{rolls}</td><td>{escape(text)}</td></tr>\n" for rolls, text in table.cells)
    return f"<table>\n<tr><th>{table.dice}</th><th>Finds</th></tr>\n{rows}</table>\n"


def halves(table):
    middle = (len(table.rows) + 1) // 2
    pairs = zip(table.cells[:middle], [*table.cells[middle:], ("", "")], strict=False)
    return bars([table.dice, "Finds"] * 2, *(left + right for left, right in pairs))


def lines(table, shape):
    return f"Finds ({table.dice})\n\n" + "".join(shape.format(*row) for row in table.cells)


def foundry(table, key):
    results = [{"type": "text", key: escape(text), "range": [low, high], "weight": 1} for low, high, text in table.rows]
    return {"name": "Finds", "formula": table.dice, "results": results}


def datasworn(table, version):
    rows = [({"min": low, "max": high}, {"text": text}) for low, high, text in table.rows]
    rows = [(rolls if version == "0.0.10" else {"roll": rolls}) | text for rolls, text in rows]
    finds = {"name": "Finds", "type": "oracle_rollable", "dice": table.dice, "rows": rows}
    return {"_id": "book", "datasworn_version": version, "oracles": {"cave": {"contents": {"finds": finds}}}}


def as_yaml(data):
    file = io.StringIO()
    YAML().dump(data, file)
    return file.getvalue()


FORMS = {
    "table.md": lambda table: bars([table.dice, "Finds"], *table.cells),
    "halves.md": halves,
    "sideways.md": lambda table: bars(*zip((table.dice, "Finds"), *table.cells, strict=True)),
    "obsidian.md": lambda table: bars([f"dice: {table.dice}", "Result"], *table.cells) + "^finds\n",
    "bullets.md": lambda table: "# " + lines(table, "- **{}:** {}\n"),
    "embedded.md": lambda table: f"Some words.\n\n{page(table)}",
    "page.html": page,
    "commas.csv": lambda table: sheet([(table.dice, "Finds"), *table.cells], ","),
    "tabs.txt": lambda table: sheet([(table.dice, "Finds"), *table.cells], "\t"),
    "weights.csv": lambda table: sheet(
        [("Finds", "Weight"), *zip([text for _, text in table.cells], table.chances(), strict=True)], ";"
    ),
    "pasted.txt": lambda table: lines(table, "{} {}\n"),
    "stops.txt": lambda table: lines(table, "{}. {}\n\n"),
    "foundry-12.json": lambda table: json.dumps(foundry(table, "text")),
    "foundry-13.json": lambda table: json.dumps(foundry(table, "name"), indent="\t"),
    "foundry-13.yml": lambda table: as_yaml(foundry(table, "description")),
    "datasworn.json": lambda table: json.dumps(datasworn(table, "0.1.0"), indent=2),
    "datasworn.yaml": lambda table: as_yaml(datasworn(table, "0.0.10")),
}


@pytest.mark.parametrize("name", FORMS)
@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(table=tables())
def test_every_form_has_the_same_odds(imported, odds, name, table):
    expected = Counter()
    for (_, _, text), throws in zip(table.rows, table.chances(), strict=True):
        expected[text] += Fraction(throws, table.sides**table.count)
    assert list(imported(FORMS[name](table), name)) == ["finds"]
    assert {text: Fraction(chance) for text, chance in odds("finds").items()} == expected
