"""The tape: a person's answers in this action. When it runs out the action unwinds, to run again with one more."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dungeonrules import limits
from dungeonrules.interpreter.engine.execution import menus
from dungeonrules.interpreter.engine.execution.turns import answering_player
from dungeonrules.interpreter.engine.execution.values import display_name
from dungeonrules.interpreter.engine.narration.events import Question
from dungeonrules.interpreter.engine.narration.roll_trace import dice_prompt
from dungeonrules.interpreter.engine.runtime import Choice, NeedsAnswer, Offer, Offers, Picks, Runtime
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.pack import Menu, Page
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.problems import Position, printable
from dungeonrules.text import capitalise, humanise

_Ask = Callable[[], Question]  # puts the question into words


class WrongAnswer(ValueError):
    """An answer that is not one of those asked for. It costs nothing."""


def parse_answer(question: Question, answer: object) -> str | int:
    """Return an answer as it goes on the tape: an option's id, a number, text, or "" for the default or a roll."""
    try:
        typed = str(answer).strip()
    except ValueError:  # a number with thousands of digits
        typed = "?"
    if question.kind == "text":
        return _one_line(typed)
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


def _one_line(typed: str) -> str:
    if "\n" in typed:
        raise WrongAnswer("Answer with one line.")
    if (excess := len(typed) - limits.WRITTEN_ANSWER) > 0:
        raise WrongAnswer(f"An answer holds {limits.WRITTEN_ANSWER:,} characters. Shorten this one by {excess:,}.")
    return printable(typed)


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
        self.offers: list[Offer] = []  # of the last menu, in the order of its options
        self.on_last_answer: Callable[[], None] | None = None  # called where what is new begins

    def _next(self, ask: _Ask, topic: str = "", at: Position | None = None) -> object:
        if self.position == len(self.answers):
            raise NeedsAnswer(ask, topic, at)
        self.position += 1
        if self.on_last_answer and self.position == len(self.answers):
            self.on_last_answer()
        return self.answers[self.position - 1]

    def _pick(self, runtime: Runtime, ids: list[str], ask: _Ask, at: Position, topic: str = "") -> int:
        answer = self._next(ask, topic, at)
        index = ids.index(str(answer if answer in ids else parse_answer(ask(), answer)))
        if runtime.narrator.narrating:
            runtime.narrator.tell("answer", ask().options[index].label, at)
        return index

    def action(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer:
        self.offers = listed = menus.flatten_offers(offered)

        def ask() -> Question:
            prompt, options = menus.render_formula(runtime, me, menu.prompt), menus.menu_options(runtime, me, listed)
            unavailable = menus.disabled_actions(runtime, me, menu, offered)
            return _addressed(runtime, me, Question("menu", prompt, options, unavailable=unavailable))

        at = menu.at if isinstance(menu, Page) else runtime.pack.menus[0].at  # a secret may have picked the menu
        return listed[self._pick(runtime, menus.offer_ids(listed), ask, at)]

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        if isinstance(choices, Picks):
            return self._tick(runtime, me, topic, choices, at)

        def ask() -> Question:
            prompt = runtime.prompt or (f"Which {topic.replace('_', ' ')}?" if topic else "Which will it be?")
            options = menus.choice_options(runtime, choices, at)
            unavailable = menus.disabled_choices(runtime, choices, at)
            return _addressed(runtime, me, Question("choice", prompt, options, unavailable=unavailable))

        return choices[self._pick(runtime, menus.unique_ids([choice.id for choice in choices]), ask, at, topic)]

    def _tick(self, runtime: Runtime, me: Thing, topic: str, picks: Picks, at: Position) -> Choice:
        """Answer one step of a choice of several. Only the outcome is part of the story."""

        def ask() -> Question:
            return _addressed(runtime, me, menus.picks_question(runtime, picks, at))

        allowed = {each.id: each for each in (*picks, *(item for item in picks.items if item.id in picks.picked))}
        answer = str(self._next(ask, topic, at))
        chosen = allowed[answer if answer in allowed else str(parse_answer(ask(), answer))]
        if runtime.narrator.narrating:
            question = ask()
            if chosen is picks.done:
                picked = ", ".join(each.label for each in question.options if each.picked)
                runtime.narrator.tell("answer", picked or "Nothing picked", at, data=(question.prompt,))
            else:
                option = next(each for each in question.options if each.id == chosen.id)
                verb = "Untick" if option.picked else "Tick"
                runtime.narrator.tell("answer", f"{verb} {option.label}", at, minor=True)
        return chosen

    def text(self, runtime: Runtime, me: Thing, topic: str, default: str, at: Position) -> str:
        question = Question("text", runtime.prompt, default=default)
        return str(parse_answer(question, self._next(lambda: _addressed(runtime, me, question), topic, at))) or default

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        question = Question("number", runtime.prompt or f"{humanise(topic)}?", min=low, max=high)
        number = int(parse_answer(question, self._next(lambda: _addressed(runtime, me, question), topic, at)))
        runtime.narrator.tell("answer", str(number), at)
        return number

    def face(self, runtime: Runtime, dice: Dice, nth: int, drawn: int) -> int:
        """Ask for the face of a real die, if the player rolls their own."""
        if not self.own_dice or dice.sides == 1:
            return drawn
        if not runtime.narrator.shows_throw:
            return self._unseen_face(dice, drawn)
        total = dice.count * dice.digits
        may_be_more = dice.explodes or dice.reroll
        prompt = dice_prompt(runtime.pack, runtime.narrator.trace, dice)
        if not total == nth == 1:
            prompt += f", die {nth}" if may_be_more else f", die {nth} of {total}"
        seat = answering_player(runtime, runtime.world.player).seat
        question = Question("die", prompt, min=dice.faces[0], max=dice.faces[-1], more=max(total - nth, 0), seat=seat)
        answer = parse_answer(question, self._next(lambda: question))
        return drawn if answer == "" else int(answer)

    def _unseen_face(self, dice: Dice, drawn: int) -> int:
        """Let the computer roll a die, since even asking for it would tell a secret.

        The die has its place on the tape all the same, because a save may hold a face that the player typed for it.
        """
        if self.position == len(self.answers):
            self.answers.append("")
        self.position += 1
        answer = parse_answer(
            Question("die", "", min=dice.faces[0], max=dice.faces[-1]), self.answers[self.position - 1]
        )
        return drawn if answer == "" else int(answer)
