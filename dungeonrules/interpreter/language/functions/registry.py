"""What a built-in function is."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from dungeonrules.interpreter.model.expressions import Function
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.types import Type
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.interpreter.state.world import World

F = TypeVar("F", bound=Callable[..., Any])


class Context(Protocol):
    """As much of a game as a function may use."""

    pack: Pack
    world: World
    chance: Chance
    fuel: Fuel


FUNCTIONS: dict[str, Function] = {}


def function(
    usage: str,
    *takes: Type,
    gives: Type | Callable[[list[Type]], Type],
    wording: str | tuple[str, ...],
    rolls: bool = False,
    peeks: bool = False,
) -> Callable[[F], F]:
    """Registers a function; its docstring is its help. If it needs the game, it starts `(runtime: Context, at, …)`."""

    def register(run: F) -> F:
        in_context = run.__annotations__.get("runtime") is Context
        wordings = (wording,) if isinstance(wording, str) else wording
        registered = Function(usage, run.__doc__ or "", takes, gives, run, in_context, rolls, peeks, wordings)
        FUNCTIONS[registered.name] = registered
        return run

    return register
