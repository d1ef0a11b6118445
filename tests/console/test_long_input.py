"""Long notes and other long input are kept whole, or the player is told."""

import os
import subprocess
import sys

import pytest
from support.screen_driver import pressing
from support.sessions import COMMAND, resume, start, typed

import dungeonrules
from dungeonrules import limits

GAME = """
    game: {player: hero}
    kinds:
      heroes: {stats: {gold: 0}}
    heroes: [hero]
    actions:
      main:
        dig: {do: {gain: 40d20 gold}}
        leave: {do: {win: Done.}}
"""


def prose(length):
    return " ".join(f"word{number}" for number in range(length))[: length - 1] + "!"


def notes_of(session):
    return [event.text for event in session.journal.events if event.kind == "note"]


@pytest.mark.parametrize("length", [280, limits.NOTE])
def test_a_long_note_is_whole_in_the_save_and_both_journals(run, write, tmp_path, length):
    note, save = prose(length), tmp_path / "game.json"
    assert "Noted." in run("play", write(GAME), "--save", save, input=typed(f"note {note}")).stdout
    assert notes_of(resume(save)) == [note]
    assert f"Note: {note}\n" in run("resume", save, input=typed("journal")).stdout
    assert f"*Note: {note}*" in run("journal", save).stdout


def test_plain_mode_keeps_too_long_a_note_as_several_and_says_so(run, write, tmp_path):
    note, save = prose(12_000), tmp_path / "game.json"
    said = run("play", write(GAME), "--save", save, input=typed(f"note {note}")).stdout
    assert "A note holds 10,000 characters, so these 12,000 are kept as 2 notes." in said
    assert " ".join(notes_of(resume(save))) == note


def test_the_full_screen_keeps_too_long_a_note_open_to_be_shortened(load, monkeypatch):
    monkeypatch.setattr(limits, "NOTE", 300)
    session, note = start(load(GAME)), prose(300)
    screens = pressing(session, ["N", *note, *"abc", "enter", *["backspace"] * 3, "enter"])
    assert "Delete 3 to keep it: a note holds 300 characters" in screens[-5]
    assert "!abc_" in screens[-5]
    assert notes_of(session) == [note]


def test_a_note_taller_than_the_screen_shows_its_end_as_it_is_typed(load):
    session = start(load(GAME))
    screen = pressing(session, ["N", *prose(700)], size=(40, 14))[-1]
    assert "Your note" in screen
    assert screen.endswith("!_")


def test_a_long_note_leaves_room_for_the_rest_of_the_notebooks_legend():
    session = start(dungeonrules.load("labyrinth"))
    session.note(note := prose(limits.NOTE))
    page = session.notebook.page(1, 0)
    assert f"{note[:59]}…" in [meaning for _, meaning in page.legend]
    assert note in page.words
    assert note.split()[-1] in pressing(session, ["J"])[-1]


def test_all_the_faces_of_a_large_roll_can_be_typed(load):
    session = start(load(GAME), own_dice=True)
    session.answer("dig")
    screens = pressing(session, [*"12 " * 39, "7", "enter"])
    assert "12 12 7" in screens[-2]
    assert session.game.view().stats["gold"] == 12 * 39 + 7


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is that of Linux")
def test_a_line_that_the_terminal_cuts_is_reported(write):
    keyboard, terminal = os.openpty()
    with subprocess.Popen([*COMMAND, "play", write(GAME), "--plain"], stdin=terminal, stdout=subprocess.PIPE) as game:
        os.write(keyboard, typed(f"note {'x' * 5_000}", "q").encode())
        said = game.communicate(timeout=60)[0]
    os.close(keyboard)
    os.close(terminal)
    assert b"drops what is past 4,095 bytes" in said
