"""Where everything goes on the one screen of play."""

from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.lines import Lines, beside, fit, heading, padded
from dungeonrules.console.panels import NARROWEST, legend, panel_columns, picture_lines, size
from dungeonrules.engine.view import PanelView
from dungeonrules.language.records import record
from dungeonrules.maps.picture import Picture

LEAST_STORY = 3  # lines
_AMPLE_STORY = 640  # characters
_NARROWEST_STORY = 40
_NARROWEST_MAP = 14


@record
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
    left = min(max(size(picture)[0], width * 11 // 20), widest_map)  # so that a growing map seldom moves the panels
    right = width - left - 2
    side = panel_columns(panels, right)
    drawn = [heading(picture.title, left)] if picture.title and size(picture)[1] < room else []
    drawn += picture_lines(picture, left, room - len(drawn))
    under, aside = legend(picture, left), legend(picture, right)
    if len(side) + 1 + len(aside) <= len(drawn):
        side = padded(side, len(drawn) - len(aside)) + aside
    elif len(drawn + under) <= room - 3:
        drawn += under
    across = Body(
        beside([drawn, _cut(side, room)], [left, right]), [], width, height - max(len(drawn), min(len(side), room)) - 1
    )
    shown = _cut(side, height)
    below_map = Body(
        beside([drawn, shown[: len(drawn)]], [left, right]), shown[len(drawn) :], left, height - len(drawn) - 1
    )
    # The story goes right across, unless the panels leave more of it to be seen under the map alone.
    cramped = len(side) > room or across.story_height * width < min(below_map.story_height * left, _AMPLE_STORY)
    return below_map if cramped and left >= _NARROWEST_STORY else across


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
