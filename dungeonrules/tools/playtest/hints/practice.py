"""Practice in the background, for a game that goes on meanwhile."""

import pickle
import signal
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import PackError
from dungeonrules.tools.playtest.learning import cache, training
from dungeonrules.tools.playtest.learning.cache import Model
from dungeonrules.tools.playtest.simulation.games import SimulationConfig

_WAIT = 0.02  # seconds


class Practice:
    """Starts a full practice in one other process, which ends when this one does."""

    def __init__(self, pack: Pack, players: int) -> None:
        config = SimulationConfig(pack, "auto", players)
        self._digest, self.percent = pack.digest, 0
        self.model: Model | None = None
        context = get_context("spawn")
        self._reports, their_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_practise, args=(pickle.dumps(config), their_end), daemon=True)
        with their_end:
            self._process.start()

    def poll(self) -> bool:
        """Take in what the process has reported, after a moment's wait. Return whether it is still practising."""
        try:
            while self._reports.poll(_WAIT):
                self.percent, self.model = self._reports.recv()
        except (EOFError, OSError):
            return False
        return self.model is None

    def is_running_for(self, pack: Pack) -> bool:
        return pack.digest == self._digest and self.poll()

    def model_for(self, pack: Pack) -> Model | None:
        """Return what was learned of these rules, even if the cache could not keep it."""
        self.poll()
        return self.model if pack.digest == self._digest else None

    def stop(self) -> None:
        self._process.terminate()
        self._reports.close()


def _practise(pickled: bytes, reports: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sent = 0

    def report(schedule: training.Schedule) -> None:
        nonlocal sent
        if (percent := int(100 * schedule.progress)) > sent:  # or the pipe would fill while nobody reads it
            reports.send((sent := percent, None))

    with suppress(PackError, OSError):  # the game finds that there is no model, and says so
        config = pickle.loads(pickled)
        model = training.train(config, None, 1, report)
        with suppress(OSError):
            cache.save(cache.file_for(config, None), model)
        reports.send((100, model))
