"""On a map that grows, a place's mark keeps the square just inside the door by which it was found."""

from dungeonrules.interpreter.model.things import Cell


def mark_for(cell: Cell) -> str:
    return f"{cell[0]} {cell[1]}"


def doorstep(mark: str) -> Cell | None:
    x, _, y = mark.partition(" ")
    return (int(x), int(y), 0) if x.isdecimal() and y.isdecimal() else None
