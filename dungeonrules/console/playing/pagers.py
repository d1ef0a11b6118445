"""Screens that are read and then closed: text that scrolls, and a map that pans."""

from collections.abc import Iterable

from dungeonrules.console.lines import Lines, heading, padded, wrap
from dungeonrules.console.panels import corner, legend, picture_lines, size
from dungeonrules.console.playing.keyboard import Keyboard
from dungeonrules.console.playing.layout import key_line
from dungeonrules.maps.picture import Picture


class TextPager:
    """`earlier` gives blocks to put above the text, and is read only as far as the player scrolls."""

    def __init__(self, title: str, text: Lines, earlier: Iterable[Lines] | None = None, hang: int = 2) -> None:
        self.title, self.text, self.hang = title, text, hang
        self.earlier = iter(earlier or ())
        self.lines: Lines = []
        self.width = self.page = 0
        self.top = 0 if earlier is None else len(text) * 1000

    def show(self, keyboard: Keyboard) -> None:
        while True:
            key = keyboard.ask(self._draw)
            steps = {"up": -1, "down": 1, "pageup": -self.page, "pagedown": self.page, "home": -(10**9), "end": 10**9}
            if key == " " and self.top + self.page < len(self.lines):
                key = "pagedown"
            if key not in steps:
                return
            self.top += steps[key]

    def _draw(self, width: int, height: int) -> Lines:
        if width != self.width:
            self.width, self.lines = width, wrap(self.text, width, self.hang)
        self.page = max(height - 2, 1)
        self.top = min(self.top, len(self.lines) - self.page)
        while self.top <= 0 and (block := next(self.earlier, None)):
            wrapped = wrap(block, width, self.hang)
            self.text[:0], self.lines[:0] = block, wrapped
            self.top += len(wrapped)
        self.top = max(self.top, 0)
        below = self.top + self.page < len(self.lines)
        keys = {"Space": "more"} if below else {}
        keys |= {"↑ ↓ PgUp PgDn": "scroll"} if below or self.top else {}
        shown = padded(self.lines[self.top : self.top + self.page], self.page)
        return [heading(self.title, width), *shown, key_line(keys | {"Esc": "back"}, width)]


class MapPager:
    def __init__(self, picture: Picture, turns_pages: bool) -> None:
        self.picture, self.turns_pages = picture, turns_pages
        self.focus = picture.focus

    def show(self, keyboard: Keyboard) -> str:
        """Gives the key that closed it."""
        steps = {
            "up": (0, -3),
            "down": (0, 3),
            "left": (-8, 0),
            "right": (8, 0),
            "pageup": (0, -15),
            "pagedown": (0, 15),
        }
        while (key := keyboard.ask(self._draw)) in steps:
            self.focus = self.focus[0] + steps[key][0], self.focus[1] + steps[key][1]
        return key

    def _draw(self, width: int, height: int) -> Lines:
        key = legend(self.picture, width)[: height // 3]
        room = max(height - 2 - len(key), 1)
        left, top = corner(self.picture, width, room, self.focus)
        self.focus = left + width // 2, top + room // 2
        columns, rows = size(self.picture)
        more = (("←", left > 0), ("↑", top > 0), ("↓", top + room < rows), ("→", left + width < columns))
        arrows = " ".join(arrow for arrow, hidden in more if hidden)
        keys = ({arrows: "more"} if arrows else {}) | ({"[ ]": "pages"} if self.turns_pages else {}) | {"Esc": "back"}
        drawn = padded(picture_lines(self.picture, width, room, self.focus), room)
        return [heading(self.picture.title or "Map", width), *drawn, *key, key_line(keys, width)]
