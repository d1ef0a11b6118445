"""A person's answers. When the tape runs out the action unwinds, and it runs again once there is one more."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from dungeonrules.interpreter.engine.execution import menus
from dungeonrules.interpreter.engine.execution.menus import (
    choice_options,
    distinct,
    menu_options,
    offer_ids,
    one_by_one,
    text_for,
)
from dungeonrules.interpreter.engine.execution.turns import answerer
from dungeonrules.interpreter.engine.execution.values import called
from dungeonrules.interpreter.engine.narration.events import Question
from dungeonrules.interpreter.engine.narration.roll_trace import AGAINST, Working, in_words, show
from dungeonrules.interpreter.engine.runtime import Choice, Offer, Offers, Run
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.expressions import Read, Sign, UseFormula
from dungeonrules.interpreter.model.pack import Menu, Pack
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.problems import Position
from dungeonrules.text import capital, title


class Unanswered(Exception):
    def __init__(self, ask: Callable[[], Question], topic: str, at: Position | None) -> None:
        self.ask = ask  # wording a question is work, which a look ahead does not need
        self.topic, self.at = topic, at


class WrongAnswer(ValueError):
    """An answer that is not one of those asked for. It costs nothing."""


def understand(question: Question, answer: object) -> str | int:
    """An answer as it goes on the tape: an option's id, a number, or "" for "roll it for me"."""
    try:
        typed = str(answer).strip()
    except ValueError:  # a number with thousands of digits
        typed = "?"
    if question.min is None or question.max is None:
        ids = [option.id for option in question.options]
        for id in [typed] if typed in ids else ids:
            if typed.casefold() == id.casefold():
                return id
        barred = [each for each in question.unavailable if each.option.id.casefold() == typed.casefold()]
        why = "".join(f"That cannot be done now: {each.why.rstrip('.')}. " for each in barred[:1])
        raise WrongAnswer(f"{why}Answer with one of: {', '.join(ids)}.")
    if question.kind == "die" and not typed:
        return ""
    try:
        if question.min <= int(typed) <= question.max:
            return int(typed)
    except ValueError:
        pass
    raise WrongAnswer(f"Answer with a whole number from {question.min} to {question.max}.")


def _put_to(run: Run, me: Thing, question: Question) -> Question:
    """Who is asked, and for whom."""
    is_member = not me.seat and me.kind in run.pack.member_kinds
    actor = capital(called(run, me, me.entry.at)) if is_member else ""
    return replace(question, seat=answerer(run, me).seat, actor=actor)


class Tape:
    """The answers given so far in the current action."""

    def __init__(self, answers: Sequence[object] = (), own_dice: bool = False) -> None:
        self.answers = list(answers)
        self.position = 0
        self.own_dice = own_dice
        self.at_last_answer: Callable[[], None] | None = None  # called where what is new begins

    def _next(self, ask: Callable[[], Question], topic: str = "", at: Position | None = None) -> object:
        if self.position == len(self.answers):
            raise Unanswered(ask, topic, at)
        self.position += 1
        if self.at_last_answer and self.position == len(self.answers):
            self.at_last_answer()
        return self.answers[self.position - 1]

    def _pick(self, run: Run, ids: list[str], ask: Callable[[], Question], at: Position, topic: str = "") -> int:
        answer = self._next(ask, topic, at)
        index = ids.index(str(answer if answer in ids else understand(ask(), answer)))
        if run.narrator.listening:
            run.narrator.tell("answer", ask().options[index].label, at)
        return index

    def action(self, run: Run, me: Thing, menu: Menu, offered: Offers) -> Offer:
        listed = one_by_one(offered)

        def ask() -> Question:
            question = Question("menu", text_for(run, me, menu.prompt), menu_options(run, me, listed))
            return _put_to(run, me, replace(question, unavailable=menus.of_menu(run, me, menu, offered)))

        return listed[self._pick(run, offer_ids(listed), ask, menu.at)]

    def choice(self, run: Run, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        def ask() -> Question:
            prompt = run.prompt or (f"Which {topic.replace('_', ' ')}?" if topic else "Which will it be?")
            options, unavailable = choice_options(run, choices, at), menus.of_choices(run, choices, at)
            return _put_to(run, me, Question("choice", prompt, options, unavailable=unavailable))

        return choices[self._pick(run, distinct([choice.id for choice in choices]), ask, at, topic)]

    def number(self, run: Run, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        question = Question("number", run.prompt or f"{title(topic)}?", min=low, max=high)
        number = int(understand(question, self._next(lambda: _put_to(run, me, question), topic, at)))
        run.narrator.tell("answer", str(number), at)
        return number

    def face(self, run: Run, dice: Dice, nth: int, drawn: int) -> int:
        if not self.own_dice or dice.sides == 1:
            return drawn
        total = dice.count * dice.digits
        may_be_more = dice.explodes or dice.again
        which = "" if total == nth == 1 else f", die {nth}" if may_be_more else f", die {nth} of {total}"
        prompt = request(run, dice) + which
        seat = answerer(run, run.world.player).seat
        question = Question("die", prompt, min=dice.faces[0], max=dice.faces[-1], more=max(total - nth, 0), seat=seat)
        answer = understand(question, self._next(lambda: question))
        return drawn if answer == "" else int(answer)


def request(run: Run, dice: Dice) -> str:
    """Such as "Grub, Attack: roll 1d20 (1d20 + their modifier, against 15)"."""
    chain = list(_outwards(run.narrator.working))
    if not chain:
        return f"Roll {dice.text}"
    whole = chain[-1]
    names = (capital(part.source()) for part in chain if isinstance(part.expression, Read | UseFormula))
    purpose = whole.heading or next(names, "") or _step_of(run.pack, whole.expression)
    heading = ", ".join(filter(None, (whole.roller, purpose)))
    return (f"{heading}: roll {dice.text}" if heading else f"Roll {dice.text}") + _contest(chain)


def _outwards(working: Working | None) -> Iterator[Working]:
    while working:
        yield working
        working = working.outer


def _contest(chain: list[Working]) -> str:
    for side, contest in pairwise(chain):
        if contest.sign in AGAINST:
            first = contest.parts[0] if contest.parts else None
            other = show(first.value) if first else in_words(contest.expression.parts[1].source)
            is_sum = side.sign in (Sign.ADD, Sign.SUBTRACT)
            return f" ({f'{in_words(side.expression.source)}, ' * is_sum}against {other})"
    return ""


def _step_of(pack: Pack, roll: Expression) -> str:
    """The name of the action or rule in which a roll is written."""
    actions = {action.id: action.steps for menu in pack.menus for action in menu.actions.values()}
    for name, rule in (*actions.items(), *pack.rules.items()):
        if rule.at.file == roll.at.file and roll in rule.steps.walk():
            return title(name)
    return ""
