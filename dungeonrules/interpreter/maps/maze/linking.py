"""Joining tiles up as their layouts say, and finding what is wrong. Random and drawn mazes both come here."""

import re
from collections.abc import Iterator

from dungeonrules.interpreter.maps.board import Spot, edge, step
from dungeonrules.interpreter.maps.maze.grid import ARROWS, OUTSIDE, Flaw, Maze
from dungeonrules.interpreter.maps.maze.kit import Kit
from dungeonrules.interpreter.model.things import DIRECTIONS, Entry

_WAYS = {arrow: way for way, arrow in ARROWS.items()}


def link(maze: Maze, kit: Kit) -> list[Flaw]:
    """Puts the spots in reading order, and gives them their exits and their stats `next` and `flow`."""
    maze.spots = dict(sorted(maze.spots.items(), key=lambda item: item[0][::-1]))
    maze.join_neighbours()
    groups: dict[Entry, list[Spot]] = {}
    for spot in maze.spots.values():
        groups.setdefault(spot.entry, []).append(spot)
    flaws: list[Flaw] = []
    for tile, spots in groups.items():
        if linker := _LINKERS.get(kit.layouts[tile]):
            flaws += linker(maze, kit, tile, spots)
        flaws += _misplaced(maze, kit, tile, spots)
    for cell in maze.starts:
        maze.spots[cell].mark = OUTSIDE
    return flaws or _unused_ends(maze, kit, groups)


def _misplaced(maze: Maze, kit: Kit, tile: Entry, spots: list[Spot]) -> Iterator[Flaw]:
    layout = kit.layouts[tile]
    for spot in spots:
        if spot.mark and layout not in ("chain", "ring"):
            yield Flaw(spot.cell, f"`{spot.mark}` means nothing after a `{tile.id}`.", "Remove it.")
        if layout != "entrance" and not maze.inside(spot.cell):
            fix = f"Move it inside, or draw a `{kit.entrance.id}` here."
            yield Flaw(spot.cell, f"This `{tile.id}` is outside the outer wall.", fix)


def _unused_ends(maze: Maze, kit: Kit, groups: dict[Entry, list[Spot]]) -> list[Flaw]:
    """Those of the first sort of end that has any."""
    led_to = {spot.stats["next"] for spot in maze.spots.values() if "next" in spot.stats}
    leaders = {end: tile for tile, end in kit.ends.items()}
    for end, tile in leaders.items():
        if unused := [spot for spot in groups.get(end, ()) if spot not in led_to]:
            fix = f"Lead a `{tile.id}` into it, or make it `{kit.fill.id}`."
            return [Flaw(spot.cell, f"No `{tile.id}` ends in this `{end.id}`.", fix) for spot in unused]
    return []


def _entrance(maze: Maze, kit: Kit, tile: Entry, spots: list[Spot]) -> Iterator[Flaw]:
    for spot in spots:
        maze.starts.append(spot.cell)
        spot.exits = {way: beyond for way, beyond in spot.exits.items() if maze.inside(beyond)}
        if maze.inside(spot.cell):
            yield Flaw(spot.cell, f"This `{tile.id}` is inside the maze.", "Draw it beyond a gap in the outer wall.")


def _stairs(maze: Maze, kit: Kit, tile: Entry, spots: list[Spot]) -> Iterator[Flaw]:
    for spot in spots:
        ways = [way for way in ("up", "down") if maze.entry_at(step(spot.cell, way)) is tile]
        spot.exits |= {way: step(spot.cell, way) for way in ways}
        if not ways:
            yield Flaw(spot.cell, f"This `{tile.id}` leads nowhere.", "Draw another straight above or below it.")


def _shaft(maze: Maze, kit: Kit, tile: Entry, spots: list[Spot]) -> Iterator[Flaw]:
    end = kit.ends[tile]
    for spot in spots:
        below = step(spot.cell, "down")
        if maze.entry_at(below) in (tile, end):
            spot.stats["next"] = maze.spots[below]
        else:
            fix = f"Draw a `{end.id}` or another `{tile.id}` straight below it, on the next floor."
            yield Flaw(spot.cell, f"This `{tile.id}` does not end in a `{end.id}`.", fix)


def _chain(maze: Maze, kit: Kit, tile: Entry, spots: list[Spot]) -> Iterator[Flaw]:
    end = kit.ends[tile]
    for spot in spots:
        way = _WAYS.get(spot.mark.lower())
        if way is None:
            fix = "Follow it with `^`, `v`, `<` or `>`."
            yield Flaw(spot.cell, f"This `{tile.id}` does not say which way it runs.", fix)
            continue
        onward = maze.spots.get(step(spot.cell, way))
        if onward is None or onward.entry not in (tile, end):
            fix = f"Point it at another `{tile.id}`, or draw a `{end.id}` to its {way}."
            yield Flaw(spot.cell, f"This `{tile.id}` does not end in a `{end.id}`.", fix)
            continue
        flow = DIRECTIONS[way]
        spot.stats |= {"next": onward, "flow": flow}
        if edge(spot.cell, onward.cell) in maze.walls:
            yield Flaw(spot.cell, f"A wall crosses this `{tile.id}`.", f"Remove the wall to its {way}.")
        if onward.entry is end and onward.stats.setdefault("flow", flow) is not flow:
            yield Flaw(onward.cell, f"More than one `{tile.id}` runs into this `{end.id}`.", "Join them further up.")
    for spot in _circles(spots):
        yield Flaw(spot.cell, f"This `{tile.id}` runs in a circle.", f"Lead it to a `{end.id}`.")


def _circles(spots: list[Spot]) -> Iterator[Spot]:
    """One spot of each."""
    walked: dict[Spot, Spot] = {}  # each tile, and the one from which it was first reached
    for first in spots:
        spot = first
        while "next" in spot.stats and spot not in walked:
            walked[spot] = first
            spot = spot.stats["next"]
        if walked.get(spot) is first:
            yield spot


def _ring(maze: Maze, kit: Kit, tile: Entry, spots: list[Spot]) -> Iterator[Flaw]:
    rings: dict[str, dict[str, Spot]] = {}
    for spot in spots:
        mark = spot.mark.lower()
        if not re.fullmatch("[a-z][1-9]", mark):
            fix = "Follow it with a letter for its ring and a digit for its turn: `a1` leads to `a2`."
            yield Flaw(spot.cell, f"This `{tile.id}` does not say where it leads.", fix)
        elif rings.setdefault(mark[0], {}).setdefault(mark[1], spot) is not spot:
            yield Flaw(spot.cell, f"Another `{tile.id}` is `{mark}` already.", "Give this one another digit.")
    for letter, ring in rings.items():
        members = [ring[digit] for digit in sorted(ring)]
        for spot, following in zip(members, members[1:] + members[:1], strict=True):
            spot.stats["next"] = following
        if len(members) == 1:
            fix = f"Draw another with the letter `{letter}`."
            yield Flaw(members[0].cell, f"This `{tile.id}` leads only to itself.", fix)


_LINKERS = {"entrance": _entrance, "stairs": _stairs, "shaft": _shaft, "chain": _chain, "ring": _ring}
