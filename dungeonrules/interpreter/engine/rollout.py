"""Rollouts: one answer to a game's question, played again and again on other dice."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.engine.tape import Tape
from dungeonrules.interpreter.model.pack import Action


class Rollout:
    """Plays a fork that stands at the start of the action, with a tape that ends in the answer to try.

    `on_answer` is called each time that the answer is given. It must put other dice in the runtime.
    """

    def __init__(self, runtime: Runtime, tape: Tape, players: int, on_answer: Callable[[Runtime], None]) -> None:
        self.runtime, self._tape, self._on_answer = runtime, tape, on_answer
        self._dice_at_start, self._own_dice = runtime.chance, tape.own_dice
        self._dice: Any = runtime.chance.generator.getstate()
        runtime.records_visits = True  # they say which places have been shown
        tape.on_last_answer = self._answered
        self.action: Action | None = None
        self._rest = partial(turns.start_game, runtime, players)
        if runtime.world.seated:
            me, menu, offer = turns.choose_action(runtime)  # once, for all the plays
            self.action, self._rest = offer[0], partial(turns.finish_action, runtime, me, menu, offer)
        self._mark, self._position = len(runtime.world.trail), tape.position
        self.replays = tape.position < len(tape.answers)  # each play has to come to the answer again

    def _answered(self) -> None:
        self.runtime.narrator.narrating = self._tape.own_dice = False
        self._on_answer(self.runtime)

    def play(self) -> None:
        """Play to the end of the action, or to `NeedsAnswer`. The world stays so until the next play."""
        runtime, tape = self.runtime, self._tape
        runtime.world.rewind(self._mark)
        runtime.begin_action()
        runtime.narrator.secret_depth, tape.position = 0, self._position
        if self.replays:
            runtime.chance, runtime.narrator.events = self._dice_at_start, []
            runtime.chance.generator.setstate(self._dice)
            runtime.narrator.narrating = tape.own_dice = self._own_dice  # only a narrated game asks for dice
        self._rest()
