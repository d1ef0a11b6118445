"""What differs on Windows, as far as it can be tried from anywhere: code pages, the console and quoting."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playing import COMMAND

from dungeonrules import quoting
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
