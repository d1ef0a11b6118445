"""Practice: rounds of games on every core, with a lesson after each."""

import copy
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from dungeonrules.tools.playtest.learning.brain import Brain
from dungeonrules.tools.playtest.learning.coaching import Coach
from dungeonrules.tools.playtest.learning.games import Games, play_games
from dungeonrules.tools.playtest.learning.lessons import Learner
from dungeonrules.tools.playtest.learning.pupil import Mood, Sort
from dungeonrules.tools.playtest.simulation.playing import Version, can_be_won
from dungeonrules.tools.playtest.simulation.processes import Errands, Recipe, errands_for, seldom_collecting

FIRST_SEED = 2**62  # far beyond those of `simulate`
WORTH_SHARING = 1.0  # seconds of practice, before workers are started
_ERRANDS = 8  # in a round, however many cores there are, so that they cannot change what is learned
_DECISIONS = 700, 1_500  # in a round: few at first, when there is most to learn
_GROWTH = 40
_STEADYING = 5  # the brain that it keeps is an average over about the last fifth of its lessons
_FEWEST_GAMES, _MOST_GAMES = 6, 100  # in a round
_SHORTEST_LEASH = 300  # actions; a game that goes on far longer than any that finished is called off
_CURIOSITY = 12  # sorts of option; in a game with more, it is less curious about each
_WHIMS, _SELDOM = 0.4, 0.05  # the share of games with a whim, while it wins less than this

Workers = Callable[[], Errands | None]


class _Round(NamedTuple):
    brain: Brain
    errands: list[Callable[[], Games]]


def _play_by_recipe(recipe: Recipe, *values: Any) -> Games:
    return play_games(recipe.version(), *values)


class _Planner:
    """Sizes each round by those before."""

    def __init__(self, version: Version, seeds: range) -> None:
        self._version, self._seeds = version, seeds
        self._games, self._leash = _FEWEST_GAMES, _SHORTEST_LEASH
        self._wins, self._length, self._decisions = 0.0, 0, 0
        self._sorts = 1.0  # of option, in a usual game
        self._offered: dict[Sort, float] = {}

    def start(self, brain: Brain, curiosity: float, errands: Errands | None) -> _Round:
        seeds, self._seeds = self._seeds[: self._games], self._seeds[self._games :]
        version = replace(self._version, most_actions=min(self._version.most_actions, self._leash))
        brain = copy.deepcopy(brain)
        edges = [len(seeds) * part // _ERRANDS for part in range(_ERRANDS + 1)]
        shares = [seeds[first:last] for first, last in pairwise(edges) if first < last]
        mood = Mood(
            curiosity * min(1, _CURIOSITY / self._sorts), self._offered, _WHIMS * (self._wins < _SELDOM), self._length
        )
        if errands is None:
            return _Round(brain, [partial(play_games, version, brain, share, mood) for share in shares])
        return _Round(
            brain, [errands.send(_play_by_recipe, Recipe.of(version), brain, share, mood) for share in shares]
        )

    def note(self, played: list[Games]) -> None:
        results = [result for games in played for result in games.results]
        decisions = max(1, sum(len(games.positions.lengths) for games in played))
        self._decisions += decisions
        wanted = min(max(_DECISIONS[0], self._decisions // _GROWTH), _DECISIONS[1])
        self._games = max(_FEWEST_GAMES, min(_MOST_GAMES, wanted * len(results) // decisions))
        lengths = [result.actions for result in results if result.actions]
        self._leash = max(_SHORTEST_LEASH, 3 * max(lengths) // 2) if lengths else 2 * self._leash
        offered = sum((games.offered for games in played), Counter[Sort]())
        self._offered = {sort: count / len(results) for sort, count in offered.items() if count > len(results)}
        self._sorts = max(1, sum(games.sorts for games in played) / len(results))
        self._length = decisions // len(results)
        self._wins += (sum(result.won for result in results) / len(results) - self._wins) / 4


@contextmanager
def workers_for(jobs: int) -> Iterator[Workers]:
    """None are started for a short practice."""
    start = time.perf_counter()
    with ExitStack() as stack, seldom_collecting():
        started = cache(lambda: stack.enter_context(errands_for(min(jobs, 2 * _ERRANDS))))
        yield lambda: started() if jobs > 1 and time.perf_counter() - start > WORTH_SHARING else None


def practise(version: Version, brain: Brain, coach: Coach, workers: Workers, seed: int) -> Iterator[Brain]:
    """Gives the brain as it stands after each lesson. The next round is under way while it learns, so no core waits."""
    first = FIRST_SEED + seed * 2**32 + coach.number * coach.most_games
    learner = Learner(brain, can_be_won(version.pack))
    planner = _Planner(version, range(first, first + coach.most_games))
    waiting = planner.start(brain, coach.curiosity, workers())
    steady, lessons = brain, 0
    while coach.progress < 1:
        current, waiting = waiting, planner.start(brain, coach.curiosity, workers())
        played = [errand() for errand in current.errands]
        planner.note(played)
        coach.note([result for games in played for result in games.results], current.brain)
        learner.learn(played, coach.pace)
        lessons += 1
        steady = steady.towards(brain, share=min(1, _STEADYING / lessons))
        yield steady
