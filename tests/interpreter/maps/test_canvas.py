"""What the shapes share: the board, and a canvas whose walls stay straight. Also the rooms' `exact_exits`."""

import re
from collections import Counter

import pytest
from rich.cells import cell_len

import dungeonrules
from dungeonrules.console.notebook import Notebook
from dungeonrules.engine.events import Event
from dungeonrules.maps.board import Topology
from dungeonrules.maps.canvas import Canvas
from dungeonrules.maps.picture import cut, glyphs, spell

# Wide, with a skin tone, joined, a flag, asking to be an emoji, with an accent apart, and only an accent.
SYMBOLS = ["🐉", "龍", "👍🏽", "🧙‍♂️", "🇮🇸", "⚔️", "q\u0301", "\u0301", "🐉🐉"]

HOUSE = """
    game: {player: walker}
    settings: {exact: true, storeys: 1, size: 20}
    kinds:
      walkers:
      props:
      areas:
        fields: {width: number, height: number, exits: number}
        every: {width: 3, height: 3, exits: 1d4 - 1}
    walkers: {walker: {symbol: "%(symbol)s"}}
    props:
      door: {symbol: "%(symbol)s"}
      coin: {symbol: "%(symbol)s"}
      river: {symbol: "%(symbol)s"}
    areas:
      porch: {exits: 1}
      vault: {exits: 0, symbol: "%(symbol)s"}
      room:
      corridor: {width: 5, height: 1, exits: 1}
      junction: {height: 1, exits: 2}
      crossing: {width: 2, height: 2, exits: 3}
    tables:
      mapping: {roll: 1d6, type: areas, rows: {1-3: room, 4: corridor, 5: junction, 6: crossing}}
    start:
      - build: house
      - for area in everywhere(areas):
          - say: $area $(count(exits(area))) $(distance(here, area))
    ends: {if here is vault: {win: Rich.}}
    actions: {stand: {wait: {do: {say: Nothing stirs.}}}}
    maps:
      house:
        shape: rooms
        width: size
        height: size
        floors: storeys
        area: mapping
        exact_exits: exact
        start: porch
        goal: vault
"""
CLUTTER = """\
        hidden_door: door
        hidden_doors: 20
        divide: river
        crossings: [room]
        scatter: {coin: 90}
"""


def test_a_topology_of_hexes_needs_only_its_steps():
    steps = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
    hexes = Topology({str(number): (*step, 0) for number, step in enumerate(steps)})
    ring = hexes.neighbours((0, 0, 0))
    assert [len(patch) for patch in hexes.patches([*ring, (5, 5, 0)])] == [6, 1]
    assert hexes.nearest([(1, 0, 0), (-1, 1, 0)], ring)[1, -1, 0] == (1, 0, 0)


def test_walls_join_where_they_meet():
    canvas = Canvas()
    canvas.frame((0, 0), (4, 3))
    canvas.box((0, 0), (2, 2), "")
    canvas.box((2, 0), (4, 3), "")
    assert canvas.picture((0, 0)).lines() == ["┌─┬─┐", "│ │ │", "└─┤ │", "  └─┘"]


def test_half_a_wide_character_is_never_left():
    canvas = Canvas()
    canvas.frame((0, 0), (4, 0))
    canvas.write((0, 0), spell("🐉🐉|"))
    assert "".join(glyph.character for glyph in cut(canvas.rows()[0], 1, 2)) == "  "
    canvas.write((1, 0), glyphs("ab"))
    assert canvas.picture((0, 0)).lines() == [" ab |"]


def test_the_signs_that_are_not_measured_are_one_column_wide():
    signs = "·" + "".join(map(chr, [*range(0x2190, 0x2300), *range(0x2500, 0x2600)]))
    assert [len(spell(sign)) for sign in signs] == [cell_len(sign) for sign in signs]


def skeleton(lines):
    """Where a terminal shows each piece of wall, by rich's measure."""
    return [
        {cell_len(line[: found.start()]): found[0] for found in re.finditer("[┌┐└┘├┤┬┴┼│]", line)} for line in lines
    ]


def assert_straight(picture, plain, symbol):
    assert skeleton(picture.lines()) == skeleton(plain.lines())
    assert all(cell_len("".join(glyph.character for glyph in row)) == len(row) for row in picture.rows)
    assert symbol[0] in "".join(picture.lines())


@pytest.mark.parametrize("symbol", SYMBOLS)
def test_no_symbol_bends_the_rooms(load, symbol):
    drawn, plain = (load(HOUSE % {"symbol": each} + CLUTTER) for each in (symbol, "x"))
    for seed in range(3):
        assert_straight(*(dungeonrules.Game(pack, seed).view().map for pack in (drawn, plain)), symbol)


def test_no_symbol_bends_the_maze(write):
    def picture(symbol, wall):
        variant = write(f"""
            maps: {{labyrinth: {{shown: always}}}}
            tiles: {{river: {{symbol: "{symbol}"}}, entrance: {{symbol: "{symbol}"}}, well: {{symbol: "{symbol}"}}}}
            items: {{treasure: {{symbol: "{symbol}"}}}}
            walls: {{breakable_wall: {{symbol: "{wall}"}}}}
        """)
        return dungeonrules.Game(dungeonrules.load("labyrinth", ["small", str(variant)]), 1).view().map

    plain = picture("x", "|-")
    for symbol in SYMBOLS:
        assert_straight(picture(symbol, "🧱"), plain, symbol)


@pytest.mark.parametrize("symbol", SYMBOLS)
def test_no_symbol_bends_the_notebook(symbol):
    def page(symbol):
        notebook = Notebook()
        room = [["tile", "Lair", symbol, ""], ["wall", "north"], ["wall", "south"]]
        find = ["find", "Gold", "$", ""]
        for stroke in [*room, find, ["step", "east"], *room, ["step", "east"], *room, find, ["wall", "east"]]:
            notebook.hear(Event("sketch", "", data=(1, *stroke)))
        return notebook.page(1, 0)

    assert_straight(page(symbol), page("x"), symbol)
    assert page(symbol).lines()[1].count("$") == 2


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
