"""What a built-in function is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from dungeonrules.interpreter.model.types import Type
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Meter
from dungeonrules.interpreter.state.world import World

if TYPE_CHECKING:
    from dungeonrules.interpreter.model.pack import Pack

F = TypeVar("F", bound=Callable[..., Any])


class Context(Protocol):
    """As much of a game as a function may use."""

    pack: "Pack"
    world: World
    chance: Chance
    meter: Meter


@dataclass(eq=False, slots=True)
class Function:
    usage: str  # `…` means that the last value may repeat; `?` marks one that may be left out
    help: str
    takes: tuple[Type, ...]
    gives: Type | Callable[[list[Type]], Type]
    run: Callable[..., Any]
    in_context: bool  # before its values, it takes the game and the position of the call
    rolls: bool
    peeks: bool  # it would give away a secret game
    wording: tuple[str, ...]  # for the rulebook: one for each number of values, fewest first, with a `{}` for each

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    def accepts(self, count: int) -> bool:
        return len(self.takes) - self.usage.count("?") <= count and ("…" in self.usage or count <= len(self.takes))

    def worded(self, count: int) -> str:
        """Past the last wording, the extra values share its first `{}`. A `list by number` fills two."""
        return next((each for each in self.wording if each.count("{") >= count), self.wording[-1])


FUNCTIONS: dict[str, Function] = {}


def function(
    usage: str,
    *takes: Type,
    gives: Type | Callable[[list[Type]], Type],
    wording: str | tuple[str, ...],
    rolls: bool = False,
    peeks: bool = False,
) -> Callable[[F], F]:
    """Registers a function; its docstring is its help. If it needs the game, it starts `(run: Context, at, …)`."""

    def register(run: F) -> F:
        in_context = run.__annotations__.get("run") is Context
        wordings = (wording,) if isinstance(wording, str) else wording
        registered = Function(usage, run.__doc__ or "", takes, gives, run, in_context, rolls, peeks, wordings)
        FUNCTIONS[registered.name] = registered
        return run

    return register
