"""Random mazes, against `support.labyrinth_model`. DUNGEONRULES_THOROUGH=1 tries 1,000 of each size."""

import os
from collections import Counter
from random import Random

import pytest
from support.labyrinth_model import MOVES, MazeModel, beside

import dungeonrules
from dungeonrules.interpreter.engine.bots import host_map, new_runtime
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.tape import Tape
from dungeonrules.interpreter.engine.view import BuiltMapView
from dungeonrules.interpreter.maps import SHAPES
from dungeonrules.problems import PackError

THOROUGH = bool(os.environ.get("DUNGEONRULES_THOROUGH"))


def drawing(run):
    return SHAPES["maze"].write(BuiltMapView(run, everything=True))


def mazes(variants, count, **settings):
    rules = dungeonrules.load("labyrinth", variants, settings)
    return (drawing(host_map(rules, seed, 1)[0]) for seed in range(count))


def position(run):
    return run.world.player.holder.cells[0]


@pytest.mark.parametrize(
    ("variants", "count"), [(["small"], 25), (["medium"], 6), ([], 2)], ids=["small", "medium", "full"]
)
def test_no_position_is_a_trap_and_the_solver_takes_the_shortest_way(variants, count):
    rules = dungeonrules.load("labyrinth", variants)
    for seed in range(1000 if THOROUGH else count):
        run = new_runtime(rules, seed, "solver")
        turns.start_game(run, 1)
        paper = MazeModel(drawing(run))
        assert paper.traps() == set(), seed
        for _ in range(paper.shortest_win(position(run))):
            assert not run.world.ending, seed
            turns.play_action(run)
        assert turns.game_result(run).outcome == "win", seed


def test_the_check_finds_a_pit_behind_a_breakable_wall():
    paper = MazeModel("floor 1\n  +---+---+\nE   .$: . |\n  +---+---+\n")
    assert paper.traps() == {(1, 0, 0)}


@pytest.mark.parametrize("variants", [["medium"], ["small", "ice"]], ids=str)
def test_the_game_moves_players_as_the_rules_say(variants):
    rules = dungeonrules.load("labyrinth", variants)
    for seed in range(4):
        run, random = host_map(rules, seed, 1)[0], Random(seed)
        paper = MazeModel(drawing(run))
        for _ in range(400):
            before, way = position(run), random.choice(MOVES)
            if run.world.ending or (way in ("up", "down") and paper.move(before, way) == before):
                continue
            run.chooser = Tape([way])
            turns.play_action(run)
            assert position(run) == paper.move(before, way), (seed, before, way)


def test_a_full_maze_has_all_that_the_settings_ask_for():
    paper = MazeModel(next(mazes([], 1, rivers=4, river_length=5, well_systems=2, wells_in_a_system=3, chasms=3)))
    counts = Counter(tile[0] for tile in paper.tiles.values())
    assert len(paper.tiles) == 10 * 10 * 3 + 2
    assert [counts[symbol] for symbol in "E~MOBSA=H"] == [2, 20, 4, 6, 3, 8, 3, 3, 3]
    assert all(paper.tiles[beside(cell, "down")] in "CB" for cell, tile in paper.tiles.items() if tile == "C")
    assert not any(0 <= x < 10 and 0 <= y < 10 for x, y, _ in paper.entrances)


def test_one_floor_has_no_chasms_or_stairs():
    for text in mazes(["small"], 3, chasms=5, staircases=5):
        assert not set(text) & set("CBS")


def test_a_maze_of_nothing_but_walls_is_repaired():
    for text in mazes(["small"], 10, solid_walls=60, breakable_walls=40):
        assert MazeModel(text).traps() == set()


def test_no_position_is_a_trap_with_an_edited_river(write):
    variant = write("""
        tiles:
          river:
            after enter:
              - repeat 3:
                  - if here is river:
                      - move: me to here.next
    """)
    for text in mazes(["small", str(variant)], 15, rivers=2, river_length=4):
        assert MazeModel(text, carry=3).traps() == set()


def test_ice_traps_nobody_whichever_walls_are_broken():
    for seed, text in enumerate(mazes(["small", "ice"], 200 if THOROUGH else 12, ice_patches=7, breakable_walls=30)):
        paper, random = MazeModel(text), Random(seed)
        for chance in (0, 0.3, 0.5, 0.7, 1):
            broken = {frozenset((cell, beside(cell, way))) for cell, way in paper.sides if random.random() < chance}
            assert paper.traps(lambda cell, way, broken=broken: {cell, beside(cell, way)} in broken) == set(), seed


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"rivers": 200}, "`rivers` = 200"),
        ({"river_length": 500}, "`river_length`"),
        ({"supply_tiles": 9}, "`supply_tiles` = 9"),
        ({"width": 1, "height": 1}, "`width`, `height`, `floors`"),
        ({"width": 0}, "`width` came to 0"),
        ({"width": 10**9}, "from 1 to 30"),
        ({"width": 30, "height": 30, "floors": 9}, "2,000 tiles"),
        ({"entrances": 0}, "`entrances`"),
        ({"rivers": -1}, "`rivers`"),
        ({"wells_in_a_system": 1}, "`wells_in_a_system`"),
        ({"width": 10, "height": 10, "well_systems": 27}, "26 rings"),
        ({"solid_walls": 90, "breakable_walls": 20}, "`solid_walls`, `breakable_walls`"),
        (
            {"width": 3, "height": 3, "floors": 2, "staircases": 0, "well_systems": 0, "entrances": 9},
            "`staircases` = 0",
        ),
    ],
    ids=str,
)
def test_settings_that_no_maze_satisfies_are_named(settings, named):
    with pytest.raises(PackError) as raised:
        next(mazes(["small"], 1, **settings))
    assert named in str(raised.value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("tiles: {river: {layout: chian}}", "Did you mean `chain`?"),
        ("tiles: {river: {ends_in: well}}", "needs a tile to end in"),
        ("tiles: {ground: {layout: single}}", "`layout: fill`"),
        ("maps: {labyrinth: {moves: [nrth]}}", "Did you mean `north`?"),
        ("maps: {labyrinth: {moves: [north]}}", "`moves` must lead out"),
    ],
)
def test_a_pack_that_cannot_make_a_maze_is_told_why(write, change, message):
    with pytest.raises(PackError) as raised:
        next(mazes(["small", str(write(change))], 1))
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "effect", ["fail: Splat.", "build: labyrinth", "choose: {Left: {say: Left.}, Right: {say: Right.}}"]
)
def test_trying_a_tile_out_leaves_no_mark_on_the_game(write, effect):
    variant = write(
        f"tiles:\n  odd:\n    reply: Odd.\n    layout: single\n    how_many: 1\n    after enter:\n      - {effect}"
    )
    game = dungeonrules.Game(dungeonrules.load("labyrinth", ["small", str(variant)]), seed=1)
    assert game.question.prompt == "Which way?"
    assert game.view().stats == {"health": 3, "mines": 3, "bullets": 5, "turns": 0}
    assert len([event for event in game.events if event.text]) == 1


def test_solvers_race_each_other_to_a_win():
    rules = dungeonrules.load("labyrinth", ["small"])
    for seed in range(3):
        run = new_runtime(rules, seed, "solver")
        turns.start_game(run, 3)
        for _ in range(3 * 60):
            run.world.ending or turns.play_action(run)
        assert turns.game_result(run).outcome == "win"


def test_the_solver_searches_any_game_and_avoids_a_loss(load):
    rules = load("""
        game: {player: frog}
        kinds: {frogs: {stats: {pad: {start: 0, max: 20}}}}
        frogs: [frog]
        actions:
          pond:
            hop: {do: {gain: 1 pad}}
            leap: {do: {gain: 3 pad}}
        ends:
          - if pad = 3 or pad > 8: {fail: Splash.}
          - if pad = 8: {win: Ashore.}
        bots: {solver: {searches: [hop, leap]}}
    """)
    run = new_runtime(rules, 1)
    turns.start_game(run, 1)
    for _ in range(4):  # 1 + 3 + 3 + 1 is the shortest
        turns.play_action(run)
    assert turns.game_result(run).outcome == "win"


def test_a_map_that_builds_itself_is_stopped_at_once(write):
    with pytest.raises(PackError, match="while another is still being built"):
        next(mazes(["small", str(write("items: {treasure: {after appearing: {build: labyrinth}}}"))], 1))
