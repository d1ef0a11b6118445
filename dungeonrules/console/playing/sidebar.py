"""Where the panels go: down the side or, in a narrow window, across the top. The player's own never move."""

from collections.abc import Sequence

from rich.text import Text

from dungeonrules.console.lines import Lines, beside, padded
from dungeonrules.console.panels import NARROWEST, drawable, panel_blocks
from dungeonrules.interpreter.engine.view import PanelView

_REST = Text("… S shows the rest", "dim")
_GROWTH = 3  # rows that a sheet is likely to gain


class Sidebar:
    """What the player meets is put below their own panels, with room to spare, and stays there until it goes."""

    def __init__(self) -> None:
        self._tallest = 0
        self._start = 0  # the row of the first panel that is not the player's
        self._met = ""  # its title
        self._is_crowded = False

    def crowded_out(self, panels: Sequence[PanelView], width: int, sure: int) -> list[PanelView]:
        """Those that are not the player's, once the player's own have needed most of the side."""
        own, others = map(_height, _blocks(panels, width))
        self._is_crowded |= bool(others) and own > sure * 3 // 5 and own + others > sure - _GROWTH
        return [panel for panel in drawable(panels) if not panel.is_own] if self._is_crowded else []

    def column(self, panels: Sequence[PanelView], width: int, height: int, sure: int) -> Lines:
        """`sure` is the height that a usual menu leaves."""
        own, others = _blocks(panels, width)
        met, self._met = self._met, next((panel.title for panel in panels if not panel.is_own), "")
        if not others:
            return _squeezed(own, height, width)
        needed, lowest = _height(own), max(sure - _height(others), sure // 2)
        if (met != self._met or not self._start) and not needed <= self._start <= lowest:
            self._start = min(lowest, needed + bool(own) + min((lowest - needed) // 2, needed // 2) * (lowest > needed))
        start = min(self._start, max(height - 2, 0))
        return padded(_squeezed(own, start, width), start) + _squeezed(others, height - start, width)

    def band(self, panels: Sequence[PanelView], width: int, most: int) -> Lines:
        each = (width - 2) // 2
        if each < NARROWEST - 7 or (not self._tallest and not panels):
            each = width
        own, others = _blocks(panels, each)
        self._tallest = min(max(self._tallest, _height(own), _height(others)), most)
        columns = [_squeezed(blocks, self._tallest, each) for blocks in (own, others)]
        return padded(columns[0] if each == width else beside(columns, [each, each]), self._tallest)


def _blocks(panels: Sequence[PanelView], width: int) -> tuple[list[Lines], list[Lines]]:
    """The player's, and the rest."""
    own: list[Lines] = []
    others: list[Lines] = []
    for panel in drawable(panels):
        (own if panel.is_own else others).extend(panel_blocks(panel, width))
    return own, others


def _height(blocks: list[Lines]) -> int:
    return sum(map(len, blocks))


def _squeezed(blocks: list[Lines], height: int, width: int) -> Lines:
    """Every reading keeps a line for as long as it can, and the last are the first to lose their others."""
    lines: Lines = []
    spare = max(height - len(blocks), 0)
    for block in filter(None, blocks):
        more = min(len(block) - 1, spare)
        lines, spare = lines + block[: 1 + more], spare - more
        if 1 + more < len(block):
            lines[-1] = lines[-1][: min(len(lines[-1].plain.rstrip()), width - 1)] + Text("…", "dim")
    return lines if len(lines) <= height else [*lines[: height - 1], _REST][: max(height, 0)]
