"""Events as people read them."""

import os
import re
from collections.abc import Iterator, Sequence

from rich.text import Text

from dungeonrules.console.lines import Lines, words
from dungeonrules.engine.events import Event
from dungeonrules.engine.saving.journal import TURN
from dungeonrules.problems import printable

_LOSS = re.compile(r"(^| )−")
_LONGEST_LINE = 1_000  # characters; each part that is added copies the line
_MOST_ROLLS = 50  # that wait for what they led to
_STYLES = {"answer": "bold cyan", "roll": "yellow", "change": "green", "problem": "bold red"}


def is_told(event: Event) -> bool:
    return bool(event.text) and not event.minor and event.kind != "note"


def as_problem(event: Event) -> str:
    return f"A problem in the tables, which does not stop the game: {event.text}"


def turns_backwards(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    end = len(events)
    for start in reversed(range(end)):
        if events[start].kind == TURN or start == 0:
            yield events[start:end]
            end = start


def turn_title(turn: Sequence[Event], several: bool) -> str:
    if not turn or turn[0].kind != TURN:
        return "The start"
    return f"Turn {turn[0].data[0]}" + (f": {turn[0].data[1]}" if several else "")


def compact(events: Sequence[Event], several: bool) -> Lines:
    """A line for each thing that is said, after the rolls that led to it and before the changes that it made."""
    lines: Lines = []
    rolls: Lines = []
    who, last, after_change = "", "", False
    full = True  # the last line has its sentence
    for event in events:
        if event.kind == TURN:
            _add(lines, rolls)
            who, full = f"{event.data[1]} " if several else "", True
        if not is_told(event):
            continue
        if last == "answer" and not full and event.kind != "answer":
            lines[-1].append(":", "cyan")
        if event.kind == "roll":
            rolls.append(words(f"({event.text})", "dim"))
            if len(rolls) == _MOST_ROLLS:
                _add(lines, rolls)
        elif event.kind == "problem":
            _add(lines, rolls)
            lines += [words(as_problem(event), "bold red"), Text()]
            full = False
        elif event.kind == "change":
            if after_change:
                lines[-1].append(" ·" if rolls else ",", "dim")
            _add(lines, [*rolls, words(event.text, "red" if _LOSS.search(event.text) else "green")])
            rolls.clear()
        else:
            if full:
                lines.append(Text())
            elif after_change:
                lines[-1].append(" ·", "dim")
            full = event.kind != "answer"
            text = Text.assemble((printable(event.text), "bold" * (event.kind == "end")))
            _add(lines, [*rolls, text if full else words(f"{who}› {event.text}", "bold cyan")])
            rolls.clear()
            who = ""
        last, after_change = event.kind, after_change if event.kind == "roll" else event.kind == "change"
    _add(lines, rolls)
    return lines[:-1] if last == "problem" and not lines[-1] else lines


def _add(lines: Lines, parts: Lines) -> None:
    if parts and lines and len(lines[-1]) > _LONGEST_LINE:
        lines.append(Text())
    if parts:
        lines[-1:] = [Text(" ").join(part for part in (*lines[-1:], *parts) if part)]
        parts.clear()


def why(events: Sequence[Event]) -> Lines:
    """The last turn in full, with the line of YAML behind each event. A secret game's events have none."""
    lines = []
    for event in next(turns_backwards(events), ()):
        if event.text and event.kind != "note":
            text = {"answer": f"› {event.text}", "roll": event.detail or event.text}.get(event.kind, event.text)
            text += f" ({event.detail})" if event.detail and event.kind != "roll" else ""
            style = _STYLES.get(event.kind, "")
            at = f"  {os.path.basename(event.at.file)}:{event.at.line}" if event.at else ""
            lines.append(words(text, style) + words(at, "dim"))
    return lines or [Text("Nothing has happened yet.")]
