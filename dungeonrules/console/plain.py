"""Play a line at a time: for a screen reader, a pipe, or a terminal that can do no more."""

import sys

import click

from dungeonrules import limits
from dungeonrules.console.diagnostics import print_problems
from dungeonrules.console.fullscreen.story import Dice
from dungeonrules.console.lines import Lines
from dungeonrules.console.panels import panel_sentences
from dungeonrules.console.playing import wording
from dungeonrules.console.playing.hinting import hint
from dungeonrules.console.playing.reading_out import draw, explain, offer, say, tell
from dungeonrules.console.playing.why import why
from dungeonrules.console.streams import read_line
from dungeonrules.interpreter.engine.game import WrongAnswer
from dungeonrules.interpreter.engine.narration.events import Option, Question
from dungeonrules.problems import PackError
from dungeonrules.session import story
from dungeonrules.session.commands import commands
from dungeonrules.session.menu import Hotkeys, Menu, Row
from dungeonrules.session.saving.journal import TURN
from dungeonrules.session.session import Session
from dungeonrules.session.stakes_task import StakesTask
from dungeonrules.text import format_signed

_SHORT = {"?": "help", "q": "quit", "U": "undo", "W": "why", "J": "journal", "R": "reload", "M": "map", "S": "sheet"}
_YES_OR_NO = (Option("yes", "Yes", key="y"), Option("no", "No, play on", key="n"))


def _read() -> str:
    click.echo("> ", nl=False)
    if (typed := read_line()) is None:
        raise EOFError
    if not sys.stdin.isatty():
        say(typed)
    elif (
        sys.platform == "linux" and len(typed.encode()) >= limits.TERMINAL_LINE - 4
    ):  # it may be cut within a character
        say(f'A terminal drops what is past {limits.TERMINAL_LINE:,} bytes of a line. This one ends "{typed[-30:]}".')
        say("Type any more on another line.")
    return typed


def _pick(typed: str, menu: Menu) -> Row | None:
    wanted = typed.casefold()
    named = (row for row in menu.rows if wanted in (row.option.id.casefold(), row.option.label.casefold()))
    return menu.keys.get(typed) or next(named, None) or (None if typed in _SHORT else menu.keys.get(typed.lower()))


def _ask(question: Question, ways_out: tuple[str, ...], advice: str) -> str:
    """An option's id, or the way out that was typed."""
    offer(menu := Menu(question, typed=True))
    while (typed := _read()) not in ways_out:
        if row := _pick(typed, menu):
            return row.option.id
        say(advice)
    return typed


class Plain:
    def __init__(self) -> None:
        self.session: Session | None = None
        self._dice = Dice.BRIEF
        self._sheet: list[str] = []  # these two are as last said: what has not changed is not said again
        self._offered: list[Row] = []

    def choose(self, title: str, about: str, question: Question, can_go_back: bool = True) -> str | None:
        """None if the player goes back. Quitting is the end of input."""
        say(f"{title}. {about}")
        advice = f"Type one of the keys above{', back' * can_go_back} or quit."
        picked = _ask(question, ("q", "quit", *["back"] * can_go_back), advice)
        if picked in ("q", "quit"):
            raise EOFError
        return None if picked == "back" else picked

    def read(self, title: str, lines: Lines) -> None:
        say(f"{title}.", *(line.plain for line in lines))

    def play(self, session: Session) -> bool:
        """False, since plain mode offers no way back to the opening menu."""
        while True:
            self.session = self._now = session
            self._hotkeys, self._sheet, self._offered = Hotkeys(typed=True), [], []
            say(f"{wording.credit(session.game.pack)}. Type ? for help, or q to quit.")
            tell(session.journal.events[session.journal.last(TURN) :], dice=self._dice)
            if not self._to_the_end():
                return False
            session = session.again()

    def _to_the_end(self) -> bool:
        """Whether the player wants another game."""
        changed = True
        while True:
            game = self._now.game
            again = Option("again", "Another game", key="again")
            question = game.question or Question("choice", wording.ending(self._now), (again,))
            menu = self._menu = Menu(question, self._hotkeys, typed=True)
            say(*self._now.notices())
            if changed:
                self._situation()
                offer(menu, briefly=menu.rows == self._offered)
                self._offered = menu.rows
            typed = _read()
            row = _pick(typed, menu)
            word, _, rest = _SHORT.get(typed, typed).removeprefix("/").partition(" ")
            if row and game.result:
                return True
            if not row and word.lower() in ("quit", "q"):
                return False
            try:
                changed = self._take(row, typed) if row else self._obey(word.lower(), rest.strip(), typed)
            except WrongAnswer as wrong:
                say(f"{'That is not one of the options.' if question.options else wrong} Type ? for help.")
                changed = False
                if game.result and not sys.stdin.isatty():  # a script that had answers to spare
                    return False
            except PackError as error:
                print_problems(error.problems, stderr=False)
                say("Nothing is lost: the game is as it was. Mend the YAML, then type reload.")
                changed = True

    def _situation(self) -> None:
        game, notebook = self._now.game, self._now.notebook
        try:
            view = game.view()
        except PackError as error:
            print_problems(error.problems, stderr=False)
            return
        sheet = panel_sentences(view.panels) + ([view.map.words] if view.map and view.map.words else [])
        if not view.map and notebook.pages(view.seat):
            sheet += [f"Notebook: {notebook.page(view.seat, 0).title}.", f"{notebook.advice(view.seat, True).words}."]
        say(*(line for line in sheet if line not in self._sheet))
        self._sheet = sheet
        if game.result:
            self._sum_up(has_map=view.map is not None)
        elif game.players > 1:
            say(f"{view.player} to play.")

    def _sum_up(self, has_map: bool) -> None:
        from dungeonrules.session.ending import account  # with the rulebook's wording, which is slow to import

        items, rule = account(self._now)
        say(*(f"  {format_signed(amount)}: {cause}" for amount, cause in items), *filter(None, [rule]))
        say(*["Type map to see the whole map."] * has_map)

    def _take(self, row: Row, typed: str) -> bool:
        """What is in doubt takes its name in full, or a second thought."""
        if row.why_not is not None:
            say(f"Not now: {row.why_not}")
            return False
        is_terse = len(typed) == 1 or typed.lower() == row.key
        doubt = wording.doubt(self._now, row.option, StakesTask(self._now.game, is_on=True)) if is_terse else ""
        if not doubt or _ask(Question("choice", doubt, _YES_OR_NO), ("q", "quit"), "Type y or n.") == "yes":
            tell(self._now.answer(row.option.id), answers=False, dice=self._dice)
        return True

    def _obey(self, word: str, rest: str, typed: str) -> bool:
        """Whether the question should be put again."""
        session, game = self._now, self._now.game
        match word:
            case "help":
                self._help()
            case "why":
                say(*(line.plain for line in why(session.journal.events)))
            case "journal":
                count = int(rest) if rest.isdecimal() and len(rest) < 9 else 10
                for turn in list(story.turns_backwards(session.journal.events))[:count][::-1]:
                    say(f"{story.turn_title(turn, game.players > 1)}.")
                    tell(turn, dice=self._dice)
                    say(*(f"Note: {note.text}" for note in story.notes(turn, game.seat)))
            case "dice":
                self._dice = self._dice.following()
                say(self._dice.value)
            case "sheet":
                say(*panel_sentences((view := game.view()).panels))
                explain(game.on_the_sheet(view))
            case "stakes":
                self._stakes(rest)
            case "hint":
                say(hint(session)[0])
            case "map":
                self._map()
            case "notebook" | "join" | "part":
                self._use_notebook(word, rest)
            case "note":
                session.note(rest) if rest else say("Type note, then a space, then your words.")
            case "undo":
                return session.undo()
            case "back":
                return session.back_out()
            case "reload":
                session.reload()
                return True
            case "look":
                self._sheet, self._offered = [], []
                return True
            case _:
                tell(session.answer_typed(typed), answers=False, dice=self._dice)
                return True
        return False

    def _help(self) -> None:
        session, view = self._now, self._now.game.view()
        say(wording.rules_in_brief(session.game), "", "Type an option's key or its name, then Enter; or one of these.")
        say("look: the sheet and the question again.")
        say(*(f"{command.word}: {command.meaning}." for command in commands(session, view, typed=True)[1:]))
        if not view.map and session.notebook.pages(view.seat):
            from dungeonrules.session.notebook.commands import HELP

            say("map: your page of the notebook.", HELP)
        say("If an option has the same name as one of these, put / before it.")

    def _stakes(self, typed: str) -> None:
        (foresight := StakesTask(self._now.game, is_on=True)).finish()
        if not foresight.stakes:
            say("There are no stakes to show here." if self._now.game.pack.game.stakes else "This game hides them.")
        elif not typed:
            for row in (row for row in self._menu.rows if row.why_not is None):
                remarks = "; ".join(remark.text for remark in foresight.remarks[row.option.id])
                say(f"  {row.label}: {remarks or 'nothing that sets it apart'}.")
        elif (picked := _pick(typed, self._menu)) and picked.why_not is None:
            say(*(f"  {chance} {remark.text}." for chance, remark in foresight.in_full(picked.option.id)))
        else:
            say("Type stakes alone, or with the key of an option that can be taken.")

    def _map(self) -> None:
        game, notebook = self._now.game, self._now.notebook
        if picture := game.view().map:
            draw(picture)
            things = (thing for pin in picture.pins if pin.held for thing in game.at_pin(pin)[1:])
            explain(thing for thing in dict.fromkeys(things) if thing.about)
        elif notebook.pages(game.seat):
            draw(notebook.page(game.seat, 0))
        else:
            say("There is no map to show.")

    def _use_notebook(self, word: str, rest: str) -> None:
        from dungeonrules.session.notebook.commands import run_word  # most games have none

        for reply in run_word(self._now.notebook, self._now.game.seat, word, rest, self._now.jot):
            say(reply) if isinstance(reply, str) else draw(reply)
