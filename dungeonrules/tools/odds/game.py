"""The new game in which the `odds` command works."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.distributions.expressions import Odds as OddsAt
from dungeonrules.interpreter.engine.distributions.moment import Locals, Pieces, work_out
from dungeonrules.interpreter.engine.distributions.spreads import Budget
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.problems import NOWHERE, Position
from dungeonrules.tools.odds.rolling import fresh_game, give_stats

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
    runtime = fresh_game(pack, SEED)
    return runtime, runtime.world.player.stats


class NewGame:
    def __init__(self, pack: Pack, stats: Mapping[str, Any], at: Position) -> None:
        self.pack = pack
        self.budget = Budget(at)
        self._stats = stats
        self._pieces: Pieces = {}

    @cached_property
    def _game(self) -> tuple[Runtime, _Sheet]:
        runtime, stats = _new_game(self.pack)
        runtime.world.player.stats = dict(stats)
        runtime.fuel.refill()
        give_stats(runtime, self._stats)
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
        value = work_out(runtime, self.me, self._pieces, expression, names, given)
        compiling = costs.ODDS_COMPILED_WORD * (5 + expression.size()) if len(self._pieces) > compiled else 0
        self.budget.pay(10 + 2 * runtime.fuel.spent + compiling)
        return value


class Odds(OddsAt):
    game: NewGame

    def __init__(
        self,
        pack: Pack,
        stats: Mapping[str, Any] | None = None,
        at: Position = NOWHERE,
        depth: int = limits.EXPLOSIONS,
    ) -> None:
        super().__init__(NewGame(pack, stats or {}, at), depth)
        self.pack = pack
