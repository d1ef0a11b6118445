"""The shortest way that the notebook knows, by steps, stairs and whatever has carried the player before."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from dungeonrules.console.notebook.atlas import Atlas, Spot
from dungeonrules.console.notebook.pages import CLIMBS
from dungeonrules.interpreter.maps.board import COMPASS, step
from dungeonrules.interpreter.maps.squares import side

WAIT = "wait"


class Move(NamedTuple):
    spot: Spot
    way: str  # a direction, or WAIT


class Route(NamedTuple):
    moves: list[Move]
    end: Spot


class Routes:
    def __init__(self, atlas: Atlas, start: Spot) -> None:
        self._atlas, self._start = atlas, start

    def to(self, is_wanted: Callable[[Spot], object]) -> Route | None:
        """The nearest."""
        end = spot = next(filter(is_wanted, self._last_moves), None)
        moves: list[Move] = []
        while spot and (move := self._last_moves[spot]):
            moves.append(move)
            spot = move.spot
        return Route(moves[::-1], end) if end else None

    def gambles(self, spot: Spot) -> list[str]:
        """The moves from there that are known to carry the player off, but not where to."""
        return [way for way, end in self._moves(spot) if end is None]

    @cached_property
    def _last_moves(self) -> dict[Spot, Move | None]:
        """For each spot that can be reached, nearest first."""
        found: dict[Spot, Move | None] = {self._start: None}
        waiting = deque(found)
        while waiting:
            spot = waiting.popleft()
            for way, end in self._moves(spot):
                if end and end not in found:
                    found[end] = Move(spot, way)
                    waiting.append(end)
        return found

    def _moves(self, spot: Spot) -> Iterator[tuple[str, Spot | None]]:
        atlas, (sheet, cell) = self._atlas, spot
        for way in COMPASS:
            ahead, point = step(cell, way), side(cell, way)
            if (spot, way) in atlas.leads:
                yield way, atlas.leads[spot, way]
            elif sheet.sides.get(point) not in ("open", "gap") or (cell, way) in sheet.tried:
                continue
            elif (look := sheet.tiles.get(ahead)) not in atlas.sweeping:
                yield way, (sheet, ahead)
            else:
                yield way, None if look == sheet.tiles.get(cell) else atlas.leads.get(((sheet, ahead), ""))
        for way in CLIMBS:
            if other := atlas.climbed(sheet, cell, way):
                yield way, (other, cell)
        if sheet.tiles.get(cell) in atlas.restless:
            yield WAIT, atlas.leads.get((spot, ""))
