"""Guessing where one sheet might lie on another, from the sheets alone."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from math import log2
from typing import NamedTuple

from dungeonrules.interpreter.model.things import Cell
from dungeonrules.session.notebook.atlas import Atlas, Spot
from dungeonrules.session.notebook.pages import ORIGIN, Page
from dungeonrules.session.notebook.sheets import Sheet, depth_inside, distance, merge_sides, minus, plus, shift_point
from dungeonrules.text import count_of, join_words

# Evidence is the odds on a match, in bits: 0 is evens, and each one more doubles them.
LIKELY = 2
PROBABLE = -1
_MAX_LANDMARKS = 2  # named in a verdict
_SIDE_BITS = {"open": 0.6, "gap": 0.6, "wall": 1.0, "clash": 0.0}
_OUTSIDE_TILE_BITS = 2.5  # of the sides of a tile outside the outer wall, which all such tiles have alike
_TRIED_BITS = 0.7
_SAME_MOVE_BITS = 12
_DRIFTING_BITS = 0.3  # tiles that carry a player along look alike, so they are little evidence of a match
STAYED = "you may never have moved"
_MIN_AREA = 64  # tiles that a maze is taken to have, if the rules do not say
_MAX_BOUNDS = 12  # of a sheet, the newest
_MAX_DRIFT = 12  # steps
_MAX_COMPARISONS = 300_000  # of tiles and sides in one search: a fraction of a second, however much a pack sketches

Placement = tuple[Sheet, Cell]  # another sheet, and an offset on it


class Match(NamedTuple):
    """A possible join: a cell of the sheet that is being placed, plus `offset`, is the same place on `onto`."""

    onto: Sheet
    offset: Cell
    tiles: int  # how many agree
    sides: int
    clashes: int
    same_move: str  # in words, if the moves that began the pages point to this place
    evidence: float
    landmarks: tuple[str, ...]  # the tiles that agree, other than the usual sort
    is_outside: bool

    def describe(self) -> str:
        if self.clashes:
            return f"they disagree in {count_of(self.clashes, 'place')}"
        if self.is_outside:
            return "one would lie outside the outer wall, or further than you drifted"
        if not self.tiles + self.sides:
            return "they do not touch"
        shared = []
        if self.tiles:
            landmarks = f" ({', '.join(self.landmarks[:_MAX_LANDMARKS])})" if self.landmarks else ""
            shared.append(count_of(self.tiles, "tile") + landmarks)
        if self.sides:
            shared.append(count_of(self.sides, "side"))
        agree = f"{join_words(shared)} {'agrees' if self.tiles + self.sides == 1 else 'agree'}"
        if self.same_move:
            return f"{agree}, and {self.same_move}"
        if self.evidence < PROBABLE:
            return f"only {agree}: too little to tell"
        return f"{agree}: {'a strong' if self.evidence >= LIKELY else 'a probable'} match"


class _DriftBound(NamedTuple):
    """A limit on where a sheet can lie: its `cell` is within `reach` steps of `source`, on the same floor."""

    cell: Cell
    source: Spot
    reach: int


class Matcher:
    """Finds the matches for one sheet. `anchor` is the cell of it that matters most: where the player is."""

    def __init__(self, atlas: Atlas, sheet: Sheet, anchor: Cell) -> None:
        self._atlas, self._sheet, self._anchor = atlas, sheet, anchor
        self._others = [other for other in reversed(atlas.sheets) if other.stack is not sheet.stack]
        seen = atlas.seen
        self._area = max(atlas.counts.values()) if atlas.usual in atlas.counts else max(seen.total(), _MIN_AREA)
        shares = {look: atlas.counts.get(look, 0) / self._area or count / seen.total() for look, count in seen.items()}
        self._rarity = {look: max(-log2(share), 0) for look, share in shares.items()}
        self._rarity |= dict.fromkeys(atlas.drifting, _DRIFTING_BITS)
        self._bounds: dict[Sheet, list[_DriftBound]] = {}
        self._same_moves = dict.fromkeys(self._same_move_candidates(), "the same move led to both")
        self._same_moves |= dict.fromkeys(self._stayed_candidates(), STAYED)

    def matches(self) -> list[Match]:
        """Return the matches with no clash, likeliest first. Two matches on one sheet count against each other."""
        most = _MAX_COMPARISONS // (1 + len(self._sheet.tiles) + len(self._sheet.sides))
        places = dict.fromkeys(islice(self._candidates(), most))
        judged = (self.evaluate(*place) for place in places if not self._clashes(*place))
        matches = sorted((match for match in judged if not match.is_outside), key=lambda match: -match.evidence)
        best = defaultdict(list)
        for match in matches:
            best[match.onto].append(match.evidence)

        def minus_rival(match: Match) -> Match:
            first, second, *_ = *best[match.onto], 0.0
            return match._replace(evidence=match.evidence - max(second if match.evidence == first else first, 0))

        return sorted(map(minus_rival, matches), key=lambda match: -match.evidence)

    def evaluate(self, onto: Sheet, offset: Cell) -> Match:
        """Weigh the evidence that the sheet lies at one offset on another."""
        tiles, sides = list(self._compare_tiles(onto, offset)), list(self._compare_sides(onto, offset))
        agreed = [bits for bits in tiles if bits is not None]
        same_move, room = self._same_moves.get((onto, offset), ""), self._possible_places(onto, offset)
        evidence = sum(agreed) + sum(_SIDE_BITS[state] for state in sides) + (_SAME_MOVE_BITS if same_move else 0)
        evidence += sum((plus(cell, offset), way) in onto.tried for cell, way in self._sheet.tried) * _TRIED_BITS
        outside_tiles = {(plus(cell, offset), way) for cell, way in self._sheet.edges} & onto.edges
        evidence -= len(outside_tiles) * _OUTSIDE_TILE_BITS + log2(room or self._area)
        clashes = len(tiles) - len(agreed) + sides.count("clash")
        shared = (look for cell, look in self._sheet.tiles.items() if onto.tiles.get(plus(cell, offset)) == look)
        landmarks = tuple(dict.fromkeys(look.name.lower() for look in shared if look != self._atlas.usual))
        counts = len(agreed), len(sides) - sides.count("clash"), clashes
        is_outside = not room or self._crosses_outer_wall(onto, self._sheet, offset)
        is_outside = is_outside or self._crosses_outer_wall(self._sheet, onto, minus(ORIGIN, offset))
        return Match(onto, offset, *counts, same_move, evidence, landmarks, is_outside)

    def _crosses_outer_wall(self, sheet: Sheet, other: Sheet, offset: Cell) -> bool:
        """Return whether `other`, moved by `offset`, would cross the outer wall. A tile with an edge may be outside."""
        outside = {cell for cell, _ in other.edges}
        pairs = product(self._atlas.edges(sheet), other.tiles)
        return any(depth_inside(plus(cell, offset), edge) < (cell not in outside) for edge, cell in pairs)

    def _possible_places(self, onto: Sheet, offset: Cell) -> int:
        """Return how many places drifting allows the sheet to have, or 0 if this is not one of them."""
        ours, theirs = self._drift_bounds(self._sheet), self._drift_bounds(onto)
        spans = [(distance(plus(cell, offset), at), reach) for cell, (on, at), reach in ours if on is onto]
        spans += [(distance(plus(at, offset), cell), reach) for cell, (on, at), reach in theirs if on is self._sheet]
        for (cell, (on, at), reach), (its_cell, (its_sheet, its_at), its_reach) in product(ours, theirs):
            if on is its_sheet:
                spans.append((distance(plus(cell, offset), its_cell), reach + its_reach + distance(at, its_at)))
        if any(span > reach for span, reach in spans):
            return 0
        return min([self._area, *(reach * (reach + 1) + 1 for _, reach in spans)])

    def _drift_bounds(self, sheet: Sheet) -> list[_DriftBound]:
        if sheet not in self._bounds:
            found = (bound for page in reversed(sheet.placed) for bound in self._bounds_before(sheet, page))
            self._bounds[sheet] = list(islice(found, _MAX_BOUNDS))
        return self._bounds[sheet]

    def _bounds_before(self, sheet: Sheet, page: Page) -> Iterator[_DriftBound]:
        """Yield a bound for each page that the player drifted from, on the way to this one."""
        cell, reach = sheet.cell(page, page.start), 0
        for _ in range(_MAX_BOUNDS):
            left = page.departure
            if not left or left.reach is None or (reach := reach + left.reach) > _MAX_DRIFT:
                return
            if (source := self._atlas.spot(left.page, left.cell))[0] is not sheet:
                yield _DriftBound(cell, source, reach)
            page, reach = left.page, reach + distance(left.cell, left.page.start)

    def _clashes(self, onto: Sheet, offset: Cell) -> bool:
        return "clash" in self._compare_sides(onto, offset) or None in self._compare_tiles(onto, offset)

    def _compare_tiles(self, onto: Sheet, offset: Cell) -> Iterator[float | None]:
        """Yield the evidence of each tile that both sheets have, or None where they differ."""
        for cell, look in self._sheet.tiles.items():
            if other := onto.tiles.get(plus(cell, offset)):
                ours, theirs = self._sheet.climbs(cell), onto.climbs(plus(cell, offset))
                yield self._rarity[look] if other == look and (ours == theirs or not (ours and theirs)) else None

    def _compare_sides(self, onto: Sheet, offset: Cell) -> Iterator[str]:
        for point, state in self._sheet.sides.items():
            if other := onto.sides.get(shift_point(point, offset)):
                yield merge_sides(state, other)

    def _candidates(self) -> Iterator[Placement]:
        """Yield the places worth evaluating: those that put a landmark, and then the anchor, on a like tile."""
        yield from self._same_moves
        tiles = self._sheet.tiles
        landmarks = [cell for cell, look in tiles.items() if look != self._atlas.usual]
        alike: dict[object, list[Spot]] = defaultdict(list)
        for other in self._others:
            for cell, look in other.tiles.items():
                alike[look].append((other, cell))
        for cell in (*landmarks, self._anchor):
            yield from ((other, minus(there, cell)) for other, there in alike[tiles.get(cell)])

    def _same_move_candidates(self) -> Iterator[Placement]:
        ours = dict(self._arrivals(self._sheet))
        for other in self._others:
            yield from ((other, minus(there, ours[move])) for move, there in self._arrivals(other) if move in ours)

    def _stayed_candidates(self) -> Iterator[Placement]:
        for page in self._sheet.placed:
            if (left := page.departure) and left.may_have_stayed:
                source, cell = self._atlas.spot(left.page, left.cell)
                if source.stack is not self._sheet.stack:
                    yield source, minus(cell, self._sheet.cell(page, page.start))

    def _arrivals(self, sheet: Sheet) -> Iterator[tuple[tuple[Spot, str], Cell]]:
        """Yield each move that began one of a sheet's pages, with the cell where it ended."""
        for page in sheet.placed:
            if left := page.departure:
                yield (self._atlas.spot(left.page, left.cell), left.way), sheet.cell(page, page.start)
