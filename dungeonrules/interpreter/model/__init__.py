"""What a pack is resolved to: one typed tree of expressions and steps, and the things that it declares."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """Make a dataclass with slots that is compared by identity. It has no `repr`, which would slow every start."""
    return dataclass(eq=False, repr=False, slots=True)(cls)
