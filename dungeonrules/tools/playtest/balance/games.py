"""One game under one restriction, and what was met in it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from dungeonrules import costs
from dungeonrules.interpreter.engine.bots import bot_for, new_runtime
from dungeonrules.interpreter.engine.runtime import Chooser, Runtime
from dungeonrules.interpreter.model.things import Place, Thing
from dungeonrules.problems import PackError
from dungeonrules.tools.playtest.balance.options import Option, name_of
from dungeonrules.tools.playtest.balance.restricting import Forbidden, Forced, Restricted
from dungeonrules.tools.playtest.balance.withholding import Doorkeeper, Replaced, Withheld
from dungeonrules.tools.playtest.simulation.playing import Played, Version, play_run


@dataclass(frozen=True)
class OtherBot:
    """It plays in the first seat."""

    name: str


Restriction = Forced | Forbidden | Withheld | Replaced | OtherBot | None


class Errand(NamedTuple):
    seed: int
    restriction: Restriction = None
    habits: tuple[Forced, ...] = ()  # a better line of play than the bot's own
    most_actions: int | None = None  # to cut short a game that is made endless; another bot may take its time


@dataclass(slots=True)
class Record:
    played: Played
    cost: int  # steps
    won: bool  # by the first player
    score: float | None  # theirs
    asked: dict[Option, list[int]]  # how often each was passed over, and how often taken
    offered: set[Option]  # even with no rival
    came: dict[str, int]  # entries, and the ways in which they did
    about: set[str]  # entries that are on a map, or that a player's stat names
    pages: set[str]
    facing: set[str]  # what was with the player at the end


def play(version: Version, errand: Errand) -> Record:
    seed, restriction, habits, most_actions = errand
    if most_actions and not isinstance(restriction, OtherBot):
        version = _impatient(version, most_actions)
    pack, bot = version.pack, version.bot_for(seed)
    first = bot_for(pack.bots[restriction.name], seed) if isinstance(restriction, OtherBot) else bot
    schooled: Chooser = first
    for habit in habits:  # each is offered only what the restriction leaves
        schooled = Restricted(schooled, bot, habit, seed)
    runtime, rule = new_runtime(pack, seed), restriction if isinstance(restriction, Forced | Forbidden) else None
    runtime.chooser = chooser = Restricted(schooled, bot, rule, seed)
    keeper = Doorkeeper(runtime, seed, restriction if isinstance(restriction, Withheld | Replaced) else None)
    runtime.chance = runtime.observer = keeper
    played = play_run(runtime, version, seed)

    asked: dict[Option, list[int]] = {}
    for (situation, chosen), times in chooser.answered.items():
        for option, was_taken in situation.contested(chosen):
            asked.setdefault(option, [0, 0])[was_taken] += times
    thought = sum(each.work for each in {bot, first})
    answers = chooser.answered.total() * (
        costs.BALANCE_AUTO_ANSWER if version.learned and first is bot else costs.BALANCE_ANSWER
    )
    places = [thing for built in keeper.maps for thing in built.contents]
    here = runtime.world.player.holder
    return Record(
        played,
        cost=costs.BALANCE_GAME + played.work - keeper.overcharged + thought + answers,
        won=played.outcome == "win" and played.seat == 1,
        score=_score(runtime, played),
        asked=asked,
        offered=set().union(*{situation.offered for situation, _ in chooser.answered}),
        came={entry.id: ways for entry, ways in keeper.came.items()},
        about={thing.entry.id for thing in (*places, *_named_by_stats(runtime.world.seated))},
        pages=keeper.pages,
        facing={name_of(each.entry) for each in (here.contents if here else ()) if _is_company(each)},
    )


@lru_cache(maxsize=1)
def _impatient(version: Version, most_actions: int) -> Version:
    return replace(version, most_actions=most_actions)


def _is_company(thing: Thing) -> bool:
    return not thing.seat and not isinstance(thing, Place)


def _named_by_stats(players: Iterable[Thing]) -> list[Thing]:
    values: list[Any] = [value for player in players for value in player.stats.values()]
    items = (item for value in values for item in (value if isinstance(value, tuple) else (value,)))
    return [item for item in items if isinstance(item, Thing)]


def _score(runtime: Runtime, played: Played) -> float | None:
    formula = runtime.pack.game.score
    if formula and "score" in played.measures and played.seat != 1:
        with suppress(PackError):  # it may ask where they are, and they may be out
            return float(formula.run(runtime, runtime.world.seated[0]))
        return None
    return played.measures.get("score")
