"""Facts about the map: how far it is to each sort of landmark, by the part that has been shown."""

import math
from collections import Counter, defaultdict

from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.maps import shown_places
from dungeonrules.interpreter.maps.shape import is_mapped, unknown_entry
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import BEARINGS, DIRECTION_KIND, Place, Thing
from dungeonrules.tools.playtest.learning.observation import Observation
from dungeonrules.tools.playtest.learning.policy import BIAS, Fact

Move = tuple[Fact, Thing | None]  # an option's first fact, which names its action, and its item

_MAX_LANDMARKS = 12
_MAX_LOOK_AHEAD = 3  # open places in a straight line that are counted
_MAX_STRIDE = 12  # places
_MANY_VISITS = 2  # to one place
_MAX_DEPARTURES = 5  # from one place by one move, before it is penalised
_UNEXPLORED = "unexplored"
_CORNERS = {one + other: (one, other) for one in ("north", "south") for other in ("east", "west")}


class MapFeatures:
    """Follows one game from place to place, and describes where the player is and where each option leads."""

    def __init__(self, own_runtime: Runtime, observation: Observation) -> None:
        self._runtime, self._observation = own_runtime, observation
        self._visits: Counter[Thing | None] = Counter()
        self._departures: Counter[tuple[Thing | None, Move]] = Counter()
        self.last_move: Move = BIAS, None  # the last option, which may lead somewhere
        self._strides: dict[tuple[Fact, bool], int] = {}  # the most places that each sort of move has covered
        self.is_going_in_circles = False
        self._here: Thing | None = None
        self._came_from: Thing | None = None
        self._map_version: object = None  # changes when more of the map is shown
        self._shown: set[Place] = set()
        self._places: list[Place] = []  # the shown places, in the map's order
        self._ways: dict[Thing | None, dict[str, Place]] = {}
        self._ways_in: dict[Place, list[Place]] = {}
        self._fixed_landmarks: dict[str, list[Place]] = {}  # those that change only with the map
        self._goals: list[Place] = []  # places that are on the map before any way to them is
        self._distance_cache: dict[tuple[Place, ...], dict[Place, int]] = {}
        self._landmark_places: dict[str, list[Place]] = {}
        self._distances: dict[str, dict[Place, int]] = {}  # to the nearest of each landmark

    def add_state(self, facts: list[Fact], me: Thing) -> None:
        """Note where the player is, and add the facts of that place. Call it before `add_option`."""
        world, pack = self._runtime.world, self._runtime.pack
        here = me.holder if isinstance(me.holder, Place) else world.player.holder
        if self._here is None:  # a hint may be asked for halfway through a game
            self._visits.update(place for place in world.map.contents if place is not here and _was_visited(place))
        self.is_going_in_circles = here is not self._here and self._visits[here] >= _MANY_VISITS
        if here is not self._here:
            if here in (line := self._line(self.last_move[1], _MAX_STRIDE)):
                key = _stride_key(self.last_move)
                self._strides[key] = max(self._strides.get(key, 1), line.index(here) + 1)
            self._departures[self._here, self.last_move] += 1
            self._came_from, self._here = self._here, here
            self._visits[here] += 1
        blueprint = pack.maps.get(world.map.blueprint)
        if not isinstance(here, Place) or not blueprint or blueprint.shown == "never" or pack.game.secret:
            self._distances, self._ways = {}, {}
            return
        is_all_shown = blueprint.shown == "always" and unknown_entry(blueprint) is None
        shown = self._shown if is_all_shown and here in self._shown else shown_places(blueprint, world.map)
        if shown is not self._shown and (world.map.contents, shown) != self._map_version:
            self._map_version, self._shown = (world.map.contents, shown), shown
            self._index_map(blueprint)
        self._landmark_places = self._find_landmarks(me)
        self._distances = {name: self._distances_to(tuple(places)) for name, places in self._landmark_places.items()}
        facts += self._distance_facts("steps to", here)
        facts.append(("here", "visits", min(self._visits[here], _MANY_VISITS + 1)))
        if goal := self._nearest_goal(here):
            facts.append(("here", "crow flies", round(_straight_distance(here, goal))))

    def _distance_facts(self, where: str, place: Place) -> list[Fact]:
        return [(where, name, steps[place] + 1) for name, steps in self._distances.items() if place in steps]

    def _line(self, way: object, length: int) -> list[Place]:
        """Return the places straight ahead, if `way` is a direction."""
        line: list[Place] = []
        place = self._here
        if isinstance(way, Thing) and way.kind is DIRECTION_KIND:
            while len(line) < length and (place := self._beyond(place, way.entry.id)):
                line.append(place)
        return line

    def _beyond(self, place: Thing | None, way: str) -> Place | None:
        """Return the next place in a direction. A diagonal that is no exit goes round its corner, on either side."""
        ways = self._ways.get(place, {})
        if way in ways or way not in _CORNERS:
            return ways.get(way)
        one, other = _CORNERS[way]
        return self._beyond(ways.get(one), other) or self._beyond(ways.get(other), one)

    def _path(self, move: Move) -> list[Place]:
        """Return the places that a move is expected to pass through."""
        _, item = move
        return [item] if isinstance(item, Place) else self._line(item, self._strides.get(_stride_key(move), 1))

    def subgoals(self) -> dict[str, float]:
        """Return the landmarks to make for, each with a weight. The only one of its sort is likeliest to matter."""
        if not isinstance(here := self._here, Place):
            return {}
        names = (name for name, distances in self._distances.items() if distances.get(here) and name != _UNEXPLORED)
        return {name: len(self._landmark_places[name]) ** -2 for name in names}

    def _index_map(self, blueprint: Blueprint) -> None:
        unknown = unknown_entry(blueprint)
        places = [each for each in self._runtime.world.map.contents if isinstance(each, Place)]
        self._places = [place for place in places if place in self._shown]
        self._goals = [each for each in places if is_mapped(each) and each.entry is not unknown]
        self._ways, self._distance_cache = {}, {}
        self._ways_in = defaultdict(list)
        self._fixed_landmarks = defaultdict(list)
        for place in self._places:
            ways = {way: beyond for way, beyond, wall in place.exits if not (wall and wall.holder)}
            self._ways[place] = ways
            for beyond in ways.values():
                self._ways_in[beyond].append(place)
        for place in self._places:
            if (symbol := place.entry.constants.get("symbol")) and place in self._ways_in:
                self._fixed_landmarks[symbol].append(place)
        self._fixed_landmarks[_UNEXPLORED] = [place for place in self._ways_in if place not in self._shown]

    def _find_landmarks(self, me: Thing) -> dict[str, list[Place]]:
        """Return the places of whatever has a symbol. A visited place stops counting, unless it is unique."""
        landmarks: dict[str, list[Place]] = defaultdict(list)
        for place in self._places:
            for thing in place.contents:
                if not thing.seat and thing is not me and self._has_a_symbol(thing):
                    landmarks[self._observation.name(thing)].append(place)
                    if thing.kind.stats:
                        landmarks[thing.kind.name].append(place)
        for name, places in self._fixed_landmarks.items():
            if fresh := [place for place in places if place not in self._visits or len(places) == 1]:
                landmarks[name] = fresh
        return dict(list(landmarks.items())[:_MAX_LANDMARKS])

    def _has_a_symbol(self, thing: Thing) -> bool:
        if "symbol" in thing.entry.constants:
            return bool(thing.entry.constants["symbol"])
        return bool(self._observation.read(thing, "symbol"))

    def _distances_to(self, goals: tuple[Place, ...]) -> dict[Place, int]:
        """Return each place's distance to the nearest of the goals, by breadth-first search."""
        if (distances := self._distance_cache.get(goals)) is None:
            distances = self._distance_cache[goals] = dict.fromkeys(goals, 0)
            queue, ways_in = list(distances), self._ways_in
            for place in queue:
                further = distances[place] + 1
                for source in ways_in.get(place, ()):
                    if source not in distances:
                        distances[source] = further
                        queue.append(source)
            self._runtime.fuel.left -= len(queue)
        return distances

    def _nearest_goal(self, here: Place) -> Place | None:
        return min(self._goals, key=lambda place: _straight_distance(here, place), default=None)

    def add_option(self, facts: list[Fact], item: object) -> None:
        """Add the facts of an option's item, if it is a way, a place, or a thing that stands somewhere."""
        here = self._here
        if not isinstance(item, Thing) or not isinstance(here, Place) or here not in self._ways:
            return
        if item.kind is DIRECTION_KIND:
            if goal := self._nearest_goal(here):
                facts.append(("way", "towards the goal", round(2 * _alignment(here, item.entry.id, goal))))
            facts.append(("way", "open", len(self._line(item, _MAX_LOOK_AHEAD))))
            if path := self._path((facts[0], item)):
                self._add_destination(facts, here, path)
        elif isinstance(item, Place):
            self._add_destination(facts, here, [item])
            facts += self._distance_facts("from there", item)
            facts.append(("there", "steps", self._distances_to((here,)).get(item, 0)))
            if item in self._shown and (goal := self._nearest_goal(here)):
                change = _straight_distance(item, goal) - _straight_distance(here, goal)
                facts.append(("there", "crow flies", round(change)))
        elif isinstance(item.holder, Place) and item.holder in self._shown:
            facts.append(("it", "steps", self._distances_to((here,)).get(item.holder, 0)))

    def revisit_penalty(self, move: Move) -> int:
        """Return how many times too often the player has been where a move leads."""
        path = self._path(move)
        return max(0, self._visits[path[-1]] - _MANY_VISITS) if path else 0

    def repeat_penalty(self, move: Move) -> int:
        """Return a penalty for leaving this place by this move again.

        It outgrows any logit, so that pacing about for treasure comes to an end.
        """
        return (self._departures[self._here, move] // _MAX_DEPARTURES) ** 3

    def _add_destination(self, facts: list[Fact], here: Place, path: list[Place]) -> None:
        there = path[-1]
        for name, distances in self._distances.items():
            if here in distances and there in distances:
                left = 0 if 0 in map(distances.get, path) else distances[there]
                if gain := distances[here] - left:
                    facts.append(("nearer" if gain > 0 else "further", name))
                if gain > 1 and path[1:]:
                    facts.append(("ahead", name, gain - 1))
                if not left:
                    facts.append(("there", name))
        facts.append(("there", "visits", min(self._visits[there], _MANY_VISITS)))
        if there is self._came_from:
            facts.append(("there", "came from"))
        if ways := self._ways.get(there):
            facts.append(("there", "unexplored ways", sum(beyond not in self._shown for beyond in ways.values())))


def _stride_key(move: Move) -> tuple[Fact, bool]:
    """Return the move's action, and whether it is diagonal, since a diagonal stride may cover fewer places."""
    action, item = move
    return action, item is not None and item.entry.id in _CORNERS


def _was_visited(thing: Thing) -> bool:
    return isinstance(thing, Place) and any(track.seat for track in thing.visits)


def _offset(source: Place, goal: Place) -> tuple[int, int, int]:
    if not source.cells or not goal.cells:
        return 0, 0, 0
    (x, y, floor), (goal_x, goal_y, goal_floor) = source.cells[0], goal.cells[0]
    return goal_x - x, goal_y - y, goal_floor - floor


def _straight_distance(source: Place, goal: Place) -> float:
    """Return the distance as the crow flies. A floor counts as much as the width of a small map."""
    east, south, up = _offset(source, goal)
    return 20 * abs(up) or math.hypot(east, south)


def _alignment(here: Place, way: str, goal: Place) -> float:
    """Return how well a way points at the goal: from 1, straight at it, to -1."""
    east, south, up = _offset(here, goal)
    if way not in BEARINGS:
        return math.copysign(bool(up), up if way == "up" else -up)
    return 0 if up else math.cos(math.atan2(east, -south) - math.radians(BEARINGS[way]))
