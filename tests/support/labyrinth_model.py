"""Labyrinth's moves written straight from its rules, on a drawing. It shares no code with the package."""

from collections import deque

STEP = {"north": (0, -1, 0), "south": (0, 1, 0), "east": (1, 0, 0), "west": (-1, 0, 0)}
STEP |= {"up": (0, 0, -1), "down": (0, 0, 1)}
ARROW = {"^": "north", "v": "south", ">": "east", "<": "west"}
MOVES = [*STEP, "skip"]


def beside(cell, way):
    return tuple(a + b for a, b in zip(cell, STEP[way], strict=True))


class MazeModel:
    """A maze read from its drawing. `carry` is how far a river carries."""

    def __init__(self, drawing, carry=2):
        self.carry, self.tiles, self.sides, self.treasure = carry, {}, {}, None
        for z, floor in enumerate(drawing.split("floor ")[1:]):
            self._read([" " * 200, *(f"    {line:200}" for line in floor.splitlines()[1:]), " " * 200], z)
        self.entrances = [cell for cell, tile in self.tiles.items() if tile == "E"]

    def _read(self, lines, z):
        rules = [number for number, line in enumerate(lines) if "+" in line]
        left, width, height = lines[rules[0]].index("+"), lines[rules[0]].count("+") - 1, len(rules) - 1
        for y in range(-1, height + 1):
            for x in range(-1, width + 1):
                row, column = rules[0] + 2 * y + 1, left + 4 * x + 2
                if text := lines[row][column - 1 : column + 2].strip():
                    self.tiles[x, y, z] = text.replace("$", "")
                    self.treasure = (x, y, z) if "$" in text else self.treasure
                    for way, (dx, dy, _) in list(STEP.items())[:4]:
                        inside = 0 <= x + dx < width and 0 <= y + dy < height
                        known = inside or (0 <= x < width and 0 <= y < height)
                        self.sides[(x, y, z), way] = lines[row + dy][column + 2 * dx] if known else "|"

    def downstream(self, cell):
        tile = self.tiles.get(cell, "")
        return beside(cell, ARROW[tile[1]]) if tile.startswith("~") else None

    def enter(self, cell):
        tile = self.tiles[cell]
        for _ in range(self.carry):
            cell = self.downstream(cell) or cell
        while self.tiles[cell] == "C":
            cell = beside(cell, "down")
        if tile.startswith("O"):
            ring = sorted((text, well) for well, text in self.tiles.items() if text[:2] == tile[:2])
            cell = ring[(ring.index((tile, cell)) + 1) % len(ring)][1]
        return cell

    def move(self, cell, way, is_broken=lambda cell, way: False):
        if way == "skip":
            return self.enter(cell)
        ahead = beside(cell, way)
        if way in ("up", "down"):
            return ahead if self.tiles[cell] == self.tiles.get(ahead) == "S" else cell
        if self.downstream(cell) == ahead:
            return ahead
        if self.downstream(ahead) == cell:
            return cell
        behind = tuple(2 * a - b for a, b in zip(cell, ahead, strict=True))
        if self.tiles[cell] == "M" and self.downstream(behind) == cell:
            return cell
        side = self.sides[cell, way]
        if side in "|-" or (side in ":." and not is_broken(cell, way)):
            return cell
        return self.move(ahead, way, is_broken) if self.tiles[ahead] == "*" else self.enter(ahead)

    def distances(self, starts, onward):
        found, queue = dict.fromkeys(starts, 0), deque(starts)
        while queue:
            cell = queue.popleft()
            for end in onward(cell):
                if end not in found:
                    found[end] = found[cell] + 1
                    queue.append(end)
        return found

    def walk(self, starts, is_broken=lambda cell, way: False):
        return self.distances(starts, lambda cell: [self.move(cell, way, is_broken) for way in MOVES])

    def traps(self, is_broken=lambda cell, way: False):
        """The resting places that are not joined both ways to the first entrance, with the walls as given."""
        resting = {*self.walk(self.entrances, lambda cell, way: True), *self.walk(self.entrances, is_broken)}
        sources = {}
        for cell in resting:
            for way in MOVES:
                sources.setdefault(self.move(cell, way, is_broken), []).append(cell)
        back = self.distances(self.entrances[:1], lambda cell: sources.get(cell, []))
        return (resting | {self.treasure}) - (set(self.walk(self.entrances[:1], is_broken)) & set(back))

    def shortest_win(self, start):
        out = self.walk([self.treasure])
        return self.walk([start])[self.treasure] + min(out[entrance] for entrance in self.entrances)
