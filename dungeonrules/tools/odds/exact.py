"""The exact odds of an expression or a table in a new game, and all that the `odds` command says about them."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.distributions.distribution import Budget, Distribution, combine
from dungeonrules.interpreter.engine.distributions.expressions import (
    FormulaCache,
    Locals,
    Odds,
    PartValues,
    evaluate_compiled,
)
from dungeonrules.interpreter.engine.execution.values import format_value
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.expressions import ORDERINGS, Operation, Roll
from dungeonrules.interpreter.model.pack import Pack, Table
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression, Formula
from dungeonrules.problems import NOWHERE, Position
from dungeonrules.tools.odds.rolling import SEED, new_game, number_or_text, set_stats
from dungeonrules.tools.odds.tables import ByModifier, odds_by_modifier, table_results


class _RecordedStats(dict[str, Any]):
    """A player's stats, with a record of those that have been read."""

    def __init__(self, stats: Mapping[str, Any]) -> None:
        super().__init__(stats)
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self.read.add(name)
        return super().__getitem__(name)


@lru_cache(maxsize=1)
def _shared_game(pack: Pack) -> tuple[Runtime, dict[str, Any]]:
    """Return a new game and its player's starting stats. Building a map is slow, and expressions change nothing."""
    runtime = new_game(pack, SEED)
    return runtime, runtime.world.player.stats


class NewGameContext:
    """The `EvalContext` of a new game, in which the first player has the given stats.

    The game starts only when it is needed, since plain dice have no use for it.
    """

    def __init__(self, pack: Pack, stats: Mapping[str, Any], at: Position = NOWHERE) -> None:
        self.budget = Budget(at)
        self._pack = pack
        self._given_stats = stats
        self._formulas: FormulaCache = {}

    @cached_property
    def _game(self) -> tuple[Runtime, _RecordedStats]:
        runtime, stats = _shared_game(self._pack)
        runtime.world.player.stats = dict(stats)
        runtime.fuel.refill()
        set_stats(runtime, self._given_stats)
        return runtime, _RecordedStats(runtime.world.player.stats)

    @property
    def runtime(self) -> Runtime:
        """The shared game, with this context's stats put back and with full fuel."""
        runtime, stats = self._game
        runtime.world.player.stats = stats
        runtime.fuel.refill()
        return runtime

    @property
    def me(self) -> Thing:
        return self._game[0].world.player

    def stats_read(self) -> dict[str, Any]:
        """Return the player's stats that have been read so far, in the pack's order."""
        _, stats = self._game
        return {name: stats[name] for name in self.me.kind.stats if name in stats.read}

    def evaluate(self, expression: Expression, names: Locals, rolled: PartValues) -> Any:
        runtime = self.runtime
        compiled_before = len(self._formulas)
        value = evaluate_compiled(runtime, self.me, self._formulas, expression, names, rolled)
        self.budget.spend(10 + 2 * runtime.fuel.spent)
        if len(self._formulas) > compiled_before:
            self.budget.spend(costs.ODDS_COMPILED_WORD * (5 + expression.size()))
        return value


class ExactOdds(NamedTuple):
    chances: dict[Any, Fraction]  # of numbers, in order; or of flags; or of text
    mean: Fraction | None
    stats: dict[str, Any]  # the stats that the odds depend on, with the values that were used
    depth: int | None  # how often a die may explode, if any does
    by_modifier: ByModifier | None
    notes: list[str]  # on other ways to read the dice


def exact_odds(
    what: Table | Formula, pack: Pack, stats: Mapping[str, Any], depth: int = limits.EXPLOSIONS
) -> ExactOdds:
    """Work out the odds of a table or an expression. Raise `PackError` if it is too large, or has no exact answer."""
    context = NewGameContext(pack, stats, what.at)
    odds = Odds(context, depth)
    distribution = table_results(odds, what) if isinstance(what, Table) else odds.of_formula(what)
    stats_used = {name: number_or_text(context.runtime, value, what.at) for name, value in context.stats_read().items()}
    types = set(map(type, distribution.weights))
    mean = by_modifier = None
    if types <= {int, Fraction}:
        mean = _mean(odds.budget, distribution)
    elif types != {bool}:
        distribution = combine(
            odds.budget, lambda value: format_value(context.runtime, value, what.at), [distribution], 10
        )
    if isinstance(what, Table):
        by_modifier = odds_by_modifier(Odds(NewGameContext(pack, stats, what.at), depth), what)
    roll = what.roll if isinstance(what, Table) else what
    notes = list(dict.fromkeys(_notation_notes(roll.tree))) if roll else []
    depth_used = depth if odds.has_exploding_dice else None
    return ExactOdds(odds.chances(distribution), mean, stats_used, depth_used, by_modifier, notes)


def _mean(budget: Budget, distribution: Distribution) -> Fraction:
    """Return the mean, within the budget: that of `1 / 1d10000` has a vast denominator."""
    weights, total = distribution
    common = 1
    for denominator in {value.denominator for value in weights}:
        common = math.lcm(common, denominator)
        budget.spend(1, common.bit_length() + total.bit_length())
    numerator = sum(value.numerator * (common // value.denominator) * weight for value, weight in weights.items())
    return Fraction(numerator, common * total)


def _notation_notes(expression: Expression) -> Iterator[str]:
    """Point out the dice that other books and programs read in another way."""
    for part in expression.walk():
        if isinstance(part, Roll):
            yield from _dice_notes(part)
        elif isinstance(part, Operation) and part.operator in ORDERINGS:
            yield from _comparison_notes(part)


def _dice_notes(roll: Roll) -> Iterator[str]:
    dice = roll.dice
    digits = str(dice.sides)
    if digits in ("33", "44", "88", "333", "444", "888"):
        places = [f"{10**power} * 1d{digits[0]}" for power in reversed(range(1, len(digits)))]
        by_digits = " + ".join([*places, f"1d{digits[0]}"])
        yield f"`d{digits}` is one die, from 1 to {digits}. For a d{digits[0]} for each digit, write `{by_digits}`."
    if dice.explodes and dice.dropped:
        yield (
            f"In `{dice.text}`, a die's extra rolls are added to it before any die is dropped, as with Roll20's `!!`. "
            "Roll20's `!` makes each extra roll a die of its own."
        )


def _comparison_notes(comparison: Operation) -> Iterator[str]:
    """Point out `6d10>=8` with no spaces, which is how other programs count successes."""
    pool, target = comparison.parts
    sign = comparison.operator.value
    is_unspaced = f"{pool.source}{sign}{target.source}" in comparison.source
    if is_unspaced and isinstance(pool, Roll) and pool.dice.count > 1 and not pool.dice.success:
        if pool.dice.is_plain and not pool.dice.dropped and target.source.isdecimal():
            counting = f"{pool.source}cs{sign}{target.source}"
        else:
            counting = f"count(faces({pool.source}) where it {sign} {target.source})"
        yield f"`{comparison.source}` compares the sum of the dice. To count the dice that succeed, write `{counting}`."
