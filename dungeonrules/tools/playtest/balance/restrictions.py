"""Playing one game with an option forced or forbidden, or with an entry kept out, and recording what came up."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from dungeonrules import costs
from dungeonrules.interpreter.engine.bots import bot_for, new_runtime
from dungeonrules.interpreter.engine.execution.menus import flatten_offers
from dungeonrules.interpreter.engine.execution.turns import answering_player
from dungeonrules.interpreter.engine.runtime import Choice, Chooser, Offer, Offers, Runtime
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Menu, Page
from dungeonrules.interpreter.model.things import DIRECTION_KIND, Entry, Map, Place, Thing
from dungeonrules.interpreter.state.chance import Chance, LazyChance
from dungeonrules.problems import PackError, Position
from dungeonrules.tools.playtest.balance.options import (
    Option,
    Situation,
    choice_situation,
    menu_situation,
    number_situation,
    subject_name,
)
from dungeonrules.tools.playtest.simulation.games import GameSummary, SimulationConfig, play_runtime

T = TypeVar("T")

# The ways in which an entry came into a game, as bits.
MADE = 1  # by `spawn`, `gain` or a map
NAMED = 2  # by `spawn … as NAME`: the rule goes on to use it, so it cannot simply be missing
DRAWN = 4  # by `any` or `shuffled`
MAPPED = 8  # as a map was built
AT_START = 16


@dataclass(frozen=True)
class Forced:
    """The bot must take this option whenever it is offered."""

    option: Option
    once_in: int = 0  # if not 0, force it just once, at one of the first so many times that the bot passes it over

    def barred_answers(self, situation: Situation) -> list[int]:
        return situation.rivals(self.option)


@dataclass(frozen=True)
class Forbidden:
    """The bot may not take this option, unless there is nothing else to do."""

    option: Option

    def barred_answers(self, situation: Situation) -> list[int]:
        answers = situation.answers if situation.rivals(self.option) else ()
        return [index for index, answer in enumerate(answers) if self.option in answer]


class RestrictedBot:
    """Answers for the first player under a rule, by offering a bot less, and counts its answers. Others play freely.

    Until the rule first has a say, the bot is asked as usual. So a game that never breaks the rule is the very game
    that was played without it, and need not be played again.
    """

    def __init__(self, bot: Chooser, others: Chooser, rule: Forced | Forbidden | None, seed: int) -> None:
        self.bot, self.others, self.rule = bot, others, rule
        self.answered: Counter[tuple[Situation, int]] = Counter()
        self.has_diverged = False
        self.passes_left = seed % rule.once_in if isinstance(rule, Forced) and rule.once_in else 0

    def _answer(self, situation: Situation, ask_bot: Callable[[Sequence[int] | None], int]) -> int:
        """Return the index of an allowed answer. `ask_bot` has the bot pick among some answers, or all for None."""
        rule = self.rule
        barred = rule.barred_answers(situation) if rule and rule.option in situation.offered else ()
        if (barred and self.has_diverged) or (chosen := ask_bot(None)) in barred:
            if self.passes_left:
                self.passes_left -= 1
            else:
                chosen = ask_bot([index for index in range(len(situation.answers)) if index not in barred])
                self.has_diverged = True
                if isinstance(rule, Forced) and rule.once_in:
                    self.rule = None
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

        return listed[self._answer(menu_situation(runtime.pack, menu, listed), ask_bot)]

    def choice(self, runtime: Runtime, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        if _is_other_player(runtime, me):
            return self.others.choice(runtime, me, topic, choices, at)

        def ask_bot(allowed: Sequence[int] | None) -> int:
            fewer = choices if allowed is None else [choices[index] for index in allowed]
            return choices.index(self.bot.choice(runtime, me, topic, fewer, at))

        return choices[self._answer(choice_situation(runtime.pack, topic, choices, at), ask_bot)]

    def number(self, runtime: Runtime, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        if _is_other_player(runtime, me):
            return self.others.number(runtime, me, topic, low, high, at)
        if low == high:
            return self.bot.number(runtime, me, topic, low, high, at)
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
            if allowed and chosen not in allowed:  # the middle third is barred, so take the nearer end
                chosen, number = (0, spans[0][1]) if 2 * number <= low + high else (2, spans[2][0])
            return chosen

        self._answer(number_situation(topic, at, bool(third)), ask_bot)
        return number

    def face(self, runtime: Runtime, dice: Dice, nth: int, drawn: int) -> int:
        return drawn


def _is_other_player(runtime: Runtime, me: Thing) -> bool:
    return len(runtime.world.seated) > 1 and answering_player(runtime, me).seat != 1


@dataclass(frozen=True)
class Withheld:
    """This entry is never made; or with `except_first`, only once."""

    name: str
    except_first: bool = False


@dataclass(frozen=True)
class Replaced:
    """`any` picks something else, `shuffled` leaves this entry out, and a stand-in is made in its place."""

    name: str
    stand_ins: tuple[tuple[str, int], ...]  # entries of its kind, with weights


class SpawnFilter(Chance):
    """A game's dice and observer, which notes the entries that come in and may keep one out.

    It draws replacements with spare dice, so that the game's own rolls stay the same.
    """

    def __init__(self, runtime: Runtime, seed: int, rule: Withheld | Replaced | None) -> None:
        super().__init__(runtime.chance.generator)
        self.world = runtime.world
        self.rule = rule
        self.spare_dice = LazyChance(abs(seed) + 2**65)
        self.appeared: dict[Entry, int] = {}
        self.pages: set[str] = set()
        self.maps: list[Map] = []
        self.overcharged = 0
        self.admits_first = isinstance(rule, Withheld) and rule.except_first

    def _note_and_filter(self, item: Any, way: int) -> bool:
        """Note that an entry came up, and return whether to keep it out. Only the first player's turns count."""
        if type(item) is not Entry or item.kind is DIRECTION_KIND or self.world.player.seat > 1:
            return False
        at_start = AT_START if self.world.turns == 0 else 0
        self.appeared[item] = self.appeared.get(item, 0) | way | at_start
        return bool(self.rule) and self._is_barred(item) and (way != DRAWN or isinstance(self.rule, Replaced))

    def _is_barred(self, item: Any) -> bool:
        return self.rule is not None and type(item) is Entry and subject_name(item) == self.rule.name

    def admit(self, runtime: Runtime, entry: Entry, is_named: bool) -> Entry | None:
        way = MADE | (NAMED if is_named else 0) | (MAPPED if runtime.building else 0)
        if not self._note_and_filter(entry, way):
            return entry
        if self.admits_first:
            self.admits_first = False
            return entry
        if isinstance(self.rule, Replaced) and self.rule.stand_ins:
            names, weights = zip(*self.rule.stand_ins, strict=True)
            return runtime.pack.entries[str(self.spare_dice.one_of(names, weights))]
        return entry if is_named else None

    def turned_to(self, page: Page) -> None:
        self.pages.add(page.name)

    def built(self, overcharged: int) -> None:
        self.maps.append(self.world.map)
        self.overcharged += overcharged

    def one_of(self, items: Sequence[T], weights: Sequence[Number]) -> T:
        drawn = super().one_of(items, weights)
        if not self._note_and_filter(drawn, DRAWN):
            return drawn
        rest = [0 if self._is_barred(item) else weight for item, weight in zip(items, weights, strict=True)]
        return self.spare_dice.one_of(items, rest) if any(rest) else drawn

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return [item for item in super().shuffled(items) if not self._note_and_filter(item, DRAWN)]


@dataclass(frozen=True)
class OtherBot:
    """Another of the pack's bots plays in the first seat."""

    name: str


Restriction = Forced | Forbidden | Withheld | Replaced | OtherBot | None


class GameSpec(NamedTuple):
    """One game to play."""

    seed: int
    restriction: Restriction = None
    strategy: tuple[Forced, ...] = ()  # choices that are forced as well
    max_actions: int | None = None  # cuts short a game that is made endless; another bot may take its time


@dataclass(slots=True)
class GameRecord:
    """How one game went for the first player, and what came up in it."""

    summary: GameSummary
    cost: int  # in fuel
    won: bool
    score: float | None
    asked: dict[Option, list[int]]  # how often each option was passed over, and how often taken
    offered: set[Option]  # even those that had no rival
    appeared: dict[str, int]  # entries, and the ways in which each came into the game
    present: set[str]  # entries that are on a map, or that a player's stat names
    pages: set[str]
    company: set[str]  # what was with the player at the end


def play_restricted(config: SimulationConfig, spec: GameSpec) -> GameRecord:
    """Play one game under its restriction, and return its record."""
    seed, restriction, strategy, max_actions = spec
    if max_actions and not isinstance(restriction, OtherBot):
        config = replace(config, max_actions=max_actions)
    bot = config.bot_for(seed)
    first = bot_for(config.pack.bots[restriction.name], seed) if isinstance(restriction, OtherBot) else bot
    player: Chooser = first
    for forced_choice in strategy:  # each is offered only what the restriction leaves
        player = RestrictedBot(player, bot, forced_choice, seed)
    runtime = new_runtime(config.pack, seed)
    rule = restriction if isinstance(restriction, Forced | Forbidden) else None
    runtime.chooser = chooser = RestrictedBot(player, bot, rule, seed)
    spawn_filter = SpawnFilter(runtime, seed, restriction if isinstance(restriction, Withheld | Replaced) else None)
    runtime.chance = runtime.observer = spawn_filter
    summary = play_runtime(runtime, config, seed)

    asked: dict[Option, list[int]] = {}
    for (situation, chosen), times in chooser.answered.items():
        for option, was_taken in situation.contested(chosen):
            asked.setdefault(option, [0, 0])[was_taken] += times
    bot_fuel = sum(each.work for each in {bot, first})
    answer_cost = costs.BALANCE_AUTO_ANSWER if config.model and first is bot else costs.BALANCE_ANSWER
    bot_fuel += answer_cost * chooser.answered.total()
    places = [thing for built in spawn_filter.maps for thing in built.contents]
    here = runtime.world.player.holder
    nearby = here.contents if here else ()
    return GameRecord(
        summary,
        cost=costs.BALANCE_GAME + summary.fuel_used - spawn_filter.overcharged + bot_fuel,
        won=summary.outcome == "win" and summary.seat == 1,
        score=_first_player_score(runtime, summary),
        asked=asked,
        offered=set().union(*{situation.offered for situation, _ in chooser.answered}),
        appeared={entry.id: ways for entry, ways in spawn_filter.appeared.items()},
        present={thing.entry.id for thing in (*places, *_named_by_stats(runtime.world.seated))},
        pages=spawn_filter.pages,
        company={subject_name(each.entry) for each in nearby if not each.seat and not isinstance(each, Place)},
    )


def _named_by_stats(players: Iterable[Thing]) -> list[Thing]:
    values: list[Any] = [value for player in players for value in player.stats.values()]
    items = (item for value in values for item in (value if isinstance(value, tuple) else (value,)))
    return [item for item in items if isinstance(item, Thing)]


def _first_player_score(runtime: Runtime, summary: GameSummary) -> float | None:
    formula = runtime.pack.game.score
    if formula and "score" in summary.metrics and summary.seat != 1:
        with suppress(PackError):  # the formula may ask where the player is, who may be out
            return float(formula.run(runtime, runtime.world.seated[0]))
        return None
    return summary.metrics.get("score")
