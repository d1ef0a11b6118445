"""Where everything goes on the one screen of play."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from dungeonrules.console.lines import Lines, beside, fit, heading, padded
from dungeonrules.console.panels import NARROWEST, legend, panel_columns, picture_lines, size
from dungeonrules.engine.view import PanelView
from dungeonrules.maps.picture import Picture

LEAST_STORY = 3  # lines
_NARROWEST_STORY = 44
_NARROWEST_MAP = 14


@dataclass
class Body:
    """All that is between the top line and the menu, with a hole for the story."""

    above: Lines
    side: Lines  # panels that run on down beside the story
    story_width: int
    story_height: int

    def around(self, story: Lines, width: int, extra: int = 0) -> Lines:
        below = [heading("", self.story_width), *padded(story, self.story_height + extra)]
        if self.side:
            below = beside([below, self.side], [self.story_width, width - self.story_width - 2])
        return self.above + below


def arrange(panels: Sequence[PanelView], picture: Picture | None, width: int, height: int) -> Body:
    room = max(height - 1 - LEAST_STORY, 0)
    widest_map = width - (NARROWEST + 2) * bool(panels)
    if picture is None or widest_map < _NARROWEST_MAP:
        above = _cut(panel_columns(panels, width), room)
        return Body(above, [], width, height - len(above) - 1)
    tight = min(max(size(picture)[0], len(picture.title), _NARROWEST_MAP), widest_map)
    # The story goes under everything, or under the map alone: whichever shows more of it.
    widths = {tight, max(tight, min(_NARROWEST_STORY, widest_map)), max(tight, min(width * 3 // 5, widest_map))}
    options = [each for left in sorted(widths) for each in _with_map(panels, picture, left, width, height)]
    return max(options, key=lambda option: option[0])[1]


def _with_map(
    panels: Sequence[PanelView], picture: Picture, left: int, width: int, height: int
) -> list[tuple[tuple[int, ...], Body]]:
    """Ways to arrange it, each with its merit."""
    room, right = max(height - 1 - LEAST_STORY, 0), width - left - 2
    side = panel_columns(panels, right)
    titled = [heading(picture.title, left)] if picture.title and size(picture)[1] < room else []
    drawn = titled + picture_lines(picture, left, room - len(titled))
    key = legend(picture, left)
    under_all = max(len(drawn), min(len(side), room))
    keyed = drawn + key if len(drawn + key) <= max(under_all, room - 6) else drawn
    if keyed is drawn and len(side) + 1 + len(key_beside := legend(picture, right)) <= len(drawn):
        side = padded(side, len(drawn) - len(key_beside)) + key_beside
    above = beside([keyed, _cut(side, room)], [left, right])
    options = [(len(side) - room, keyed, Body(above, [], width, height - len(above) - 1))]
    if left >= _NARROWEST_STORY and len(side) > len(drawn):
        keyed = drawn + key if len(drawn + key) <= room - 6 else drawn
        shown = _cut(side, height)
        above = beside([keyed, shown[: len(keyed)]], [left, right])
        options.append((len(side) - height, keyed, Body(above, shown[len(keyed) :], left, height - len(keyed) - 1)))
    return [
        ((-max(hidden, 0), min(body.story_width * body.story_height, 800), len(map_lines), -left), body)
        for hidden, map_lines, body in options
    ]


def _cut(lines: Lines, height: int) -> Lines:
    return lines if len(lines) <= height else [*lines[: height - 1], Text("… S shows the rest", "dim")][:height]


def top_line(left: Text, right: Text, width: int) -> Text:
    return fit(left, width - right.cell_len - 1) + " " + right


def key_line(keys: dict[str, str], width: int) -> Text:
    """As many as fit, and always the last."""
    cells = [Text.assemble((key, "cyan"), (f" {meaning}", "dim")) for key, meaning in keys.items()]
    while len(cells) > 1 and sum(cell.cell_len + 2 for cell in cells) - 2 > width:
        del cells[-2]
    return Text("  ").join(cells)
