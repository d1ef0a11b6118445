"""Reading a pack's files: encodings, text that YAML would lose or misread, and files that are refused."""

import json
import os
from pathlib import Path

import pytest
from support.sample_packs import one_table

from dungeonrules import bundled, limits
from dungeonrules.interpreter.loading import reader
from dungeonrules.tools.lint import lint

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
def test_a_row_that_starts_with_a_sign_needs_quotes(write, row, text):
    assert row(quoted_as_advised(write, ROWS + "\n      - Rats\n      - %s\n", text), 2) == text


@pytest.mark.parametrize(
    "text", ["???", "?", "?what", "!!BANG it", "@home", "*bold*", "> x", "- a", "#3", "Room #3", "a [b] c", "&c"]
)
@pytest.mark.parametrize("rows", [" [Rats, %s, Bats]\n", " [Rats,\n      %s, Bats]\n"])
def test_an_odd_item_in_brackets_needs_quotes(write, row, rows, text):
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


def test_a_link_to_a_folder_of_tables_outside_the_pack_is_refused(write):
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


@pytest.mark.parametrize(
    "text",
    ["no", "on", "010", "1.50", "1:30", "2026-13-01", "costs $5", "null", "~", "0x1F", "a [cursed] ring", "Ærø 竜 дом"],
)
def test_text_stays_as_typed(write, rolled, text):
    pack = write(one_table("d2", f"1: {text}", "2: other"))
    assert lint(pack) == []
    assert rolled("t", "1", pack) == text


def test_markup_is_shown_as_typed_and_control_characters_never_are(write, run):
    pack = write(one_table("d2", '1: "[/r 1d6] [bold]:skull: \\e[2J\\a"', "2: other"))
    assert run("roll", "t", "--pack", pack, "--faces", "1").stdout.startswith("[/r 1d6] [bold]:skull: \ufffd[2J\ufffd")


def test_every_problem_comes_in_one_run_across_files_and_variants(write):
    write(one_table("d3", "1: Corpse: search it", "2: *bold*", "3: {roll: u}"), "p/a.yaml")
    write("tables:\n  u:\n    roll: d6\n    rows: {1-2: a, 4-6: {roll: nowhere}}\nsettings: {size: 1}\n", "p/b.yml")
    write("tables:\n  u:\n    rows: [a]\n", "p/c.yaml")
    folder = write("settings: {sise: 2}\n", "p/variants/big.yaml").parent.parent
    codes = [problem.code for problem in lint(folder)]
    assert codes == ["needs-quotes", "needs-quotes", "gap", "unknown-name", "duplicate", "overrides-nothing"]


CLEAN = "tables:\n  café: &usual\n    roll: d2\n    rows:\n      1: crème brûlée\n      2: 竜\n  t:\n    <<: *usual\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n\t\n").encode(),
        CLEAN.replace(": ", ":\t").encode(),
        CLEAN.replace("è", "e\u0300").encode(),
        CLEAN.replace(": ", ":\xa0").encode(),
        CLEAN.replace("crème ", "crème\u2028").encode(),
        CLEAN.rstrip().encode(),
        f"%YAML 1.1\n---\n{CLEAN}...\n".encode(),
        f"---\n{CLEAN}---\n".encode(),
    ],
)
def test_a_file_is_read_however_an_editor_saved_it(tmp_path, rolled, data):
    (pack := tmp_path / "pack.yml").write_bytes(data)
    assert lint(pack) == []
    assert rolled("t", "1", pack) == "crème brûlée"


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (CLEAN.replace("竜", "x").encode("cp1252"), "not-unicode", "UTF-8"),
        (CLEAN.replace("竜", "x").encode("utf-16-le"), "not-unicode", "UTF-8"),
        (b"tables:\n  t:\n    rows: [a\x1b]\n", "not-unicode", "control character"),
        (BOMB.encode(), "limit", f"{limits.YAML_NODES:,}"),
        (b"a: &a [*a]", "limit", f"{limits.YAML_DEPTH} levels"),
        (b"a: " + b"[" * 100_000, "limit", f"{limits.YAML_DEPTH} levels"),
        (b"#" * (limits.FILE_BYTES + 1), "limit", f"{limits.FILE_BYTES:,}"),
        (b"%YAML 1.3\n---\na: 1", "bad-yaml", "%"),
        (f"```yaml\n{CLEAN}```\n".encode(), "bad-yaml", "Markdown"),
        (b"format: 2\n", "newer-format", "Upgrade"),
        (b"", "no-pack", "empty"),
        (b"tables: !!python/object/apply:os.getcwd []", "needs-quotes", "`!`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(tmp_path, data, code, words):
    (pack := tmp_path / "pack.yaml").write_bytes(data)
    (problem,) = lint(pack)
    assert problem.code == code
    assert words in problem.advice


def test_a_pack_reads_no_file_outside_itself(write):
    outside = write(one_table("d1", "1: private"), "outside.yaml")
    folder = write(one_table("d1", "1: a"), "pack/a.yaml").parent
    (folder / "b.yaml").symlink_to(outside)
    (problem,) = lint(folder)
    assert "outside the pack" in problem.message


def test_a_tab_in_a_drawing_is_not_guessed_at(write):
    pack = (
        "kinds: {parts: {}}\nparts: [a, b]\nmaps:\n  m:\n    shape: cave\n    sections: [a]\n    legend: {a: a, b: b}\n"
    )
    (problem,) = lint(write(pack + "    drawing: |\n      @aab\n      a\taa\n"))
    assert (problem.code, problem.at.line, problem.at.column) == ("bad-indent", 10, 8)


def unreadable(path):
    return [problem for problem in lint(path) if problem.code in ("needs-quotes", "bad-yaml")]


@pytest.mark.parametrize(
    "value",
    ["shuffled(2 * [a] + 3 * [b])", "shuffled([a, b] + [b])", "max(1, count([a]))", "2 * [a] + [b]", "oh :( a[1] b[2]"],
)
@pytest.mark.parametrize("line", ["deck: {{start: {}, face_down: true}}", "deck: {{min: 0, start: {}}}"])
def test_the_whole_value_is_put_in_quotes(value, line, write):
    (problem,) = unreadable(write(f"kinds:\n  people:\n    stats:\n      {line.format(value)}\n"))
    assert problem.fix == f'Put it in quotes: "{value}"'


def test_a_second_mistake_on_a_line_is_shown_as_it_was_typed(write):
    line = "formulas: {one: 2 * [a], two: 3 * [b]}"
    found = [(problem.at.source_line, problem.at.column) for problem in unreadable(write(line))]
    assert found == [(line, line.index("2") + 1), (line, line.index("3") + 1)]
