"""The terminal, taken over: keys in, whole screens out."""

import signal
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from click.termui import raw_terminal
from rich.console import Console
from rich.segment import Segment

from dungeonrules.console.ascii import keeping_columns
from dungeonrules.console.lines import Lines, fit, padded

if TYPE_CHECKING:
    from prompt_toolkit.input import Input


class Keyboard:
    """prompt_toolkit is slow to import, so that waits until the first screen is there to be read."""

    def __init__(self, console: Console, cleanup: ExitStack) -> None:
        self.console = console
        self._cleanup = cleanup
        self._keys: deque[str] = deque()

    def ask(self, draw: Callable[[int, int], Lines]) -> str:
        """Show a screen, again whenever the terminal changes size, until a key is pressed."""
        while True:
            width, height = self.console.size
            lines = [fit(line, width) for line in padded(draw(width, height), height)]
            rendered: list[list[Segment]] = [list(line.render(self.console)) for line in lines]
            self.console.update_screen_lines(rendered)
            if (key := self._next((width, height))) != "redraw":
                return key

    def _next(self, drawn: tuple[int, int]) -> str:
        from dungeonrules.console.playing.keys import INTERRUPT, read_keys

        while not self._keys:
            if self.console.size != drawn:
                return "redraw"
            self._keys += read_keys(self._input)
        if (key := self._keys.popleft()) == INTERRUPT:
            raise KeyboardInterrupt
        return key

    @cached_property
    def _input(self) -> "Input":
        from prompt_toolkit.input import create_input

        source = create_input()
        self._cleanup.enter_context(source.raw_mode())
        return source


@contextmanager
def taken_over(console: Console) -> Iterator[Keyboard]:
    """The terminal is put back however this ends. Being told to stop is the same as Ctrl-C."""
    with ExitStack() as stack:
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
            if number := getattr(signal, name, None):
                stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        stack.enter_context(raw_terminal())  # at once, so that a quick key is not echoed over the first screen
        stack.enter_context(keeping_columns())
        stack.enter_context(console.screen())
        yield Keyboard(console, stack)
