"""The real console, in a pseudo-terminal whose screen is read back by an emulator."""

import os
import signal
import time

import pytest
from support.sessions import COMMAND, STORE, VAULT, resume

from dungeonrules.session.saving import saves

termios = pytest.importorskip("termios")
pexpect, pyte = pytest.importorskip("pexpect"), pytest.importorskip("pyte")
RIGHT, DOWN = "\x1b[C", "\x1b[B"


class Terminal:
    def __init__(self, *words, size=(80, 24), **environment):
        usual = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")}
        env = usual | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"} | environment
        self.child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *map(str, words)], env=env, dimensions=size[::-1])
        self.screen = pyte.Screen(*size)
        self.stream, self.bytes = pyte.ByteStream(self.screen), b""

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def shows(self, *texts, after=""):
        if after:
            self.child.send(after)
        deadline = time.monotonic() + 30
        while not all(text in self.text for text in texts):
            assert time.monotonic() < deadline, self.text
            try:
                data = self.child.read_nonblocking(65536, timeout=0.2)
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                pytest.fail(f"It ended without showing {texts}:\n{self.text}")
            self.bytes += data
            self.stream.feed(data)
        return self.text

    def ends_well(self):
        self.child.expect(pexpect.EOF)
        self.bytes += self.child.before
        modes = termios.tcgetattr(self.child.child_fd)[3]
        self.child.close()
        assert b"Traceback" not in self.bytes
        assert modes & termios.ECHO and modes & termios.ICANON
        assert self.bytes.rfind(b"\x1b[?1049l") >= self.bytes.rfind(b"\x1b[?1049h")
        assert self.bytes.rfind(b"\x1b[?25h") >= self.bytes.rfind(b"\x1b[?25l")
        return self.child.exitstatus == 0


@pytest.fixture
def terminal():
    opened = []
    yield lambda *words, **options: opened.append(Terminal(*words, **options)) or opened[-1]
    for each in opened:
        each.child.close(force=True)


def test_a_whole_game_from_the_first_screen_to_the_next_game(terminal, write):
    pack = write(VAULT)
    screen = terminal("play", pack, "--seed", 1)
    screen.shows("The Vault", "Health ████", "9/9", "d Dig", "q quit")
    screen.shows("does nothing", "First turn", after="z")
    screen.shows("2d6 [1 6]", "1 Take them", after="d")
    screen.shows("+7 Gold", "6/9", "░", after=f"{DOWN}\r")
    screen.shows("Why did that happen?", "Gold: from 0 to 7", "pack.yaml:37", after="W")
    screen.shows("Undone", "9/9", after="\x1bU")
    screen.shows("1 to 3", after="b")
    screen.shows("whole number from 1 to 3", after="9\r")
    screen.shows("d Dig", after="\x1b")
    write(VAULT.replace("say: Virtue.", "sya: Virtue."))
    screen.shows("Did you mean `say`?", "Nothing is lost", after="R")
    write(VAULT.replace("You tiptoe out.", '"[bold]Farewell[/] :skull:"'))
    screen.shows("reloaded", after="\x1bR")
    screen.shows("Are you sure?", after="l")
    screen.shows("[bold]Farewell[/] :skull:", "The end", after="y")
    screen.shows("Game over", "Seed: 1", "A another game", after=" ")
    screen.shows("First turn", "d Dig", after="A")
    screen.child.send("q")
    assert screen.ends_well()
    assert b"dungeonrules resume pack-" in screen.bytes


def test_a_newcomer_picks_the_cave_walks_with_an_arrow_and_resizes(terminal):
    screen = terminal(NO_COLOR="1")
    screen.shows("What will you play?", "Calculator Cave", "The Gauntlet")
    screen.shows("Which rules?", after=screen.text.partition("  Calculator Cave")[0][-1])
    screen.shows("How many", after="\r")
    screen.shows("@", "→ East", after="\r")
    screen.shows("› East", after=RIGHT)
    screen.screen.resize(30, 120)
    screen.child.setwinsize(30, 120)
    screen.shows("─" * 84)
    screen.shows("Esc back", "Keys", after="?")
    assert {cell.fg for row in screen.screen.buffer.values() for cell in row.values()} == {"default"}
    assert b"[32m" not in screen.bytes and b"38;5" not in screen.bytes


@pytest.mark.parametrize("way", ["ctrl-c", "ctrl-d", "terminate", "hang up"])
def test_every_way_out_restores_the_terminal_and_keeps_the_open_question(terminal, write, way):
    screen = terminal("play", write(VAULT), "--seed", 1)
    screen.shows("q quit")
    screen.shows("Take them", after="d")
    if way == "hang up":
        screen.child.ptyproc.fileobj.close()
        assert screen.child.wait() == 0
    else:
        screen.child.kill(signal.SIGTERM) if way == "terminate" else screen.child.sendcontrol(way[-1])
        assert screen.ends_well()
    assert resume(next(saves.newest_first(STORE))[0]).game.question.options[0].id == "take_them"


@pytest.mark.parametrize("paste", ["one\rdig\r\nlast", "\x1b[200~one\ndig\n\nlast\x1b[201~"])
def test_a_pasted_note_keeps_its_later_lines_and_none_of_it_is_played(terminal, write, paste):
    screen = terminal("play", write(VAULT), "--seed", 1)
    screen.shows("q quit")
    screen.shows("Your note", after="N")
    screen.shows("one dig last_", after=paste)
    screen.shows("Noted.", "First turn", after="\r")
    screen.shows("Note: one dig last", after="J")


def test_a_terminal_without_unicode_gets_stand_ins(terminal, write):
    screen = terminal("play", write(VAULT), "--seed", 1, PYTHONIOENCODING="ascii")
    screen.shows("q quit")
    screen.shows("Health ####", "> Take them", "You lose 3 Health.", after="d1")
    assert screen.bytes.isascii()


@pytest.mark.parametrize("options", [{"size": (30, 40)}, {"TERM": "dumb"}])
def test_a_tiny_or_dumb_terminal_gets_plain_mode(terminal, write, options):
    screen = terminal("play", write(VAULT), "--seed", 1, **options)
    screen.shows("d: Dig")
    screen.shows("You find 7 coins.", after="d\r")
    screen.child.sendintr()
    assert screen.ends_well()
    assert b"\x1b" not in screen.bytes
