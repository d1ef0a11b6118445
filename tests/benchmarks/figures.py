"""What every measurement shares."""

import os
import time
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    ours: str
    yardstick: str = ""
    ratio: float | None = None  # ours over the yardstick, so less is better
    limit: float | None = None

    @property
    def holds(self) -> bool:
        return self.ratio is None or self.limit is None or self.ratio <= self.limit


def in_turns(rounds: int, *tasks: Callable[[int], object]) -> list[float]:
    """The CPU seconds of each task, a round. They take short turns, so a busy spell slows all of them alike."""
    totals = [0.0] * len(tasks)
    for number in range(rounds):
        for index, task in enumerate(tasks):
            start = time.process_time()
            task(number)
            totals[index] += time.process_time() - start
    return [total / rounds for total in totals]


def as_installed(folder: str) -> dict[str, str]:
    """For a child process: compiled bytecode, whatever this shell asks for, and none of the user's saves."""
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder, "PYTHONPATH": ""}
    return os.environ | bytecode | {"DUNGEONRULES_DATA": folder}


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms")
    return f"{seconds * scale:.3g} {unit}" if seconds < 0.9995 else f"{seconds:.2f} s"
