"""The full screen's loop: draw the controller's screen, read a key, and pass it on unless it only scrolls."""

import gc

from dungeonrules.console.fullscreen.keyboard import Keyboard, take_over_terminal
from dungeonrules.console.fullscreen.notebook import NotebookPainter
from dungeonrules.console.fullscreen.pages import MapPainter, Pager, draw_choice
from dungeonrules.console.fullscreen.play_screen import PlayPainter
from dungeonrules.console.lines import Lines, terminal
from dungeonrules.session import screens
from dungeonrules.session.commands import PASSIVE_KEYS
from dungeonrules.session.controller import Controller


def run_full_screen(controller: Controller) -> None:
    with take_over_terminal(terminal()) as keyboard:
        FullScreen(controller, keyboard).run()


class FullScreen:
    """Keeps only what depends on the window: how far each thing is scrolled, and how much of the story is read."""

    screen: screens.Screen  # the last that was drawn

    def __init__(self, controller: Controller, keyboard: Keyboard) -> None:
        self.controller = controller
        self._keyboard = keyboard
        self.play_painter = PlayPainter()
        self._map_painter = MapPainter(controller.viewport)
        self._notebook_painter = NotebookPainter()
        self._pager: Pager | None = None

    def run(self) -> None:
        controller = self.controller
        session = None
        while not controller.has_quit:
            if controller.session is not session:
                session = controller.session
                gc.freeze()  # so that looking for garbage is brief, and keeps no key waiting on the stakes
                gc.set_threshold(10_000)
            if controller.is_taking_text:
                key = self._keyboard.ask_for_text(self.draw)
            else:
                key = self._keyboard.ask(self.draw, controller.work if controller.has_work else None)
            if controller.is_taking_text or not self._scroll(key):
                controller.press(key)

    def _scroll(self, key: str) -> bool:
        """Move what is shown, and return whether that is all that the key does."""
        match self.screen:
            case screens.PlayScreen() if self.play_painter.unread_page and key not in PASSIVE_KEYS:
                self.play_painter.turn_page()
                self.controller.clear_message()
                return True
            case screens.NotebookScreen() | screens.JoinScreen():
                self._notebook_painter.pan(self.screen, key)
        return bool(self._pager and self._pager.scroll(key))

    def draw(self, width: int, height: int) -> Lines:
        viewport = self.controller.viewport
        viewport.story_beats = 2 * height  # an answer and its reply may share a line
        viewport.shows_things = PlayPainter.has_room_for_things(height)
        self.screen = screen = self.controller.screen()
        if isinstance(screen, screens.Page):
            if not self._pager or self._pager.page is not screen:
                self._pager = Pager(screen)
            return self._pager.draw(width, height)
        self._pager = None
        if isinstance(screen, screens.PlayScreen | screens.EndingScreen):  # the map and the notebook open afresh
            self._map_painter, self._notebook_painter = MapPainter(viewport), NotebookPainter()
        match screen:
            case screens.PlayScreen():
                return self.play_painter.draw(screen, width, height)
            case screens.ConfirmScreen() | screens.NoteScreen():
                return self.play_painter.draw_prompt(screen, width, height)
            case screens.ChoiceScreen():
                return draw_choice(screen, width, height)
            case screens.EndingScreen():
                from dungeonrules.console.fullscreen.ending import draw_ending  # the first screen does not wait

                return draw_ending(screen, width, height)
            case screens.MapScreen():
                return self._map_painter.draw(screen, width, height)
            case screens.NotebookScreen() | screens.JoinScreen():
                return self._notebook_painter.draw(screen, width, height)
