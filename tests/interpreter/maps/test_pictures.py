"""In every shape, a map's picture gives away nothing unexplored, and survives rules that change its places."""

import json
from random import Random

import pytest
from support.pack_generator import MAPS, Author
from support.sample_maps import CLUTTER, DELVE, HOUSE, board_pack

import dungeonrules
from dungeonrules import Game
from dungeonrules.interpreter.maps import shown_places
from dungeonrules.interpreter.model.things import Place, Thing

WALK = "actions: {stand: {go: {each: way in exits(here), do: {move: 'me to beyond(here, way)'}}}}"
ROOMS = (HOUSE % {"symbol": "x"}).replace("actions: {stand: {wait: {do: {say: Nothing stirs.}}}}", WALK)
PACKS = {
    "rooms": ROOMS.replace("storeys: 1", "storeys: 2") + CLUTTER + "        shown: explored\n",
    "growing": DELVE,
    "grid": board_pack("grid", shown="explored", diagonal=1.5, scatter="{rat: 9}"),
    "hex": board_pack("hex", shown="explored", scatter="{rat: 9}"),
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
        run.world.set(place, "geometry", (place.cells, place.exits[:1]))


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
            picture, mark = game.view().map, len(game.runtime.world.trail)
            tamper(game.runtime)
            assert picture.pins
            assert game.view().map == picture
            game.runtime.world.rewind(mark)
            options = game.question.options
            game.answer(chance.choice([each for each in options if each.direction] or options[:1]).id)


@pytest.mark.parametrize("shown", ["always", "explored"])
@pytest.mark.parametrize("meddling", ["remove: spot", "move: spot to first(map.areas)", "build: land"])
@pytest.mark.parametrize("land", MAPS, ids=lambda land: land["shape"])
def test_a_map_is_drawn_whatever_becomes_of_its_places(write, land, meddling, shown):
    verb, _, phrase = meddling.partition(": ")
    walk = [{"let": "spot = here"}, {"move": "me to any(reachable(here)) or here"}]
    back = [{"move": "me to spot"}, {"move": "me to any(map.areas) or here"}]
    parts = {key: Author(0).kinds()[key] for key in ("areas", "walls")}
    rules = {
        "game": {"player": "mole"},
        "kinds": parts | {"moles": {}, "items": {}},
        "moles": ["mole"],
        "items": ["coin"],
        "areas": {"hall": {}, "pit": {"layout": "entrance"}},
        "walls": {"stone": {"share": 20}},
        "maps": {"land": land | {"shown": shown}},
        "start": {"build": "land"},
        "actions": {
            "dig": {
                "leave": {"do": [*walk, {"if spot != first(map.areas)": {verb: phrase}}]},
                "return": {"do": [*walk, {"if spot != first(map.areas)": {verb: phrase}}, *back]},
            }
        },
    }
    loaded = dungeonrules.load(write(json.dumps(rules)))
    for seed in range(4):
        game = Game(loaded, seed)
        for answer in ("leave", "return", "leave"):
            game.answer(answer)
            assert game.view().map.lines()
