"""What a game never reaches: things, tables, rules, menus, or any ending."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from dungeonrules.interpreter.checks.sites import Purpose, Section, entries_placed_by, introduced_by, sites
from dungeonrules.interpreter.graphs import breadth_first
from dungeonrules.interpreter.language.verbs.flow import DoField, TurnTo
from dungeonrules.interpreter.language.verbs.story import End
from dungeonrules.interpreter.model.pack import Blueprint, Pack, Table
from dungeonrules.interpreter.model.steps import Spawn
from dungeonrules.interpreter.model.things import Entry, Family, Kind
from dungeonrules.interpreter.model.tree import Formula, Rule
from dungeonrules.problems import Code, Problem

_GAME_ROOTS: tuple[object, ...] = (Section.START, Section.GAME)
_TEST_ROOTS: tuple[object, ...] = (Section.BOTS, Section.EXAMPLES)
_FIXES: dict[type, str] = {
    Table: "Roll it from a step, as in `roll: {}`",
    Rule: "Run it from a step, as in `do: {}`",
    Formula: "Use it in an expression",
    Blueprint: "Make it in a step, as in `build: {}`",
}


class _AllOf(NamedTuple):
    kind: Kind
    only_found: bool


def check_unused(pack: Pack) -> Iterator[Problem]:
    """A pack with no menus is a book of tables, and all of it is there to be rolled by hand."""
    if not pack.menus:
        return
    calls, brings = _references(pack)
    reached = breadth_first(_GAME_ROOTS, lambda each: [*calls[each], *brings[each], *_implied_by(each)])
    if End not in reached:
        fix = "Add a `win:`, `fail:` or `tie:` step, for instance under `ends`."
        yield Problem(pack.menus[0].at, Code.NO_ENDING, "This game can never end.", fix, "warning")
    for menu in [menu for menu in pack.action_menus if menu.when is None][1:]:
        message = f"The menu `{menu.name}` is never shown, since an earlier one has no `when` either."
        yield Problem(menu.at, Code.UNUSED, message, "Give one of them a `when`.", "warning")
    # A file of examples may bring its own props.
    props = {example.at.file for example in pack.examples}
    props -= {site.part.at.file for site in sites(pack) if site.owner in _GAME_ROOTS} | {
        pack.source["game"]["player"].at.file
    }
    for entry in pack.entries.values():
        if entry not in reached and entry.at.file not in props and not _is_excused_by_family(entry, reached):
            fix = f"Bring it in with `spawn: {entry.id}`, `gain: {entry.id}` or `any({entry.kind.name})`; or remove it."
            yield Problem(entry.at, Code.UNUSED, f"`{entry.id}` never appears in the game.", fix, "warning")
    for page in pack.pages.values():
        if page.opening not in reached:
            fix = f"Lead to it from a page that is reached, or with `turn_to: {page.name}`; or remove it."
            yield Problem(page.at, Code.UNUSED, f"The game never turns to the page `{page.name}`.", fix, "warning")
    # What only a bot or an example uses is in use, but makes nothing appear.
    aside = breadth_first(_TEST_ROOTS, calls.__getitem__)
    for section in (pack.tables, pack.rules, pack.maps, pack.formulas, pack.settings):
        for name, definition in section.items():
            if definition not in reached and definition not in aside:
                fix = f"{_FIXES[type(definition)].format(name)}; or remove it."
                yield Problem(definition.at, Code.UNUSED, f"The game never uses `{name}`.", fix, "warning")


def only_for_testing(pack: Pack) -> set[object]:
    """The formulas that bots or examples use, and nothing else does."""
    calls, _ = _references(pack)
    aside = {
        *_TEST_ROOTS,
        *(each for each in breadth_first(_TEST_ROOTS, calls.__getitem__) if isinstance(each, Formula)),
    }
    return aside.difference(breadth_first([owner for owner in calls if owner not in aside], calls.__getitem__))


def _is_excused_by_family(entry: Entry, reached: Container[object]) -> bool:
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
        elif brought := introduced_by(site):
            brings[site.owner].append(
                _AllOf(brought, site.purpose is Purpose.DRAW) if isinstance(brought, Kind) else brought
            )
        elif isinstance(site.part, End):
            brings[site.owner].append(End)
    return calls, brings


def _implied_by(reached: object) -> Iterable[object]:
    match reached:
        case _AllOf(kind, only_found):
            return [entry for entry in kind.entries if not (only_found and entry.fields["found"].constant == 0)]
        case Entry():
            return [reached.kind]
        case Blueprint():
            return entries_placed_by(reached)
    return ()


def check_dead_ends(pack: Pack) -> Iterator[Problem]:
    """Only in a book: one that opens at a page, and has no menu to fall back on. Elsewhere a page may just close."""
    if not pack.pages or any(menu.when is None for menu in pack.action_menus):
        return
    if not any(isinstance(site.part, TurnTo) and site.owner is Section.START for site in sites(pack)):
        return
    onward = _bodies_that_lead_on(pack)
    for page in pack.pages.values():
        if not page.actions and page.opening not in onward:
            fix = "Give it `choices`; or under `do`, a `turn_to:` or an ending such as `fail:`."
            yield Problem(page.at, Code.DEAD_END, f"The page `{page.name}` leads nowhere.", fix, "warning")
        for choice in page.actions.values():
            if choice.steps not in onward:
                fix = f"End it with a `turn_to:` or an ending. To stay on this page, write `turn_to: {page.name}`."
                yield Problem(choice.at, Code.DEAD_END, "This choice leads nowhere.", fix, "warning")


def _bodies_that_lead_on(pack: Pack) -> dict[object, object]:
    """All that may turn a page, end the game, or bring in something that a menu is waiting for."""
    ways = (TurnTo, End, DoField, Spawn) if pack.action_menus else (TurnTo, End, DoField)
    tables = set(pack.tables.values())
    leading: list[object] = []
    callers: dict[object, list[object]] = defaultdict(list)
    for site in sites(pack):
        body = site.owner if site.owner in tables else site.body
        if isinstance(site.part, ways):
            leading.append(body)
        elif callee := site.part.callee():
            callers[callee].append(body)
    return breadth_first(leading, callers.__getitem__)
