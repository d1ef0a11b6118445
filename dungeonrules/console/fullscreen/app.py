"""Play on one screen, a key at a time."""

import gc
from collections.abc import Callable

from rich.text import Text

from dungeonrules.console.diagnostics import report
from dungeonrules.console.fullscreen.keyboard import Keyboard
from dungeonrules.console.fullscreen.pages import TextPager
from dungeonrules.console.fullscreen.play_screen import Scene
from dungeonrules.console.lines import KEY, Lines, words, wrap
from dungeonrules.console.playing import pages, wording
from dungeonrules.console.playing.hinting import NO_PRACTICE, hint
from dungeonrules.console.playing.notes import ask_for_note
from dungeonrules.console.playing.picking import pick
from dungeonrules.interpreter.engine.game import WrongAnswer
from dungeonrules.interpreter.engine.narration.events import Question
from dungeonrules.interpreter.engine.view import View
from dungeonrules.problems import PackError
from dungeonrules.session.menu import Hotkeys, Menu, Row
from dungeonrules.session.saving.journal import TURN
from dungeonrules.session.session import Session
from dungeonrules.session.stakes_task import StakesTask

_YES = ("y", "Y")
_READ_ON = (" ", "enter", "escape", "down", "pagedown")
_PAGES = {"?": pages.help_page, "W": pages.why_page, "J": pages.journal_page, "S": pages.sheet_page}


class FullScreen:
    scene: Scene

    def __init__(self, keyboard: Keyboard) -> None:
        self.keyboard = keyboard
        self.session: Session | None = None

    def choose(self, title: str, about: str, question: Question, can_go_back: bool = True) -> str | None:
        return pick(self.keyboard, title, about, question, can_go_back)

    def read(self, title: str, lines: Lines) -> None:
        TextPager(title, lines).show(self.keyboard)

    def play(self, session: Session) -> bool:
        """Whether the player has asked for the opening menu. By then `self.session` may be a later game."""
        gc.freeze()  # so that looking for garbage is brief, and keeps no key waiting while stakes are worked out
        gc.set_threshold(10_000)
        self._begin(session)
        while True:
            key = self.keyboard.ask(self._summary or self.scene.draw, self.scene.work)
            self.scene.hint = Text()
            try:
                if key == "q" and self._may_quit():
                    return False
                if key == "O" and self._summary:
                    return True
                if key != "q":
                    self._press(key)
            except WrongAnswer as wrong:
                self._say(str(wrong))
                if self.scene.menu:
                    self.scene.menu.typed = ""
            except PackError as error:
                self._report(error)
                self._refresh()

    def _begin(self, session: Session) -> None:
        self._earlier = self.scene if self.session else None
        self.session = self._now = session
        self.hotkeys = Hotkeys()
        self._refresh(session.journal.last(TURN))

    def _refresh(self, fresh: int | None = None) -> None:
        session, game = self._now, self._now.game
        try:
            view = game.view()
        except PackError as error:
            self._report(error)
            view = View({}, game.player, game.seat, game.turn, (), None)
        menu = Menu(game.question, self.hotkeys) if game.question else None
        fresh = len(session.journal.events) if fresh is None else fresh
        self.scene = self._earlier = Scene(session, view, menu, fresh, self._earlier)
        self._summary: Callable[[int, int], Lines] | None = None

    def _say(self, said: str) -> None:
        self.scene.hint = words(said, "yellow")

    def _press(self, key: str) -> None:
        session, scene = self._now, self.scene
        changes: dict[str, Callable[[], object]] = {"U": session.undo, "R": session.reload}
        others = {"M": self._map, "N": self._note, "D": self._dice, "K": self._stakes}
        if key in _PAGES:
            _PAGES[key](scene).show(self.keyboard)
        elif key in others:
            others[key]()
        elif scene.more and not self._summary:
            scene.read_on()
        elif key == "H":
            self._hint()
        elif key in changes:
            changes[key]()
            self._refresh()
        elif scene.menu:
            self._use(scene.menu, key)
        else:
            self._afterwards(key)

    def _use(self, menu: Menu, key: str) -> None:
        scene = self.scene
        if menu.starting_with(key):
            self._narrow(menu, key)
        elif row := menu.pick(key):
            self._take(menu, row)
        elif key == "enter" and not menu.rows:
            self._answer(menu.typed)
        elif key == "escape" and scene.is_explaining:
            scene.is_explaining, menu.cursor = False, menu.cursor if scene.picks_on_map else None
        elif key == "escape" and not self._now.game.can_back_out:
            self._say(self._now.why_no_way_back)
        elif key == "escape":
            self._now.back_out()
            self._refresh()
        elif key == "tab" and menu.chosen and not scene.is_explaining:
            scene.is_explaining = True
        elif scene.steer(key) or menu.edit(key):
            scene.is_explaining |= key in ("tab", "backtab")
        elif key in ("+", "-") and scene.has_notebook:
            from dungeonrules.session.notebook.commands import run_key  # most games have none

            said = run_key(self._now.notebook, scene.view.seat, key, self._now.jot)
            self._refresh()
            self._say(said)
        elif key != " ":
            self._say("That key does nothing here, at no cost. ? lists the keys.")

    def _narrow(self, menu: Menu, digit: str) -> None:
        """The other options fade until the second key. Another digit starts afresh, and anything else is a no."""
        letters = Text(" or ", "dim").join(Text(row.key[1:], KEY) for row in menu.starting_with(digit))
        self.scene.hint, menu.typed = words(f"Which {digit}? Press ", "bold yellow") + letters, digit
        key = self.keyboard.ask(self.scene.draw, self.scene.work)
        self.scene.hint, menu.typed = Text(), ""
        if row := menu.keys.get(digit + key):
            self._take(menu, row)
        elif key.isdigit():
            self._use(menu, key)

    def _take(self, menu: Menu, row: Row) -> None:
        if row.why_not is not None:
            self._say(f"{row.option.label}: {row.why_not}")
            return
        doubt = wording.doubt(self._now, row.option, self.scene.foresight)
        if (key := self._confirm(doubt) if doubt else "y") in _YES:
            self._answer(row.option.id)
        elif (instead := menu.keys.get(key)) and instead.option.direction and instead.option is not row.option:
            self._take(menu, instead)  # turning another way is a no, and a move

    def _answer(self, typed: str) -> None:
        told = len(self._now.journal.events)
        self._now.answer_typed(typed)
        self._refresh(told)

    def _afterwards(self, key: str) -> None:
        """The last turn stays until it is dismissed, so that a player who is hammering a key still sees it."""
        from dungeonrules.console.fullscreen.ending import (
            Summary,  # with the rulebook's wording, which is slow to import
        )

        session = self._now
        if self._summary and key in ("A", "T"):
            self._begin(session.again(session.game.seed if key == "T" else None))
        elif self._summary and key == "escape":
            self._summary = None
        elif not self._summary and key in _READ_ON:
            self._summary = Summary(session, self.scene.view).draw

    def _confirm(self, question: str) -> str:
        """Asked on the bottom line, where it disturbs nothing. Gives the key."""

        def draw(width: int, height: int) -> Lines:
            asked = wrap([words(question, "bold yellow") + Text.assemble(" ", ("y", KEY), "/", ("n", KEY))], width)
            return self.scene.draw(width, height)[: height - len(asked)] + asked

        return self.keyboard.ask(draw)

    def _may_quit(self) -> bool:
        session = self._now
        if session.unsaved:
            session.save()
        safe = session.game.result or (session.slot and not session.unsaved) or not session.game.turn
        return bool(safe) or self._confirm("This game is not saved. Quit anyway?") in _YES

    def _report(self, error: PackError) -> None:
        advice = Text("\nNothing is lost: the game is as it was. Mend the YAML, then press R to reload it.", "bold")
        TextPager("A problem in the tables", [report(error.problems), advice]).show(self.keyboard)

    def _dice(self) -> None:
        self.scene.dice = self.scene.dice.following()
        self._say(self.scene.dice.value)

    def _stakes(self) -> None:
        game, is_on = self._now.game, not self.scene.foresight.is_on
        if game.pack.game.stakes:
            self.scene.foresight = StakesTask(game, is_on)
        said = "Stakes are shown." if is_on else "Stakes are hidden, and nothing warns of a loss."
        self._say(said if game.pack.game.stakes else "This game does not show its stakes.")

    def _hint(self) -> None:
        """The cursor goes to it, so that Enter takes it."""
        said, id = hint(self._now)
        if said.startswith(NO_PRACTICE):  # the command may not fit on a line
            TextPager("Hints", [words(said)]).show(self.keyboard)
            return
        self._say(said)
        if (menu := self.scene.menu) and id:
            menu.cursor = [row.option.id for row in menu.rows].index(id)

    def _map(self) -> None:
        scene = self.scene
        if scene.has_notebook:
            from dungeonrules.session.notebook.overview import Overview  # most games have none

            Overview(self._now.notebook, scene.view.seat, self._now.jot).show(self.keyboard)
            self._refresh()
        elif scene.picture:
            pages.map_page(scene, scene.picture).show(self.keyboard)
        else:
            self._say("There is no map to show.")

    def _note(self) -> None:
        if note := ask_for_note(self.keyboard, self.scene.draw):
            self._now.note(note)
            self._refresh()
