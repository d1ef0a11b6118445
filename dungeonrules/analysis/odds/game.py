"""The game in which odds are worked out. Whatever rolls no dice is left to the compiled rules themselves."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from dungeonrules.analysis.odds.spreads import Budget
from dungeonrules.analysis.rolling import fresh_game, give_stats
from dungeonrules.engine.run import Run
from dungeonrules.language.expressions import By, Local
from dungeonrules.language.pack import Pack
from dungeonrules.language.tree import Expression, Formula, Variable

SEED = 1
Locals = Mapping[Variable, Any]

_COMPILING = 200  # steps of arithmetic that it takes to compile one word


class _Sheet(dict[str, Any]):
    """A player's stats, which notes those that are read."""

    def __init__(self, stats: Mapping[str, Any]) -> None:
        super().__init__(stats)
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self.read.add(name)
        return super().__getitem__(name)


@lru_cache(maxsize=1)
def _new_game(pack: Pack) -> tuple[Run, dict[str, Any]]:
    """Kept, since building a map is slow and expressions change nothing."""
    run = fresh_game(pack, SEED)
    return run, run.world.player.stats


class NewGame:
    def __init__(self, pack: Pack, stats: Mapping[str, Any], budget: Budget) -> None:
        self.pack = pack
        self._stats = stats
        self._budget = budget
        self._formulas: dict[object, Formula] = {}

    @cached_property
    def _game(self) -> tuple[Run, _Sheet]:
        run, stats = _new_game(self.pack)
        run.world.player.stats = dict(stats)
        run.meter.refill()
        give_stats(run, self._stats)
        run.world.trail.clear()
        return run, _Sheet(run.world.player.stats)

    @property
    def run(self) -> Run:
        """Begun only when it is needed: plain dice have no use for it."""
        run, sheet = self._game
        run.world.player.stats = sheet
        run.meter.refill()
        return run

    @property
    def stats_read(self) -> dict[str, Any]:
        sheet = self._game[1]
        return {name: sheet[name] for name in self.pack.game.player.kind.stats if name in sheet.read}

    def value(self, expression: Expression, names: Locals, given: Mapping[Expression, Any]) -> Any:
        """Of an expression that rolls nothing, once the parts in `given` have come to those values."""
        key = expression, tuple(names), tuple(given)
        if key not in self._formulas:
            self._budget.pay(_COMPILING * (5 + expression.size()))
            self._formulas[key] = _with_parameters(expression, tuple(names), tuple(given))
        run = self.run
        value = self._formulas[key].run(run, run.world.player, *names.values(), *given.values())
        self._budget.pay(10 + 2 * run.meter.spent)
        return (tuple(value[0]), value[1]) if isinstance(expression, By) else value


def _with_parameters(expression: Expression, names: tuple[Variable, ...], given: tuple[Expression, ...]) -> Formula:
    standing_in = {part: Variable(part.source, given=True) for part in given}

    def stand_in(part: Expression) -> Expression:
        return Local(part.at, part.source, part.type, variable=standing_in[part]) if part in standing_in else part

    whole = replace(expression, parts=tuple(map(stand_in, expression.parts)), shown_as=None)
    return Formula("", expression.at, (*names, *standing_in.values())).define(whole)
