"""The terminal, taken over: keys in, whole screens out."""

import os
import re
import select
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click
from click.termui import raw_terminal
from rich.console import Console
from rich.segment import Segment

from dungeonrules.console.lines import Lines, fit, padded

_SPELLINGS = {  # as Unix terminals send them, and then Windows
    "up": "\x1b[A \x1bOA \xe0H \x00H",
    "down": "\x1b[B \x1bOB \xe0P \x00P",
    "right": "\x1b[C \x1bOC \xe0M \x00M",
    "left": "\x1b[D \x1bOD \xe0K \x00K",
    "home": "\x1b[H \x1bOH \x1b[1~ \x1b[7~ \xe0G \x00G",
    "end": "\x1b[F \x1bOF \x1b[4~ \x1b[8~ \xe0O \x00O",
    "pageup": "\x1b[5~ \xe0I \x00I",
    "pagedown": "\x1b[6~ \xe0Q \x00Q",
    "enter": "\r \n \x1bOM",
    "backspace": "\x7f \x08",
    "tab": "\t",
    "backtab": "\x1b[Z",
    "escape": "\x1b",
    "redraw": "\x0c",
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split(" ")}
_KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|^[\x00\xe0][G-S]$|.", re.DOTALL)


def split_keys(typed: str) -> list[str]:
    return [_NAMES.get(key, key) for key in _KEY.findall(typed)]


class _Resized(Exception):
    pass


class Keyboard:
    def __init__(self, console: Console, descriptor: int) -> None:
        self.console = console
        self._descriptor = descriptor  # -1 on Windows
        self._keys: deque[str] = deque()
        self._waiting = False
        self._drawn = console.size

    def ask(self, draw: Callable[[int, int], Lines]) -> str:
        """Show a screen, again whenever the terminal changes size, until a key is pressed."""
        while True:
            width, height = self._drawn = self.console.size
            lines = [fit(line, width) for line in padded(draw(width, height), height)]
            rendered: list[list[Segment]] = [list(line.render(self.console)) for line in lines]
            self.console.update_screen_lines(rendered)
            if (key := self._next()) != "redraw":
                return key

    def _next(self) -> str:
        try:
            self._waiting = True
            if not self._keys and self.console.size == self._drawn:
                self._keys += split_keys(self._read())
            self._waiting = False
        except _Resized:
            pass
        key = self._keys.popleft() if self._keys else "redraw"
        if key in ("\x03", "\x04"):
            raise KeyboardInterrupt
        return key

    def _read(self) -> str:
        # click throws away whatever was typed while the screen was being drawn.
        if self._descriptor >= 0 and select.select([self._descriptor], [], [], 0)[0]:
            return os.read(self._descriptor, 4096).decode(sys.stdin.encoding, "replace") or "\x04"
        return click.getchar() or "\x04"

    def resized(self, *_: Any) -> None:
        if self._waiting:
            self._waiting = False
            raise _Resized


@contextmanager
def _handling(name: str, handler: Callable[..., Any]) -> Iterator[None]:
    number = getattr(signal, name, None)
    before = signal.signal(number, handler) if number else None
    try:
        yield
    finally:
        if number:
            signal.signal(number, before)


@contextmanager
def taken_over(console: Console) -> Iterator[Keyboard]:
    """The terminal is put back however this ends. Being told to stop is the same as Ctrl-C."""
    with ExitStack() as stack:
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
            stack.enter_context(_handling(name, signal.default_int_handler))
        keyboard = Keyboard(console, stack.enter_context(raw_terminal()))
        stack.enter_context(_handling("SIGWINCH", keyboard.resized))
        stack.enter_context(console.screen())
        yield keyboard
