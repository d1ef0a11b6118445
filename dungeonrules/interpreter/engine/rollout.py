"""One answer to a game's question, played again and again on other dice."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.engine.tape import Tape
from dungeonrules.interpreter.model.pack import Action


class Retrial:
    """For a fork that stands at the start of the action, with a tape that ends in the answer.

    `at_answer` is called each time that the answer is given. It must put other dice in the run.
    """

    def __init__(self, run: Run, tape: Tape, players: int, at_answer: Callable[[Run], None]) -> None:
        self.run, self._tape, self._at_answer = run, tape, at_answer
        self._dice_so_far, self._own_dice = run.chance, tape.own_dice
        self._dice: Any = run.chance.generator.getstate()
        run.leaves_tracks = True  # they say which places have been shown
        tape.at_last_answer = self._answered
        self.action: Action | None = None
        self._rest = partial(turns.begin, run, players)
        if run.world.seated:
            me, menu, offer = turns.choose(run)  # once, for all the plays
            self.action, self._rest = offer[0], partial(turns.carry_out, run, me, menu, offer)
        self._mark, self._position = len(run.world.trail), tape.position
        self.replays = tape.position < len(tape.answers)  # each play has to come to the answer again

    def _answered(self) -> None:
        self.run.narrator.listening = self._tape.own_dice = False
        self._at_answer(self.run)

    def play(self) -> None:
        """To the end of the action, or to `Unanswered`. The world is left as that leaves it, until the next play."""
        run, tape = self.run, self._tape
        run.world.rewind(self._mark)
        run.begin_action()
        run.narrator.secrecy, tape.position = 0, self._position
        if self.replays:
            run.chance, run.narrator.events = self._dice_so_far, []
            run.chance.generator.setstate(self._dice)
            run.narrator.listening = tape.own_dice = self._own_dice  # only a listener is asked for dice
        self._rest()
