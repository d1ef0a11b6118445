"""Modes, each of which takes the player's commands until it closes, and the simple ones that any part may open."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dungeonrules import limits
from dungeonrules.interpreter.engine.narration.events import Option, Question
from dungeonrules.problems import printable
from dungeonrules.session.menu import Hotkeys, Menu
from dungeonrules.session.screens import ConfirmScreen, Message, NoteScreen, PlayScreen, Screen
from dungeonrules.session.story import Dice

if TYPE_CHECKING:
    from dungeonrules.tools.playtest.hints.practice import Practice

LINE_BREAK = "line break"  # the name of an Enter that is a part of pasted text
QUIT_WORDS = ("q", "quit")
_YES_OR_NO = (Option("yes", "Yes", key="y"), Option("no", "No, play on", key="n"))


def edit_line(text: str, key: str) -> str:
    """Return a line of text as it is after a key."""
    if key == "backspace":
        return text[:-1]
    if key in ("tab", "\t") or (key == LINE_BREAK and not text.endswith(" ")):
        return f"{text} "
    return text + key if len(key) == 1 and printable(key) == key else text


@dataclass
class Viewport:
    """What the front end has room for. It may change these at any time."""

    story_beats: int = 100  # at least so many of the latest are given
    shows_things: bool = False  # the screen of play says what the things on the sheet do
    map_size: tuple[int, int] = (0, 0)  # the columns and rows of the scale of the map that its cursor moves on


@dataclass
class Context:
    """What all the modes share, from one game to the next."""

    is_typed: bool  # the player types whole lines, and has no single keys
    lacks: Collection[str] = ()  # the words of the commands that the front end cannot offer
    modes: list["Mode"] = field(default_factory=list)  # the last is open; there are none once the player has quit
    viewport: Viewport = field(default_factory=Viewport)
    dice: Dice = Dice.BRIEF
    shows_stakes: bool = True
    practice: "Practice | None" = None  # the latest that was started for hints

    def show(self, screen: Screen) -> None:
        PageMode(self, screen).open()


@dataclass(eq=False)
class Mode(ABC):
    """One screen's handling of input. The methods that take commands are those of `Controller`."""

    context: Context
    message: Message | None = field(default=None, init=False)

    def open(self) -> None:
        self.context.modes.append(self)

    def close(self) -> None:
        self.context.modes.remove(self)

    @abstractmethod
    def screen(self) -> Screen: ...

    @abstractmethod
    def press(self, key: str) -> None: ...

    def choose(self, id: str) -> None:
        self.close()

    def examine(self, id: str) -> None:  # noqa: B027, since most screens have nothing to examine
        pass

    def enter(self, line: str) -> None:
        self.close()

    def clear_message(self) -> None:
        self.message = None


@dataclass(eq=False)
class PageMode(Mode):
    """Shows one screen until the next command."""

    page: Screen

    def screen(self) -> Screen:
        return self.page

    def press(self, key: str) -> None:
        self.close()


@dataclass(eq=False)
class BusyMode(Mode):
    """Does a task a moment at a time, until any key. It closes, and then calls `on_end` with that key, if any."""

    behind: Callable[[], Screen]
    task: Iterator[None]
    on_end: Callable[[str], None]

    def screen(self) -> Screen:
        return self.behind()

    def work(self) -> None:
        try:
            next(self.task)
        except StopIteration:
            self.press("")

    def press(self, key: str) -> None:
        self.close()
        self.on_end(key)

    def choose(self, id: str) -> None:
        self.press("enter")

    def enter(self, line: str) -> None:
        self.press("enter")


@dataclass(eq=False)
class ConfirmMode(Mode):
    """Asks whether the player is sure. It closes, and then calls `on_yes`, or `on_no` with the key that said no."""

    behind: PlayScreen
    question: str
    on_yes: Callable[[], None]
    on_no: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        self._menu = Menu(Question("choice", self.question, _YES_OR_NO), Hotkeys(self.context.is_typed))

    def screen(self) -> ConfirmScreen:
        return ConfirmScreen(self.behind, self._menu.view(), self.message)

    def press(self, key: str) -> None:
        self.close()
        if key in ("y", "Y"):
            self.on_yes()
        elif self.on_no:
            self.on_no(key)

    def choose(self, id: str) -> None:
        self.press("y" if id == "yes" else "n")

    def enter(self, line: str) -> None:
        if line in QUIT_WORDS:
            self.choose("no")
        elif row := self._menu.find(line):
            self.choose(row.option.id)
        else:
            self.message = Message("Type y or n.")


@dataclass(eq=False)
class NoteMode(Mode):
    """Takes a note, a key at a time or all at once. One that is too long stays open to be shortened."""

    behind: PlayScreen
    on_keep: Callable[[str], None]
    text: str = ""

    def _excess(self) -> int:
        return max(len(self.text.strip()) - limits.NOTE, 0)

    def screen(self) -> NoteScreen:
        title = "Your note: Enter keeps it, Esc drops it"
        if excess := self._excess():
            title = f"Delete {excess:,} to keep it: a note holds {limits.NOTE:,} characters"
        return NoteScreen(self.behind, title, self.text, excess > 0)

    def press(self, key: str) -> None:
        if key == "escape":
            self.close()
        elif key == "enter":
            self.enter(self.text)
        else:
            self.text = edit_line(self.text, key)

    def enter(self, line: str) -> None:
        self.text = line
        if not self._excess():
            self.close()
            if line.strip():
                self.on_keep(line)
