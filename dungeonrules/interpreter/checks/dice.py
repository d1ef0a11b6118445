"""Do a table's rows fit its dice? Gaps, overlaps, rolls that run off the end, and rows that cannot come up."""

import math
from collections.abc import Iterator
from operator import add

from dungeonrules.interpreter.checks.modifiers import Modifiers
from dungeonrules.interpreter.checks.reach import NOTHING, UNKNOWN, ZERO, Reach, of_dice
from dungeonrules.interpreter.model.expressions import Operation, Operator, Roll
from dungeonrules.interpreter.model.pack import Pack, Row, Table
from dungeonrules.interpreter.model.ranges import Span
from dungeonrules.interpreter.model.tree import INVALID, Constant, Expression
from dungeonrules.problems import Code, Problem

_MOST_LOOKUPS = 100  # different ones, of one chart
Ranges = tuple[tuple[Span, Row], ...]


def check(pack: Pack) -> Iterator[Problem]:
    modifiers = Modifiers(pack)
    for table in pack.tables.values():
        ranges = table.ranges
        overlaps = list(_overlaps(ranges))
        yield from overlaps
        if not ranges or not all(row.spans for row in table.rows):
            continue
        lookups = modifiers.lookups[table]
        if table.roll:
            reach = modifiers.reach(table.roll.tree)
            holes = list(_holes(table, ranges, table.roll.tree, reach, looked_up=False))
            yield from holes
            if not (holes or overlaps or lookups):
                yield from _out_of_reach(table, table.roll.tree, reach)
        found: dict[object, Problem] = {}
        reaches = {modifiers.reach(number): number for number in reversed(lookups)}
        for reach, tree in list(reaches.items())[-_MOST_LOOKUPS:]:
            for problem in _holes(table, ranges, tree, reach, looked_up=True):
                found.setdefault((problem.at, problem.code), problem)
        yield from found.values()
        if not (table.roll or lookups):
            yield from _holes(table, ranges, INVALID, UNKNOWN, looked_up=True)


def _overlaps(ranges: Ranges) -> Iterator[Problem]:
    if not ranges:
        return
    widest, its_row = ranges[0]
    for span, row in ranges[1:]:
        if span.low <= widest.high:
            shared = Span(span.low, min(span.high, widest.high))
            first, second = sorted((its_row, row), key=lambda each: each.at)
            rows = f"`{first.label}` on line {first.at.line} and `{second.label}` on line {second.at.line}"
            message = f"{shared} {'is' if shared.low == shared.high else 'are'} in two rows: {rows}."
            yield Problem(second.at, Code.OVERLAP, message, "Change one range, so that each roll has one row.")
        if span.high > widest.high:
            widest, its_row = span, row


def _holes(table: Table, ranges: Ranges, tree: Expression, reach: Reach, looked_up: bool) -> Iterator[Problem]:
    """What can come up and has no row. It is only a warning if that rests on a guess."""
    lowest, highest = ranges[0], max(ranges, key=lambda pair: pair[0].high)
    if reach.known and not reach.whole and not looked_up:
        message = f"`{tree.source}` can come to a fraction, and rows are for whole numbers."
        yield Problem(tree.at, Code.WRONG_TYPE, message, "Put `round(…)`, `floor(…)` or `ceil(…)` around it.")
        return
    missing = reach.without(span for span, _ in ranges)
    below = [span for span in missing if span.high < lowest[0].low]
    above = [span for span in missing if span.low > highest[0].high]
    for span in missing[len(below) : len(missing) - len(above)][:20]:
        after = next(row for each, row in ranges if each.low > span.high)
        sure = reach.known or not looked_up
        message = f"`{table.name}` has nothing for {span}."
        yield Problem(after.at, Code.GAP, message, "Add a row, or widen one beside it.", "error" if sure else "warning")
    for spans, (edge, row), wider in ((below, lowest, "{high} or less"), (above, highest, "{low}+")):
        if spans and reach.known:
            span = Span(spans[0].low, spans[-1].high)
            endless = math.isinf(span.high - span.low)
            where = f" at {tree.at}" if looked_up else ""
            has = "has" if span.low == span.high else "have"
            message = f"`{tree.source}`{where} can run off `{table.name}`: {span} {has} no row."
            fix = f"Write `{wider.format(**edge._asdict())}` here, or add a row"
            fix += "; or give the stat that changes it a `min` and `max`." if endless else "."
            guessed = endless or (looked_up and not isinstance(tree, Constant | Roll))
            yield Problem(row.at, Code.OFF_TABLE, message, fix, "warning" if guessed else "error")


def _out_of_reach(table: Table, tree: Expression, reach: Reach) -> Iterator[Problem]:
    if not reach.spans:
        return
    dice = _dice_alone(tree)
    for row in table.rows:
        low, high = min(span.low for span in row.spans), max(span.high for span in row.spans)
        if any(map(reach.touches, row.spans)):
            if not (reach.high < high < math.inf or -math.inf < low < reach.low) or dice != reach:
                continue
            message = f"Part of row {row.label} cannot come up: `{tree.source}` gives {Span(reach.low, reach.high)}."
        elif dice.spans and dice != reach and low > max(reach.high, dice.high):
            message = f"Row {row.label} needs {low - dice.high:+}; this game grants at most {reach.high - dice.high:+}."
        elif dice.spans and dice != reach and high < min(reach.low, dice.low):
            message = (
                f"Row {row.label} needs {high - dice.low:+}; this game goes no lower than {reach.low - dice.low:+}."
            )
        else:
            message = f"Row {row.label} cannot come up on `{tree.source}`."
        fix = "Change the row or the roll, or let something in the game raise the modifier."
        yield Problem(
            row.at, Code.UNREACHABLE_ROW, message, fix if dice != reach else "Change the row or the roll.", "warning"
        )


def _dice_alone(tree: Expression) -> Reach:
    """A sum with its modifiers left out; nothing, if it is not a plain sum."""
    match tree:
        case Roll(parts=()):
            return of_dice(tree.dice)
        case Constant(constant=int(value)):
            return Reach.exactly([value])
        case Operation(operator=Operator.ADD | Operator.SUBTRACT as sign, parts=(first, second)):
            right = _dice_alone(second)
            right = right if right.spans else ZERO
            return _dice_alone(first).pairwise(right if sign is Operator.ADD else -right, add)
    return NOTHING
