"""Reading a cave that was drawn by hand."""

from collections.abc import Iterator

from dungeonrules.interpreter.maps.board import CAVE_SIDES, Board
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.maps.text_grid import START, Flaw, TextGrid, raise_flaws
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.problems import quoted
from dungeonrules.text import count_of


class _CaveGrid(TextGrid):
    """A cave that was drawn by hand."""

    def __init__(self, context: BuildContext) -> None:
        self.sections: tuple[Entry, ...] = context.value("sections")
        super().__init__(context)
        by_mark = {mark: entry for mark, entries in self.legend.items() for entry in entries if entry in self.sections}
        self.named = {cell: by_mark[mark] for cell, mark in self.marks.items() if mark in by_mark}  # their sections

    def flaws(self) -> Iterator[Flaw]:
        yield from super().flaws()
        for key, value in self.context.node["legend"]:
            sections = [entry.id for entry in self.legend[key.text] if entry in self.sections]
            if len(sections) > 1:
                yield value.at, f"A cell lies in one section, and this names {quoted(sections)}.", "Keep one."
        marks = set(self.marks.values())
        is_legible = marks <= self.legend.keys()
        if is_legible and not self.named:
            fix = f"Under `legend`, give a character to one of {quoted(entry.id for entry in self.sections)}."
            yield self.node.at, "No cell of the drawing is one of the map's `sections`.", fix
        for cell in self.starts[1:]:
            message = f"This is a second entrance; the first is on line {self.position(self.starts[0]).line}."
            yield self.position(cell), message, f"Keep one `{START}`."
        goals = self.context.value("goals")
        if goals and is_legible and not any(entry in goals for mark in marks for entry in self.legend[mark]):
            names = " or ".join(f"`{entry.id}`" for entry in goals)
            yield self.node.at, f"The drawing has no {names}.", "Draw one, and give its character under `legend`."
        yield from self._cut_off_parts()

    def _cut_off_parts(self) -> Iterator[Flaw]:
        for component in CAVE_SIDES.components(self.marks) if self.starts else ():
            if self.starts[0] not in component and any(self.marks[cell] in self.legend for cell in component):
                message = (
                    f"This part of the cave ({count_of(len(component), 'cell')}) cannot be reached from `{START}`."
                )
                fix = "Join it to the rest side by side (corners do not join), or fill it in with `#`."
                yield self.position(component[0]), message, fix

    def board(self) -> Board:
        """Check the cave, and return it. A cell whose character names no section lies in the nearest one."""
        raise_flaws(self.flaws())
        nearest = CAVE_SIDES.nearest_starts(self.named, self.marks)
        board = Board()
        for cell, mark in self.marks.items():
            spot = board.add(self.named[nearest[cell]], cell)
            spot.holds += [entry for entry in self.legend[mark] if entry not in self.sections]
        board.starts = self.starts
        board.spots[self.starts[0]].holds += self.context.value("entrance")
        return board
