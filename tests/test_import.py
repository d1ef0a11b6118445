import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dungeonrules
from dungeonrules.analysis.rolling import roll
from dungeonrules.importing import import_tables
from dungeonrules.lint import lint

BEASTS = {"1-2": "Rats", "3-5": "Bats, cross", "6": "A toad"}


def loaded(yaml, folder):
    path = folder / "imported.yaml"
    path.write_text(yaml, encoding="utf-8")
    assert lint(path) == []
    return dungeonrules.load(path)


@pytest.fixture
def imported(tmp_path):
    """Each table's roll and rows, as the loader reads them back. `warns` lists the warnings' lines and codes."""

    def imported(text, name="beasts.txt", warns=(), **options):
        result = import_tables({name: text if isinstance(text, bytes) else text.encode()}, **options)
        assert [(problem.at.line, problem.code) for problem in result.problems] == list(warns)
        return {
            name: (table.roll and table.roll.tree.source, {row.label: row.value.fixed for row in table.rows})
            for name, table in loaded(result.yaml, tmp_path).tables.items()
        }

    return imported


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("md", "| d6 | Result |\n|---|---|\n| 1-2 | Rats |\n| 3-5 | Bats, cross |\n| 6 | A toad |\n| | |\n"),
        ("md", "d6 | Result\n--- | ---\n1-2 | **Rats**\n3-5 | Bats,<br>cross\n**6** | [A toad](toad.md)\n"),
        ("md", "| Result | d6 |\n|---|---|\n| Rats | 1-2 |\n| Bats, cross | 3-5 |\n| A toad | 6 |\n"),
        ("md", "| | |\n|-|-|\n| d6 | Result |\n| 1-2 | Rats |\n| 3-5 | Bats, cross |\n| 6 | A toad |\n"),
        ("md", "| 1-2 | Rats |\n|-|-|\n| 3-5 | Bats, cross |\n| 6 | A toad |\n"),
        ("md", "> | d6 | Result |\n> |-|-|\n> | 1-2 | Rats |\n> | 3-5 | Bats, cross |\n> | 6 | A toad |\n"),
        ("md", "|d6|Result|d6|Result|\n|-|-|-|-|\n|1-2|Rats|6|A toad|\n|3-5|Bats, cross|||\n"),
        ("md", "# Beasts\n\n- **1-2:** Rats\n- **3-5:** Bats, cross\n- **6:** A toad\n"),
        ("md", "Beasts\n======\n```\n1-2 Rats\n3-5 Bats, cross\n6   A toad\n```\n10 minutes pass.\n"),
        ("txt", "| d6 | Result |\n| 1-2 | Rats |\n| 3-5 | Bats, cross |\n| 6 | A toad |\n"),
        ("txt", "1-2. Rats\n3-5. Bats, cross\n6. A toad"),
        ("txt", "1-2) Rats\n\n3-5) Bats, cross\n\n6) A toad\n"),
        ("txt", "Beasts (D6):\n1-2 - Rats\n3-5 - Bats, cross\n6 - A toad\n"),
        ("txt", "Table 4: Beasts\nd6 Result\n1-2 Rats\n3-5 Bats,\ncross\n6 A\n   toad\n"),
        ("txt", "d6\n1-2\nRats\n3-5\nBats, cross\n6\nA toad\n"),
        ("txt", "Roll\tResult\n1-2\tRats\n3-5\tBats, cross\n6\tA toad\n"),
        ("txt", '1-2,Rats\n3-5,"Bats, cross"\n6,A toad\n'),
        ("csv", 'd6,Result\r\n1-2,Rats\r\n3-5,"Bats,\ncross"\r\n6,A toad\r\n'),
        ("csv", 'd6, Result\n1-2, Rats\n3-5, "Bats, cross"\n6, A toad\n'),
        ("csv", "sep=;\nd6;Result\n1-2;Rats\n3-5;Bats, cross\n6;A toad\n"),
        ("csv", ";Beasts;;\n;;;\n;d6;Result;\n;1-2;Rats;\n;;;\n;3-5;Bats, cross;\n;6;A toad;\n;;;\n"),
        ("csv", 'd6;Result\n\'1-2;Rats\n"=""3-5""";Bats, cross\n6.0;A toad\n'),
        ("csv", "From;To;Result\n1;2;Rats\n3;5;Bats, cross\n6;6;A toad\n"),
        ("csv", "Weight;Result\n2;Rats\n3;Bats, cross\n1;A toad\n"),
        ("csv", "d6;Result\n1-2;Rats\nd6;Result\n3-5;Bats, cross\n6;A toad\n"),
        ("txt", "# Beasts\n```csv\nd6;Result\n--;--\n1-2;Rats\n3-5;Bats, cross\n6;A toad\n```\n"),
        ("csv", "# Saved: Monday\nd6;Result\n1-2;Rats\n3-5;Bats, cross\n6;A toad\n"),
        ("tsv", "d6\tResult\n1-2\tRats\n3-5\tBats, cross\n6\tA toad\n"),
    ],
)
def test_one_table_however_it_is_typed(imported, suffix, text):
    assert imported(text, f"beasts.{suffix}") == {"beasts": ("1d6", BEASTS)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings(imported, encoding):
    assert imported("d2;Bête\n1;Écureuil\n2;竜\n".encode(encoding), "x.csv") == {
        "bête": ("1d2", {"1": "Écureuil", "2": "竜"})
    }


@pytest.mark.parametrize(
    ("heading", "labels", "dice", "guessed"),
    [
        ("2D6", ["2–6", "7", "8+"], "2d6", False),
        ("d%", ["01-50", "51-00"], "1d100", False),
        ("d100", ["01-99", "00"], "1d100", False),
        ("d100", ["00-49", "50-99"], "1d100 - 1", False),
        ("d10", ["1-8", "9-0"], "1d10", False),
        ("Roll (1d6+2)", ["3-4", "5 or more"], "1d6 + 2", False),
        ("d6 + luck", ["1-3", "4-6"], "1d6", True),
        ("d6 + luck", ["0 or less", "1-9"], None, True),
        ("Roll", ["1-3", "4-7"], "1d7", False),
        ("Roll", ["11-36", "41-66"], "d66", False),
        ("Roll", ["2-6", "7-12"], "2d6", True),
        ("Roll", ["3-10", "11-18"], "3d6", True),
        ("Roll", ["1-6", "7+"], "1d8", True),
        ("Score", ["<10", "10+"], None, True),
    ],
)
def test_the_dice_come_from_the_heading_or_the_ranges(imported, heading, labels, dice, guessed):
    text = f"{heading},Omen\n" + "".join(f"{label},Crows\n" for label in labels)
    assert imported(text, "x.csv", [(1, "guessed-roll")] * guessed)["omen"][0] == dice


def test_dice_in_prose_are_not_the_roll(imported):
    assert imported("Each bite does 1d4 harm.\n1-2 Rats\n3-5 Bats, cross\n6 A toad") == {"beasts": ("1d6", BEASTS)}


def test_several_tables_are_named_after_their_headings(imported):
    table = "### Sky\n|d2|Result|\n|-|-|\n|1|{}|\n|2|Fog|\n"
    text = f"## Day\n{table.format('Sun')}## Night\n{table.format('Moon')}\n**Table: If**\n\n1. Cat\n1. Dog\n"
    text += "\n## 3 wishes\nRoll a d2:\n- Gold\n- Fame\n"
    assert imported(text, "x.md") == {
        "day_sky": ("1d2", {"1": "Sun", "2": "Fog"}),
        "night_sky": ("1d2", {"1": "Moon", "2": "Fog"}),
        "table_if": ("1d2", {"1": "Cat", "2": "Dog"}),
        "table_3_wishes": ("1d2", {"1": "Gold", "2": "Fame"}),
    }


@pytest.mark.parametrize(
    "text",
    [
        "Sky\n1 Sun\n2 Fog\nPets\n1 Cat\n2 Dog\n",
        "d2,Sky\n1,Sun\n2,Fog\nd2,Pets\n1,Cat\n2,Dog\n",
        "Sky,\n1,Sun\n2,Fog\n,\nPets,\n1,Cat\n2,Dog\n",
        "d2,Sky,,d2,Pets\n1,Sun,,1,Cat\n2,Fog,,2,Dog\n",
        "d2,Sky,Pets\n1,Sun,Cat\n2,Fog,Dog\n",
    ],
)
def test_two_tables_in_one_file(imported, text):
    assert imported(text) == {"sky": ("1d2", {"1": "Sun", "2": "Fog"}), "pets": ("1d2", {"1": "Cat", "2": "Dog"})}


def test_across_keeps_a_row_together(imported):
    assert imported("d2,Job,Pay\n1,Cook,2 pence\n2,Monk,\n", across=True) == {
        "job": ("1d2", {"1": "Cook; Pay: 2 pence", "2": "Monk"})
    }


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("1 - Rats\n2 - 3 wolves\n", "3 wolves"),
        ("1 Rats\n2 1d6 wolves\n", "1d6 wolves"),
        ('1\tRats\n2\t"Run!" he cries\n', '"Run!" he cries'),
        ("1 Rats\n2 +1 sword\n", "+1 sword"),
        ("1. Rats\n2. You find\n3 gold coins\n", "You find 3 gold coins"),
        ("1. Rats\n2. Wolves, 3, hungry\n", "Wolves, 3, hungry"),
        (
            "|d2|Beasts|\n|-|-|\n|1|Rats|\n|2|1d6*10 or 2d6*10 \\| <a name> &amp; co|\n",
            "1d6*10 or 2d6*10 | <a name> & co",
        ),
    ],
)
def test_numbers_and_signs_in_a_result_stay_in_it(imported, text, second):
    assert imported(text) == {"beasts": ("1d2", {"1": "Rats", "2": second})}


def test_plain_numbers_make_a_table_of_numbers(imported):
    assert imported("d2,Bonus\n1,-1\n2,+2\n") == {"bonus": ("1d2", {"1": -1, "2": 2})}


AWKWARD = [
    "$",
    "$$",
    "$gold",
    "$(",
    ": ",
    " #",
    '"',
    "'",
    "\\",
    "[",
    "{",
    "*",
    "&",
    "!",
    "-",
    "no",
    "010",
    "é",
    " ",
    ",",
]


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join), min_size=1, max_size=5))
def test_each_row_rolls_back_the_text_of_its_cell(tmp_path_factory, cells):
    cells = ["Rats", *filter(None, map(str.strip, cells))]
    file = io.StringIO()
    csv.writer(file).writerows([("Roll", "Loot"), *enumerate(cells, 1)])
    rules = loaded(import_tables({"x.csv":file.getvalue().encode()}).yaml, tmp_path_factory.mktemp("pack"))
    rolled = roll(rules.tables["loot"], rules, 1, len(cells), range(1, len(cells) + 1))
    assert [each.value for each in rolled] == cells


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("Beasts\n\nd8,Result\n1-4,Rats\n6-8,Bats\n", 5, "nothing for 5"),
        ("Beasts\n\nd6,Result\n1-4,Rats\n4-6,Bats\n", 5, "`1-4` on line 4"),
        ("d6,Result\n1-3,Rats\n6-4,Bats\n", 3, "backwards"),
        ("d6,Result\n02-Jan,Rats\n3-6,Bats\n", 2, "is a date"),
        ("d6,Result\n1-2,Rats\n3/6/2026,Bats\n", 3, "is a date"),
        ("d3,Result\n1,Rats\ntwo,Bats\n3,Toad\n", 3, "`two` is not a range"),
        ("d3,Result\n1,Rats\n,Bats\n2-3,Toad\n", 3, "no range"),
        ("d2,Result\n1,Rats\n2,\n", 3, "no result"),
        ("d2,Result\n1,Rats\n2,Bats, cross\n", 3, "more cells"),
        ('d3,Result\n1,"Rats\n2,Bats\n3,Toad\n', 2, "quotation mark"),
        ("Rats\nBats\n", 1, "no table"),
        ("", 1, "no table"),
    ],
)
def test_mistakes_are_named_by_the_line_of_the_input(run, write, text, line, words):
    result = run("import", write(text, "beasts.csv"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr
    assert f"beasts.csv:{line}:" in result.stderr
    assert "imported.yaml" not in result.stderr


def test_a_bar_in_a_markdown_cell_is_not_dropped(run, write):
    result = run("import", write("|d2|Beast|\n|-|-|\n|1|Rats|\n|2|Bats|or owls|\n", "x.md"))
    assert result.exit_code == 1
    assert "x.md:4:1: error: This row has more cells" in result.stderr


def test_a_heading_that_names_no_table_is_kept():
    assert "# > d2,Who turns up\n" in import_tables({"x.csv":b"Guests\nd2,Who turns up\n1,Aunt\n2,Uncle\n"}).yaml


def test_doubts_are_warnings(imported):
    assert imported("d2;Gold\n1;10\n2;2.500\n", warns=[(3, "not-a-number")])["gold"][1] == {"1": "10", "2": "2.500"}
    assert imported("1 Rats\nBats\n2 Toad\n", warns=[(2, "joined-line")])["beasts"][1]["1"] == "Rats Bats"
    assert imported("d2,Sky\n1,Sun\nRare\n2,Fog\n", warns=[(3, "not-a-row")])["sky"][1] == {"1": "Sun", "2": "Fog"}
    assert imported("d2,Sky,Pet\n1,Sun,\n2,Fog,Dog\n", warns=[(2, "empty-cell")])["pet"][1] == {"1": "", "2": "Dog"}


def test_what_is_not_imported_is_kept_and_named(run, write, tmp_path):
    text = """
        yaml-language-server: $schema=elsewhere \x1b
        # Sky
        1. Sun
        2. Fog
        # Prices
        | Item | Cost |
        |---|---|
        | Rope | 2p |
        # Pets (d4)
        1. Cat
        2. Dog
    """
    result = run("import", write(text.replace(" \x1b", ""), "x.md"))
    assert result.exit_code == 1
    assert list(loaded(result.stdout, tmp_path).tables) == ["sky"]
    for kept in ("yaml-language-server: $schema=elsewhere", "| Rope | 2p |", "2. Dog"):
        assert f"# > {kept}\n" in result.stdout
    assert "x.md:6:1: warning: This table has no column of rolls" in result.stderr
    assert "lines 1, 6, 8, 10-11." in result.stderr
    assert "control character" in run("import", write(text, "x.md")).stderr


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("1,Bête\n2,Rat\n".encode("cp1252"), "CSV UTF-8"),
        (b"1,Rats\n" * 200_000, "1,000,000 bytes"),
        (b"\n" * 30_000, "20,000 lines"),
        (b"1 " * 6_000, "10,000 characters"),
        ((b"1" + b",a" * 100 + b"\n") * 101, "10,000 results"),
    ],
    ids=range(5),
)
def test_files_that_are_refused(run, data, words):
    result = run("import", "-", input=data)
    assert result.exit_code == 1
    assert words in result.stderr


def test_output_never_overwrites_unless_forced(run, write, tmp_path):
    source, target = write("1 Sun\n2 Fog\n", "sky.txt"), write("mine", "sky.yaml")
    assert run("import", source, "-o", target).exit_code == 1
    assert target.read_text() == "mine"
    assert run("import", source, "-o", tmp_path, "--force").exit_code == 1
    assert run("import", source, "-o", target, "--force").exit_code == 0
    assert json.loads(run("roll", "sky", "--pack", target, "--faces", "2", "--json").stdout) == {"value": "Fog"}
