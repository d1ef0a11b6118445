"""Does an answer, with its save, get slower as a game goes on? Times a fresh game and an old one in turn."""

import os
import random
import statistics
import tempfile
import time

import dungeonrules
from dungeonrules.console.fullscreen.play_screen import PlayPainter
from dungeonrules.session.controller import Controller
from dungeonrules.session.saving.saves import Slot
from dungeonrules.session.saving.store import FileStore
from dungeonrules.session.session import Session

SEED, TURNS, TIMED = 2, 5_000, 100
MAZES = {"10×10×3": {}, "20×20×5": {"width": 20, "height": 20, "floors": 5}}


def step(session: Session, chance: random.Random) -> tuple[float, float]:
    """Seconds for one move with its save, and for the next screen."""
    assert session.game.question, f"The game ended, so try another seed: {session.game.result}"
    way = chance.choice([option.id for option in session.game.question.options if option.direction])
    start = time.perf_counter()
    session.answer(way)
    answered = time.perf_counter()
    if session.slot:
        controller = Controller(FileStore())
        controller.play(session)
        PlayPainter().draw(controller.screen(), 80, 24)
    return answered - start, time.perf_counter() - answered


def main() -> None:
    for name, settings in MAZES.items():
        rules, chance = dungeonrules.load("labyrinth", settings=settings), random.Random(1)
        fresh, old = (Session.start(rules, Slot.new(FileStore(), "long"), SEED) for _ in range(2))
        slot, old.slot = old.slot, None  # only to get there sooner: the first save catches up
        while old.game.turn < TURNS:
            step(old, chance)
        old.slot = slot
        old.save()
        times = [(*step(fresh, chance), *step(old, chance)) for _ in range(TIMED)]
        first, first_screen, last, last_screen = (1000 * statistics.median(each) for each in zip(*times, strict=True))
        assert slot
        sizes = [os.path.getsize(name) // 1000 for name in (slot.name, slot.journal_name)]
        print(f"{name}: an answer takes {first:.1f} ms at the start and {last:.1f} ms after {TURNS:,} turns", end=" ")
        print(f"(×{last / first:.2f}); the screen {first_screen:.1f} and {last_screen:.1f} ms.", end=" ")
        print(f"Save {sizes[0]} kB, journal {sizes[1]} kB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DUNGEONRULES_DATA"]:
        main()
