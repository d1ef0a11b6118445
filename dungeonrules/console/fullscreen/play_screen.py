"""Drawing the screen of play: the map, the panels, the story so far, and the menu."""

from dataclasses import replace

from rich.text import Text

from dungeonrules.console.fullscreen.layout import TALL_WINDOW, Layout, key_line, top_line
from dungeonrules.console.fullscreen.menu import explanation_lines, menu_lines
from dungeonrules.console.fullscreen.story import story_lines
from dungeonrules.console.lines import KEY, Lines, fit, heading, padded, words, wrap
from dungeonrules.console.panels import description_lines, legend, legend_rule, panel_strip
from dungeonrules.session.screens import ConfirmScreen, Explanation, Legend, NoteScreen, PlayScreen, largest_scale, size
from dungeonrules.session.story import Dice

_ALL = 10**9
_MIN_MAP = 3  # rows
_ROOMY_STORY = 9  # lines, with which there can be a blank one between turns
_NOTE_STEP = 500  # characters by which the wrapped part of a note moves on, so that lines do not shift with every key


class PlayPainter:
    """Draws each `PlayScreen` in turn. Unread story that does not fit comes a page at a time."""

    _screen: PlayScreen
    _layout: Layout

    def __init__(self) -> None:
        self.unread_page = 0  # how many lines of unread story the last screen had, if there was more to come
        self._lines_read = 0
        self._game_id, self._serial = "", 0
        self._backdrop: tuple[PlayScreen, Lines] | None = None

    @staticmethod
    def has_room_for_things(height: int) -> bool:
        return height >= TALL_WINDOW

    def turn_page(self) -> None:
        self._lines_read += self.unread_page

    def draw(self, screen: PlayScreen, width: int, height: int) -> Lines:
        self._adopt(screen, width, height)
        layout = self._layout
        band = [] if layout.side else layout.band(screen.panels, width)
        picture = self._map(len(band))
        menu = self._menu(width, has_map=bool(picture))
        room = layout.rows - len(menu) - len(band)
        divider, side_legend = self._divider(picture)
        side = self._side(layout.rows - len(menu), side_legend)
        rule = [divider] if picture or band else []
        if screen.explanation:
            body = self._explained(screen.explanation, picture, rule, len(band), room)
        else:
            body = picture + rule
            body += self._story_page(room - len(body), len(menu))
            if self.unread_page:
                menu, side = [], self._side(layout.rows, side_legend)
        main = layout.join_columns(band + body, side, layout.rows - len(menu))
        return [self._top_line(width), *main, *menu, self._bottom_line(width)]

    def draw_prompt(self, screen: ConfirmScreen | NoteScreen, width: int, height: int) -> Lines:
        """Draw a question or a note over the foot of the screen, where it disturbs nothing."""
        if not self._backdrop or self._backdrop[0] is not screen.behind or self._layout.size != (width, height):
            self._backdrop = screen.behind, self.draw(screen.behind, width, height)
        if isinstance(screen, ConfirmScreen):
            keys = Text("/").join(words(row.key, KEY) for row in screen.menu.rows)
            box = wrap([words(screen.menu.prompt, "bold yellow") + " " + keys], width)
        else:
            rows = max(height // 2, 1)
            start = max(len(screen.text) - width * rows, 0) // _NOTE_STEP * _NOTE_STEP
            title = heading(screen.title, width, "yellow" if screen.is_too_long else "")
            box = [title, *wrap([words(screen.text[start:]) + "_"], width)[-rows:]]
        return self._backdrop[1][: max(height - len(box), 0)] + box

    def _adopt(self, screen: PlayScreen, width: int, height: int) -> None:
        """Take a screen to draw. The layout lasts for a game, and the place in the unread story for a question."""
        is_new_game = screen.game_id != self._game_id
        if is_new_game or screen.serial != self._serial:
            self.unread_page = self._lines_read = 0
        if is_new_game or self._layout.size != (width, height):
            self._layout = Layout(width, height, screen.outline)
            if self.unread_page:
                self._lines_read = 0
        self._screen, self._game_id, self._serial = screen, screen.game_id, screen.serial

    def _map(self, band_height: int, max_height: int = _ALL) -> Lines:
        layout, picture = self._layout, self._screen.picture
        if not picture:
            return []
        title = [heading(picture.title, layout.main)] if picture.title else []
        usual = layout.map_rows(len(title) + size(picture)[1]) - band_height - len(title)
        if usual < _MIN_MAP - len(title):
            return []
        strip = self._strip()
        height = max(min(usual, max_height - len(title)) - len(strip), 1)
        shown = largest_scale(picture, layout.main, usual)
        return strip + title + layout.camera.lines(shown, layout.main, height, usual, len(strip))

    def _strip(self) -> Lines:
        """Draw what the player meets across the top of the map, if their own panels need the side."""
        layout, picture = self._layout, self._screen.picture
        if not (picture and layout.side and layout.min_story >= _MIN_MAP):
            return []
        panels = layout.crowded_out(self._screen.panels)
        return panel_strip(panels, layout.main - 1, layout.map_rows(size(picture)[1]) // 2)

    def _divider(self, map_lines: Lines) -> tuple[Text, Legend]:
        """Return the rule under the map, with any of the legend that belongs there; and the rest of the legend."""
        layout, screen = self._layout, self._screen
        entries = screen.picture.legend if screen.picture else ()
        if screen.advice and screen.menu:
            return heading(screen.advice.words, layout.main, screen.advice.colour), entries
        if not (screen.picture and layout.has_legend_under_map):
            return heading("", layout.main), entries
        in_sight = "".join(line.plain for line in map_lines[len(self._strip()) :])
        return legend_rule([entry for entry in screen.legend if entry[0].character in in_sight], layout.main)

    def _side(self, height: int, entries: Legend) -> Lines:
        layout, screen = self._layout, self._screen
        if not layout.side:
            return []
        listed = [panel for panel in screen.panels if panel.is_own] if self._strip() else screen.panels
        panels = layout.column(listed, height)
        key = legend(replace(screen.picture, legend=entries), layout.side) if screen.picture else []
        layout.has_legend_under_map |= bool(key) and len(panels + key) >= height
        key = key[: max(height - len(panels), 0)]
        start = max(len(panels) + 1, layout.rows // 2)
        things: Lines = []
        for line in description_lines(screen.things):
            wrapped = wrap([line], layout.side, hang=1)
            if len(things + wrapped) < height - len(key) - 1 - start:
                things += wrapped
        if things:
            panels = [*padded(panels, start), heading("What things do", layout.side), *things]
        return padded(panels, height - len(key)) + key

    def _menu(self, width: int, has_map: bool) -> Lines:
        layout, screen = self._layout, self._screen
        if screen.menu is None:
            return []
        is_choice = screen.menu.kind != "menu"
        wanted, most = layout.menu_rows(is_choice, has_map)
        lines = menu_lines(screen.menu, width, wanted, wanted if screen.picks_on_map else most)
        return lines if screen.picture else padded(lines, layout.steady_menu_rows(len(lines), is_choice))

    def _explained(self, explanation: Explanation, picture: Lines, rule: Lines, band_height: int, room: int) -> Lines:
        """Draw an option in full in place of the story. It covers the foot of the map, which stays where it is."""
        lines = explanation_lines(explanation, self._layout.main - 1)
        spare = room - len(rule) - len(lines)
        if self._screen.picks_on_map and _MIN_MAP <= spare < len(picture):
            picture = self._map(band_height, spare)  # the cursor must be in sight
        above = picture[:spare] + rule if picture and spare >= _MIN_MAP else []
        if len(above + lines) > room:
            lines = [*lines[: max(room - 1, 0)], Text("… A taller window shows the rest.", "dim")]
        return above + lines

    def _story_page(self, height: int, menu_height: int) -> Lines:
        """Draw the end of the story; or the next page of it, which has the menu's room too, if too much is unread."""
        width = self._layout.main - 1 if self._layout.side else self._layout.main
        unread = self._unread_lines(width, height)
        if len(unread) - self._lines_read > max(height, 0):
            self.unread_page = max(height + menu_height, 1)
            return unread[self._lines_read : self._lines_read + self.unread_page]
        self.unread_page, self._lines_read = 0, _ALL
        return (self._read_lines(width, max(height, 1) - len(unread)) + unread)[-max(height, 1) :]

    def _unread_lines(self, width: int, height: int) -> Lines:
        """Draw the news. To fit, it does without the dice that need a line, and then without the answer."""
        story = self._screen.story
        notices = wrap((words(notice, "yellow") for notice in story.notices), width)

        def draw(is_tight: bool, has_answers: bool) -> Lines:
            lines = []
            for beats in story.unread:
                kept = [beat for beat in beats if has_answers or beat.kind != "answer" or beat.outcomes]
                lines += story_lines(kept, width, story.dice, is_tight)
            return lines + notices

        in_full = draw(is_tight=False, has_answers=True)
        if len(in_full) > height and story.dice is not Dice.SUMS:
            for has_answers in (True, story.has_several_players):
                if len(lines := draw(is_tight=True, has_answers=has_answers)) <= height:
                    return lines
        return in_full

    def _read_lines(self, width: int, height: int) -> Lines:
        """Draw what has been read, as far back as could be seen. Earlier turns are dim."""
        story = self._screen.story
        is_spaced = self._layout.min_story >= _ROOMY_STORY or not self._screen.picture
        lines: Lines = []
        for turn in story.read:
            if len(lines) >= height:
                break
            drawn = story_lines(turn.beats, width, story.dice)
            if turn.is_past:
                for line in drawn:
                    line.stylize("dim not bold")
            lines = [Text(), *drawn, *lines] if is_spaced and not turn.is_first else drawn + lines
        return lines

    def _top_line(self, width: int) -> Text:
        header = self._screen.header
        right = words(header.progress, "dim")
        for badge, style in ((header.to_play, "bold reverse"), (header.warning, "bold red reverse")):
            if badge:
                right = words(f" {badge} ", style) + "  " + right
        return top_line(words(header.title, "bold") + words(f"  {header.variants}", "dim"), right, width)

    def _bottom_line(self, width: int) -> Text:
        screen, message = self._screen, self._screen.message
        if self.unread_page:
            return _pause_line("More", "Space", "reads on")
        if message and message.keys:
            keys = Text(" or ", "dim").join(Text(key, KEY) for key in message.keys)
            return fit(words(f"{message.text} ", "bold yellow") + keys, width)
        if message:
            return fit(words(message.text, "yellow"), width)
        if screen.menu is None:
            return _pause_line("The end", *next(iter(screen.keys.items())))
        return key_line(screen.keys, width)


def _pause_line(label: str, key: str, meaning: str) -> Text:
    return Text.assemble((f" {label} ", "reverse"), " ", (key, KEY), (f" {meaning}", "dim"))
