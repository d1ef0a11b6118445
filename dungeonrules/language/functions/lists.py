"""Functions of lists."""

from bisect import bisect_right
from itertools import accumulate
from operator import itemgetter
from typing import Any

from dungeonrules.language.functions.registry import function
from dungeonrules.language.runtime import Run, spend
from dungeonrules.language.things import Entry
from dungeonrules.language.types import ANY, LIST, NUMBER, RANKED, Type, join, list_of
from dungeonrules.language.values import Number, tidy
from dungeonrules.problems import Position

Ranked = list[tuple[Number, Any]]


def _item(types: list[Type]) -> Type:
    return join(type.item or type for type in types)


@function("count(list)", LIST, gives=NUMBER)
def count(run: Run, at: Position, items: tuple[Any, ...]) -> int:
    """How many there are."""
    return len(items)


@function("first(list)", LIST, gives=_item)
def first(run: Run, at: Position, items: tuple[Any, ...]) -> Any:
    """The first, or `none`."""
    return items[0] if items else None


@function("last(list)", LIST, gives=_item)
def last(run: Run, at: Position, items: tuple[Any, ...]) -> Any:
    """The last, or `none`."""
    return items[-1] if items else None


@function("any(list, …)", ANY, gives=_item, rolls=True)
def pick(run: Run, at: Position, *values: Any) -> Any:
    """One at random from the lists or values given, or `none`. Entries are weighted by their `found`."""
    items = [item for value in values for item in (value if isinstance(value, tuple) else (value,))]
    spend(run, len(items), at)
    weights = (run.read(item, "found", run.player, at) if isinstance(item, Entry) else 1 for item in items)
    edges = list(accumulate(max(weight, 0) for weight in weights))
    if not edges or not edges[-1]:
        return None
    return items[min(bisect_right(edges, run.random() * edges[-1]), len(items) - 1)]


@function("highest(list by number)", RANKED, gives=_item)
def highest(run: Run, at: Position, ranked: Ranked) -> Any:
    """The item with the highest number (the first, in a tie), or `none`."""
    return max(ranked, key=itemgetter(0))[1] if ranked else None


@function("lowest(list by number)", RANKED, gives=_item)
def lowest(run: Run, at: Position, ranked: Ranked) -> Any:
    """The item with the lowest number (the first, in a tie), or `none`."""
    return min(ranked, key=itemgetter(0))[1] if ranked else None


@function("sorted(list by number)", RANKED, gives=lambda types: list_of(_item(types)))
def in_order(run: Run, at: Position, ranked: Ranked) -> tuple[Any, ...]:
    """The items, lowest number first."""
    return tuple(item for _, item in sorted(ranked, key=itemgetter(0)))


@function("numbers(list by number)", RANKED, gives=list_of(NUMBER))
def numbers(run: Run, at: Position, ranked: Ranked) -> tuple[Number, ...]:
    """The numbers themselves, as a list."""
    return tuple(number for number, _ in ranked)


@function("sum(list by number)", RANKED, gives=NUMBER)
def total(run: Run, at: Position, ranked: Ranked) -> Number:
    """The numbers, added up."""
    result: Number = 0
    for number, _ in ranked:
        result = tidy(result + number, at)
    return result
