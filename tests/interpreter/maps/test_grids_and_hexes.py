"""Boards of squares and hexes. Walks, range and sight are checked against brute force."""

from fractions import Fraction
from itertools import combinations, pairwise, product
from random import Random

import pytest
from support.sample_maps import BOARD, board_pack
from support.sessions import resume, start

import dungeonrules
from dungeonrules.interpreter.language.functions import FUNCTIONS
from dungeonrules.interpreter.model.things import Place
from dungeonrules.problems import NOWHERE
from dungeonrules.tools.lint import lint

COSTS = {"floor": 1, "mud": Fraction(5, 2), "bush": 2}
KINDS = [("hex", None), ("grid", None), ("grid", 1), ("grid", 1.5), ("grid", 3)]


def cells(game):
    return {each.cells[0][:2]: each for each in game.runtime.world.map.contents if isinstance(each, Place)}


def call(game, name, *values):
    game.runtime.fuel.refill()
    return FUNCTIONS[name].run(game.runtime, NOWHERE, *values)


def all_costs(costs, shape, diagonal, through=None):
    """Floyd and Warshall's way, over the cells that can be entered."""
    if shape == "hex":
        steps = dict.fromkeys([(2, 0), (-2, 0), *product((1, -1), repeat=2)], 1)
    else:
        steps = dict.fromkeys([(1, 0), (-1, 0), (0, 1), (0, -1)], 1)
        steps |= dict.fromkeys(product((1, -1), repeat=2), Fraction(diagonal)) if diagonal else {}
    best = {(a, b): 0 if a == b else 9999 for a, b in product(costs, repeat=2)}
    for (x, y), (east, south) in product(costs, steps):
        near = x + east, y + south
        if near in costs and (shape == "hex" or (near[0], y) in costs or (x, near[1]) in costs):
            best[(x, y), near] = float(costs[near] * steps[east, south])  # quarters, so exact
    for via, a, b in product(costs if through is None else through, costs, costs):
        best[a, b] = min(best[a, b], best[a, via] + best[via, b])
    return best


@pytest.mark.parametrize(("shape", "diagonal"), KINDS)
def test_walks_are_the_cheapest_and_no_rolled_board_is_cut_in_two(load, shape, diagonal):
    pack = load(board_pack(shape, width=6, height=5, diagonal=diagonal))
    for seed in range(4):
        game = dungeonrules.Game(pack, seed)
        board = cells(game)
        costs = {cell: COSTS[place.entry.id] for cell, place in board.items() if place.entry.id in COSTS}
        assert 10 < len(costs) < len(board)
        free = Random(seed).sample(list(costs), len(costs) - 4)
        through = tuple(board[cell] for cell in free)
        best, kept_to = all_costs(costs, shape, diagonal), all_costs(costs, shape, diagonal, free)
        assert max(best.values()) < 9999
        for a, b in product(board, repeat=2):
            assert call(game, "distance", board[a], board[b]) == (0 if a == b else best.get((a, b), 9999))
        for b in costs:  # many starts and one goal, in one action
            game.runtime.fuel.refill()
            found = [FUNCTIONS["distance"].run(game.runtime, NOWHERE, board[a], board[b], through) for a in costs]
            assert found == [kept_to[a, b] if b in free or a == b else 9999 for a in costs]
        for a, b in product(costs, repeat=2):
            path = [a, *(place.cells[0][:2] for place in call(game, "route", board[a], board[b]))]
            assert path[-1] == b
            assert sum(best[pair] for pair in pairwise(path)) == best[a, b]
        for a in costs:
            reached = [kept_to[a, place.cells[0][:2]] for place in call(game, "reachable", board[a], through)]
            assert reached == sorted(kept_to[a, b] for b in free if b != a and kept_to[a, b] < 9999)


@pytest.mark.parametrize(("shape", "diagonal"), KINDS)
def test_range_is_the_walk_on_a_bare_board(load, shape, diagonal):
    game = dungeonrules.Game(load(board_pack(shape, width=6, height=5, diagonal=diagonal)), 1)
    board = cells(game)
    bare = all_costs(dict.fromkeys(board, 1), shape, diagonal)
    for a in board:
        assert [call(game, "range", board[a], board[b]) for b in board] == [bare[a, b] for b in board]
        assert set(call(game, "around", board[a], 2)) == {board[b] for b in board if 0 < bare[a, b] <= 2}
    assert len(call(game, "around", board[4, 2])) == (6 if shape == "hex" else 8 if diagonal else 4)


def cells_along(shape, a, b, nudge):
    """Each whose middle is the nearest for some stretch of the line, which is moved a hair to one side."""
    wide, tall = (0.5, 3**0.5 / 2) if shape == "hex" else (1, 1)
    sides = [(2, 0), (-2, 0), *product((1, -1), repeat=2)] if shape == "hex" else [(1, 0), (-1, 0), (0, 1), (0, -1)]
    east, south = (b[0] - a[0]) * wide, (b[1] - a[1]) * tall
    met = set()
    for cell in product(range(-1, 13), range(5)):
        x, y = (a[0] - cell[0]) * wide - south * nudge, (a[1] - cell[1]) * tall + east * nudge
        first, last = 0, 1
        for across, down in sides:  # the next middle is 1 away, so the side between them is half as far
            room, speed = 0.5 - x * across * wide - y * down * tall, east * across * wide + south * down * tall
            if abs(speed) < 1e-9:
                last = last if room > 0 else -1
            elif speed > 0:
                last = min(last, room / speed)
            else:
                first = max(first, room / speed)
        if first < last and (shape == "grid" or sum(cell) % 2 == 0):
            met.add(cell)
    return met - {a, b}


@pytest.mark.parametrize("shape", ["grid", "hex"])
def test_sight_is_a_straight_line_and_the_same_both_ways(load, shape):
    pack = load(board_pack(shape, width=6, height=5))
    games = [dungeonrules.Game(pack, seed) for seed in range(12)]
    boards, answers = [cells(game) for game in games], []
    for a, b in combinations(boards[0], 2):
        lines = [cells_along(shape, a, b, nudge) for nudge in (1e-6, -1e-6)]
        for game, board in zip(games, boards, strict=True):
            clear = {cell for cell, place in board.items() if place.entry.id not in ("bush", "wall")}
            answers.append(any(line <= clear for line in lines))
            assert call(game, "sees", board[a], board[b]) == call(game, "sees", board[b], board[a]) == answers[-1]
    assert 0.3 < sum(answers) / len(answers) < 0.8


def test_a_list_can_block_sight_and_rock_always_does(load):
    game = dungeonrules.Game(load(board_pack(rows=["@rf#f", "fffff"])), 1)
    board, me = cells(game), game.runtime.world.player
    assert call(game, "sees", me, board[2, 0])
    assert not call(game, "sees", me, board[2, 0], tuple(place for place in board.values() if not place.contents))
    assert not call(game, "sees", board[2, 0], board[4, 0])


def test_a_line_of_hexes_keeps_its_direction(load):
    game = dungeonrules.Game(load(board_pack("hex", terrain="floor", width=4, height=4)), 1)
    assert [place.address for place in call(game, "line", game.runtime.world.player, 45)] == ["B3", "B2", "C1"]


def test_a_step_towards_someone_goes_round_the_mud(load):
    game = dungeonrules.Game(load(board_pack(rows=["@mmr", "ffff"], start="floor")), 1)
    trail = []
    for _ in range(4):
        game.answer("chase")
        trail += [pin.name for pin in game.view().map.pins if pin.things and pin.things[0].name == "Rat"]
    assert trail == ["D2, Floor", "C2, Floor", "B2, Floor", "A2, Floor"]


def test_a_cell_is_picked_by_its_address_and_knows_its_column_and_row(load):
    game = dungeonrules.Game(load(board_pack("hex", ["@ f m", " f b #"])), 1)
    game.answer("jump")
    pins = {pin.cell: pin for pin in game.view().map.pins}
    assert [(each.id, each.label) for each in game.question.options] == [
        ("b1", "B1, Floor"),
        ("a2", "A2, Floor"),
        ("b2", "B2, Bush"),
        ("c1", "C1, Mud"),
    ]
    assert all(pins[each.cell].name == each.label for each in game.question.options)
    assert game.answer("B2")[-1].text == "2 2"


def test_boards_are_drawn_as_expected(load):
    grid = dungeonrules.Game(load(board_pack(rows=["@ . r", "m # f"], terrain="floor")), 1).view().map
    assert grid.lines() == ["   A  B  C", "1  @  ·  r", "2  m ▓▓▓ ·"]
    hexes = dungeonrules.Game(load(board_pack("hex", ["@ r", " m f"], terrain="floor")), 1).view().map
    assert hexes.larger.lines() == [
        "    A   B",
        "   ╱ ╲ ╱ ╲",
        "1 │ @ │ r │",
        "   ╲ ╱ ╲ ╱ ╲",
        "2   │ m │ · │",
        "     ╲ ╱ ╲ ╱",
    ]
    assert grid.words == "You are at A1, Floor. Exits: south A2, Mud; east B1, Floor. Rat: C1, Floor."
    for picture in (grid, grid.larger, grid.larger.larger, hexes, hexes.larger, hexes.larger.larger):
        [pin] = [pin for pin in picture.pins if [look.name for look in pin.things] == ["Rat"]]
        assert picture.lines()[pin.row][pin.column : pin.column + pin.width].strip() == "r"


def test_cells_are_rolled_as_they_come_into_sight_on_the_players_dice(load):
    game = dungeonrules.Game(
        load(board_pack("hex", width=3, height=3, unknown="mist", start="floor")), 1, own_dice=True
    )
    game.answer("look")
    for face in (7, 8, 4):  # a wall; then another, which would shut the player in, and so mud
        assert game.question.kind == "die"
        game.answer(face)
    assert {each.address: each.entry.id for each in cells(game).values() if each.entry.id != "mist"} == {
        "A2": "wall",
        "A3": "floor",
        "B3": "mud",
    }
    assert [each.direction for each in game.question.options if each.direction] == ["east"]


@pytest.mark.parametrize(("shape", "diagonal"), KINDS[:3])
def test_a_board_that_is_rolled_late_is_whole_and_is_saved_and_undone(load, tmp_path, shape, diagonal):
    def layout():
        board = cells(session.game).values()
        return [(each.address, each.entry.id, each.stats, [way for way, _, _ in each.exits]) for each in board]

    pack = load(board_pack(shape, width=6, height=5, diagonal=diagonal, unknown="mist", shown="explored"))
    session = start(pack, tmp_path / "save.json")
    before, picture = layout(), session.game.view().map
    session.answer("survey")
    after = layout()
    session = resume(tmp_path / "save.json")
    assert layout() == after
    board = cells(session.game)
    costs = {cell: COSTS[place.entry.id] for cell, place in board.items() if place.entry.id in COSTS}
    assert 10 < len(costs) < len(board)
    for (a, b), cost in all_costs(costs, shape, diagonal).items():
        assert call(session.game, "distance", board[a], board[b]) == cost < 9999
    session.undo()
    assert (layout(), session.game.view().map) == (before, picture)


@pytest.mark.parametrize("shape", ["grid", "hex"])
def test_map_writes_a_board_that_reads_back_the_same(write, run, shape):
    pack = write(board_pack(shape, width=5, height=4, start="floor", scatter="{rat: 0}"))
    variant = write(run("map", pack, "--seed", 3, "--yaml").stdout, "variant/mine.yaml")
    drawn, rolled = run("map", pack, "--variant", variant, "--seed", 4), run("map", pack, "--seed", 3)
    assert "W" in rolled.stdout
    assert drawn.stdout.splitlines()[1:] == rolled.stdout.splitlines()[1:]


@pytest.mark.parametrize(
    ("pack", "line", "message"),
    [
        (board_pack(rows=["@fWf", "ffpf"]), "@fWf", "no way through from `@` to this part of the board (2 cells)"),
        (board_pack(rows=["@f#", "ff#", "##f"], diagonal=1), "##f", "no way through"),
        (board_pack(rows=["@..r"], terrain="wall", start="floor"), "terrain: wall", "no way through"),
        (board_pack(rows=["@fx"]), "@fx", "has a `x`"),
        (board_pack(rows=["ff"]), "drawing", "no entrance"),
        (board_pack("hex", ["@ f", "f f"]), "f f", "does not line up"),
        (board_pack(rows=["@" + "f" * 40]), "drawing", "40 cells each way"),
        (board_pack().replace("shape:", "shaep:"), "shaep", "no such key"),
        (board_pack(width=41), "width: 41", "from 1 to 40"),
        (board_pack(start="pool"), "start: pool", "start inside `pool`"),
        (board_pack(diagonal="1d2"), "diagonal: 1d2", "fixed number"),
        (board_pack(diagonal="0.5"), "diagonal: 0.5", "1 or more"),
        (board_pack(width=2, height=2, scatter="{rat: 4}"), "rat: 4", "room for 0 to 3"),
        (board_pack().replace("cost: 2.5", "cost: 1d6"), "cost: 1d6", "never changes"),
        (board_pack().replace("cost: 2.5", "cost: 0"), "cost: 0", "above 0"),
        (
            board_pack().replace("start: [build: field]", "start: [let: far = around(me), build: field]"),
            "far",
            "not on one",
        ),
        (board_pack().replace("reveal: around(here)", "reveal: around(rat)"), "around(rat)", "the entry `rat`"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_mistake_is_reported_at_its_line(write, pack, line, message):
    path = write(pack)
    [problem] = [each for each in lint(path) if each.severity == "error"]
    assert message in problem.message
    assert line in path.read_text().splitlines()[problem.place.line - 1]


def test_lint_says_that_a_cave_has_no_coordinates(write):
    cave = BOARD.split("actions:")[0] + "maps: {field: {shape: cave, sections: [floor]}}"
    assert [each.message.split("`")[1] for each in lint(write(cave))] == ["column", "row"]
    assert lint(write(cave.replace("[build: field]", "[build: field, set: here.row = 1, here gains: 1 column]"))) == []
