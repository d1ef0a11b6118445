"""Parsing a `drawing` that has one character for each cell and a `legend`, as caves and boards do."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from dungeonrules import limits
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, PackError, Position, Problem, pack_error

ROCK = "# \N{NO-BREAK SPACE}"
START = "@"
ROLLED = "."  # on a board, a cell whose terrain is rolled
MAX_PROBLEMS = 20

Flaw = tuple[Position, str, str]  # where it is, its message and its fix


def raise_flaws(flaws: Iterable[Flaw]) -> None:
    """Raise the first few flaws as one error, if there are any."""
    problems = [Problem(at, Code.BAD_MAP, message, fix) for at, message, fix in islice(flaws, MAX_PROBLEMS)]
    if problems:
        raise PackError(*problems)


class TextGrid:
    """The characters of a drawing, by cell. Each shape's subclass adds its own checks."""

    def __init__(self, context: BuildContext, built_in_marks: str = START) -> None:
        self.context = context
        self.node = context.node["drawing"]
        self.legend: dict[str, tuple[Entry, ...]] = dict.fromkeys(built_in_marks, ()) | context.value("legend")
        self.rows = self.node.text.split("\n")
        self._check_size_and_style()
        self.marks = {
            (x, y, 0): mark for y, row in enumerate(self.rows) for x, mark in enumerate(row) if mark not in ROCK
        }
        self.starts = [cell for cell, mark in self.marks.items() if mark == START]

    def _check_size_and_style(self) -> None:
        """Raise at once the mistakes that would make nonsense of every other check."""
        node = self.node
        cells = sum(mark not in ROCK for row in self.rows for mark in row)
        if max(len(self.rows), *map(len, self.rows)) > limits.DRAWING_SIDE or cells > limits.PLACES:
            message = (
                f"A drawing may be {limits.DRAWING_SIDE} characters each way, with {limits.PLACES:,} cells of floor."
            )
            raise pack_error(node.at, Code.BAD_MAP, message, "Make it smaller.")
        key = self.context.node.pairs["drawing"][0].at
        fix = "Write `drawing: |`, and indent the rows under it."
        if not cells:
            raise pack_error(key, Code.BAD_MAP, "This drawing has no floor.", fix)
        first = node.at_offset(len(node.text) - len(node.text.lstrip()))
        last = node.at_offset(len(node.text.rstrip()) - 1)
        if last.line - first.line > node.text.strip().count("\n"):
            raise pack_error(key, Code.BAD_MAP, "YAML has run this drawing's rows together.", fix)

    def position(self, cell: Cell) -> Position:
        """Return where a cell is in the YAML file."""
        x, y, _ = cell
        return self.node.at_offset(sum(len(row) + 1 for row in self.rows[:y]) + x)

    def flaws(self) -> Iterator[Flaw]:
        for key, _ in self.context.node["legend"]:
            if len(key.text) != 1:
                yield key.at, f"`{key.text}` is not one character, so it cannot be drawn.", "Pick a letter or digit."
            elif key.text in ROCK:
                yield key.at, f"`{key.text}` is always rock.", "Pick another character."
        unknown = {mark: cell for cell, mark in reversed(self.marks.items()) if mark not in self.legend}
        for mark, cell in reversed(unknown.items()):
            fix = "Add it under `legend`; or, for rock, draw `#`."
            yield self.position(cell), f"The drawing has a `{mark}`, and the legend does not say what that is.", fix
        if not self.starts:
            yield self.node.at, "The drawing has no entrance.", f"Draw `{START}` where the players start."


def best_mark(marks: Mapping[frozenset[Entry], str], entry: Entry, things: list[Entry]) -> str:
    """Return the character for a cell with its things; failing that, for the things, or for the cell; or else ""."""
    meanings = map(frozenset, ([entry, *things], things or [entry], [entry]))
    return next((marks[meaning] for meaning in meanings if meaning in marks), "")
