"""What people really type, and the right result for each."""

import json

import pytest

from dungeonrules import limits
from dungeonrules.lint import lint


def table(roll, *rows):
    return f"tables:\n  t:\n    roll: {roll}\n    rows:\n" + "".join(f"      {row}\n" for row in rows)


@pytest.fixture
def rolled(run):
    def rolled(what, faces, pack=None):
        result = run("roll", "--json", f"--faces={faces}", *(["--pack", pack] if pack else []), "--", what)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["value"]

    return rolled


@pytest.mark.parametrize(
    ("typed", "faces", "value"),
    [
        ("2D6", "3,4", 7),
        ("d6", "5", 5),
        ("1d6 + 2", "5", 7),
        ("2d4+-2", "3,4", 5),
        ("d6 x 10", "4", 40),
        ("d6x10", "4", 40),
        ("2d6 × 10", "1,2", 30),
        ("1d8−3", "7", 4),
        ("1d8 – 3", "7", 4),
        ("4d6kh3", "3,5,1,2", 10),
        ("4d6k3", "3,5,1,2", 10),
        ("4d6dl1", "3,5,1,2", 10),
        ("4d6dh1", "3,5,1,2", 6),
        ("2d20kh", "4,17", 17),
        ("2d20kl1", "4,17", 4),
        ("3d8d1", "8,1,4", 12),
        ("1d6!", "6,6,2", 14),
        ("d%", "100", 100),
        ("4dF", "-1,0,1,1", 1),
        ("d66", "2,5", 25),
        ("(1d4)d6", "2,6,5", 11),
        ("1d6!=3", "3", False),
        ("round(15 * 1.5 * 1.4)", "", 32),
        ("round(-2.5)", "", -2),
        ("2 + 3 * 4 - 6 / 2 / 3", "", 13),
        ("0.1 + 0.2 = 0.3", "", True),
        ("d%", "00", 100),
        ("3 * [1, 2] - [2, 2, 9] + [5] * 2", "", "1, 1, 1, 2, 5, 5"),
    ],
)
def test_dice(rolled, typed, faces, value):
    assert rolled(typed, faces) == value


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("50000000d8", "limit"),
        ("1d99999999999", "sides"),
        ("3d1!", "for ever"),
        ("1d0", "no sides"),
        ("1/0", "zero"),
        ("1/(1d1-1)", "zero"),
        ("4d6r1", "`4d6ro1`"),
        ("1d6!>4", "not a roll"),
        ("2d6kh3", "keeps 3"),
        ("2d6 kh1", "kh1"),
        ("1,5", ",5"),
        ("2d", "`d`"),
        ("(" * 5000 + "1", "limit"),
        ("9" * 5000, "limit"),
    ],
)
def test_bad_dice_name_the_cause(run, typed, words):
    result = run("roll", typed)
    assert result.exit_code == 1
    assert words in result.stderr


@pytest.mark.parametrize(
    ("roll", "rows", "hits"),
    [
        ("d66", ["11-36: a", "41-66: b"], {"3,6": "a", "4,1": "b"}),
        ("d100", ["01–03: a", "04-90: b", "91-00: c"], {"3": "a", "4": "b", "100": "c"}),
        ("d%", ["01-99: a", "00: b"], {"99": "a", "100": "b"}),
        ("d100 - 1", ["00: a", "01-99: b"], {"1": "a", "100": "b"}),
        ("d6 - 4", ["-3--1: a", "0: b", "1 to 2: c"], {"1": "a", "3": "a", "4": "b", "5": "c"}),
        ("d6", ["1-2, 6: a", "3-5: b"], {"2": "a", "3": "b", "6": "a"}),
        ("d20", ["<5: a", "5-9: b", "10+: c"], {"4": "a", "5": "b", "10": "c"}),
        ("d20", ["4 or less: a", "5 - 14: b", "15 or more: c"], {"4": "a", "14": "b", "15": "c"}),
        ("d10", ["1-8: a", "9-0: b"], {"8": "a", "10": "b"}),
        ("d10", ["1-9: a", "0: b"], {"9": "a", "10": "b"}),
        ("d6", ["- 1-3: a", "- 4-6: b"], {"3": "a", "4": "b"}),
    ],
)
def test_ranges(write, rolled, roll, rows, hits):
    pack = write(table(roll, *rows))
    assert lint(pack) == []
    assert {faces: rolled("t", faces, pack) for faces in hits} == hits


@pytest.mark.parametrize(
    "text",
    ["no", "on", "010", "1.50", "1:30", "2026-13-01", "costs $5", "null", "~", "0x1F", "a [cursed] ring", "Ærø 竜 дом"],
)
def test_text_stays_as_typed(write, rolled, text):
    pack = write(table("d2", f"1: {text}", "2: other"))
    assert lint(pack) == []
    assert rolled("t", "1", pack) == text


def test_markup_is_shown_as_typed_and_control_characters_never_are(write, run):
    pack = write(table("d2", '1: "[/r 1d6] [bold]:skull: \\e[2J\\a"', "2: other"))
    assert run("roll", "t", "--pack", pack, "--faces", "1").stdout.startswith("[/r 1d6] [bold]:skull: \ufffd[2J\ufffd")


@pytest.mark.parametrize(
    ("roll", "rows", "line", "code", "words"),
    [
        ("d8", ["1-4: a", "6-8: b"], 6, "gap", "nothing for 5"),
        ("d6", ["1-3: a", "6-4: b"], 6, "bad-range", "`4-6`"),
        ("d6", ["1-3: a", "Goblins: b"], 6, "bad-range", "Goblins"),
        ("d6", ["1-4: a", "4-6: b"], 6, "overlap", "4 is in two rows: `1-4` on line 5 and `4-6` on line 6"),
        ("1d6+3", ["4: a", "5-6: b"], 6, "off-table", "7 to 9 have no row. Write `5+`"),
        ("2d6", ["3-12: a"], 5, "off-table", "2 has no row"),
        ("d6", ["1-6: a", "7: b"], 6, "unreachable-row", "Row 7"),
        ("d6 / 2", ["1-3: a"], 3, "wrong-type", "fraction"),
        ("d2", ["1: a", "2: Corpse: search it"], 6, "needs-quotes", '2: "Corpse: search it"'),
        ("d2", ["1: a", "2:", '  say: "Run!" he cries'], 7, "needs-quotes", """say: '"Run!" he cries'"""),
        ("d20", ["1-14: a", ">=15: b"], 6, "needs-quotes", '">=15": b'),
        ("d2", ["1: a", "2: **Storm**"], 6, "needs-quotes", '"**Storm**"'),
        ("d2", ["1: a", "2: [cursed] sword"], 6, "needs-quotes", '"[cursed] sword"'),
        ("d2", ["1: a", "2: [cursed]"], 6, "needs-quotes", '"[cursed]"'),
        ("d2", ["1: a", "2: {foe} hits"], 6, "needs-quotes", "$name"),
        ("d2", ["1: a", "2: !important"], 6, "needs-quotes", '"!important"'),
        ("d2", ["1: a", "2: ! Trap"], 6, "needs-quotes", '"! Trap"'),
        ("d3", ["[1,000 gold, rope]"], 5, "needs-quotes", '"1,000 gold"'),
        ("d2", ["1: a", "2: &more loot"], 6, "needs-quotes", '"&more loot"'),
        ("d2", ["1: a", "2: 'Tis dark"], 6, "needs-quotes", '"\'Tis dark"'),
        ("d2", ["- Rat", "- Dwarf (THREAT: 3)"], 6, "needs-quotes", '"Dwarf (THREAT: 3)"'),
        ("d2", ["1: a", "2: {say: Cold, dark room}"], 6, "needs-quotes", "dark room"),
        ("d2", ["1: a", "2: {say: Cold, dark}"], 6, "needs-quotes", "dark"),
        ("d2", ["1: a", "2: Room #3 is dark"], 6, "cut-at-hash", '"Room #3 is dark"'),
        ("d2", ["1: a", "2: b", "2: c"], 7, "duplicate", "pack.yaml:6"),
        ("d2", ["1: a", "\t2: b"], 6, "bad-indent", "tab"),
        ("d2", ["1: a", "\xa0\xa02: b"], 6, "bad-indent", "no-break space"),
        ("d2", ["1: a", " 2: b"], 6, "bad-indent", "line up"),
        ("d2", ["1: a", "2:b"], 6, "bad-yaml", "`2: b`"),
        ("d2", ["1:a", "2: b"], 5, "bad-yaml", "`1: a`"),
        ("d2", ["1:a", "2:b"], 5, "bad-yaml", "`1: a`"),
        ("d2", ["1: a", "2: {roll: tt}"], 6, "unknown-name", "Did you mean `t`"),
        ("d2", ["1: a", "2: {rol: t}"], 6, "unknown-verb", "Did you mean `roll`?"),
        ("d2", ["1: a", '2: "\\U99999999"'], 6, "needs-quotes", "\\"),
        ("d2", ["1: {roll: t}", "2: {roll: t}"], 5, "circle", "t → t"),
    ],
)
def test_one_mistake_gives_one_message(write, roll, rows, line, code, words):
    (problem,) = lint(write(table(roll, *rows)))
    assert (problem.at.line, problem.code) == (line, code)
    assert words in problem.advice


GAME = """\
game: {player: hero}
kinds:
  heroes:
    stats:
      time: 5
      bonus: {start: 0, max: 2}
  enemies:
    stats: {threat: 1}
heroes: [hero]
enemies:
  dwarf: {threat: 3}
actions:
  main:
    go:
      do:
        - spawn: dwarf
        - lose: 1d4 - 3 time
        - gain: 1 bonus
        - roll: t
    leave: {do: {win: Out.}}
tables:
  t:
    roll: 1d6 + bonus
    rows:
      1-8: Dust.
"""


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("threat: 3", "threta: 3", "Did you mean `threat`"),
        ("spawn: dwarf", "spawn: dwraf", "Did you mean `dwarf`"),
        ("lose:", "loose:", "Did you mean `lose`"),
        ("1-8: Dust.", "1-8: Dust.\n      9: Gold.", "Row 9 needs +3; this game grants at most +2"),
    ],
)
def test_a_mistake_is_reported_at_its_word(write, right, wrong, words):
    assert lint(write(GAME)) == []
    (problem,) = lint(write(GAME.replace(right, wrong)))
    assert words in problem.advice
    assert problem.at.source_line[problem.at.column - 1 :].startswith(("threta", "dwraf", "loose", "9"))


def test_negative_damage_heals_nobody(write, run):
    example = "examples: {low: {dice: [1], answers: go, expect: time = 5}}\n"
    assert run("test", write(GAME + example)).stdout == "pack: 1 passed, 0 failed\n"


def test_a_row_may_roll_its_own_table_twice(write, rolled):
    pack = write(table("d6", "1-5: coin", "6: [roll: t, roll: t]"))
    assert lint(pack) == []
    assert rolled("t", "6,1,2", pack) == "coin coin"


def test_every_problem_comes_in_one_run_across_files_and_variants(write):
    write(table("d3", "1: Corpse: search it", "2: *bold*", "3: {roll: u}"), "p/a.yaml")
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
def test_a_file_as_editors_save_it(tmp_path, rolled, data):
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
    outside = write(table("d1", "1: private"), "outside.yaml")
    folder = write(table("d1", "1: a"), "pack/a.yaml").parent
    (folder / "b.yaml").symlink_to(outside)
    (problem,) = lint(folder)
    assert "outside the pack" in problem.message


def test_a_tab_in_a_drawing_is_not_guessed_at(write):
    pack = (
        "kinds: {parts: {}}\nparts: [a, b]\nmaps:\n  m:\n    shape: cave\n    sections: [a]\n    legend: {a: a, b: b}\n"
    )
    (problem,) = lint(write(pack + "    drawing: |\n      @aab\n      a\taa\n"))
    assert (problem.code, problem.at.line, problem.at.column) == ("bad-indent", 10, 8)
