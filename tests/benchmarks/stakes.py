"""Stakes: how long they take to come, and that they hold up no menu."""

import gc
import sys
import time
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pexpect

import dungeonrules
from dungeonrules.interpreter.engine import bots
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.tools.odds.stakes import Lookahead
from tests.benchmarks.figures import Figure, as_installed, duration
from tests.support.sessions import Scribe

_GAMES = 6
_SEEDS = range(3)
_KEYS = 10
_QUIET_SECONDS = 1.2
_HALF_A_SECOND = 0.5


def _answers(pack: Pack, seed: int) -> list[str | int]:
    runtime = bots.new_runtime(pack, seed)
    runtime.chooser = scribe = Scribe(runtime.chooser)
    list(bots.play_actions(runtime, 1, 1000))
    return scribe.answers


def lookahead_times() -> Iterator[Figure]:
    pack, totals, steps = dungeonrules.load("valhalla"), [], []
    usual = gc.get_threshold()
    gc.freeze()  # as the screen does
    gc.set_threshold(10_000)
    for seed in range(_GAMES):
        game = dungeonrules.Game(pack, seed)
        for answer in _answers(pack, seed):
            lookahead, times = Lookahead(game), [time.perf_counter()]
            while lookahead.step():
                times.append(time.perf_counter())
            if lookahead.stakes:
                totals.append(time.perf_counter() - times[0])
                steps += [later - earlier for earlier, later in pairwise(times)]
            game.answer(answer)
    gc.set_threshold(*usual)
    gc.unfreeze()
    slow, pause = (sorted(times)[int(len(times) * share)] for times, share in ((totals, 0.95), (steps, 0.99)))
    what = f"All the stakes, in 95% of {len(totals):,} questions of Dark Valhalla"
    yield Figure(what, duration(slow), "half a second", slow / _HALF_A_SECOND, 1)
    yield Figure("A key's wait for a look-ahead to pause, 99% of the time", duration(pause))


def key_latency() -> Iterator[Figure]:
    """Time from a key to the next menu in a terminal, with stakes and with a variant that forbids them."""
    with TemporaryDirectory() as folder:
        no_stakes = Path(folder, "blind.yaml")
        no_stakes.write_text("variant: No stakes.\ngame: {stakes: false}\n", encoding="utf-8")
        tries = [
            [_times_to_next_menu(seed, folder, *words) for words in ([], ["--variant", str(no_stakes)])]
            for seed in _SEEDS
        ]
    ours, without = (median(chain(*each)) for each in zip(*tries, strict=True))
    yield Figure(
        "From a key to the next menu", duration(ours), f"{duration(without)} without stakes", ours / without, 1.1
    )


def _times_to_next_menu(seed: int, folder: str, *words: str) -> list[float]:
    """Press each key once the screen has been still for a while, as a reader would, and time the reply."""
    command, times = ["-m", "dungeonrules", "play", "gauntlet", "--seed", str(seed), "--no-save", *words], []
    command += ["--set", "hero_hp=500"]
    with pexpect.spawn(
        sys.executable, command, env=as_installed(folder), dimensions=(24, 80), encoding="utf-8"
    ) as terminal:
        terminal.delaybeforesend = None
        for _ in range(_KEYS):
            while terminal.expect([pexpect.TIMEOUT, ".+"], timeout=_QUIET_SECONDS):
                pass
            start = time.perf_counter()
            terminal.send("s")
            terminal.expect_exact("What do you do?")
            times.append(time.perf_counter() - start)
    return times
