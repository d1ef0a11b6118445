"""A pack as a rulebook: a walk over its resolved tree, which writes sentences that can be followed on paper."""

from dataclasses import replace

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import Code, Position, pack_error, suggest
from dungeonrules.tools.rulebook.book import Book
from dungeonrules.tools.rulebook.sections import USUALLY, Section


def rulebook(pack: Pack, name: str | None = None) -> list[Section]:
    """All of it, or what one name means: a table, kind, entry, rule or map, or a whole section such as `tables`."""
    sections = Book(pack).sections()
    if name is None:
        return sections
    wanted = _spelling(name)
    whole = [each for each in sections if wanted in map(_spelling, filter(None, (each.name, each.title, each.group)))]
    parts = [
        replace(each, rows=[*(row for row in each.rows[:1] if row.cells[0] == USUALLY), *named])
        for each in sections
        if (named := [row for row in each.rows if row.name and _spelling(row.name) == wanted])
    ]
    is_all_maps = all(each.group == "maps" for each in whole)  # a map may share its name with anything
    if found := whole + parts if is_all_maps else whole:
        return found
    known = [word for each in sections for word in (each.name, each.group, *(row.name for row in each.rows)) if word]
    raise pack_error(
        Position("NAME", lines=[name]), Code.UNKNOWN_NAME, f"`{pack.name}` has no `{name}`.", suggest(name, known)
    )


def _spelling(name: str) -> str:
    return name.strip().lower().replace(" ", "_")
