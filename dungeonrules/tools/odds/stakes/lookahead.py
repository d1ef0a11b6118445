"""Looking ahead from a question, a little at a time. The game and its dice are as they were after every step."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.execution.masking import SecretRead, mask_secrets
from dungeonrules.interpreter.engine.game import Game, Rollout
from dungeonrules.interpreter.engine.runtime import NeedsAnswer, Runtime
from dungeonrules.interpreter.language.verbs.questions import Ask
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Block
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import PackError, Position
from dungeonrules.tools.odds.stakes.carrying import carrying
from dungeonrules.tools.odds.stakes.sampler import Sampler, ScriptedChance
from dungeonrules.tools.odds.stakes.summary import End, RolloutResult, Stakes, end_for, summarise
from dungeonrules.tools.odds.stakes.watching import Change, ChangeTracker

MARGIN = 0.03
_ROUGH = 0.1  # the margin of the first figures, which take a tenth of the plays
_EXACT_FUEL = 300_000  # steps in which to play out every way of an option, though a sample would do
_WIDEST = 0.2  # a margin past this says nothing
_SLICE = 20_000  # steps, after which the caller has its turn


class _Option:
    def __init__(self, game: Game, id: str) -> None:
        self.game, self.id = game, id
        self.sampler = Sampler[RolloutResult](MARGIN)
        self.is_blind = False  # it cannot be played as far as its answer
        self._tracker: ChangeTracker | None = None
        self._spent = 0  # steps, in this slice
        self._before_answer = self._after_answers = 0  # of this play; and of all, which no secret has a say in

    @property
    def is_done(self) -> bool:
        return self.is_blind or self.sampler.is_done

    def is_within(self, margin: float) -> bool:
        return self.is_done or self.sampler.margin <= margin

    def work(self, margin: float = 0) -> int:
        """Gives the steps that it took."""
        self._spent = costs.ROLLOUT
        fuel = Fuel(limits.LOOK)
        try:
            with self.game.rollout(self.id, fuel, self._on_answer) as rollout:
                if rollout.action in carrying(self.game.pack).in_secret_menus:
                    raise SecretRead
                self._spent += fuel.spent
                while not self.is_within(margin) and (self._spent < _SLICE or not self.sampler.plays):
                    self.sampler.more(lambda: self._play(rollout))
        except (PackError, SecretRead):
            self.is_blind = True
        return self._spent

    def stakes(self) -> Stakes:
        if self.is_blind or self.sampler.margin > _WIDEST:
            return Stakes()
        runtime = self.game.runtime.for_display
        runtime.fuel.refill()
        return summarise(runtime, ChangeTracker(runtime, self.game.viewer), self.sampler.chances(), self.sampler.margin)

    def _on_answer(self, runtime: Runtime) -> None:
        if runtime.narrator.secret_depth:
            raise SecretRead
        self._tracker = ChangeTracker(runtime, runtime.world.seated[self.game.viewer.seat - 1])
        self._spent += mask_secrets(runtime) + 10 * self._tracker.cost
        self._tracker.since = len(runtime.world.trail)
        runtime.chance = self.sampler.chance
        self._before_answer = runtime.fuel.spent

    def _play(self, rollout: Rollout) -> RolloutResult:
        if rollout.replays:
            self._tracker = None
        else:
            self._before_answer = 0
        end, topic = None, ""
        try:
            rollout.play()
        except NeedsAnswer as question:
            end, topic = End.ASKS, in_brief(self.game.pack, question)
        except (PackError, SecretRead):  # a mistake, or too much work, is no more to be foreseen than a secret
            if self._tracker is None:
                raise
            end = End.UNKNOWN
        tracker = self._tracker
        assert tracker
        spent = rollout.runtime.fuel.spent
        way = way_of(rollout.runtime, tracker, end, topic)
        spent += cost_of(way, tracker, self.sampler.chance)
        self._spent += spent
        self._after_answers += spent - self._before_answer + costs.ROLLOUT_REPLAY * rollout.replays
        self.sampler.max_paths = _EXACT_FUEL * self.sampler.plays // self._after_answers
        return way


def cost_of(way: RolloutResult, tracker: ChangeTracker, chance: ScriptedChance) -> int:
    """In steps, of one play, besides its rules."""
    return costs.ROLLOUT + tracker.cost + costs.ROLLOUT_DRAW * len(chance.taken) + costs.ROLLOUT_CHANGE * len(way.facts)


def way_of(runtime: Runtime, tracker: ChangeTracker, end: End | None, topic: str = "") -> RolloutResult:
    """`end` is given if the action was cut short."""
    ended = end_for(runtime, tracker.things[0])
    facts: list[Change] = []
    runtime.fuel.refill()
    try:
        facts.extend(tracker.facts())
    except (PackError, SecretRead):
        end = End.UNKNOWN
    return RolloutResult(end if end and ended is End.GOES_ON else ended, tuple(facts), tracker.place(), topic)


class Lookahead:
    """Call `step` until it gives false, and then read `stakes`. It is good only until the next answer.

    Before that, `stakes` may come to hold rough figures.
    """

    def __init__(self, game: Game) -> None:
        self.stakes: dict[str, Stakes] = {}  # by the option's id; none, if the pack forbids them
        self._game = game
        self._patience = _EXACT_FUEL  # steps for all calls of `is_certain_loss`, since a key waits for those
        self._steps = self._work() if game.pack.game.stakes and game.question else iter(())

    def step(self) -> bool:
        return next(self._steps, False)

    def finish(self) -> dict[str, Stakes]:
        while self.step():
            pass
        return self.stakes

    def is_certain_loss(self, id: str) -> bool:
        """Of one option, without waiting for the rest. It stops at the first slice that finds a way to go on."""
        if not self._game.pack.game.stakes or self._knows_more():
            return False
        option = _Option(self._game, id)
        while not option.is_done and self._patience > 0:
            self._patience -= option.work()
            if any(way.end is not End.LOSS for way in option.sampler.chances()):
                return False
        return option.sampler.plays > 0 and option.stakes().is_certain_loss

    def _work(self) -> Iterator[bool]:
        game = self._game
        assert game.question
        options = [_Option(game, option.id) for option in game.question.options if not option.same_as]
        left = 0 if self._knows_more() else limits.STAKES
        for margin in (_ROUGH, 0):
            while left > 0 and (waiting := [option for option in options if not option.is_within(margin)]):
                for option in waiting:
                    if left > 0:
                        left -= option.work(margin) + len(options)
                        yield True
            stakes = {}
            for option in options:
                stakes[option.id] = option.stakes()
                yield True
            self.stakes = {option.id: stakes[option.same_as or option.id] for option in game.question.options}
            if left <= 0 or all(option.is_done for option in options):
                return
            yield True

    def _knows_more(self) -> bool:
        """Whether what happens next is already steered by a secret, in a way that a veil cannot undo."""
        return any(map(carrying(self._game.pack).has_a_secret, self._game.running_rules))


_LEAD_IN = re.compile(r"([^.!?,]{1,30})[.!] .*\?$")


def in_brief(pack: Pack, question: NeedsAnswer) -> str:
    topic = question.topic and f"a choice of {question.topic.replace('_', ' ')}"
    return _lead_ins(pack).get(question.at, topic)


@lru_cache(maxsize=1)
def _lead_ins(pack: Pack) -> dict[Position | None, str]:
    """What an `ask` first says has happened, as in "You slip past. Which way?", by where its question is."""
    from dungeonrules.interpreter.checks.sites import sites  # with the loader, which plain dice do not wait for

    blocks = (site.part for site in sites(pack) if isinstance(site.part, Block))
    pairs = (pair for block in blocks for pair in pairwise(block.steps))
    asked = {step.at: ask.values[0].constant for ask, step in pairs if isinstance(ask, Ask)}
    return {at: found[1] for at, text in asked.items() if isinstance(text, str) and (found := _LEAD_IN.match(text))}
