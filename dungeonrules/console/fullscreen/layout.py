"""Where everything goes on the one screen of play. That depends on the game and the window, and not on the turn."""

from collections.abc import Sequence
from math import ceil

from rich.text import Text

from dungeonrules.console.fullscreen.camera import Camera
from dungeonrules.console.lines import Lines, beside, fit, padded
from dungeonrules.console.panels import NARROWEST, drawable, panel_blocks
from dungeonrules.interpreter.engine.view import PanelView
from dungeonrules.interpreter.model.pack import Menu, Pack
from dungeonrules.interpreter.model.things import DIRECTION_KIND

_DIVIDER = Text("│ ", "dim")
_NARROWEST_WITH_MAP, _NARROWEST_WITHOUT = 60, 76  # windows that have their panels at the side
_TALL = 28  # rows, with which the side has room for more than the panels
_LISTED = 4  # options that an `each` is taken to offer
_TALLEST_MENU = 9  # rows that are kept for one
_LEAST_BELOW = 8  # rows for the story and the menu, under a map that can be shown whole


class Layout:
    """One game's, in a window of one size."""

    def __init__(self, width: int, height: int, pack: Pack, has_panels: bool) -> None:
        has_map = bool(pack.maps)
        self.size = width, height
        self.rows = max(height - 2, 1)  # between the top line and the keys
        self.side = 0
        if has_panels and has_map and width >= _NARROWEST_WITH_MAP:
            self.side = max(22, min(width * 13 // 40, 34))
        elif has_panels and not has_map and width >= _NARROWEST_WITHOUT:
            self.side = min(width * 3 // 8, 40)
        self.main = width - self.side - _DIVIDER.cell_len * bool(self.side)
        self.is_tall = self.rows >= _TALL
        self.least_story = max(self.rows // 4, min(self.rows // 3, 5), 2)
        self.tallest_band = self.rows // (5 if has_map else 3)
        self.sidebar, self.camera = Sidebar(), Camera()
        self._usual_menu = max(min(max(map(_menu_height, pack.menus), default=0), self.rows * 3 // 8, _TALLEST_MENU), 3)
        self.sure_rows = self.rows - (self._usual_menu if has_map else max(self.rows * 3 // 8, 3))
        # The side is for what the player meets, if there is any such thing.
        self.has_legend_under_map = not self.is_tall and any(panel.of for panel in pack.screen)
        self._has_open_map = all(blueprint.shown == "always" for blueprint in pack.maps.values())
        self._above = self._tallest_menu = 0

    def above(self, first_map: int) -> int:
        """The rows over the divider, which never moves. They take what the game's usual menu and story leave."""
        if not self._above:
            is_whole = self._has_open_map and first_map <= self.rows - 1 - _LEAST_BELOW
            self._above = max(self.rows - 1 - self._usual_menu - self.least_story, first_map * is_whole, 1)
        return self._above

    def menu_room(self, is_choice: bool, has_map: bool) -> tuple[int, int]:
        """What a menu should keep to, and what it must."""
        if not has_map:
            return max(self.rows // 2 if is_choice else self.rows * 3 // 8, 3), max(self.rows // 2, 3)
        below = self.rows - 1 - self._above
        return max(min(below - self.least_story + 1 + is_choice, self.rows // 2), 3), max(below - 2, 3)

    def steady_menu(self, height: int, is_choice: bool) -> int:
        """With no map to use the room, a short menu starts on the same row as the tallest."""
        self._tallest_menu = max(self._tallest_menu, height * (not is_choice))
        return max(self._tallest_menu, height)

    def around(self, main: Lines, side: Lines, height: int) -> Lines:
        if not self.side:
            return padded(main, height)
        pairs = zip(padded(main, height), padded(side, height), strict=True)
        return [Text.assemble(fit(left, self.main), _DIVIDER, right) for left, right in pairs]


def _menu_height(menu: Menu) -> int:
    """As far as the pack tells. Directions share a line, and the options under them go two to a line."""
    actions = menu.actions.values()
    listed = [each for each in actions if not each.items or DIRECTION_KIND.name not in each.items.type.item_type.kinds]
    lines = sum(_LISTED if each.items else 0.5 if each.when and not each.why_not else 1 for each in listed)
    return 1 + ceil(lines if len(listed) == len(actions) else 1 + lines / 2)


def top_line(left: Text, right: Text, width: int) -> Text:
    return fit(left, width - right.cell_len - 1) + " " + right


def key_line(keys: dict[str, str], width: int, bright: str = "") -> Text:
    """As many as fit, and always the last."""
    cells = [
        Text.assemble((key, "cyan"), (f" {meaning}", "bold bright_green" if key == bright else "dim"))
        for key, meaning in keys.items()
    ]
    while len(cells) > 1 and sum(cell.cell_len + 2 for cell in cells) - 2 > width:
        del cells[-2]
    return Text("  ").join(cells)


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
