"""Rolling dice in the open, and rolling on tables."""

from itertools import count
from typing import Any

from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.model.dice import Dice
from dungeonrules.interpreter.model.numbers import Number, whole
from dungeonrules.interpreter.model.pack import Row, Table
from dungeonrules.interpreter.model.things import Thing
from dungeonrules.interpreter.model.tree import VARIES
from dungeonrules.problems import Position


def counted(run: Run, dice: Dice, number: Number, at: Position) -> Dice:
    """The dice of `(number)d6`."""
    these = dice.times(whole(number, at), at)
    run.meter.spend(these.count * 4, at)
    return these


def throw(run: Run, dice: Dice, at: Position) -> int:
    return sum(thrown(run, dice, at))


def thrown(run: Run, dice: Dice, at: Position) -> list[int]:
    """A roll that someone is watching. They may be asked to roll it themselves."""
    nth = count(1)

    def by_hand(drawn: int) -> int:
        return run.chooser.face(run, dice, next(nth), drawn) if run.narrator.dice_are_open else drawn

    results = run.chance.throw(dice, at, by_hand)
    if working := run.narrator.working:
        working.thrown, working.rolled = (dice, results), True
    return dice.kept(results)


def roll_row(run: Run, me: Thing, table: Table) -> Row:
    roll, narrator = table.roll, run.narrator
    assert roll  # a chart is refused when the pack is loaded
    if narrator.listening and table.secret:
        working, narrator.working = narrator.working, None
        narrator.secrecy += 1
        number = roll.run(run, me)
        narrator.working = working
        narrator.secrecy -= 1
    else:
        number = roll.run(run, me)
    row = table.found.get(number) or table.row_for(whole(number, roll.tree.at), roll.tree.at)
    if run.rows is not None:
        run.rows[row] = run.rows.get(row, 0) + 1
    if narrator.listening and not table.secret:
        narrator.report("roll", f"{table.title}, row {row.label}", row.at, minor=True)
    return row


def roll_value(run: Run, me: Thing, table: Table) -> Any:
    result: Any = roll_row(run, me, table).result
    return result.run(run, me) if result.fixed is VARIES else result.fixed


def look_up(run: Run, me: Thing, table: Table, number: Number, at: Position) -> Any:
    return table.row_for(number, at).result.run(run, me)
