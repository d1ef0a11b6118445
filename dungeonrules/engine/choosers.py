"""Who answers a question: a tape of a person's answers, or a policy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol

from dungeonrules.engine.events import Option, Question
from dungeonrules.language.builtin import DIRECTION_KIND
from dungeonrules.language.code import Code
from dungeonrules.language.dice import Dice
from dungeonrules.language.pack import Action, Menu, Policy, Preference
from dungeonrules.language.runtime import Choice, work_out
from dungeonrules.language.things import Thing, capital, same, title
from dungeonrules.language.types import NUMBER, type_of
from dungeonrules.language.verbs.questions import distinct, option_id
from dungeonrules.problems import Position

if TYPE_CHECKING:
    from dungeonrules.engine.run import Run

Offer = tuple[Action, Any]  # an action, and its item if it has an `each`


class Chooser(Protocol):
    def action(self, run: Run, me: Thing, menu: Menu) -> Offer | None: ...
    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice: ...
    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int: ...
    def face(self, run: Run, dice: Dice, nth: int, rolled: int) -> int: ...


def items_on_offer(run: Run, me: Thing, action: Action) -> tuple[Any, ...]:
    frame = {"me": me}
    if action.when and not action.when.value(run, frame):
        return ()
    return action.items.value(run, frame) if action.items else (None,)


def offers(run: Run, me: Thing, menu: Menu) -> list[Offer]:
    return [(action, item) for action in menu.actions.values() for item in items_on_offer(run, me, action)]


def menu_options(run: Run, me: Thing, offered: list[Offer]) -> tuple[Option, ...]:
    options: list[Option] = []
    owners: dict[str, Action] = {}
    for action, item in offered:
        frame = {"me": me, action.variable: item}
        option = _option(run, item, action.at) if action.items else Option(action.id, title(action.id))
        if owners.setdefault(option.id, action) is not action:  # a second action over the same items
            option = replace(option, id=f"{action.id}_{option.id}", direction="")
        label, about = (work_out(run, code, frame, action.at) for code in (action.label, action.about))
        label, about = label or option.label, about or option.about
        options.append(replace(option, label=label, about=about, key=action.key, gives_up=action.gives_up))
    return _with_distinct_ids(options)


def _option(run: Run, value: Any, at: Position) -> Option:
    option = Option(option_id(value), capital(run.describe(value, at)))
    if not isinstance(value, Thing):
        return option
    direction = option.id if value.entry.kind is DIRECTION_KIND else ""
    return replace(option, about=run.read(value, "about", run.player, at), direction=direction)


def _choice_option(run: Run, choice: Choice, at: Position) -> Option:
    return Option(choice.id, choice.label()) if choice.label else _option(run, choice.value, at)


def _with_distinct_ids(options: list[Option]) -> tuple[Option, ...]:
    ids = distinct(option.id for option in options)
    return tuple(option if id == option.id else replace(option, id=id) for option, id in zip(options, ids, strict=True))


class Unanswered(Exception):
    """The tape has run out: the action unwinds, and will run again when there is an answer."""

    def __init__(self, question: Question) -> None:
        self.question = question


class WrongAnswer(ValueError):
    """An answer that is not one of those asked for. It costs nothing."""


def understand(question: Question, answer: object) -> str | int:
    """An answer as it goes on the tape: an option's id, a number, or "" for "roll it for me"."""
    typed = str(answer).strip()
    if question.min is None or question.max is None:
        for option in question.options:
            if typed.casefold() == option.id.casefold():
                return option.id
        raise WrongAnswer(f"Answer with one of: {', '.join(option.id for option in question.options)}.")
    if question.kind == "die" and not typed:
        return ""
    try:
        if question.min <= int(typed) <= question.max:
            return int(typed)
    except ValueError:
        pass
    raise WrongAnswer(f"Answer with a whole number from {question.min} to {question.max}.")


class Tape:
    """The answers given so far in the current action."""

    def __init__(self, answers: Sequence[object] = (), own_dice: bool = False) -> None:
        self.answers = list(answers)
        self.position = 0
        self.own_dice = own_dice

    def _next(self, question: Question) -> str | int:
        if self.position == len(self.answers):
            raise Unanswered(question)
        self.position += 1
        return understand(question, self.answers[self.position - 1])

    def _pick(self, run: Run, question: Question, at: Position) -> int:
        index = [option.id for option in question.options].index(str(self._next(question)))
        run.tell("answer", question.options[index].label, at)
        return index

    def action(self, run: Run, me: Thing, menu: Menu) -> Offer | None:
        if not (offered := offers(run, me, menu)):
            return None
        question = Question("menu", menu.prompt.value(run, {"me": me}), menu_options(run, me, offered))
        return offered[self._pick(run, question, menu.at)]

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        options = _with_distinct_ids([_choice_option(run, choice, at) for choice in choices])
        prompt = run.prompt or (f"Which {topic.replace('_', ' ')}?" if topic else "Which will it be?")
        return choices[self._pick(run, Question("choice", prompt, options), at)]

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        number = int(self._next(Question("number", run.prompt or f"{title(topic)}?", min=low, max=high)))
        run.tell("answer", str(number), at)
        return number

    def face(self, run: Run, dice: Dice, nth: int, rolled: int) -> int:
        if not self.own_dice or dice.sides == 1:
            return rolled
        purpose, total = run.working.label if run.working else "", dice.count * dice.digits
        which = "" if total == nth == 1 else f", die {nth}" if dice.explodes else f", die {nth} of {total}"
        prompt = f"{purpose}: roll {dice.text}{which}" if purpose else f"Roll {dice.text}{which}"
        answer = self._next(Question("die", prompt, min=dice.faces[0], max=dice.faces[-1], more=max(total - nth, 0)))
        return rolled if answer == "" else int(answer)


class Bot:
    """Takes the first line of a policy that fits; failing that, anything but giving up.

    A monster uses the game's dice. A player's bot brings its own `random`, so that the same answers from a person
    would give the same game.
    """

    def __init__(self, policy: Policy, random: Callable[[], float] | None = None) -> None:
        self.policy = policy
        self.random = random

    def _any(self, run: Run, count: int) -> int:
        return int((self.random or run.random)() * count)

    def _think(self, run: Run, me: Thing, code: Code, options: tuple[Any, ...], at: Position) -> Any:
        frame = {"me": me, "options": options}
        if not code.rolls or not (self.random or run.narrating):
            return work_out(run, code, frame, at)
        game_random, run.random = run.random, self.random or run.random
        try:
            with run.unobserved() if self.random else run.showing("secret"):
                return work_out(run, code, frame, at)
        finally:
            run.random = game_random

    def _pick(self, run: Run, me: Thing, preference: Preference, options: tuple[Any, ...]) -> Any:
        """The index of the option that a line picks, or None."""
        wanted = True if preference.code is None else self._think(run, me, preference.code, options, preference.at)
        if wanted is False or wanted is None:
            return None
        if wanted is True or options[0] is None or isinstance(wanted, tuple):
            return 0 if wanted else None
        return next((index for index, option in enumerate(options) if same(option, wanted)), None)

    def action(self, run: Run, me: Thing, menu: Menu) -> Offer | None:
        chosen = self._preferred(run, me, menu)
        if chosen is None:
            offered = offers(run, me, menu)
            offered = [offer for offer in offered if not offer[0].gives_up] or (offered if self.random else [])
            chosen = offered[self._any(run, len(offered))] if offered else None
        if chosen and self.random and run.narrating:
            run.tell("answer", menu_options(run, me, [chosen])[0].label, menu.at)
        return chosen

    def _preferred(self, run: Run, me: Thing, menu: Menu) -> Offer | None:
        listed: list[Offer] | None = None
        for preference in self.policy.preferences:
            if action := menu.actions.get(preference.name):
                items = items_on_offer(run, me, action)
                if items and (index := self._pick(run, me, preference, items)) is not None:
                    return action, items[index]
            elif preference.names_item:
                if listed is None:
                    listed = [
                        (each, item)
                        for each in menu.actions.values()
                        if each.items
                        for item in items_on_offer(run, me, each)
                    ]
                for offer in listed:
                    if isinstance(offer[1], Thing) and offer[1].entry.id == preference.name:
                        if preference.code is None or self._pick(run, me, preference, offer[1:]) is not None:
                            return offer
                        break
        return None

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        for preference in self.policy.preferences:
            fitting = [choice for choice in choices if preference.name in (topic, choice.id)]
            values = tuple(None if choice.label else choice.value for choice in fitting)
            if fitting and (index := self._pick(run, me, preference, values)) is not None:
                chosen: Choice = fitting[index]
                break
        else:
            chosen = choices[self._any(run, len(choices))]
        if self.random and run.narrating:
            run.tell("answer", _choice_option(run, chosen, at).label, at)
        return chosen

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        for name, at, code, _ in self.policy.preferences:
            if name == topic and code and type_of(wanted := self._think(run, me, code, (), at)) is NUMBER:
                number = max(low, min(high, int(wanted)))
                break
        else:
            number = low + self._any(run, high - low + 1)
        if self.random:
            run.tell("answer", str(number), at)
        return number

    def face(self, run: Run, dice: Dice, nth: int, rolled: int) -> int:
        return rolled
