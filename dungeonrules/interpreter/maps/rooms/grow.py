"""Rooms that are rolled as their doors are opened. Behind each shut door, an unknown place keeps a little space."""

from collections.abc import Iterator

from dungeonrules.interpreter.maps.board import COMPASS, Board, Spot
from dungeonrules.interpreter.maps.rooms.areas import (
    BAND_DEPTH,
    Rect,
    area_size,
    doorstep_mark,
    doorstep_of,
    integer_field,
    map_size,
    position_stats,
    roll_entry,
)
from dungeonrules.interpreter.maps.shape import BuildContext
from dungeonrules.interpreter.model.things import OPPOSITE, Cell, Entry

_RESERVED = 2  # squares each way, behind a shut door


def generate(context: BuildContext) -> Board:
    """Return a board with only the first room, and an unknown place behind each of its doors."""
    board = Board()
    entry = roll_entry(context, "start")
    width, height = map_size(context)
    across, deep = area_size(context, entry)
    across, deep = min(across, width), min(deep, height - _RESERVED - 1)
    spare = width - across
    left = context.integer("start_column", 1, spare + 1) - 1 if "start_column" in context.node else spare // 2
    spot = board.add(entry, *Rect(left, height - deep, left + across - 1, height - 1).cells())
    spot.stats = position_stats(spot.cells)
    board.starts = [spot.cell]
    _Grower(context, board, width, height).open_doors(spot.cell, max(integer_field(context, entry, "exits", 2), 1))
    return board


def grow(context: BuildContext, board: Board, key: Cell) -> list[Cell]:
    """Roll the unknown place at `key`. Return the keys of the spots that have changed or been added."""
    grower = _Grower(context, board, *map_size(context))
    spot = board.spots[key]
    rolled = [each for each, other in board.spots.items() if other.entry is not grower.unknown]
    rooms_to_goal = context.integer("goal_after", 0, 1000) + 1 - len(rolled) if "goal" in context.node else None
    spot.entry = roll_entry(context, "goal" if rooms_to_goal == 0 else "area")
    grower.fit_room(key)
    grower.open_doors(key, integer_field(context, spot.entry, "exits", 2))
    is_last = all(other.entry is not grower.unknown for other in board.spots.values())
    if is_last and (rooms_to_goal is None or rooms_to_goal > 0):
        goes_on = any(grower.open_doors(each, 1, join_existing=False) for each in (key, *reversed(rolled)))
        if rooms_to_goal and not goes_on:
            spot.entry = roll_entry(context, "goal")
    return list(dict.fromkeys([key, *grower.changed]))


class _Grower:
    """Finds space on a board for new rooms and doors."""

    def __init__(self, context: BuildContext, board: Board, width: int, height: int) -> None:
        self.context, self.spots, self.width, self.height = context, board.spots, width, height
        self.unknown: Entry = context.value("unknown")
        self.rects = {key: Rect.around(spot.cells) for key, spot in self.spots.items()}
        self.changed: list[Cell] = []

    def _is_free(self, rect: Rect) -> bool:
        self.context.spend(len(self.rects))
        on_paper = rect.left >= 0 and rect.top >= 0 and rect.right < self.width and rect.bottom < self.height
        return on_paper and not any(map(rect.touches, self.rects.values()))

    def _stretched(self, rect: Rect, ways: tuple[str, ...], length: int) -> Rect:
        """Extend a rectangle each way in turn, until it is long enough or there is no more room."""
        directions = list(ways)
        while directions and rect.length(ways[0]) < length:
            way = directions.pop(0)
            if self._is_free(rect.extended(way)):
                rect = rect.extended(way)
                directions.append(way)
        return rect

    def _rects_behind(self, door: Cell, way: str, across: int, deep: int) -> Iterator[Rect]:
        """Yield two fits behind a door: as deep as can be and then as broad, and the other way about."""
        seed = Rect.around([door])
        sideways = ("east", "west") if way in COMPASS[:2] else ("south", "north")
        yield self._stretched(self._stretched(seed, (way,), deep), sideways, across)
        yield self._stretched(self._stretched(seed, sideways, across), (way,), deep)

    def fit_room(self, key: Cell) -> None:
        """Give a newly rolled room its squares, turned whichever way loses least of it."""
        spot = self.spots[key]
        door = doorstep_of(spot.mark) or key
        way = OPPOSITE[next(iter(spot.exits), "south")]
        del self.rects[key]
        short, long = sorted(area_size(self.context, spot.entry))
        fits = [*self._rects_behind(door, way, short, long), *self._rects_behind(door, way, long, short)]
        self.rects[key] = rect = max(fits, key=Rect.area)
        spot.cells = rect.cells()
        spot.stats = position_stats(spot.cells)

    def open_doors(self, key: Cell, count: int, join_existing: bool = True) -> bool:
        """Open doors to new places where there is space; failing that, to rooms next door. Return whether any did."""
        spot = self.spots[key]
        before = len(spot.exits)
        shut = [way for way in COMPASS if way not in spot.exits]
        spacious = [way for way in shut if self._space_behind(key, way)] if count > 0 else []
        while spacious and len(spot.exits) < before + count:
            way = spacious.pop(self.context.chance.below(len(spacious)))
            if space := self._space_behind(key, way):  # the last door may have taken it
                door, rect = space
                new = Spot(self.unknown, rect.cells(), mark=doorstep_mark(door))
                new.stats = position_stats(new.cells)
                self.spots[new.cell], self.rects[new.cell] = new, rect
                self._join(key, way, new.cell)
        for way in shut if join_existing else ():
            if way not in spot.exits and len(spot.exits) < before + count and (other := self._adjacent_room(key, way)):
                self._join(key, way, other)
        return len(spot.exits) > before

    def _space_behind(self, key: Cell, way: str) -> tuple[Cell, Rect] | None:
        """Return the doorstep on one side that has the most room behind it, and the squares to reserve there."""

        def behind(door: Cell, length: int) -> Rect:
            return max(self._rects_behind(door, way, length, length), key=Rect.area)

        free = [door for door in self.rects[key].doorsteps(way) if self._is_free(Rect.around([door]))]
        reserved = {door: behind(door, _RESERVED) for door in free}
        # The board still knows the place that is being rolled by a square that it may have given up.
        roomy = [
            door
            for door in free
            if reserved[door].area() == _RESERVED**2 and reserved[door].cells()[-1] not in self.spots
        ]
        best = max(roomy, key=lambda door: behind(door, BAND_DEPTH).area(), default=None)
        return (best, reserved[best]) if best else None

    def _adjacent_room(self, key: Cell, way: str) -> Cell | None:
        """Return the key of a rolled room just beyond one wall, if it has no door on that side yet."""
        doorsteps = set(self.rects[key].doorsteps(way))
        for other, spot in self.spots.items():
            is_free = spot.entry is not self.unknown and OPPOSITE[way] not in spot.exits
            if is_free and not doorsteps.isdisjoint(spot.cells):
                return other
        return None

    def _join(self, key: Cell, way: str, other: Cell) -> None:
        self.spots[key].exits[way], self.spots[other].exits[OPPOSITE[way]] = other, key
        self.changed += [key, other]
