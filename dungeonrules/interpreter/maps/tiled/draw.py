"""A built board as a picture, and as text that can be read back."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from dungeonrules.interpreter.maps.board import SQUARES, column_letters, column_of
from dungeonrules.interpreter.maps.canvas import PLAYER, Canvas, Point
from dungeonrules.interpreter.maps.picture import Glyph, Look, Picture, crop, glyphs, graphemes, measured_glyphs
from dungeonrules.interpreter.maps.shape import MapView, cell_of, shown_in_order, things_in
from dungeonrules.interpreter.maps.text_grid import ROLLED, START, best_mark
from dungeonrules.interpreter.model.things import Cell, Place, Thing
from dungeonrules.problems import Code, pack_error
from dungeonrules.text import capitalise

_FAINT = "bright_black"
_NO_SYMBOL = "·"  # terrain that has no symbol
_UNEXPLORED = Glyph("?", _FAINT)
_MAX_RULED = 400  # cells; more would fit no window
_MAX_DESCRIBED = 12  # things, in words


def draw(view: MapView) -> Picture:
    """Draw the board in up to three sizes: bare, ruled, and ruled with room for names."""
    board = _VisibleBoard(view)
    picture = None
    for scale in (2, 1, 0) if len(board.cells) <= _MAX_RULED else (0,):
        picture = replace(_Drawer(board, scale).picture(), larger=picture)
    assert picture
    return picture


class _VisibleBoard:
    """The cells that have been shown, and those that they lead to."""

    def __init__(self, view: MapView) -> None:
        self.view = view
        shown = shown_in_order(view)
        beyond = {exit.beyond for place in shown for exit in place.exits}
        self.cells = {
            cell_of(place): place for place in view.places if view.everything or place in view.shown or place in beyond
        }
        self.looks = {place: view.look(place) for place in shown}
        self.held: dict[Place, dict[Thing, Look]] = {}  # the current player first, then the others, then things
        for place in shown:
            contents = sorted(place.contents, key=lambda thing: (thing is not view.player, not thing.seat))
            self.held[place] = {thing: view.look(thing) for thing in contents}
        self.here = next((place for place in shown if view.player.holder is place), None)
        self.words = " ".join(self._sentences())

    def name(self, place: Place) -> str:
        return f"{place.address}, {self.looks[place].name if place in self.looks else 'unexplored'}"

    def _sentences(self) -> Iterator[str]:
        if self.here:
            yield f"You are at {self.name(self.here)}."
            yield f"Exits: {'; '.join(f'{way} {self.name(beyond)}' for way, beyond, _ in self.here.exits) or 'none'}."
        x, y, _ = cell_of(self.here) if self.here else (0, 0, 0)
        places = sorted(self.held, key=lambda place: abs(cell_of(place)[0] - x) + abs(cell_of(place)[1] - y))
        others = [(place, thing) for place in places for thing in self.held[place] if thing is not self.view.player]
        for place, thing in others[:_MAX_DESCRIBED]:
            yield f"{capitalise(self.held[place][thing].name)}: {self.name(place)}."


class _Drawer:
    """The picture at one scale: 0 is bare, 1 is ruled, and 2 has room for names."""

    def __init__(self, board: _VisibleBoard, scale: int) -> None:
        self.board, self.scale = board, scale
        self.hexes = board.view.blueprint.shape == "hex"
        self.canvas = Canvas()
        self.width = 4 * scale - 1 if scale else 3  # inside a cell
        across = self.width + 1 if self.hexes or scale else self.width
        self.pitch = (across // 2 if self.hexes else across), (2 * scale or 1)  # from one cell to the next

    def _middle(self, cell: Cell) -> Point:
        return cell[0] * self.pitch[0], cell[1] * self.pitch[1]

    def picture(self) -> Picture:
        board, canvas = self.board, self.canvas
        if not board.cells:
            return Picture(())
        for cell, place in board.cells.items():
            self._draw_outline(*self._middle(cell))
            self._draw_cell(place, *self._middle(cell))
        if not self.hexes:
            self._draw_rock()
        self._draw_addresses()
        focus = self._middle(cell_of(board.here) if board.here else next(iter(board.cells)))
        return canvas.picture(focus, words=board.words)

    def _draw_outline(self, x: int, y: int) -> None:
        canvas, scale = self.canvas, self.scale
        if not scale:
            canvas.frame((x - 1, y), (x + 1, y))
        elif not self.hexes:
            corners = (x - 2 * scale, y - scale), (x + 2 * scale, y + scale)
            canvas.frame(*corners)
            canvas.box(*corners, _FAINT)
        else:
            canvas.frame((x - 2 * scale, y - scale), (x + 2 * scale, y + 2 * scale - 1))
            for side, above, below in ((-1, "╱", "╲"), (1, "╲", "╱")):
                for step in range(scale):
                    slope = x + side * (2 * (scale - step) - 1)
                    canvas.write((x + side * 2 * scale, y + step), glyphs("│", _FAINT))
                    canvas.write((slope, y - 1 - step), glyphs(above, _FAINT))
                    canvas.write((slope, y + scale + step), glyphs(below, _FAINT))

    def _write_centred(self, x: int, y: int, marks: list[Glyph]) -> None:
        marks = crop(marks, 0, self.width)
        self.canvas.write((x - len(marks) // 2, y), marks)

    def _draw_cell(self, place: Place, x: int, y: int) -> None:
        board, canvas = self.board, self.canvas
        held = board.held.get(place)
        canvas.pin((x - self.width // 2, y), self.width, board.name(place), place, held)
        if held is None:
            self._write_centred(x, y, [canvas.explain(_UNEXPLORED, "unexplored")])
            return
        look = board.looks[place]
        ground = self._mark(look, look.symbol or _NO_SYMBOL, look.colour or ("" if look.symbol else _FAINT))
        things = [glyph for each in held.items() for glyph in self._thing_mark(*each)]
        if look.symbol and (self.scale == 2 or not things):
            is_solid = place.entry.constants.get("blocks_way")
            rows = [y]
            if self.scale == 2:
                rows += [y + 1] if self.hexes else [y - 1, y + 1]
            for row in rows:
                self._write_centred(x, row, ground * (self.width // len(ground)) if is_solid else ground)
        if not things:
            self._write_centred(x, y, ground)
        elif self.scale == 2:
            self._write_centred(x, y, things)
            first, *_ = held.values()
            self._write_centred(x, y + 1, measured_glyphs(first.name.split(" ")[-1], things[0].colour))
        else:
            has_room = look.symbol and len(things) == len(ground) == 1
            self._write_centred(x, y, ground + things if has_room else things)

    def _mark(self, look: Look, symbol: str, colour: str, bold: bool = False) -> list[Glyph]:
        initial = graphemes(symbol)[0]
        self.canvas.explain(Glyph(initial, colour, bold=bold), look.name, key=(initial, look.name))
        return measured_glyphs(initial, colour, bold)

    def _thing_mark(self, thing: Thing, look: Look) -> list[Glyph]:
        if not thing.seat:
            return self._mark(look, look.symbol or look.name or "?", look.colour, bold=True)
        symbol = str(thing.seat) if len(self.board.view.players) > 1 else look.symbol or PLAYER.character
        return self._mark(look, symbol, look.colour or PLAYER.colour, bold=True)

    def _draw_rock(self) -> None:
        """Draw rock among the visible squares, where one is missing or there is no way in to it."""
        cells, view = self.board.cells, self.board.view
        xs, ys, _ = zip(*cells, strict=True)
        walked = {cell for cell, place in cells.items() if place in view.shown and place.exits}
        for cell in product(range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1), [0]):
            if cell not in cells and (view.everything or not walked.isdisjoint(SQUARES.neighbours(cell))):
                x, y = self._middle(cell)
                for row in range(y - self.scale // 2, y + self.scale // 2 + 1):
                    self._write_centred(x, row, glyphs("▓" * self.width, _FAINT))

    def _draw_addresses(self) -> None:
        """Write letters along the top, and numbers down the side."""
        cells, canvas = self.board.cells, self.canvas
        left, top = canvas.corner()
        shift = min(cells, key=lambda cell: cell[1])[0] % 2  # of the top row of hexes
        for column in {column_of(cell, self.hexes) for cell in cells}:
            x, _ = self._middle((2 * column + shift if self.hexes else column, 0, 0))
            canvas.write((x, top - 1), glyphs(column_letters(column), _FAINT))
            canvas.frame((x + len(column_letters(column)) - 1, top - 1))
        digits = len(str(max(cell[1] for cell in cells) + 1))
        for row in {cell[1] for cell in cells}:
            canvas.write((left - digits - 1, row * self.pitch[1]), glyphs(str(row + 1).rjust(digits), _FAINT))
        canvas.frame((left - digits - 1, top))


def write(view: MapView) -> str:
    """Return the board as text for a `drawing`. A thing that has no character in the map's legend is left out."""
    hexes = view.blueprint.shape == "hex"
    given = view.blueprint.options.get("legend", {})
    legend = {frozenset(line.constant): mark for mark, line in given.items() if line.is_constant and mark != START}

    def mark(place: Place) -> str:
        if any(thing.seat for thing in place.contents):
            return START
        return best_mark(legend, place.entry, [thing.entry for thing in things_in(place)]) or ROLLED

    drawn = {cell_of(place)[:2]: mark(place) for place in view.places}
    if START not in drawn.values():
        raise pack_error(view.blueprint.at, Code.BAD_MAP, "Nobody starts on this board.", "Leave out `--yaml`.")
    first_x, first_y = next(iter(drawn))
    xs, ys = zip(*drawn, strict=True)

    def character(x: int, y: int) -> str:
        return drawn.get((x, y), " " if hexes and (x - first_x + y - first_y) % 2 else "#")

    rows = ([character(x, y) for x in range(max(xs) + 1)] for y in range(max(ys) + 1))
    return "\n".join(("" if hexes else " ").join(row).rstrip() for row in rows)
