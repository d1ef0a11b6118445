"""A game's story as Markdown."""

import re
from collections.abc import Sequence
from itertools import groupby

from dungeonrules.console.playing.story import is_told, turn_title, turns_backwards
from dungeonrules.engine.events import Event
from dungeonrules.problems import printable

_FORMS = {"answer": "**› {}**", "end": "**{}**", "note": "*Note: {}*"}
_LINE_BREAK = "  \n"  # without the spaces, Markdown runs lines together


def markdown(title: str, facts: str, events: Sequence[Event], several: bool, notes: bool) -> str:
    blocks = [f"# {_escaped(title)}", _opening(_escaped(facts))]
    for turn in reversed(list(turns_backwards(events))):
        told = [event for event in turn if event.text.strip() and (is_told(event) or (notes and event.kind == "note"))]
        lines = []
        for aside, run in groupby(told, key=lambda event: event.kind in ("roll", "change")):
            if aside:
                lines.append(f"*({'; '.join(_escaped(event.text) for event in run)})*")
            else:
                lines += [line for event in run for line in _lines(event)]
        blocks += [f"## {_escaped(turn_title(turn, several))}", _LINE_BREAK.join(lines)]
    return "\n\n".join(filter(None, blocks))


def _lines(event: Event) -> list[str]:
    form = _FORMS.get(event.kind, "{}")
    return [_opening(form.format(_escaped(line))) for line in event.text.split("\n") if line.strip()]


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~$]", r"\\\g<0>", " ".join(printable(text).split()))


def _opening(line: str) -> str:
    """So that a line does not start a list, or underline the one before."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line)
