"""A cell as a pack's text, with its dice and its links to other tables turned into rolls."""

import re
from collections.abc import Sequence

from dungeonrules.problems import Code
from dungeonrules.tools.importing.marks import Kind, Mark, marks_in, parts
from dungeonrules.tools.importing.tables import Result, Table


class Links:
    def __init__(self, tables: Sequence[Table]) -> None:
        self.by_id = {each: table for table in tables for each in table.ids}
        self.in_file = {(table.at.file, each): table for table in tables for each in table.ids}

    def text(self, table: Table, result: Result) -> str:
        """Among other words a link keeps its name, as in `A purse of Gems (ruby)`."""
        pieces = list(parts(result.text))
        has_words = any(isinstance(piece, str) and re.search(r"\w", piece) for piece in pieces)
        written = words = ""
        for piece in pieces:
            if isinstance(piece, str):
                words += piece
            elif not (roll := self._roll(table, piece)):
                words += piece.shown
            elif has_words and piece.kind in (Kind.LINK, Kind.MAYBE):
                written, words = f"{written}{_literal(f'{words}{piece.shown} ')}($({roll}))", ""
            else:
                written, words = f"{written}{_literal(f'{words}$')[:-1]}$({roll})", ""
        return (written + _literal(words)).strip()

    def check(self, table: Table) -> None:
        """Warns of what the source rolls and the pack will not."""
        for result in table.results:
            for mark in marks_in(result.text):
                is_call = mark.kind in (Kind.CALL, Kind.LINK)
                if mark.kind == Kind.UNREAD:
                    message = f"I cannot roll `{mark.target}`, so it is kept as text."
                    fix = "To have it rolled, write it in the YAML as `$(1d6 + 1)`."
                elif is_call and not self._roll(table, mark):
                    message = f"This row rolls on `{mark.shown}`, which is not among the tables, so it is kept as text."
                    fix = "If it is in another file, import both at once. If it has several columns, add --across."
                elif is_call and mark.target not in self.by_id:
                    message = f"This row rolls on `{mark.shown}`, and I took that for `{self._roll(table, mark)}`."
                    fix = "If it means a table in another note, import both files at once."
                else:
                    continue
                table.grid.warn(result.at, Code.NOT_ROLLABLE, message, fix)

    def _roll(self, table: Table, mark: Mark) -> str:
        if mark.kind in (Kind.DICE, Kind.UNREAD, Kind.NOTE):
            return mark.target if mark.kind == Kind.DICE else ""
        found = self.in_file.get((table.at.file, mark.target)) or self.by_id.get(mark.target)
        if not found:  # a note may have been renamed or pasted
            found = self.in_file.get((table.at.file, "^" + mark.target.partition("^")[2]))
            found = None if found is table else found
        return found.name if found else ""


def _literal(words: str) -> str:
    return re.sub(r"\$(?=[$(]|[^\W\d])", "$$", words)
