"""Playing one game, and recording what came up in it and what the first player chose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from dungeonrules import costs
from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.runtime import Observer, Runtime
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Page
from dungeonrules.interpreter.model.things import DIRECTION_KIND, Entry, Map, Place, Thing
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.tools.playtest.simulation.games import GameSummary, SimulationConfig, play_runtime
from dungeonrules.tools.playtest.simulation.options import HeldBot, Option, Situation, allowed_answers, subject_name

T = TypeVar("T")


class _Watcher(Chance, Observer):
    """A game's dice and observer, which notes the entries and pages that come into it."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime.chance.generator)
        self.world = runtime.world
        self.drawn: list[Any] = []
        self.made: set[Entry] = set()
        self.at_start: set[Entry] = set()
        self.pages: set[str] = set()
        self.maps: list[Map] = []
        self.overcharged = 0

    def spawned(self, runtime: Runtime, entry: Entry) -> None:
        self.made.add(entry)
        if not self.world.turns or runtime.building:
            self.at_start.add(entry)

    def turned_to(self, page: Page) -> None:
        self.pages.add(page.name)

    def built(self, overcharged: int) -> None:
        self.maps.append(self.world.map)
        self.overcharged += overcharged

    def one_of(self, items: Sequence[T], weights: Sequence[Number]) -> T:
        self.drawn.append(drawn := super().one_of(items, weights))
        return drawn

    def shuffled(self, items: Iterable[T]) -> list[T]:
        self.drawn += (drawn := super().shuffled(items))
        return drawn


@dataclass(slots=True)
class GameRecord:
    """How one game went, and what came up in it. Entries are named as subjects, so a family has one name."""

    summary: GameSummary
    cost: int  # in fuel
    offered: set[Option]
    taken: Counter[Option]
    contested: Counter[tuple[Option, bool]]  # how often `--always` (true) and `--never` would bar a control answer
    met: set[str]  # made, drawn, rolled, offered, on a map or in a player's stat
    made: set[str]
    at_start: set[str]  # made before the first action, or with a map
    pages: set[str]
    company: set[str]  # what was with the player at the end


def watch_game(
    config: SimulationConfig, seed: int, chooser: HeldBot | None = None, is_control: bool = False
) -> GameRecord:
    """Play one silent game, and return its record."""
    runtime = new_runtime(config.played_pack, seed)
    runtime.chooser = chooser = chooser or config.held_bot(seed)
    runtime.chance = runtime.observer = watcher = _Watcher(runtime)
    summary = play_runtime(runtime, config, seed)

    offered: set[Option] = set()
    taken: Counter[Option] = Counter()
    contested: Counter[tuple[Option, bool]] = Counter()
    for (situation, chosen), times in Counter(chooser.answers).items():
        offered.update(*(answer.options for answer in situation))
        for option in situation[chosen].options:
            taken[option] += times
        for pair in _contested(situation, chosen) if is_control else ():
            contested[pair] += times
    values = [value for player in runtime.world.seated for value in player.stats.values()]
    values += [row.result.constant for row in runtime.rows or () if isinstance(row.result, Formula)]
    values += [*watcher.drawn, *watcher.made, *(built.contents for built in watcher.maps)]
    met = _subjects(item for value in values for item in (value if isinstance(value, tuple) else (value,)))
    met |= {option.id for option in offered if option.is_item}
    here = runtime.world.player.holder
    company = _subjects(each for each in (here.contents if here else ()) if not (each.seat or isinstance(each, Place)))
    thinking = (costs.BALANCE_AUTO_ANSWER if config.model else costs.BALANCE_ANSWER) * len(chooser.answers)
    cost = costs.BALANCE_GAME + summary.fuel_used - watcher.overcharged + thinking
    made, at_start = _subjects(watcher.made), _subjects(watcher.at_start)
    return GameRecord(summary, cost, offered, taken, contested, met, made, at_start, watcher.pages, company)


def _subjects(values: Iterable[object]) -> set[str]:
    entries = {value.entry for value in values if isinstance(value, Thing)}
    return {subject_name(entry) for entry in entries if entry.kind is not DIRECTION_KIND}


@lru_cache(maxsize=16384)
def _contested(situation: Situation, chosen: int) -> list[tuple[Option, bool]]:
    """Return each way of holding the bot to an option, or off it, that would have barred the chosen answer."""
    options = dict.fromkeys(option for answer in situation for option in answer.options)
    pairs = ((option, option not in situation[chosen].options) for option in options)
    return [(each, always) for each, always in pairs if chosen not in allowed_answers(situation, (each.hold(always),))]
