"""Saving and resuming: crashes, damaged files, full disks, two windows and older formats."""

import errno
import json
import os
import random
import re
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from replays import frozen
from support.sessions import (
    COMMAND,
    FIXTURES,
    STORE,
    VAULT,
    any_answer,
    journal_of,
    resume,
    rules_of,
    start,
    steps,
    story,
    typed,
)

from dungeonrules import bundled, limits
from dungeonrules.problems import PackError
from dungeonrules.session import session as sessions
from dungeonrules.session.saving import saves, store

THOROUGH = bool(os.environ.get("DUNGEONRULES_THOROUGH"))
EXPECTED = json.loads((FIXTURES / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.json"


@pytest.fixture
def saved(save, load):
    """A game stopped between the roll of an action and its choice."""
    session = start(load(VAULT), save)
    for answer in ("dig", "take_them", "dig"):
        session.answer(answer)
    return session


def seen(session):
    game, book = session.game, session.notebook
    pages = [book.page(game.seat, page) for page in range(min(book.pages(game.seat), 2))]
    return game.question, game.result, game.view(), story(session), pages


@pytest.mark.parametrize("seed", range(12 if THOROUGH else 2))
@pytest.mark.parametrize("game", bundled.games())
def test_a_game_resumed_at_random_questions_is_the_same_as_an_unbroken_one(game, seed, save, monkeypatch):
    rules, chance = rules_of(game), random.Random(seed)
    monkeypatch.setattr(sessions, "load", lambda *origin, **options: rules)  # only to save the time of loading it
    how = {"seed": seed, "players": rules.game.players[-(seed % 2)], "own_dice": seed % 4 in (1, 2)}
    unbroken, broken = start(rules, **how), start(rules, save, **how)
    for _ in range(80 if THOROUGH else 14):
        if chance.random() < 0.3:
            broken = resume(save)
            assert broken.take_notices() == []
            assert seen(broken) == seen(unbroken)
            if rules.game.undo and chance.random() < 0.2 and broken.undo():
                assert unbroken.undo()
                assert seen(broken) == seen(unbroken)
        if unbroken.game.result:
            break
        answer = any_answer(unbroken.game.question, chance)
        assert [each.text for each in broken.answer(answer)] == [each.text for each in unbroken.answer(answer)]
    assert seen(resume(save)) == seen(unbroken)


@pytest.mark.parametrize("seed", range(50 if THOROUGH else 3))
def test_a_process_killed_at_any_moment_leaves_a_save_with_all_that_it_showed(seed, save, write, load):
    answers, chance = ["dig", "leave_them", "bet", "2"] * 500, random.Random(seed)
    words = ["play", str(write(VAULT)), "--json", "--seed", "1", "--save", str(save)]
    with subprocess.Popen([*COMMAND, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        shown = [process.stdout.readline()]
        listener = threading.Thread(target=lambda: shown.extend(process.stdout))
        listener.start()
        os.write(process.stdin.fileno(), typed(*answers).encode())
        time.sleep(chance.uniform(0, 0.08))
        process.kill()
        listener.join()
    resumed = resume(save)
    answered = sum(event.kind == "answer" for event in resumed.journal.events)
    assert answered - (len(shown) - 1) in (0, 1)
    unbroken = start(load(VAULT))
    for answer in answers[:answered]:
        unbroken.answer(answer)
    assert resumed.take_notices() == []
    assert seen(resumed) == seen(unbroken)


def test_a_stop_between_the_journal_and_the_save_leaves_no_trace(saved, save):
    before, told = save.read_bytes(), story(saved)
    saved.answer("take_them")
    save.write_bytes(before)
    resumed = resume(save)
    assert story(resumed) == told
    resumed.answer("leave_them")
    assert story(resume(save)) == story(resumed)


def test_the_journal_is_appended_and_the_save_does_not_grow(load, save):
    session, sizes, written = start(load(VAULT), save), [], b""
    for turn in range(60):
        session.answer("dig")
        session.undo() if turn % 7 == 0 else session.answer("leave_them")
        assert journal_of(save).read_bytes().startswith(written)
        written = journal_of(save).read_bytes()
        sizes.append(save.stat().st_size)
    assert sizes[-1] < sizes[2] * 1.02


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b'"gold":7', b'"gold":8'),
        lambda data: b"\xff\xfe\x00 not a save",
        lambda data: b"[1, 2]",
        lambda data: b'{"format": "one"}',
        lambda data: b"[" * 100_000,
    ],
)
@pytest.mark.parametrize("command", ["resume", "journal"])
def test_a_damaged_save_gives_a_message_and_is_left_alone(saved, save, run, spoil, command):
    spoilt = spoil(save.read_bytes())
    assert spoilt != save.read_bytes()
    save.write_bytes(spoilt)
    result = run(command, save)
    assert (result.exit_code, result.stdout, save.read_bytes()) == (1, "", spoilt)
    assert "damaged" in result.stderr


def leaves(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list) and key != "generator":
            yield from leaves(value)


def test_a_save_with_the_right_checksum_and_the_wrong_shape_is_refused_or_plays(saved, save, monkeypatch):
    monkeypatch.setattr(sessions, "load", lambda *origin, **options: saved.game.pack)
    whole = saves.decode(save.read_bytes(), save)
    refused = 0
    for node, key in list(leaves(whole)):
        for wrong in (None, "x", [], {"thing": 0}):
            right, node[key] = node[key], wrong
            save.write_bytes(saves.encode(whole))
            node[key] = right
            try:
                resumed = resume(save)
                resumed.slot = None
                resumed.answer(resumed.game.question.options[0].id)
                resumed.game.view()
            except PackError:
                refused += 1
    assert refused > 100


def test_a_save_that_an_editor_has_laid_out_afresh_still_opens(saved, save):
    save.write_text(json.dumps(json.loads(save.read_bytes()), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert seen(resume(save)) == seen(saved)


def test_a_save_from_a_newer_version_says_so(saved, save, run):
    save.write_text('{"format": 2, "anything": "else"}')
    result = run("resume", save)
    assert (result.exit_code, save.read_text()) == (1, '{"format": 2, "anything": "else"}')
    assert "newer" in result.stderr


def test_a_game_goes_on_without_its_journal(saved, save):
    journal_of(save).unlink()
    resumed = resume(save)
    assert "story is lost" in resumed.take_notices()[0]
    assert resumed.game.question == saved.game.question
    resumed.answer("leave_them")
    assert [event.text for event in resume(save).journal.events] == ["Leave them", "Virtue."]


def test_a_damaged_journal_is_read_as_far_as_it_can_be_and_kept(saved, save):
    spoilt = journal_of(save).read_bytes().replace(b"+7 Gold", b"+8 Gold")
    journal_of(save).write_bytes(spoilt)
    resumed = resume(save)
    resumed.answer("leave_them")
    assert story(resumed)[:-2] == story(saved)[:6]
    assert save.with_name("game.json.old1.journal").read_bytes() == spoilt


@pytest.mark.parametrize("failing_write", [0, 1])
def test_a_full_disk_leaves_the_save_as_it_was_and_a_later_answer_catches_up(saved, save, monkeypatch, failing_write):
    before, writes = save.read_bytes(), iter(range(9))

    def fsync(descriptor):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    saved.answer("leave_them")
    assert "No space left on device" in saved.take_notices()[0]
    assert save.read_bytes() == before
    files = sorted(path.name for path in save.parent.iterdir())
    assert files == [".game.json.lock", "game.json", "game.json.journal", "pack.yaml"]
    saved.answer("bet")
    assert seen(resume(save)) == seen(saved)


def test_leaving_with_answers_unsaved_is_a_failure(saved, save, run, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    result = run("resume", save, input=typed("leave_them"))
    assert result.exit_code == 1
    assert "could not be saved: No space left on device" in result.stdout


def test_two_new_games_have_two_saves(run, write):
    for _ in range(2):
        run("play", write(VAULT), "--seed", 1, "--json")
    assert len(list(saves.newest_first(STORE))) == 2


def test_one_save_played_in_two_windows_becomes_two(saved, save):
    other = resume(save)
    saved.answer("take_them")
    other.answer("leave_them")
    assert "elsewhere" in other.take_notices()[0]
    assert seen(resume(save)) == seen(saved)
    assert seen(resume(other.slot.name)) == seen(other) != seen(saved)


@pytest.mark.parametrize("target", ["game.json", "pack.yaml", ".", "no/such/folder.json"])
def test_a_new_game_overwrites_nothing(saved, tmp_path, run, target):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run("play", tmp_path / "pack.yaml", "--save", tmp_path / target)
    assert result.exit_code == 1
    assert "bad-save" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_no_save_writes_nothing(run, write):
    assert steps(run("play", write(VAULT), "--no-save", "--json", input=typed("leave")))[-1]["result"]
    assert not store.data_folder().exists()


def test_resume_takes_the_newest_unfinished_game_or_a_name_from_the_list(run, write):
    for age, answers in enumerate([("leave",), ("bet",), ("dig",)]):
        known = set(Path(STORE.folder()).glob("*.json"))
        run("play", write(VAULT), "--json", input=typed(*answers))
        (path,) = set(Path(STORE.folder()).glob("*.json")) - known
        os.utime(path, (1e9 - age, 1e9 - age))
    assert steps(run("resume", "--json"))[0]["question"]["max"] == 3
    assert path.stem in run("list").stdout
    assert steps(run("resume", path.stem, "--json"))[0]["question"]["options"][0]["id"] == "take_them"


@pytest.mark.parametrize("words", [["resume"], ["journal"], ["resume", "nowhere.json"]])
def test_with_no_save_there_is_a_message(run, words):
    result = run(*words)
    assert result.exit_code == 1
    assert "no " in result.stderr


@pytest.fixture
def fixtures(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES, tmp_path / "old"))


@pytest.mark.parametrize("game", ["cave", "gauntlet", "labyrinth", "valhalla"])
def test_a_first_release_save_opens_whole_under_the_tables_that_made_it(fixtures, game):
    session, expected = resume(STORE.find(f"{game}.json"), pack=str(frozen(game))), EXPECTED[game]
    assert session.take_notices() == []
    assert session.game.turn == expected["turn"]
    assert expected["stats"].items() <= session.game.view().stats.items()
    assert [event.text for event in session.journal.events][-5:] == expected["last"]
    assert session.answer(any_answer(session.game.question, random.Random(1)))


@pytest.mark.parametrize("game", ["cave", "gauntlet", "labyrinth", "valhalla"])
def test_a_first_release_save_plays_on_under_the_bundled_tables(fixtures, game):
    session, expected, chance = resume(STORE.find(f"{game}.json")), EXPECTED[game], random.Random(1)
    assert not any("dropped" in notice or "lost" in notice for notice in session.take_notices())
    assert expected["stats"].items() <= session.game.view().stats.items()
    while session.game.question and session.game.turn < expected["turn"] + 5:
        assert session.answer(any_answer(session.game.question, chance))
    assert session.game.turn > expected["turn"]


def test_a_first_release_save_goes_on_in_mid_action_with_the_same_dice(fixtures):
    session = resume(STORE.find("vault.json"))
    assert session.take_notices() == []
    assert [each.text for answer in ("take_them", "dig") for each in session.answer(answer)] == EXPECTED["vault"][
        "next"
    ]


COUNTING_GAME = """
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
def counting_save(run, write, tmp_path):
    run("play", write(COUNTING_GAME), "--json", "--save", tmp_path / "game.json")
    return tmp_path / "game.json"


def gold(run, save):
    return steps(run("resume", save, "--json"))[0]["view"]["stats"]["gold"]


def test_a_good_save_is_not_replaced_by_one_too_large_to_read(run, counting_save, monkeypatch):
    monkeypatch.setattr(limits, "SAVE_BYTES", 25_000)
    result = run("resume", counting_save, "--json", input=typed("ten", "grow"))
    assert "past the limit of 25,000 bytes" in steps(result)[-1]["events"][-1]["text"]
    assert result.exit_code == 1
    assert gold(run, counting_save) == 10
    assert run("journal", counting_save).exit_code == 0


def test_two_answers_at_the_same_instant_are_both_kept(run, counting_save):
    """Each process dawdles between its look at the save and its write, so without a lock they would overlap."""
    dawdle = "import os, time; os.fsync = lambda file: time.sleep(0.2); from dungeonrules.cli import main; main()"
    command = [COMMAND[0], "-c", dawdle, "resume", counting_save, "--json"]
    windows = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) for _ in range(2)]
    for window in windows:
        window.stdout.readline()
    for window, answer in zip(windows, (b"one\n", b"ten\n"), strict=True):
        window.stdin.write(answer)
    said = b"".join(window.communicate()[0] for window in windows)
    (moved,) = Path(STORE.folder()).glob("*.json")
    assert said.count(b"played elsewhere") == 1
    assert {gold(run, counting_save), gold(run, moved)} == {1, 10}
    assert [run("journal", each).stdout.count("## Turn") for each in (counting_save, moved)] == [1, 1]


def test_a_lock_that_is_never_given_up_is_reported(run, counting_save, monkeypatch):
    monkeypatch.setattr(store, "_LOCK_TIMEOUT", 0)
    with STORE.lock(str(counting_save)):
        assert "another program is holding the file" in run("resume", counting_save, "--json", input="one\n").stdout
    assert gold(run, counting_save) == 0


def test_the_journal_keeps_its_lines_as_commonmark(run, counting_save):
    run("resume", counting_save, "--json", input="sing\n")
    turn = MarkdownIt("commonmark").render(run("journal", counting_save).stdout).rpartition("</h2>")[2]
    lines = [re.sub("<.*?>", "", line).strip() for line in turn.split("<br />")]
    assert lines == ["› Sing", "Roses are red,", "- or so I am told.", "==="]
