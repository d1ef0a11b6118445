"""A picture depends on nothing that the players have not been shown."""

from random import Random

import pytest
from interpreter.maps.test_canvas import CLUTTER, HOUSE
from interpreter.maps.test_grids_and_hexes import text
from interpreter.maps.test_rooms_rolled_in_play import DELVE

import dungeonrules
from dungeonrules.language.things import Place, Thing
from dungeonrules.maps import shown_places

WALK = "actions: {stand: {go: {each: way in exits(here), do: {move: 'me to beyond(here, way)'}}}}"
ROOMS = (HOUSE % {"symbol": "x"}).replace("actions: {stand: {wait: {do: {say: Nothing stirs.}}}}", WALK)
PACKS = {
    "rooms": ROOMS.replace("storeys: 1", "storeys: 2") + CLUTTER + "        shown: explored\n",
    "growing": DELVE,
    "grid": text("grid", shown="explored", diagonal=1.5, scatter="{rat: 9}"),
    "hex": text("hex", shown="explored", scatter="{rat: 9}"),
    "cave": ("cave", [], "maps: {cave: {shown: explored}}"),
    "maze": ("labyrinth", ["medium"], "maps: {labyrinth: {shown: explored}}"),
}


def tamper(run):
    """What lies next to the shown places becomes something else, and all that is further off goes."""
    built = run.world.map
    shown = shown_places(run.pack.maps[built.blueprint], built)
    near = {beyond for place in shown for _, beyond, _ in place.exits} - shown
    kept = tuple(each for each in built.contents if each in shown | near or not isinstance(each, Place))
    assert near
    run.world.set(built, "contents", kept)
    for place in near:
        run.world.set(place, "contents", (Thing(run.world.player.entry),))
        other = next(each for each in reversed(place.kind.entries) if each is not place.entry)
        run.world.set(place, "form", Thing(other))
        run.world.set(place, "footing", (place.cells, place.exits[:1]))


@pytest.mark.parametrize("shape", PACKS)
def test_unexplored_places_make_no_difference(load, write, shape):
    if isinstance(PACKS[shape], str):
        pack = load(PACKS[shape])
    else:
        name, variants, more = PACKS[shape]
        pack = dungeonrules.load(name, [*variants, str(write(more))])
    for seed in range(3):
        game, chance = dungeonrules.Game(pack, seed), Random(seed)
        for _ in range(4):
            picture, mark = game.view().map, len(game._run.world.trail)
            tamper(game._run)
            assert picture.pins
            assert game.view().map == picture
            game._run.world.rewind(mark)
            options = game.question.options
            game.answer(chance.choice([each for each in options if each.direction] or options[:1]).id)
