"""`dungeonrules` with no command."""

from dungeonrules.console.playing.front import front_end
from dungeonrules.console.playing.opening import opening


def pick_a_game() -> None:
    with front_end(plain=False) as front:
        opening(front)
