"""A game's story as Markdown."""

import re
from collections.abc import Sequence

from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.problems import printable
from dungeonrules.session.story import Beat, beats, turn_title, turns_backwards

_FORMS = {"answer": "**› {}**", "end": "**{}**"}
_LINE_BREAK = "  \n"  # without the spaces, Markdown runs lines together


def markdown(title: str, facts: str, events: Sequence[Event], several: bool, notes: bool) -> str:
    blocks = [f"# {_escaped(title)}", _opening(_escaped(facts))]
    for turn in reversed(list(turns_backwards(events))):
        lines = [line for beat in beats(turn) for line in _lines(beat)]
        lines += [f"*Note: {_escaped(event.text)}*" for event in turn if notes and event.kind == "note"]
        blocks += [f"## {_escaped(turn_title(turn, several))}", _LINE_BREAK.join(lines)]
    return "\n\n".join(filter(None, blocks))


def _lines(beat: Beat) -> list[str]:
    form = _FORMS.get(beat.kind, "{}")
    lines = [_opening(form.format(_escaped(line))) for line in beat.text.split("\n") if line.strip()]
    changes = _escaped(beat.changes())
    dice = f"*({_escaped('; '.join(beat.dice(sums=True)))})*" if beat.rolls else ""
    last = " ".join(filter(None, (*lines[-1:], changes if lines else _opening(changes), dice)))
    return [*lines[:-1], last] if last else []


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~$]", r"\\\g<0>", " ".join(printable(text).split()))


def _opening(line: str) -> str:
    """So that a line does not start a list, or underline the one before."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line)
