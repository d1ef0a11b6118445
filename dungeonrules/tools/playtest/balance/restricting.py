"""A bot that must take an option, or may not. It is any bot, offered less."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dungeonrules.interpreter.engine.execution.menus import flatten_offers
from dungeonrules.interpreter.engine.execution.turns import answering_player
from dungeonrules.interpreter.engine.runtime import Choice, Chooser, Offer, Offers, Runtime
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.pack import Menu
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.problems import Position
from dungeonrules.tools.playtest.balance import options
from dungeonrules.tools.playtest.balance.options import Option, Situation


@dataclass(frozen=True)
class Forced:
    option: Option
    once_in: int = 0  # if any: only once a game, at one of the first so many times that the bot would pass it over

    def barred_answers(self, situation: Situation) -> list[int]:
        return situation.rivals(self.option)


@dataclass(frozen=True)
class Forbidden:
    option: Option

    def barred_answers(self, situation: Situation) -> list[int]:
        """Nothing, if there is nothing else to do."""
        answers = situation.answers if situation.rivals(self.option) else ()
        return [index for index, answer in enumerate(answers) if self.option in answer]


class RestrictedBot:
    """Answers for the first player, under a rule, and notes what they are asked. Any others play freely.

    Until the rule first has a say, the bot is asked as usual. So a game that never breaks the rule is the very game
    that was played without it, and need not be played again.
    """

    def __init__(self, bot: Chooser, others: Chooser, rule: Forced | Forbidden | None, seed: int) -> None:
        self.bot, self.others, self.rule = bot, others, rule
        self.answered: Counter[tuple[Situation, int]] = Counter()
        self.has_diverged = False
        self.passes_left = seed % rule.once_in if isinstance(rule, Forced) and rule.once_in else 0  # still allowed

    def _answer(self, situation: Situation, ask_bot: Callable[[Sequence[int] | None], int]) -> int:
        """`among` has the bot pick from some of the answers, or from all."""
        rule = self.rule
        barred = rule.barred_answers(situation) if rule and rule.option in situation.offered else ()
        if (barred and self.has_diverged) or (chosen := ask_bot(None)) in barred:
            if self.passes_left:
                self.passes_left -= 1
            else:
                chosen = ask_bot([index for index in range(len(situation.answers)) if index not in barred])
                self.has_diverged = True
                self.rule = None if isinstance(rule, Forced) and rule.once_in else rule
        self.answered[situation, chosen] += 1
        return chosen

    def action(self, runtime: Runtime, me: Thing, menu: Menu, offered: Offers) -> Offer:
        if _is_other_player(runtime, me):
            return self.others.action(runtime, me, menu, offered)
        listed = flatten_offers(offered)

        def ask_bot(allowed: Sequence[int] | None) -> int:
            if allowed is None:
                return listed.index(self.bot.action(runtime, me, menu, offered))
            fewer: Offers = {}
            for action, item in map(listed.__getitem__, allowed):
                fewer[action] = (*fewer.get(action, ()), item)
            chosen = listed.index(self.bot.action(runtime, me, menu, fewer))
            # A search bot goes by its plan, whatever it is offered.
            return chosen if chosen in allowed else min(allowed, key=lambda index: listed[index][0].gives_up)

        return listed[self._answer(options.menu_situation(runtime.pack, menu, listed), ask_bot)]

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        if _is_other_player(runtime, me):
            return self.others.choice(runtime, me, topic, choices, at)

        def ask_bot(allowed: Sequence[int] | None) -> int:
            fewer = choices if allowed is None else [choices[index] for index in allowed]
            return choices.index(self.bot.choice(runtime, me, topic, fewer, at))

        return choices[self._answer(options.choice_situation(runtime.pack, topic, choices, at), ask_bot)]

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        if low == high or _is_other_player(runtime, me):
            return (self.others if _is_other_player(runtime, me) else self.bot).number(
                runtime, me, topic, low, high, at
            )
        third = (high - low + 1) // 3
        spans = [(low, low), (high, high)]
        if third:
            spans = [(low, low + third - 1), (low + third, high - third), (high - third + 1, high)]
        number = low

        def ask_bot(allowed: Sequence[int] | None) -> int:
            nonlocal number
            first, last = (allowed[0], allowed[-1]) if allowed else (0, len(spans) - 1)
            number = self.bot.number(runtime, me, topic, spans[first][0], spans[last][1], at)
            chosen = next(index for index, (_, top) in enumerate(spans) if number <= top)
            if allowed and chosen not in allowed:  # the middle: the nearer end must do
                chosen, number = (0, spans[0][1]) if 2 * number <= low + high else (2, spans[2][0])
            return chosen

        self._answer(options.number_situation(topic, at, bool(third)), ask_bot)
        return number

    def face(self, runtime: Runtime, dice: Dice, nth: int, drawn: int) -> int:
        return drawn


def _is_other_player(runtime: Runtime, me: Thing) -> bool:
    return len(runtime.world.seated) > 1 and answering_player(runtime, me).seat != 1
