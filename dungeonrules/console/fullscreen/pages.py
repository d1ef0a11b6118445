"""Screens that are read and then closed: text that scrolls, and a map with a cursor."""

from collections.abc import Callable, Iterable

from dungeonrules.console.fullscreen.camera import HEADINGS, Camera, fitted, marked, nearest, next_along
from dungeonrules.console.fullscreen.keyboard import Keyboard
from dungeonrules.console.fullscreen.layout import key_line
from dungeonrules.console.lines import Lines, heading, padded, wrap
from dungeonrules.console.panels import legend, size
from dungeonrules.interpreter.maps.picture import Picture, Pin

Block = Callable[[int], Lines]  # given the width
_DESCRIBED = 4  # lines under a map


class TextPager:
    """`earlier` gives blocks to put above the text, and is read only as far as the player scrolls."""

    def __init__(self, title: str, text: Lines | Block, earlier: Iterable[Block] | None = None, hang: int = 0) -> None:
        self.title = title
        self.blocks: list[Block] = [text if callable(text) else lambda width: wrap(text, width, hang)]
        self.earlier = iter(earlier or ())
        self.lines: Lines = []
        self.width = self.page = self.top = 0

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
            self.width, self.lines = width, [line for block in self.blocks for line in block(width)]
        self.page = max(height - 2, 1)
        self.top = min(self.top, len(self.lines) - self.page)
        while self.top <= 0 and (block := next(self.earlier, None)):
            self.blocks.insert(0, block)
            self.lines[:0] = (lines := block(width))
            self.top += len(lines)
        self.top = max(self.top, 0)
        below = self.top + self.page < len(self.lines)
        keys = {"Space": "more"} if below else {}
        keys |= {"↑ ↓ PgUp PgDn": "scroll"} if below or self.top else {}
        shown = padded(self.lines[self.top : self.top + self.page], self.page)
        return [heading(self.title, width), *shown, key_line(keys | {"Esc": "back"}, width)]


class MapPager:
    """The arrows move a cursor from place to place, and Tab goes round those that have something in them."""

    def __init__(self, picture: Picture, describe: Callable[[Pin], Lines]) -> None:
        self._picture, self._describe = picture, describe
        self._shown, self._camera = picture, Camera()
        self._cursor = nearest(picture.pins, picture.focus)

    def show(self, keyboard: Keyboard) -> None:
        while (key := keyboard.ask(self._draw)) in (*HEADINGS, "tab") and (cursor := self._cursor):
            pins = self._shown.pins
            if key == "tab":
                after = pins.index(cursor) + 1
                self._cursor = next((pin for pin in pins[after:] + pins[:after] if pin.things), cursor)
            else:
                self._cursor = next_along(pins, cursor, key)

    def _draw(self, width: int, height: int) -> Lines:
        key = legend(self._picture, width)[: height // 6]
        described = min(_DESCRIBED, height // 4)
        room = max(height - 3 - len(key) - described, 1)
        if (shown := fitted(self._picture, width, room)) is not self._shown:
            self._cursor = next((pin for pin in shown.pins if self._cursor and pin.cell == self._cursor.cell), None)
            self._shown = shown
        spare = max(room - size(shown)[1], 0)
        about = wrap(self._describe(self._cursor) if self._cursor else [], width, hang=2)
        drawn = self._camera.lines(marked(shown, {}, self._cursor), width, room - spare // 2)
        keys = {"arrows": "look about", "Tab": "next thing"} if self._cursor else {}
        return [
            heading(self._picture.title or "Map", width),
            *drawn,
            *key,
            heading("", width),
            *padded(about, described + spare // 2),
            key_line(keys | {"Esc": "back"}, width),
        ]
