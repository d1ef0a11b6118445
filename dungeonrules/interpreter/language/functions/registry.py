"""The `@function` decorator, and the table of built-in functions that it fills."""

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
    reveals_map: bool = False,
) -> Callable[[F], F]:
    """Register a built-in function. Its docstring is its help.

    `usage` gives its name, as in `line(place, heading, length?)`. `takes` are the types of its values. `gives` is the
    type of its result, or a function from their types to that. `wording` is for the rulebook. Set `rolls` if it uses
    chance, and `reveals_map` if it would give away a secret game. If it needs the game, its parameters start with
    `runtime: Context, at: Position`.
    """

    def register(run: F) -> F:
        takes_runtime = run.__annotations__.get("runtime") is Context
        wordings = (wording,) if isinstance(wording, str) else wording
        registered = Function(usage, run.__doc__ or "", takes, gives, run, takes_runtime, rolls, reveals_map, wordings)
        FUNCTIONS[registered.name] = registered
        return run

    return register
