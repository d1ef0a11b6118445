"""Choosing where in a cave the entrance, the goals and other things go."""

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import Board
from dungeonrules.interpreter.maps.plan import Plan
from dungeonrules.interpreter.model.numbers import require_integer
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, pack_error


def furnish(plan: Plan, board: Board) -> None:
    """The entrance is at one far end, and each goal is as far as can be from all before it."""

    def furthest(sources: list[Cell]) -> Cell:
        return list(board.topology.flood(sources, board.spots))[-1]

    start = furthest([plan.chance.pick(list(board.spots))])
    board.starts.append(start)
    board.spots[start].holds += plan.value("entrance")
    taken = [start]
    for entry in _counted(plan, "goals", 1, len(board.spots) - 1):
        taken.append(furthest(taken))
        board.spots[taken[-1]].holds.append(entry)


def scatter(plan: Plan, board: Board) -> None:
    """Each goes on an empty cell. Where a drawing has placed one of a sort, no more are added."""
    placed = {entry for spot in board.spots.values() for entry in spot.holds}
    empty = [spot for cell, spot in board.spots.items() if not spot.holds and cell not in board.starts]
    for entry in _counted(plan, "scattered", 0, len(empty)):
        if entry not in placed:
            empty.pop(plan.chance.below(len(empty))).holds.append(entry)


def _counted(plan: Plan, parameter: str, least: int, room: int) -> list[Entry]:
    at = plan.node[parameter].at
    counts = {entry: require_integer(count, at) for entry, count in plan.value(parameter).items()}
    total, most = sum(counts.values()), min(limits.CAVE_FEATURES, room)
    if counts and (min(counts.values()) < 0 or not least <= total <= most):
        asked = " and ".join(f"{count} of `{entry.id}`" for entry, count in counts.items())
        message = f"The map's `{parameter}` came to {asked}, and this cave takes from {least} to {most} in all."
        raise pack_error(at, Code.BAD_MAP, message, "Change the number, or make the cave bigger.")
    return [entry for entry, count in counts.items() for _ in range(count)]
