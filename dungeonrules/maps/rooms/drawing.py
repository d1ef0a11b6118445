"""Drawing rooms as boxes. A square is two characters wide, and walls run through the squares between areas."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.language.things import Exit, Place, Thing, capital
from dungeonrules.maps.board import COMPASS
from dungeonrules.maps.canvas import PLAYER, Canvas
from dungeonrules.maps.picture import BLANK, Glyph, Picture, characters, cut, spell
from dungeonrules.maps.survey import (
    Survey,
    cell_of,
    is_mapped,
    is_seen,
)

_STAIRS = {"up": "↑", "down": "↓"}
UNEXPLORED = Glyph("?", "bright_yellow", bold=True)
PASSAGE = Glyph("·")
SECRET = Glyph("S", "magenta")
DOOR = Glyph("+")  # for a wall whose symbol is too wide for its doorway


class Box(NamedTuple):
    """Where an area's walls are."""

    left: int
    top: int
    right: int
    bottom: int


def _floor(place: Place) -> int:
    return cell_of(place)[2]


def _box(place: Place, shift: int) -> Box:
    left, top, _ = place.cells[0]
    right, bottom, _ = place.cells[-1]
    return Box(shift + 2 * left, top, shift + 2 * right + 4, bottom + 2)


def draw(survey: Survey) -> Picture:
    """The floor that the player is on; or, to show everything, all floors side by side."""
    here = survey.player.holder
    if here is None or here not in survey.places:
        here = survey.places[0]
    floors = 1 + max(map(_floor, survey.places))
    if survey.everything:
        stride = 2 * max(place.cells[-1][0] for place in survey.places) + 8
        boxes = {place: _box(place, stride * _floor(place)) for place in survey.places}
        title = f"Floors 1 to {floors}"
    else:
        boxes = {place: _box(place, 0) for place in survey.places if _floor(place) == _floor(here)}
        title = f"Floor {_floor(here) + 1} of {floors}"
    box = boxes[here]
    focus = (box.left + box.right) // 2, (box.top + box.bottom) // 2
    return _Sketch(survey, boxes).canvas.picture(focus, title if floors > 1 else "", _in_words(survey, here))


def _known_exits(survey: Survey, place: Place) -> Iterator[Exit]:
    """All but those behind a wall that has no symbol. A wall is given only while it stands."""
    for way, beyond, wall in place.exits:
        if wall is None or not wall.holder:
            yield Exit(way, beyond, None)
        elif survey.everything or survey.look(wall).symbol:
            yield Exit(way, beyond, wall)


class _Sketch:
    """Its legend has a line for each name, since many things share a symbol."""

    def __init__(self, survey: Survey, boxes: dict[Place, Box]) -> None:
        self.survey, self.boxes, self.canvas = survey, boxes, Canvas()
        areas = []
        for place, box in boxes.items():
            self.canvas.frame((0, 0), (box.right, box.bottom))
            if not place.exits:
                self._scenery(place)
            elif is_seen(survey, place) or is_mapped(place):
                areas.append(place)
        for place in areas:
            left, top, right, bottom = boxes[place]
            colour = survey.look(place).colour if is_seen(survey, place) else "bright_black"
            self.canvas.box((left, top), (right, bottom), colour)
        for place in areas:
            self._contents(place)
            for way, beyond, wall in _known_exits(survey, place):
                if way in COMPASS and is_seen(survey, place) and beyond in boxes:  # a rule may have removed it
                    self._door(place, way, beyond, wall)

    def _explain(self, glyph: Glyph, name: str) -> Glyph:
        return self.canvas.explain(glyph, name, key=name)

    def _scenery(self, place: Place) -> None:
        box, look = self.boxes[place], self.survey.look(place)
        texture = characters(look.symbol or "░")[0]
        self._explain(Glyph(texture, look.colour), look.name)
        width = box.right - box.left + 1
        line = cut(spell(texture, look.colour) * width, 0, width)
        for row in range(box.top + 1, box.bottom):
            self.canvas.write((box.left, row), line)

    def _marks(self, place: Place) -> Iterator[Glyph]:
        """Of the players, the things, the area itself and its stairs."""
        held = place.contents if is_seen(self.survey, place) else ()
        players_first = sorted(held, key=lambda thing: not thing.seat)
        for thing in (*players_first, place):
            look = self.survey.look(thing)
            symbol = look.symbol or (PLAYER.character if thing.seat else "")
            mark = spell("".join(characters(symbol)[:2]), look.colour, bold=thing is not place)
            if len(characters(symbol)) == 1 and not symbol.isdigit() and look.name not in self.canvas.legend:
                self._explain(mark[0], look.name)
            yield from mark
        for way, beyond, _ in _known_exits(self.survey, place):
            if way in _STAIRS:
                stairs = self._explain(Glyph(_STAIRS[way]), f"stairs {way}")
                yield stairs if is_seen(self.survey, beyond) else UNEXPLORED._replace(character=stairs.character)

    def _contents(self, place: Place) -> None:
        """Centred, from the middle row down, for as long as there is room."""
        box, marks = self.boxes[place], list(self._marks(place))
        width, rows = box.right - box.left - 1, range(box.top + 1, box.bottom)
        for row in rows:
            self.canvas.write((box.left + 1, row), [BLANK] * width)
        for row in rows[(len(rows) - 1) // 2 :]:
            splits_one = len(marks) > width and not marks[width].character
            count = width - 1 if splits_one else width
            line, marks = marks[:count], marks[count:]
            self.canvas.write((box.left + 1 + (width - len(line)) // 2, row), line)

    def _door(self, place: Place, way: str, beyond: Place, wall: Thing | None) -> None:
        one, other = self.boxes[place], self.boxes[beyond]
        if way in ("east", "west"):
            row = (max(one.top, other.top) + min(one.bottom, other.bottom)) // 2
            column = one.right if way == "east" else one.left
            self.canvas.write((column, row), self._doorway(beyond, wall, room=1))
            return
        column = (max(one.left, other.left) + min(one.right, other.right)) // 2
        near, far = (one.top, other.bottom) if way == "north" else (one.bottom, other.top)
        self.canvas.write((column - 1, near), [BLANK] * 3)
        self.canvas.write((column, near), self._doorway(beyond, wall, room=2))
        if is_seen(self.survey, beyond):
            for row in range(min(near, far) + 1, max(near, far)):
                self.canvas.write((column, row), [PASSAGE])

    def _doorway(self, beyond: Place, wall: Thing | None, room: int) -> list[Glyph]:
        if wall is None:
            return [BLANK if is_seen(self.survey, beyond) else self._explain(UNEXPLORED, "unexplored")]
        look = self.survey.look(wall)
        mark = spell(characters(look.symbol)[0], look.colour) if look.symbol else [SECRET]
        if len(mark) > room:
            stand_in = DOOR._replace(colour=look.colour)
            return [self.canvas.explain(stand_in, look.name, key=(stand_in, look.name))]
        self._explain(mark[0], look.name)
        return mark


def _in_words(survey: Survey, here: Place) -> str:
    sentences = [f"{capital(survey.look(here).name)}."]
    things = ", ".join(survey.look(thing).name for thing in here.contents if thing is not survey.player)
    if things:
        sentences.append(f"Here: {things}.")
    ways = []
    for way, beyond, wall in _known_exits(survey, here):
        is_known = wall or is_seen(survey, beyond)
        ways.append(f"{way}, {survey.look(wall or beyond).name if is_known else 'unexplored'}")
    sentences.append(f"Exits: {'; '.join(ways) or 'none'}.")
    return " ".join(sentences)
