"""The new game in which the `odds` command works."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.distributions.expressions import FormulaCache, Locals, evaluate_compiled
from dungeonrules.interpreter.engine.distributions.expressions import Odds as OddsAt
from dungeonrules.interpreter.engine.distributions.spreads import Budget, Spread, combine
from dungeonrules.interpreter.engine.execution.values import format_value
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.expressions import ORDERINGS, Operation, Roll
from dungeonrules.interpreter.model.pack import Pack, Table
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression, Formula
from dungeonrules.problems import NOWHERE, Position
from dungeonrules.tools.odds.rolling import new_game, set_stats
from dungeonrules.tools.odds.tables import ByModifier, by_modifier, results

SEED = 1


class _Sheet(dict[str, Any]):
    """A player's stats, which notes those that are read."""

    def __init__(self, stats: Mapping[str, Any]) -> None:
        super().__init__(stats)
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self.read.add(name)
        return super().__getitem__(name)


@lru_cache(maxsize=1)
def _new_game(pack: Pack) -> tuple[Runtime, dict[str, Any]]:
    """Kept, since building a map is slow and expressions change nothing."""
    runtime = new_game(pack, SEED)
    return runtime, runtime.world.player.stats


class NewGameContext:
    def __init__(self, pack: Pack, stats: Mapping[str, Any], at: Position) -> None:
        self.pack = pack
        self.budget = Budget(at)
        self._stats = stats
        self._pieces: FormulaCache = {}

    @cached_property
    def _game(self) -> tuple[Runtime, _Sheet]:
        runtime, stats = _new_game(self.pack)
        runtime.world.player.stats = dict(stats)
        runtime.fuel.refill()
        set_stats(runtime, self._stats)
        runtime.world.trail.clear()
        return runtime, _Sheet(runtime.world.player.stats)

    @property
    def runtime(self) -> Runtime:
        """Begun only when it is needed: plain dice have no use for it."""
        runtime, sheet = self._game
        runtime.world.player.stats = sheet
        runtime.fuel.refill()
        return runtime

    @property
    def me(self) -> Thing:
        return self._game[0].world.player

    @property
    def stats_read(self) -> dict[str, Any]:
        sheet = self._game[1]
        return {name: sheet[name] for name in self.pack.game.player.kind.stats if name in sheet.read}

    def value(self, expression: Expression, names: Locals, given: Mapping[Expression, Any]) -> Any:
        runtime, compiled = self.runtime, len(self._pieces)
        value = evaluate_compiled(runtime, self.me, self._pieces, expression, names, given)
        compiling = costs.ODDS_COMPILED_WORD * (5 + expression.size()) if len(self._pieces) > compiled else 0
        self.budget.spend(10 + 2 * runtime.fuel.spent + compiling)
        return value


class Odds(OddsAt):
    context: NewGameContext

    def __init__(
        self,
        pack: Pack,
        stats: Mapping[str, Any] | None = None,
        at: Position = NOWHERE,
        depth: int = limits.EXPLOSIONS,
    ) -> None:
        super().__init__(NewGameContext(pack, stats or {}, at), depth)
        self.pack = pack


@dataclass(frozen=True)
class ExactOdds:
    chances: dict[Any, Fraction]  # of numbers, in order; or of flags; or of text
    mean: Fraction | None
    stats: dict[str, Any]  # those that it depends on, as they were taken to be
    depth: int | None  # how often a die may explode, if any does
    by_modifier: ByModifier | None
    notes: list[str]  # on other ways to read its dice


def exact_odds(
    what: Table | Formula, pack: Pack, stats: Mapping[str, Any], depth: int = limits.EXPLOSIONS
) -> ExactOdds:
    at = what.at
    odds = Odds(pack, stats, at, depth)
    spread = results(odds, what) if isinstance(what, Table) else odds.of_formula(what)
    read = odds.context.stats_read

    def plainly(value: Any) -> Any:
        return value if isinstance(value, int | Fraction) else format_value(odds.context.runtime, value, at)

    kinds, mean = set(map(type, spread.weights)), None
    if kinds <= {int, Fraction}:
        mean = _mean(odds, spread)
    elif kinds != {bool}:
        spread = combine(odds.budget, lambda value: format_value(odds.context.runtime, value, at), [spread], 10)
    modifiers = by_modifier(Odds(pack, stats, at, depth), what) if isinstance(what, Table) else None
    taken = {name: plainly(value) for name, value in read.items()}
    rolled = what.roll if isinstance(what, Table) else what
    notes = other_readings(rolled.tree) if rolled else []
    return ExactOdds(odds.chances(spread), mean, taken, depth if odds.exploded else None, modifiers, notes)


def _mean(odds: Odds, spread: Spread) -> Fraction:
    """Results such as those of `1 / 1d10000` have a mean with a vast denominator."""
    common = 1
    for denominator in {value.denominator for value in spread.weights}:
        common = math.lcm(common, denominator)
        odds.budget.spend(1, common.bit_length() + spread.total.bit_length())
    total = sum(value.numerator * (common // value.denominator) * weight for value, weight in spread.weights.items())
    return Fraction(total, common * spread.total)


def other_readings(expression: Expression) -> list[str]:
    notes: list[str] = []
    for part in expression.walk():
        if isinstance(part, Roll):
            notes += _of_dice(part)
        elif isinstance(part, Operation) and part.operator in ORDERINGS:
            notes += _of_a_pool(part)
    return list(dict.fromkeys(notes))


def _of_dice(roll: Roll) -> Iterator[str]:
    dice, digits = roll.dice, str(roll.dice.sides)
    if digits in ("33", "44", "88", "333", "444", "888"):
        places = [f"{10**power} * 1d{digits[0]}" for power in reversed(range(1, len(digits)))]
        by_digits = " + ".join([*places, f"1d{digits[0]}"])
        yield f"`d{digits}` is one die, from 1 to {digits}. For a d{digits[0]} for each digit, write `{by_digits}`."
    if dice.explodes and dice.dropped:
        yield (
            f"In `{dice.text}`, a die's extra rolls are added to it before any die is dropped, as with Roll20's `!!`. "
            "Roll20's `!` makes each extra roll a die of its own."
        )


def _of_a_pool(comparison: Operation) -> Iterator[str]:
    """With no spaces, `6d10>=8` is how other programs count successes."""
    pool, target = comparison.parts
    sign = comparison.operator.value
    if isinstance(pool, Roll) and _is_summed(pool) and f"{pool.source}{sign}{target.source}" in comparison.source:
        counting = f"{pool.source}cs{sign}{target.source}"
        if not (pool.dice.is_plain and not pool.dice.dropped and target.source.isdecimal()):
            counting = f"count(faces({pool.source}) where it {sign} {target.source})"
        yield f"`{comparison.source}` compares the sum of the dice. To count the dice that succeed, write `{counting}`."


def _is_summed(pool: Roll) -> bool:
    return pool.dice.count > 1 and not pool.dice.success
