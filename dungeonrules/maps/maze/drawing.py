"""A built maze as a picture for people, and as text that can be read back."""

from collections import Counter
from collections.abc import Iterator

from dungeonrules.language.functions.places import standing
from dungeonrules.language.things import CELLS, CONTENTS, EXITS, HOLDER, SEAT, TRACKS, Thing
from dungeonrules.maps.maze.grid import OUTER, OUTSIDE
from dungeonrules.maps.picture import Glyph, Picture, Survey
from dungeonrules.maps.plan import MARK, Cell
from dungeonrules.maps.squares import BLANK, COMPASS, LINES, RUBBLE, Point, Squares, glyphs, middle, side
from dungeonrules.problems import Fault, mistake

_PLAYER = Glyph("@", "bright_yellow", bold=True)
_PATH = "bright_magenta"
_ARROWS: dict[tuple[str, ...], str] = {("north",): "↑", ("south",): "↓", ("east",): "→", ("west",): "←"}
_ARROWS |= {("north", "south"): "↕", ("east", "west"): "↔"}
_STAIRS = {(): "", ("up",): "▲", ("down",): "▼", ("up", "down"): "▲▼"}
_MARKS = {
    "chain": (">", "Runs this way"),
    "ring": ("a", "(a1, a2…) The order within a ring"),
    "stairs": ("▲", "Leads up (▼ down)"),
}
_AS_LINES = str.maketrans(OUTER, LINES)


def _cell(place: Thing) -> Cell:
    return place.stats[CELLS][0]  # type: ignore[no-any-return]


def _floors(survey: Survey) -> list[list[Thing]]:
    floors: dict[int, list[Thing]] = {}
    for place in survey.places:
        floors.setdefault(_cell(place)[2], []).append(place)
    return list(floors.values())


def _frame(survey: Survey) -> list[Point]:
    """The same for every floor, so that they line up."""
    return [middle(*_cell(place)[:2]) for place in survey.places]


def _sides(place: Thing) -> Iterator[tuple[Point, Thing | None, bool]]:
    """Each side: where it is, the wall that was built there, and whether it is the outer wall."""
    walls = {way: wall for way, _, wall in place.stats[EXITS]}
    for way in COMPASS:
        yield side(*_cell(place)[:2], way), walls.get(way), way not in walls


def _things(place: Thing) -> list[Thing]:
    return [thing for thing in place.stats[CONTENTS] if SEAT not in thing.stats]


class _Drawing:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.legend: dict[Glyph, str] = {}
        self.rows: list[tuple[Glyph, ...]] = []
        self.focus = (0, 0)

    def _glyph(self, thing: Thing) -> Glyph:
        look = self.survey.look(thing)
        glyph = Glyph((look.symbol or look.name or "?")[0].translate(_AS_LINES), look.colour)
        self.legend[glyph] = look.name
        return glyph

    def _player(self, player: Thing) -> Glyph:
        alone = len(self.survey.players) == 1
        glyph = _PLAYER if alone else _PLAYER._replace(character=str(player.stats[SEAT]))
        self.legend[glyph] = "You" if alone else self.survey.look(player).name
        return glyph

    def floor(self, places: list[Thing], heading: str, player: Thing) -> None:
        squares, here = Squares(_frame(self.survey)), player.stats[HOLDER]
        for place in places:
            if self.survey.everything or place.stats[TRACKS]:
                self._tile(squares, place, player)
        for point, ways in _path(places, player).items():
            squares.put(point, glyphs(_ARROWS[tuple(way for way in COMPASS if way in ways)], _PATH, bold=True))
            self.legend[Glyph("→", _PATH, bold=True)] = "The path taken"
        self.rows += [()] * bool(self.rows) + [glyphs(heading, bold=True)] * bool(heading)
        rows = squares.rows()
        top = _blank(rows)
        if here in places and player is self.survey.player:
            column, row = squares.position(middle(*_cell(here)[:2]))
            self.focus = column, row - top + len(self.rows)
        self.rows += rows[top : len(rows) - _blank(rows[::-1])]

    def _tile(self, squares: Squares, place: Thing, player: Thing) -> None:
        tile = self._glyph(place)
        climbs = tuple(way for way, _, _ in place.stats[EXITS] if way not in COMPASS)
        mark = place.stats[MARK].strip() or _STAIRS[climbs]
        if mark:
            sample, meaning = _MARKS["ring" if mark[-1].isdigit() else "stairs" if climbs else "chain"]
            self.legend[Glyph(sample)] = meaning
        there = sorted(
            (each for each in self.survey.players if each.stats[HOLDER] is place), key=lambda each: each is not player
        )
        occupants = [*map(self._player, there[:1]), *map(self._glyph, _things(place)[:1])]
        squares.put(middle(*_cell(place)[:2]), [*occupants, tile, *glyphs(mark, tile.colour)])
        for point, wall, outer in _sides(place):
            if outer:
                squares.wall(point)
            elif wall and standing(wall):
                look = self.survey.look(wall)
                squares.wall(point, (look.symbol or OUTER).translate(_AS_LINES), look.colour)
                self._glyph(wall)
            elif wall:
                squares.put(point, (RUBBLE,))
                self.legend[RUBBLE] = "Broken wall"


def _blank(rows: list[tuple[Glyph, ...]]) -> int:
    """How many rows are empty before the first that is not."""
    return next((number for number, row in enumerate(rows) if set(row) != {BLANK}), 0)


def _path(places: list[Thing], player: Thing) -> dict[Point, set[str]]:
    """The sides that a player has crossed, and which ways. A broken wall is left to show as rubble."""
    crossed: dict[Point, set[str]] = {}
    for place in places:
        for seat, source in place.stats[TRACKS]:
            for way, beyond, wall in source.stats[EXITS] if source and seat == player.stats[SEAT] else ():
                if beyond is place and way in COMPASS and not wall:
                    crossed.setdefault(side(*_cell(source)[:2], way), set()).add(way)
    return crossed


def _has_moved(player: Thing, places: list[Thing]) -> bool:
    return any(seat == player.stats[SEAT] and source for place in places for seat, source in place.stats[TRACKS])


def draw(survey: Survey) -> Picture:
    """Every floor, with the current player's path; then, for each other player, the floors that they have walked."""
    drawing, floors = _Drawing(survey), _floors(survey)
    for player in sorted(survey.players, key=lambda player: player is not survey.player):
        for number, places in enumerate(floors, 1):
            walked = _has_moved(player, places)
            if walked or (player is survey.player and (survey.everything or player.stats[HOLDER] in places)):
                floor = f"Floor {number}{' (top)' * (number == 1)}" if len(floors) > 1 else ""
                whose = survey.look(player).name if walked and len(survey.players) > 1 else ""
                drawing.floor(places, ": ".join(filter(None, (whose, floor))), player)
    legend = tuple(sorted(drawing.legend.items(), key=lambda item: item[1].casefold()))
    return Picture(tuple(drawing.rows), drawing.focus, legend=legend, words=_in_words(survey, floors))


def _in_words(survey: Survey, floors: list[list[Thing]]) -> str:
    """Where the player is, and where things lie."""
    sentences = [f"A maze of {len(floors)} floor{'s' * (len(floors) > 1)}, counted from the top north-west corner."]
    for place in survey.places:
        x, y, floor = _cell(place)
        for thing in place.stats[CONTENTS] if survey.everything or place.stats[TRACKS] else ():
            where = f"{survey.look(place).name.lower()}, column {x + 1}, row {y + 1}, floor {floor + 1}"
            sentences.append(f"{survey.look(thing).name}: {where}.")
    return " ".join(sentences)


def write(survey: Survey) -> str:
    plain = Counter(place.entry for place in survey.places).most_common(1)[0][0]

    def symbol(thing: Thing) -> str:
        """A blank would be read back as the plain tile."""
        if not (typed := survey.look(thing).symbol.strip()) and thing.entry is not plain:
            message = f"`{thing.entry.id}` has no `symbol`, so it cannot be written in a drawing."
            raise mistake(thing.entry.at, Fault.BAD_MAP, message, "Give it one.")
        return typed or " "

    lines = []
    for number, places in enumerate(_floors(survey), 1):
        squares = Squares(_frame(survey))
        for place in places:
            x, y, _ = _cell(place)
            things = "".join(symbol(thing)[0] for thing in _things(place))
            squares.put(middle(x, y), glyphs(symbol(place)[0] + place.stats[MARK].strip() + things))
            if place.stats[MARK] == OUTSIDE:
                continue
            for point, wall, outer in _sides(place):
                if outer or (wall and standing(wall)):
                    squares.wall(point, symbol(wall) if wall else OUTER)
            for corner in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                squares.put((2 * x + corner[0], 2 * y + corner[1]), glyphs("+"))
        rows = Picture(tuple(squares.rows())).lines()
        lines += [f"floor {number}", *(row for row in rows if row.strip()), ""]
    return "\n".join(lines)
