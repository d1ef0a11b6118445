"""The last turn in full, with the line of YAML behind each event. A secret game's events have none."""

import os
from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.lines import Lines, words
from dungeonrules.console.playing.story import turns_backwards
from dungeonrules.engine.events import Event

_STYLES = {"answer": "bold cyan", "roll": "yellow", "change": "green", "problem": "bold red"}


def why(events: Sequence[Event]) -> Lines:
    lines = []
    for event in next(turns_backwards(events), ()):
        if event.text and event.kind != "note":
            text = {"answer": f"› {event.text}", "roll": event.detail or event.text}.get(event.kind, event.text)
            text += f" ({event.detail})" if event.detail and event.kind != "roll" else ""
            at = f"  {os.path.basename(event.at.file)}:{event.at.line}" if event.at else ""
            lines.append(words(text, _STYLES.get(event.kind, "")) + words(at, "dim"))
    return lines or [Text("Nothing has happened yet.")]
