"""Turning a shape's board into things."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dungeonrules import limits
from dungeonrules.engine import hooks, turns
from dungeonrules.engine.state import BLUEPRINT, MAP
from dungeonrules.engine.trying import COST, attempt, in_private, offers_named
from dungeonrules.language.builtin import WORLD
from dungeonrules.language.chance import Chance
from dungeonrules.language.code import Code
from dungeonrules.language.pack import Blueprint
from dungeonrules.language.runtime import spend, work_out
from dungeonrules.language.things import CELLS, CONTENTS, EXITS, HOLDER, TRACKS, Entry, Thing
from dungeonrules.language.values import whole
from dungeonrules.maps import SHAPES
from dungeonrules.maps.board import Board, Cell, Edge, Spot, edge
from dungeonrules.maps.plan import Border, Walker
from dungeonrules.maps.survey import MARK
from dungeonrules.problems import Fault, PackError, Position, Problem, mistake

if TYPE_CHECKING:
    from dungeonrules.engine.run import Run

_TRIAL_STEPS = 5 * limits.STEPS  # for all the moves that are tried for one map
_BUILDING = "building"  # in `run.memo`, while a map is being built


class BlueprintPlan:
    """A blueprint's options, worked out in a game."""

    def __init__(self, run: Run, blueprint: Blueprint) -> None:
        self.run = run
        self.blueprint = blueprint
        self.node = blueprint.node
        self.chance = Chance(run.generator)
        self.chance.fraction = run.random  # which is not the game's own, in a move that a bot is trying
        self.mark = len(run.trail)  # what is written after this is only a trial
        self.trial_budget = _TRIAL_STEPS

    def value(self, option: str) -> Any:
        if option not in self.blueprint.options:
            return SHAPES[self.blueprint.shape].parameters[option].default
        return self._worked_out(self.blueprint.options[option])

    def _worked_out(self, option: Any) -> Any:
        if isinstance(option, dict):
            return {key: self._worked_out(value) for key, value in option.items()}
        if not isinstance(option, Code):
            return option
        value = work_out(self.run, option, {"me": self.run.player}, option.tree.at)
        items = value if isinstance(value, tuple) else (value,)
        if option.type.name in ("thing", "list") and not all(isinstance(item, Entry) for item in items):
            raise mistake(option.tree.at, Fault.BAD_MAP, "A map is made of entries, and this is not one.", "Name one.")
        return value

    def whole(self, option: str, low: int, high: int) -> int:
        place = (self.node[option] or self.node).at
        number = whole(self.value(option), place)
        if not low <= number <= high:
            message = f"The map's `{option}` came to {number}, and must be from {low} to {high}."
            raise mistake(place, Fault.BAD_MAP, message, f"Change `{self.node[option].text or option}`.")
        return number

    def field(self, entry: Entry, name: str) -> Any:
        return self.run.read(entry, name, self.run.player, entry.at) if name in entry.fields else None

    def walker(self, board: Board) -> Walker:
        self.run.rewind(self.mark)
        self.run.budget, self.run.rows = limits.STEPS, None
        return _Trial(self, list(lay_out(self.run, self.blueprint, board).values())).play


class _Nested(PackError):
    """A mistake, unless it comes of a move that is being tried: that move just leaves the map."""


class _WatchedWall(dict[str, Any]):
    """A wall's stats in a trial. Knowing which walls a move looked at, a generator replays only those that matter."""

    def __init__(self, wall: Thing, trial: _Trial, border: Border) -> None:
        super().__init__(wall.stats)
        self.trial, self.border = trial, border

    def __getitem__(self, key: str) -> Any:
        if key == HOLDER:
            if self.trial.is_open(self.border):
                return None
            self.trial.seen.append(self.border)
        return super().__getitem__(key)


class _Trial:
    """A board that has been laid out for the current player to walk about in."""

    is_open: Callable[[Border], bool]
    seen: list[Border]

    def __init__(self, plan: BlueprintPlan, places: list[Thing]) -> None:
        self.plan, self.places = plan, places
        self.numbers = {place: number for number, place in enumerate(places)}
        for place, number in self.numbers.items():
            for _, beyond, wall in place.stats[EXITS]:
                if wall and not isinstance(wall.stats, _WatchedWall):
                    wall.stats = _WatchedWall(wall, self, (number, self.numbers[beyond]))

    def play(self, spot: int, move: str, is_open: Callable[[Border], bool]) -> tuple[int | None, list[Border]]:
        plan, run = self.plan, self.plan.run
        if plan.trial_budget < 0:
            message = f"Checking that this map can be won is past the limit of {_TRIAL_STEPS:,} steps."
            raise mistake(plan.blueprint.at, Fault.LIMIT, message, "Make the map smaller, or its moves simpler.")
        self.is_open, self.seen = is_open, []
        me, mark, run.budget = run.player, len(run.trail), limits.STEPS
        try:
            run.move(me, self.places[spot], plan.blueprint.at)
            menu = turns.menu_for(run, me)
            if menu and (offer := next(offers_named(run, me, menu, move), None)):
                attempt(run, me, menu, offer, check_ends=False)
                return None if turns.is_over(run) else self.numbers.get(me.stats[HOLDER]), self.seen
        except _Nested:
            pass
        finally:
            run.rewind(mark)
            plan.trial_budget -= limits.STEPS - run.budget + COST
        return None, self.seen


def _generate(run: Run, blueprint: Blueprint) -> Board:
    plan, rows = BlueprintPlan(run, blueprint), run.rows
    try:
        with in_private(run, run.random):
            run.rows = rows  # the tables that shape a map are part of the game
            return SHAPES[blueprint.shape].generate(plan)
    finally:
        run.rewind(plan.mark)


def build(run: Run, blueprint: Blueprint, place: Position) -> None:
    if _BUILDING in run.memo:
        message = "This builds a map while another is still being built."
        raise _Nested(Problem(place, Fault.BAD_MAP, message, "Build it from a later step."))
    spend(run, limits.STEPS // 5, place)  # a generator's time is its own, so one action may build only a few maps
    budget, run.budget, run.memo[_BUILDING] = run.budget, limits.STEPS, True
    try:
        board = _generate(run, blueprint)
        with run.unobserved():
            places = lay_out(run, blueprint, board)
            for cell, spot in board.spots.items():
                for entry in spot.holds:
                    run.spawn(entry, places[cell], {}, run.player, blueprint.at)
    finally:
        del run.memo[_BUILDING]
    run.budget = budget
    for index, player in enumerate(run.players):
        run.move(player, run.map, place)  # so that no track leads from the last map
        run.move(player, places[board.starts[index % len(board.starts)]], place)


def lay_out(run: Run, blueprint: Blueprint, board: Board) -> dict[Cell, Thing]:
    """Make the board the game's map, with nothing in its places yet."""
    at = blueprint.at
    if len(board.spots) > limits.PLACES:
        raise mistake(at, Fault.LIMIT, f"A map may have at most {limits.PLACES:,} places.", "Make it smaller.")
    root = Thing(WORLD)
    places = {cell: run.create(spot.entry, {}, at) for cell, spot in board.spots.items()}
    walls: dict[Edge, Thing] = {}
    for cell, spot in board.spots.items():
        place, exits = places[cell], []
        for direction, beyond in spot.exits.items():
            between, wall = edge(cell, beyond), None
            if entry := board.walls.get(between):
                wall = walls[between] = walls.get(between) or run.create(entry, {}, at)
            exits.append((direction, places[beyond], wall))
        place.stats |= {CELLS: spot.cells, EXITS: tuple(exits), TRACKS: (), MARK: spot.mark}
        for name, value in spot.stats.items():
            if stat := spot.entry.kind.stats.get(name):
                run.write(place, stat, places[value.cell] if isinstance(value, Spot) else value, stat.at)
    root.stats |= {CONTENTS: (*places.values(), *walls.values()), BLUEPRINT: blueprint.name}
    for thing in root.stats[CONTENTS]:
        thing.stats[HOLDER] = root
    run.put(run.world, MAP, root)
    for thing in root.stats[CONTENTS]:
        hooks.appear(run, thing, run.player)
    return places
