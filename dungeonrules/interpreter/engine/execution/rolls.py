"""Rolling dice, and rolling on tables."""

from itertools import count
from typing import Any

from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.model.deferred import ValueNeeded
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.expressions import NoRepeatRoll
from dungeonrules.interpreter.model.numbers import Number, require_integer
from dungeonrules.interpreter.model.pack import Row, Table
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import NOT_CONSTANT
from dungeonrules.problems import Position


def counted_dice(runtime: Runtime, dice: Dice, number: Number, at: Position) -> Dice:
    """Return the dice of `(number)d6`."""
    these = dice.times(require_integer(number, at), at)
    runtime.fuel.spend(these.count * 4, at)
    return these


def roll_faces(runtime: Runtime, dice: Dice, at: Position) -> list[int]:
    """Roll dice in a narrated game, where a player may be asked to roll them. Return what each kept die counts for."""
    nth = count(1)

    def by_hand(drawn: int) -> int:
        return drawn if runtime.narrator.is_rolling_secretly else runtime.chooser.face(runtime, dice, next(nth), drawn)

    results = runtime.chance.throw(dice, at, by_hand)
    if trace := runtime.narrator.trace:
        trace.thrown, trace.rolled = (dice, results), True
    return dice.kept(results)


def _row_for(number: Number, table: Table) -> Row:
    assert table.roll
    return table.row_for(require_integer(number, table.roll.tree.at), table.roll.tree.at)


def roll_row(runtime: Runtime, me: Thing, table: Table) -> Any:
    """Roll a table's dice, and return the row."""
    roll, narrator = table.roll, runtime.narrator
    assert roll  # a chart is refused when the pack is loaded
    if narrator.narrating and table.secret:
        trace, narrator.trace = narrator.trace, None
        narrator.secret_depth += 1
        number = roll.run(runtime, me)
        narrator.trace = trace
        narrator.secret_depth -= 1
    else:
        number = roll.run(runtime, me)
    try:
        row = table.found.get(number) or _row_for(number, table)
    except ValueNeeded:  # a look-ahead branches on the rows, and not on each number
        return number.decide(_row_for, table)
    if runtime.rows is not None:
        runtime.rows[row] = runtime.rows.get(row, 0) + 1
    if narrator.narrating:
        narrator.report_row(table, row)
    return row


def roll_value(runtime: Runtime, me: Thing, table: Table) -> Any:
    if runtime.chance.deferrer and (text := runtime.chance.deferrer.defer_text(table)) is not None:
        return text
    result = roll_row(runtime, me, table).result
    return result.run(runtime, me) if result.constant is NOT_CONSTANT else result.constant


def look_up(runtime: Runtime, me: Thing, table: Table, number: Number, at: Position) -> Any:
    return table.row_for(number, at).result.run(runtime, me)


def roll_without_repeats(runtime: Runtime, roll: NoRepeatRoll) -> int:
    """Roll a face that has not come up yet. When all have, they start again, but not with the last."""
    world, table = runtime.world, roll.table
    runtime.fuel.spend(len(world.used) + roll.dice.sides, roll.at)
    kept, used = world.used, [face for name, face in world.used if name == table]
    left = sorted(set(roll.dice.faces).difference(used))
    if not left:
        kept = tuple(pair for pair in kept if pair[0] != table)
        left = [face for face in roll.dice.faces if face != used[-1]] or [1]
    face = runtime.chance.pick(left)
    if not runtime.is_bot_thinking:
        world.set(world, "used", (*kept, (table, face)))
    return face
