"""Drawing rooms as boxes. A square is two characters wide, and walls run through the squares between areas."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dungeonrules.language.functions.places import standing
from dungeonrules.language.things import CELLS, CONTENTS, EXITS, HOLDER, SEAT, TRACKS, Thing, capital
from dungeonrules.maps.picture import Glyph, Picture, Survey

Point = tuple[int, int]  # a column and a row of the picture
_STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
_ARMS = {step: 1 << index for index, step in enumerate(_STEPS.values())}
_WALLS = " │││─└┌├─┘┐┤─┴┬┼"  # by the sum of its arms
_STAIRS = {"up": "↑", "down": "↓"}
UNEXPLORED = Glyph("?", "bright_yellow", bold=True)
PASSAGE = Glyph("·")
SECRET = Glyph("S", "magenta")


class Box(NamedTuple):
    """Where an area's walls are."""

    left: int
    top: int
    right: int
    bottom: int

    def outline(self) -> list[Point]:
        """Clockwise, and back to where it began."""
        across, down = range(self.left, self.right), range(self.top, self.bottom)
        return [
            *((x, self.top) for x in across),
            *((self.right, y) for y in down),
            *((x + 1, self.bottom) for x in reversed(across)),
            *((self.left, y + 1) for y in reversed(down)),
            (self.left, self.top),
        ]


def _floor(place: Thing) -> int:
    return int(place.stats[CELLS][0][2])


def draw(survey: Survey) -> Picture:
    """The floor that the player is on; or, to show everything, all floors side by side."""
    here = survey.player.stats[HOLDER] if survey.player.stats[HOLDER] in survey.places else survey.places[0]
    floors = 1 + max(map(_floor, survey.places))
    sketch = _Sketch(survey, [place for place in survey.places if survey.everything or _floor(place) == _floor(here)])
    box = sketch.boxes[here]
    title = f"Floors 1 to {floors}" if survey.everything else f"Floor {_floor(here) + 1} of {floors}"
    return Picture(
        sketch.rows(),
        focus=((box.left + box.right) // 2, (box.top + box.bottom) // 2),
        title=title if floors > 1 else "",
        legend=tuple((glyph, name) for name, glyph in sketch.legend.items()),
        words=sketch.words(here),
    )


class _Sketch:
    def __init__(self, survey: Survey, places: list[Thing]) -> None:
        self.survey = survey
        self.glyphs: dict[Point, Glyph] = {}
        self.legend: dict[str, Glyph] = {}
        stride = 2 * max(place.stats[CELLS][-1][0] for place in places) + 8 if survey.everything else 0
        self.boxes = {place: self._box(place, stride * _floor(place)) for place in places}
        areas = [place for place in places if place.stats[EXITS] and (self._seen(place) or place.stats.get("mapped"))]
        for place in places:
            if not place.stats[EXITS]:
                self._scenery(place)
        self._walls(areas)
        for place in areas:
            self._contents(place)
            for way, beyond, wall in self._ways(place) if self._seen(place) else ():
                if way in _STEPS:
                    self._door(place, way, beyond, wall)

    @staticmethod
    def _box(place: Thing, shift: int) -> Box:
        (left, top, _), (right, bottom, _) = place.stats[CELLS][0], place.stats[CELLS][-1]
        return Box(shift + 2 * left, top, shift + 2 * right + 4, bottom + 2)

    def _seen(self, place: Thing) -> bool:
        return self.survey.everything or bool(place.stats[TRACKS])

    def _ways(self, place: Thing) -> Iterator[tuple[str, Thing, Thing | None]]:
        """Its exits, but for those behind a wall that has no symbol."""
        for way, beyond, wall in place.stats[EXITS]:
            if not standing(wall) or self.survey.everything or self.survey.look(wall).symbol:
                yield way, beyond, standing(wall)

    def _scenery(self, place: Thing) -> None:
        box, look = self.boxes[place], self.survey.look(place)
        self.legend[look.name] = glyph = Glyph(look.symbol[:1] or "░", look.colour)
        self.glyphs |= {(x, y): glyph for x in range(box.left, box.right + 1) for y in range(box.top + 1, box.bottom)}

    def _walls(self, areas: list[Thing]) -> None:
        arms: dict[Point, int] = defaultdict(int)
        for place in areas:
            colour = self.survey.look(place).colour if self._seen(place) else "bright_black"
            for one, other in pairwise(self.boxes[place].outline()):
                for (x, y), (to_x, to_y) in ((one, other), (other, one)):
                    arms[x, y] |= _ARMS[to_x - x, to_y - y]
                    self.glyphs[x, y] = Glyph(_WALLS[arms[x, y]], colour)

    def _marks(self, place: Thing) -> Iterator[Glyph]:
        held = place.stats[CONTENTS] if self._seen(place) else ()
        for thing in (*sorted(held, key=lambda thing: SEAT not in thing.stats), place):
            look = self.survey.look(thing)
            symbol = look.symbol or "@" * (SEAT in thing.stats)
            glyphs = [Glyph(character, look.colour, bold=thing is not place) for character in symbol[:2]]
            if len(glyphs) == 1 and not symbol.isdigit():
                self.legend.setdefault(look.name, glyphs[0])
            yield from glyphs
        for way, beyond, _ in self._ways(place):
            if way in _STAIRS:
                self.legend[f"stairs {way}"] = Glyph(_STAIRS[way])
                yield Glyph(_STAIRS[way]) if self._seen(beyond) else UNEXPLORED._replace(character=_STAIRS[way])

    def _contents(self, place: Thing) -> None:
        box, marks = self.boxes[place], list(self._marks(place))
        columns, rows = range(box.left + 1, box.right), range(box.top + 1, box.bottom)
        self.glyphs |= {(x, y): Glyph() for x in columns for y in rows}
        for y in rows[(len(rows) - 1) // 2 :]:
            line, marks = marks[: len(columns)], marks[len(columns) :]
            self.glyphs |= {(x, y): mark for x, mark in enumerate(line, columns[(len(columns) - len(line)) // 2])}

    def _door(self, place: Thing, way: str, beyond: Thing, wall: Thing | None) -> None:
        one, other = self.boxes[place], self.boxes[beyond]
        if way in ("north", "south"):
            x = (max(one.left, other.left) + min(one.right, other.right)) // 2
            near, far = (one.top, other.bottom) if way == "north" else (one.bottom, other.top)
            door, jambs = (x, near), [(x - 1, near), (x + 1, near)]
            passage = [(x, y) for y in range(min(near, far) + 1, max(near, far))]
        else:
            y = (max(one.top, other.top) + min(one.bottom, other.bottom)) // 2
            door, jambs, passage = (one.right if way == "east" else one.left, y), [], []
        if wall:
            look = self.survey.look(wall)
            self.legend[look.name] = glyph = Glyph(look.symbol[0], look.colour) if look.symbol else SECRET
        elif self._seen(beyond):
            glyph = Glyph()
        else:
            self.legend["unexplored"] = glyph = UNEXPLORED
        self.glyphs |= dict.fromkeys(jambs, Glyph()) | {door: glyph}
        if self._seen(beyond):
            self.glyphs |= dict.fromkeys(passage, PASSAGE)

    def rows(self) -> tuple[tuple[Glyph, ...], ...]:
        width, height = max(box.right for box in self.boxes.values()), max(box.bottom for box in self.boxes.values())
        return tuple(tuple(self.glyphs.get((x, y), Glyph()) for x in range(width + 1)) for y in range(height + 1))

    def words(self, here: Thing) -> str:
        def name(thing: Thing) -> str:
            return self.survey.look(thing).name

        ways = (
            f"{way}, {name(wall) if wall else name(beyond) if self._seen(beyond) else 'unexplored'}"
            for way, beyond, wall in self._ways(here)
        )
        things = ", ".join(name(thing) for thing in here.stats[CONTENTS] if thing is not self.survey.player)
        return f"{capital(name(here))}. {f'Here: {things}. ' if things else ''}Exits: {'; '.join(ways) or 'none'}."
