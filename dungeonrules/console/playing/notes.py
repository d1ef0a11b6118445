"""The box in which the full screen takes a note."""

from collections.abc import Callable
from functools import cache

from dungeonrules import limits
from dungeonrules.console.fullscreen.keyboard import Keyboard
from dungeonrules.console.lines import Lines, heading, words, wrap
from dungeonrules.problems import printable

_STEP = 500  # characters by which the part that is wrapped moves on, so that lines do not shift with every key


def ask_for_note(keyboard: Keyboard, behind: Callable[[int, int], Lines]) -> str:
    """Gives what was typed, or "" if it was dropped. One that is too long stays in the box to be shortened."""
    note, backdrop = "", cache(behind)

    def draw(width: int, height: int) -> Lines:
        box = _box(note, width, rows=max(height // 2, 1))
        return backdrop(width, height)[: max(height - len(box), 0)] + box

    while (key := keyboard.ask(draw)) != "escape":
        if key == "enter" and len(note.strip()) <= limits.NOTE:
            return note.strip()
        if key == "backspace":
            note = note[:-1]
        elif key == "tab":
            note += " "
        elif len(key) == 1 and printable(key) == key:
            note += key
    return ""


def _box(note: str, width: int, rows: int) -> Lines:
    """A heading, and as much of the note's end as fits."""
    if (excess := len(note.strip()) - limits.NOTE) > 0:
        title = heading(f"Delete {excess:,} to keep it: a note holds {limits.NOTE:,} characters", width, "yellow")
    else:
        title = heading("Your note: Enter keeps it, Esc drops it", width)
    start = max(len(note) - width * rows, 0) // _STEP * _STEP
    return [title, *wrap([words(note[start:]) + "_"], width)[-rows:]]
