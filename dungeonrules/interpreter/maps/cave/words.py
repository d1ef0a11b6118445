"""A cave in words, for someone who cannot see its picture: where they are, and the way to everything on it."""

from collections.abc import Container

from dungeonrules.interpreter.graphs import distances
from dungeonrules.interpreter.maps.board import STEPS, step
from dungeonrules.interpreter.maps.cave.grid import ROSE, SIDES
from dungeonrules.interpreter.maps.cave.sight import Sight
from dungeonrules.interpreter.model.things import Cell
from dungeonrules.text import capitalise

LEGS = 3  # of each route
MOST_THINGS = 8


def describe(sight: Sight) -> str:
    if sight.here is None:
        return ""
    section = sight.sections[sight.here]
    label = f" ({section.symbol})" if section.symbol else ""
    sentences = [f"You are in {section.name}{label}."]
    away = distances(SIDES.flood([sight.here], sight.sections))
    others = [marker for seat, marker in sight.players.items() if seat != sight.seat]
    in_reach = [(cell, look) for cell, look in sight.things + others if cell in away]
    in_reach.sort(key=lambda each: (each[0] == sight.start, away[each[0]]))  # the way back matters least
    for cell, look in in_reach[:MOST_THINGS]:
        sentences.append(f"{capitalise(look.name)}: {_directions(_route(sight.here, cell, sight.sections))}.")
    return " ".join(sentences)


def _directions(legs: list[tuple[str, int]]) -> str:
    if not legs:
        return "here"
    first_legs = ", ".join(f"{way} {cells}" for way, cells in legs[:LEGS])
    rest = " and on" if len(legs) > LEGS else ""
    return f"{sum(cells for _, cells in legs)} away, by {first_legs}{rest}"


def _route(start: Cell, end: Cell, floor: Container[Cell]) -> list[tuple[str, int]]:
    """A shortest way, as directions and the cells to go in each. Long legs are easier to follow, so they come first."""
    left = distances(SIDES.flood([end], floor))
    legs, cell = [], start
    while cell != end:
        runs = {way: run for way in ROSE.ways if (run := _straight_on(cell, way, left))}
        way = max(runs, key=lambda way: (len(runs[way]), -left[runs[way][-1]]))
        legs.append((way, len(runs[way])))
        cell = runs[way][-1]
    return legs


def _straight_on(cell: Cell, way: str, left: dict[Cell, int]) -> list[Cell]:
    """The cells in one direction, for as long as they lie on a shortest way."""
    east, south, _ = STEPS[way]
    run = []
    while left.get(step(cell, way)) == left[cell] - abs(east) - abs(south):
        x, y, floor = cell
        if (x + east, y, floor) not in left and (x, y + south, floor) not in left:
            break  # two cells that touch only at a corner
        cell = step(cell, way)
        run.append(cell)
    return run
