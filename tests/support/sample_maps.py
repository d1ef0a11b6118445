"""Small packs with maps, and a check that walls stay straight, for tests in several folders."""

import re
import textwrap

from rich.cells import cell_len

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


def skeleton(lines):
    """Where a terminal shows each piece of wall, by rich's measure."""
    return [
        {cell_len(line[: found.start()]): found[0] for found in re.finditer("[┌┐└┘├┤┬┴┼│]", line)} for line in lines
    ]


def assert_straight(picture, plain, symbol):
    assert skeleton(picture.lines()) == skeleton(plain.lines())
    assert all(cell_len("".join(glyph.character for glyph in row)) == len(row) for row in picture.rows)
    assert symbol[0] in "".join(picture.lines())


BOARD = """
game: {player: walker}
kinds:
  walkers:
  rats:
  tiles:
    stats: {column: 0, row: 0}
    fields: {cost: number, blocks_way: flag, blocks_sight: flag}
    every: {cost: 1}
walkers: [walker]
rats: {rat: {symbol: r}}
tiles:
  mist:
  floor:
  mud: {symbol: m, cost: 2.5}
  bush: {symbol: b, cost: 2, blocks_sight: true}
  pool: {symbol: p, blocks_way: true}
  wall: {symbol: W, blocks_way: true, blocks_sight: true}
tables:
  land: {roll: 1d8, type: tiles, rows: {1-3: floor, 4: mud, 5: bush, 6: pool, 7-8: wall}}
start: [build: field]
ends: {if not here: {win: Gone.}}
actions:
  play:
    go:
      each: way in exits(here)
      do: {move: "me to beyond(here, way)"}
    look: {do: {reveal: around(here)}}
    survey: {do: {reveal: map.tiles}}
    jump: {do: [choose: spot from reachable(here), move: me to spot, say: "$here.column $here.row"]}
    chase: {do: {move: "first(everywhere(rats)) to first(route(first(everywhere(rats)), me, map.tiles - [here]))"}}
maps:
  field:
    legend: {f: floor, m: mud, b: bush, p: pool, W: wall, r: rat}
"""


def board_pack(shape="grid", rows=(), terrain="land", **options):
    lines = [f"{key}: {value}" for key, value in ({"shape": shape, "terrain": terrain} | options).items() if value]
    lines += ["drawing: |2", *(f"  {row}" for row in rows)] if rows else []
    return BOARD + textwrap.indent("\n".join(lines), "    ") + "\n"


DELVE = """
    game: {player: walker}
    settings: {size: 24, doors: 1d4 - 1, depth: 12}
    kinds:
      walkers:
      rats:
      rooms:
        stats: {column: 0, row: 0, gold: 1d6}
        fields: {width: number, height: number, exits: number}
        every: {width: 3, height: 3, exits: doors}
    walkers: [walker]
    rats: {rat: {symbol: r}}
    rooms:
      unopened:
      porch: {exits: 3}
      hall: {width: 6, height: 4}
      passage: {width: 5, height: 1}
      nest:
        after appearing: [say: Something squeaks., spawn: rat in this]
      vault:
    tables:
      mapping: {roll: 1d6, type: rooms, rows: {1-2: hall, 3-4: passage, 5-6: nest}}
    start: [build: house]
    ends: {if here is vault: {win: Rich.}}
    actions:
      explore:
        go:
          each: way in exits(here)
          do:
            - move: me to beyond(here, way)
            - say: $(count(map.rooms where it is not unopened)) rooms, and this is the $here.
        peek:
          do:
            - let: room = beyond(here, north)
            - reveal: room
            - choose: {Shrug: , Nod: }
            - say: It is the $room.
    maps:
      house:
        shape: rooms
        shown: explored
        width: size
        height: size
        area: mapping
        unknown: unopened
        start: porch
        goal: vault
        goal_after: depth
"""
