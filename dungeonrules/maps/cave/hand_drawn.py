"""A cave as text, a character for each cell: reading one that was drawn by hand, and writing one out."""

from collections.abc import Iterator, Mapping
from itertools import islice

from dungeonrules import limits
from dungeonrules.language.things import Entry
from dungeonrules.maps.board import Board, Cell
from dungeonrules.maps.cave.grid import SIDES
from dungeonrules.maps.plan import Plan
from dungeonrules.maps.survey import Survey, cell_of
from dungeonrules.problems import Fault, PackError, Position, Problem, mistake, quoted

ROCK, START = "# \N{NO-BREAK SPACE}", "@"
LARGEST = 200  # rows, and characters in a row
MOST_PROBLEMS = 20


def read(plan: Plan) -> Board:
    drawing = _Drawing(plan)
    if problems := list(islice(drawing.problems(), MOST_PROBLEMS)):
        raise PackError(*problems)
    return drawing.board()


def mark_cells(board: Board, legend: Mapping[str, tuple[Entry, ...]]) -> None:
    """Give each the character that best stands for it; `?` if the legend has none."""
    by_meaning = {frozenset(entries): mark for mark, entries in legend.items()}
    for spot in board.spots.values():
        meanings = map(frozenset, ([spot.entry, *spot.holds], spot.holds or [spot.entry], [spot.entry]))
        spot.mark = next((by_meaning[meaning] for meaning in meanings if meaning in by_meaning), "?")
    board.spots[board.starts[0]].mark = START


def write(survey: Survey) -> str:
    drawn = {cell_of(place)[:2]: place.mark for place in survey.places}
    xs, ys = zip(*drawn, strict=True)
    columns, rows = range(min(xs) - 1, max(xs) + 2), range(min(ys) - 1, max(ys) + 2)
    return "\n".join("".join(drawn.get((x, y), "#") for x in columns) for y in rows)


class _Drawing:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.node = plan.node["drawing"]
        self.sections: tuple[Entry, ...] = plan.value("sections")
        self.legend: dict[str, tuple[Entry, ...]] = {START: ()} | plan.value("legend")
        self.rows = self.node.text.split("\n")
        self._check_form()
        self.marks: dict[Cell, str] = {}
        for y, row in enumerate(self.rows):
            self.marks |= {(x, y, 0): mark for x, mark in enumerate(row) if mark not in ROCK}
        self.starts = [cell for cell, mark in self.marks.items() if mark == START]

    def _check_form(self) -> None:
        """Mistakes that would make nonsense of every other check."""
        node, cells = self.node, sum(mark not in ROCK for row in self.rows for mark in row)
        if max(len(self.rows), *map(len, self.rows)) > LARGEST or cells > limits.PLACES:
            message = f"A drawing may be {LARGEST} characters each way, with {limits.PLACES:,} cells of floor."
            raise mistake(node.at, Fault.BAD_MAP, message, "Make it smaller.")
        key, fix = self.plan.node.pairs["drawing"][0].at, "Write `drawing: |`, and indent the rows under it."
        if not cells:
            raise mistake(key, Fault.BAD_MAP, "This drawing has no floor.", fix)
        first = node.at_offset(len(node.text) - len(node.text.lstrip()))
        last = node.at_offset(len(node.text.rstrip()) - 1)
        if last.line - first.line > node.text.strip().count("\n"):
            raise mistake(key, Fault.BAD_MAP, "YAML has run this drawing's rows together.", fix)

    def _position(self, cell: Cell) -> Position:
        x, y, _ = cell
        return self.node.at_offset(sum(len(row) + 1 for row in self.rows[:y]) + x)

    def problems(self) -> Iterator[Problem]:
        for check in (
            self._check_legend,
            self._check_marks,
            self._check_entrance,
            self._check_goals,
            self._check_reach,
        ):
            yield from (Problem(at, Fault.BAD_MAP, message, fix) for at, message, fix in check())

    def _check_legend(self) -> Iterator[tuple[Position, str, str]]:
        for key, value in self.plan.node["legend"]:
            sections = [entry.id for entry in self.legend[key.text] if entry in self.sections]
            if len(key.text) != 1:
                yield key.at, f"`{key.text}` is not one character, so it cannot be drawn.", "Pick a letter or digit."
            elif key.text in ROCK:
                yield key.at, f"`{key.text}` is always rock.", "Pick another character."
            elif len(sections) > 1:
                yield value.at, f"A cell lies in one section, and this names {quoted(sections)}.", "Keep one."

    def _check_marks(self) -> Iterator[tuple[Position, str, str]]:
        unknown = {mark: cell for cell, mark in reversed(self.marks.items()) if mark not in self.legend}
        for mark, cell in reversed(unknown.items()):
            fix = "Add it under `legend`; or, for rock, draw `#`."
            yield self._position(cell), f"The drawing has a `{mark}`, and the legend does not say what that is.", fix
        if not unknown and not self._named_sections():
            fix = f"Under `legend`, give a character to one of {quoted(entry.id for entry in self.sections)}."
            yield self.node.at, "No cell of the drawing is one of the map's `sections`.", fix

    def _check_entrance(self) -> Iterator[tuple[Position, str, str]]:
        if not self.starts:
            yield self.node.at, "The drawing has no entrance.", f"Draw `{START}` where the players start."
        for cell in self.starts[1:]:
            message = f"This is a second entrance; the first is on line {self._position(self.starts[0]).line}."
            yield self._position(cell), message, f"Keep one `{START}`."

    def _check_goals(self) -> Iterator[tuple[Position, str, str]]:
        goals, marks = self.plan.value("goals"), set(self.marks.values())
        if not goals or not marks <= self.legend.keys():
            return
        if not any(entry in goals for mark in marks for entry in self.legend[mark]):
            names = " or ".join(f"`{entry.id}`" for entry in goals)
            yield self.node.at, f"The drawing has no {names}.", "Draw one, and give its character under `legend`."

    def _check_reach(self) -> Iterator[tuple[Position, str, str]]:
        for patch in SIDES.patches(self.marks) if self.starts else ():
            if self.starts[0] not in patch and any(self.marks[cell] in self.legend for cell in patch):
                size = f"{len(patch)} cell{'s' * (len(patch) > 1)}"
                fix = "Join it to the rest side by side (corners do not join), or fill it in with `#`."
                yield self._position(patch[0]), f"This part of the cave ({size}) cannot be reached from `{START}`.", fix

    def _named_sections(self) -> dict[Cell, Entry]:
        by_mark = {mark: entry for mark, entries in self.legend.items() for entry in entries if entry in self.sections}
        return {cell: by_mark[mark] for cell, mark in self.marks.items() if mark in by_mark}

    def board(self) -> Board:
        """A character that names no section lies in the nearest one."""
        named, entrance = self._named_sections(), self.plan.value("entrance")
        nearest = SIDES.nearest(named, self.marks)
        board = Board(SIDES)
        for cell, mark in self.marks.items():
            spot = board.add(named[nearest[cell]], cell)
            spot.holds += [entry for entry in self.legend[mark] if entry not in self.sections]
        board.starts = self.starts
        board.spots[self.starts[0]].holds += entrance
        return board
