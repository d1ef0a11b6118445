"""The game in which odds are worked out. Whatever rolls no dice is left to the interpreter itself."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from dungeonrules import limits
from dungeonrules.analysis.odds.spreads import Budget
from dungeonrules.analysis.rolling import fresh_game
from dungeonrules.engine.run import Run
from dungeonrules.language.code import Code, Frame
from dungeonrules.language.names import Names
from dungeonrules.language.pack import Pack
from dungeonrules.language.runtime import work_out
from dungeonrules.language.scope import Scope
from dungeonrules.language.syntax import Tree
from dungeonrules.language.types import ANY, RANKED, Type
from dungeonrules.problems import PackError

SEED = 1


class Rolls(Exception):
    """What was being worked out reached for a die."""


def _no_dice() -> float:
    raise Rolls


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
    run.random = _no_dice
    return run, run.player.stats


class Scene:
    def __init__(self, pack: Pack, stats: Mapping[str, Any], budget: Budget) -> None:
        self.pack = pack
        self._stats = stats
        self._budget = budget
        self._compiled: dict[Tree, Code] = {}

    @cached_property
    def _game(self) -> tuple[Run, _Sheet]:
        run, stats = _new_game(self.pack)
        return run, _Sheet({**stats, **self._stats})

    @property
    def run(self) -> Run:
        """Begun only when it is needed: plain dice have no use for it."""
        run, sheet = self._game
        run.player.stats, run.budget = sheet, limits.STEPS
        return run

    @property
    def stats_read(self) -> dict[str, Any]:
        sheet = self._game[1]
        return {name: sheet[name] for name in self.pack.game.player.kind.stats if name in sheet.read}

    def compiled(self, tree: Tree, frame: Frame, types: Mapping[str, Type] | None = None) -> Code:
        """One part of an expression. `types` has the names that stand in for its own parts."""
        if tree not in self._compiled:
            names = Names.of(self.pack)
            scope = Scope(names, ("odds",), frame)
            scope.locals |= types or {}
            code = scope.part(tree, RANKED if getattr(tree, "operator", "") == "by" else ANY)
            self._budget.pay(
                100 + 50 * scope.size + (len(names.entries) + len(names.formulas) + len(names.tables)) // 4
            )
            if names.problems:
                raise PackError(*names.problems)
            self._compiled[tree] = Code(code.value, code.type, tree=tree, size=scope.size)
        return self._compiled[tree]

    def value(self, code: Code, frame: Frame) -> Any:
        """Raises `Rolls` if chance has a part in it."""
        run = self.run
        try:
            value = work_out(run, code, {"me": run.player, **frame}, code.tree.at)
        finally:
            self._budget.pay(10 + 2 * (limits.STEPS - run.budget))
        return tuple(value) if isinstance(value, list) else value
