"""Drawing rooms as boxes. A square is two characters wide, and walls run through the squares between areas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dungeonrules.interpreter.maps.board import COMPASS
from dungeonrules.interpreter.maps.canvas import PLAYER, Canvas
from dungeonrules.interpreter.maps.picture import BLANK, Glyph, Look, Picture, crop, graphemes, measured_glyphs
from dungeonrules.interpreter.maps.rooms.areas import Rect, doorstep_of
from dungeonrules.interpreter.maps.shape import MapView, cell_of, is_mapped, unknown_entry
from dungeonrules.interpreter.model.things import Cell, Exit, Place, Thing
from dungeonrules.text import capitalise

_STAIRS = {"up": "↑", "down": "↓"}
_UNEXPLORED = Glyph("?", "bright_yellow", bold=True)
_PASSAGE = Glyph("·")
_SECRET = Glyph("S", "magenta")
_DOOR = Glyph("+")  # for a wall whose symbol is too wide for its doorway


def _floor(place: Place) -> int:
    return cell_of(place)[2]


def draw(view: MapView) -> Picture:
    """Draw the floor that the player is on; or, to show everything, all floors side by side."""
    unknown = unknown_entry(view.blueprint)
    known = [each for each in view.places if each in view.shown or (is_mapped(each) and each.entry is not unknown)]
    if not known:
        return Picture(())
    here = next((place for place in known if place is view.player.holder), known[0])
    title = _title(view, known, here)
    known = [place for place in known if view.everything or _floor(place) == _floor(here)]
    words = _describe(view, here) if here in view.shown else ""
    small, large = (_Drawer(view, known, scale).picture(here, title, words) for scale in (1, 2))
    return replace(small, larger=large)


def _title(view: MapView, known: list[Place], here: Place) -> str:
    """Return which floor is drawn. A number of floors that is rolled is not given away."""
    floors = view.blueprint.options.get("floors")
    if view.everything:
        top = max(map(_floor, known))
        return f"Floors 1 to {top + 1}" if top else ""
    if floors is None or floors.constant == 1:
        return ""
    return f"Floor {_floor(here) + 1}" + (f" of {floors.constant}" if floors.is_constant else "")


def _known_exits(view: MapView, place: Place) -> Iterator[Exit]:
    """Yield a place's exits, except those behind a wall that has no symbol. A wall is given only while it stands."""
    for way, beyond, wall in place.exits if place in view.shown else ():
        if wall is None or not wall.holder:
            yield Exit(way, beyond, None)
        elif view.everything or view.look(wall).symbol:
            yield Exit(way, beyond, wall)


class _Drawer:
    """The picture at one scale; at 2, areas are named. The legend has a line for each name, as symbols are shared."""

    def __init__(self, view: MapView, places: list[Place], scale: int) -> None:
        self.view, self.scale, self.canvas = view, scale, Canvas()
        self.floor_stride = 2 * max(place.cells[-1][0] for place in places) + 8 if view.everything else 0
        areas = [place for place in places if place.exits or place.contents]
        for place in places:
            box = self._box(place.cells)
            self.canvas.frame(box[:2], box[2:])
            if not (place.exits or place.contents):
                self._draw_scenery(place)
        for place in areas:
            box = self._box(place.cells)
            self.canvas.box(box[:2], box[2:], view.look(place).colour if place in view.shown else "bright_black")
        for place in areas:
            self._draw_contents(place)
            for way, beyond, wall in _known_exits(view, place):
                if way in COMPASS and beyond.holder is place.holder:  # a rule may have removed it
                    self._draw_door(place, way, beyond, wall)

    def picture(self, here: Place, title: str, words: str) -> Picture:
        return self.canvas.picture(self._box(here.cells).middle(), title, words)

    def _box(self, cells: Sequence[Cell]) -> Rect:
        """Return where on the canvas the walls round some squares are."""
        (left, top, floor), (right, bottom, _) = cells[0], cells[-1]
        scale = self.scale
        shift = self.floor_stride * floor
        return Rect(scale * (shift + 2 * left), scale * top, scale * (shift + 2 * right + 4), scale * (bottom + 2))

    def _explain(self, glyph: Glyph, name: str) -> Glyph:
        return self.canvas.explain(glyph, name, key=name)

    def _draw_scenery(self, place: Place) -> None:
        box, look = self._box(place.cells), self.view.look(place)
        texture = graphemes(look.symbol or "░")[0]
        self._explain(Glyph(texture, look.colour), look.name)
        width = box.right - box.left + 1
        line = crop(measured_glyphs(texture, look.colour) * width, 0, width)
        for row in range(box.top + 1, box.bottom):
            self.canvas.write((box.left, row), line)

    def _mark(self, look: Look, bold: bool) -> list[Glyph]:
        mark = measured_glyphs("".join(graphemes(look.symbol)[:2]), look.colour, bold)
        if len(graphemes(look.symbol)) == 1 and not look.symbol.isdigit() and look.name not in self.canvas.legend:
            self._explain(mark[0], look.name)
        return mark

    def _things(self, place: Place) -> dict[Thing, Look]:
        """Return the looks of the players in a place, and then of whatever else there has a symbol."""
        things = {}
        for thing in sorted(place.contents, key=lambda thing: not thing.seat):
            look = self.view.look(thing)
            if look.symbol or thing.seat:
                things[thing] = look._replace(symbol=look.symbol or PLAYER.character)
        return things

    def _stairs(self, place: Place) -> Iterator[Glyph]:
        for way, beyond, _ in _known_exits(self.view, place):
            if way in _STAIRS:
                stairs = self._explain(Glyph(_STAIRS[way]), f"stairs {way}")
                yield stairs if beyond in self.view.shown else _UNEXPLORED._replace(character=stairs.character)

    def _draw_contents(self, place: Place) -> None:
        """Draw the area's own symbol in its top left corner, and what is in it in the centre."""
        box, look = self._box(place.cells), self.view.look(place)
        is_shown = place in self.view.shown
        width = box.right - box.left - 1
        rows = range(box.top + 1, box.bottom)
        for row in rows:
            self.canvas.write((box.left + 1, row), [BLANK] * width)
        things = self._things(place) if is_shown else {}
        marks = [glyph for each in things.values() for glyph in self._mark(each, bold=True)] + [*self._stairs(place)]
        label = self._mark(look, bold=False)
        if self.scale > 1 and is_shown:
            name = look.name if look.symbol in look.name else f"{look.symbol} {look.name}"
            label = crop(measured_glyphs(name, look.colour), 0, width)
        left, middle = box.left + 1, rows[len(rows) // 2]
        if len(rows) > 1 or not marks or len(label) + 1 + len(marks) <= width:
            self.canvas.write((left, rows[0]), crop(label, 0, width))
            taken = len(label) + 1 if label and marks and len(rows) == 1 else 0
            left, width = left + taken, width - taken
        span = min(max(len(marks), 1), width)
        name = look.name if is_shown or look.symbol else "unexplored"
        self.canvas.pin((left + (width - span) // 2, middle), span, name, place, things if is_shown else None)
        for row in range(middle, box.bottom):
            splits_character = len(marks) > width and not marks[width].character
            count = width - 1 if splits_character else width
            line, marks = marks[:count], marks[count:]
            self.canvas.write((left + (width - len(line)) // 2, row), line)

    def _draw_door(self, place: Place, way: str, beyond: Place, wall: Thing | None) -> None:
        one, other = self._box(place.cells), self._box(beyond.cells)
        column = (max(one.left, other.left) + min(one.right, other.right)) // 2
        row = (max(one.top, other.top) + min(one.bottom, other.bottom)) // 2
        for found, source in ((place, beyond), (beyond, place)):
            square = doorstep_of(found.mark)
            if square and found.exits and found.exits[0].beyond is source:
                column, row = self._box([square]).middle()
        if way in ("east", "west"):
            column = one.right if way == "east" else one.left
            self.canvas.write((column, row), self._doorway(beyond, wall, max_width=1))
            return
        near, far = (one.top, other.bottom) if way == "north" else (one.bottom, other.top)
        self.canvas.write((column - 1, near), [BLANK] * 3)
        self.canvas.write((column, near), self._doorway(beyond, wall, max_width=2))
        if beyond in self.view.shown:
            for row in range(min(near, far) + 1, max(near, far)):
                self.canvas.write((column, row), [_PASSAGE])

    def _doorway(self, beyond: Place, wall: Thing | None, max_width: int) -> list[Glyph]:
        if wall is None:
            return [BLANK if beyond in self.view.shown else self._explain(_UNEXPLORED, "unexplored")]
        look = self.view.look(wall)
        mark = measured_glyphs(graphemes(look.symbol)[0], look.colour) if look.symbol else [_SECRET]
        if len(mark) > max_width:
            stand_in = _DOOR._replace(colour=look.colour)
            return [self.canvas.explain(stand_in, look.name, key=(stand_in, look.name))]
        self._explain(mark[0], look.name)
        return mark


def _describe(view: MapView, here: Place) -> str:
    """Say where the player is, what is there, and where the exits lead."""
    sentences = [f"{capitalise(view.look(here).name)}."]
    things = ", ".join(view.look(thing).name for thing in here.contents if thing is not view.player)
    if things:
        sentences.append(f"Here: {things}.")
    ways = []
    for way, beyond, wall in _known_exits(view, here):
        is_known = wall or beyond in view.shown
        ways.append(f"{way}, {view.look(wall or beyond).name if is_known else 'unexplored'}")
    sentences.append(f"Exits: {'; '.join(ways) or 'none'}.")
    return " ".join(sentences)
