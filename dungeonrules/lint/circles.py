"""Tables, rules and formulas that call each other with no way out."""

from collections import defaultdict
from collections.abc import Iterator

from dungeonrules.language.pack import Pack, Use
from dungeonrules.problems import Fault, Problem

Definition = tuple[str, ...]


def check(pack: Pack) -> Iterator[Problem]:
    calls: dict[Definition, list[Use]] = defaultdict(list)
    for use in pack.uses:
        if use.what == "loop":
            yield Problem(use.at, Fault.CIRCLE, "This loop never ends.", "Give it a condition, or a `stop`.", "warning")
        elif use.certain and use.what in ("table", "rule", "formula"):
            calls[use.owner].append(use)
    endless, seen = _endless(pack, calls), set[Definition]()
    for start in endless:
        path: list[Use] = []
        at = start
        while at not in seen:
            seen.add(at)
            path.append(next(use for use in calls[_parts(pack, at)[0]] if use[:2] in endless))
            at = path[-1][:2]
        owners = [use.owner[:2] for use in path]
        if at in owners:
            circle = path[owners.index(at) :]
            names = " → ".join([at[1], *(use.name for use in circle)])
            fix = "Give a table a row that rolls no further, or put the call under an `if`."
            yield Problem(circle[-1].at, Fault.CIRCLE, f"This goes round for ever: {names}.", fix)


def _parts(pack: Pack, definition: Definition) -> list[Definition]:
    """It can finish if any one of these can."""
    if definition[0] == "table":
        return [(*definition, row.label) for row in pack.tables[definition[1]].rows]
    return [definition]


def _endless(pack: Pack, calls: dict[Definition, list[Use]]) -> dict[Definition, None]:
    """Start with all, and strike out each that has a part whose certain calls are all struck out."""
    every = [("table", name) for name, table in pack.tables.items() if table.rows]
    every += [("formula", name) for name in (*pack.settings, *pack.formulas)]
    every += [("rule", name) for name in pack.rules if name not in pack.hooked]  # a hook may stop it
    endless: dict[Definition, None] = dict.fromkeys(every)
    waiting: dict[Definition, set[Definition]] = {}
    callers: dict[Definition, list[Definition]] = defaultdict(list)
    for part in (part for definition in every for part in _parts(pack, definition)):
        waiting[part] = {use[:2] for use in calls[part] if use[:2] in endless}
        for callee in waiting[part]:
            callers[callee].append(part)
    finished = [part[:2] for part, callees in waiting.items() if not callees]
    for definition in finished:
        if definition in endless:
            del endless[definition]
            for part in callers[definition]:
                waiting[part].discard(definition)
                if not waiting[part]:
                    finished.append(part[:2])
    return endless
