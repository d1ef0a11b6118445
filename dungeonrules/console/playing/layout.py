"""Where everything goes on the one screen of play. That depends on the game and the window, and not on the turn."""

from rich.text import Text

from dungeonrules.console.lines import Lines, fit, padded
from dungeonrules.console.playing.camera import Camera
from dungeonrules.console.playing.sidebar import Sidebar

_DIVIDER = Text("│ ", "dim")
_NARROWEST_WITH_MAP, _NARROWEST_WITHOUT = 60, 76  # windows that have their panels at the side


class Layout:
    """One game's, in a window of one size."""

    def __init__(self, width: int, height: int, has_map: bool, has_panels: bool) -> None:
        self.size = width, height
        self.rows = max(height - 2, 1)  # between the top line and the keys
        self.side = 0
        if has_panels and has_map and width >= _NARROWEST_WITH_MAP:
            self.side = max(22, min(width * 13 // 40, 34))
        elif has_panels and not has_map and width >= _NARROWEST_WITHOUT:
            self.side = min(width * 3 // 8, 40)
        self.main = width - self.side - _DIVIDER.cell_len * bool(self.side)
        self.least_story = max(self.rows // 4, 2)
        self.least_map = self.rows // 4
        self.tallest_band = self.rows // (5 if has_map else 3)
        self.sidebar, self.camera = Sidebar(), Camera()
        self.sure_rows = self.rows - self.menu_room(is_travel=False, is_choice=False)[0]
        self.has_legend_under_map = False  # once it has been crowded out of the side, it stays there
        self._tallest_travel_menu = self._tallest_menu = 0
        self._shortest_map = self.rows

    def menu_room(self, is_travel: bool, is_choice: bool) -> tuple[int, int]:
        """What a menu should keep to, and what it must. While there are ways to go, the map matters more."""
        wanted = self.rows // 4 if is_travel else self.rows // 2 if is_choice else self.rows * 3 // 8
        return max(wanted, 3), max(self.rows // 2, 3)

    def note_travel_menu(self, height: int) -> None:
        """Room that one has needed is kept for the next, so that the map stays the same size."""
        self._tallest_travel_menu = max(self._tallest_travel_menu, height)

    def usual_map(self, band: int) -> int:
        return self.rows - band - max(self._tallest_travel_menu, 3) - 1 - self.least_story

    def steady_menu(self, height: int, is_choice: bool) -> int:
        """With no map to use the room, a short menu starts on the same row as the tallest."""
        self._tallest_menu = max(self._tallest_menu, height * (not is_choice))
        return max(self._tallest_menu, height)

    def steady_map(self, spare: int, usual: int, is_whole: bool) -> int:
        """Its height. One that must scroll anyway does not take back the rows it has lent, up to a third of them."""
        height = max(min(usual, spare), self.least_map)
        if is_whole and self._shortest_map == self.rows:
            return height
        self._shortest_map = min(self._shortest_map, max(height, usual - usual // 3, self.least_map))
        return min(height, self._shortest_map)

    def around(self, main: Lines, side: Lines, height: int) -> Lines:
        if not self.side:
            return padded(main, height)
        pairs = zip(padded(main, height), padded(side, height), strict=True)
        return [Text.assemble(fit(left, self.main), _DIVIDER, right) for left, right in pairs]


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
