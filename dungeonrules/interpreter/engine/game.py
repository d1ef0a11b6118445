"""A game that is played one answer at a time."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.engine.compiler import compile_body, rules_under_way
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.forks import fork
from dungeonrules.interpreter.engine.narration.events import Event, Question, Result
from dungeonrules.interpreter.engine.rollout import Retrial
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.engine.tape import Tape, Unanswered, WrongAnswer, understand
from dungeonrules.interpreter.engine.view import View, view
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Meter
from dungeonrules.interpreter.state.world import World, Write
from dungeonrules.problems import PackError

__all__ = ["Game", "WrongAnswer"]


class Finished(NamedTuple):
    """What it takes to go back to the start of an action."""

    trail: list[Write]
    dice: Any
    steps: int = 0  # that it took, which is a measure of the memory that its trail holds


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def seed_for(seed: int | None) -> int:
    """A new one, unless one is given."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not _is_whole(seed):
        raise TypeError(f"`seed` is a whole number, such as 7, and not {type(seed).__name__}.")
    if abs(seed) >= 10**limits.SEED_DIGITS:
        raise ValueError(f"A seed may have at most {limits.SEED_DIGITS:,} digits.")
    return int(seed)


def seats(pack: Pack, players: int | None) -> int:
    """How many will play: the fewest that can, unless `players` says."""
    allowed = pack.game.players
    if players is not None and not _is_whole(players):
        raise TypeError(f"`players` is a whole number, such as {allowed[0]}, and not {type(players).__name__}.")
    if players is not None and players not in allowed:
        span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else str(allowed[0])
        asked = players if abs(players) < 1000 else "so many"
        raise ValueError(f"{pack.game.title} is for {span} player{'s' * (allowed[-1] > 1)}, not {asked}.")
    return players or allowed[0]


class Game:
    """Read `question`, call `answer`, and repeat until there is a `result`.

    An action runs until it meets a question that the tape cannot answer. With the answer, it is rewound and runs again
    on the longer tape, with the same dice; only the new events are passed on.
    """

    def __init__(
        self, rules: Pack, seed: int | None = None, players: int | None = None, own_dice: bool = False
    ) -> None:
        if not isinstance(rules, Pack):
            raise TypeError("`Game` takes a pack that has been loaded: write `Game(dungeonrules.load(NAME))`.")
        self.players, self.seed = seats(rules, players), seed_for(seed)
        tape = Tape(own_dice=own_dice)
        self._take_up(Run(rules, compile_body, World(), Chance.seeded(self.seed), tape, listening=True), tape)

    def _take_up(self, run: Run, tape: Tape) -> None:
        """Go on from the start of an action."""
        self.pack = run.pack
        self.question: Question | None = None
        self.result: Result | None = None
        self.events: list[Event] = []  # what the last answer brought about
        self._run, self._tape = run, tape
        self._dice = run.chance.generator.getstate()  # as it was when the current action began
        self._finished: list[Finished] = []
        self._play()

    def view(self) -> View:
        return view(self._run, self._viewer, actor=self.question.actor if self.question else "")

    @property
    def _viewer(self) -> Thing:
        """Whoever's turn it is; or, if they have just been put out, whoever is asked in their place."""
        world = self._run.world
        return world.seated[self.question.seat - 1] if self.question and world.is_out(world.player) else world.player

    def answer(self, answer: str | int) -> list[Event]:
        """Raises `WrongAnswer`, or `PackError` if a rule fails. After either, the game is as it was."""
        if self.question is None:
            raise WrongAnswer("The game is over.")
        before, finished, events = self._tape.answers, len(self._finished), self.events
        self._tape.answers = [*before, understand(self.question, answer)]
        try:
            self._play(told=self._run.narrator.events)
        except PackError:
            while len(self._finished) > finished:
                self._step_back()
            self._tape.answers = before
            self._play()
            self.events = events
            raise
        self._forget_old_actions()
        return self.events

    @contextmanager
    def _fork(self, answer: str | int, meter: Meter, at_answer: Callable[[Run], None]) -> Iterator[Retrial]:
        """For trying what an answer would bring about, up to the next question. The game is left as it is."""
        assert self.question
        tape = Tape([*self._tape.answers, understand(self.question, answer)], self._tape.own_dice)
        with fork(self._run, self._dice_so_far(), tape, back_to=0) as trial:
            trial.meter = meter
            yield Retrial(trial, tape, self.players, at_answer)

    def _play_again(self, tape: Tape) -> None:
        """The current action in silence, with the answers so far put on another tape. The game is left as it is."""
        tape.answers, tape.own_dice = list(self._tape.answers), self._tape.own_dice
        with fork(self._run, self._dice_so_far(), tape, back_to=0) as trial:
            trial.leaves_tracks = True
            self._act(trial)

    def _dice_so_far(self) -> Chance:
        chance = Chance.seeded(0)
        chance.generator.setstate(self._dice)
        return chance

    def _forget_old_actions(self) -> None:
        del self._finished[: -limits.UNDO]
        while sum(action.steps for action in self._finished) > limits.UNDO_STEPS:
            del self._finished[0]

    def _play(self, told: list[Event] | None = None) -> None:
        """Run the current action from its start, and on to the next open question or the end."""
        run, world = self._run, self._run.world
        world.rewind()
        run.chance.generator.setstate(self._dice)
        self._tell_only_what_follows(told)
        self.question, self.events, old = None, [], len(told or ())
        while not world.ending:
            run.narrator.events, self._tape.position = [], 0
            try:
                self._act(run)
            except Unanswered as unanswered:
                self.question, self._under_way = unanswered.ask(), rules_under_way(unanswered)
            self.events += run.narrator.events[old:]
            if self.question:
                break
            self._finished.append(Finished(world.trail, self._dice, run.meter.spent))
            world.trail, self._dice, self._tape.answers, old = [], run.chance.generator.getstate(), [], 0
        self.result = turns.result(run)

    def _act(self, run: Run) -> None:
        if run.world.seated:
            turns.act(run)
        else:
            turns.begin(run, self.players)

    def _tell_only_what_follows(self, told: list[Event] | None) -> None:
        """The action is run again in silence up to its newest answer, unless that would skip the player's own dice."""
        narrator = self._run.narrator

        def catch_up() -> None:
            narrator.events, narrator.listening = list(told or ()), True

        narrator.begin_action()
        narrator.listening = told is None or self._tape.own_dice
        self._tape.at_last_answer = None if told is None else catch_up

    def _step_back(self) -> None:
        self._run.world.rewind()
        self._run.world.trail, self._dice, _ = self._finished.pop()
