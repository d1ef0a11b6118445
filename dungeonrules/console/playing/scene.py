"""The screen of play: the map, the panels, the story so far, and the menu."""

from dataclasses import replace
from functools import cached_property

from rich.text import Text

from dungeonrules.console.lines import KEY, Lines, fit, heading, padded, words, wrap
from dungeonrules.console.panels import described, legend, size
from dungeonrules.console.playing import story
from dungeonrules.console.playing.camera import HEADINGS, fitted, marked, nearest, next_along
from dungeonrules.console.playing.commands import commands
from dungeonrules.console.playing.explaining import explanation
from dungeonrules.console.playing.foresight import Foresight
from dungeonrules.console.playing.keyboard import Work
from dungeonrules.console.playing.layout import Layout, key_line, top_line
from dungeonrules.console.playing.log import Dice, story_lines
from dungeonrules.console.playing.menu import Menu
from dungeonrules.console.playing.menu_lines import SLANTS, menu_lines
from dungeonrules.console.playing.session import Session
from dungeonrules.console.playing.wording import counted
from dungeonrules.engine.saving.journal import TURN
from dungeonrules.engine.view import View
from dungeonrules.maps.picture import Glyph, Picture, Pin

_TALL = 28  # rows, with which the things on the sheet are explained under it
_ALL = 10**9
_ROOMY_STORY = 9  # lines, with which there can be a blank one between turns


class Scene:
    """Events from `fresh` on are unread. They borrow room from the map; if that is not enough, they come in pages."""

    def __init__(
        self, session: Session, view: View, menu: Menu | None, fresh: int, earlier: "Scene | None" = None
    ) -> None:
        self.session, self.view, self.menu, self.fresh = session, view, menu, fresh
        self.notices = session.notices()
        self.dice: Dice = earlier.dice if earlier else Dice.BRIEF
        self.hint = Text()  # takes the place of the bottom line until the next key
        self.is_explaining = False  # the option under the cursor, in place of the story
        self.more = 0  # how many unread lines the last screen had, if there were too many for it
        last = earlier.foresight if earlier else None
        self.foresight: Foresight = Foresight(session.game, last is None or last.is_on)
        self.has_notebook = not view.map and session.notebook.pages(view.seat) > 0
        self.picture = session.notebook.page(view.seat, 0) if self.has_notebook else view.map
        self._layout: Layout | None = earlier._layout if earlier and earlier.session is session else None
        self._read = 0
        if self.picture and (pins := self._pins(self.picture)) and menu:
            menu.cursor = pins[nearest(pins, self.picture.focus) or next(iter(pins))]

    @property
    def work(self) -> Work | None:
        return self.foresight.step if self.foresight.is_pending else None

    def read_on(self) -> None:
        self._read += self.more

    def _pins(self, picture: Picture) -> dict[Pin, int]:
        """For a choice between things on the map: where each is, and its row of the menu."""
        if not self.menu or self.menu.question.kind != "choice" or self.menu.compass:
            return {}
        at = {pin.cell: pin for pin in picture.pins}
        pins = {at[row.option.cell]: index for index, row in enumerate(self.menu.rows) if row.option.cell in at}
        return pins if len(pins) == len(self.menu.rows) else {}

    @property
    def picks_on_map(self) -> bool:
        return bool(self.picture and self._pins(self.picture))

    def steer(self, key: str) -> bool:
        """Whether the key moved the cursor on the map."""
        if key not in HEADINGS or not self.menu or not self.picture or not (pins := self._pins(self.picture)):
            return False
        self.menu.cursor = pins[next_along(pins, list(pins)[self.menu.cursor or 0], key)]
        return True

    def draw(self, width: int, height: int) -> Lines:
        layout = self._laid_out(width, height)
        menu = self._menu(layout, width)
        band = [] if layout.side else layout.sidebar.band(self.view.panels, width, layout.tallest_band)
        room = layout.rows - len(menu) - len(band)
        has_map = self.picture is not None and layout.least_map >= 3
        side = self._side(layout, layout.rows - len(menu))
        rule = [self._rule(layout)] * bool(has_map or band)
        before, unread = self._story(layout.main - bool(layout.side), room, layout.least_story >= _ROOMY_STORY)
        spare = room - len(rule) - max(len(unread), layout.least_story)
        drawn = self._map(layout, spare, layout.usual_map(len(band))) if has_map else []
        if self.is_explaining and self.menu and self.menu.chosen:
            shown = explanation(self.menu.chosen, self.foresight, layout.main - 1)
            spare = room - len(rule) - len(shown)  # it covers the foot of the map, which stays where it is
            if self.picks_on_map and 3 <= spare < len(drawn):
                drawn = self._map(layout, spare, layout.usual_map(len(band)))  # the cursor must be in sight
            drawn = drawn[:spare] + rule if has_map and spare >= 3 else []
            if len(drawn + shown) > room:
                shown = [*shown[: max(room - 1, 0)], Text("… A taller window shows the rest.", "dim")]
        else:
            drawn += rule
            shown = self._page(before, unread, room - len(drawn), len(menu))
            menu, side = ([], self._side(layout, layout.rows)) if self.more else (menu, side)
        main = layout.around(band + drawn + shown, side, layout.rows - len(menu))
        return [self._top_line(width), *main, *menu, self._bottom_line(width)]

    def _rule(self, layout: Layout) -> Text:
        """It may carry a line of the legend, in which things come before places."""
        if self.has_notebook and self.menu:
            advice = self.session.notebook.advice(self.view.seat)
            return heading(advice.words, layout.main, advice.colour)
        if not (self.picture and self.picture.legend and layout.has_legend_under_map):
            return heading("", layout.main)
        symbols = {look.symbol for pin in self.picture.pins for look in pin.things}
        entries = sorted(self.picture.legend, key=lambda entry: entry[0].character not in symbols)
        key = legend(replace(self.picture, legend=tuple(entries)), max(layout.main - 4, 1))
        return Text.assemble(("─ ", "dim"), key[0], ("  " + "─" * (layout.main - 4 - key[0].cell_len), "dim"))

    def _page(self, before: Lines, unread: Lines, room: int, menu: int) -> Lines:
        """While there is more to read than fits, it has the menu's room too."""
        if len(unread) - self._read > max(room, 0):
            self.more = max(room + menu, 1)
            return unread[self._read : self._read + self.more]
        self.more, self._read = 0, _ALL
        return (before + unread)[-max(room, 1) :]

    def _laid_out(self, width: int, height: int) -> Layout:
        if self._layout is None or self._layout.size != (width, height):
            pack = self.session.game.pack
            has_panels = bool(pack.screen or self.view.panels or not self.view.player)
            self._layout = Layout(width, height, bool(pack.maps), has_panels)
            self._read = 0 if self.more else self._read
        return self._layout

    def _menu(self, layout: Layout, width: int) -> Lines:
        if self.menu is None:
            return []
        is_choice, on_map = self.menu.question.kind != "menu", self.picks_on_map
        is_travel = on_map or bool(self.menu.compass and self.picture)
        wanted, most = layout.menu_room(is_travel, is_choice)
        is_awaited = self.foresight.is_pending and not self.session.game.pack.game.secret
        remarks = None if is_awaited else {} if self.foresight.is_pending else self.foresight.remarks
        lines = menu_lines(self.menu, width, wanted, wanted if on_map else most, remarks)
        if is_travel and not is_choice:
            layout.note_travel_menu(len(lines))
        return lines if self.picture else padded(lines, layout.steady_menu(len(lines), is_choice))

    def _side(self, layout: Layout, height: int) -> Lines:
        if not layout.side:
            return []
        panels = layout.sidebar.column(self.view.panels, layout.side, height, layout.sure_rows)
        key = legend(self.picture, layout.side) if self.picture else []
        layout.has_legend_under_map |= bool(key) and len(panels + key) >= height
        key = [] if layout.has_legend_under_map else key
        start = max(len(panels) + 1, layout.rows // 2)
        if layout.rows >= _TALL and (room := height - len(key) - 1 - start) > 0:
            notes: Lines = []
            for note in (wrap([line], layout.side, hang=1) for line in self._notes):
                notes += note if len(notes + note) < room else []
            panels = padded(panels, start) + [heading("What things do", layout.side)] * bool(notes) + notes
        return padded(panels, height - len(key)) + key

    @cached_property
    def _notes(self) -> Lines:
        """What the things on the player's sheet do, for a window that has the room."""
        things = self.session.game.on_the_sheet(self.view)
        return described(thing._replace(facts="") for thing in things if thing.about)

    def _map(self, layout: Layout, spare: int, usual: int) -> Lines:
        assert self.picture
        title = [heading(self.picture.title, layout.main)] if self.picture.title else []
        picture = fitted(self.picture, layout.main, usual - len(title))
        height = layout.steady_map(spare, usual, is_whole=size(picture)[1] <= usual - len(title))
        if self.menu and (pins := self._pins(picture)):
            keys = {
                pin: Glyph(self.menu.rows[index].key or "·", "bright_cyan", bold=True) for pin, index in pins.items()
            }
            picture = marked(picture, keys, list(pins)[self.menu.cursor or 0])
        elif self.menu:
            picture = marked(picture, self._landings(self.menu, picture))
        return title + layout.camera.lines(picture, layout.main, height - len(title), usual - len(title))

    def _landings(self, menu: Menu, picture: Picture) -> dict[Pin, Glyph]:
        """Where each way leads, if any goes further than next door."""
        ends = {self.foresight.landing(row.option.id): row for row in menu.compass}
        pins = {pin: ends[pin.place] for pin in picture.pins if pin.place and pin.place in ends}
        here = nearest(picture.pins, picture.focus) if pins else None
        if not here or not here.place or {pin.place for pin in pins} <= {way.beyond for way in here.place.exits}:
            return {}
        arrows = {pin: SLANTS.get(row.option.direction, row.key) for pin, row in pins.items()}
        return {pin: Glyph(arrow, "bright_white", bold=True) for pin, arrow in arrows.items()}

    def _story(self, width: int, height: int, is_spaced: bool) -> tuple[Lines, Lines]:
        """What has been read, as far back as could be seen, and what has not."""
        events, several = self.session.journal.events, self.session.game.players > 1
        before: Lines = []
        unread = wrap((words(notice, "yellow") for notice in self.notices), width)
        start, latest = len(events), self.session.journal.last(TURN)
        for turn in story.turns_backwards(events):
            start -= len(turn)
            beats = story.beats(turn, several)
            read = story_lines([beat for beat in beats if start + beat.end <= self.fresh], width, self.dice)
            for line in read if start < latest else ():
                line.stylize("dim not bold")
            unread = story_lines([beat for beat in beats if start + beat.end > self.fresh], width, self.dice) + unread
            before = [Text()] * (start > 0 and (is_spaced or not self.picture)) + read + before
            if start <= self.fresh and len(before + unread) >= height:
                break
        return before, unread

    def _top_line(self, width: int) -> Text:
        game = self.session.game
        variants = ", ".join(variant for variant in game.pack.origin.variants if variant in game.pack.variants)
        left = words(game.pack.game.title, "bold") + words(f"  {variants}", "dim")
        played = game.turn - (game.in_action and not game.result)  # as a pack's own count of turns would have it
        right = Text.assemble((f"{counted(played, 'turn')} played" if played else "First turn", "dim"))
        right = right if game.turn or not game.in_action else Text()
        if game.players > 1 and not game.result:
            right = words(f" {self.view.player} to play ", "bold reverse") + "  " + right
        if self.session.unsaved:
            right = Text.assemble((" NOT SAVED ", "bold red reverse"), "  ", right)
        return top_line(left, right, width)

    def _bottom_line(self, width: int) -> Text:
        if self.more:
            return Text.assemble((" More ", "reverse"), " ", ("Space", KEY), (" reads on", "dim"))
        if self.hint:
            return fit(self.hint, width)
        if self.menu is None:
            return Text.assemble((" The end ", "reverse"), " ", ("Space", KEY), (" sums up the game", "dim"))
        if self.is_explaining:
            return key_line({"Tab": "next", "Enter": "take it", "Esc": "back to the story"}, width)
        keys = {"arrows": "pick on the map", "Enter": "take it"} if self.picks_on_map else {}
        keys |= {command.key: command.name for command in commands(self.session, self.view)}
        return key_line(keys, width)
