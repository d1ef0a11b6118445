"""Dataclasses that are quick to define, since every command waits for dozens of them."""

from dataclasses import dataclass, field, fields, is_dataclass
from reprlib import recursive_repr
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """A dataclass with slots, which is equal only to itself."""
    if is_dataclass(cls) and not vars(cls).get("__annotations__"):  # it adds no field, so its base's methods serve
        body = {name: each for name, each in vars(cls).items() if name not in ("__dict__", "__weakref__")}
        return type(cls.__name__, cls.__bases__, body | {"__slots__": ()})
    # Left to itself, `dataclass` writes a docstring and compiles a `__repr__` for each, which doubles its time.
    cls.__doc__ = cls.__doc__ or cls.__name__
    cls.__repr__ = _describe  # type: ignore[method-assign]
    return dataclass(eq=False, repr=False, slots=True)(cls)


@recursive_repr()
def _describe(self: Any) -> str:
    values = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({values})"
