"""What no game met, under any bot or any forced choice."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.model.pack import Pack, Page
from dungeonrules.interpreter.model.steps import ChooseBranch, Spawn, Transfer
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.tools.playtest.balance.census import Coverage
from dungeonrules.tools.playtest.balance.options import branch_options, subject_name
from dungeonrules.tools.playtest.simulation.playing import line_of


class _Unseen(NamedTuple):
    sort: str  # table, row, entry, menu, page or option
    subject: str
    words: str
    line: str


def _find_unseen(pack: Pack, coverage: Coverage) -> list[_Unseen]:
    return [*_unseen_rows(pack, coverage), *_unseen_entries(pack, coverage), *_unseen_options(pack, coverage)]


def _unseen_rows(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """A table that gives values may be only looked up, so it is missed only if a `roll:` names it."""
    rolled = {site.part.table for site in sites(pack) if isinstance(site.part, RollRow)}
    for name, table in pack.tables.items():
        never = [row for row in table.rows if (name, row.label) not in coverage.rows] if table.roll else []
        if len(never) < len(table.rows):
            yield from (_Unseen("row", name, f"row {row.label} of {name}", line_of(row.at)) for row in never)
        elif table in rolled:
            yield _Unseen("table", name, f"the table {name}", line_of(table.at))


def _unseen_entries(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """Only of kinds that rules make or draw. Others may be used without ever appearing."""
    kinds = {pack.entries[id].kind.name for id in coverage.entries}
    for site in sites(pack):
        if isinstance(site.part, Spawn | Transfer) and site.owner is not Section.EXAMPLES:
            kinds |= site.part.what.type.kinds
    met = {
        subject_name(entry) for id, entry in pack.entries.items() if id in coverage.entries or id in coverage.present
    }
    met |= {option.id for option in coverage.options} | {pack.game.player.id}
    starts = (start.constant for entry in pack.entries.values() for start in entry.starts.values())
    met |= {subject_name(start) for start in starts if isinstance(start, Entry)}
    for entry in pack.entries.values():
        if entry.kind.name in kinds and (name := subject_name(entry)) not in met:
            met.add(name)
            yield _Unseen("entry", name, f"{name}, of the {entry.kind.name}", line_of(entry.at))


def _unseen_options(pack: Pack, coverage: Coverage) -> Iterator[_Unseen]:
    """An action that two menus share counts if either offered it."""
    menus = {option.question.name for option in coverage.options if option.question.sort == "menu"}
    offered = {(option.id, option.line) for option in coverage.options}
    for menu in pack.menus:
        if menu.name not in (coverage.pages if isinstance(menu, Page) else menus):
            sort = "page" if isinstance(menu, Page) else "menu"
            yield _Unseen(sort, menu.name, f"the {sort} {menu.name}", line_of(menu.at))
            continue
        for action in menu.actions.values():
            if not action.gives_up and (key := (action.id, line_of(action.at))) not in offered:
                offered.add(key)
                yield _Unseen("option", action.id, f"the option {action.id}", line_of(action.at))
    in_examples = {s.part.at for s in sites(pack) if isinstance(s.part, ChooseBranch) and s.owner is Section.EXAMPLES}
    for at, options in branch_options(pack).items():
        for option in options:
            if at not in in_examples and option not in coverage.options:
                yield _Unseen("option", option.id, f"the option {option.id}", option.line)
