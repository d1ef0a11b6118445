"""Where everything goes on the screen of play. That depends on the game and the window, and not on the turn."""

from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.lines import Lines, beside, fit, padded, words
from dungeonrules.console.panels import MIN_PANEL_WIDTH, Camera, panel_blocks, within_limit
from dungeonrules.interpreter.engine.view import PanelView
from dungeonrules.session.screens import Keys, Outline
from dungeonrules.session.story import Line

MAX_PROSE_WIDTH = 100  # columns; prose that is any wider is hard to read
TALL_WINDOW = 30  # rows, with which the side has room for more than the panels
TONES = {
    "": "",
    "strong": "bold",
    "faint": "dim",
    "caution": "yellow",
    "danger": "bright_red",
    "agree": "bold green",
    "disagree": "bold red",
    "good": "green",
    "bad": "bright_red",
}
_DIVIDER = Text("│ ", "dim")
_REST = Text("… S shows the rest", "dim")
_MIN_WIDTH_WITH_MAP, _MIN_WIDTH_WITHOUT_MAP = 60, 76  # of a window that has its panels at the side
_MAX_USUAL_MENU = 9  # rows that are kept for a menu
_MIN_ROWS_BELOW = 8  # for the story and the menu, under a map that can be shown whole
_SHEET_GROWTH = 3  # rows that a sheet is likely to gain


class Layout:
    """The regions of one game's screen, in a window of one size.

    The panels go down the side or, in a narrow window, in a band across the top. The player's own never move. What the
    player meets goes below them, with room to spare, and stays until it goes.
    """

    def __init__(self, width: int, height: int, outline: Outline) -> None:
        has_map = outline.has_map
        self.size = width, height
        self.rows = max(height - 2, 1)  # between the top line and the keys
        self.side = 0  # the width of the panels' column, if there is one
        if outline.has_panels and has_map and width >= _MIN_WIDTH_WITH_MAP:
            self.side = max(22, min(width * 13 // 40, 34))
        elif outline.has_panels and not has_map and width >= _MIN_WIDTH_WITHOUT_MAP:
            self.side = min(width * 3 // 8, 40)
        self.main = width - self.side - _DIVIDER.cell_len if self.side else width
        self.min_story = max(self.rows // 4, min(self.rows // 3, 5), 2)
        self.camera = Camera()
        self._max_band = self.rows // (5 if has_map else 3)
        self._usual_menu = max(min(outline.menu_lines, self.rows * 3 // 8, _MAX_USUAL_MENU), 3)
        self._usual_side_rows = self.rows - (self._usual_menu if has_map else max(self.rows * 3 // 8, 3))
        # The side is kept for what the player meets, if there is any such thing.
        self.has_legend_under_map = height < TALL_WINDOW and outline.has_encounter_panels
        self._is_map_open = outline.is_map_open
        self._map_rows = self._tallest_menu = self._band_height = 0
        self._others_row = 0  # where the first panel that is not the player's starts
        self._others_title = ""
        self._is_crowded = False

    def map_rows(self, map_height: int) -> int:
        """Return the rows over the divider. The first call settles them, so that the divider never moves."""
        if not self._map_rows:
            self._map_rows = max(self.rows - 1 - self._usual_menu - self.min_story, 1)
            if self._is_map_open and map_height <= self.rows - 1 - _MIN_ROWS_BELOW:
                self._map_rows = max(self._map_rows, map_height)
        return self._map_rows

    def menu_rows(self, is_choice: bool, has_map: bool) -> tuple[int, int]:
        """Return the height that a menu should keep to, and the height that it must."""
        if not has_map:
            return max(self.rows // 2 if is_choice else self.rows * 3 // 8, 3), max(self.rows // 2, 3)
        below = self.rows - 1 - self._map_rows
        return max(min(below - self.min_story + (2 if is_choice else 1), self.rows // 2), 3), max(below - 2, 3)

    def steady_menu_rows(self, height: int, is_choice: bool) -> int:
        """Return the height to pad a menu to where there is no map, so that a short one starts where a tall one did."""
        if not is_choice:
            self._tallest_menu = max(self._tallest_menu, height)
        return max(self._tallest_menu, height)

    def join_columns(self, main: Lines, side: Lines, height: int) -> Lines:
        if not self.side:
            return padded(main, height)
        pairs = zip(padded(main, height), padded(side, height), strict=True)
        return [Text.assemble(fit(left, self.main), _DIVIDER, right) for left, right in pairs]

    def crowded_out(self, panels: Sequence[PanelView]) -> list[PanelView]:
        """Return the panels that are not the player's, once the player's own have needed most of the side."""
        own, others = map(_height, _blocks(panels, self.side))
        usual_rows = self._usual_side_rows
        self._is_crowded |= bool(others) and own > usual_rows * 3 // 5 and own + others > usual_rows - _SHEET_GROWTH
        return [panel for panel in within_limit(panels) if not panel.is_own] if self._is_crowded else []

    def column(self, panels: Sequence[PanelView], height: int) -> Lines:
        """Draw the panels down the side."""
        width, usual_rows = self.side, self._usual_side_rows
        own, others = _blocks(panels, width)
        last_title = self._others_title
        self._others_title = next((panel.title for panel in panels if not panel.is_own), "")
        if not others:
            return _squeeze(own, height, width)
        needed, lowest = _height(own), max(usual_rows - _height(others), usual_rows // 2)
        is_new = last_title != self._others_title or not self._others_row
        if is_new and not needed <= self._others_row <= lowest:
            spare = min(max(lowest - needed, 0) // 2, needed // 2)
            self._others_row = min(lowest, needed + 1 + spare if own else 0)
        start = min(self._others_row, max(height - 2, 0))
        return padded(_squeeze(own, start, width), start) + _squeeze(others, height - start, width)

    def band(self, panels: Sequence[PanelView], width: int) -> Lines:
        """Draw the panels across the top. The band never gets shorter."""
        each = (width - 2) // 2
        if each < MIN_PANEL_WIDTH - 7 or (not self._band_height and not panels):
            each = width
        own, others = _blocks(panels, each)
        self._band_height = min(max(self._band_height, _height(own), _height(others)), self._max_band)
        columns = [_squeeze(blocks, self._band_height, each) for blocks in (own, others)]
        return padded(columns[0] if each == width else beside(columns, [each, each]), self._band_height)


def _blocks(panels: Sequence[PanelView], width: int) -> tuple[list[Lines], list[Lines]]:
    """Return the blocks of the player's own panels, and those of the rest."""
    own: list[Lines] = []
    others: list[Lines] = []
    for panel in within_limit(panels):
        (own if panel.is_own else others).extend(panel_blocks(panel, width))
    return own, others


def _height(blocks: list[Lines]) -> int:
    return sum(map(len, blocks))


def _squeeze(blocks: list[Lines], height: int, width: int) -> Lines:
    """Fit blocks to a height. Each keeps one line for as long as it can, and the last are first to lose the rest."""
    lines: Lines = []
    spare = max(height - len(blocks), 0)
    for block in filter(None, blocks):
        extra = min(len(block) - 1, spare)
        lines += block[: 1 + extra]
        spare -= extra
        if 1 + extra < len(block):
            lines[-1] = lines[-1][: min(len(lines[-1].plain.rstrip()), width - 1)] + Text("…", "dim")
    return lines if len(lines) <= height else [*lines[: height - 1], _REST][: max(height, 0)]


def toned(line: Line) -> Text:
    return words(line.text, TONES[line.tone])


def top_line(left: Text, right: Text, width: int) -> Text:
    return fit(left, width - right.cell_len - 1) + " " + right


def key_line(keys: Keys, width: int, bright: str = "") -> Text:
    """Draw as many keys as fit, and always the last."""
    cells = [
        Text.assemble((key, "cyan"), (f" {meaning}", "bold bright_green" if key == bright else "dim"))
        for key, meaning in keys.items()
    ]
    while len(cells) > 1 and sum(cell.cell_len + 2 for cell in cells) - 2 > width:
        del cells[-2]
    return Text("  ").join(cells)
