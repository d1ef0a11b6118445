"""Rooms that are rolled as their doors are opened."""

from contextlib import suppress
from itertools import combinations
from random import Random

import pytest
from support.sample_maps import DELVE
from support.sessions import resume, start

import dungeonrules
from dungeonrules.interpreter.engine.runtime import NeedsAnswer
from dungeonrules.interpreter.maps.board import STEPS
from dungeonrules.interpreter.model.things import OPPOSITE, Place
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.tools.lint import lint


def places(game):
    return [each for each in game.runtime.world.map.contents if isinstance(each, Place)]


def layout(game):
    return [
        (each.entry.id, dict(each.stats), each.cells, [(way, beyond.cells) for way, beyond, _ in each.exits])
        for each in places(game)
    ]


def onward(game, chance):
    """The first step to the nearest shut door."""
    here = game.runtime.world.player.holder
    frontier, met = [(beyond, way) for way, beyond, _ in chance.sample(here.exits, len(here.exits))], {here}
    for place, first in frontier:
        if place.entry.id == "unopened":
            return first
        met.add(place)
        frontier += [(beyond, first) for _, beyond, _ in place.exits if beyond not in met]
    raise AssertionError("The doors have run out.")


def explored(pack, seed):
    game, chance = dungeonrules.Game(pack, seed), Random(seed)
    while not game.result:
        game.answer(onward(game, chance))
    return game


@pytest.mark.parametrize(("size", "doors"), [(7, "1d4 - 1"), (12, "0"), (12, "9"), (24, "1d4 - 1"), (60, "0")])
def test_rooms_never_touch_and_every_door_leads_through_one_wall_and_back(load, size, doors):
    pack = load(DELVE, settings={"size": size, "doors": doors})
    for seed in range(6):
        found = places(explored(pack, seed))
        assert all(0 <= x < size and 0 <= y < size for place in found for x, y, _ in place.cells)
        for one, other in combinations(found, 2):
            assert min(max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a in one.cells for b in other.cells) >= 2
        for place in found:
            for way, beyond, _ in place.exits:
                east, south, _ = STEPS[way]
                assert {(x + 2 * east, y + 2 * south, 0) for x, y, _ in place.cells} & set(beyond.cells)
                assert (OPPOSITE[way], place, None) in beyond.exits


def test_the_goal_comes_after_as_many_rooms_as_the_map_says(load):
    pack = load(DELVE, settings={"size": 60, "doors": 0, "depth": 5})
    for seed in range(5):
        rolled = [place for place in places(explored(pack, seed)) if place.entry.id != "unopened"]
        assert len(rolled) == 1 + 5 + 1


def test_on_full_paper_the_goal_is_behind_the_last_door(load):
    game = explored(load(DELVE, settings={"size": 12, "depth": 500}), 1)
    assert game.result.outcome == "win"
    assert "unopened" not in [place.entry.id for place in places(game)]


def test_a_room_is_rolled_on_the_players_own_dice_when_it_is_entered(load):
    game = dungeonrules.Game(load(DELVE), 1, own_dice=True)
    game.answer("north")
    assert (game.question.kind, game.question.max) == ("die", 6)
    said = []
    for face in [5, 2, 4]:  # a nest, its doors and its gold
        said += [event.text for event in game.answer(face) if event.kind == "say"]
    assert said == ["Something squeaks.", "2 rooms, and this is the Nest."]
    nest = game.runtime.world.player.holder
    assert (len(nest.cells), len(nest.exits), nest.stats["gold"]) == (9, 2, 4)
    assert [thing.entry.id for thing in nest.contents] == ["walker", "rat"]
    assert nest.stats["row"] == nest.cells[4][1] + 1


def test_a_look_ahead_leaves_the_map_as_it_was(load):
    game = dungeonrules.Game(load(DELVE), 1)
    for answer, then in (("north", "peek"), ("nod", "shrug")):
        before, picture = layout(game), game.view().map
        with game.rollout(answer, Fuel(), lambda run: None) as rollout:
            with suppress(NeedsAnswer):
                rollout.play()
            assert sum(place.entry.id != "unopened" for place in places(game)) == 2
        assert (layout(game), game.view().map) == (before, picture)
        game.answer(then)


def test_a_name_for_an_unknown_place_goes_on_to_mean_the_room(load):
    game = dungeonrules.Game(load(DELVE.replace("area: mapping", "area: hall")), 1)
    game.answer("peek")
    assert game.answer("nod")[-1].text == "It is the Hall."
    assert [pin.name for pin in game.view().map.pins] == ["Porch", "Hall"]


def test_growth_is_undone_and_saved(load, tmp_path):
    pack, path, chance = load(DELVE), tmp_path / "save.json", Random(3)
    session = start(pack, path)
    for _ in range(8):
        before, picture, way = layout(session.game), session.game.view().map, onward(session.game, chance)
        session.answer(way)
        after = layout(session.game)
        session = resume(path)
        assert layout(session.game) == after
        session.undo()
        assert (layout(session.game), session.game.view().map) == (before, picture)
        session.answer(way)
        assert layout(session.game) == after


def test_a_door_stays_where_it_was_drawn(load):
    def doors(picture):
        left, top = picture.origin
        return {(left + x, top + y): each.character for y, row in enumerate(picture.rows) for x, each in enumerate(row)}

    game, chance = dungeonrules.Game(load(DELVE), 4), Random(4)
    while not game.result:
        shut = [point for point, character in doors(game.view().map).items() if character == "?"]
        game.answer(onward(game, chance))
        assert shut
        assert {doors(game.view().map)[point] for point in shut} <= {"?", " "}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("goal_after: depth", "floors: 2", "cannot have `floors`"),
        ("unknown: unopened", "unknown: mapping", "one fixed entry"),
        (
            "        unknown: unopened\n        start: porch\n        goal: vault\n        goal_after",
            "        goal_after",
            "grows",
        ),
        ("reveal: room", "reveal: hall", "not a place on the map"),
        ("reveal: room", "spawn: hall in map", "`unknown:`"),
    ],
)
def test_a_mistake_is_reported_at_its_line(write, old, new, message):
    path = write(DELVE.replace(old, new))
    [problem] = [each for each in lint(path) if message in each.message + each.fix]
    assert new.strip() in path.read_text().splitlines()[problem.place.line - 1]
