"""All the sheets, and what is known of the ways between them."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from dungeonrules.interpreter.maps.board import COMPASS, STEPS, step
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.maps.squares import side
from dungeonrules.interpreter.model.things import OPPOSITE, Cell
from dungeonrules.session.notebook.pages import CLIMBS, Departure, Page
from dungeonrules.session.notebook.sheets import Sheet, depth

Spot = tuple[Sheet, Cell]


class Atlas:
    def __init__(self, sheet_of: Mapping[Page, Sheet], counts: Mapping[Look, int]) -> None:
        self.sheet_of, self.counts = sheet_of, counts
        self.sheets = list(dict.fromkeys(sheet_of.values()))
        self.seen = Counter(look for sheet in self.sheets for look in sheet.tiles.values())
        self.usual = max(self.seen, key=lambda look: (counts.get(look, 0), self.seen[look]), default=None)
        self.leads: dict[tuple[Spot, str], Spot] = {}  # where a tile took the player or, with a way, a move from it
        self.sweeping: set[Look] = set()  # the sorts of tile that carry off whoever steps on
        self.restless: set[Look] = set()  # and whoever waits there
        self.flowing: set[Look] = set()  # those that carry a short way, and so lie in runs
        self._landings: set[Spot] = set()
        for page in sheet_of:
            self._landings.add(self.spot(page, page.start))
            if page.departure:
                self._learn(page.departure, self.spot(page, page.start))
        self._floors = {(sheet.stack, sheet.floor): sheet for sheet in self.sheets}

    def _learn(self, left: Departure, landing: Spot) -> None:
        if left.is_sure or left.was_entered or left.way:
            self.leads[self.spot(left.page, left.cell), left.way] = landing
        if not left.way and (look := left.page.tiles.get(left.cell)):
            if left.reach is not None:
                self.flowing.add(look)
            if left.was_entered:
                self.sweeping.add(look)
            elif left.is_sure:
                self.restless.add(look)

    def spot(self, page: Page, cell: Cell) -> Spot:
        sheet = self.sheet_of[page]
        return sheet, sheet.cell(page, cell)

    def floor_beyond(self, sheet: Sheet, way: str) -> Sheet | None:
        return self._floors.get((sheet.stack, sheet.floor + STEPS[way][2]))

    def climbed(self, sheet: Sheet, cell: Cell, way: str) -> Sheet | None:
        """The sheet that those stairs lead to, if their other end is drawn."""
        other = self.floor_beyond(sheet, way)
        return other if other and (cell, way) in sheet.stairs and (cell, OPPOSITE[way]) in other.stairs else None

    @cached_property
    def _edges(self) -> dict[Page, dict[str, Cell]]:
        found: dict[Page, dict[str, Cell]] = defaultdict(dict)
        for sheet in self.sheets:
            found[sheet.stack] |= {way: cell for cell, way in sorted(sheet.edges)}
        return found

    def edges(self, sheet: Sheet) -> list[tuple[Cell, str]]:
        """The outer wall is in the same place on every floor."""
        return [(cell, way) for way, cell in self._edges[sheet.stack].items()]

    def faces_out(self, sheet: Sheet, cell: Cell, way: str) -> bool:
        return any(depth(step(cell, way), edge) <= 0 for edge in self.edges(sheet))

    def untried(self, sheet: Sheet, cell: Cell) -> list[str]:
        """None from a tile that has only ever swept the player away, and none through the outer wall."""
        if sheet.tiles.get(cell) in self.sweeping and (sheet, cell) not in self._landings:
            return []
        blank = (way for way in COMPASS if side(cell, way) not in sheet.sides and (cell, way) not in sheet.tried)
        climbs = (way for way in CLIMBS if (cell, way) in sheet.stairs and not self.climbed(sheet, cell, way))
        return [*(way for way in blank if not self.faces_out(sheet, cell, way)), *climbs]

    def openings(self, sheet: Sheet, cell: Cell) -> list[str]:
        """The untried ways that could show a new tile, and not just a short cut."""
        return [way for way in self.untried(sheet, cell) if way in CLIMBS or step(cell, way) not in sheet.tiles]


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
