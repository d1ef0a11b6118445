"""Getting `auto` ready to play a version: from memory, or by practice."""

import copy
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, replace

from dungeonrules.interpreter.engine.bots import bot_for
from dungeonrules.interpreter.engine.execution.policies import RANDOM_POLICY
from dungeonrules.tools.playtest.learning import memory
from dungeonrules.tools.playtest.learning.brain import Brain
from dungeonrules.tools.playtest.learning.coaching import Coach, Stage
from dungeonrules.tools.playtest.learning.games import result_of
from dungeonrules.tools.playtest.learning.memory import Learned
from dungeonrules.tools.playtest.learning.practice import FIRST_SEED, practise, workers_for
from dungeonrules.tools.playtest.simulation.estimates import Mean
from dungeonrules.tools.playtest.simulation.playing import Version, play_with

_RANDOM_GAMES, _RANDOM_WORK = 400, 4_000_000  # whichever comes first


@dataclass
class _Attempt:
    coach: Coach
    latest: Brain
    lessons: Iterator[Brain]

    def go(self, watch: Callable[[Coach], None], only_a_trial: bool = False) -> None:
        while (self.coach.is_on_trial or not only_a_trial) and (taught := next(self.lessons, None)):
            self.latest = taught
            watch(self.coach)


def remembered(version: Version, games: int | None) -> Learned | None:
    learned = memory.recall(memory.file_for(version.pack, version.players, games))
    return learned if learned and learned.stopped != "interrupted" else None


def _start(version: Version, games: int | None) -> Learned | None:
    """A practice that was cut short, or else the latest of another version. With no games to play, any will do."""
    pack = version.pack
    others = [file for file in memory.files_of(pack) if games == 0 or not memory.is_of(pack, file)]
    others.sort(key=lambda file: not memory.is_of(pack, file))
    return next(filter(None, map(memory.recall, [memory.file_for(pack, version.players, games), *others])), None)


def teach(
    version: Version,
    games: int | None,
    jobs: int,
    watch: Callable[[Coach], None] = lambda coach: None,
    seed: int = 0,
) -> Learned:
    """For so many `games`, or until it stops improving. Ctrl-C, or a worker's death, leaves the best so far."""
    start, at_random = _start(version, games), _at_random(version)
    with workers_for(jobs) as workers:

        def attempt(number: int) -> _Attempt:
            brain, coach = (
                start.brain if start else Brain(),
                Coach(version.pack, games, start.stopped if start else None, number),
            )
            return _Attempt(coach, copy.deepcopy(brain), practise(version, brain, coach, workers, seed))

        best = attempt(0)
        try:
            for number in range(1, best.coach.starts):
                rival = attempt(number)
                for each in best, rival:
                    each.go(watch, only_a_trial=True)
                best = rival if rival.coach.has_begun_better(best.coach) else best
            best.go(watch)
            stopped = "asked" if games is not None else "levelled" if best.coach.has_levelled else "limit"
        except (KeyboardInterrupt, BrokenExecutor):
            stopped = "interrupted"
    return Learned(memory.packed(best.coach.best(best.latest)), best.coach.curve, at_random, start is not None, stopped)


def _at_random(version: Version) -> Stage:
    wins, score, work = Mean(), Mean(), 0
    brief = replace(version, most_actions=min(version.most_actions, 500))
    for seed in range(FIRST_SEED - _RANDOM_GAMES, FIRST_SEED):
        result = result_of(play_with(bot_for(RANDOM_POLICY, seed), brief, seed))
        wins.add(result.won)
        score.add(result.score)
        if (work := work + result.work) > _RANDOM_WORK:
            break
    return Stage(wins.count, wins, score)
