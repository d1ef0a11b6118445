"""Naming what a player is asked, so that an option is the same one in every game and every process."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from dungeonrules.interpreter.checks.sites import sites
from dungeonrules.interpreter.engine.execution.menus import item_id
from dungeonrules.interpreter.engine.runtime import Choice, Offer
from dungeonrules.interpreter.model.pack import Action, Menu, Pack
from dungeonrules.interpreter.model.steps import ChooseBranch
from dungeonrules.interpreter.model.things import DIRECTION_KIND, Entry, Kind, Place, Thing
from dungeonrules.problems import Position
from dungeonrules.text import humanise
from dungeonrules.tools.playtest.simulation.playing import line_of

_REMEMBERED = 4096  # situations
_MOST_NAMED = 100  # different items in one question; among more, none is told from the rest


class Question(NamedTuple):
    """A menu; which item of one of its actions; a `choose`; or a `choose` of a number."""

    sort: Literal["menu", "each", "choice", "number"]
    name: str
    line: str


class Option(NamedTuple):
    question: Question
    id: str
    line: str
    action: str = ""  # that offers it, if it is an item on a menu
    in_play: bool = False  # it picks among things that chance has brought, and not among the pack's own entries

    @property
    def label(self) -> str:
        if self.question.sort == "number":
            return f"{humanise(self.question.name)}: {self.id}"
        owner = self.action or (self.question.name if self.id[0].isdigit() else "")
        return f"{humanise(owner)}: {humanise(self.id)}" if owner else humanise(self.id)


class Situation:
    """The answers that are on offer at one moment. Each stands for some options: `attack`, and `sword` too."""

    def __init__(self, answers: Sequence[tuple[Option, ...]]) -> None:
        self.answers = answers
        self.offered = frozenset(option for answer in answers for option in answer)
        self._rivals: dict[Option, list[int]] = {}
        self._contested: dict[int, list[tuple[Option, bool]]] = {}

    def rivals(self, option: Option) -> list[int]:
        """The other answers to its question."""
        if option not in self._rivals:
            self._rivals[option] = [
                index
                for index, answer in enumerate(self.answers)
                if option not in answer and any(other.question == option.question for other in answer)
            ]
        return self._rivals[option]

    def contested(self, chosen: int) -> list[tuple[Option, bool]]:
        """Each option that this answer took or passed over, and whether it took it."""
        if chosen not in self._contested:
            answer = self.answers[chosen]
            asked = {option.question for option in answer}
            real = [option for option in self.offered if option.question in asked and self.rivals(option)]
            self._contested[chosen] = [(option, option in answer) for option in real]
        return self._contested[chosen]


def written_as(entry: Entry) -> Entry | Kind:
    """Thirteen cards that one `each` stands for are one subject."""
    return entry.member_of[-1] if len(entry.member_of) > 1 else entry


def name_of(entry: Entry) -> str:
    written = written_as(entry)
    return written.id if isinstance(written, Entry) else written.name


def _likeness(pack: Pack, item: Any) -> Hashable:
    """None for a way or a place on a map, or a player: to take one of those always is no line of play."""
    if not isinstance(item, Thing):
        return None if item is None or isinstance(item, tuple) else item_id(item)
    if item.seat or isinstance(item, Place) or (item.kind is DIRECTION_KIND and pack.maps):
        return None
    return written_as(item.entry), type(item) is Thing


def _item(question: Question, likeness: Any, action: str = "") -> Option:
    if isinstance(likeness, str):
        return Option(question, likeness, question.line, action, in_play=likeness[0].isdigit())
    written, in_play = likeness
    line = question.line if getattr(written, "kind", None) is DIRECTION_KIND else line_of(written.at)
    return Option(question, written.id if isinstance(written, Entry) else written.name, line, action, in_play)


def of_menu(pack: Pack, menu: Menu, listed: Sequence[Offer]) -> Situation:
    return _of_menu(menu, tuple([(action, action.items and _likeness(pack, item)) for action, item in listed]))


@lru_cache(maxsize=_REMEMBERED)
def _of_menu(menu: Menu, offers: tuple[tuple[Action, Hashable], ...]) -> Situation:
    question, answers = Question("menu", menu.name, line_of(menu.at)), []
    are_few = len(set(offers)) <= _MOST_NAMED
    for action, likeness in offers:
        options = [Option(question, action.id, line_of(action.at))]
        if likeness and are_few:
            which = Question("each", action.id, line_of(action.at))
            options += [_item(question, likeness, action.id), _item(which, likeness, action.id)]
        answers.append(() if action.gives_up else tuple(options))
    return Situation(answers)


def of_choice(pack: Pack, topic: str, choices: Sequence[Choice], at: Position) -> Situation:
    if topic:
        return _of_items(topic, at, tuple([_likeness(pack, choice.value) for choice in choices]))
    return _of_branches(pack, at, tuple([choice.value for choice in choices]))


@lru_cache(maxsize=_REMEMBERED)
def _of_items(topic: str, at: Position, likenesses: tuple[Hashable, ...]) -> Situation:
    question, are_few = Question("choice", topic, line_of(at)), len(set(likenesses)) <= _MOST_NAMED
    return Situation([(_item(question, likeness),) if likeness and are_few else () for likeness in likenesses])


@lru_cache(maxsize=_REMEMBERED)
def _of_branches(pack: Pack, at: Position, indices: tuple[int, ...]) -> Situation:
    options = branches(pack)[at]
    return Situation([(options[index],) for index in indices])


@lru_cache(maxsize=8)
def branches(pack: Pack) -> dict[Position, list[Option]]:
    """The options of each `choose` that has labels."""
    found = {}
    for site in sites(pack):
        if isinstance(step := site.part, ChooseBranch):
            question = Question("choice", "", line_of(step.at))
            found[step.at] = [Option(question, branch.id, line_of(branch.at)) for branch in step.branches]
    return found


@lru_cache(maxsize=_REMEMBERED)
def of_number(topic: str, at: Position, has_middle: bool) -> Situation:
    """Its range, in thirds."""
    question = Question("number", topic, line_of(at))
    ids = ("low", "middling", "high") if has_middle else ("low", "high")
    return Situation([(Option(question, id, question.line),) for id in ids])
