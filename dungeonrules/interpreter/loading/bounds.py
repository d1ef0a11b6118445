"""A stat that is `--set` past its `min` or `max` starts at that bound. That must not pass in silence."""

from collections.abc import Iterator
from fractions import Fraction

from dungeonrules.interpreter.loading.settings import Knob
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import Code, Problem
from dungeonrules.text import format_number


def out_of_bounds(pack: Pack, knob: Knob) -> Iterator[Problem]:
    """Where the value and the bound are known before play: a number, or another stat that starts at one."""
    owner, _, name = knob.name.partition(".")
    entry = pack.families[owner].entries[0] if owner in pack.families else pack.entries.get(owner)
    if not entry or name not in entry.starts:
        return
    stat, value = entry.kind.stats[name], entry.starts[name].constant
    for bound, side, sign in ((stat.low, "below", -1), (stat.high, "above", 1)):
        if not bound:
            continue
        other = bound.tree.source
        limit = entry.starts.get(other, bound).constant
        if isinstance(value, int | Fraction) and isinstance(limit, int | Fraction) and sign * (value - limit) > 0:
            message = f"`{name}` never goes {side} {other}, so it will start at {format_number(limit)}."
            other = f"{owner}.{other}" if other in entry.starts else other if other in pack.settings else ""
            fix = f"Set `{other}` too." if other else f"Change that bound, at {stat.at}."
            yield Problem(knob.node(pack.source).at, Code.BAD_SETTING, message, fix, "warning")
