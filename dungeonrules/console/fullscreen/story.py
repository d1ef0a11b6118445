"""The story as lines: prose on the left, and dice dim at its side."""

import re
from collections.abc import Sequence
from enum import Enum

from rich.text import Text

from dungeonrules.console.lines import Lines, fit, flow, is_drawing, words, wrap
from dungeonrules.problems import printable
from dungeonrules.session.story import Beat

WIDEST = 100  # columns; prose that is any wider is hard to read
_STYLES = {"answer": "bold cyan", "problem": "bold red", "end": "bold"}
_TONES = {"good": "green", "bad": "bright_red", "": ""}
_LINE_END = re.compile(r"(?<=\S) *\n(?=[a-z])|(?<=[^\n]{59}\S) *\n(?=\S)")  # where a writer only ran out of room
_LEAST_ROLLS = 2  # of a beat, that are worth a line of their own
_STRAY = 3  # columns: a last line as short as "12." takes another word down with it
_PASSAGE = 160  # characters


class Dice(Enum):
    BRIEF = "Dice are shown in brief."
    SUMS = "Dice are shown with their sums."
    NONE = "Dice are not shown. W still explains them."

    def following(self) -> "Dice":
        levels = list(Dice)
        return levels[(levels.index(self) + 1) % len(levels)]


def story_lines(beats: Sequence[Beat], width: int, dice: Dice, is_tight: bool = False) -> Lines:
    """A long passage has a blank line between it and any prose that follows. If it `is_tight`, only words get lines."""
    width = min(width, WIDEST)
    if [beat.kind == "answer" for beat in beats] == [True, False] and not beats[0].rolls:
        asked = _prose(beats[0], width)
        reply = _beat(beats[1], max(width - asked[0].cell_len - 2, 1), dice)
        if len(asked) == len(reply) == 1 and reply[0].cell_len + asked[0].cell_len + 2 <= width:
            return [asked[0] + "  " + reply[0]]
    lines: Lines = []
    after_passage = False
    for beat in beats:
        is_prose = beat.kind not in ("answer", "change")
        lines += [Text()] * (after_passage and is_prose and not is_tight) + _beat(beat, width, dice, is_tight)
        after_passage = is_prose and len(beat.text) > _PASSAGE
    return lines


def _beat(beat: Beat, width: int, dice: Dice, is_tight: bool = False) -> Lines:
    """The words come first. In brief, the dice have what is left of the last line, or else one line of their own."""
    lines = _prose(beat, width)
    rolls = [] if dice is Dice.NONE else beat.dice(sums=dice is Dice.SUMS)
    if not rolls:
        return lines
    room = width - lines[-1].cell_len - 2 if lines else 0
    order = beat.dice_by_weight()
    if _joined(rolls if dice is Dice.SUMS else [rolls[at] for at in order[:_LEAST_ROLLS]]).cell_len <= room:
        return [*lines[:-1], _beside(lines[-1], _weightiest(rolls, order, room), width)]
    if is_tight and lines:
        beside = _weightiest(rolls, order, room)
        return [*lines[:-1], _beside(lines[-1], beside, width)] if beside.cell_len <= room else lines
    own = [_weightiest(rolls, order, width)] if dice is Dice.BRIEF else [words(roll, "dim") for roll in rolls]
    return lines + [_beside(Text(), line, width) for line in wrap(own, width)]


def _joined(rolls: Sequence[str]) -> Text:
    return words(" · ".join(rolls), "dim")


def _weightiest(rolls: Sequence[str], order: Sequence[int], width: int) -> Text:
    """As many as fit, as they were rolled."""
    picks = (_joined([rolls[at] for at in sorted(order[:count])]) for count in range(len(rolls), 0, -1))
    return next((pick for pick in picks if pick.cell_len <= width), _joined([rolls[order[0]]]))


def _beside(prose: Text, dice: Text, width: int) -> Text:
    dice.rstrip()
    return fit(prose, width - dice.cell_len) + dice if dice.cell_len < width else dice


def _prose(beat: Beat, width: int) -> Lines:
    """A change is not split between lines."""
    said, style = printable(beat.text).strip("\n"), _STYLES.get(beat.kind) or _TONES[beat.tone]
    if beat.kind == "answer":
        lines = wrap([words(f"› {said}", style)], width, hang=2)
    elif is_drawing(said):
        lines = [fit(words(line, style), width) for line in said.split("\n")]
    else:
        paragraphs = [words(each, style) for each in _LINE_END.sub(" ", said).split("\n") if said]
        lines = wrap(paragraphs, width)
        if len(lines) > len(paragraphs) and lines[-1].cell_len <= _STRAY:
            lines = wrap(paragraphs, max(width - _STRAY - 1, 1))
    changes = [words(text, _TONES[tone]) for text, tone in beat.outcomes]
    while lines and changes and lines[-1].cell_len + 2 + changes[0].cell_len <= width:
        lines[-1] = lines[-1] + "  " + changes.pop(0)
    indent = Text("  " * bool(lines))
    return lines + [indent + line for line in flow(changes, max(width - len(indent), 2))]
