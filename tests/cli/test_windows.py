"""What differs on Windows, as far as it can be tried from anywhere: code pages, the console and quoting."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import click
import pytest
from support.sessions import COMMAND

from dungeonrules import cli, quoting
from dungeonrules.cli import options
from dungeonrules.console import streams

GAME = """
    game: {player: hero, score: gold}
    settings: {prize: 1}
    kinds: {heroes: {stats: {gold: 1d6 + prize}}}
    heroes: [hero]
    tables:
      t: {rows: [épée ≤ 3 ≠ 4 竜]}
    actions:
      main:
        épée: {do: [{roll: t}, {win: Touché.}]}
"""


def piped(*words, input=b"", page="cp1252"):
    """Both outputs, as a program that reads a pipe on Windows gets them."""
    environment = os.environ | {"PYTHONIOENCODING": page}
    done = subprocess.run([*COMMAND, *map(str, words)], input=input, env=environment, capture_output=True)
    return done.stdout.decode(page) + done.stderr.decode(page)


@pytest.mark.parametrize(("page", "margin"), [("cp1252", "±"), ("cp866", "+/-")])
def test_a_comparison_keeps_its_signs(write, page, margin):
    text = piped("simulate", write(GAME), "--set", "prize=-5", "--against", write(GAME), "--games", 20, page=page)
    assert "?" not in text
    assert all(sign in text for sign in (" -> ", "(-6 ", margin))


def test_odds_keep_their_bars():
    text = piped("odds", "2d6 − 7")
    assert "?" not in text and "####" in text and "-5" in text


def test_a_packs_text_keeps_its_meaning_in_reports_and_in_errors(write):
    assert r"épée <= 3 != 4 \u7adc" in piped("show", write(GAME), "t")
    assert "1 <= 2 -" in piped("roll", "1 ≤ 2 −")


def test_a_map_keeps_its_columns(run):
    words = "map", "labyrinth", "--seed", 3
    drawn, plain = run(*words).stdout.split("\n\n")[1], piped(*words).split("\n\n")[1]
    assert not drawn.isascii()
    assert list(map(len, plain.splitlines())) == list(map(len, drawn.splitlines()))
    assert plain.count("?") == drawn.count("?")


@pytest.mark.parametrize(
    "answer", ["épée\n".encode(), "épée\r\n".encode("cp1252"), "e\u0301pe\u0301e\r\n".encode("utf-8-sig")]
)
def test_json_play_in_both_directions(write, answer):
    first, last = map(json.loads, piped("play", write(GAME), "--json", "--no-save", input=answer).splitlines())
    assert first["question"]["options"][0]["id"] == "épée"
    assert "épée ≤ 3 ≠ 4 竜" in [event["text"] for event in last["events"]]
    assert last["result"]["text"] == "Touché."


def test_plain_play_takes_utf_8_too(write):
    assert "Touché." in piped("play", write(GAME), "--no-save", input="épée\n".encode())


def test_the_classic_console_is_asked_to_obey_escape_codes(monkeypatch, capsys):
    asked = []
    monkeypatch.setitem(sys.modules, "colorama", SimpleNamespace(just_fix_windows_console=lambda: asked.append(True)))
    monkeypatch.setattr(streams, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    streams.prepare_streams()
    assert asked


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\games\épée.yaml", r"C:\games\épée.yaml"),
        (r"C:\my games\it's", '"C:\\my games\\it\'s"'),
        ("my games\\", '"my games\\\\"'),
        ("hp=max(1,2)", '"hp=max(1,2)"'),
        ("D&D", '"D&D"'),
        ('name="Al"', r'"name=\"Al\""'),
        ("", '""'),
    ],
)
def test_a_word_is_quoted_for_windows(monkeypatch, word, typed):
    monkeypatch.setattr(quoting, "sys", SimpleNamespace(platform="win32"))
    assert quoting.for_shell("play", word) == f"play {typed}"


def test_suggested_commands_use_those_quotes(run, monkeypatch, tmp_path):
    monkeypatch.setattr(quoting, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.chdir(tmp_path)
    assert 'play "my game"' in run("new", "my game").stdout
    words = "play", "my game", "--save", "my save.json"
    assert f'resume "{tmp_path / "my save.json"}"' in run(*words).stdout
    assert 'resume "my save.json"' in run(*words).stderr


@pytest.fixture
def on_windows(monkeypatch, tmp_path, capsys):
    """Runs a command line in a folder of files, as Windows hands it over: with nothing expanded."""

    def run(*words):
        windows = SimpleNamespace(**vars(sys) | {"platform": "win32", "argv": ["dungeonrules", *words]})
        for module in (cli, options, click.core):
            monkeypatch.setattr(module, "sys", windows)
        monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        monkeypatch.chdir(tmp_path)
        with pytest.raises(SystemExit):
            cli.main()
        return "".join(capsys.readouterr())

    return run


def test_a_star_in_an_expression_is_not_a_wildcard(on_windows, write):
    write("A file for a wildcard to match.", "notes.txt")
    assert json.loads(on_windows("roll", "2d6", "*", "10", "--faces", "3,4", "--json"))["value"] == 70


def test_a_name_in_text_is_not_an_environment_variable(on_windows, write, monkeypatch):
    monkeypatch.setenv("os", "Windows_NT")
    pack = write("settings: {os: 3}")
    assert json.loads(on_windows("roll", '"$os bones"', "--pack", pack.name, "--json"))["value"] == "3 bones"


def test_import_expands_wildcards_but_takes_a_files_own_name_as_it_is(on_windows, write):
    for name, title in (("b.md", "Birds"), ("a.md", "Ants"), ("[ab].md", "Cats")):
        write(f"| d2 | {title} |\n|---|---|\n| 1 | One |\n| 2 | Two |\n", name)
    assert "Imported 3 tables" in on_windows("import", "*.md")
    assert "Imported 1 table:\n  cats" in on_windows("import", "[ab].md")
    assert "*.csv" in on_windows("import", "*.csv")


def test_lint_and_test_expand_wildcards(on_windows, write):
    write(GAME, "one.yaml")
    write(GAME, "two.yaml")
    assert on_windows("lint", "*.yaml") == "No problems.\n"
    assert on_windows("test", "*.yaml") == "one: no examples\ntwo: no examples\n"


def test_a_tilde_is_the_home_folder(on_windows, write, monkeypatch):
    home = write(GAME, "home/game.yaml").parent
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    assert on_windows("lint", "~/game.yaml") == "No problems.\n"
