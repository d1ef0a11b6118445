"""Rooms that are rolled as their doors are opened. Behind each shut door, an unknown place keeps a little space."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.interpreter.maps.board import COMPASS, STEPS, Board, Spot, step
from dungeonrules.interpreter.maps.plan import Plan
from dungeonrules.interpreter.maps.rooms.areas import DEPTH, doorstep, entry_for, mark_for, measure, paper, size, where
from dungeonrules.interpreter.model.things import OPPOSITE, Cell, Entry

_KEPT = 2  # squares each way, behind a shut door


class _Block(NamedTuple):
    """Some squares, with both ends counted."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def between(first: Cell, last: Cell) -> "_Block":
        return _Block(*first[:2], *last[:2])

    def cells(self) -> tuple[Cell, ...]:
        return tuple((x, y, 0) for y in range(self.top, self.bottom + 1) for x in range(self.left, self.right + 1))

    def length(self, way: str) -> int:
        return 1 + (self.right - self.left if STEPS[way][0] else self.bottom - self.top)

    def area(self) -> int:
        return self.length("east") * self.length("south")

    def wider(self, way: str) -> "_Block":
        east, south, _ = STEPS[way]
        left, top, right, bottom = self
        return _Block(left + min(east, 0), top + min(south, 0), right + max(east, 0), bottom + max(south, 0))

    def crowds(self, other: "_Block") -> bool:
        """There is no square of wall between them."""
        across = self.left - 1 <= other.right and other.left <= self.right + 1
        return across and self.top - 1 <= other.bottom and other.top <= self.bottom + 1

    def doorsteps(self, way: str) -> list[Cell]:
        """The squares just beyond one wall, from the middle outward."""
        cells = self.cells()
        inside = set(cells)
        along = [step(step(cell, way), way) for cell in cells if step(cell, way) not in inside]
        return sorted(along, key=lambda cell: abs(2 * along.index(cell) - len(along) + 1))


def begin(plan: Plan) -> Board:
    board, entry = Board(), entry_for(plan, "start")
    width, height = paper(plan)
    across, deep = size(plan, entry)
    across, deep = min(across, width), min(deep, height - _KEPT - 1)
    left = plan.whole("start_column", 1, width - across + 1) - 1 if "start_column" in plan.node else None
    left = (width - across) // 2 if left is None else left
    spot = board.add(entry, *_Block(left, height - deep, left + across - 1, height - 1).cells())
    spot.stats, board.starts = where(spot.cells), [spot.cell]
    _Paper(plan, board, width, height).open_doors(spot.cell, max(measure(plan, entry, "exits", 2), 1))
    return board


def grow(plan: Plan, board: Board, key: Cell) -> list[Cell]:
    sheet, spot = _Paper(plan, board, *paper(plan)), board.spots[key]
    rolled = [each for each, other in board.spots.items() if other.entry is not sheet.unknown]
    to_go = plan.whole("goal_after", 0, 1000) + 1 - len(rolled) if "goal" in plan.node else None
    spot.entry = entry_for(plan, "goal" if to_go == 0 else "area")
    sheet.fit(key)
    sheet.open_doors(key, measure(plan, spot.entry, "exits", 2))
    is_last = all(other.entry is not sheet.unknown for other in board.spots.values())
    if is_last and (to_go is None or to_go > 0):
        goes_on = any(sheet.open_doors(each, 1, to_the_known=False) for each in (key, *reversed(rolled)))
        if to_go and not goes_on:
            spot.entry = entry_for(plan, "goal")
    return list(dict.fromkeys([key, *sheet.changed]))


class _Paper:
    def __init__(self, plan: Plan, board: Board, width: int, height: int) -> None:
        self.plan, self.spots, self.width, self.height = plan, board.spots, width, height
        self.unknown: Entry = plan.value("unknown")
        self.blocks = {key: _Block.between(spot.cells[0], spot.cells[-1]) for key, spot in self.spots.items()}
        self.changed: list[Cell] = []

    def _is_free(self, block: _Block) -> bool:
        self.plan.spend(len(self.blocks))
        on_paper = block.left >= 0 and block.top >= 0 and block.right < self.width and block.bottom < self.height
        return on_paper and not any(map(block.crowds, self.blocks.values()))

    def _stretched(self, block: _Block, ways: tuple[str, ...], length: int) -> _Block:
        """Each way in turn, until it is long enough or there is no more room."""
        going = list(ways)
        while going and block.length(ways[0]) < length:
            way = going.pop(0)
            if self._is_free(block.wider(way)):
                block = block.wider(way)
                going.append(way)
        return block

    def _fits(self, door: Cell, way: str, across: int, deep: int) -> Iterator[_Block]:
        """Inward from a door: as deep as can be and then as broad, and the other way about."""
        seed, sideways = _Block.between(door, door), ("east", "west") if way in COMPASS[:2] else ("south", "north")
        yield self._stretched(self._stretched(seed, (way,), deep), sideways, across)
        yield self._stretched(self._stretched(seed, sideways, across), (way,), deep)

    def fit(self, key: Cell) -> None:
        """Turned whichever way loses least of it."""
        spot = self.spots[key]
        door, way = doorstep(spot.mark) or key, OPPOSITE[next(iter(spot.exits), "south")]
        del self.blocks[key]
        short, long = sorted(size(self.plan, spot.entry))
        fits = [*self._fits(door, way, short, long), *self._fits(door, way, long, short)]
        self.blocks[key] = block = max(fits, key=_Block.area)
        spot.cells = block.cells()
        spot.stats = where(spot.cells)

    def open_doors(self, key: Cell, count: int, to_the_known: bool = True) -> bool:
        """To new places, where there is space; failing that, to rooms next door. Gives whether any opened."""
        spot = self.spots[key]
        had, shut = len(spot.exits), [way for way in COMPASS if way not in spot.exits]
        spacious = [way for way in shut if self._space(key, way)] if count > 0 else []
        while spacious and len(spot.exits) < had + count:
            way = spacious.pop(self.plan.chance.below(len(spacious)))
            if space := self._space(key, way):  # the last door may have taken it
                door, block = space
                new = Spot(self.unknown, block.cells(), mark=mark_for(door))
                self.spots[new.cell], self.blocks[new.cell], new.stats = new, block, where(new.cells)
                self._join(key, way, new.cell)
        for way in shut if to_the_known else ():
            if way not in spot.exits and len(spot.exits) < had + count and (other := self._next_door(key, way)):
                self._join(key, way, other)
        return len(spot.exits) > had

    def _space(self, key: Cell, way: str) -> tuple[Cell, _Block] | None:
        """The doorstep on one side that has the most room behind it, and the part of that which it keeps."""

        def behind(door: Cell, length: int) -> _Block:
            return max(self._fits(door, way, length, length), key=_Block.area)

        free = [door for door in self.blocks[key].doorsteps(way) if self._is_free(_Block.between(door, door))]
        kept = {door: behind(door, _KEPT) for door in free}
        # The board still knows the place that is being rolled by a square that it may have given up.
        roomy = [door for door in free if kept[door].area() == _KEPT**2 and kept[door].cells()[-1] not in self.spots]
        best = max(roomy, key=lambda door: behind(door, DEPTH).area(), default=None)
        return (best, kept[best]) if best else None

    def _next_door(self, key: Cell, way: str) -> Cell | None:
        doorsteps = set(self.blocks[key].doorsteps(way))
        for other, spot in self.spots.items():
            is_free = spot.entry is not self.unknown and OPPOSITE[way] not in spot.exits
            if is_free and not doorsteps.isdisjoint(spot.cells):
                return other
        return None

    def _join(self, key: Cell, way: str, other: Cell) -> None:
        self.spots[key].exits[way], self.spots[other].exits[OPPOSITE[way]] = other, key
        self.changed += [key, other]
