"""The screen of play: the view, the story so far, and the menu."""

from rich.text import Text

from dungeonrules.console.lines import Lines, words, wrap
from dungeonrules.console.panels import size
from dungeonrules.console.playing import story
from dungeonrules.console.playing.layout import LEAST_STORY, arrange, key_line, top_line
from dungeonrules.console.playing.menu import Menu
from dungeonrules.console.playing.session import Session
from dungeonrules.engine.saving.journal import TURN
from dungeonrules.engine.view import View
from dungeonrules.maps.picture import Picture

_ALL = 10**9


class Scene:
    """Events from `fresh` on are unread: if they do not fit, they are shown a page at a time before the menu is."""

    def __init__(self, session: Session, view: View, menu: Menu, fresh: int, notices: list[str]) -> None:
        self.session, self.view, self.menu, self.fresh, self.notices = session, view, menu, fresh, notices
        self.pages = 0 if view.map else session.notebook.pages(view.seat)
        self.page = 0  # of the notebook
        self.hint = Text()  # takes the place of the bottom line until the next key
        self.more = 0  # how many unread lines the last screen had, if there were too many for it
        self._read = self._read_at_width = 0

    @property
    def picture(self) -> Picture | None:
        return self.session.notebook.page(self.view.seat, self.page) if self.pages else self.view.map

    def read_on(self) -> None:
        self._read += self.more

    def draw(self, width: int, height: int) -> Lines:
        picture = self.picture
        above = size(picture)[1] if picture else min(height // 3, 8)
        comfortable = max(min(height - above - LEAST_STORY - 5, height // 3 - 1), 5 if height >= 22 else 3)
        most = max(height - LEAST_STORY - 3 - height // 4, 2)
        # A choice is new each time, and matters more just then than the edges of the map.
        menu = self.menu.lines(width, most if self.menu.question.kind == "choice" else comfortable, most)
        body = arrange(self.view.panels, picture, width, height - 2 - len(menu))
        if self._read_at_width != body.story_width and self.more:
            self._read = 0
        self._read_at_width = body.story_width
        before, unread = self._story(body.story_width, body.story_height)
        top = self._top_line(width)
        if len(unread) - self._read > max(body.story_height, 0):
            self.more = max(body.story_height + len(menu), 1)
            shown = unread[self._read : self._read + self.more]
            return [top, *body.around(shown, width, len(menu)), Text.assemble((" More ", "reverse"), " any key")]
        self.more, self._read = 0, _ALL
        shown = (before + unread)[-body.story_height :]
        return [top, *body.around(shown, width), *menu, self.hint or key_line(self._keys(picture), width)]

    def _story(self, width: int, height: int) -> tuple[Lines, Lines]:
        events, several = self.session.journal.events, self.session.game.players > 1
        unread = wrap(story.compact(events[self.fresh :], several), width, hang=2)
        unread += wrap((words(notice, "yellow") for notice in self.notices), width, hang=2)
        before: Lines = []
        end, latest = self.fresh, self.session.journal.last(TURN)
        while end and len(before + unread) < height:
            start = next((at for at in reversed(range(end)) if events[at].kind == TURN), 0)
            lines = story.compact(events[start:end], several)
            for line in lines if start < latest else ():
                line.stylize("dim not bold")
            before, end = wrap(lines, width, hang=2) + before, start
        return before, unread

    def _top_line(self, width: int) -> Text:
        game = self.session.game
        variants = ", ".join(variant for variant in game.pack.origin.variants if variant in game.pack.variants)
        left = words(game.pack.game.title, "bold") + words(f"  {variants}", "dim")
        right = Text.assemble((f"Turn {game.turn + (not game.in_action and not game.result)}", "dim"))
        right = right if game.turn or not game.in_action else Text()
        if game.players > 1 and not game.result:
            right = words(f" {self.view.player} to play ", "bold reverse") + "  " + right
        if self.session.unsaved:
            right = Text.assemble((" NOT SAVED ", "bold red reverse"), "  ", right)
        return top_line(left, right, width)

    def _keys(self, picture: Picture | None) -> dict[str, str]:
        game = self.session.game
        offered = {
            ("?", "help"): True,
            ("Tab", "explain"): not self.menu.explained,
            ("Esc", "back"): game.can_back_out,
            ("M", "whole map" if game.result else "map"): picture is not None,
            ("[ ]", "pages"): self.pages > 1,
            ("N", "note"): self.pages > 0,
            ("U", "undo"): game.pack.game.undo,
            ("W", "why"): True,
            ("J", "journal"): True,
            ("R", "reload"): True,
            ("q", "quit"): True,
        }
        return dict(pair for pair, shown in offered.items() if shown)
