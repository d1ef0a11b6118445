"""Stakes: how long they take to come, and that they hold up no menu."""

import gc
import time
from collections.abc import Iterator
from itertools import pairwise

import dungeonrules
from dungeonrules.analysis.stakes import Lookahead
from dungeonrules.engine import autoplay
from dungeonrules.language.pack import Pack
from tests.benchmarks.figures import Figure, duration
from tests.playing import Scribe

_GAMES = 6
_HALF_A_SECOND = 0.5


def _answers(pack: Pack, seed: int) -> list[str | int]:
    run = autoplay.new_run(pack, seed)
    run.chooser = scribe = Scribe(run.chooser)
    autoplay.play_out(run, 1, 1000)
    return scribe.answers


def staking() -> Iterator[Figure]:
    pack, totals, steps = dungeonrules.load("valhalla"), [], []
    usual = gc.get_threshold()
    gc.freeze()  # as the screen does
    gc.set_threshold(10_000)
    for seed in range(_GAMES):
        game = dungeonrules.Game(pack, seed)
        for answer in _answers(pack, seed):
            look, times = Lookahead(game), [time.perf_counter()]
            while look.step():
                times.append(time.perf_counter())
            if look.stakes:
                totals.append(time.perf_counter() - times[0])
                steps += [later - earlier for earlier, later in pairwise(times)]
            game.answer(answer)
    gc.set_threshold(*usual)
    gc.unfreeze()
    slow, pause = (sorted(times)[int(len(times) * share)] for times, share in ((totals, 0.95), (steps, 0.99)))
    what = f"All the stakes, in 95% of {len(totals):,} questions of Dark Valhalla"
    yield Figure(what, duration(slow), "half a second", slow / _HALF_A_SECOND, 1)
    yield Figure("A key's wait for a look-ahead to pause, 99% of the time", duration(pause))
