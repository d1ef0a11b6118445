"""A game that is played one answer at a time."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.engine.compiler import compile_body
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.forks import fork
from dungeonrules.interpreter.engine.narration.events import Event, GameResult, Question
from dungeonrules.interpreter.engine.runtime import NeedsAnswer, Runtime
from dungeonrules.interpreter.engine.tape import Tape, WrongAnswer, parse_answer
from dungeonrules.interpreter.engine.view import View, view
from dungeonrules.interpreter.model.pack import Action, Pack
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.interpreter.state.world import TrailEntry, World
from dungeonrules.problems import PackError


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
            self._finish = partial(turns.finish_action, runtime, me, menu)
            self.switch_to(tape.offers.index(offer))
        self._mark, self._position = len(runtime.world.trail), tape.position
        self.replays = tape.position < len(tape.answers)  # each play has to come to the answer again

    def switch_to(self, index: int) -> None:
        """Try another option of the action's menu, which is quicker than making another fork."""
        offer = self._tape.offers[index]
        self.action, self._rest = offer[0], partial(self._finish, offer)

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


class Checkpoint(NamedTuple):
    """What it takes to go back to the start of a finished action."""

    trail: list[TrailEntry]
    dice: Any
    fuel_spent: int = 0  # a measure of the memory that its trail holds


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def seed_or_random(seed: int | None) -> int:
    """Return the seed that was given, once checked, or else a new one."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not _is_whole(seed):
        raise TypeError(f"`seed` is a whole number, such as 7, and not {type(seed).__name__}.")
    if abs(seed) >= 10**limits.SEED_DIGITS:
        raise ValueError(f"A seed may have at most {limits.SEED_DIGITS:,} digits.")
    return int(seed)


def player_count(pack: Pack, players: int | None) -> int:
    """Return how many will play: the fewest that can, unless `players` says."""
    allowed = pack.game.players
    if players is not None and not _is_whole(players):
        raise TypeError(f"`players` is a whole number, such as {allowed[0]}, and not {type(players).__name__}.")
    if players is not None and players not in allowed:
        span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else str(allowed[0])
        noun = "players" if allowed[-1] > 1 else "player"
        asked = players if abs(players) < 1000 else "so many"
        raise ValueError(f"{pack.game.title} is for {span} {noun}, not {asked}.")
    return players or allowed[0]


class Game:
    """Read `question`, call `answer`, and repeat until there is a `result`.

    An action runs until it meets a question that the tape cannot answer. With the answer, it is rewound and runs again
    on the longer tape, with the same dice; only the new events are passed on.

    `docs/python.md` lists the members that programs may rely on. The others are for this project's own tools.
    """

    def __init__(
        self, rules: Pack, seed: int | None = None, players: int | None = None, own_dice: bool = False
    ) -> None:
        if not isinstance(rules, Pack):
            raise TypeError("`Game` takes a pack that has been loaded: write `Game(dungeonrules.load(NAME))`.")
        self.players, self.seed = player_count(rules, players), seed_or_random(seed)
        tape = Tape(own_dice=own_dice)
        self._resume(Runtime(rules, compile_body, World(), Chance.seeded(self.seed), tape, narrating=True), tape)

    def _resume(self, runtime: Runtime, tape: Tape) -> None:
        """Play on from the start of an action."""
        self.pack = runtime.pack
        self.question: Question | None = None
        self.result: GameResult | None = None
        self.events: list[Event] = []  # what the last answer brought about
        self.runtime, self._tape = runtime, tape
        self._dice = runtime.chance.generator.getstate()  # as it was when the current action began
        self._checkpoints: list[Checkpoint] = []
        self._play()

    def view(self) -> View:
        """Return what the current player may know."""
        return view(self.runtime, self.viewer, actor=self.question.actor if self.question else "")

    @property
    def viewer(self) -> Thing:
        """The player whose turn it is; or, if they have just been put out, the one who is asked in their place."""
        world = self.runtime.world
        return world.seated[self.question.seat - 1] if self.question and world.is_out(world.player) else world.player

    def answer(self, answer: str | int) -> list[Event]:
        """Play on to the next question, and return the new events.

        Raises `WrongAnswer`, or `PackError` if a rule fails. After either, the game is as it was.
        """
        if self.question is None:
            raise WrongAnswer("The game is over.")
        before, finished, events = self._tape.answers, len(self._checkpoints), self.events
        self._tape.answers = [*before, parse_answer(self.question, answer)]
        try:
            self._play(reported=self.runtime.narrator.events)
        except PackError:
            while len(self._checkpoints) > finished:
                self._step_back()
            self._tape.answers = before
            self._play()
            self.events = events
            raise
        self._forget_old_actions()
        return self.events

    @contextmanager
    def rollout(self, answer: str | int | None, fuel: Fuel, on_answer: Callable[[Runtime], None]) -> Iterator[Rollout]:
        """Fork the game to try what an answer would bring about, up to the next question. None is the last answer."""
        assert self.question
        tape = Tape(self._tape.answers, self._tape.own_dice)
        if answer is not None:
            tape.answers.append(parse_answer(self.question, answer))
        with fork(self.runtime, self._dice_at_start(), tape, back_to=0) as trial:
            trial.fuel = fuel
            yield Rollout(trial, tape, self.players, on_answer)

    def replay_action(self, tape: Tape) -> None:
        """Play the current action in a fork, with the answers so far put on another tape."""
        tape.answers, tape.own_dice = list(self._tape.answers), self._tape.own_dice
        with fork(self.runtime, self._dice_at_start(), tape, back_to=0) as trial:
            trial.records_visits = True
            self._act(trial)

    def _dice_at_start(self) -> Chance:
        """Return a copy of the dice as they were when the current action began."""
        chance = Chance.seeded(0)
        chance.generator.setstate(self._dice)
        return chance

    def _forget_old_actions(self) -> None:
        del self._checkpoints[: -limits.UNDO]
        while sum(action.fuel_spent for action in self._checkpoints) > limits.UNDO_FUEL:
            del self._checkpoints[0]

    def _play(self, reported: list[Event] | None = None) -> None:
        """Run the current action from its start, and on to the next open question or the end.

        `reported` are the action's events that the caller has had already.
        """
        runtime, world = self.runtime, self.runtime.world
        world.rewind()
        runtime.chance.generator.setstate(self._dice)
        self._narrate_only_news(reported)
        self.question, self.events, reported_count = None, [], len(reported or ())
        while not world.ending:
            runtime.narrator.events, self._tape.position = [], 0
            try:
                self._act(runtime)
            except NeedsAnswer as unanswered:
                self.question = unanswered.ask()
            self.events += runtime.narrator.events[reported_count:]
            if self.question:
                break
            self._checkpoints.append(Checkpoint(world.trail, self._dice, runtime.fuel.spent))
            world.trail, self._dice, self._tape.answers, reported_count = [], runtime.chance.generator.getstate(), [], 0
        self.result = turns.game_result(runtime)

    def _act(self, runtime: Runtime) -> None:
        if runtime.world.seated:
            turns.play_action(runtime)
        else:
            turns.start_game(runtime, self.players)

    def _narrate_only_news(self, reported: list[Event] | None) -> None:
        """Keep the action silent up to its newest answer, unless that would skip own dice or an `ask` still needed."""
        narrator = self.runtime.narrator

        def catch_up() -> None:
            narrator.events, narrator.narrating = list(reported or ()), True

        narrator.begin_action()
        needs_prompt = bool(self.question and (self.question.picks or self.question.kind == "text"))
        narrator.narrating = reported is None or self._tape.own_dice or needs_prompt
        self._tape.on_last_answer = None if reported is None else catch_up

    def _step_back(self) -> None:
        """Make the last finished action the current one again."""
        self.runtime.world.rewind()
        self.runtime.world.trail, self._dice, _ = self._checkpoints.pop()
