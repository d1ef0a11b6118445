"""What a built-in function is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from dungeonrules.language.types import Type

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Function:
    usage: str  # `…` means that the last value may repeat; `?` marks one that may be left out
    help: str
    takes: tuple[Type, ...]
    gives: Type | Callable[[list[Type]], Type]
    run: Callable[..., Any]  # takes the run, the place of the call, then the values
    rolls: bool
    peeks: bool  # it would give away a secret game

    def accepts(self, count: int) -> bool:
        return len(self.takes) - self.usage.count("?") <= count and ("…" in self.usage or count <= len(self.takes))


FUNCTIONS: dict[str, Function] = {}


def function(
    usage: str, *takes: Type, gives: Type | Callable[[list[Type]], Type], rolls: bool = False, peeks: bool = False
) -> Callable[[F], F]:
    """Registers a function; its docstring is its help."""

    def register(run: F) -> F:
        FUNCTIONS[usage.partition("(")[0]] = Function(usage, run.__doc__ or "", takes, gives, run, rolls, peeks)
        return run

    return register
