"""Check that a table's rows fit its dice: no gap, overlap, roll off the end, or row that cannot come up."""

import math
from collections.abc import Iterator
from operator import add

from dungeonrules.interpreter.checks.intervals import EMPTY, UNKNOWN, ZERO, IntervalSet, dice_totals
from dungeonrules.interpreter.checks.range_analysis import RangeAnalysis
from dungeonrules.interpreter.model.expressions import Operation, Operator, Roll
from dungeonrules.interpreter.model.numbers import Span
from dungeonrules.interpreter.model.pack import Pack, Table
from dungeonrules.interpreter.model.tree import INVALID, Constant, Expression
from dungeonrules.problems import Code, Problem

_MAX_LOOKUPS = 100  # distinct lookups to check, in one table
_MAX_GAPS = 20  # to report, for one roll


def check(pack: Pack) -> Iterator[Problem]:
    analysis = RangeAnalysis(pack)
    for table in pack.tables.values():
        overlaps = list(_overlaps(table))
        yield from overlaps
        if not table.ranges or not all(row.spans for row in table.rows):
            continue
        lookups = analysis.lookups[table]
        if table.roll:
            totals = analysis.possible_values(table.roll.tree)
            missing = list(_missing_rows(table, table.roll.tree, totals, looked_up=False))
            yield from missing
            if not (missing or overlaps or lookups):
                yield from _unreachable_rows(table, table.roll.tree, totals)
        elif not lookups:
            yield from _missing_rows(table, INVALID, UNKNOWN, looked_up=True)
        found: dict[object, Problem] = {}
        distinct = {analysis.possible_values(number): number for number in reversed(lookups)}
        for totals, number in list(distinct.items())[-_MAX_LOOKUPS:]:
            for problem in _missing_rows(table, number, totals, looked_up=True):
                found.setdefault((problem.at, problem.code), problem)
        yield from found.values()


def _overlaps(table: Table) -> Iterator[Problem]:
    if not table.ranges:
        return
    widest, widest_row = table.ranges[0]
    for span, row in table.ranges[1:]:
        if span.low <= widest.high:
            shared = Span(span.low, min(span.high, widest.high))
            first, second = sorted((widest_row, row), key=lambda each: each.at)
            rows = f"`{first.label}` on line {first.at.line} and `{second.label}` on line {second.at.line}"
            message = f"{shared} {'is' if shared.low == shared.high else 'are'} in two rows: {rows}."
            yield Problem(second.at, Code.OVERLAP, message, "Change one range, so that each roll has one row.")
        if span.high > widest.high:
            widest, widest_row = span, row


def _missing_rows(table: Table, tree: Expression, totals: IntervalSet, looked_up: bool) -> Iterator[Problem]:
    """Report the totals that have no row. A finding that rests on a guess is only a warning."""
    ranges = table.ranges
    lowest, first_row = ranges[0]
    highest, last_row = max(ranges, key=lambda pair: pair[0].high)
    if totals.known and not totals.whole and not looked_up:
        message = f"`{tree.source}` can come to a fraction, and rows are for whole numbers."
        yield Problem(tree.at, Code.WRONG_TYPE, message, "Put `round(…)`, `floor(…)` or `ceil(…)` around it.")
        return
    missing = totals.without(span for span, _ in ranges)
    below = [span for span in missing if span.high < lowest.low]
    above = [span for span in missing if span.low > highest.high]
    for span in missing[len(below) : len(missing) - len(above)][:_MAX_GAPS]:
        after = next(row for each, row in ranges if each.low > span.high)
        sure = totals.known or not looked_up
        message = f"`{table.name}` has nothing for {span}."
        yield Problem(after.at, Code.GAP, message, "Add a row, or widen one beside it.", "error" if sure else "warning")
    for spans, row, wider in ((below, first_row, f"{lowest.high} or less"), (above, last_row, f"{highest.low}+")):
        if spans and totals.known:
            span = Span(spans[0].low, spans[-1].high)
            endless = math.isinf(span.high - span.low)
            where = f" at {tree.at}" if looked_up else ""
            has = "has" if span.low == span.high else "have"
            message = f"`{tree.source}`{where} can run off `{table.name}`: {span} {has} no row."
            fix = f"Write `{wider}` here, or add a row"
            fix += "; or give the stat that changes it a `min` and `max`." if endless else "."
            guessed = endless or (looked_up and not isinstance(tree, Constant | Roll))
            yield Problem(row.at, Code.OFF_TABLE, message, fix, "warning" if guessed else "error")


def _unreachable_rows(table: Table, tree: Expression, totals: IntervalSet) -> Iterator[Problem]:
    if not totals.spans:
        return
    dice = _unmodified_totals(tree)
    modified = dice != totals
    for row in table.rows:
        low = min(span.low for span in row.spans)
        high = max(span.high for span in row.spans)
        if any(map(totals.overlaps, row.spans)):
            if modified or not (totals.high < high < math.inf or -math.inf < low < totals.low):
                continue
            message = f"Part of row {row.label} cannot come up: `{tree.source}` gives {Span(totals.low, totals.high)}."
        elif modified and dice.spans and low > max(totals.high, dice.high):
            most = totals.high - dice.high
            message = f"Row {row.label} needs {low - dice.high:+}; this game grants at most {most:+}."
        elif modified and dice.spans and high < min(totals.low, dice.low):
            least = totals.low - dice.low
            message = f"Row {row.label} needs {high - dice.low:+}; this game goes no lower than {least:+}."
        else:
            message = f"Row {row.label} cannot come up on `{tree.source}`."
        fix = "Change the row or the roll"
        fix += ", or let something in the game raise the modifier." if modified else "."
        yield Problem(row.at, Code.UNREACHABLE_ROW, message, fix, "warning")


def _unmodified_totals(tree: Expression) -> IntervalSet:
    """Return the totals of a sum with its modifiers left out, or `EMPTY` if it is not a plain sum."""
    match tree:
        case Roll(parts=()):
            return dice_totals(tree.dice)
        case Constant(constant=int(value)):
            return IntervalSet.exactly([value])
        case Operation(operator=Operator.ADD | Operator.SUBTRACT as sign, parts=(first, second)):
            right = _unmodified_totals(second)
            right = right if right.spans else ZERO
            return _unmodified_totals(first).combine(right if sign is Operator.ADD else -right, add)
    return EMPTY
