"""`dungeonrules` with no command."""

from dungeonrules.console.front_end import play_in_terminal


def pick_a_game() -> None:
    play_in_terminal(None, plain=False)
