"""What an action would come to if every die fell in the middle: less than the stakes tell a player, but quicker."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NoReturn, TypeVar

from dungeonrules import costs
from dungeonrules.interpreter.engine.execution.forks import fork, try_action
from dungeonrules.interpreter.engine.execution.masking import SecretRead, mask_secrets
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Action, Menu
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import PackError
from dungeonrules.tools.odds.stakes.carrying import carrying
from dungeonrules.tools.odds.stakes.summary import End, end_for
from dungeonrules.tools.playtest.learning.cues import Fact

T = TypeVar("T")

_LOOK_AHEAD_FUEL = 5_000  # for one action
_NUMBERS = (int, Fraction)
_UNUSED_GENERATOR = Random(0)


class _Unpredictable(Exception):
    """A question, or a draw that has no middle."""


class _MedianChance(Chance):
    """Both the dice and whoever answers."""

    def __init__(self) -> None:
        super().__init__(_UNUSED_GENERATOR)
        self.random, self.has_rolled = self._half, False

    def _half(self) -> float:
        self.has_rolled = True
        return 0.5

    def below(self, count: int) -> int:
        return 0 if count == 1 else self.choice()

    def weighted(self, weights: Sequence[Number]) -> int:
        raise _Unpredictable

    def shuffled(self, items: Iterable[T]) -> list[T]:
        raise _Unpredictable

    def choice(self, *question: object) -> NoReturn:
        raise _Unpredictable

    action = number = face = choice


def add_look_ahead(mind: Runtime, me: Thing, menu: Menu, options: Iterable[tuple[Action, list[Fact]]]) -> None:
    """Adds to the cues of each action that has no `each`. There may be dozens of those, and their items say enough."""
    if not mind.pack.game.stakes or mind.fuel.left < 0:
        return
    look_alikes = carrying(mind.pack).in_secret_menus
    plain = [
        (action, facts) for action, facts in options if not (action.items or action.gives_up or action in look_alikes)
    ]
    if not plain:
        return
    world, player, dice = mind.world, mind.world.player, _MedianChance()
    with fork(mind, dice, dice) as trial:
        trial.fuel = Fuel(_LOOK_AHEAD_FUEL)
        mind.fuel.left -= mask_secrets(trial)
        mark, before = len(world.trail), _visible_numbers(player)
        for action, facts in plain:
            dice.has_rolled = False
            with suppress(_Unpredictable, SecretRead, PackError):
                try_action(trial, me, menu, (action, None), check_ends=True)
            if (end := end_for(trial, player)) is not End.GOES_ON:
                facts.append(("likely to be" if dice.has_rolled else "sure to be", end.name.lower()))
            for name, now in _visible_numbers(player).items():
                if change := now - before.get(name, now):
                    facts.append((f"{action.id} brings", name, change))
            world.rewind(mark)
            mind.fuel.left -= costs.TRY_ACTION + trial.fuel.refill()


def _visible_numbers(player: Thing) -> dict[str, Number]:
    """A secret one is veiled, unless the action has set it."""
    stats = player.kind.stats
    return {name: value for name, value in player.stats.items() if type(value) in _NUMBERS and not stats[name].secret}
