"""What a game never reaches: things, tables, rules, menus, or any ending."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from dungeonrules.language.pack import Pack, Use
from dungeonrules.problems import Fault, Problem

_ROOTS = ("start", "ends", "menu", "game", "screen")
_FIXES = {
    "table": "Roll it from a step, as in `roll: {}`",
    "rule": "Run it from a step, as in `do: {}`",
    "formula": "Use it in an expression",
    "map": "Make it in a step, as in `build: {}`",
}


def check(pack: Pack) -> Iterator[Problem]:
    """A pack with no menus is a book of tables, and all of it is there to be rolled by hand."""
    if not pack.menus:
        return
    reached = _reached(pack)
    if not any(what == "ending" for what, _ in reached):
        fix = "Add a `win:`, `fail:` or `tie:` step, for instance under `ends`."
        yield Problem(pack.menus[0].at, Fault.NO_ENDING, "This game can never end.", fix, "warning")
    for menu in [menu for menu in pack.menus if menu.when is None][1:]:
        message = f"The menu `{menu.name}` is never shown, since an earlier one has no `when` either."
        yield Problem(menu.at, Fault.UNUSED, message, "Give one of them a `when`.", "warning")
    # A file of examples may bring its own props.
    props = {example.at.file for example in pack.examples} - {
        use.at.file for use in pack.uses if use.owner[0] in _ROOTS
    }
    for entry in pack.entries.values():
        if ("entry", entry.id) not in reached and entry.at.file not in props:
            fix = f"Bring it in with `spawn: {entry.id}`, `gain: {entry.id}` or `any({entry.kind.name})`; or remove it."
            yield Problem(entry.at, Fault.UNUSED, f"`{entry.id}` never appears in the game.", fix, "warning")
    sections: list[tuple[str, Mapping[str, Any]]] = [
        ("table", pack.tables),
        ("rule", pack.rules),
        ("map", pack.maps),
    ]
    for what, section in [*sections, ("formula", pack.formulas), ("formula", pack.settings)]:
        for name, definition in section.items():
            if (what, name) not in reached and ("aside", name) not in reached:
                fix = f"{_FIXES[what].format(name)}; or remove it."
                yield Problem(definition.at, Fault.UNUSED, f"The game never uses `{name}`.", fix, "warning")


def _reached(pack: Pack) -> set[tuple[str, ...]]:
    uses: dict[tuple[str, ...], list[Use]] = defaultdict(list)
    for use in pack.uses:
        uses[
            () if use.owner[0] in _ROOTS else ("aside",) if use.owner[0] in ("bot", "example") else use.owner[:2]
        ].append(use)
    reached: set[tuple[str, ...]] = set()
    # What only a bot or an example uses is in use, but makes nothing appear.
    for use in (aside := uses["aside",]):
        if use.what in ("formula", "table", "rule", "map") and ("aside", use.name) not in reached:
            reached.add(("aside", use.name))
            aside += uses[use[:2]]
    queue = list(uses[()])
    for use in queue:
        if use[:2] in reached:
            continue
        reached.add(use[:2])
        queue += uses[use[:2]]
        if use.what == "entry":
            queue += uses.pop(("kind", pack.entries[use.name].kind.name), [])
        elif use.what in ("kind", "draw"):
            entries = [
                each for each in pack.kinds[use.name].entries if use.what == "kind" or each.fields["found"].fixed != 0
            ]
            queue += [use._replace(what="entry", name=entry.id) for entry in entries]
    return reached
