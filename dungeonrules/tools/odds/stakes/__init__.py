"""What each option of a question risks, worked out by playing it on every fall of the dice.

The work is done a slice at a time. After each slice, the game and its dice are as before.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

from dungeonrules import costs, limits
from dungeonrules.interpreter.checks.sites import sites
from dungeonrules.interpreter.engine.execution.forks import SecretRead, mask_secrets
from dungeonrules.interpreter.engine.game import Game, Rollout
from dungeonrules.interpreter.engine.runtime import NeedsAnswer, Runtime
from dungeonrules.interpreter.language.verbs.questions import Ask
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Block
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import PackError, Position
from dungeonrules.tools.odds.stakes.changes import ChangeTracker, Key, Owner
from dungeonrules.tools.odds.stakes.deferring import DeferringChance
from dungeonrules.tools.odds.stakes.sampler import Sampler
from dungeonrules.tools.odds.stakes.summary import (
    NO_QUESTION,
    End,
    NextQuestion,
    RolloutResult,
    Stakes,
    rollout_result,
    summarise,
)

MARGIN = 0.03
_MAX_MARGIN = 0.2  # figures with a wider one say nothing
_LOSS_CHECK_FUEL = 300_000  # for all calls of `is_certain_loss`, since a key waits for those
_EXACT_FUEL = 1_000_000  # if every path of an option can be played with this, it is, although a sample would do
_FIRST_SHARES = 4
_SLICE_FUEL = 20_000  # after this, the caller has its turn
_LEAD_IN = re.compile(r"([^.!?,]{1,30})[.!] .*\?$")


class Lookahead:
    """The stakes of a game's open question. They hold only until the next answer.

    Call `step` until it returns false, and then read `stakes`. It is empty until then.
    """

    def __init__(self, game: Game) -> None:
        self.stakes: dict[str, Stakes] = {}  # by the option's id; empty if the pack forbids them
        self._game = game
        self._loss_check_fuel = _LOSS_CHECK_FUEL
        has_stakes = game.pack.game.stakes and game.question and game.question.options
        self._slices = self._work() if has_stakes else iter(())

    def step(self) -> bool:
        """Do one slice of the work, and return whether there is more."""
        return next(self._slices, False)

    def finish(self) -> dict[str, Stakes]:
        while self.step():
            pass
        return self.stakes

    def is_certain_loss(self, id: str) -> bool:
        """Check one option without waiting for the rest, and stop at the first slice that finds a way to go on."""
        if not self._game.pack.game.stakes:
            return False
        forks = _Forks(self._game)
        option = _OptionLookahead(forks, id, _LOSS_CHECK_FUEL)
        while not option.is_done and self._loss_check_fuel > 0:
            with forks:
                option.play()
            self._loss_check_fuel -= forks.fuel_used
            if any(result.end is not End.LOSS for result in option.sampler.chances()):
                return False
        return option.stakes().is_certain_loss

    def _work(self) -> Iterator[bool]:
        """Play each option in turn, with a share of the fuel. It is generous at first, since most need little."""
        question, forks = self._game.question, _Forks(self._game)
        assert question
        waiting = [option.id for option in reversed(question.options) if not option.same_as]
        options: list[_OptionLookahead] = []
        fuel_left = limits.STAKES_FUEL
        all_fuel_left = 2 * fuel_left  # this counts coming to the answer too, which may depend on a secret
        while all_fuel_left > 0 and (waiting or not options[-1].is_done):
            with forks:
                while forks.fuel_used < _SLICE_FUEL and (waiting or not options[-1].is_done):
                    if not options or options[-1].is_done:
                        fuel_left -= options[-1].fuel_after_answers if options else 0
                        most = _FIRST_SHARES if fuel_left > limits.STAKES_FUEL // 2 else len(waiting)
                        share = fuel_left // min(len(waiting), most)
                        options.append(_OptionLookahead(forks, waiting.pop(), share))
                    options[-1].play()
            all_fuel_left -= forks.fuel_used
            yield True
        stakes = {}
        for option in options:
            stakes[option.id] = option.stakes()
            yield True
        self.stakes = {option.id: stakes.get(option.same_as or option.id, Stakes()) for option in question.options}


class _Forks(ExitStack):
    """The forks in which a question's options are played. Each `with` is a slice, after which the game is as before."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        assert game.question
        self.game, self.chance = game, DeferringChance()
        self._is_menu = game.question.kind == "menu"
        self._indexes = {option.id: index for index, option in enumerate(game.question.options)}

    def __enter__(self) -> Self:
        self.fuel_used = 0  # in this slice
        self.tracker: ChangeTracker | None = None  # once a play has come to the answer
        self._rollout: Rollout | None = None
        return self

    def rollout(self, id: str) -> Rollout:
        """Return a fork for an option. Those of a menu share one, so that the secrets are masked only once."""
        if self._rollout and self._is_menu:
            self._rollout.switch_to(self._indexes[id])
        else:
            self.close()
            self._rollout = None
            self.fuel_used += costs.ROLLOUT
            self._rollout = self.enter_context(self.game.rollout(id, Fuel(), self._on_answer))
        if self._rollout.action and self._rollout.action.is_secret:
            raise SecretRead
        return self._rollout

    def _on_answer(self, runtime: Runtime) -> None:
        """Note what the player sees, mask the secrets, and hand the dice over to the sampler, with fresh fuel."""
        self.fuel_used += runtime.fuel.spent + max(runtime.fuel.map_overrun, 0)
        if runtime.narrator.is_in_secret_step:
            raise SecretRead
        self.tracker = ChangeTracker(runtime, runtime.world.seated[self.game.viewer.seat - 1])
        self.fuel_used += mask_secrets(runtime) + 10 * self.tracker.cost
        self.tracker.trail_start = len(runtime.world.trail)
        runtime.chance, runtime.fuel = self.chance, Fuel(limits.ROLLOUT_FUEL)

    @cached_property
    def owners(self) -> dict[Key, Owner]:
        return ChangeTracker(self.game.runtime.for_display, self.game.viewer).owners()


class _OptionLookahead:
    """The rollouts of one option."""

    def __init__(self, forks: _Forks, id: str, fuel: int) -> None:
        self.id = id
        self.sampler = Sampler[RolloutResult](forks.chance, MARGIN)
        self.fuel_after_answers = 0  # in all plays; this decides how many there are, so no secret may affect it
        self._forks, self._fuel_allowed = forks, fuel
        self._is_unknown = False  # the action cannot be played as far as the answer
        self._plays = 0  # even those from before the sampler started again

    @property
    def is_done(self) -> bool:
        return self._is_unknown or self.sampler.is_done or self.fuel_after_answers >= self._fuel_allowed

    def play(self) -> None:
        """Play until the figures are done or the slice is over."""
        try:
            rollout = self._forks.rollout(self.id)
            while not self.is_done and (self._forks.fuel_used < _SLICE_FUEL or not self.sampler.plays):
                self.sampler.sample(lambda: self._play_once(rollout))
        except (PackError, SecretRead):
            self._is_unknown = True

    def stakes(self) -> Stakes:
        if self._is_unknown:
            return Stakes()
        if self.sampler.margin > _MAX_MARGIN:  # only a defeat that has been seen is worth telling
            played = self.sampler.chances(only_played=True)
            loss = sum((chance for result, chance in played.items() if result.end is End.LOSS), Fraction(0))
            return Stakes(ends={End.LOSS: loss, End.UNKNOWN: 1 - loss}) if loss else Stakes()
        runtime = self._forks.game.runtime.for_display
        runtime.fuel.refill()
        return summarise(runtime, self._forks.owners, self.sampler.chances(), self.sampler.margin)

    def _play_once(self, rollout: Rollout) -> RolloutResult:
        forks = self._forks
        self._plays += 1
        if rollout.replays:
            forks.tracker, rollout.runtime.fuel = None, Fuel()
            self.fuel_after_answers += costs.ROLLOUT_REPLAY
        cut_short, is_mistake = None, False
        question = NO_QUESTION
        try:
            rollout.play()
        except NeedsAnswer as asked:
            cut_short = End.ASKS
            lead_in = _lead_ins(forks.game.pack).get(asked.at)
            question = NextQuestion(lead_in) if lead_in else NextQuestion(topic=asked.topic)
        except (PackError, SecretRead) as error:  # a mistake, or too much work, is no more to be foreseen than a secret
            if forks.tracker is None:
                raise
            cut_short = End.UNKNOWN
            is_mistake = isinstance(error, PackError) and rollout.runtime.fuel.spent < limits.ROLLOUT_FUEL
        assert forks.tracker
        spent = rollout.runtime.fuel.spent
        result = rollout_result(rollout.runtime, forks.tracker, cut_short, question)
        if is_mistake:  # play undoes an action that fails, so none of its changes would last
            result = RolloutResult(End.UNKNOWN, (), None, NO_QUESTION)
        spent += rollout.runtime.fuel.spent + recording_cost(result, forks.tracker, forks.chance)
        forks.fuel_used += spent
        self.fuel_after_answers += spent
        self.sampler.max_paths = _EXACT_FUEL * self._plays // self.fuel_after_answers
        return result


def recording_cost(result: RolloutResult, tracker: ChangeTracker, chance: DeferringChance) -> int:
    """Return the fuel that one play costs besides its rules."""
    draws = costs.ROLLOUT_DRAW * len(chance.path)
    return costs.ROLLOUT + tracker.cost + draws + chance.work + costs.ROLLOUT_CHANGE * len(result.changes)


@lru_cache(maxsize=1)
def _lead_ins(pack: Pack) -> dict[Position | None, str]:
    """Return what each `ask` says before its question, as in "You slip past. Which way?", by the asking step."""
    blocks = (site.part for site in sites(pack) if isinstance(site.part, Block))
    pairs = (pair for block in blocks for pair in pairwise(block.steps))
    prompts = {step.at: ask.values[0].constant for ask, step in pairs if isinstance(ask, Ask)}
    return {at: found[1] for at, text in prompts.items() if isinstance(text, str) and (found := _LEAD_IN.match(text))}
