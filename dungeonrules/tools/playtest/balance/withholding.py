"""Noting the entries that come into a game, and keeping one of them out on the same dice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Page
from dungeonrules.interpreter.model.things import DIRECTION_KIND, Entry, Map
from dungeonrules.interpreter.state.chance import Chance, LazyChance
from dungeonrules.tools.playtest.balance.options import subject_name

T = TypeVar("T")

# The ways in which an entry came into a game, as bits.
MADE = 1  # by `spawn`, `gain` or a map
NAMED = 2  # by `spawn … as NAME`: the rule goes on to use it, so it cannot simply be missing
DRAWN = 4  # by `any` or `shuffled`
MAPPED = 8  # as a map was built
AT_START = 16


@dataclass(frozen=True)
class Withheld:
    """It is never made, or never again."""

    name: str
    except_first: bool = False


@dataclass(frozen=True)
class Replaced:
    """`any` picks something else, `shuffled` leaves it out, and a stand-in is made in its place."""

    name: str
    stand_ins: tuple[tuple[str, int], ...]  # entries of its kind, with weights


class SpawnFilter(Chance):
    """A game's dice, and its overseer. What it decides for itself, it decides on other dice."""

    def __init__(self, runtime: Runtime, seed: int, rule: Withheld | Replaced | None) -> None:
        super().__init__(runtime.chance.generator)
        self.world, self.rule, self.spare_dice = runtime.world, rule, LazyChance(abs(seed) + 2**65)
        self.appeared: dict[Entry, int] = {}
        self.pages: set[str] = set()
        self.maps: list[Map] = []
        self.overcharged = 0
        self.admits_first = isinstance(rule, Withheld) and rule.except_first

    def _note_and_filter(self, item: Any, way: int) -> bool:
        """In a group, only on the first player's turns."""
        if type(item) is not Entry or item.kind is DIRECTION_KIND or self.world.player.seat > 1:
            return False
        self.appeared[item] = self.appeared.get(item, 0) | way | AT_START * (self.world.turns == 0)
        return bool(self.rule) and self._is_barred(item) and (way != DRAWN or isinstance(self.rule, Replaced))

    def _is_barred(self, item: Any) -> bool:
        return self.rule is not None and type(item) is Entry and subject_name(item) == self.rule.name

    def admit(self, runtime: Runtime, entry: Entry, is_named: bool) -> Entry | None:
        if not self._note_and_filter(entry, MADE | NAMED * is_named | MAPPED * runtime.building):
            return entry
        if self.admits_first:
            self.admits_first = False
            return entry
        if isinstance(self.rule, Replaced) and self.rule.stand_ins:
            names, weights = zip(*self.rule.stand_ins, strict=True)
            return runtime.pack.entries[str(self.spare_dice.one_of(names, weights))]
        return entry if is_named else None

    def turned_to(self, page: Page) -> None:
        self.pages.add(page.name)

    def built(self, overcharged: int) -> None:
        self.maps.append(self.world.map)
        self.overcharged += overcharged

    def one_of(self, items: Sequence[T], weights: Sequence[Number]) -> T:
        drawn = super().one_of(items, weights)
        if not self._note_and_filter(drawn, DRAWN):
            return drawn
        rest = [0 if self._is_barred(item) else weight for item, weight in zip(items, weights, strict=True)]
        return self.spare_dice.one_of(items, rest) if any(rest) else drawn

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return [item for item in super().shuffled(items) if not self._note_and_filter(item, DRAWN)]
