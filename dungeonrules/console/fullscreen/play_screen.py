"""The screen of play: the map, the panels, the story so far, and the menu."""

from dataclasses import replace
from functools import cached_property

from rich.text import Text

from dungeonrules.console.fullscreen.camera import HEADINGS, fitted, marked, nearest, next_along
from dungeonrules.console.fullscreen.keyboard import Work
from dungeonrules.console.fullscreen.layout import Layout, key_line, top_line
from dungeonrules.console.fullscreen.menu import SLANTS, menu_lines
from dungeonrules.console.fullscreen.story import Dice, story_lines
from dungeonrules.console.lines import KEY, Lines, fit, heading, padded, words, wrap
from dungeonrules.console.panels import Legend, described, legend, legend_rule, panel_strip, size
from dungeonrules.console.playing.explaining import explanation
from dungeonrules.console.playing.wording import counted
from dungeonrules.interpreter.engine.view import View
from dungeonrules.interpreter.maps.picture import Glyph, Picture, Pin
from dungeonrules.session import story
from dungeonrules.session.commands import commands
from dungeonrules.session.menu import Menu
from dungeonrules.session.saving.journal import TURN
from dungeonrules.session.session import Session
from dungeonrules.session.stakes_task import StakesTask

_ALL = 10**9
_LEAST_MAP = 3  # rows
_ROOMY_STORY = 9  # lines, with which there can be a blank one between turns


class Scene:
    """Events from `fresh` on are unread. If they do not fit, they come in pages."""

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
        self.foresight: StakesTask = StakesTask(session.game, last is None or last.is_on)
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
        band = [] if layout.side else layout.sidebar.band(self.view.panels, width, layout.tallest_band)
        drawn = self._map(layout, len(band))
        menu = self._menu(layout, width, has_map=bool(drawn))
        room = layout.rows - len(menu) - len(band)
        divider, unlisted = self._divider(layout, drawn)
        side = self._side(layout, layout.rows - len(menu), unlisted)
        rule = [divider] * bool(drawn or band)
        if self.is_explaining and self.menu and self.menu.chosen:
            shown = explanation(self.menu.chosen, self.foresight, layout.main - 1)
            spare = room - len(rule) - len(shown)  # it covers the foot of the map, which stays where it is
            if self.picks_on_map and _LEAST_MAP <= spare < len(drawn):
                drawn = self._map(layout, len(band), spare)  # the cursor must be in sight
            drawn = drawn[:spare] + rule if drawn and spare >= _LEAST_MAP else []
            if len(drawn + shown) > room:
                shown = [*shown[: max(room - 1, 0)], Text("… A taller window shows the rest.", "dim")]
        else:
            drawn += rule
            before, unread = self._story(layout, room - len(drawn))
            shown = self._page(before, unread, room - len(drawn), len(menu))
            menu, side = ([], self._side(layout, layout.rows, unlisted)) if self.more else (menu, side)
        main = layout.around(band + drawn + shown, side, layout.rows - len(menu))
        return [self._top_line(width), *main, *menu, self._bottom_line(width)]

    def _divider(self, layout: Layout, drawn: Lines) -> tuple[Text, Legend]:
        """With as much of the legend as belongs on it and fits; and the rest, which is for the side."""
        entries = self.picture.legend if self.picture else ()
        if self.has_notebook and self.menu:
            advice = self.session.notebook.advice(self.view.seat)
            return heading(advice.words, layout.main, advice.colour), entries
        if not (self.picture and layout.has_legend_under_map):
            return heading("", layout.main), entries
        in_sight = "".join(line.plain for line in drawn[len(self._strip(layout)) :])
        return legend_rule(self.picture, in_sight, layout.main)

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
            self._layout = Layout(width, height, pack, has_panels)
            self._read = 0 if self.more else self._read
        return self._layout

    def _menu(self, layout: Layout, width: int, has_map: bool) -> Lines:
        if self.menu is None:
            return []
        is_choice = self.menu.question.kind != "menu"
        wanted, most = layout.menu_room(is_choice, has_map)
        is_awaited = self.foresight.is_pending and not self.session.game.pack.game.secret
        is_held_back = self.foresight.is_pending and not is_awaited
        remarks = {} if is_held_back else self.foresight.remarks
        lines = menu_lines(self.menu, width, wanted, wanted if self.picks_on_map else most, remarks, is_awaited)
        return lines if self.picture else padded(lines, layout.steady_menu(len(lines), is_choice))

    def _side(self, layout: Layout, height: int, entries: Legend) -> Lines:
        if not layout.side:
            return []
        listed = [panel for panel in self.view.panels if panel.is_own] if self._strip(layout) else self.view.panels
        panels = layout.sidebar.column(listed, layout.side, height, layout.sure_rows)
        key = legend(replace(self.picture, legend=entries), layout.side) if self.picture else []
        layout.has_legend_under_map |= bool(key) and len(panels + key) >= height
        key = key[: max(height - len(panels), 0)]
        start = max(len(panels) + 1, layout.rows // 2)
        if layout.is_tall and (room := height - len(key) - 1 - start) > 0:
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

    def _strip(self, layout: Layout) -> Lines:
        """What the player meets goes across the top of the map, if their own panels need the side."""
        if not (self.picture and layout.side and layout.least_story >= _LEAST_MAP):
            return []
        met = layout.sidebar.crowded_out(self.view.panels, layout.side, layout.sure_rows)
        return panel_strip(met, layout.main - 1, layout.above(size(self.picture)[1]) // 2)

    def _map(self, layout: Layout, band: int, most: int = _ALL) -> Lines:
        if not self.picture:
            return []
        title = [heading(self.picture.title, layout.main)] if self.picture.title else []
        usual = layout.above(len(title) + size(self.picture)[1]) - band - len(title)
        if usual < _LEAST_MAP - len(title):
            return []
        picture, strip = fitted(self.picture, layout.main, usual), self._strip(layout)
        if self.menu and (pins := self._pins(picture)):
            keys = {
                pin: Glyph(self.menu.rows[index].key or "·", "bright_cyan", bold=True) for pin, index in pins.items()
            }
            picture = marked(picture, keys, list(pins)[self.menu.cursor or 0])
        elif self.menu:
            picture = marked(picture, self._landings(self.menu, picture))
        height = max(min(usual, most - len(title)) - len(strip), 1)
        return strip + title + layout.camera.lines(picture, layout.main, height, usual, len(strip))

    def _landings(self, menu: Menu, picture: Picture) -> dict[Pin, Glyph]:
        """Where each way leads, if any goes further than next door."""
        ends = {self.foresight.landing(row.option.id): row for row in menu.compass}
        pins = {pin: ends[pin.place] for pin in picture.pins if pin.place and pin.place in ends}
        here = nearest(picture.pins, picture.focus) if pins else None
        if not here or not here.place or {pin.place for pin in pins} <= {way.beyond for way in here.place.exits}:
            return {}
        arrows = {pin: SLANTS.get(row.option.direction, row.key) for pin, row in pins.items()}
        return {pin: Glyph(arrow, "bright_white", bold=True) for pin, arrow in arrows.items()}

    def _story(self, layout: Layout, height: int) -> tuple[Lines, Lines]:
        """Before news is put on pages, it does without the dice that need a line, and then without the answer."""
        width, is_spaced = layout.main - bool(layout.side), layout.least_story >= _ROOMY_STORY
        told = self._told(width, height, is_spaced, 0)
        if len(told[1]) <= height or self.dice is Dice.SUMS:
            return told
        tighter = (self._told(width, height, is_spaced, brevity) for brevity in (1, 2))
        return next((each for each in tighter if len(each[1]) <= height), told)

    def _told(self, width: int, height: int, is_spaced: bool, brevity: int) -> tuple[Lines, Lines]:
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
            news = [beat for beat in beats if start + beat.end > self.fresh]
            news = [beat for beat in news if brevity < 2 or beat.kind != "answer" or beat.outcomes or several]
            unread = story_lines(news, width, self.dice, is_tight=brevity > 0) + unread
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
