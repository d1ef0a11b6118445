"""Play on one screen, a key at a time."""

from collections.abc import Callable

from rich.text import Text

from dungeonrules.console.diagnostics import report
from dungeonrules.console.lines import Lines, heading, padded, words, wrap
from dungeonrules.console.panels import panel_columns
from dungeonrules.console.playing import story, wording
from dungeonrules.console.playing.hotkeys import Hotkeys
from dungeonrules.console.playing.keyboard import Keyboard
from dungeonrules.console.playing.layout import key_line
from dungeonrules.console.playing.menu import KEY, Menu
from dungeonrules.console.playing.pagers import MapPager, TextPager
from dungeonrules.console.playing.scene import Scene
from dungeonrules.console.playing.session import LONGEST_NOTE, Session
from dungeonrules.engine.events import Option, Question
from dungeonrules.engine.game import WrongAnswer
from dungeonrules.engine.saving.journal import TURN
from dungeonrules.engine.view import View
from dungeonrules.problems import PackError, printable

_HELP = {
    "arrows": "with Enter, pick an option",
    "Tab": "step through the options, and explain each",
    "Esc": "back out of a question, if nothing has happened since",
    "U  W  J": "undo the last turn; why it went as it did; the journal of every turn",
    "S  N": "the whole sheet; write a note",
    "R": "reload the tables, after you have edited them",
    "q": "quit",
}
_MAP_HELP = {
    "arrows": "move; in a menu with no directions, they and Enter pick an option",
    "7 9 1 3": "move diagonally, as do Home, PgUp, End and PgDn; < and > go up and down",
    "M  [  ]": "the whole map, with its legend; turn the notebook's pages",
}
_AFTERWARDS = (Option("again", "Another game", key="A"), Option("same", "This seed again", key="T"))


class FullScreen:
    def __init__(self, keyboard: Keyboard) -> None:
        self.keyboard = keyboard
        self.session: Session | None = None

    def choose(self, title: str, question: Question) -> str | None:
        """A question with a screen to itself. None if the player quits."""
        menu = Menu(question)
        menu.cursor = 0

        def draw(width: int, height: int) -> Lines:
            keys = key_line({"↑ ↓ Enter": "or an option's key", "q": "quit"}, width)
            return [*padded([words(title, "bold"), Text(), *menu.page(width, height - 3)], height - 1), keys]

        while (key := self.keyboard.ask(draw)) not in ("q", "escape"):
            if option := menu.pick(key):
                return option.id
            menu.edit(key)
        return None

    def play(self, session: Session) -> None:
        """Until the player quits. By then `self.session` may be a later game."""
        self._begin(session)
        while True:
            key = self.keyboard.ask(self.scene.draw)
            self.scene.hint = Text()
            try:
                if key == "q" and self._may_quit():
                    return
                if self.scene.more:
                    self.scene.read_on()
                elif key != "q":
                    self._press(key)
            except WrongAnswer as wrong:
                self.scene.hint, self.scene.menu.typed = words(str(wrong), "yellow"), ""
            except PackError as error:
                self._report(error)
                self._refresh()

    def _begin(self, session: Session) -> None:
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
        if game.result and view.map and game.pack.game.secret:
            session.notify("This is the true map, or as much as fits. M shows all of it, with each player's path.")
        menu = Menu(game.question or Question("choice", wording.ending(session), _AFTERWARDS), self.hotkeys)
        self.scene = Scene(
            session, view, menu, len(session.journal.events) if fresh is None else fresh, session.notices()
        )

    def _press(self, key: str) -> None:
        session, menu = self._now, self.scene.menu
        changes: dict[str, Callable[[], object]] = {"U": session.undo, "escape": session.back_out, "R": session.reload}
        looks = {"?": self._help, "W": self._why, "J": self._journal, "M": self._map, "S": self._sheet, "N": self._note}
        if option := menu.pick(key):
            self._take(option)
        elif key == "enter" and not menu.question.options:
            self._answer(menu.typed)
        elif key in changes:
            changes[key]()
            self._refresh()
        elif key in looks:
            looks[key]()
        elif not (self._turn_page(key) or menu.edit(key)):
            self.scene.hint = Text(
                "That key does nothing here, and has cost you nothing. ? explains the keys.", "yellow"
            )

    def _take(self, option: Option) -> None:
        session = self._now
        if session.game.result:
            self._begin(session.again(session.game.seed if option.id == "same" else None))
        elif not option.gives_up or self._confirm(wording.giving_up(option)):
            self._answer(option.id)

    def _answer(self, typed: str) -> None:
        told = len(self._now.journal.events)
        self._now.answer_typed(typed)
        self._refresh(told)

    def _confirm(self, question: Question) -> bool:
        """Asked on the bottom line, where it disturbs nothing."""
        scene = self.scene

        def draw(width: int, height: int) -> Lines:
            asked = wrap(
                [words(question.prompt, "bold yellow") + Text.assemble(" ", ("y", KEY), "/", ("n", KEY))], width
            )
            return scene.draw(width, height)[: height - len(asked)] + asked

        return self.keyboard.ask(draw) in ("y", "Y")

    def _may_quit(self) -> bool:
        session = self._now
        if session.unsaved:
            session.save()
        safe = session.game.result or (session.slot and not session.unsaved) or not session.game.turn
        return bool(safe) or self._confirm(wording.are_you_sure("This game is not saved. Quit anyway?"))

    def _report(self, error: PackError) -> None:
        advice = Text("\nNothing is lost: the game is as it was. Mend the YAML, then press R to reload it.", "bold")
        TextPager("A problem in the tables", [report(error.problems), advice], hang=0).show(self.keyboard)

    def _help(self) -> None:
        meanings = _HELP | _MAP_HELP if self._now.game.pack.maps else _HELP
        keys = [Text.assemble((f"{key:9}", KEY), meaning) for key, meaning in meanings.items()]
        text = [Text(printable(self._now.game.help()).strip()), Text(), *keys]
        TextPager(wording.credit(self._now.game.pack), text, hang=0).show(self.keyboard)

    def _why(self) -> None:
        TextPager("Why did that happen?", story.why(self._now.journal.events)).show(self.keyboard)

    def _journal(self) -> None:
        several = self._now.game.players > 1
        blocks = (
            [words(story.turn_title(turn, several), "bold underline"), *story.compact(turn, False)]
            for turn in story.turns_backwards(self._now.journal.events)
        )
        TextPager("Journal", [], blocks).show(self.keyboard)

    def _sheet(self) -> None:
        TextPager("Sheet", panel_columns(self.scene.view.panels, self.keyboard.console.width)).show(self.keyboard)

    def _map(self) -> None:
        while picture := self.scene.picture:
            if not self._turn_page(MapPager(picture, self.scene.pages > 1).show(self.keyboard)):
                return
        self.scene.hint = Text("There is no map to show.", "yellow")

    def _turn_page(self, key: str) -> bool:
        if key not in ("[", "]") or not self.scene.pages:
            return False
        self.scene.page = (self.scene.page + (1 if key == "]" else -1)) % self.scene.pages
        return True

    def _note(self) -> None:
        note = ""

        def draw(width: int, height: int) -> Lines:
            typing = [heading("Your note: Enter keeps it, Esc drops it", width), *wrap([words(note) + "_"], width)]
            return self.scene.draw(width, height)[: max(height - len(typing), 0)] + typing

        while (key := self.keyboard.ask(draw)) not in ("enter", "escape"):
            note = note[:-1] if key == "backspace" else note + key * (len(key) == 1 and key.isprintable())
            note = note[:LONGEST_NOTE]
        if key == "enter" and note.strip():
            self._now.note(note)
            self._refresh()
