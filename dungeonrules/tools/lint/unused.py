"""What a game never reaches: things, tables, rules, menus, or any ending."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from dungeonrules.interpreter.checks.appearances import brought_in_by, counted_in
from dungeonrules.interpreter.checks.sites import Purpose, Section, sites
from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.language.verbs.story import End
from dungeonrules.interpreter.model.pack import Blueprint, Pack, Table
from dungeonrules.interpreter.model.things import Entry, Family, Kind
from dungeonrules.interpreter.model.tree import Formula, Rule
from dungeonrules.problems import Code, Problem

_ROOTS: tuple[object, ...] = (Section.START, Section.GAME)
_ASIDES: tuple[object, ...] = (Section.BOTS, Section.EXAMPLES)
_FIXES: dict[type, str] = {
    Table: "Roll it from a step, as in `roll: {}`",
    Rule: "Run it from a step, as in `do: {}`",
    Formula: "Use it in an expression",
    Blueprint: "Make it in a step, as in `build: {}`",
}


class _AllOf(NamedTuple):
    kind: Kind
    only_found: bool


def check(pack: Pack) -> Iterator[Problem]:
    """A pack with no menus is a book of tables, and all of it is there to be rolled by hand."""
    if not pack.menus:
        return
    calls, brings = _references(pack)
    reached = breadth_first(_ROOTS, lambda each: [*calls[each], *brings[each], *_implied(each)])
    if End not in reached:
        fix = "Add a `win:`, `fail:` or `tie:` step, for instance under `ends`."
        yield Problem(pack.menus[0].at, Code.NO_ENDING, "This game can never end.", fix, "warning")
    for menu in [menu for menu in pack.action_menus if menu.when is None][1:]:
        message = f"The menu `{menu.name}` is never shown, since an earlier one has no `when` either."
        yield Problem(menu.at, Code.UNUSED, message, "Give one of them a `when`.", "warning")
    # A file of examples may bring its own props.
    props = {example.at.file for example in pack.examples}
    props -= {site.part.at.file for site in sites(pack) if site.owner in _ROOTS} | {
        pack.source["game"]["player"].at.file
    }
    for entry in pack.entries.values():
        if entry not in reached and entry.at.file not in props and not _is_one_of_many(entry, reached):
            fix = f"Bring it in with `spawn: {entry.id}`, `gain: {entry.id}` or `any({entry.kind.name})`; or remove it."
            yield Problem(entry.at, Code.UNUSED, f"`{entry.id}` never appears in the game.", fix, "warning")
    for page in pack.pages.values():
        if page.opening not in reached:
            fix = f"Lead to it from a page that is reached, or with `turn_to: {page.name}`; or remove it."
            yield Problem(page.at, Code.UNUSED, f"The game never turns to the page `{page.name}`.", fix, "warning")
    # What only a bot or an example uses is in use, but makes nothing appear.
    aside = breadth_first(_ASIDES, calls.__getitem__)
    for section in (pack.tables, pack.rules, pack.maps, pack.formulas, pack.settings):
        for name, definition in section.items():
            if definition not in reached and definition not in aside:
                fix = f"{_FIXES[type(definition)].format(name)}; or remove it."
                yield Problem(definition.at, Code.UNUSED, f"The game never uses `{name}`.", fix, "warning")


def only_for_testing(pack: Pack) -> set[object]:
    """The formulas that bots or examples use, and nothing else does."""
    calls, _ = _references(pack)
    aside = {*_ASIDES, *(each for each in breadth_first(_ASIDES, calls.__getitem__) if isinstance(each, Formula))}
    return aside.difference(breadth_first([owner for owner in calls if owner not in aside], calls.__getitem__))


def _is_one_of_many(entry: Entry, reached: Container[object]) -> bool:
    """A game may leave out some cards of a suit; a suit that is left out whole is reported once."""
    families = [kind for kind in entry.member_of if isinstance(kind, Family)]
    return any(entry is not each.entries[0] or any(other in reached for other in each.entries) for each in families)


def _references(pack: Pack) -> tuple[dict[object, list[object]], dict[object, list[object]]]:
    """For each owner, the definitions that it calls; and the entries that it brings in, with `End` if it has one."""
    calls: dict[object, list[object]] = defaultdict(list)
    brings: dict[object, list[object]] = defaultdict(list, {Section.GAME: [pack.game.player]})
    for site in sites(pack):
        if callee := site.part.callee():
            calls[site.owner].append(callee)
        elif brought := brought_in_by(site):
            brings[site.owner].append(
                _AllOf(brought, site.purpose is Purpose.DRAW) if isinstance(brought, Kind) else brought
            )
        elif isinstance(site.part, End):
            brings[site.owner].append(End)
    return calls, brings


def _implied(reached: object) -> Iterable[object]:
    match reached:
        case _AllOf(kind, only_found):
            return [entry for entry in kind.entries if not (only_found and entry.fields["found"].constant == 0)]
        case Entry():
            return [reached.kind]
        case Blueprint():
            return counted_in(reached)
    return ()
