"""Everything that a pack declares, while it is being resolved."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from dungeonrules import limits
from dungeonrules.interpreter.model.pack import Blueprint, Pack, Page, Table
from dungeonrules.interpreter.model.things import COMMON_FIELDS, Entry, Family, Kind, Stat
from dungeonrules.interpreter.model.tree import Block, Definition, Formula, Rule, propagate_traits
from dungeonrules.problems import Code, PackError, Position, Problem


class LoadLimitExceeded(Exception):
    """The pack is past the limit of work that loading may take."""


@dataclass(eq=False, repr=False)
class SymbolTable:
    """The pack's declarations, the problems found so far, and the work that is still to do."""

    settings: dict[str, Formula] = field(default_factory=dict)
    formulas: dict[str, Formula] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    maps: dict[str, Blueprint] = field(default_factory=dict)
    actors: list[Kind] = field(default_factory=list)  # the player's kind first; their stats need no `me.`
    hooked: set[str] = field(default_factory=set)
    bonus_stats: set[str] = field(default_factory=set)
    questions: set[str] = field(default_factory=set)  # what a policy can name, besides entries
    secret: bool = False
    families: dict[str, Family] = field(default_factory=dict)
    pages: dict[str, Page] = field(default_factory=dict)
    member_kinds: list[Kind] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)  # every list of steps, at any depth

    problems: list[Problem] = field(default_factory=list)
    pending: dict[object, Callable[[], None]] = field(default_factory=dict)  # definitions not resolved yet
    awaiting_traits: list[Definition] = field(default_factory=list)  # for `propagate_traits`
    deferred_checks: list[Callable[[], None]] = field(default_factory=list)

    fuel_used: int = 0

    @staticmethod
    def of(pack: Pack) -> "SymbolTable":
        """Make a table for resolving one more expression against a loaded pack."""
        actors = [pack.game.player.kind, *(entry.kind for entry in pack.entries.values() if entry.plays)]
        return SymbolTable(
            dict(pack.settings),
            dict(pack.formulas),
            dict(pack.kinds),
            dict(pack.entries),
            dict(pack.tables),
            dict(pack.rules),
            dict(pack.maps),
            actors,
            set(pack.hooked),
            set(pack.bonus_stats),
            families=dict(pack.families),
            pages=dict(pack.pages),
            member_kinds=list(pack.member_kinds),
        )

    @cached_property
    def member_counts(self) -> Counter[str]:
        """How many kinds declare a stat or field of each name. Ask only once the kinds are declared."""
        return Counter(
            name for kind in self.kinds.values() for name in (*kind.stats, *kind.fields) if name not in COMMON_FIELDS
        )

    def ensure_resolved(self, definition: object) -> None:
        """Resolve a definition now, because something needs its type. In a circle, it stays `INVALID` meanwhile."""
        if resolve := self.pending.pop(definition, None):
            resolve()

    def stats_named(self, name: str, kinds: Iterable[Kind] | None = None) -> list[Stat]:
        """Return the stat of this name from each of the kinds (by default, all) that has one, with its type known."""
        stats = [kind.stats[name] for kind in (self.kinds.values() if kinds is None else kinds) if name in kind.stats]
        for stat in stats:
            self.ensure_resolved(stat)
        return stats

    def finish_all(self) -> None:
        """Resolve every pending definition, work out their traits, and run the deferred checks."""
        for definition in list(self.pending):
            self.ensure_resolved(definition)
        propagate_traits(self.awaiting_traits)
        self.awaiting_traits.clear()
        while self.deferred_checks:
            self.deferred_checks.pop()()

    def spend(self, fuel: int) -> None:
        self.fuel_used += fuel
        if self.fuel_used > limits.LOAD_FUEL:
            raise LoadLimitExceeded

    def report(self, at: Position, code: Code, message: str, fix: str = "", unknown: str = "") -> None:
        # Suggesting a name compares it with all the others.
        suggestion_cost = 2 * (len(self.entries) + len(self.tables) + len(self.rules) + len(self.formulas))
        self.spend(1000 + suggestion_cost)
        self.problems.append(Problem(at, code, message, fix, unknown=unknown))

    def collect_errors(self) -> "SymbolTable":
        """Return a context manager that records a `PackError` and goes on, so that one run finds every mistake."""
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, PackError):
            self.problems.extend(error.problems)
        return isinstance(error, PackError)
