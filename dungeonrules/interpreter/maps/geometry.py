"""A built board of squares or hexes, as rules measure it: the cost of a walk, range and sight."""

from collections.abc import Container, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.graphs import cheapest_paths
from dungeonrules.interpreter.maps.board import DIAGONALS
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Entry, Place, Thing
from dungeonrules.problems import Code, Position, pack_error

Offset = tuple[int, int]

# Corners, from a cell's middle, on a grid stretched to make them whole numbers. Stretching keeps lines straight.
_SQUARE_CORNERS = ((1, 1), (1, -1))
_HEX_CORNERS = ((0, 2), (1, 1), (1, -1))


class Sightline(NamedTuple):
    """The cells between the two ends of a line of sight."""

    crossed: list[Offset]
    left: list[Offset]  # those that it only touches, at a corner or along an edge
    right: list[Offset]


@lru_cache(maxsize=4096)
def sightline(east: int, south: int, hexes: bool) -> Sightline:
    """Trace a line from the middle of the cell at 0, 0. Hexes side by side are 2 apart; each row is shifted by 1."""
    x_scale, y_scale, corners = (1, 3, _HEX_CORNERS) if hexes else (2, 2, _SQUARE_CORNERS)

    def side_distance(x: int, y: int) -> int:
        """Return how far a point lies to the right of the line, in an arbitrary unit."""
        return east * x_scale * y - south * y_scale * x

    reach = max(abs(side_distance(*corner)) for corner in corners)
    line = Sightline([], [], [])
    for y in range(min(south, 0), max(south, 0) + 1):
        for x in range(min(east, 0) - hexes, max(east, 0) + hexes + 1):
            if (x, y) in ((0, 0), (east, south)) or (hexes and (x + y) % 2):
                continue
            distance = side_distance(x * x_scale, y * y_scale)
            if abs(distance) < reach:
                line.crossed.append((x, y))
            elif abs(distance) == reach:
                (line.right if distance > 0 else line.left).append((x, y))
    return line


_COST_SCALE = 300  # costs are multiplied by this, since whole numbers add up many times faster than fractions


class Terrain(NamedTuple):
    """The fields of a cell's entry that a board reads."""

    cost: Number
    blocks_way: bool
    blocks_sight: bool


def terrain_of(entry: Entry) -> Terrain:
    for name in Terrain._fields:
        if name in entry.kind.stats or (name in entry.fields and name not in entry.constants):
            message = f"A board reads the `{name}` of `{entry.id}`, so it must be a field that never changes."
            fix = f"Declare `{name}` under `fields`, and give it a plain value or a setting."
            raise pack_error(entry.at, Code.BAD_MAP, message, fix)
    field = entry.constants.get
    blocks_way = bool(field("blocks_way"))
    cost = 1 if blocks_way else _require_cost(field("cost", 1), f"The `cost` of `{entry.id}`", entry.at)
    return Terrain(cost, blocks_way, bool(field("blocks_sight")))


def diagonal_of(blueprint: Blueprint) -> Number | None:
    """Return the cost of a diagonal step, or None if the map has none."""
    given = blueprint.options.get("diagonal")
    if not given:
        return None
    if not isinstance(given.constant, Number) or given.constant < 1:
        message = "The map's `diagonal` must be a fixed number, 1 or more."
        raise pack_error(given.at, Code.BAD_MAP, message, "For no diagonal steps, leave it out.")
    return _require_cost(given.constant, "The map's `diagonal`", given.at)


def _require_cost(cost: object, what: str, at: Position) -> Number:
    if not isinstance(cost, Number) or not 0 < cost <= limits.CELL_COST or (cost * _COST_SCALE).denominator != 1:
        message = (
            f"{what} must be a fixed number above 0 and up to {limits.CELL_COST}, no finer than hundredths or thirds."
        )
        raise pack_error(at, Code.BAD_MAP, message, "Write something like 2 or 1.5.")
    return cost


class Paths(NamedTuple):
    """The cheapest paths from one cell. They may end at a cell that cannot be passed through."""

    before: dict[Thing, Thing]
    parts: dict[Thing, int]  # the cost of reaching each, times the square of `_COST_SCALE`

    def cost(self, goal: Thing) -> Number:
        whole, rest = divmod(self.parts[goal], _COST_SCALE**2)
        return Fraction(self.parts[goal], _COST_SCALE**2) if rest else whole


class BoardGeometry:
    """Distances and lines of sight between the places of one built board."""

    def __init__(self, blueprint: Blueprint, things: Iterable[Thing]) -> None:
        self.hexes = blueprint.shape == "hex"
        self.diagonal = diagonal_of(blueprint)
        self.cells: dict[Thing, Offset] = {each: each.cells[0][:2] for each in things if isinstance(each, Place)}
        self._places = {cell: place for place, cell in self.cells.items()}
        terrains = {entry: terrain_of(entry) for entry in dict.fromkeys(place.entry for place in self.cells)}
        self._costs = {entry: int(terrain.cost * _COST_SCALE) for entry, terrain in terrains.items()}
        self._see_through = {
            cell: place for place, cell in self.cells.items() if not terrains[place.entry].blocks_sight
        }
        self._diagonal_costs = dict.fromkeys(DIAGONALS, int((self.diagonal or 1) * _COST_SCALE))
        self._edge_cache: dict[tuple[Thing, bool], list[tuple[Thing, int]]] = {}

    def _edges(self, place: Thing, inward: bool) -> list[tuple[Thing, int]]:
        """Return a place's neighbours, each with the cost of the step. `inward` relies on every exit leading back."""
        if (place, inward) not in self._edge_cache:
            self._edge_cache[place, inward] = [
                (beyond, self._costs[(place if inward else beyond).entry] * self._diagonal_costs.get(way, _COST_SCALE))
                for way, beyond, _ in place.exits
                if beyond in self.cells
            ]
        return self._edge_cache[place, inward]

    def walks(self, end: Thing, through: Container[Thing] | None, inward: bool) -> Paths:
        """Find the cheapest paths from `end` to everywhere; or, if `inward`, from everywhere to `end`."""

        def onward(place: Thing) -> list[tuple[Thing, int]]:
            return self._edges(place, inward) if through is None or place is end or place in through else []

        return Paths(*cheapest_paths(end, onward))

    def _offset(self, one: Thing, other: Thing) -> Offset:
        (x, y), (far_x, far_y) = self.cells[one], self.cells[other]
        return far_x - x, far_y - y

    def range(self, one: Thing, other: Thing) -> Number:
        """Return what the walk between two places would cost on a bare board."""
        across, down = map(abs, self._offset(one, other))
        if self.hexes:
            return max(down, (across + down) // 2)
        diagonals = min(across, down)
        cost = across + down - 2 * diagonals + diagonals * min(self.diagonal or 2, 2)
        return cost.numerator if cost.denominator == 1 else cost

    def around(self, centre: Thing, max_range: Number | None) -> tuple[Thing, ...]:
        """Return the places within a range. With no range, return the neighbours, diagonal too if such steps exist."""
        x, y = self.cells[centre]
        radius = 1 if max_range is None else max(int(max_range), 0)
        across = 2 * radius if self.hexes else radius
        rows, columns = range(y - radius, y + radius + 1), range(x - across, x + across + 1)
        candidates = self._places if radius**2 > len(self._places) else [(x, y) for y in rows for x in columns]
        others = [place for cell in candidates if (place := self._places.get(cell)) and place is not centre]
        if max_range is None and self.diagonal:
            return tuple(others)
        return tuple(place for place in others if self.range(centre, place) <= (1 if max_range is None else max_range))

    def sees(self, one: Thing, other: Thing, through: Container[Thing] | None) -> bool:
        """Return whether the line of sight is clear. It may graze obstacles, but not on both sides."""
        x, y = self.cells[one]

        def is_clear(offsets: list[Offset]) -> bool:
            places = (self._see_through.get((x + east, y + south)) for east, south in offsets)
            return all(place and (through is None or place in through) for place in places)

        line = sightline(*self._offset(one, other), self.hexes)
        return is_clear(line.crossed) and (is_clear(line.left) or is_clear(line.right))
