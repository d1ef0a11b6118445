"""The terminal, taken over: keys in, whole screens out."""

import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from rich.console import Console
from rich.segment import Segment

from dungeonrules.console.ascii import keeping_columns
from dungeonrules.console.lines import Lines, fit, padded
from dungeonrules.session.stakes_task import Progress

if TYPE_CHECKING:
    from dungeonrules.console.fullscreen.keys import KeyReader

Work = Callable[[], Progress]  # does a moment's worth
_SETTLING = 0.02  # seconds in which the terminal has the processor, to show a new screen


class Keyboard:
    """prompt_toolkit is slow to import, so that waits until the first screen is there to be read."""

    def __init__(self, console: Console, cleanup: ExitStack) -> None:
        self.console = console
        self._cleanup = cleanup
        self._keys: deque[str] = deque()
        self._work: Work | None = None
        self._has_news = False
        self._quiet_until = 0.0

    def ask(self, draw: Callable[[int, int], Lines], work: Work | None = None) -> str:
        """Show a screen until a key is pressed: again whenever the terminal changes size, and when `work` has news."""
        self._work = work
        while True:
            width, height = self.console.size
            lines = [fit(line, width) for line in padded(draw(width, height), height)]
            rendered: list[list[Segment]] = [list(line.render(self.console)) for line in lines]
            self.console.update_screen_lines(rendered)
            self._has_news, self._quiet_until = False, time.monotonic() + _SETTLING
            if (key := self._next((width, height))) != "redraw":
                return key

    def _next(self, drawn: tuple[int, int]) -> str:
        from dungeonrules.console.fullscreen.keys import INTERRUPT

        while not self._keys:
            if self.console.size != drawn:
                return "redraw"
            self._keys += self._reader.read(self._slice if self._work else None)
            if self._has_news and not self._keys:
                return "redraw"
        if (key := self._keys.popleft()) == INTERRUPT:
            raise KeyboardInterrupt
        return key

    def _slice(self) -> bool:
        if time.monotonic() < self._quiet_until:
            time.sleep(_SETTLING / 10)
        elif self._work and (progress := self._work()) is not Progress.BUSY:
            self._has_news, self._work = True, self._work if progress else None
        return not self._has_news

    @cached_property
    def _reader(self) -> "KeyReader":
        from prompt_toolkit.input import create_input

        from dungeonrules.console.fullscreen.keys import reading_keys

        source = create_input()
        self._cleanup.enter_context(source.raw_mode())
        return self._cleanup.enter_context(reading_keys(source))


@contextmanager
def taken_over(console: Console) -> Iterator[Keyboard]:
    """The terminal is put back however this ends. Being told to stop is the same as Ctrl-C."""
    with ExitStack() as stack:
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
            if number := getattr(signal, name, None):
                stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        stack.enter_context(_raw_terminal())  # at once, so that a quick key is not echoed over the first screen
        stack.enter_context(keeping_columns())
        stack.enter_context(console.screen())
        yield Keyboard(console, stack)


@contextmanager
def _raw_terminal() -> Iterator[None]:
    """Turns off the terminal's echo and line editing, without waiting for prompt_toolkit to be imported."""
    if sys.platform == "win32":  # its console echoes only while a program reads a line
        yield
    else:
        import termios
        import tty

        usual = termios.tcgetattr(sys.stdin)
        try:
            tty.setraw(sys.stdin)
            yield
        finally:
            with suppress(termios.error):  # the terminal may have been closed
                termios.tcsetattr(sys.stdin, termios.TCSADRAIN, usual)
