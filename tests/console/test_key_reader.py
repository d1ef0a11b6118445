"""Reading keys from the terminal, however their bytes arrive."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager
from threading import Timer

import pytest
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from dungeonrules.console.fullscreen import keys
from dungeonrules.console.fullscreen.keys import reading_keys


@pytest.fixture
def pipe():
    with create_pipe_input() as pipe:
        yield pipe


@pytest.fixture
def reader(pipe):
    with reading_keys(pipe) as reader:
        yield reader


class WindowsConsole:
    """Like prompt_toolkit's, it reports a key by a callback on the event loop, even once it has been detached."""

    closed = False

    def __init__(self):
        self.waiting = []

    @contextmanager
    def attach(self, ready):
        self.loop, self.ready = asyncio.get_running_loop(), ready
        yield

    def press(self, *presses):
        self.waiting += presses
        self.loop.call_soon_threadsafe(self.ready)

    def read_keys(self):
        presses, self.waiting = self.waiting, []
        return presses

    def flush_keys(self):
        return []


@pytest.mark.parametrize(
    ("sent", "names"),
    [
        ("a\x1b[A\x1bOB\x1b[5~\ràé", ["a", "up", "down", "pageup", "enter", "à", "é"]),
        ("\x1b[H\x1b[4~\t\x1b[Z\x7f\x08\x1bOM", ["home", "end", "tab", "backtab", "backspace", "backspace", "enter"]),
        ("\x1b", ["escape"]),
        ("\x1bU", ["escape", "U"]),
        ("\x03", ["interrupt"]),
        ("\x1b[1;5Ds", ["c-left", "s"]),  # as Windows 10 sends it too
        ("àK", ["à", "K"]),  # which older ways of reading Windows took for an arrow
        ("\x1b[1;3D", ["\x1b[1;3D"]),  # Alt-Left is neither Esc nor a step west
        ("\x1b[57414;2ud", ["\x1b[57414;2u", "d"]),  # nor is an unknown key a row of digits
    ],
)
def test_keys_that_arrive_together_are_told_apart(pipe, reader, sent, names):
    pipe.send_text(sent)
    assert reader.read() == names


@pytest.mark.parametrize(("key", "name"), [("\x1b[B", "down"), ("\x1b[6~", "pagedown"), ("竜", "竜")])
def test_a_key_that_is_split_anywhere_is_one_key(pipe, reader, monkeypatch, key, name):
    monkeypatch.setattr(keys, "PAUSE", 30)
    data = key.encode()
    for cut in range(1, len(data)):
        pipe.send_bytes(data[:cut])
        Timer(0.03, pipe.send_bytes, [data[cut:]]).start()
        assert reader.read() == [name]


def test_pasted_japanese_is_whole(pipe, reader):
    text, read = "北の扉には罠がある。" * 50, []
    pipe.send_text(text)
    while some := reader.read():
        read += some
    assert read == list(text)


def test_the_end_of_input_is_a_way_out(pipe, reader):
    pipe.close()
    assert reader.read() == ["interrupt"]


@pytest.mark.parametrize(
    ("presses", "names"),
    [
        ([(Keys.ControlLeft, "\x1b[1;5D"), (Keys.Left, "\x1b[D")], ["c-left", "left"]),
        ([(Keys.BracketedPaste, "12\r")], ["1", "2", "enter"]),
        ([("\ud83d", "\ud83d"), ("\udc00", "\udc00")], ["🐀"]),
        ([(Keys.WindowsMouseEvent, "LEFT;MOUSE_UP;1;1"), ("d", "d")], ["d"]),
    ],
)
def test_what_the_windows_console_gives(presses, names):
    console = WindowsConsole()
    with reading_keys(console) as reader:
        console.press(*(KeyPress(*each) for each in presses))
        assert reader.read() == names


def test_a_key_that_comes_just_as_a_pause_ends_is_kept():
    class LateConsole(WindowsConsole):
        def flush_keys(self):
            self.press(KeyPress("a"))
            return []

    with reading_keys(LateConsole()) as reader:
        assert [reader.read(), reader.read()] == [[], ["a"]]


def test_a_key_that_comes_in_the_last_slice_of_work_is_kept(monkeypatch):
    monkeypatch.setattr(keys, "PAUSE", 30)
    console = WindowsConsole()

    def work():
        console.press(KeyPress("a"))
        return False

    with reading_keys(console) as reader:
        assert [reader.read(work), reader.read()] == [[], ["a"]]


def test_a_key_that_comes_as_the_game_ends_is_left_for_the_shell():
    console = WindowsConsole()
    with reading_keys(console):
        console.press(KeyPress("a"))
    assert console.waiting == [KeyPress("a")]


def test_work_goes_on_until_a_key_comes_or_it_is_done(pipe, reader, monkeypatch):
    monkeypatch.setattr(keys, "PAUSE", 30)
    slices = []

    def work():
        slices.append(len(slices))
        if len(slices) == 3:
            pipe.send_text("a")
        return len(slices) < 5

    assert (reader.read(work), len(slices)) == (["a"], 3)
    assert (reader.read(work), len(slices)) == ([], 5)


def test_esc_is_a_key_while_work_goes_on(pipe, reader):
    pipe.send_text("\x1b")
    assert reader.read(lambda: True) == ["escape"]


def test_a_new_games_first_screen_waits_for_no_slow_library():
    program = (
        "import sys, dungeonrules, dungeonrules.cli.play, dungeonrules.console.fullscreen.app;"
        "from dungeonrules.cli.play import FileStore, Session, Slot;"
        "Session.start(dungeonrules.load('gauntlet'), Slot.new(FileStore(), 'gauntlet'));"
        "print(*{'prompt_toolkit', 'asyncio', 'filelock'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""
