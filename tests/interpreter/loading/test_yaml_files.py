"""Text that YAML would lose or misname, and slips that come from other languages."""

import json
import os
import re
from pathlib import Path

import pytest

from dungeonrules import bundled
from dungeonrules.lint import lint
from dungeonrules.loading import reader

ROWS = "tables:\n  t:\n    rows:"


@pytest.fixture
def row(run):
    return lambda pack, face: json.loads(run("roll", "t", "--pack", pack, "--faces", face, "--json").stdout)["value"]


def quoted_as_advised(write, rows, text):
    (problem,) = lint(write(rows % text))
    assert problem.code == "needs-quotes"
    assert problem.at.source_line[problem.at.column - 1 :].startswith(text)
    assert f'"{text}"' in problem.fix
    return write(rows % f'"{text}"')


@pytest.mark.parametrize("text", ["!!BANG it goes", "!!set the trap", "!!float away", "!Boom! it goes", "!", "? what"])
def test_a_row_that_starts_with_a_sign(write, row, text):
    assert row(quoted_as_advised(write, ROWS + "\n      - Rats\n      - %s\n", text), 2) == text


@pytest.mark.parametrize(
    "text", ["???", "?", "?what", "!!BANG it", "@home", "*bold*", "> x", "- a", "#3", "Room #3", "a [b] c", "&c"]
)
@pytest.mark.parametrize("rows", [" [Rats, %s, Bats]\n", " [Rats,\n      %s, Bats]\n"])
def test_an_item_in_brackets(write, row, rows, text):
    assert row(quoted_as_advised(write, ROWS + rows, text), 2) == text


def test_each_odd_item_of_a_line_is_reported_and_an_open_bracket_still_is(write):
    assert [problem.fix[-5:] for problem in lint(write(ROWS + " [???, Rats, @me]\n"))] == ['"???"', '"@me"']
    (problem,) = lint(write(ROWS + " [Rats, Bats  # more, [later]\n"))
    assert "not closed" in problem.message


@pytest.mark.parametrize(("written", "text"), [("!!str 010", "010"), ('!!int "7"', "7"), ("!!bool true", "true")])
def test_a_tag_that_a_program_wrote_is_no_mistake(write, row, written, text):
    assert row(write(f"{ROWS}\n      - {written}\n      - Rats\n"), 1) == text


def test_a_pack_written_as_json_keeps_its_emoji(write, row):
    assert row(write(json.dumps({"tables": {"t": {"rows": ["🐀 épée 竜", "Bats"]}}})), 1) == "🐀 épée 竜"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_control_character_is_reported_where_it_is(tmp_path, encoding, end):
    lines = ["# " + "é" * 300, *["# 🐀"] * 35, "# é\x07", "# more"]
    (pack := tmp_path / "pack.yaml").write_bytes(end.join(lines).encode(encoding))
    (problem,) = lint(pack)
    assert (problem.at.line, problem.at.column, "U+0007" in problem.message) == (37, 4, True)


def test_a_folder_that_cannot_be_read_is_not_passed_over(write, monkeypatch):
    def scandir(path):  # permissions do not stop root, who may be running this
        if Path(path).name == "more":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    real, hidden = os.scandir, write("settings: {hp: 1}", "pack/more/b.yaml").parent
    write(ROWS + " [a]", "pack/a.yaml")
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        (problem,) = lint(hidden.parent)
    assert (problem.at.file, "Permission denied" in problem.message) == (str(hidden), True)


def test_nor_is_a_link_to_a_folder_of_tables(write):
    pack = write(ROWS + " [a]", "pack/a.yaml").parent
    (pack / "art").symlink_to(write("", "art/map.png").parent)
    assert lint(pack) == []
    (pack / "more").symlink_to(write("settings: {hp: 1}", "shared/b.yaml").parent)
    (problem,) = lint(pack)
    assert "folder outside the pack" in problem.message


def test_files_read_the_same_without_the_c_parser(monkeypatch):
    def nodes(path):
        file = reader.read(path.read_bytes(), path.name)
        return [(node.shape, node.text, node.at, node.quoted) for each in file.documents for node in each.walk()]

    paths = sorted((bundled.folder("tables") / "labyrinth").rglob("*.yaml"))
    usual = list(map(nodes, paths))
    monkeypatch.setattr("yaml.__with_libyaml__", False)
    assert all(usual) and list(map(nodes, paths)) == usual


@pytest.mark.parametrize("written", ["level % 3", "level%3", "level mod 3"])
def test_the_advice_for_a_remainder_works(run, write, written):
    pack = "settings: {level: 11}\nformulas:\n  odd: %s\n"
    (problem,) = lint(write(pack % written))
    assert "remainder" in problem.message
    mended = write(pack % re.search("`(.*)`", problem.fix)[1])
    assert json.loads(run("roll", "odd", "--pack", mended, "--json").stdout) == {"value": 2}


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("25%", "d100 <= 25"),
        ("25% chance", "d100 <= 25"),
        ("1d6 % 2", "`remainder(1d6, 2)`"),
        ("2 * 5 % 3", "`remainder(a, b)`"),
        ("3W6", "Write `3d6`"),
        ("max(1, 2T6 + 1)", "Write `2d6`"),
        ("1к20", "Write `1d20`"),
    ],
)
def test_a_slip_in_an_expression_is_named(run, written, words):
    assert words in run("roll", written).stderr


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("у", ["cyrillic", "Type `y`"]),
        ("é", ["acute", "Type `e`"]),
        ("ж", ["cyrillic", "`a` to `z`"]),
        ("Q", ["small"]),
    ],
)
def test_a_key_from_another_alphabet_is_named(write, key, words):
    (problem,) = lint(write(f"actions:\n  main:\n    go: {{key: {key}, do: {{win: Out.}}}}\n"))
    assert all(word in problem.advice for word in words)
