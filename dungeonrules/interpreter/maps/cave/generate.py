"""Digging a cave at random: spread out a seed for each section, tunnel between them, then hollow each one out.

The tunnels come first and are never filled in, so the cave is always in one piece, and so is each section.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import CAVE_EIGHT_WAYS, CAVE_SIDES, Board, step
from dungeonrules.interpreter.maps.plan import Plan
from dungeonrules.interpreter.maps.text_grid import START
from dungeonrules.interpreter.model.numbers import require_integer
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, pack_error

TRIES = 12  # for each seed: more spreads them more evenly


def dig(plan: Plan) -> Board:
    width, height = plan.whole("width", 5, 100), plan.whole("height", 5, 50)
    rock = [(x, y, 0) for y in range(1, height - 1) for x in range(1, width - 1)]
    seeds = _seeds(plan, rock, plan.whole("section_count", 1, min(limits.CAVE_FEATURES, len(rock) // 4)))
    tunnels = set(seeds)
    for start, end in _pairs_to_join(plan, seeds):
        tunnels.update(_tunnel(plan, start, end))
    owners = CAVE_SIDES.nearest(seeds, tunnels)
    _hollow_out(plan, owners, set(rock), len(rock) * plan.whole("floor_percent", 1, 100) // 100)
    _fill_crannies(owners, tunnels)
    entries = dict(zip(seeds, _deal(plan, len(seeds)), strict=True))
    board = Board(CAVE_SIDES)
    for cell in rock:
        if cell in owners:
            board.add(entries[owners[cell]], cell)
    furnish(plan, board)
    return board


def _gap(one: Cell, other: Cell) -> int:
    """The distance, squared."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _seeds(plan: Plan, rock: list[Cell], count: int) -> list[Cell]:
    free, seeds = list(rock), list[Cell]()
    for _ in range(count):
        tries = [plan.chance.pick(free) for _ in range(TRIES)]
        seeds.append(max(tries, key=lambda cell: min((_gap(cell, seed) for seed in seeds), default=0)))
        free.remove(seeds[-1])
    return seeds


def _pairs_to_join(plan: Plan, seeds: list[Cell]) -> list[tuple[Cell, Cell]]:
    """Short tunnels that thread the seeds on one string, which makes for a long walk; then the shortest for loops."""
    group, tunnels = {seed: seed for seed in seeds}, Counter[Cell]()
    needed, spare = [], []
    for one, other in sorted(combinations(seeds, 2), key=lambda pair: _gap(*pair)):
        if group[one] == group[other] or 2 in (tunnels[one], tunnels[other]):
            spare.append((one, other))
        else:
            needed.append((one, other))
            tunnels.update((one, other))
            group = {seed: group[one] if leader == group[other] else leader for seed, leader in group.items()}
    return needed + spare[: plan.whole("loops", 0, limits.CAVE_FEATURES)]


def _tunnel(plan: Plan, start: Cell, end: Cell) -> list[Cell]:
    """A crooked line, each step of which comes closer."""
    path = [start]
    while path[-1] != end:
        x, y, _ = path[-1]
        across, down = end[0] - x, end[1] - y
        if plan.chance.below(abs(across) + abs(down)) < abs(across):
            way = "east" if across > 0 else "west"
        else:
            way = "south" if down > 0 else "north"
        path.append(step(path[-1], way))
    return path


def _hollow_out(plan: Plan, owners: dict[Cell, Cell], rock: set[Cell], size: int) -> None:
    """Sections take turns to grow. Rock stays between them, except where a tunnel passes from one to another."""

    def is_apart(cell: Cell, seed: Cell) -> bool:
        return all(owners.get(near, seed) == seed for near in CAVE_EIGHT_WAYS.neighbours(cell))

    mouths: set[Cell] = set()
    for cell, seed in owners.items():
        if any(owners.get(side, seed) != seed for side in CAVE_SIDES.neighbours(cell)):
            mouths.update(CAVE_EIGHT_WAYS.neighbours(cell))
    # A cell is listed once for each side of it that is dug, so hollows fill in and the walls come out rounded.
    faces: dict[Cell, list[Cell]] = {}
    for cell, seed in owners.items():
        faces.setdefault(seed, []).extend(CAVE_SIDES.neighbours(cell))
    while faces and len(owners) < size:
        for seed, face in list(faces.items()):
            cell = face.pop(plan.chance.below(len(face)))
            if cell in rock and cell not in owners and (cell in mouths or is_apart(cell, seed)):
                owners[cell] = seed
                face += CAVE_SIDES.neighbours(cell)
            if not face:
                del faces[seed]


def _fill_crannies(owners: dict[Cell, Cell], tunnels: set[Cell]) -> None:
    """Dead ends one cell wide are fiddly to stride into, and look like mistakes."""
    for cell in reversed(list(owners)):
        if cell not in tunnels and sum(side in owners for side in CAVE_SIDES.neighbours(cell)) == 1:
            del owners[cell]


def _deal(plan: Plan, count: int) -> list[Entry]:
    entries: tuple[Entry, ...] = plan.value("sections")
    if not entries:
        raise pack_error(plan.node["sections"].at, Code.BAD_MAP, "The map has no `sections`.", "List at least one.")
    dealt: list[Entry] = []
    while len(dealt) < count:
        dealt += plan.chance.shuffled(entries)
    return dealt[:count]


def furnish(plan: Plan, board: Board) -> None:
    """The entrance is at one far end, and each goal is as far as can be from all before it."""

    def furthest(sources: list[Cell]) -> Cell:
        return list(board.topology.flood(sources, board.spots))[-1]

    start = furthest([plan.chance.pick(list(board.spots))])
    board.starts.append(start)
    board.spots[start].holds += plan.value("entrance")
    taken = [start]
    for entry in _counted(plan, "goals", 1, len(board.spots) - 1):
        taken.append(furthest(taken))
        board.spots[taken[-1]].holds.append(entry)


def scatter(plan: Plan, board: Board) -> None:
    """Each goes on an empty cell. Where a drawing has placed one of a sort, no more are added."""
    placed = {entry for spot in board.spots.values() for entry in spot.holds}
    empty = [spot for cell, spot in board.spots.items() if not spot.holds and cell not in board.starts]
    for entry in _counted(plan, "scattered", 0, len(empty)):
        if entry not in placed:
            empty.pop(plan.chance.below(len(empty))).holds.append(entry)


def _counted(plan: Plan, parameter: str, least: int, room: int) -> list[Entry]:
    at = plan.node[parameter].at
    counts = {entry: require_integer(count, at) for entry, count in plan.value(parameter).items()}
    total, most = sum(counts.values()), min(limits.CAVE_FEATURES, room)
    if counts and (min(counts.values()) < 0 or not least <= total <= most):
        asked = " and ".join(f"{count} of `{entry.id}`" for entry, count in counts.items())
        message = f"The map's `{parameter}` came to {asked}, and this cave takes from {least} to {most} in all."
        raise pack_error(at, Code.BAD_MAP, message, "Change the number, or make the cave bigger.")
    return [entry for entry, count in counts.items() for _ in range(count)]


def mark_cells(board: Board, legend: Mapping[str, tuple[Entry, ...]]) -> None:
    """Give each the character that best stands for it; `?` if the legend has none."""
    by_meaning = {frozenset(entries): mark for mark, entries in legend.items()}
    for spot in board.spots.values():
        meanings = map(frozenset, ([spot.entry, *spot.holds], spot.holds or [spot.entry], [spot.entry]))
        spot.mark = next((by_meaning[meaning] for meaning in meanings if meaning in by_meaning), "?")
    board.spots[board.starts[0]].mark = START
