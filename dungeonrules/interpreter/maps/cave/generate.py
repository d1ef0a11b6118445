"""Making a cave, from a drawing or by digging.

To dig one, spread out a seed for each section, tunnel between them, then hollow each one out. The tunnels come first
and are never filled in, so the cave is always in one piece, and so is each section.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import CAVE_EIGHT_WAYS, CAVE_SIDES, Board, step
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.maps.text_grid import START, Flaw, TextGrid, best_mark, raise_flaws
from dungeonrules.interpreter.model.numbers import require_integer
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, pack_error, quoted
from dungeonrules.text import count_of

_SEED_CANDIDATES = 12  # more of them spread the seeds more evenly


def generate(context: BuildContext) -> Board:
    board = _CaveGrid(context).board() if context.node["drawing"] else _dig(context)
    board.join_neighbours(CAVE_SIDES)
    _scatter(context, board)
    by_meaning = {frozenset(entries): mark for mark, entries in context.value("legend").items()}
    for spot in board.spots.values():  # marked for `write`
        spot.mark = best_mark(by_meaning, spot.entry, spot.holds) or "?"
    board.spots[board.starts[0]].mark = START
    return board


def _dig(context: BuildContext) -> Board:
    width, height = context.integer("width", 5, 100), context.integer("height", 5, 50)
    rock = [(x, y, 0) for y in range(1, height - 1) for x in range(1, width - 1)]
    seeds = _pick_seeds(context, rock, context.integer("section_count", 1, min(limits.CAVE_FEATURES, len(rock) // 4)))
    tunnels = set(seeds)
    for start, end in _pairs_to_join(context, seeds):
        tunnels.update(_tunnel_path(context, start, end))
    owners = CAVE_SIDES.nearest_starts(seeds, tunnels)
    _grow_sections(context, owners, set(rock), len(rock) * context.integer("floor_percent", 1, 100) // 100)
    for cell in reversed(list(owners)):  # dead ends one cell wide are fiddly to stride into, and look like mistakes
        if cell not in tunnels and sum(side in owners for side in CAVE_SIDES.neighbours(cell)) == 1:
            del owners[cell]
    entries = dict(zip(seeds, _deal_sections(context, len(seeds)), strict=True))
    board = Board()
    for cell in rock:
        if cell in owners:
            board.add(entries[owners[cell]], cell)
    _place_start_and_goals(context, board)
    return board


def _squared_distance(one: Cell, other: Cell) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _pick_seeds(context: BuildContext, rock: list[Cell], count: int) -> list[Cell]:
    """Pick a cell for each section, each the furthest of a few candidates from those before it."""
    free = list(rock)
    seeds: list[Cell] = []
    for _ in range(count):
        candidates = [context.chance.pick(free) for _ in range(_SEED_CANDIDATES)]
        best = max(candidates, key=lambda cell: min((_squared_distance(cell, seed) for seed in seeds), default=0))
        seeds.append(best)
        free.remove(best)
    return seeds


def _pairs_to_join(context: BuildContext, seeds: list[Cell]) -> list[tuple[Cell, Cell]]:
    """Return short tunnels that link the seeds in one line, for a long walk; then the shortest others, as loops."""
    group = {seed: seed for seed in seeds}
    degree = Counter[Cell]()
    needed, spare = [], []
    for one, other in sorted(combinations(seeds, 2), key=lambda pair: _squared_distance(*pair)):
        if group[one] == group[other] or 2 in (degree[one], degree[other]):
            spare.append((one, other))
        else:
            needed.append((one, other))
            degree.update((one, other))
            group = {seed: group[one] if leader == group[other] else leader for seed, leader in group.items()}
    return needed + spare[: context.integer("loops", 0, limits.CAVE_FEATURES)]


def _tunnel_path(context: BuildContext, start: Cell, end: Cell) -> list[Cell]:
    """Return a crooked line of cells, each closer to the end than the last."""
    path = [start]
    while path[-1] != end:
        x, y, _ = path[-1]
        across, down = end[0] - x, end[1] - y
        if context.chance.below(abs(across) + abs(down)) < abs(across):
            way = "east" if across > 0 else "west"
        else:
            way = "south" if down > 0 else "north"
        path.append(step(path[-1], way))
    return path


def _grow_sections(context: BuildContext, owners: dict[Cell, Cell], rock: set[Cell], size: int) -> None:
    """Grow the sections in turn until `size` cells are dug. Rock stays between them, except at tunnels."""

    def is_apart(cell: Cell, seed: Cell) -> bool:
        return all(owners.get(near, seed) == seed for near in CAVE_EIGHT_WAYS.neighbours(cell))

    junctions: set[Cell] = set()
    # A cell is listed once for each side of it that is dug, so hollows fill in and the walls come out rounded.
    frontiers: dict[Cell, list[Cell]] = {}
    for cell, seed in owners.items():
        sides = CAVE_SIDES.neighbours(cell)
        frontiers.setdefault(seed, []).extend(sides)
        if any(owners.get(side, seed) != seed for side in sides):
            junctions.update(CAVE_EIGHT_WAYS.neighbours(cell))
    while frontiers and len(owners) < size:
        for seed, frontier in list(frontiers.items()):
            cell = frontier.pop(context.chance.below(len(frontier)))
            if cell in rock and cell not in owners and (cell in junctions or is_apart(cell, seed)):
                owners[cell] = seed
                frontier += CAVE_SIDES.neighbours(cell)
            if not frontier:
                del frontiers[seed]


def _deal_sections(context: BuildContext, count: int) -> list[Entry]:
    """Return an entry for each section. None repeats until all have been used."""
    entries: tuple[Entry, ...] = context.value("sections")
    if not entries:
        raise pack_error(context.node["sections"].at, Code.BAD_MAP, "The map has no `sections`.", "List at least one.")
    dealt: list[Entry] = []
    while len(dealt) < count:
        dealt += context.chance.shuffled(entries)
    return dealt[:count]


def _place_start_and_goals(context: BuildContext, board: Board) -> None:
    """Put the entrance at one far end, and each goal as far as can be from all before it."""

    def furthest(sources: list[Cell]) -> Cell:
        return list(CAVE_SIDES.breadth_first(sources, board.spots))[-1]

    start = furthest([context.chance.pick(list(board.spots))])
    board.starts.append(start)
    board.spots[start].holds += context.value("entrance")
    taken = [start]
    for entry in _expand_counts(context, "goals", 1, len(board.spots) - 1):
        taken.append(furthest(taken))
        board.spots[taken[-1]].holds.append(entry)


def _scatter(context: BuildContext, board: Board) -> None:
    """Put the `scattered` things on empty cells. Where a drawing has placed one of a sort, add no more."""
    placed = {entry for spot in board.spots.values() for entry in spot.holds}
    empty = [spot for cell, spot in board.spots.items() if not spot.holds and cell not in board.starts]
    for entry in _expand_counts(context, "scattered", 0, len(empty)):
        if entry not in placed:
            empty.pop(context.chance.below(len(empty))).holds.append(entry)


def _expand_counts(context: BuildContext, parameter: str, minimum: int, capacity: int) -> list[Entry]:
    """Return a parameter of counts as a list, with each entry repeated, after checking the total."""
    at = context.node[parameter].at
    counts = {entry: require_integer(count, at) for entry, count in context.value(parameter).items()}
    maximum = min(limits.CAVE_FEATURES, capacity)
    if counts and (min(counts.values()) < 0 or not minimum <= sum(counts.values()) <= maximum):
        asked = " and ".join(f"{count} of `{entry.id}`" for entry, count in counts.items())
        message = f"The map's `{parameter}` came to {asked}, and this cave takes from {minimum} to {maximum} in all."
        raise pack_error(at, Code.BAD_MAP, message, "Change the number, or make the cave bigger.")
    return [entry for entry, count in counts.items() for _ in range(count)]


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
