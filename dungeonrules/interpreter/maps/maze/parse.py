"""Reading a maze that was drawn by hand. Every mistake is reported at its line and column."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dungeonrules import limits
from dungeonrules.interpreter.maps.board import edge, step
from dungeonrules.interpreter.maps.canvas import PITCH, TILE_WIDTH
from dungeonrules.interpreter.maps.maze.routes import Routes
from dungeonrules.interpreter.maps.maze.tiles import OUTER_WALL, Maze, MazeSpec, TileFlaw, link_tiles
from dungeonrules.interpreter.maps.text_grid import MAX_PROBLEMS
from dungeonrules.interpreter.model.things import Cell, Entry
from dungeonrules.problems import Code, PackError, Position, Problem, pack_error, quoted

_CORNER_FIX = f"Each tile is {TILE_WIDTH} characters wide, with a `+` at each corner."


class _Line(NamedTuple):
    text: str
    offset: int  # in the drawing


def parse(spec: MazeSpec, drawing: str) -> Maze:
    if len(drawing) > limits.MAZE_DRAWING or max(map(len, drawing.split("\n"))) > limits.MAZE_DRAWING_LINE:
        message = f"This drawing is past the limit of {limits.MAZE_DRAWING:,} characters, "
        message += f"or of {limits.MAZE_DRAWING_LINE} in a line."
        fix = "Write `drawing: |`, and draw a smaller maze."
        raise pack_error(spec.context.node["drawing"].at, Code.LIMIT, message, fix)
    parser = _Parser(spec, drawing)
    maze = parser.maze()
    parser.raise_problems()
    for cell, message, fix in link_tiles(maze, spec) or _route_flaws(maze, spec):
        parser.report(*parser.positions[cell], message, fix)
    parser.raise_problems()
    return maze


def _goals(maze: Maze) -> list[tuple[Cell, Entry]]:
    return [(cell, goal) for cell, spot in maze.spots.items() for goal in spot.holds]


def _route_flaws(maze: Maze, spec: MazeSpec) -> Iterator[TileFlaw]:
    """Yield the traps, the tiles that are cut off, and the goals that no player can stop on."""
    routes = Routes(maze, spec)
    reachable, returnable = routes.reachable(), routes.returnable()
    first = f"the first `{spec.entrance.id}`"
    resting = routes.resting_spots()
    trapped = [spot for spot in resting if spot not in returnable]
    cut_off = [spot for spot in resting if spot not in reachable and spot in returnable]
    for spots, message in (
        (trapped, f"A player who comes to rest here may never get back to {first}"),
        (cut_off, f"A player can come to rest here, but it cannot be reached from {first} without breaking a wall"),
    ):
        if spots:
            more = f" ({len(spots)} tiles are like this)" if len(spots) > 1 else ""
            yield routes.cells[spots[0]], f"{message}{more}.", "Open a way that needs no wall to be broken."
    resting_cells = {routes.cells[spot] for spot in resting}
    for cell, goal in _goals(maze):
        if cell not in resting_cells:
            yield cell, f"No player can come to rest on this `{goal.id}`.", "Move it, or open a way to it."


class _Parser:
    def __init__(self, spec: MazeSpec, drawing: str) -> None:
        self.spec = spec
        self.node = spec.context.node["drawing"]
        self.lines = [_Line(re.sub(r"\s", " ", line[0]), line.start()) for line in re.finditer("(?m)^.*$", drawing)]
        self.problems: list[Problem] = []
        self.positions: dict[Cell, tuple[_Line, int]] = {}
        self.things = self._by_symbol((*spec.tiles, *spec.goals), 0)
        self.walls = [self._by_symbol(spec.walls, 0), self._by_symbol(spec.walls, -1)]  # down the page, and across

    def _by_symbol(self, entries: tuple[Entry, ...], index: int) -> dict[str, Entry]:
        """Return the entries by one character of their symbols, which must differ."""
        found: dict[str, Entry] = {}
        for entry in entries:
            symbol = self.spec.context.field(entry, "symbol")
            if symbol and found.setdefault(symbol[index], entry) is not entry:
                message = f"`{entry.id}` and `{found[symbol[index]].id}` are both drawn as `{symbol[index]}`."
                raise self.spec.field_error(entry, "symbol", message, "Give each its own symbol.")
        return found

    def _position(self, line: _Line, column: int) -> Position:
        indent = len(line.text) - len(line.text.lstrip())
        if not line.text.strip():  # nothing in it to find, so count from the line before
            before = self.node.at_offset(line.offset)
            return replace(before, line=before.line + 1, column=1)
        first = self.node.at_offset(line.offset + indent)
        return replace(first, column=max(1, first.column + column - indent))

    def report(self, line: _Line, column: int, message: str, fix: str) -> None:
        self.problems.append(Problem(self._position(line, column), Code.BAD_MAP, message, fix))
        if len(self.problems) == MAX_PROBLEMS:
            self.raise_problems()

    def raise_problems(self) -> None:
        if self.problems:
            raise PackError(*sorted(self.problems))

    def _fatal(self, line: _Line, column: int, message: str, fix: str) -> PackError:
        """Report a problem after which parsing cannot go on, and return the error to raise."""
        self.report(line, column, message, fix)
        return PackError(*sorted(self.problems))

    def _split_floors(self) -> list[list[_Line]]:
        """Return the lines of each floor, starting with its heading."""
        floors: list[list[_Line]] = []
        for line in self.lines:
            if heading := re.fullmatch(r" *floor *(\d{1,9})?:? *", line.text, re.IGNORECASE):
                floors.append([line])
                if heading[1] and int(heading[1]) != len(floors):
                    fix = "Number the floors from 1, the top one first."
                    self.report(line, heading.start(1), f"This is floor {len(floors)} of the drawing.", fix)
            elif floors:
                floors[-1].append(line)
            elif line.text.strip():
                break
        if not floors:
            fix = "Write `drawing: |`, then `floor 1` alone on the next line, and draw below that."
            raise pack_error(self.node.at_offset(0), Code.BAD_MAP, "A drawing starts with `floor 1`.", fix)
        return floors

    def maze(self) -> Maze:
        floors = self._split_floors()
        maze = None
        for floor, (heading, *lines) in enumerate(floors):
            corner_lines = [number for number, line in enumerate(lines) if line.text.lstrip().startswith("+")]
            if len(corner_lines) < 2:
                fix = "Start each line between rows with a corner, as in `+---+---+`."
                raise self._fatal(heading, 0, "This floor has no top and bottom wall.", fix)
            top = lines[corner_lines[0]]
            left, right = top.text.index("+"), top.text.rindex("+")
            for count, number in enumerate(corner_lines):
                if number != corner_lines[0] + 2 * count:
                    fix = "Put one line of tiles between each two lines of corners."
                    raise self._fatal(lines[number], left, "This line of corners is out of step.", fix)
            if right == left or (right - left) % PITCH:
                raise self._fatal(top, right, "This corner is out of line.", _CORNER_FIX)
            width, height = (right - left) // PITCH, len(corner_lines) - 1
            maze = maze or Maze(width, height, len(floors))
            self._check_size(maze, heading, width, height)
            for number, line in enumerate(lines):
                self._read_line(maze, line, left, number - corner_lines[0], floor)
            self._check_outer_wall(maze, lines[corner_lines[0] :], left, floor)
        assert maze
        self._check_entrance_and_goals(maze)
        return maze

    def _check_size(self, maze: Maze, heading: _Line, width: int, height: int) -> None:
        if (width, height) != (maze.width, maze.height):
            message = f"This floor is {width}×{height}, but the first is {maze.width}×{maze.height}."
            raise self._fatal(heading, 0, message, "Make them the same size.")
        side, floors, tiles = limits.MAZE_SIDE, limits.MAZE_FLOORS, limits.MAZE_TILES
        if max(width, height) > side or maze.floors > floors or width * height * maze.floors > tiles:
            limit = f"{side} tiles each way, {floors} floors and {tiles:,} tiles in all"
            raise self._fatal(heading, 0, f"This maze is past the limit of {limit}.", "Make it smaller.")

    def _read_line(self, maze: Maze, line: _Line, left: int, row: int, floor: int) -> None:
        """Read one line of tiles or walls. `row` counts from the top wall, so tiles are on the odd ones."""
        y = row // 2
        unread = list(line.text)

        def take(column: int, width: int) -> str:
            span = slice(max(column, 0), max(column + width, 0))
            text = "".join(unread[span])
            unread[span] = " " * len(text)
            return text

        if 0 <= row <= 2 * maze.height and row % 2 == 0:
            for column in range(left, left + PITCH * maze.width + 1, PITCH):
                if take(column, 1) != "+":
                    self.report(line, column, "A corner is missing here, or out of line.", _CORNER_FIX)
                    return
        for x in range(-1, maze.width + 1) if -1 <= row <= 2 * maze.height + 1 else ():
            column = left + PITCH * x
            cell = x, y, floor
            across = 0 <= x < maze.width
            if row % 2 and (across or 0 <= y < maze.height):
                self._read_tile(maze, cell, take(column + 1, TILE_WIDTH), line, column + 1)
            if row % 2 and x >= 0 and 0 <= y < maze.height:
                self._read_side(maze, cell, "west", take(column, 1), line, column)
            elif row % 2 == 0 and across:
                self._read_side(maze, cell, "north", take(column + 1, TILE_WIDTH), line, column + 1)
        if stray := re.search(r"\S", "".join(unread)):
            fix = "Remove it. An entrance goes right beside its gap in the outer wall."
            self.report(line, stray.start(), f"`{stray[0]}` is off the map.", fix)

    def _read_tile(self, maze: Maze, cell: Cell, text: str, line: _Line, column: int) -> None:
        column += len(text) - len(text.lstrip()) if text.strip() else 1
        self.positions[cell] = line, column
        text = text.replace(" ", "")
        holds = []
        for symbol in text[:1] + text[-1:]:
            goal = self.things.get(symbol)
            if goal in self.spec.goals:
                holds = [goal]
                text = text.replace(symbol, "", 1)
                break
        if not (text or holds or maze.is_inside(cell)):
            return
        tile = self.things.get(text[0]) if text else self.spec.fill
        if tile not in self.spec.tiles:
            known = ", ".join(f"`{symbol}` {entry.id}" for symbol, entry in self.things.items())
            is_wall = text[0] in self.walls[0]
            fix = "If it is a wall, line it up with the corners." if is_wall else f"Choose from {known}."
            self.report(line, column, f"No tile is drawn as `{text[0]}`.", fix)
        spot = maze.add(tile or self.spec.fill, cell)
        spot.holds, spot.mark = holds, text[1:]

    def _read_side(self, maze: Maze, cell: Cell, way: str, text: str, line: _Line, column: int) -> None:
        symbols = set(text) - {" "}
        index = int(way == "north")  # which of a wall's two symbols is drawn on this side
        beyond = step(cell, way)
        if not symbols:
            return
        if not (maze.is_inside(cell) and maze.is_inside(beyond)):
            if symbols != {OUTER_WALL[index]}:
                self.report(line, column, "The outer wall cannot be broken.", f"Draw it with `{OUTER_WALL[index]}`.")
        elif len(symbols) == 1 and (wall := self.walls[index].get(text.strip()[0])):
            maze.walls[edge(cell, beyond)] = wall
        else:
            fix = f"Use {quoted(symbol * len(text) for symbol in self.walls[index])}, or leave it blank."
            self.report(line, column, f"No wall is drawn as `{text.strip()}` here.", fix)

    def _check_outer_wall(self, maze: Maze, lines: list[_Line], left: int, floor: int) -> None:
        """Check that the outer wall is open at the entrances, and nowhere else."""
        if self.problems:
            return
        sides = []  # the tile beyond each stretch of it, and the row, column and width of its characters
        for x in range(maze.width):
            sides.append((x, -1, 0, PITCH * x + 1, TILE_WIDTH))
            sides.append((x, maze.height, 2 * maze.height, PITCH * x + 1, TILE_WIDTH))
        for y in range(maze.height):
            sides.append((-1, y, 2 * y + 1, 0, 1))
            sides.append((maze.width, y, 2 * y + 1, PITCH * maze.width, 1))
        for x, y, row, column, width in sides:
            line = lines[row]
            tile = maze.entry_at((x, y, floor))
            walled = line.text[left + column : left + column + width].strip()
            if walled and tile and self.spec.layouts[tile] == "entrance":
                self.report(line, left + column, f"A wall blocks this `{tile.id}`.", "Leave a gap here.")
            elif not walled and not tile:
                fix = f"Close it, or draw a `{self.spec.entrance.id}` beyond it."
                self.report(line, left + column, "The outer wall has a gap here.", fix)

    def _check_entrance_and_goals(self, maze: Maze) -> None:
        drawn = {entry for spot in maze.spots.values() for entry in (spot.entry, *spot.holds)}
        for entry in () if self.problems else (self.spec.entrance, *self.spec.goals):
            if entry not in drawn:
                where = "beyond a gap in the outer wall" if entry is self.spec.entrance else "on a tile"
                fix = f"Draw `{self.spec.context.field(entry, 'symbol')[:1]}` {where}."
                message = f"This maze has no `{entry.id}`."
                self.problems.append(Problem(self.node.at_offset(0), Code.BAD_MAP, message, fix))
        spare = list(self.spec.goals)
        for cell, goal in _goals(maze):
            if goal in spare:
                spare.remove(goal)
            else:
                fix = "Remove it, or list more `goals`."
                self.report(*self.positions[cell], f"This is one `{goal.id}` too many.", fix)
