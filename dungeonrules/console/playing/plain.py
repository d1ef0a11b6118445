"""Play a line at a time: for a screen reader, a pipe, or a terminal that can do no more."""

import sys
from collections.abc import Iterable

import click

from dungeonrules.console.ascii import keeping_columns
from dungeonrules.console.diagnostics import print_problems
from dungeonrules.console.panels import panel_sentences
from dungeonrules.console.playing import story, wording
from dungeonrules.console.playing.hotkeys import Hotkeys
from dungeonrules.console.playing.session import Session
from dungeonrules.console.streams import read_line
from dungeonrules.engine.events import Event, Option, Question
from dungeonrules.engine.game import WrongAnswer
from dungeonrules.engine.saving.journal import TURN
from dungeonrules.maps.picture import Picture
from dungeonrules.problems import PackError, printable

_HELP = """Type an option's key or its name, then Enter. These words work at any time:
look: the sheet and the question again. map: the map. notebook: every page of it. note, then your words: make a note.
why: the last turn in full. journal: the last 10 turns, or as many as you add. undo: take back the last turn.
back: back out of a question. reload: read the tables again. quit. If an option has the same name, put / before it."""
_SHORT = {"?": "help", "q": "quit", "U": "undo", "W": "why", "J": "journal", "R": "reload", "M": "map", "S": "look"}


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def tell(events: Iterable[Event], answers: bool = True) -> None:
    for event in filter(story.is_told, events):
        if event.kind == "problem":
            say("", story.as_problem(event), "")
        elif answers or event.kind != "answer":
            say(f"> {event.text}" if event.kind == "answer" else event.text)


def _read() -> str:
    click.echo("> ", nl=False)
    if (typed := read_line()) is None:
        raise EOFError
    if not sys.stdin.isatty():
        say(typed)
    return typed


def _offer(question: Question, keys: dict[str, Option], briefly: bool = False) -> None:
    if not question.options:
        say(f"{question.prompt} ({question.min} to {question.max}{'; Enter rolls for you' * (question.kind == 'die')})")
        return
    key_of = {option.id: key for key, option in keys.items()}
    if briefly:
        say(f"{question.prompt} ({', '.join(key_of.get(option.id, option.id) for option in question.options)})")
        return
    say(question.prompt)
    for option in question.options:
        say(f"  {key_of.get(option.id, option.id)}: {option.label}" + (f" ({option.about})" if option.about else ""))


def _pick(typed: str, question: Question, keys: dict[str, Option]) -> Option | None:
    named = (each for each in question.options if typed.casefold() in (each.id.casefold(), each.label.casefold()))
    return keys.get(typed) or next(named, None) or (None if typed in _SHORT else keys.get(typed.lower()))


def _draw(picture: Picture) -> None:
    legend = ", ".join(f"{glyph.character} {meaning}" for glyph, meaning in picture.legend)
    with keeping_columns():
        say(*filter(None, [picture.title]), *picture.lines(), *filter(None, [legend, picture.words]))


class Plain:
    def __init__(self) -> None:
        self.session: Session | None = None
        self._sheet: list[str] = []  # these two are as last said: what has not changed is not said again
        self._offered: tuple[Option, ...] = ()

    def choose(self, title: str, question: Question) -> str | None:
        keys = Hotkeys(typed=True).assign(question)
        say(*filter(None, [title]))
        _offer(question, keys)
        while (typed := _read()) not in ("q", "quit"):
            if option := _pick(typed, question, keys):
                return option.id
            say("Type one of the keys above, or q to quit.")
        return None

    def play(self, session: Session) -> None:
        while True:
            self.session = self._now = session
            self._hotkeys, self._sheet, self._offered = Hotkeys(typed=True), [], ()
            say(f"{wording.credit(session.game.pack)}. Type ? for help, or q to quit.")
            tell(session.journal.events[session.journal.last(TURN) :])
            if not self._to_the_end():
                return
            session = session.again()

    def _to_the_end(self) -> bool:
        """Whether the player wants another game."""
        changed = True
        while True:
            game = self._now.game
            question = game.question or Question(
                "choice", wording.ending(self._now), (Option("again", "Another game"),)
            )
            keys = self._hotkeys.assign(question) if game.question else {"again": question.options[0]}
            say(*self._now.notices())
            if changed:
                self._situation()
                _offer(question, keys, briefly=question.options == self._offered)
                self._offered = question.options
            typed = _read()
            option = _pick(typed, question, keys)
            word, _, rest = _SHORT.get(typed, typed).removeprefix("/").partition(" ")
            if option and game.result:
                return True
            if not option and word.lower() in ("quit", "q"):
                return False
            try:
                changed = self._take(option, typed) if option else self._obey(word.lower(), rest.strip(), typed)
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
        game = self._now.game
        try:
            view = game.view()
        except PackError as error:
            print_problems(error.problems, stderr=False)
            return
        sheet = panel_sentences(view.panels) + ([view.map.words] if view.map and view.map.words else [])
        say(*(line for line in sheet if line not in self._sheet))
        self._sheet = sheet
        if game.result and view.map:
            say("Type map to see the whole map.")
        elif game.players > 1 and not game.result:
            say(f"{view.player} to play.")

    def _take(self, option: Option, typed: str) -> bool:
        """Giving up takes its name in full, or a second thought."""
        if not option.gives_up or len(typed) > 1 or self.choose("", wording.giving_up(option)) == "yes":
            tell(self._now.answer(option.id), answers=False)
        return True

    def _obey(self, word: str, rest: str, typed: str) -> bool:
        """Whether the question should be put again."""
        session, game = self._now, self._now.game
        match word:
            case "help":
                say(game.help().strip(), "", _HELP)
            case "why":
                say(*(line.plain for line in story.why(session.journal.events)))
            case "journal":
                count = int(rest) if rest.isdecimal() and len(rest) < 9 else 10
                for turn in list(story.turns_backwards(session.journal.events))[:count][::-1]:
                    say(f"{story.turn_title(turn, game.players > 1)}.")
                    tell(turn)
            case "map" | "notebook":
                self._maps(every_page=word == "notebook")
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
                self._sheet, self._offered = [], ()
                return True
            case _:
                tell(session.answer_typed(typed), answers=False)
                return True
        return False

    def _maps(self, every_page: bool) -> None:
        view, notebook = self._now.game.view(), self._now.notebook
        pages = range(notebook.pages(view.seat))[: None if every_page else 1]
        pictures = [view.map] if view.map and not every_page else [notebook.page(view.seat, page) for page in pages]
        for picture in pictures:
            _draw(picture)
        if not pictures:
            say(f"There is no {'notebook' if every_page else 'map'} to show.")
