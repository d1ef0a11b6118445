"""Which cells lie on the straight line between two others. All of it is in whole numbers, so it is exact."""

from functools import lru_cache
from typing import NamedTuple

Offset = tuple[int, int]

# From a cell's middle, on paper that is stretched until they are whole. Stretching keeps straight lines straight.
_SQUARE_CORNERS = ((1, 1), (1, -1))
_HEX_CORNERS = ((0, 2), (1, 1), (1, -1))


class Sightline(NamedTuple):
    """Without its ends."""

    crossed: list[Offset]
    left: list[Offset]  # those that it only touches, at a corner or along an edge
    right: list[Offset]


@lru_cache(maxsize=4096)
def sightline(east: int, south: int, hexes: bool) -> Sightline:
    """From the middle of the cell at 0, 0. Hexes side by side are 2 apart, and each row is shifted by 1."""
    wide, tall, corners = (1, 3, _HEX_CORNERS) if hexes else (2, 2, _SQUARE_CORNERS)

    def aside(x: int, y: int) -> int:
        """How far a point lies to the right of the line, in some unit."""
        return east * wide * y - south * tall * x

    reach, line = max(abs(aside(*corner)) for corner in corners), Sightline([], [], [])
    for y in range(min(south, 0), max(south, 0) + 1):
        for x in range(min(east, 0) - hexes, max(east, 0) + hexes + 1):
            if (x, y) in ((0, 0), (east, south)) or (hexes and (x + y) % 2):
                continue
            off = aside(x * wide, y * tall)
            if abs(off) < reach:
                line.crossed.append((x, y))
            elif abs(off) == reach:
                (line.right if off > 0 else line.left).append((x, y))
    return line
