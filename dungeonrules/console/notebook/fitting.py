"""Where one sheet might lie on another. It is a guess, made from the sheets alone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from math import log2
from typing import NamedTuple

from dungeonrules.console.notebook.pages import ORIGIN, Page
from dungeonrules.console.notebook.sheets import Sheet, both_sides, minus, plus, shifted
from dungeonrules.maps.board import Cell

# Evidence is in bits: each one halves the chance that two sheets agree by luck.
LIKELY = 12
PROBABLE = 6  # below this, the best fit is wrong as often as not
_NAMED = 2  # landmarks in a verdict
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
    same_move: str  # in words, if the moves that began the pages point to this place
    evidence: float
    landmarks: tuple[str, ...]  # the tiles that agree, other than the usual sort
    is_outside: bool

    def in_words(self) -> str:
        if self.clashes:
            return f"they disagree in {_counted(self.clashes, 'place')}"
        if self.is_outside:
            return "one would lie outside the other's outer wall"
        if not self.tiles + self.sides:
            return "they do not touch"
        tiles = _counted(self.tiles, "tile") + f" ({', '.join(self.landmarks[:_NAMED])})" * bool(self.landmarks)
        shared = " and ".join([tiles] * bool(self.tiles) + [_counted(self.sides, "side")] * bool(self.sides))
        agree = f"{shared} agree{'s' * (self.tiles + self.sides == 1)}"
        if self.same_move:
            return f"{agree}, and {self.same_move}"
        if self.evidence < PROBABLE:
            return f"only {agree}: too little to tell"
        return f"{agree}: {'a strong' if self.evidence >= LIKELY else 'a probable'} match"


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
        self._same_moves = dict.fromkeys(self._reached_alike(), "the same move led to both")
        self._same_moves |= dict.fromkeys(self._left_in_doubt(), "you may never have moved")

    def fits(self) -> list[Fit]:
        """The places where nothing clashes, likeliest first."""
        most = _MOST_WORK // (1 + len(self._sheet.tiles) + len(self._sheet.sides))
        places = dict.fromkeys(islice(self._places(), most))
        fits = [self.judge(*place) for place in places if not self._clashes(*place)]
        return sorted((fit for fit in fits if not fit.is_outside), key=lambda fit: -fit.evidence)

    def judge(self, onto: Sheet, offset: Cell) -> Fit:
        tiles, sides = list(self._tiles(onto, offset)), list(self._sides(onto, offset))
        agreed = [bits for bits in tiles if bits is not None]
        same_move = self._same_moves.get((onto, offset), "")
        evidence = sum(agreed) + sum(_SIDE_BITS[state] for state in sides) + _SAME_MOVE_BITS * bool(same_move)
        clashes = len(tiles) - len(agreed) + sides.count("clash")
        shared = (look for cell, look in self._sheet.tiles.items() if onto.tiles.get(plus(cell, offset)) == look)
        landmarks = tuple(dict.fromkeys(look.name.lower() for look in shared if look != self._usual))
        counts = len(agreed), len(sides) - sides.count("clash"), clashes
        return Fit(onto, offset, *counts, same_move, evidence, landmarks, self._is_outside(onto, offset))

    def _is_outside(self, onto: Sheet, offset: Cell) -> bool:
        return onto.shuts_out(self._sheet, offset) or self._sheet.shuts_out(onto, minus(ORIGIN, offset))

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

    def _left_in_doubt(self) -> Iterator[tuple[Sheet, Cell]]:
        for page in self._sheet.placed:
            left = page.departure
            if left and left.may_have_stayed and (source := self._sheets[left.page]) in self._others:
                yield source, minus(source.cell(left.page, left.cell), self._sheet.cell(page, page.start))

    def _arrivals(self, sheet: Sheet) -> Iterator[tuple[tuple[Sheet, Cell, str], Cell]]:
        """Each move that began one of its pages, and where on the sheet that was."""
        for page in sheet.placed:
            if page.departure:
                left, cell, way, _ = page.departure
                source = self._sheets[left]
                yield (source, source.cell(left, cell), way), sheet.cell(page, page.start)
