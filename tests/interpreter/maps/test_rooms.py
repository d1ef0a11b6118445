"""The `rooms` map shape: what every map must be, how it is drawn, and the functions that walk it."""

import itertools
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sample_maps import HOUSE

import dungeonrules
from dungeonrules.interpreter.engine import view
from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.language.functions import places
from dungeonrules.interpreter.loading.loader import load_pack
from dungeonrules.interpreter.model.things import OPPOSITE, Place
from dungeonrules.problems import NOWHERE, PackError

PACK = """
    game: {player: walker}
    settings: {wide: 20, tall: 20, storeys: 1, across: 1d6, deep: 1d4, ways: 1d4 - 1, secrets: 2}
    kinds:
      walkers:
      walls:
      loot:
      areas:
        stats: {mapped: false, column: 0, row: 0, floor: 0}
        fields: {width: number, height: number, exits: number}
        every: {width: 3, height: 3, exits: ways}
    walkers: [walker]
    walls: [panel]
    loot: {coin: {symbol: c}}
    areas:
      room: {width: across, height: deep}
      porch:
      vault: {mapped: true, symbol: "*"}
      landing:
      closet:
      river: {symbol: "~"}
      bridge: {width: 2}
      cellar: {width: across, height: deep}
    start: {build: house}
    ends: {if here is vault: {win: Rich.}}
    actions:
      walk:
        go:
          each: way in exits(here)
          do:
            - move: me to beyond(here, way)
    maps:
      house:
        shape: rooms
        shown: explored
        width: wide
        height: tall
        floors: storeys
        area: room
        start: porch
        goal: vault
        stairs: landing
        hidden_door: panel
        hidden_doors: secrets
        hidden_area: closet
"""
DIVIDED = "        divide: river\n        crossings: [bridge]\n        far_area: cellar\n"


@pytest.fixture
def house(load):
    return lambda more="", **settings: load(PACK + more, settings=settings)


def built(rules, seed):
    run = new_runtime(rules, seed)
    turns.start_game(run, 1)
    return run, [thing for thing in run.world.map.contents if isinstance(thing, Place)]


def named(spots, id):
    return [spot for spot in spots if spot.entry.id == id]


def steps_from(start, allowed=None):
    """By relaxing until nothing changes, which is not how the functions do it."""
    steps, changed = {start: 0}, True
    while changed:
        changed = False
        for spot, far in list(steps.items()):
            for _, beyond, wall in spot.exits:
                if not wall and (allowed is None or beyond in allowed) and steps.get(beyond, 9999) > far + 1:
                    steps[beyond], changed = far + 1, True
    return steps


def check_sound(run, spots, width, height):
    owners = {}
    for spot in spots:
        for x, y, floor in spot.cells:
            assert 0 <= x < width and 0 <= y < height
            assert owners.setdefault((x, y, floor), spot) is spot or "river" in (
                spot.entry.id,
                owners[x, y, floor].entry.id,
            )
    for spot in spots:
        ways = [way for way, _, _ in spot.exits]
        assert len(ways) == len(set(ways))
        for way, beyond, wall in spot.exits:
            assert (OPPOSITE[way], spot, wall) in beyond.exits
            (left, top, floor), (right, bottom, _) = spot.cells[0], spot.cells[-1]
            (x1, y1, other_floor), (x2, y2, _) = beyond.cells[0], beyond.cells[-1]
            if way == "north":
                assert y2 < top - 1 and x1 <= right and left <= x2
            elif way == "east":
                assert x1 == right + 2 and y1 <= bottom and top <= y2
            assert other_floor - floor == {"up": 1, "down": -1}.get(way, 0)
    assert named(spots, "vault")[0] in steps_from(run.world.player.holder)
    assert view.picture(run, everything=True).lines()


@settings(max_examples=40)
@given(
    width=st.integers(5, 30),
    height=st.integers(11, 30),
    floors=st.integers(1, 3),
    size=st.sampled_from(["1", "1d6", "1d20 - 5", "999999"]),
    ways=st.sampled_from(["0", "-4", "1d4 - 1", "999999"]),
    divided=st.booleans(),
)
def test_any_numbers_give_a_sound_map_with_a_way_to_the_goal(
    tmp_path_factory, width, height, floors, size, ways, divided
):
    path = tmp_path_factory.mktemp("rooms") / "pack.yaml"
    path.write_text(PACK + DIVIDED * divided, encoding="utf-8")
    numbers = {"wide": width, "tall": height, "storeys": floors, "across": size, "deep": size, "ways": ways}
    rules, _ = load_pack(path, [], [f"{k}={v}" for k, v in numbers.items()])
    for seed in range(4):
        check_sound(*built(rules, seed), width, height)


def test_the_start_and_goal_stand_where_they_are_told(house):
    _, spots = built(house("        start_column: 2\n        goal_column: 17\n"), 1)
    assert set(named(spots, "porch")[0].cells) == set(itertools.product((1, 2, 3), (17, 18, 19), (0,)))
    assert set(named(spots, "vault")[0].cells) == set(itertools.product((16, 17, 18), (0, 1, 2), (0,)))
    assert [named(spots, "porch")[0].stats[stat] for stat in ("column", "row", "floor")] == [3, 19, 1]


def test_exits_decide_how_many_doors_open(house):
    for seed in range(5):
        _, spots = built(house(ways=0, secrets=0), seed)
        assert sorted(len(spot.exits) for spot in spots) == [1, 1] + [2] * (len(spots) - 2)
    _, spots = built(house(ways=3, across=2, secrets=0), 1)
    assert sum(len(spot.exits) for spot in spots) / 2 > len(spots)  # more doors than a tree has


def test_only_a_crossing_leads_over_the_divide(house):
    rules = house(DIVIDED)
    for seed in range(10):
        _, spots = built(rules, seed)
        dry = steps_from(named(spots, "porch")[0], set(spots) - set(named(spots, "bridge")))
        assert not {"vault", "cellar"} & {spot.entry.id for spot in dry}


def test_a_hidden_area_has_only_hidden_doors_and_nothing_scattered(house):
    rules, closets = house("        scatter: {coin: 30}\n", ways=0), []
    for seed in range(5):
        _, spots = built(rules, seed)
        closets += named(spots, "closet")
        assert sum(len(spot.contents) for spot in named(spots, "room")) == 30
    assert closets
    assert all(wall for closet in closets for _, _, wall in closet.exits)


@pytest.mark.parametrize(
    ("more", "numbers", "message"),
    [
        ("", {"wide": 10**9}, "`width` came to 1000000000, and must be from 5 to 60"),
        ("", {"storeys": 0}, "`floors` came to 0"),
        ("", {"across": 2.5}, "`width` of `room` must be a whole number"),
        ("        start_column: 19\n", {}, "must be from 1 to 18"),
        (DIVIDED, {"tall": 8}, "too short to have a `divide`"),
        ("        divide: river\n", {}, "needs from 1 to 6 `crossings`"),
        ("        scatter: {coin: 1000000000}\n", {}, "from 0 to 2,000 things"),
    ],
)
def test_numbers_that_make_no_map_get_a_message(house, more, numbers, message):
    with pytest.raises(PackError, match=message):
        built(house(more, **numbers), 1)


def test_the_map_is_drawn_as_it_is_explored(house):
    game = dungeonrules.Game(house(wide=5, tall=11, across=5, deep=3, secrets=0), seed=1)
    text = "\n".join(game.view().map.lines())
    assert (text.count("@"), text.count("?"), text.count("*"), text.count("┌")) == (1, 1, 1, 2)
    assert game.view().map.words == "Porch. Exits: north, unexplored."
    game.answer("north")
    picture = game.view().map
    assert picture.words == "Room. Exits: north, unexplored; south, Porch."
    column, row = picture.focus
    assert picture.rows[row][column].character == "@"


def test_a_hidden_door_is_neither_drawn_nor_spoken(house):
    for seed in range(5):
        run, _ = built(house(ways=0, secrets=100), seed)
        ways = run.world.player.holder.exits
        picture = view.picture(run)
        assert "".join(picture.lines()).count("?") == picture.words.count("unexplored") == 1
        assert "S" not in "".join(picture.lines()) and "Panel" not in picture.words
        assert len(ways) == 1 or "S" in "".join(view.picture(run, everything=True).lines())


def test_only_the_players_floor_is_drawn(house):
    run, _ = built(house(storeys=3), 1)
    picture = view.picture(run)
    assert picture.title == "Floor 1 of 3"
    assert "*" not in "".join(picture.lines())
    assert "".join(view.picture(run, everything=True).lines()).count("↑") == 2


def test_routes_are_shortest_and_keep_to_the_places_given(house):
    run, spots = built(house(ways=3, storeys=2), 3)
    start = spots[0]
    for through in (None, tuple(spots[::2] + spots[1::3])):
        steps = steps_from(start, through)
        near = places.reachable(run, NOWHERE, start, through)
        assert set(near) == set(steps) - {start}
        assert [steps[spot] for spot in near] == sorted(steps[spot] for spot in near)
        for goal in spots:
            path = places.route(run, NOWHERE, start, goal, through)
            assert [steps[spot] for spot in path] == list(range(1, steps.get(goal, 0) + 1))
            for here, onward in itertools.pairwise((start, *path)):
                assert (onward, None) in [(beyond, wall) for _, beyond, wall in here.exits]


def areas(pack, seed):
    """Each one's name, its exits, and the steps to it."""
    said = [event.text.split() for event in dungeonrules.Game(pack, seed).events if event.kind == "say"]
    return [(name, int(exits), int(steps)) for name, exits, steps in said]


def door_counts(pack):
    counts = {}
    for seed in range(30):
        for name, exits, _ in areas(pack, seed):
            counts.setdefault(name, Counter())[exits] += 1
    return counts


def test_exact_exits_gives_each_area_the_doors_that_it_declares(load):
    counts = door_counts(load(HOUSE % {"symbol": "x"}))
    for name, doors in {"Corridor": 2, "Junction": 3, "Crossing": 4}.items():
        assert list(counts[name]) == [doors]
        assert counts[name][doors] > counts["Room"].total() / 6  # the table gives a third as many as rooms


def test_exact_exits_is_off_unless_asked_for(load):
    counts = door_counts(load((HOUSE % {"symbol": "x"}).replace("        exact_exits: exact\n", "")))
    assert len(counts["Crossing"]) > 1


@pytest.mark.parametrize("exits", ["0", "-3", "1d4 - 1", "99"])
@pytest.mark.parametrize(("size", "storeys"), [(7, 3), (20, 2), (60, 1)])
def test_with_exact_exits_every_area_and_the_goal_can_be_reached(load, exits, size, storeys):
    text = re.sub(r"exits: (1d4 - 1|\d)", f"exits: {exits}", HOUSE % {"symbol": "x"})
    pack = load(text, settings={"size": size, "storeys": storeys})
    for seed in range(3):
        found = areas(pack, seed)
        assert "Vault" in [name for name, _, _ in found]
        assert all(steps < len(found) for _, _, steps in found)
