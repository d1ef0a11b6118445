"""A pack as a rulebook: its settings, kinds, tables, actions, formulas and rules, in words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from dungeonrules.analysis.odds import Odds
from dungeonrules.analysis.odds.spreads import Spread
from dungeonrules.analysis.rulebook.kinds import KindPage
from dungeonrules.analysis.rulebook.sections import USUALLY, Listing, Section
from dungeonrules.analysis.rulebook.wording import Said, Wording
from dungeonrules.language import types
from dungeonrules.language.expressions import Read
from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Pack, Row, Table
from dungeonrules.language.things import Entry, capital, title
from dungeonrules.language.tree import VARIES, Rule
from dungeonrules.loading.schema import MENU_KEYS
from dungeonrules.problems import Fault, PackError, Position, mistake, suggest

_ATTEMPTS = 3  # at sums that turn out too large, in one book; each takes a second or two


def rulebook(pack: Pack, name: str | None = None) -> list[Section]:
    """All of it, or what one name means: a table, a kind, an entry, a rule, or a whole section such as `tables`."""
    sections = [section for section in _Book(pack).sections() if section.rows or not section.headings]
    if name is None:
        return sections
    wanted = _spelling(name)
    whole = [each for each in sections if wanted in map(_spelling, filter(None, (each.name, each.title, each.group)))]
    parts = [
        replace(each, rows=[*(row for row in each.rows[:1] if row.cells[0] == USUALLY), *named])
        for each in sections
        if (named := [row for row in each.rows if row.name and _spelling(row.name) == wanted])
    ]
    if found := whole or parts:
        return found
    known = [word for each in sections for word in (each.name, each.group, *(row.name for row in each.rows)) if word]
    raise mistake(
        Position("NAME", lines=[name]), Fault.UNKNOWN_NAME, f"`{pack.name}` has no `{name}`.", suggest(name, known)
    )


def _spelling(name: str) -> str:
    return name.strip().lower().replace(" ", "_")


class _Book:
    def __init__(self, pack: Pack) -> None:
        self.pack, self.source, self.wording = pack, pack.source, Wording(pack)
        self.odds, self.attempts = Odds(pack), _ATTEMPTS
        self.modified = {
            name
            for name, table in pack.tables.items()
            if table.roll and any(isinstance(part, Read) and part.stats for part in table.roll.tree.walk())
        }

    def sections(self) -> Iterator[Section]:
        pack, wording, game = self.pack, self.wording, self.pack.game
        credit = f"By {game.author}" if game.author else ""
        score = wording.value(self.source["game"]["score"])
        score = f"Your score is: {score}." if score not in ("", "score") else ""
        notes = [game.about, credit, *wording.text(self.source["game"]["help"]).split("\n\n"), score]
        yield Section("game", game.title, [note for note in notes if note])
        yield Section("settings", "Settings", [], ["Setting", "Value"], self._named("settings"))
        for kind in sorted(pack.kinds.values(), key=lambda kind: kind is not game.player.kind):
            if kind.entries:
                yield KindPage(kind, wording, self._about).section()
        yield from map(self._table, pack.tables.values())
        moments = {"start": "At the start", "ends": "After each action"}
        rows = [
            Listing(key, [words], wording.steps(self.source[key])) for key, words in moments.items() if self.source[key]
        ]
        yield Section("", "Starting and ending", [], ["When", "What happens"], rows)
        yield from (self._menu(key.text, node) for key, node in self.source["actions"])
        yield Section("formulas", "Formulas", [], ["Formula", "Value"], self._named("formulas"))
        rows = [self._listing(key, wording.steps(node)) for key, node in self.source["rules"]]
        yield Section("rules", "Rules", [], ["Rule", "Steps"], rows)

    def _named(self, section: str) -> list[Listing]:
        """A comment beside a setting or a formula says what it is for."""
        rows = []
        for key, node in self.source[section]:
            comment = re.search(r"\s#\s+([^\"']*|.*[^\"'])$", key.at.source_line)
            value = self.wording.value(node, fill_in=section != "settings")
            rows.append(self._listing(key, [Said(f"{value}  ({comment[1]})" if comment else value)]))
        return rows

    def _listing(self, key: Node, lines: list[Said]) -> Listing:
        return Listing(key.text.partition("(")[0].strip(), [capital(self.wording.phrase(key.text, False))], lines)

    def _table(self, table: Table) -> Section:
        notes, chances = [table.about] if table.about else [], {}
        if table.roll:
            chances = self._chances(lambda odds: odds.of_rows(table))
            caveat = " Chances are for a new game." * (table.name in self.modified)
            roll = self.wording.phrase(table.roll.tree.source)
            notes.append(f"Roll {roll}.{caveat if chances else ' The chances cannot be worked out.'}")
        rows = [
            Listing("", [row.label], self._result(table, row), chances.get(row, Fraction(0)) if chances else None)
            for row in table.rows
        ]
        headings = ["Roll" if table.roll else "Look up", "Result"]
        return Section(table.name, self.wording.table_titles[table.name], notes, headings, rows, "tables")

    def _result(self, table: Table, row: Row) -> list[Said]:
        if isinstance(row.result, Rule):
            return self.wording.steps(row.node)
        if table.type in (types.TEXT, types.STEPS):
            return [Said(line) for line in self.wording.text(row.node).splitlines()]
        return [Said(self.wording.value(row.node))]

    def _menu(self, name: str, menu: Node) -> Section:
        wording, rows = self.wording, []
        for key, node in menu:
            if key.text not in MENU_KEYS:
                terms = [
                    capital(wording.text(node["about"])).rstrip("."),
                    node["when"] and f"Only if {wording.value(node['when'])}",
                    node["each"] and f"One option for each {wording.value(node['each'])}",
                ]
                lines = [Said(f"{term}.") for term in terms if term] + wording.steps(node["do"])
                rows.append(Listing(key.text, [title(key.text)], lines))
        if menu["then"]:
            rows.append(Listing("", ["(then)"], wording.steps(menu["then"])))
        notes = [f"Offered if {wording.value(menu['when'])}."] if menu["when"] else []
        return Section(name, f"Actions: {title(name)}", notes, ["Action", "What happens"], rows, "actions")

    def _about(self, entry: Entry) -> str:
        """As a menu would show it in a new game; or with blanks, if that cannot be told."""
        typed = self.source[entry.kind.name][entry.id]["about"]
        if not typed and entry.fields["about"].fixed is VARIES:
            return ""  # the kind's own pattern, which only repeats the columns
        texts = self._chances(lambda odds: odds.of_formula(entry.fields["about"], entry))
        return str(*texts) if len(texts) == 1 else self.wording.text(typed)

    def _chances(self, work: Callable[[Odds], Spread]) -> dict[Any, Fraction]:
        """Empty, if there is no exact answer. The whole book shares a budget, so a large pack cannot hang it."""
        try:
            return self.odds.chances(work(self.odds)) if self.attempts else {}
        except PackError as error:
            if error.problems[0].code == Fault.LIMIT:
                self.odds, self.attempts = Odds(self.pack), self.attempts - 1
            return {}
