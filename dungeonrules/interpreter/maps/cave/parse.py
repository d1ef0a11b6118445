"""Reading a cave that was drawn by hand."""

from collections.abc import Iterator

from dungeonrules.interpreter.maps.board import CAVE_SIDES, Board
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.maps.text_grid import START, Flaw, TextGrid, raise_flaws
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import quoted
from dungeonrules.text import count_of


def parse(context: BuildContext) -> Board:
    grid = _CaveGrid(context)
    raise_flaws(grid.flaws())
    return grid.board()


class _CaveGrid(TextGrid):
    def __init__(self, context: BuildContext) -> None:
        self.sections: tuple[Entry, ...] = context.value("sections")
        super().__init__(context)

    def flaws(self) -> Iterator[Flaw]:
        yield from super().flaws()
        for check in (self._check_sections, self._check_entrance, self._check_goals, self._check_connected):
            yield from check()

    def _check_sections(self) -> Iterator[Flaw]:
        for key, value in self.context.node["legend"]:
            sections = [entry.id for entry in self.legend[key.text] if entry in self.sections]
            if len(sections) > 1:
                yield value.at, f"A cell lies in one section, and this names {quoted(sections)}.", "Keep one."
        if set(self.marks.values()) <= self.legend.keys() and not self._named_sections():
            fix = f"Under `legend`, give a character to one of {quoted(entry.id for entry in self.sections)}."
            yield self.node.at, "No cell of the drawing is one of the map's `sections`.", fix

    def _check_entrance(self) -> Iterator[Flaw]:
        for cell in self.starts[1:]:
            message = f"This is a second entrance; the first is on line {self.position(self.starts[0]).line}."
            yield self.position(cell), message, f"Keep one `{START}`."

    def _check_goals(self) -> Iterator[Flaw]:
        goals = self.context.value("goals")
        marks = set(self.marks.values())
        if not goals or not marks <= self.legend.keys():
            return
        if not any(entry in goals for mark in marks for entry in self.legend[mark]):
            names = " or ".join(f"`{entry.id}`" for entry in goals)
            yield self.node.at, f"The drawing has no {names}.", "Draw one, and give its character under `legend`."

    def _check_connected(self) -> Iterator[Flaw]:
        for component in CAVE_SIDES.components(self.marks) if self.starts else ():
            if self.starts[0] not in component and any(self.marks[cell] in self.legend for cell in component):
                message = (
                    f"This part of the cave ({count_of(len(component), 'cell')}) cannot be reached from `{START}`."
                )
                fix = "Join it to the rest side by side (corners do not join), or fill it in with `#`."
                yield self.position(component[0]), message, fix

    def _named_sections(self) -> dict[Cell, Entry]:
        by_mark = {mark: entry for mark, entries in self.legend.items() for entry in entries if entry in self.sections}
        return {cell: by_mark[mark] for cell, mark in self.marks.items() if mark in by_mark}

    def board(self) -> Board:
        """Return the cave. A cell whose character names no section lies in the nearest one."""
        named = self._named_sections()
        nearest = CAVE_SIDES.nearest_starts(named, self.marks)
        board = Board(CAVE_SIDES)
        for cell, mark in self.marks.items():
            spot = board.add(named[nearest[cell]], cell)
            spot.holds += [entry for entry in self.legend[mark] if entry not in self.sections]
        board.starts = self.starts
        board.spots[self.starts[0]].holds += self.context.value("entrance")
        return board
