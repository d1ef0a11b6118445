"""Showing places, and rolling those that a map has left `unknown`. It is all on the trail, and on the game's dice."""

from collections.abc import Iterable

from dungeonrules import costs
from dungeonrules.interpreter.engine.execution import hooks
from dungeonrules.interpreter.engine.execution.map_building import MapPlan, fill_in
from dungeonrules.interpreter.engine.execution.things import create, leave_track, move, roll_up
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.maps import SHAPES
from dungeonrules.interpreter.maps.board import Board, Spot
from dungeonrules.interpreter.maps.survey import unknown_of
from dungeonrules.interpreter.model.things import SEEN, Cell, Exit, Place, Thing
from dungeonrules.problems import Position


def reveal(run: Run, me: Thing, places: Iterable[Place], at: Position) -> None:
    for place in places:
        if place.holder is run.world.map:  # a hook may have built another
            if run.leaves_tracks and not place.tracks:
                leave_track(run, SEEN, place)
            if is_unknown(run, place):
                _appear(run, me, _roll(run, place, (), at))


def enter(run: Run, me: Thing, player: Thing, place: Place, at: Position) -> None:
    """For an unknown place. It is rolled from where the player stands, and appears once they are in it."""
    new = _roll(run, place, (player,), at)
    move(run, player, place, at)
    _appear(run, me, new)


def is_unknown(run: Run, place: Place) -> bool:
    blueprint = run.pack.maps.get(run.world.map.blueprint)
    return blueprint is not None and place.entry is unknown_of(blueprint) and place.holder is run.world.map


def _appear(run: Run, me: Thing, places: list[Place]) -> None:
    for place in places:
        hooks.appear(run, me, place)


def _roll(run: Run, place: Place, entering: tuple[Thing, ...], at: Position) -> list[Place]:
    """Gives the place, and then the unknown ones that now lie beyond it."""
    world = run.world
    blueprint = run.pack.maps[world.map.blueprint]
    shape, cell, board = SHAPES[blueprint.shape], place.cells[-1], Board()
    places = {each.cells[-1]: each for each in world.map.contents if isinstance(each, Place)}
    for key in _near(cell, places, shape.looks_within):
        each = places[key]
        board.spots[key] = Spot(each.entry, each.cells, _ways(each), mark=each.mark)
    run.meter.spend(costs.GROW_PLACE + len(places) + costs.GROW_NEIGHBOUR * len(board.spots), at)
    board.spots[cell].holds = [thing.entry for thing in (*place.contents, *entering)]
    assert shape.grow  # or its maps would have no `unknown`
    changed = shape.grow(MapPlan(run, blueprint), board, cell)

    form = create(run, board.spots[cell].entry)  # whole before the map changes, since its dice may be asked for
    form.stats = {name: place if value is form else value for name, value in form.stats.items()}
    unseen = run.aside(run.chance, run.chooser)
    added = {key: roll_up(unseen, Place(board.spots[key].entry)) for key in changed if key not in places}
    run.meter.spend(unseen.meter.spent, at)
    places |= added
    for key, new in added.items():
        new.holder, new.mark = world.map, board.spots[key].mark
    for key in changed:
        spot = board.spots[key]
        exits = tuple(Exit(way, places[beyond], None) for way, beyond in spot.exits.items())
        world.set(places[key], "footing", (spot.cells, exits))
    world.set(place, "form", form)
    world.set(world.map, "contents", (*world.map.contents, *added.values()))
    for key in (cell, *added):
        fill_in(run, places[key], board.spots[key], places)
    return [place, *added.values()]


def _near(cell: Cell, cells: Iterable[Cell], most: int | None) -> list[Cell]:
    x, y, _ = cell
    return [other for other in cells if most is None or (abs(other[0] - x) <= most and abs(other[1] - y) <= most)]


def _ways(place: Place) -> dict[str, Cell]:
    """A rule may have removed a place."""
    return {way: beyond.cells[-1] for way, beyond, _ in place.exits if beyond.holder is place.holder}
