"""Picks the full screen or plain mode, and says goodbye."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from dungeonrules.console.fullscreen.app import FullScreen
from dungeonrules.console.fullscreen.keyboard import taken_over
from dungeonrules.console.output import terminal
from dungeonrules.console.plain import Plain
from dungeonrules.console.playing import wording
from dungeonrules.console.playing.reading_out import say

SMALLEST = (40, 14)  # columns and rows: any less starts in plain mode


@contextmanager
def front_end(plain: bool) -> Iterator[FullScreen | Plain]:
    """Ctrl-C and the end of input are ordinary ways out, since every answer is already saved."""
    console = terminal()
    able = sys.stdin.isatty() and sys.stdout.isatty() and console.is_terminal and not console.is_dumb_terminal
    roomy = console.width >= SMALLEST[0] and console.height >= SMALLEST[1]
    front: FullScreen | Plain = Plain()
    try:
        with suppress(KeyboardInterrupt, EOFError), ExitStack() as stack:
            if able and roomy and not plain and not console.legacy_windows:
                front = FullScreen(stack.enter_context(taken_over(console)))
            yield front
        if session := front.session:
            ended = [wording.ending(session)] if session.game.result else []
            say(*(ended if isinstance(front, FullScreen) else [""]), wording.farewell(session))
            sys.exit(bool(session.unsaved))
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        os._exit(0)  # the terminal has been closed, and even Python's last flush would fail
