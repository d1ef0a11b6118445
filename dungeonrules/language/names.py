"""Everything that a pack declares, while it is being compiled."""

from collections.abc import Callable
from dataclasses import dataclass, field

from dungeonrules import limits
from dungeonrules.language.code import Code
from dungeonrules.language.pack import Blueprint, Formula, Pack, Rule, Table, Use, Write
from dungeonrules.language.things import Entry, Kind
from dungeonrules.language.types import Type
from dungeonrules.problems import Fault, PackError, Position, Problem


class TooMuch(Exception):
    """The pack is past the limit of work that loading may take."""


@dataclass
class Names:
    settings: dict[str, Formula] = field(default_factory=dict)
    formulas: dict[str, Formula] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    maps: dict[str, Blueprint] = field(default_factory=dict)
    actors: list[Kind] = field(default_factory=list)  # the player's kind first; their stats need no `me.`
    hooked: set[str] = field(default_factory=set)
    given: set[str] = field(default_factory=set)
    questions: set[str] = field(default_factory=set)  # what a policy can name, besides entries
    secret: bool = False

    problems: list[Problem] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    pending: dict[object, Callable[[], None]] = field(default_factory=dict)  # definitions not compiled yet
    demands: dict[tuple[str, ...], Type] = field(default_factory=dict)  # what a definition needs of a parameter
    last_checks: list[Callable[[], None]] = field(default_factory=list)

    effects: dict[object, Code] = field(default_factory=dict)
    work: int = 0

    @staticmethod
    def of(pack: Pack) -> "Names":
        """For compiling one more expression against a loaded pack."""
        actors = [pack.game.player.kind, *(entry.kind for entry in pack.entries.values() if entry.plays)]
        return Names(
            dict(pack.settings),
            dict(pack.formulas),
            dict(pack.kinds),
            dict(pack.entries),
            dict(pack.tables),
            dict(pack.rules),
            dict(pack.maps),
            actors,
            set(pack.hooked),
            set(pack.given),
        )

    def finish(self, definition: object) -> None:
        """Compile a definition now, because something needs its type. In a circle, it stays `BROKEN` meanwhile."""
        if work := self.pending.pop(definition, None):
            work()

    def finish_all(self) -> None:
        for definition in list(self.pending):
            self.finish(definition)
        while self.last_checks:
            self.last_checks.pop()()

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > limits.CHECKING:
            raise TooMuch

    def report(self, at: Position, code: Fault, message: str, fix: str = "", unknown: str = "") -> None:
        self.spend(
            1000 + 2 * (len(self.entries) + len(self.tables) + len(self.rules) + len(self.formulas))
        )  # the guess
        self.problems.append(Problem(at, code, message, fix, unknown=unknown))

    def collecting(self) -> "Names":
        """`with names.collecting():` notes a mistake and goes on, so that one run finds them all."""
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, PackError):
            self.problems.extend(error.problems)
        return isinstance(error, PackError)
