"""Turning a generator's layout into things."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dungeonrules import limits
from dungeonrules.engine.state import BLUEPRINT, MAP
from dungeonrules.language.builtin import WORLD
from dungeonrules.language.code import Code
from dungeonrules.language.rules import Blueprint
from dungeonrules.language.runtime import spend, work_out
from dungeonrules.language.things import CELLS, CONTENTS, EXITS, HOLDER, TRACKS, Entry, Thing
from dungeonrules.language.values import whole
from dungeonrules.maps import SHAPES
from dungeonrules.maps.plan import Layout, Link
from dungeonrules.problems import Place, mistake

if TYPE_CHECKING:
    from dungeonrules.engine.run import Run


class BlueprintPlan:
    """A blueprint's options, worked out in a game."""

    def __init__(self, run: Run, blueprint: Blueprint) -> None:
        self.run = run
        self.blueprint = blueprint
        self.node = blueprint.node

    def random(self) -> float:
        return self.run.random()

    def value(self, option: str) -> Any:
        if option not in self.blueprint.options:
            return SHAPES[self.blueprint.shape].options[option].default
        return self._worked_out(self.blueprint.options[option])

    def _worked_out(self, option: Any) -> Any:
        if isinstance(option, dict):
            return {key: self._worked_out(value) for key, value in option.items()}
        if not isinstance(option, Code):
            return option
        value = work_out(self.run, option, {"me": self.run.player}, option.tree.place)
        items = value if isinstance(value, tuple) else (value,)
        if option.type.name in ("thing", "list") and not all(isinstance(item, Entry) for item in items):
            raise mistake(option.tree.place, "bad-map", "A map is made of entries, and this is not one.", "Name one.")
        return value

    def whole(self, option: str, low: int, high: int) -> int:
        place = (self.node[option] or self.node).place
        number = whole(self.value(option), place)
        if not low <= number <= high:
            message = f"The map's `{option}` came to {number}, and must be from {low} to {high}."
            raise mistake(place, "bad-map", message, f"Change `{self.node[option].text or option}`.")
        return number

    def field(self, entry: Entry, name: str) -> Any:
        return self.run.read(entry, name, self.run.player, entry.place) if name in entry.fields else None


def build(run: Run, blueprint: Blueprint, place: Place) -> None:
    spend(run, limits.STEPS // 8, place)  # a generator's time is its own, so one action may build only a few maps
    budget, run.budget = run.budget, limits.STEPS
    with run.unobserved():
        layout = SHAPES[blueprint.shape].generate(BlueprintPlan(run, blueprint))
        run.budget = limits.STEPS
        places = lay_out(run, blueprint, layout)
    run.budget = budget
    for index, player in enumerate(run.players):
        run.move(player, run.map, place)  # so that no track leads from the last map
        run.move(player, places[layout.starts[index % len(layout.starts)]], place)


def lay_out(run: Run, blueprint: Blueprint, layout: Layout) -> list[Thing]:
    """Make the layout the game's map; returns its places, in order."""
    at = blueprint.place
    if len(layout.spots) > limits.PLACES:
        raise mistake(at, "limit", f"A map may have at most {limits.PLACES:,} places.", "Make it smaller.")
    root = Thing(WORLD)
    places = [run.create(spot.entry, {}, at) for spot in layout.spots]
    walls: dict[tuple[int, int, Entry], Thing] = {}
    for index, (spot, place) in enumerate(zip(layout.spots, places, strict=True)):
        exits = []
        for direction, to, entry in spot.exits:
            key = (min(index, to), max(index, to), entry or WORLD)
            if entry and key not in walls:
                walls[key] = run.create(entry, {}, at)
            exits.append((direction, places[to], walls.get(key)))
        place.stats |= {CELLS: spot.cells, EXITS: tuple(exits), TRACKS: ()}
        for name, value in spot.stats.items():
            if stat := spot.entry.kind.stats.get(name):
                run.write(place, stat, places[value.spot] if isinstance(value, Link) else value, stat.place)
    root.stats |= {CONTENTS: (*places, *walls.values()), BLUEPRINT: blueprint.name}
    for thing in root.stats[CONTENTS]:
        thing.stats[HOLDER] = root
    run.put(run.world, MAP, root)
    for spot, place in zip(layout.spots, places, strict=True):
        for entry in spot.holds:
            run.spawn(entry, place, {}, run.player, at)
    return places
