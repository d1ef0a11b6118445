"""Things that go wrong around a command, rather than in it."""

import json
import os
import subprocess
import sys

import pytest


def shell(command):
    return subprocess.run(f"{sys.executable} -m dungeonrules {command}", shell=True, capture_output=True, text=True)


@pytest.mark.parametrize("command", ["play gauntlet --json <&-", "list >&-"])
def test_a_closed_stream_is_an_empty_one(command):
    done = shell(command)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_one_line():
    done = shell("roll d6 >/dev/full")
    assert done.returncode == 1
    cause, fix = "No space left on device.", "Free some space on that disk."
    assert done.stderr == f"dungeonrules: the output cannot be used: {cause} {fix}\n"


def test_text_that_is_cut_short_is_reported_by_other_commands_too(write, run):
    result = run("roll", "t", "--json", "--pack", write("tables:\n  t:\n    rows:\n      - Room #3\n"))
    assert json.loads(result.stdout) == {"value": "Room"}
    assert "cut-at-hash" in result.stderr


def test_a_thing_that_a_save_cannot_do_without_is_named(run, tmp_path):
    pack, save = tmp_path / "copy", tmp_path / "game.json"
    run("new", pack, "--from", "gauntlet")
    run("play", pack, "--save", save, "--json", input="")
    before = save.read_bytes()
    for path in pack.glob("*.yaml"):
        path.write_text(
            path.read_text("utf-8").replace("  monster: ", "  beast: ").replace("spawn: monster", "spawn: beast"),
            "utf-8",
        )
    result = run("resume", save, "--json", input="")
    assert result.exit_code == 1
    assert "no longer have `monster`" in result.stderr
    assert save.read_bytes() == before


def test_a_panel_that_fails_leaves_the_stats(write, run):
    pack = write("""
        game: {player: hero}
        kinds: {people: {stats: {gold: 0}}}
        people: [hero]
        screen: {sheet: {show: [$(1 / gold)]}}
        actions: {main: {leave: {do: {win: Out.}}}}
    """)
    step = json.loads(run("play", pack, "--json", input="").stdout)
    assert step["view"]["stats"] == {"gold": 0}
    assert "zero" in step["error"]


def test_a_score_of_absurd_size_is_a_damaged_line(run, tmp_path):
    run("play", "gauntlet", "--json", input="retire\n")
    scores = tmp_path / "data" / "scores.jsonl"
    scores.write_text(scores.read_text().replace('"score": "0"', '"score": "1e999999999"'))
    assert "1e9" not in run("scores").stdout
    assert "line" in run("scores").output.lower()
