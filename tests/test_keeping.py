"""Nothing that was played is lost: not to a second window, to a save too large, or to Markdown."""

import re
import subprocess

import pytest
from markdown_it import MarkdownIt
from support.sessions import COMMAND, steps, typed

from dungeonrules.engine.saving import saves

GAME = """
    game: {player: hero}
    kinds:
      heroes: {stats: {gold: 0}}
      pebbles: {}
    heroes: [hero]
    pebbles: [pebble]
    actions:
      main:
        one: {do: {gain: 1 gold}}
        ten: {do: {gain: 10 gold}}
        grow:
          do:
            - repeat 300:
                - spawn: pebble
        sing:
          do:
            - say: |
                Roses are red,
                - or so I am told.
            - say: ===
        leave: {do: {win: Done.}}
"""


@pytest.fixture
def save(run, write, tmp_path):
    run("play", write(GAME), "--json", "--save", tmp_path / "game.json")
    return tmp_path / "game.json"


def gold(run, save):
    return steps(run("resume", save, "--json"))[0]["view"]["stats"]["gold"]


def test_a_good_save_is_not_replaced_by_one_too_large_to_read(run, save, monkeypatch):
    monkeypatch.setattr(saves, "LARGEST", 25_000)
    result = run("resume", save, "--json", input=typed("ten", "grow"))
    assert "past the limit of 25,000 bytes" in steps(result)[-1]["events"][-1]["text"]
    assert result.exit_code == 1
    assert gold(run, save) == 10
    assert run("journal", save).exit_code == 0


def test_two_answers_at_the_same_instant_are_both_kept(run, save):
    """Each process dawdles between its look at the save and its write, so without a lock they would overlap."""
    dawdle = "import os, time; os.fsync = lambda file: time.sleep(0.2); from dungeonrules.cli import main; main()"
    command = [COMMAND[0], "-c", dawdle, "resume", save, "--json"]
    windows = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) for _ in range(2)]
    for window in windows:
        window.stdout.readline()
    for window, answer in zip(windows, (b"one\n", b"ten\n"), strict=True):
        window.stdin.write(answer)
    said = b"".join(window.communicate()[0] for window in windows)
    (moved,) = saves.folder().glob("*.json")
    assert said.count(b"played elsewhere") == 1
    assert {gold(run, save), gold(run, moved)} == {1, 10}
    assert [run("journal", each).stdout.count("## Turn") for each in (save, moved)] == [1, 1]


def test_a_lock_that_is_never_given_up_is_reported(run, save, monkeypatch):
    monkeypatch.setattr(saves, "_PATIENCE", 0)
    with saves.locked(save):
        assert "another program is holding the file" in run("resume", save, "--json", input="one\n").stdout
    assert gold(run, save) == 0


def test_the_journal_keeps_its_lines_as_commonmark(run, save):
    run("resume", save, "--json", input="sing\n")
    turn = MarkdownIt("commonmark").render(run("journal", save).stdout).rpartition("</h2>")[2]
    lines = [re.sub("<.*?>", "", line).strip() for line in turn.split("<br />")]
    assert lines == ["› Sing", "Roses are red,", "- or so I am told.", "==="]
