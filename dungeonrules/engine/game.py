"""A game that is played one answer at a time."""

import secrets
from typing import Any, NamedTuple

from dungeonrules.engine import turns
from dungeonrules.engine.choosers import Tape, Unanswered, WrongAnswer, understand
from dungeonrules.engine.events import Event, Question, Result
from dungeonrules.engine.run import Run
from dungeonrules.engine.state import SEATED, Trail
from dungeonrules.engine.view import View, view
from dungeonrules.language.pack import Pack
from dungeonrules.problems import PackError

__all__ = ["Game", "WrongAnswer"]
_REMEMBERED = 100  # actions that can be taken back


class Finished(NamedTuple):
    """What it takes to go back to the start of an action."""

    trail: Trail
    dice: Any


def seats(pack: Pack, players: int | None) -> int:
    """How many will play: the fewest that can, unless `players` says."""
    allowed = pack.game.players
    if players is not None and players not in allowed:
        span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else str(allowed[0])
        raise ValueError(f"{pack.game.title} is for {span} player{'s' * (allowed[-1] > 1)}, not {players}.")
    return players or allowed[0]


class Game:
    """Read `question`, call `answer`, and repeat until there is a `result`.

    An action runs until it meets a question that the tape cannot answer. With the answer, it is rewound and runs again
    on the longer tape, with the same dice; only the new events are passed on.
    """

    def __init__(self, pack: Pack, seed: int | None = None, players: int | None = None, own_dice: bool = False) -> None:
        self.players = seats(pack, players)
        self.seed = secrets.randbelow(1_000_000) if seed is None else seed
        tape = Tape(own_dice=own_dice)
        self._take_up(Run(pack, self.seed, tape), tape)

    def _take_up(self, run: Run, tape: Tape) -> None:
        """Go on from the start of an action."""
        self.pack = run.pack
        self.question: Question | None = None
        self.result: Result | None = None
        self.events: list[Event] = []  # what the last answer brought about
        self._run, self._tape = run, tape
        self._dice = run.generator.getstate()  # as it was when the current action began
        self._finished: list[Finished] = []
        self._play()

    def view(self) -> View:
        return view(self._run)

    def answer(self, answer: str | int) -> list[Event]:
        """Raises `WrongAnswer`, or `PackError` if a rule fails. After either, the game is as it was."""
        if self.question is None:
            raise WrongAnswer("The game is over.")
        before, finished, events = self._tape.answers, len(self._finished), self.events
        self._tape.answers = [*before, understand(self.question, answer)]
        try:
            self._play(already_told=len(self._run.events))
        except PackError:
            while len(self._finished) > finished:
                self._step_back()
            self._tape.answers = before
            self._play()
            self.events = events
            raise
        del self._finished[:-_REMEMBERED]
        return self.events

    def _play(self, already_told: int = 0) -> None:
        """Run the current action from its start, and on to the next open question or the end."""
        run, self.events = self._run, []
        run.rewind()
        run.generator.setstate(self._dice)
        self.question = None
        while not turns.is_over(run):
            run.events, self._tape.position = [], 0
            try:
                turns.act(run) if run.world.stats[SEATED] else turns.begin(run, self.players)
            except Unanswered as unanswered:
                self.question = unanswered.question
            self.events += run.events[already_told:]
            if self.question:
                break
            self._finished.append(Finished(run.trail, self._dice))
            run.trail, self._dice, self._tape.answers, already_told = [], run.generator.getstate(), [], 0
        self.result = turns.result(run)

    def _step_back(self) -> None:
        self._run.rewind()
        self._run.trail, self._dice = self._finished.pop()
