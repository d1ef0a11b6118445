"""The last turn in full, with the line of YAML behind each event. A secret game's events have none."""

import os
from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.lines import Lines, fit, words, wrap
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.session.story import turns_backwards

_STYLES = {"answer": "bold cyan", "roll": "yellow", "change": "green", "problem": "bold red"}


def why(events: Sequence[Event], width: int = 0) -> Lines:
    """Given a `width`, the files and lines keep to a margin of their own."""
    told = [each for each in next(turns_backwards(events), ()) if each.text and each.kind != "note"]
    sources = [words(f"{os.path.basename(each.at.file)}:{each.at.line}" if each.at else "", "dim") for each in told]
    margin = max((source.cell_len for source in sources), default=0) + 2
    lines: Lines = []
    for event, source in zip(told, sources, strict=True):
        text = words(_in_full(event), _STYLES.get(event.kind, ""))
        if width < 3 * margin:
            lines.append(text + "  " + source if source else text)
            continue
        indent = Text("  " * (event.kind in ("roll", "change")))
        first, *rest = (indent + line for line in wrap([text], width - margin - len(indent), hang=2))
        lines += [fit(first, width - margin) + "  " + source, *rest]
    return lines or [Text("Nothing has happened yet.")]


def _in_full(event: Event) -> str:
    if event.kind == "roll":
        verdict = str(event.data[0]).rpartition(": ")[2] if event.data else ""
        return (event.detail or event.text) + f": {verdict}" * (verdict in ("yes", "no"))
    text = f"› {event.text}" if event.kind == "answer" else event.text
    return f"{text} ({event.detail})" if event.detail else text
