"""Where everything goes on the one screen of play. That depends on the game and the window, and not on the turn."""

from math import ceil

from rich.text import Text

from dungeonrules.console.lines import Lines, fit, padded
from dungeonrules.console.playing.camera import Camera
from dungeonrules.console.playing.sidebar import Sidebar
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
        self._usual_menu = max(min(max(map(_height, pack.menus), default=0), self.rows * 3 // 8, _TALLEST_MENU), 3)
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


def _height(menu: Menu) -> int:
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
