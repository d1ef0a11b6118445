"""What no game met, under any bot or any forced choice."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.model.pack import Pack, Page
from dungeonrules.interpreter.model.steps import ChooseBranch, Spawn, Transfer
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.tools.playtest.balance.census import Seen
from dungeonrules.tools.playtest.balance.options import branches, name_of
from dungeonrules.tools.playtest.simulation.playing import line_of


class Unseen(NamedTuple):
    sort: str  # table, row, entry, menu, page or option
    subject: str
    words: str
    line: str


def unseen(pack: Pack, seen: Seen) -> list[Unseen]:
    return [*_rows(pack, seen), *_entries(pack, seen), *_options(pack, seen)]


def _rows(pack: Pack, seen: Seen) -> Iterator[Unseen]:
    """A table that gives values may be only looked up, so it is missed only if a `roll:` names it."""
    rolled = {site.part.table for site in sites(pack) if isinstance(site.part, RollRow)}
    for name, table in pack.tables.items():
        never = [row for row in table.rows if (name, row.label) not in seen.rows] if table.roll else []
        if len(never) < len(table.rows):
            yield from (Unseen("row", name, f"row {row.label} of {name}", line_of(row.at)) for row in never)
        elif table in rolled:
            yield Unseen("table", name, f"the table {name}", line_of(table.at))


def _entries(pack: Pack, seen: Seen) -> Iterator[Unseen]:
    """Only of kinds that rules make or draw. Others may be used without ever appearing."""
    kinds = {pack.entries[id].kind.name for id in seen.entries}
    for site in sites(pack):
        if isinstance(site.part, Spawn | Transfer) and site.owner is not Section.EXAMPLES:
            kinds |= site.part.what.type.kinds
    met = {name_of(entry) for id, entry in pack.entries.items() if id in seen.entries or id in seen.about}
    met |= {option.id for option in seen.options} | {pack.game.player.id}
    starts = (start.constant for entry in pack.entries.values() for start in entry.starts.values())
    met |= {name_of(start) for start in starts if isinstance(start, Entry)}
    for entry in pack.entries.values():
        if entry.kind.name in kinds and (name := name_of(entry)) not in met:
            met.add(name)
            yield Unseen("entry", name, f"{name}, of the {entry.kind.name}", line_of(entry.at))


def _options(pack: Pack, seen: Seen) -> Iterator[Unseen]:
    """An action that two menus share counts if either offered it."""
    menus = {option.question.name for option in seen.options if option.question.sort == "menu"}
    offered = {(option.id, option.line) for option in seen.options}
    for menu in pack.menus:
        if menu.name not in (seen.pages if isinstance(menu, Page) else menus):
            sort = "page" if isinstance(menu, Page) else "menu"
            yield Unseen(sort, menu.name, f"the {sort} {menu.name}", line_of(menu.at))
            continue
        for action in menu.actions.values():
            if not action.gives_up and (key := (action.id, line_of(action.at))) not in offered:
                offered.add(key)
                yield Unseen("option", action.id, f"the option {action.id}", line_of(action.at))
    in_examples = {s.part.at for s in sites(pack) if isinstance(s.part, ChooseBranch) and s.owner is Section.EXAMPLES}
    for at, options in branches(pack).items():
        for option in options:
            if at not in in_examples and option not in seen.options:
                yield Unseen("option", option.id, f"the option {option.id}", option.line)
