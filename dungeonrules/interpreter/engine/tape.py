"""The tape: a person's answers in this action. When it runs out the action unwinds, to run again with one more."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from dungeonrules.interpreter.engine.execution import menus
from dungeonrules.interpreter.engine.execution.menus import (
    choice_options,
    flatten_offers,
    menu_options,
    offer_ids,
    render_formula,
    unique_ids,
)
from dungeonrules.interpreter.engine.execution.turns import answering_player
from dungeonrules.interpreter.engine.execution.values import display_name
from dungeonrules.interpreter.engine.narration.events import Question
from dungeonrules.interpreter.engine.narration.roll_trace import COMPARISONS, RollTrace, _format, source_in_words
from dungeonrules.interpreter.engine.runtime import Choice, NeedsAnswer, Offer, Offers, Runtime
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.expressions import FormulaCall, Operator, Read
from dungeonrules.interpreter.model.pack import Menu, Pack
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.problems import Position
from dungeonrules.text import capitalise, humanise


class WrongAnswer(ValueError):
    """An answer that is not one of those asked for. It costs nothing."""


def parse_answer(question: Question, answer: object) -> str | int:
    """Return an answer as it goes on the tape: an option's id, a number, or "" to have a die rolled for you."""
    try:
        typed = str(answer).strip()
    except ValueError:  # a number with thousands of digits
        typed = "?"
    if question.min is None or question.max is None:
        ids = [option.id for option in question.options]
        for id in [typed] if typed in ids else ids:
            if typed.casefold() == id.casefold():
                return id
        disabled = [each for each in question.unavailable if each.option.id.casefold() == typed.casefold()]
        why = "".join(f"That cannot be done now: {each.why.rstrip('.')}. " for each in disabled[:1])
        raise WrongAnswer(f"{why}Answer with one of: {', '.join(ids)}.")
    if question.kind == "die" and not typed:
        return ""
    try:
        if question.min <= int(typed) <= question.max:
            return int(typed)
    except ValueError:
        pass
    raise WrongAnswer(f"Answer with a whole number from {question.min} to {question.max}.")


def _addressed(runtime: Runtime, me: Thing, question: Question) -> Question:
    """Return the question with who is asked, and for which member of their party."""
    is_member = not me.seat and me.kind in runtime.pack.member_kinds
    actor = capitalise(display_name(runtime, me, me.entry.at)) if is_member else ""
    return replace(question, seat=answering_player(runtime, me).seat, actor=actor)


class Tape:
    """The chooser for a person: it gives the answers so far, and raises `NeedsAnswer` when there are no more."""

    def __init__(self, answers: Sequence[object] = (), own_dice: bool = False) -> None:
        self.answers = list(answers)
        self.position = 0
        self.own_dice = own_dice
        self.on_last_answer: Callable[[], None] | None = None  # called where what is new begins

    def _next(self, ask: Callable[[], Question], topic: str = "", at: Position | None = None) -> object:
        if self.position == len(self.answers):
            raise NeedsAnswer(ask, topic, at)
        self.position += 1
        if self.on_last_answer and self.position == len(self.answers):
            self.on_last_answer()
        return self.answers[self.position - 1]

    def _pick(
        self, runtime: Runtime, ids: list[str], ask: Callable[[], Question], at: Position, topic: str = ""
    ) -> int:
        answer = self._next(ask, topic, at)
        index = ids.index(str(answer if answer in ids else parse_answer(ask(), answer)))
        if runtime.narrator.narrating:
            runtime.narrator.tell("answer", ask().options[index].label, at)
        return index

    def action(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer:
        listed = flatten_offers(offered)

        def ask() -> Question:
            question = Question("menu", render_formula(runtime, me, menu.prompt), menu_options(runtime, me, listed))
            return _addressed(
                runtime, me, replace(question, unavailable=menus.disabled_actions(runtime, me, menu, offered))
            )

        return listed[self._pick(runtime, offer_ids(listed), ask, menu.at)]

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        def ask() -> Question:
            prompt = runtime.prompt or (f"Which {topic.replace('_', ' ')}?" if topic else "Which will it be?")
            options, unavailable = choice_options(runtime, choices, at), menus.disabled_choices(runtime, choices, at)
            return _addressed(runtime, me, Question("choice", prompt, options, unavailable=unavailable))

        return choices[self._pick(runtime, unique_ids([choice.id for choice in choices]), ask, at, topic)]

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        question = Question("number", runtime.prompt or f"{humanise(topic)}?", min=low, max=high)
        number = int(parse_answer(question, self._next(lambda: _addressed(runtime, me, question), topic, at)))
        runtime.narrator.tell("answer", str(number), at)
        return number

    def face(self, runtime: Runtime, dice: Dice, nth: int, drawn: int) -> int:
        """Ask for the face of a real die, if the player rolls their own."""
        if not self.own_dice or dice.sides == 1:
            return drawn
        total = dice.count * dice.digits
        may_be_more = dice.explodes or dice.reroll
        prompt = dice_prompt(runtime, dice)
        if not total == nth == 1:
            prompt += f", die {nth}" if may_be_more else f", die {nth} of {total}"
        seat = answering_player(runtime, runtime.world.player).seat
        question = Question("die", prompt, min=dice.faces[0], max=dice.faces[-1], more=max(total - nth, 0), seat=seat)
        answer = parse_answer(question, self._next(lambda: question))
        return drawn if answer == "" else int(answer)


def dice_prompt(runtime: Runtime, dice: Dice) -> str:
    """Say whose a roll is and what it is for, as in "Grub, Attack: roll 1d20 (against 15)" or "Roll 2d6" alone."""
    chain = list(_with_ancestors(runtime.narrator.trace))
    if not chain:
        return f"Roll {dice.text}"
    whole = chain[-1]
    names = (capitalise(part.source()) for part in chain if isinstance(part.expression, Read | FormulaCall))
    purpose = whole.heading or next(names, "") or _enclosing_rule_name(runtime.pack, whole.expression)
    heading = ", ".join(filter(None, (whole.roller, purpose)))
    return (f"{heading}: roll {dice.text}" if heading else f"Roll {dice.text}") + _opposition(chain)


def _with_ancestors(trace: RollTrace | None) -> Iterator[RollTrace]:
    while trace:
        yield trace
        trace = trace.outer


def _opposition(chain: list[RollTrace]) -> str:
    """Say what a roll is compared with, if it is."""
    for side, contest in pairwise(chain):
        if contest.operator in COMPARISONS:
            first = contest.parts[0] if contest.parts else None
            other = _format(first.value) if first else source_in_words(contest.expression.parts[1].source)
            if side.operator in (Operator.ADD, Operator.SUBTRACT):
                return f" ({source_in_words(side.expression.source)}, against {other})"
            return f" (against {other})"
    return ""


def _enclosing_rule_name(pack: Pack, roll: Expression) -> str:
    """Return the name of the action or rule in which a roll is written."""
    actions = {action.id: action.steps for menu in pack.menus for action in menu.actions.values()}
    for name, rule in (*actions.items(), *pack.rules.items()):
        if rule.at.file == roll.at.file and roll in rule.steps.walk():
            return humanise(name)
    return ""
