"""Names for questions and options that are the same in every game and every process."""

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from dungeonrules.interpreter.checks.sites import sites
from dungeonrules.interpreter.engine.execution.menus import item_id
from dungeonrules.interpreter.engine.runtime import Choice, Offer
from dungeonrules.interpreter.model.pack import Action, Menu, Pack
from dungeonrules.interpreter.model.steps import ChooseBranch
from dungeonrules.interpreter.model.things import DIRECTION_KIND, Entry, Kind, Place, Thing
from dungeonrules.problems import Position
from dungeonrules.text import humanise
from dungeonrules.tools.playtest.simulation.games import line_of

_CACHE_SIZE = 4096  # situations
_MAX_DISTINCT_ITEMS = 100  # in one question; among more, items are not told apart


class Question(NamedTuple):
    """A menu; which item of one of its actions; a `choose`; or a `choose` of a number."""

    sort: Literal["menu", "each", "choice", "number"]
    name: str
    line: str

    @property
    def title(self) -> str:
        name = self.name.replace("_", " ")
        if self.sort in ("menu", "each"):
            return f"the {name} menu" if self.sort == "menu" else f"{name}: which one"
        return f"the choice of {name}" if name else "a choice"


class Option(NamedTuple):
    question: Question
    id: str
    line: str
    action: str = ""  # the action that offers it, if it is an item on a menu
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
        self.rivals, self.contested = cache(self._rivals), cache(self._contested)

    def _rivals(self, option: Option) -> list[int]:
        """Return the indices of the other answers to the option's question."""
        return [
            index
            for index, answer in enumerate(self.answers)
            if option not in answer and any(other.question == option.question for other in answer)
        ]

    def _contested(self, chosen: int) -> list[tuple[Option, bool]]:
        """Return each option that the chosen answer took or passed over, and whether it was taken."""
        answer = self.answers[chosen]
        asked = {option.question for option in answer}
        return [(each, each in answer) for each in self.offered if each.question in asked and self.rivals(each)]


def _subject_of(entry: Entry) -> Entry | Kind:
    """Return the entry, or its family: thirteen cards that one `each` stands for are one subject."""
    return entry.member_of[-1] if len(entry.member_of) > 1 else entry


def subject_name(entry: Entry) -> str:
    subject = _subject_of(entry)
    return subject.id if isinstance(subject, Entry) else subject.name


def _item_key(pack: Pack, item: Any) -> Hashable:
    """Return what identifies an item from game to game.

    That is None for a player, and for a way or a place on a map: always taking one of those is no strategy.
    """
    if not isinstance(item, Thing):
        return None if item is None or isinstance(item, tuple) else item_id(item)
    if item.seat or isinstance(item, Place) or (item.kind is DIRECTION_KIND and pack.maps):
        return None
    return _subject_of(item.entry), type(item) is Thing


def _item_option(question: Question, key: Any, action: str = "") -> Option:
    if isinstance(key, str):
        return Option(question, key, question.line, action, in_play=key[0].isdigit())
    subject, in_play = key
    line = question.line if getattr(subject, "kind", None) is DIRECTION_KIND else line_of(subject.at)
    return Option(question, subject.id if isinstance(subject, Entry) else subject.name, line, action, in_play)


def menu_situation(pack: Pack, menu: Menu, listed: Sequence[Offer]) -> Situation:
    return _menu_situation(menu, tuple([(action, action.items and _item_key(pack, item)) for action, item in listed]))


@lru_cache(maxsize=_CACHE_SIZE)
def _menu_situation(menu: Menu, offers: tuple[tuple[Action, Hashable], ...]) -> Situation:
    question = Question("menu", menu.name, line_of(menu.at))
    answers = []
    are_few = len(set(offers)) <= _MAX_DISTINCT_ITEMS
    for action, key in offers:
        line = line_of(action.at)
        options = [Option(question, action.id, line)]
        if key and are_few:
            which = Question("each", action.id, line)
            options += [_item_option(question, key, action.id), _item_option(which, key, action.id)]
        answers.append(() if action.gives_up else tuple(options))
    return Situation(answers)


def choice_situation(pack: Pack, topic: str, choices: Sequence[Choice], at: Position) -> Situation:
    if topic:
        return _items_situation(topic, at, tuple([_item_key(pack, choice.value) for choice in choices]))
    return _branches_situation(pack, at, tuple([choice.value for choice in choices]))


@lru_cache(maxsize=_CACHE_SIZE)
def _items_situation(topic: str, at: Position, keys: tuple[Hashable, ...]) -> Situation:
    question = Question("choice", topic, line_of(at))
    are_few = len(set(keys)) <= _MAX_DISTINCT_ITEMS
    return Situation([(_item_option(question, key),) if key and are_few else () for key in keys])


@lru_cache(maxsize=_CACHE_SIZE)
def _branches_situation(pack: Pack, at: Position, indices: tuple[int, ...]) -> Situation:
    options = branch_options(pack)[at]
    return Situation([(options[index],) for index in indices])


@lru_cache(maxsize=8)
def branch_options(pack: Pack) -> dict[Position, list[Option]]:
    """Return the options of each `choose` that has labels."""
    found = {}
    for site in sites(pack):
        if isinstance(step := site.part, ChooseBranch):
            question = Question("choice", "", line_of(step.at))
            found[step.at] = [Option(question, branch.id, line_of(branch.at)) for branch in step.branches]
    return found


@lru_cache(maxsize=_CACHE_SIZE)
def number_situation(topic: str, at: Position, has_middle: bool) -> Situation:
    """Return the situation of a question that asks for a number, whose range is cut in thirds."""
    question = Question("number", topic, line_of(at))
    ids = ("low", "middling", "high") if has_middle else ("low", "high")
    return Situation([(Option(question, id, question.line),) for id in ids])
