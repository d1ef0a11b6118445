"""Where one sheet might lie on another. It is a guess, made from the sheets alone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from math import log2
from typing import NamedTuple

from dungeonrules.console.notebook.pages import Page
from dungeonrules.console.notebook.sheets import Sheet, both_sides, minus, plus, shifted
from dungeonrules.maps.board import Cell

# Evidence is in bits: each one halves the chance that two sheets agree by luck.
LIKELY = 12
_SIDE_BITS = {"open": 0.6, "gap": 0.6, "wall": 1.0, "clash": 0.0}
_SAME_MOVE_BITS = 20
_MOST_WORK = 300_000  # tiles and sides compared in one search: a fraction of a second, however much a pack sketches


class Fit(NamedTuple):
    """A cell of the sheet that is being placed, plus `offset`, is the same place on `onto`."""

    onto: Sheet
    offset: Cell
    tiles: int  # how many agree
    sides: int
    clashes: int
    same_move: bool  # both were reached by one move, from one spot
    evidence: float

    def in_words(self) -> str:
        if self.clashes:
            return f"they disagree in {_counted(self.clashes, 'place')}"
        if not self.tiles + self.sides:
            return "they do not touch"
        agree = f"{_counted(self.tiles, 'tile')} and {_counted(self.sides, 'side')} agree"
        if self.same_move:
            return f"{agree}, and the same move led to both"
        return f"{agree}, which {'is unlikely to be' if self.evidence >= LIKELY else 'may be'} luck"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Fitter:
    """Places one sheet. `anchor` is the cell of it that matters most: where the player is."""

    def __init__(self, sheet: Sheet, anchor: Cell, sheets: Mapping[Page, Sheet]) -> None:
        self._sheet, self._anchor, self._sheets = sheet, anchor, sheets
        every = dict.fromkeys(sheets.values())
        self._others = [other for other in reversed(every) if other.stack is not sheet.stack]
        seen = Counter(look for each in every for look in each.tiles.values())
        self._rarity = {look: log2(seen.total() / count) for look, count in seen.items()}
        self._usual = max(seen, key=seen.__getitem__, default=None)
        self._same_moves = self._reached_alike()

    def fits(self) -> list[Fit]:
        """The places where nothing clashes, likeliest first."""
        most = _MOST_WORK // (1 + len(self._sheet.tiles) + len(self._sheet.sides))
        places = dict.fromkeys(islice(self._places(), most))
        fits = [self.judge(*place) for place in places if not self._clashes(*place)]
        return sorted(fits, key=lambda fit: -fit.evidence)

    def judge(self, onto: Sheet, offset: Cell) -> Fit:
        tiles, sides = list(self._tiles(onto, offset)), list(self._sides(onto, offset))
        agreed = [bits for bits in tiles if bits is not None]
        same_move = (onto, offset) in self._same_moves
        evidence = sum(agreed) + sum(_SIDE_BITS[state] for state in sides) + _SAME_MOVE_BITS * same_move
        clashes = len(tiles) - len(agreed) + sides.count("clash")
        return Fit(onto, offset, len(agreed), len(sides) - sides.count("clash"), clashes, same_move, evidence)

    def _clashes(self, onto: Sheet, offset: Cell) -> bool:
        return "clash" in self._sides(onto, offset) or None in self._tiles(onto, offset)

    def _tiles(self, onto: Sheet, offset: Cell) -> Iterator[float | None]:
        """For each tile that both have: its worth as evidence, or None if they differ."""
        for cell, look in self._sheet.tiles.items():
            if other := onto.tiles.get(plus(cell, offset)):
                yield self._rarity[look] if other == look else None

    def _sides(self, onto: Sheet, offset: Cell) -> Iterator[str]:
        for point, state in self._sheet.sides.items():
            if other := onto.sides.get(shifted(point, offset)):
                yield both_sides(state, other)

    def _places(self) -> Iterator[tuple[Sheet, Cell]]:
        """Those that put a landmark on its like; then those that put the anchor on its like."""
        yield from self._same_moves
        tiles = self._sheet.tiles
        landmarks = [cell for cell, look in tiles.items() if look != self._usual]
        alike: dict[object, list[tuple[Sheet, Cell]]] = {}
        for other in self._others:
            for cell, look in other.tiles.items():
                alike.setdefault(look, []).append((other, cell))
        for cell in (*landmarks, self._anchor):
            yield from ((other, minus(there, cell)) for other, there in alike.get(tiles.get(cell), ()))

    def _reached_alike(self) -> list[tuple[Sheet, Cell]]:
        ours, theirs = dict(self._arrivals(self._sheet)), self._others
        found = ((other, move, there) for other in theirs for move, there in self._arrivals(other))
        return [(other, minus(there, ours[move])) for other, move, there in found if move in ours]

    def _arrivals(self, sheet: Sheet) -> Iterator[tuple[tuple[Sheet, Cell, str], Cell]]:
        """Each move that began one of its pages, and where on the sheet that was."""
        for page in sheet.placed:
            if page.departure:
                left, cell, way = page.departure
                source = self._sheets[left]
                yield (source, source.cell(left, cell), way), sheet.cell(page, page.start)
