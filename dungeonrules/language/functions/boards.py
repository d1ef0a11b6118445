"""Functions of boards of squares or hexes. There, a thing may be given in place of the cell that it stands in."""

from typing import TYPE_CHECKING, Any

from dungeonrules.language.functions.registry import Context, function
from dungeonrules.language.things import Entry, Thing, place_of
from dungeonrules.language.types import FLAG, LIST, NUMBER, THING, list_of
from dungeonrules.language.values import Number
from dungeonrules.problems import Fault, Position, mistake

if TYPE_CHECKING:
    from dungeonrules.language.ground import Ground, Walks

NO_WAY = 9999
BOARDS = ("grid", "hex")  # the shapes
_SIGHT = 100  # steps, for the longest line


def ground_of(run: Context, at: Position) -> "Ground | None":
    """None, if the map is not a board."""
    world = run.world
    blueprint, layout = run.pack.maps.get(world.map.blueprint), world.map.contents
    if blueprint is None or blueprint.shape not in BOARDS:
        return None
    if world.distances[0] is not layout:
        from dungeonrules.language.ground import Ground

        world.distances = layout, {"ground": Ground(blueprint, layout)}
    if run.meter.paid.get("ground") is not layout:  # once an action, whether or not it was known before
        run.meter.paid |= {"ground": layout, "walks": {}}
        run.meter.spend(2 * len(layout), at)
    ground: Ground = world.distances[1]["ground"]
    return ground


def _board(run: Context, at: Position, name: str) -> "Ground":
    if ground := ground_of(run, at):
        return ground
    fix = "Build a map with `shape: grid` or `shape: hex` first; on any other, use `distance`, `reachable` or `line`."
    raise mistake(at, Fault.BAD_MAP, f"`{name}` measures a board, and the game is not on one.", fix)


def cell_on(ground: "Ground", thing: Thing | None, at: Position) -> Thing | None:
    if thing in ground.cells:
        return thing
    if isinstance(thing, Entry):
        message = f"This came to the entry `{thing.id}`, which describes such things but is not one on the board."
        raise mistake(at, Fault.NO_VALUE, message, f"Find one with `first(everywhere([{thing.id}]))`.")
    place = place_of(thing)
    return place if place in ground.cells else None


def walks_from(run: Context, at: Position, ground: "Ground", start: Thing, through: tuple[Any, ...] | None) -> "Walks":
    run.meter.spend(len(through or ()) >> 2, at)
    known: dict[object, Walks] = run.meter.paid["walks"]
    key = start, None if through is None else frozenset(each for each in through if isinstance(each, Thing))
    if key not in known:
        known[key] = ground.walks(*key)
        run.meter.spend(10 * len(known[key].parts), at)
    return known[key]


def walk_to(
    run: Context,
    at: Position,
    ground: "Ground",
    start: Thing | None,
    goal: Thing | None,
    through: tuple[Any, ...] | None,
) -> tuple["Walks", Thing] | None:
    """The walks from the start and the cell of the goal, if there is a way. Someone's own cell never bars it."""
    first, last = cell_on(ground, start, at), cell_on(ground, goal, at)
    if not (first and last):
        return None
    walks = walks_from(run, at, ground, first, through)
    is_barred = through is not None and last is goal and last is not first and last not in through
    return (walks, last) if last in walks.parts and not is_barred else None


@function(
    "around(place, range?)",
    THING,
    NUMBER,
    gives=list_of(THING),
    wording=("the cells next to {}", "the cells around {} within a range of {}"),
)
def around(run: Context, at: Position, thing: Thing | None, most: Number | None = None) -> tuple[Thing, ...]:
    """On a board, the cells next to it, or all the others within a range; walls are among them."""
    ground = _board(run, at, "around")
    run.meter.spend(4 * len(ground.cells), at)
    if (middle := cell_on(ground, thing, at)) is None:
        return ()
    others = (place for place in ground.cells if place is not middle)
    if most is None:
        return tuple(place for place in others if ground.touch(middle, place))
    return tuple(place for place in others if ground.range(middle, place) <= most)


@function("range(place, place)", THING, THING, gives=NUMBER, wording="the range from {} to {}")
def range_between(run: Context, at: Position, one: Thing | None, other: Thing | None) -> Number:
    """On a board, how far apart they are, whatever lies between; 9999 if one is not on it."""
    ground = _board(run, at, "range")
    run.meter.spend(5, at)
    one, other = cell_on(ground, one, at), cell_on(ground, other, at)
    return ground.range(one, other) if one and other else NO_WAY


@function(
    "sees(place, place, through?)",
    THING,
    THING,
    LIST,
    gives=FLAG,
    wording=("there is a clear line from {} to {}", "there is a clear line from {} to {} over nothing but {}"),
)
def sees(
    run: Context, at: Position, one: Thing | None, other: Thing | None, through: tuple[Any, ...] | None = None
) -> bool:
    """On a board, whether nothing between them blocks sight. Given a list, any cell that is not in it blocks too."""
    ground = _board(run, at, "sees")
    run.meter.spend(min(len(ground.cells), _SIGHT) + (len(through or ()) >> 2), at)
    one, other = cell_on(ground, one, at), cell_on(ground, other, at)
    clear = None if through is None else {each for each in through if isinstance(each, Thing)}
    return bool(one and other and ground.sees(one, other, clear))
