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
from dungeonrules.tools.playtest.balance.options import Option, subject_name
from dungeonrules.tools.playtest.balance.restricting import Forbidden, Forced, RestrictedBot
from dungeonrules.tools.playtest.balance.withholding import Replaced, SpawnFilter, Withheld
from dungeonrules.tools.playtest.simulation.playing import GameSummary, Version, play_runtime


@dataclass(frozen=True)
class OtherBot:
    """It plays in the first seat."""

    name: str


Restriction = Forced | Forbidden | Withheld | Replaced | OtherBot | None


class GameSpec(NamedTuple):
    seed: int
    restriction: Restriction = None
    strategy: tuple[Forced, ...] = ()  # a better line of play than the bot's own
    most_actions: int | None = None  # to cut short a game that is made endless; another bot may take its time


@dataclass(slots=True)
class GameRecord:
    summary: GameSummary
    cost: int  # steps
    won: bool  # by the first player
    score: float | None  # theirs
    asked: dict[Option, list[int]]  # how often each was passed over, and how often taken
    offered: set[Option]  # even with no rival
    appeared: dict[str, int]  # entries, and the ways in which they did
    present: set[str]  # entries that are on a map, or that a player's stat names
    pages: set[str]
    company: set[str]  # what was with the player at the end


def play_restricted(config: Version, spec: GameSpec) -> GameRecord:
    seed, restriction, strategy, most_actions = spec
    if most_actions and not isinstance(restriction, OtherBot):
        config = _with_max_actions(config, most_actions)
    pack, bot = config.pack, config.bot_for(seed)
    first = bot_for(pack.bots[restriction.name], seed) if isinstance(restriction, OtherBot) else bot
    player: Chooser = first
    for forced_choice in strategy:  # each is offered only what the restriction leaves
        player = RestrictedBot(player, bot, forced_choice, seed)
    runtime, rule = new_runtime(pack, seed), restriction if isinstance(restriction, Forced | Forbidden) else None
    runtime.chooser = chooser = RestrictedBot(player, bot, rule, seed)
    spawn_filter = SpawnFilter(runtime, seed, restriction if isinstance(restriction, Withheld | Replaced) else None)
    runtime.chance = runtime.observer = spawn_filter
    summary = play_runtime(runtime, config, seed)

    asked: dict[Option, list[int]] = {}
    for (situation, chosen), times in chooser.answered.items():
        for option, was_taken in situation.contested(chosen):
            asked.setdefault(option, [0, 0])[was_taken] += times
    bot_fuel = sum(each.work for each in {bot, first})
    answers = chooser.answered.total() * (
        costs.BALANCE_AUTO_ANSWER if config.model and first is bot else costs.BALANCE_ANSWER
    )
    places = [thing for built in spawn_filter.maps for thing in built.contents]
    here = runtime.world.player.holder
    return GameRecord(
        summary,
        cost=costs.BALANCE_GAME + summary.fuel_used - spawn_filter.overcharged + bot_fuel + answers,
        won=summary.outcome == "win" and summary.seat == 1,
        score=_first_player_score(runtime, summary),
        asked=asked,
        offered=set().union(*{situation.offered for situation, _ in chooser.answered}),
        appeared={entry.id: ways for entry, ways in spawn_filter.appeared.items()},
        present={thing.entry.id for thing in (*places, *_named_by_stats(runtime.world.seated))},
        pages=spawn_filter.pages,
        company={subject_name(each.entry) for each in (here.contents if here else ()) if _is_company(each)},
    )


@lru_cache(maxsize=1)
def _with_max_actions(config: Version, most_actions: int) -> Version:
    return replace(config, most_actions=most_actions)


def _is_company(thing: Thing) -> bool:
    return not thing.seat and not isinstance(thing, Place)


def _named_by_stats(players: Iterable[Thing]) -> list[Thing]:
    values: list[Any] = [value for player in players for value in player.stats.values()]
    items = (item for value in values for item in (value if isinstance(value, tuple) else (value,)))
    return [item for item in items if isinstance(item, Thing)]


def _first_player_score(runtime: Runtime, summary: GameSummary) -> float | None:
    formula = runtime.pack.game.score
    if formula and "score" in summary.metrics and summary.seat != 1:
        with suppress(PackError):  # it may ask where they are, and they may be out
            return float(formula.run(runtime, runtime.world.seated[0]))
        return None
    return summary.metrics.get("score")
