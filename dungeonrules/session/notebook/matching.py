"""Where one sheet might lie on another. It is a guess, made from the sheets alone."""

from collections.abc import Iterator
from itertools import islice
from math import log2
from typing import NamedTuple

from dungeonrules.interpreter.model.things import Cell
from dungeonrules.session.notebook.atlas import Atlas, Spot
from dungeonrules.session.notebook.pages import ORIGIN, Page
from dungeonrules.session.notebook.sheets import Sheet, apart, both_sides, depth, minus, plus, shifted

# Evidence is the odds on a fit, in bits: 0 is evens, and each one more doubles them.
LIKELY = 2
PROBABLE = -1
_NAMED = 2  # landmarks in a verdict
_SIDE_BITS = {"open": 0.6, "gap": 0.6, "wall": 1.0, "clash": 0.0}
_PORCH_BITS = 2.5  # of the sides of a tile outside the outer wall, which all such tiles have alike
_TRIED_BITS = 0.7
_SAME_MOVE_BITS = 12
_FLOWING_BITS = 0.3  # one stretch of a river is much like the next
_STAYED = "you may never have moved"
_LEAST_AREA = 64  # tiles that a maze is taken to have, if the rules do not say
_TETHERS = 12  # of a sheet, the newest
_LONGEST_TETHER = 12  # steps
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

    @property
    def may_have_stayed(self) -> bool:
        return self.same_move == _STAYED

    def in_words(self) -> str:
        if self.clashes:
            return f"they disagree in {counted(self.clashes, 'place')}"
        if self.is_outside:
            return "one would lie outside the outer wall, or further than you drifted"
        if not self.tiles + self.sides:
            return "they do not touch"
        tiles = counted(self.tiles, "tile") + f" ({', '.join(self.landmarks[:_NAMED])})" * bool(self.landmarks)
        shared = " and ".join([tiles] * bool(self.tiles) + [counted(self.sides, "side")] * bool(self.sides))
        agree = f"{shared} agree{'s' * (self.tiles + self.sides == 1)}"
        if self.same_move:
            return f"{agree}, and {self.same_move}"
        if self.evidence < PROBABLE:
            return f"only {agree}: too little to tell"
        return f"{agree}: {'a strong' if self.evidence >= LIKELY else 'a probable'} match"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class _Tether(NamedTuple):
    """A cell of one sheet is within so many steps of a spot, on the same floor."""

    cell: Cell
    source: Spot
    reach: int


class Fitter:
    """Places one sheet. `anchor` is the cell of it that matters most: where the player is."""

    def __init__(self, atlas: Atlas, sheet: Sheet, anchor: Cell) -> None:
        self._atlas, self._sheet, self._anchor = atlas, sheet, anchor
        self._others = [other for other in reversed(atlas.sheets) if other.stack is not sheet.stack]
        seen = atlas.seen
        self._area = max(atlas.counts.values()) if atlas.usual in atlas.counts else max(seen.total(), _LEAST_AREA)
        shares = {look: atlas.counts.get(look, 0) / self._area or count / seen.total() for look, count in seen.items()}
        self._rarity = {look: max(-log2(share), 0) for look, share in shares.items()}
        self._rarity |= dict.fromkeys(atlas.flowing, _FLOWING_BITS)
        self._tethers: dict[Sheet, list[_Tether]] = {}
        self._same_moves = dict.fromkeys(self._reached_alike(), "the same move led to both")
        self._same_moves |= dict.fromkeys(self._left_in_doubt(), _STAYED)

    def fits(self) -> list[Fit]:
        """The places where nothing clashes, likeliest first. Two places on one sheet each tell against the other."""
        most = _MOST_WORK // (1 + len(self._sheet.tiles) + len(self._sheet.sides))
        places = dict.fromkeys(islice(self._places(), most))
        judged = (self.judge(*place) for place in places if not self._clashes(*place))
        fits = sorted((fit for fit in judged if not fit.is_outside), key=lambda fit: -fit.evidence)
        best: dict[Sheet, list[float]] = {}
        for fit in fits:
            best.setdefault(fit.onto, []).append(fit.evidence)

        def less_its_rival(fit: Fit) -> Fit:
            first, second, *_ = *best[fit.onto], 0.0
            return fit._replace(evidence=fit.evidence - max(second if fit.evidence == first else first, 0))

        return sorted(map(less_its_rival, fits), key=lambda fit: -fit.evidence)

    def judge(self, onto: Sheet, offset: Cell) -> Fit:
        tiles, sides = list(self._tiles(onto, offset)), list(self._sides(onto, offset))
        agreed = [bits for bits in tiles if bits is not None]
        same_move, room = self._same_moves.get((onto, offset), ""), self._room(onto, offset)
        evidence = sum(agreed) + sum(_SIDE_BITS[state] for state in sides) + _SAME_MOVE_BITS * bool(same_move)
        evidence += sum((plus(cell, offset), way) in onto.tried for cell, way in self._sheet.tried) * _TRIED_BITS
        porches = {(plus(cell, offset), way) for cell, way in self._sheet.edges} & onto.edges
        evidence -= len(porches) * _PORCH_BITS + log2(room or self._area)
        clashes = len(tiles) - len(agreed) + sides.count("clash")
        shared = (look for cell, look in self._sheet.tiles.items() if onto.tiles.get(plus(cell, offset)) == look)
        landmarks = tuple(dict.fromkeys(look.name.lower() for look in shared if look != self._atlas.usual))
        counts = len(agreed), len(sides) - sides.count("clash"), clashes
        back = minus(ORIGIN, offset)
        is_outside = not room or self._shuts_out(onto, self._sheet, offset) or self._shuts_out(self._sheet, onto, back)
        return Fit(onto, offset, *counts, same_move, evidence, landmarks, is_outside)

    def _shuts_out(self, sheet: Sheet, other: Sheet, offset: Cell) -> bool:
        """Whether the other, moved by `offset`, would cross the outer wall. Only a tile with an edge lies outside."""
        porches = {cell for cell, _ in other.edges}
        edges = self._atlas.edges(sheet)
        return any(depth(plus(cell, offset), edge) < (cell not in porches) for edge in edges for cell in other.tiles)

    def _room(self, onto: Sheet, offset: Cell) -> int:
        """How many places it could have had, going by how far the player can have drifted. 0 if this is not one."""
        ours, theirs = self._tethered(self._sheet), self._tethered(onto)
        spans = [(apart(plus(cell, offset), at), reach) for cell, (sheet, at), reach in ours if sheet is onto]
        spans += [(apart(plus(at, offset), cell), reach) for cell, (sheet, at), reach in theirs if sheet is self._sheet]
        spans += [
            (apart(plus(one.cell, offset), other.cell), one.reach + other.reach + apart(one.source[1], other.source[1]))
            for one in ours
            for other in theirs
            if one.source[0] is other.source[0]
        ]
        if any(span > reach for span, reach in spans):
            return 0
        return min([self._area, *(reach * (reach + 1) + 1 for _, reach in spans)])

    def _tethered(self, sheet: Sheet) -> list[_Tether]:
        if sheet not in self._tethers:
            found = (tether for page in reversed(sheet.placed) for tether in self._upstream(sheet, page))
            self._tethers[sheet] = list(islice(found, _TETHERS))
        return self._tethers[sheet]

    def _upstream(self, sheet: Sheet, page: Page) -> Iterator[_Tether]:
        """Each page that the player drifted from, on the way to this one."""
        cell, reach = sheet.cell(page, page.start), 0
        for _ in range(_TETHERS):
            left = page.departure
            if not left or left.reach is None or (reach := reach + left.reach) > _LONGEST_TETHER:
                return
            if (source := self._atlas.spot(left.page, left.cell))[0] is not sheet:
                yield _Tether(cell, source, reach)
            page, reach = left.page, reach + apart(left.cell, left.page.start)

    def _clashes(self, onto: Sheet, offset: Cell) -> bool:
        return "clash" in self._sides(onto, offset) or None in self._tiles(onto, offset)

    def _tiles(self, onto: Sheet, offset: Cell) -> Iterator[float | None]:
        """For each tile that both have: its worth as evidence, or None if they differ."""
        for cell, look in self._sheet.tiles.items():
            if other := onto.tiles.get(plus(cell, offset)):
                ours, theirs = self._sheet.climbs(cell), onto.climbs(plus(cell, offset))
                yield self._rarity[look] if other == look and (ours == theirs or not (ours and theirs)) else None

    def _sides(self, onto: Sheet, offset: Cell) -> Iterator[str]:
        for point, state in self._sheet.sides.items():
            if other := onto.sides.get(shifted(point, offset)):
                yield both_sides(state, other)

    def _places(self) -> Iterator[tuple[Sheet, Cell]]:
        """Those that put a landmark on its like; then those that put the anchor on its like."""
        yield from self._same_moves
        tiles = self._sheet.tiles
        landmarks = [cell for cell, look in tiles.items() if look != self._atlas.usual]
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
            if (left := page.departure) and left.may_have_stayed:
                source, cell = self._atlas.spot(left.page, left.cell)
                if source.stack is not self._sheet.stack:
                    yield source, minus(cell, self._sheet.cell(page, page.start))

    def _arrivals(self, sheet: Sheet) -> Iterator[tuple[tuple[Spot, str], Cell]]:
        """Each move that began one of its pages, and where on the sheet that was."""
        for page in sheet.placed:
            if left := page.departure:
                yield (self._atlas.spot(left.page, left.cell), left.way), sheet.cell(page, page.start)
