"""Check for tables, rules and formulas that call each other with no way out, and for loops that never end."""

from collections import defaultdict
from collections.abc import Iterator

from dungeonrules.interpreter.checks.sites import sites
from dungeonrules.interpreter.model.pack import Pack, Table
from dungeonrules.interpreter.model.steps import While, ends_its_rule
from dungeonrules.interpreter.model.tree import Compilable, Formula, Rule
from dungeonrules.problems import Code, Position, Problem

Callee = Formula | Rule | Table
_Calls = dict[Compilable, dict[Callee, Position]]  # for each body, where it first calls each that it is certain to


def check(pack: Pack) -> Iterator[Problem]:
    calls: _Calls = defaultdict(dict)
    for site in sites(pack):
        part = site.part
        if isinstance(part, While) and _never_ends(part):
            yield Problem(part.at, Code.CIRCLE, "This loop never ends.", "Give it a condition, or a `stop`.", "warning")
        elif site.certain and isinstance(callee := part.callee(), Callee):
            calls[site.body].setdefault(callee, part.at)
    endless = _never_returning(pack, calls)
    seen: set[Callee] = set()
    for current in endless:
        path: list[Callee] = []
        while current not in seen:
            seen.add(current)
            path.append(current)
            onward = calls[_alternatives(current)[0]]
            current = next(callee for callee in onward if callee in endless)
        if current in path:
            names = " → ".join(callee.name for callee in [*path[path.index(current) :], current])
            fix = "Give a table a row that rolls no further, or put the call under an `if`."
            yield Problem(onward[current], Code.CIRCLE, f"This goes round for ever: {names}.", fix)


def _never_ends(loop: While) -> bool:
    return loop.head.constant is True and not any(map(ends_its_rule, loop.body.walk()))


def _alternatives(callee: Callee) -> list[Compilable]:
    """Return the bodies that a call may run: each row of a table, or else the callee itself."""
    return [row.result for row in callee.rows] if isinstance(callee, Table) else [callee]


def _never_returning(pack: Pack, calls: _Calls) -> dict[Callee, None]:
    """Return, in order, the callees that can never finish.

    Start with all of them, and strike out each that has an alternative whose certain calls are all struck out.
    """
    candidates: list[Callee] = [table for table in pack.tables.values() if table.rows]
    candidates += [*pack.settings.values(), *pack.formulas.values()]
    candidates += [rule for rule in pack.rules.values() if rule.name not in pack.hooked]  # a hook may stop it
    candidates += [page.opening for page in pack.pages.values()]
    endless = dict.fromkeys(candidates)
    waiting: dict[Compilable, set[Callee]] = {}
    callers: dict[Callee, list[tuple[Callee, Compilable]]] = defaultdict(list)
    returning = []
    for caller in candidates:
        for body in _alternatives(caller):
            waiting[body] = {callee for callee in calls[body] if callee in endless}
            for callee in waiting[body]:
                callers[callee].append((caller, body))
            if not waiting[body]:
                returning.append(caller)
    for callee in returning:
        if callee in endless:
            del endless[callee]
            for caller, body in callers[callee]:
                waiting[body].discard(callee)
                if not waiting[body]:
                    returning.append(caller)
    return endless
