"""Which cells of a board touch, and what each is called."""

from string import ascii_uppercase

from dungeonrules.interpreter.maps.board import SQUARES, STEPS, Topology
from dungeonrules.interpreter.model.things import Cell

SLANTS = ("northwest", "northeast", "southwest", "southeast")
# Hexes lie in rows. Those side by side are 2 apart, and each row is shifted by 1, just as they are drawn.
HEXES = Topology({"east": (2, 0, 0), "west": (-2, 0, 0)} | {way: STEPS[way] for way in SLANTS})
ROSE = Topology.of_squares(*SQUARES.ways, *SLANTS)


def sides(hexes: bool) -> Topology:
    """A diagonal step has to get round its corner, so sides alone decide what can be reached."""
    return HEXES if hexes else SQUARES


def column_of(cell: Cell, hexes: bool) -> int:
    return cell[0] // 2 if hexes else cell[0]


def letters(column: int) -> str:
    """From 0, as in a spreadsheet."""
    rounds, letter = divmod(column, len(ascii_uppercase))
    return (letters(rounds - 1) if rounds > 0 else "") + ascii_uppercase[letter]
