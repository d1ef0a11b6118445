"""The `new` command: starters, and copies of a game."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

import dungeonrules
from dungeonrules import bundled


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def schema_of(file):
    """What an editor would open."""
    (address,) = re.findall(r"^# yaml-language-server: \$schema=(.*)", file.read_text("utf-8"), re.MULTILINE)
    found = (file.parent / address).resolve()
    assert found.is_relative_to(Path.cwd().resolve())
    return json.loads(found.read_text("utf-8"))


def test_the_starter_is_clean_and_can_be_won_and_lost(run):
    made = run("new", "games/my game")
    assert "dungeonrules play 'games/my game'" in made.stdout
    assert run("lint", "--strict", "games/my game").exit_code == 0
    assert "1 passed, 0 failed" in run("test", "games/my game").stdout
    outcomes = json.loads(run("simulate", "games/my game", "--games", 100, "--seed", 1, "--jobs", 1, "--json").stdout)
    assert {name for name, count in outcomes["outcomes"].items() if count} == {"win", "loss"}


@pytest.mark.parametrize("kind", bundled.starters())
def test_each_starter_is_clean_and_its_bot_wins_a_fair_share(kind, run):
    assert "dungeonrules play mine" in run("new", "mine", "--from", kind).stdout
    assert not any(f"dungeonrules play {kind}" in file.read_text("utf-8") for file in Path("mine").glob("*.yaml"))
    assert run("lint", "--strict", "mine").exit_code == 0
    outcomes = json.loads(run("simulate", "mine", "--games", 100, "--seed", 1, "--jobs", 1, "--json").stdout)[
        "outcomes"
    ]
    assert 20 <= outcomes["win"] <= 80
    assert outcomes["error"] == outcomes["stalled"] == 0


def test_a_folder_wins_over_a_starter_of_its_name(run, write):
    write("tables: {loot: {rows: [rope]}}", "basic/loot.yaml")
    run("new", "mine", "--from", "basic")
    assert [file.name for file in Path("mine").glob("*.yaml")] == ["loot.yaml"]


def test_an_editor_finds_the_schema_and_accepts_the_starter(run):
    run("new", "mine")
    files = list(Path("mine").glob("*.yaml"))
    assert files
    for file in files:
        Draft202012Validator(schema_of(file)).validate(YAML(typ="safe").load(file))


def test_a_copy_is_the_same_game(run):
    game = "gauntlet"
    assert f"dungeonrules play ./{game}" in run("new", game, "--from", game).stdout
    original, copy = dungeonrules.load(game), dungeonrules.load(f"./{game}")
    assert (copy.digest, copy.variants) == (original.digest, original.variants)
    for file in Path(game).rglob("*.yaml"):
        assert "properties" in schema_of(file)
        theirs = (bundled.folder("tables") / file).read_text("utf-8")
        assert file.read_text("utf-8").replace(f"./{game}", game).splitlines()[1:] == theirs.splitlines()[1:]


def test_commands_in_comments_name_the_copy(run, write):
    write("# dungeonrules simulate old --against old\ntables: {t: {rows: [dungeonrules play old]}}", "old/a.yaml")
    write("By its author.", "old/README.md")
    run("new", "mine", "--from", "old")
    assert Path("mine/a.yaml").read_text().splitlines()[1:] == [
        "# dungeonrules simulate mine --against old",
        "tables: {t: {rows: [dungeonrules play old]}}",
    ]
    assert Path("mine/README.md").read_text() == "By its author."


def test_one_file_saved_on_windows(run):
    Path("loot.yml").write_bytes("# Café\r\ntables:\r\n  loot: {rows: [rope]}\r\n".encode("utf-16"))
    assert "dungeonrules show mine" in run("new", "mine", "--from", "loot.yml").stdout
    assert "\n# Café\n" in Path("mine/loot.yaml").read_text("utf-8")
    assert run("roll", "loot", "--pack", "mine").stdout.startswith("rope")


def test_it_never_overwrites(run, write):
    kept = write("mine", "mine/game.yaml")
    for words in (["mine"], ["mine/game.yaml"], ["mine/game.yaml/inner"], ["mine/inner", "--from", "mine"]):
        assert run("new", *words).exit_code == 1
    assert list(Path("mine").iterdir()) == [Path("mine/game.yaml")]
    assert kept.read_text() == "mine"


def test_an_empty_repository_will_do(run):
    Path("mine/.git").mkdir(parents=True)
    assert run("new", "mine").exit_code == 0


def test_nothing_is_made_from_a_pack_that_is_not_there(run):
    result = run("new", "mine", "--from", "gantlet")
    assert result.exit_code == 1
    assert "`gauntlet`" in result.stderr
    assert not Path("mine").exists()
