"""Printing. Whatever a pack or a user wrote is only ever text."""

import sys

from rich.console import Console


def terminal(stderr: bool = False) -> Console:
    """Return a console that reads no markup or emoji codes, and does not break long lines in a pipe."""
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=piped)
