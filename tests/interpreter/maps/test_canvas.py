"""What the map shapes share: topologies, and a canvas whose walls stay straight around wide symbols."""

import pytest
from rich.cells import cell_len
from support.sample_maps import CLUTTER, HOUSE, SYMBOLS, assert_straight

import dungeonrules
from dungeonrules.interpreter.maps.board import Topology
from dungeonrules.interpreter.maps.canvas import Canvas
from dungeonrules.interpreter.maps.picture import crop, glyphs, measured_glyphs


def test_a_topology_of_hexes_needs_only_its_steps():
    steps = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
    ways = {str(number): (*step, 0) for number, step in enumerate(steps)}
    hexes = Topology(*ways, steps=ways)
    ring = hexes.neighbours((0, 0, 0))
    assert [len(component) for component in hexes.components([*ring, (5, 5, 0)])] == [6, 1]
    assert hexes.nearest_starts([(1, 0, 0), (-1, 1, 0)], ring)[1, -1, 0] == (1, 0, 0)


def test_walls_join_where_they_meet():
    canvas = Canvas()
    canvas.frame((0, 0), (4, 3))
    canvas.box((0, 0), (2, 2), "")
    canvas.box((2, 0), (4, 3), "")
    assert canvas.picture((0, 0)).lines() == ["┌─┬─┐", "│ │ │", "└─┤ │", "  └─┘"]


def test_half_a_wide_character_is_never_left():
    canvas = Canvas()
    canvas.frame((0, 0), (4, 0))
    canvas.write((0, 0), measured_glyphs("🐉🐉|"))
    assert "".join(glyph.character for glyph in crop(canvas.rows()[0], 1, 2)) == "  "
    canvas.write((1, 0), glyphs("ab"))
    assert canvas.picture((0, 0)).lines() == [" ab |"]


def test_the_signs_that_are_not_measured_are_one_column_wide():
    signs = "·" + "".join(map(chr, [*range(0x2190, 0x2300), *range(0x2500, 0x2600)]))
    assert [len(measured_glyphs(sign)) for sign in signs] == [cell_len(sign) for sign in signs]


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
