"""Joining tiles up as their layouts say, and finding what is wrong. Random and drawn mazes both come here."""

import re
from collections.abc import Iterator

from dungeonrules.language.things import Entry
from dungeonrules.maps.maze.grid import Flaw, Maze, between
from dungeonrules.maps.maze.kit import Kit
from dungeonrules.maps.plan import Cell
from dungeonrules.maps.squares import step

ARROWS = {"north": "^", "south": "v", "east": ">", "west": "<"}
_WAYS = {arrow: way for way, arrow in ARROWS.items()}


def link(maze: Maze, kit: Kit) -> list[Flaw]:
    faults: list[Flaw] = []
    groups: dict[Entry, list[Cell]] = {}
    for cell in maze.order():
        groups.setdefault(maze.tiles[cell], []).append(cell)
    for tile, cells in groups.items():
        layout = kit.layouts[tile]
        if layout in _LINKERS:
            faults += _LINKERS[layout](maze, kit, tile, cells)
        for cell in cells:
            if cell in maze.marks and layout not in ("chain", "ring"):
                faults.append(Flaw(cell, f"`{maze.marks[cell]}` means nothing after a `{tile.id}`.", "Remove it."))
            if not maze.inside(cell) and layout != "entrance":
                fix = f"Move it inside, or draw a `{kit.entrance.id}` here."
                faults.append(Flaw(cell, f"This `{tile.id}` is outside the outer wall.", fix))
    led_to = set(maze.next.values())
    for end, tile in {end: tile for tile, end in kit.ends.items()}.items():
        fix = f"Lead a `{tile.id}` into it, or make it `{kit.fill.id}`."
        unused = [] if faults else [cell for cell in groups.get(end, ()) if cell not in led_to]
        faults += [Flaw(cell, f"No `{tile.id}` ends in this `{end.id}`.", fix) for cell in unused]
    return faults


def _entrance(maze: Maze, kit: Kit, tile: Entry, cells: list[Cell]) -> Iterator[Flaw]:
    maze.starts += cells
    for cell in filter(maze.inside, cells):
        yield Flaw(cell, f"This `{tile.id}` is inside the maze.", "Draw it beyond a gap in the outer wall.")


def _stairs(maze: Maze, kit: Kit, tile: Entry, cells: list[Cell]) -> Iterator[Flaw]:
    for cell in cells:
        flights = {between(cell, to) for to in (step(cell, "up"), step(cell, "down")) if maze.tiles.get(to) is tile}
        maze.flights |= flights
        if not flights:
            yield Flaw(cell, f"This `{tile.id}` leads nowhere.", "Draw another straight above or below it.")


def _shaft(maze: Maze, kit: Kit, tile: Entry, cells: list[Cell]) -> Iterator[Flaw]:
    end = kit.ends[tile]
    for cell in cells:
        if maze.tiles.get(below := step(cell, "down")) in (tile, end):
            maze.next[cell] = below
        else:
            fix = f"Draw a `{end.id}` or another `{tile.id}` straight below it, on the next floor."
            yield Flaw(cell, f"This `{tile.id}` does not end in a `{end.id}`.", fix)


def _chain(maze: Maze, kit: Kit, tile: Entry, cells: list[Cell]) -> Iterator[Flaw]:
    end = kit.ends[tile]
    for cell in cells:
        if (way := _WAYS.get(maze.marks.get(cell, "").lower())) is None:
            yield Flaw(
                cell, f"This `{tile.id}` does not say which way it runs.", "Follow it with `^`, `v`, `<` or `>`."
            )
        elif maze.tiles.get(onward := step(cell, way)) not in (tile, end):
            fix = f"Point it at another `{tile.id}`, or draw a `{end.id}` to its {way}."
            yield Flaw(cell, f"This `{tile.id}` does not end in a `{end.id}`.", fix)
        else:
            maze.next[cell], maze.flow[cell] = onward, way
            if between(cell, onward) in maze.walls:
                yield Flaw(cell, f"A wall crosses this `{tile.id}`.", f"Remove the wall to its {way}.")
            if maze.tiles[onward] is end and maze.flow.setdefault(onward, way) != way:
                yield Flaw(onward, f"More than one `{tile.id}` runs into this `{end.id}`.", "Join them further up.")
    walked: dict[Cell, Cell] = {}  # each tile, and the one from which it was first reached
    for first in cells:
        cell = first
        while cell in maze.next and cell not in walked:
            walked[cell], cell = first, maze.next[cell]
        if walked.get(cell) == first and first in maze.next:
            yield Flaw(cell, f"This `{tile.id}` runs in a circle.", f"Lead it to a `{end.id}`.")


def _ring(maze: Maze, kit: Kit, tile: Entry, cells: list[Cell]) -> Iterator[Flaw]:
    rings: dict[str, dict[str, Cell]] = {}
    for cell in cells:
        mark = maze.marks.get(cell, "").lower()
        if not re.fullmatch("[a-z][1-9]", mark):
            fix = "Follow it with a letter for its ring and a digit for its turn: `a1` leads to `a2`."
            yield Flaw(cell, f"This `{tile.id}` does not say where it leads.", fix)
        elif rings.setdefault(mark[0], {}).setdefault(mark[1], cell) != cell:
            yield Flaw(cell, f"Another `{tile.id}` is `{mark}` already.", "Give this one another digit.")
    for letter, ring in rings.items():
        members = [ring[digit] for digit in sorted(ring)]
        maze.next |= zip(members, members[1:] + members[:1], strict=True)
        if len(members) == 1:
            yield Flaw(
                members[0], f"This `{tile.id}` leads only to itself.", f"Draw another with the letter `{letter}`."
            )


_LINKERS = {"entrance": _entrance, "stairs": _stairs, "shaft": _shaft, "chain": _chain, "ring": _ring}
