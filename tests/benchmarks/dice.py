"""Rolling against the d20 package, and exact odds against icepool."""

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from multiprocessing import get_context

import d20
import icepool

from dungeonrules.tools.odds.rolling import NO_PACK, new_game, parse_roll
from tests.benchmarks.figures import Figure, duration, in_turns
from tests.support.exact_odds import distribution

_ROLLS = range(1000)
_ICEPOOL: dict[str, Callable[[], icepool.Die]] = {
    "4d6kh3": lambda: icepool.d(6).highest(4, 3),
    "100d6": lambda: 100 @ icepool.d(6),
    "20d10kh5": lambda: icepool.d(10).highest(20, 5),
    "1d20 > 1d20": lambda: icepool.d(20) > icepool.d(20),
}
_WARM_UP = "3d4kh2 + 2d4 > 1d4", lambda: icepool.d(4).highest(3, 2) + 2 @ icepool.d(4) > icepool.d(4)


def roll_speed() -> Iterator[Figure]:
    yield from map(_time_roll, ("1d20+2", "4d6kh3"))


def _time_roll(text: str) -> Figure:
    value, runtime = parse_roll(text, NO_PACK), new_game(NO_PACK, 1)
    me, roller, parsed = runtime.world.player, d20.Roller(), d20.parse(text)
    runtime.fuel.left = 10**9
    seconds = in_turns(
        30, lambda _: [value.run(runtime, me) for _ in _ROLLS], lambda _: [roller.roll(parsed).total for _ in _ROLLS]
    )
    ours, theirs = (each / len(_ROLLS) for each in seconds)
    return Figure(f"Rolling `{text}`", duration(ours), f"{duration(theirs)} with d20", ours / theirs, 1 / 3)


def odds() -> Iterator[Figure]:
    """Time exact odds. icepool remembers its answers, so each try has a new process."""
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for text in _ICEPOOL:
            ours, theirs = map(min, zip(*(pool.apply(_time_both, (text,)) for _ in range(5)), strict=True))
            yield Figure(f"Odds of `{text}`", duration(ours), f"{duration(theirs)} with icepool", ours / theirs, 1)


def _time_both(text: str) -> tuple[float, float]:
    """Time our odds and icepool's. Each is warmed up just before, so that neither pays for the other's work."""
    seconds, answers = [], []
    for work_out, warm_up, question in zip((_our_odds, _icepool_odds), _WARM_UP, (text, _ICEPOOL[text]), strict=True):
        work_out(warm_up)
        start = time.perf_counter()
        answers.append(work_out(question))
        seconds.append(time.perf_counter() - start)
    if answers[0] != answers[1]:
        raise AssertionError(f"The odds of {text} differ from icepool's.")
    return seconds[0], seconds[1]


def _our_odds(text: str) -> dict[int, Fraction]:
    return distribution(parse_roll(text, NO_PACK), NO_PACK)


def _icepool_odds(make: Callable[[], icepool.Die]) -> dict[int, Fraction]:
    die = make()
    total = die.denominator()
    return {value: Fraction(weight, total) for value, weight in die.items()}
