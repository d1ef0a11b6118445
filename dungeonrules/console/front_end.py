"""Play in a terminal: picks the full screen or plain mode, and says goodbye."""

import errno
import os
import sys
from contextlib import suppress

from dungeonrules.console.plain import PlainMode, say
from dungeonrules.session.controller import Controller
from dungeonrules.session.saving.store import FileStore
from dungeonrules.session.session import Session

_MIN_COLUMNS, _MIN_ROWS = 40, 14  # a smaller window starts in plain mode


def play_in_terminal(session: Session | None, plain: bool) -> None:
    """Play a game, or else start at the opening menu.

    Ctrl-C and the end of input are ordinary ways out, since every answer is already saved.
    """
    plain = plain or not _can_fill_screen()
    controller = Controller(FileStore(), is_typed=plain)
    try:
        with suppress(KeyboardInterrupt, EOFError):
            if session:
                controller.play(session)
            else:
                controller.show_opening()
            if plain:
                PlainMode(controller).run()
            else:
                from dungeonrules.console.fullscreen.app import run_full_screen  # plain mode does not wait for rich

                run_full_screen(controller)
        if controller.session:
            _say_goodbye(controller.session, plain)
            sys.exit(bool(controller.session.save_failure))
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        os._exit(0)  # the terminal has been closed, and even Python's last flush would fail


def _say_goodbye(session: Session, plain: bool) -> None:
    from dungeonrules.session.ending import describe_ending, farewell  # the first question does not wait for it

    if plain:
        say("")
    elif session.game.result:
        say(describe_ending(session))
    say(farewell(session))


def _can_fill_screen() -> bool:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    from dungeonrules.console.lines import terminal  # a pipe does not wait for rich

    console = terminal()
    is_able = console.is_terminal and not console.is_dumb_terminal and not console.legacy_windows
    return is_able and console.width >= _MIN_COLUMNS and console.height >= _MIN_ROWS
