"""Drawing from piles, and putting things at the bottom of them."""

from typing import Any

from dungeonrules import limits
from dungeonrules.interpreter.engine.execution.stats import write
from dungeonrules.interpreter.engine.execution.values import called, in_play, lacks
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.model.numbers import Number, whole
from dungeonrules.interpreter.model.things import Thing, same
from dungeonrules.interpreter.model.tree import Step
from dungeonrules.interpreter.model.types import type_of
from dungeonrules.problems import Fault, mistake
from dungeonrules.text import show_number

Items = tuple[Any, ...]


def _items(owner: Any, name: str, step: Step) -> Items:
    if name not in in_play(owner, step.at).stats:
        raise lacks(owner, name, step.at)
    if not isinstance(items := owner.stats[name], tuple):
        message = f"`{name}` holds {type_of(items)} just now, and no list."
        raise mistake(step.at, Fault.WRONG_TYPE, message, "Give it one first, with `set:`.")
    return items


def _off_the_top(run: Run, step: Step, count: int, owner: Thing, name: str) -> Items:
    items = _items(owner, name, step)
    if count > len(items):
        message = f"`{name}` is empty, so there is nothing to draw."
        fix = f"Refill it first, or put this under `if {name}:`."
        if items:
            message = f"This draws {show_number(count)}, and `{name}` has only {len(items)}."
            fix = f"Refill it first, or draw `min({show_number(count)}, count({name}))`."
        raise mistake(step.at, Fault.EMPTY_PILE, message, fix)
    write(run, owner, owner.kind.stats[name], items[count:], step.at)
    return items[:count]


def _several(what: Any) -> Items:
    return what if isinstance(what, tuple) else () if what is None else (what,)


def draw(run: Run, me: Thing, step: Step, owner: Any, name: str) -> Any:
    return _off_the_top(run, step, 1, owner, name)[0]


def deal(run: Run, me: Thing, step: Step, count: Number, owner: Any, name: str, *where: Any) -> None:
    put(run, me, step, _off_the_top(run, step, max(whole(count, step.at), 0), owner, name), *where)


def put(run: Run, me: Thing, step: Step, what: Any, owner: Any, name: str) -> None:
    items = _items(owner, name, step) + _several(what)
    if len(items) > limits.PLACES:
        raise mistake(step.at, Fault.LIMIT, f"This list is past the limit of {limits.PLACES:,} items.", "Keep fewer.")
    write(run, owner, owner.kind.stats[name], items, step.at)


def put_all(run: Run, me: Thing, step: Step, owner: Any, name: str, *where: Any) -> None:
    deal(run, me, step, len(_items(owner, name, step)), owner, name, *where)


def put_from(run: Run, me: Thing, step: Step, what: Any, owner: Any, name: str, *where: Any) -> None:
    left, taken = list(_items(owner, name, step)), []
    for wanted in _several(what):
        run.meter.spend(len(left), step.at)
        index = next((index for index, item in enumerate(left) if same(item, wanted)), None)
        if index is None:
            which = wanted.entry.id if isinstance(wanted, Thing) else called(run, wanted, step.at)[:40]
            fix = f"Check with `if {name} has …:`. After a `draw`, it is in no pile, so leave out the `from`."
            raise mistake(step.at, Fault.NO_VALUE, f"`{which}` is not in `{name}`.", fix)
        taken.append(left.pop(index))
    write(run, owner, owner.kind.stats[name], tuple(left), step.at)
    put(run, me, step, tuple(taken), *where)
