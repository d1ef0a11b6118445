"""`dungeonrules` with no command."""

from dungeonrules.console.front_end import front_end
from dungeonrules.session.opening import opening


def pick_a_game() -> None:
    with front_end(plain=False) as front:
        opening(front)
