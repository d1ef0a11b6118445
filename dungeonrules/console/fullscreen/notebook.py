"""Pictures side by side on a whole screen, over their legend, a verdict and the keys."""

from rich.text import Text

from dungeonrules.console.fullscreen.layout import key_line
from dungeonrules.console.lines import Lines, beside, heading, padded, wrap
from dungeonrules.console.panels import legend, picture_lines, size
from dungeonrules.interpreter.maps.board import STEPS
from dungeonrules.interpreter.maps.canvas import Point
from dungeonrules.interpreter.maps.picture import Picture

ARROWS = {"up": STEPS["north"], "down": STEPS["south"], "left": STEPS["west"], "right": STEPS["east"]}
_PAN = (8, 4)  # columns and rows for each press


class Pane:
    """A picture under its title, which pans if it does not fit."""

    def __init__(self, picture: Picture, title: str = "") -> None:
        self.picture, self._title = picture, title or picture.title
        self._focus: Point = picture.focus

    def pan(self, key: str) -> None:
        east, south, _ = ARROWS[key]
        self._focus = self._focus[0] + east * _PAN[0], self._focus[1] + south * _PAN[1]

    def is_cut(self, width: int, height: int) -> bool:
        columns, rows = size(self.picture)
        return columns > width or rows >= height

    def lines(self, width: int, height: int) -> Lines:
        columns, rows = size(self.picture)
        self._focus = _within(self._focus[0], width, columns), _within(self._focus[1], height - 1, rows)
        drawn = picture_lines(self.picture, width, height - 1, self._focus)
        return padded([heading(self._title, width), *drawn], height)


def _within(focus: int, shown: int, whole: int) -> int:
    """So that panning past an edge stores up no presses."""
    return max(shown // 2, min(focus, whole - shown + shown // 2))


def _widths(panes: list[Pane], width: int) -> list[int]:
    """Half each, unless one needs more and the other can spare it."""
    if len(panes) == 1:
        return [width]
    room = width - 2
    left, right = (max(size(pane.picture)[0], room // 3) for pane in panes)
    first = sorted((left, room // 2, room - right))[1]
    return [first, room - first]


def screen_of(panes: list[Pane], verdict: Text, keys: dict[str, str], width: int, height: int) -> Lines:
    meanings = {meaning: glyph for pane in panes for glyph, meaning in pane.picture.legend}
    key = legend(Picture((), legend=tuple((glyph, meaning) for meaning, glyph in meanings.items())), width)
    below = [*key[: height // 8], *wrap([verdict], width)]
    room, widths = max(height - 1 - len(below), 2), _widths(panes, width)
    if "arrows" not in keys and any(pane.is_cut(each, room) for pane, each in zip(panes, widths, strict=True)):
        keys = keys | {"arrows": "scroll"}
    columns = beside([pane.lines(each, room) for pane, each in zip(panes, widths, strict=True)], widths)
    return [*columns, *below, key_line(keys | {"Esc": "back"}, width)]
