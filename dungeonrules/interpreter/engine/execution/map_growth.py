"""Maps that grow: showing places, and rolling those that were left `unknown`. All of it can be taken back."""

from collections.abc import Iterable

from dungeonrules import costs
from dungeonrules.interpreter.engine.execution import hooks
from dungeonrules.interpreter.engine.execution.map_building import MapBuildContext, set_place_stats
from dungeonrules.interpreter.engine.execution.things import create, initialise, move, record_visit
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.maps import SHAPES
from dungeonrules.interpreter.maps.board import Board, Spot
from dungeonrules.interpreter.maps.shape import unknown_entry
from dungeonrules.interpreter.model.things import REVEALED, Cell, Exit, Place, Thing
from dungeonrules.problems import Position


def reveal(runtime: Runtime, me: Thing, places: Iterable[Place], at: Position) -> None:
    """Show places on the map, and roll any that are unknown."""
    for place in places:
        if place.holder is runtime.world.map:  # a hook may have built another
            if runtime.records_visits and not place.visits:
                record_visit(runtime, REVEALED, place)
            if is_unknown(runtime, place):
                _run_appearing(runtime, me, _grow(runtime, place, (), at))


def enter(runtime: Runtime, me: Thing, player: Thing, place: Place, at: Position) -> None:
    """Move into an unknown place. It is rolled from where the player stands, and appears once they are in it."""
    new = _grow(runtime, place, (player,), at)
    move(runtime, player, place, at)
    _run_appearing(runtime, me, new)


def is_unknown(runtime: Runtime, place: Place) -> bool:
    blueprint = runtime.pack.maps.get(runtime.world.map.blueprint)
    return blueprint is not None and place.entry is unknown_entry(blueprint) and place.holder is runtime.world.map


def _run_appearing(runtime: Runtime, me: Thing, places: list[Place]) -> None:
    for place in places:
        hooks.run_appearing(runtime, me, place)


def _grow(runtime: Runtime, place: Place, entering: tuple[Thing, ...], at: Position) -> list[Place]:
    """Roll an unknown place. Return it, and then the new unknown places beyond it."""
    world = runtime.world
    blueprint = runtime.pack.maps[world.map.blueprint]
    shape, cell, board = SHAPES[blueprint.shape], place.cells[-1], Board()
    places = {each.cells[-1]: each for each in world.map.contents if isinstance(each, Place)}
    for key in _cells_near(cell, places, shape.looks_within):
        each = places[key]
        board.spots[key] = Spot(each.entry, each.cells, _live_exits(each), mark=each.mark)
    runtime.fuel.spend(costs.GROW_PLACE + len(places) + costs.GROW_NEIGHBOUR * len(board.spots), at)
    board.spots[cell].holds = [thing.entry for thing in (*place.contents, *entering)]
    assert shape.grow  # or its maps would have no `unknown`
    changed = shape.grow(MapBuildContext(runtime, blueprint), board, cell)

    form = create(runtime, board.spots[cell].entry)  # whole before the map changes, since its dice may be asked for
    form.stats = {name: place if value is form else value for name, value in form.stats.items()}
    unseen = runtime.silent_copy(runtime.chance, runtime.chooser)
    added = {key: initialise(unseen, Place(board.spots[key].entry)) for key in changed if key not in places}
    runtime.fuel.spend(unseen.fuel.spent, at)
    places |= added
    for key, new in added.items():
        new.holder, new.mark = world.map, board.spots[key].mark
    for key in changed:
        spot = board.spots[key]
        exits = tuple(Exit(way, places[beyond], None) for way, beyond in spot.exits.items())
        world.set(places[key], "geometry", (spot.cells, exits))
    world.set(place, "form", form)
    world.set(world.map, "contents", (*world.map.contents, *added.values()))
    for key in (cell, *added):
        set_place_stats(runtime, places[key], board.spots[key], places)
    return [place, *added.values()]


def _cells_near(cell: Cell, cells: Iterable[Cell], most: int | None) -> list[Cell]:
    x, y, _ = cell
    return [other for other in cells if most is None or (abs(other[0] - x) <= most and abs(other[1] - y) <= most)]


def _live_exits(place: Place) -> dict[str, Cell]:
    """Return where each exit leads, but for places that a rule has removed."""
    return {way: beyond.cells[-1] for way, beyond, _ in place.exits if beyond.holder is place.holder}
