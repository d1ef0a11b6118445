"""A sheet as a picture."""

from collections.abc import Container
from string import ascii_lowercase

from dungeonrules.interpreter.maps.board import COMPASS, step
from dungeonrules.interpreter.maps.canvas import PLAYER
from dungeonrules.interpreter.maps.picture import BLANK, Glyph, Look, Picture, glyphs
from dungeonrules.interpreter.maps.squares import (
    ARROWS,
    HEAVY_LINES,
    PATH,
    RUBBLE,
    STAIRS,
    TILE,
    Squares,
    corners,
    middle,
    side,
)
from dungeonrules.interpreter.model.things import OPPOSITE, Cell
from dungeonrules.session.notebook.advice import pointer
from dungeonrules.session.notebook.pages import CLIMBS
from dungeonrules.session.notebook.sheets import CLASH, Sheet, minus
from dungeonrules.session.notebook.view import Reading

_REACH = 40  # tiles drawn each way from the focus: more than any maze has
_NOTES = 9  # the newest on a sheet are shown, each under one letter
_NOTE_IN_LEGEND = 60  # characters; the journal has all of it
_OTHER_PLAYER = Glyph("&", "bright_magenta", bold=True)
_UNTRIED = Glyph("?", "yellow")
_SHORT_CUT = Glyph("?", "bright_black")  # it can show no new tile
_EXIT_COLOUR = "cyan"
_LIFTED = "blue"  # the background of a sheet that is being laid on another


def draw(reading: Reading, sheet: Sheet, lifted: Container[Cell] = (), focus: Cell | None = None) -> Picture:
    focus = focus or reading.anchor(sheet)
    squares = Squares()
    before = _pencils(squares, reading, sheet)
    near = [cell for cell in {**sheet.tiles, **before, focus: None} if _apart(cell, focus) <= _REACH]
    notes = reading.notes(sheet)[-_NOTES:]
    letters = {}
    for letter, (cell, text) in zip(ascii_lowercase, notes, strict=False):
        brief = text if len(text) <= _NOTE_IN_LEGEND else f"{text[: _NOTE_IN_LEGEND - 1]}…"
        letters[cell] = [squares.explain(Glyph(letter, "magenta"), brief)]
    for cell in near:
        tile = squares.mark(sheet.tiles[cell], unnamed=" ") if cell in sheet.tiles else [BLANK]
        after = letters.get(cell) or _find(squares, sheet, cell) or _stairs(squares, reading, sheet, cell)
        after = after or _exit(squares, reading, sheet, cell, cell in before)
        marks = _fitted(before.get(cell, []), tile, after)
        squares.frame(*corners(cell))
        squares.put(middle(cell), [mark._replace(background=_LIFTED) for mark in marks] if cell in lifted else marks)
        for way in COMPASS:
            _draw_side(squares, reading, sheet, cell, way)
    if not lifted:
        _point_the_way(squares, reading, sheet)
    title = reading.title(sheet)
    sentences = [f"{title}.", *in_words(reading, sheet, near), *(f"Note: {text}" for _, text in notes)]
    return squares.picture(middle(focus), title, " ".join(sentences))


def _apart(one: Cell, other: Cell) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def _pencils(squares: Squares, reading: Reading, sheet: Sheet) -> dict[Cell, list[Glyph]]:
    marks: dict[Cell, list[Glyph]] = {}
    pencils = reading.pencils(sheet)
    if reading.seat in pencils:
        marks[pencils.pop(reading.seat)] = [squares.explain(PLAYER, "You")]
    for cell in pencils.values():
        marks.setdefault(cell, [squares.explain(_OTHER_PLAYER, f"Player {', '.join(map(str, pencils))}")])
    return marks


def _find(squares: Squares, sheet: Sheet, cell: Cell) -> list[Glyph]:
    find = sheet.finds.get(cell)
    return squares.mark(Look(f"{find.name} was here", find.symbol or find.name or " ", find.colour)) if find else []


def _stairs(squares: Squares, reading: Reading, sheet: Sheet, cell: Cell) -> list[Glyph]:
    ways = [way for way in reading.atlas.untried(sheet, cell) if way in CLIMBS]
    return [squares.explain(_UNTRIED._replace(character=STAIRS[way]), f"Untried, {way}") for way in ways[:1]]


def _exit(squares: Squares, reading: Reading, sheet: Sheet, cell: Cell, is_crowded: bool) -> list[Glyph]:
    """The number of the page that the tile led to, if there is room for all of it. The legend quotes one in full."""
    label = next((reading.label(other) for other in reading.exits(sheet, cell) if other is not sheet), "")
    if not label or len(label) >= TILE - is_crowded or cell not in sheet.tiles:
        return []
    if "exit" not in squares.legend:
        tile = squares.mark(sheet.tiles[cell], unnamed=" ")[0].character
        squares.explain(Glyph(tile + label, _EXIT_COLOUR), f"Led to page {label}", key="exit")
    return glyphs(label, _EXIT_COLOUR)


def _point_the_way(squares: Squares, reading: Reading, sheet: Sheet) -> None:
    found = pointer(reading)
    for (on, cell), way in found.route.moves if found else ():
        if on is sheet and way in COMPASS and sheet.sides.get(side(cell, way)) == "open":
            squares.put(side(cell, way), [PATH._replace(character=ARROWS[way])])


def _fitted(before: list[Glyph], tile: list[Glyph], after: list[Glyph]) -> list[Glyph]:
    """The tile goes in the middle. If the three are too wide, it moves aside or gives way."""
    centred = [*(before or [BLANK]), *tile, *(after or [BLANK])]
    if len(centred) == TILE:
        return centred
    return before + tile + after if len(before + tile + after) <= TILE else before + after + tile


def _draw_side(squares: Squares, reading: Reading, sheet: Sheet, cell: Cell, way: str) -> None:
    point = side(cell, way)
    match sheet.sides.get(point):
        case "wall" if point in sheet.firm:
            squares.line(point, HEAVY_LINES)
            squares.explain(Glyph(HEAVY_LINES[0]), "Unbreakable")
        case "wall":
            squares.line(point)
        case "gap":
            squares.put(point, [squares.explain(RUBBLE, "Broken wall")])
        case "clash":
            squares.put(point, squares.mark(CLASH))
        case None | "open" if {(cell, way), (step(cell, way), OPPOSITE[way])} & sheet.tried:
            squares.tried(point)
        case None if reading.atlas.faces_out(sheet, cell, way):
            squares.edge(point)
        case None if way in reading.atlas.untried(sheet, cell):
            squares.explain(_UNTRIED, "Untried")
            squares.put(point, [_SHORT_CUT if step(cell, way) in sheet.tiles else _UNTRIED])


_LEADS = 3  # tiles with sides not yet tried, that are put in words


def bearings(offset: Cell) -> list[str]:
    """Such as `2 north` and `1 west`."""
    east, south, _ = offset
    parts = [(south, "south" if south > 0 else "north"), (east, "east" if east > 0 else "west")]
    return [f"{abs(count)} {way}" for count, way in parts if count]


def in_words(reading: Reading, sheet: Sheet, near: list[Cell]) -> list[str]:
    """One tile and its four sides; then, counted from there, the landmarks and the nearest sides not yet tried."""
    anchor, pencils = reading.anchor(sheet), reading.pencils(sheet)

    def name(cell: Cell) -> str:
        named = " with ".join(looks[cell].name.lower() for looks in (sheet.tiles, sheet.finds) if cell in looks)
        return named + "".join(f", to {reading.name(other)}" for other in reading.exits(sheet, cell))

    def where(cell: Cell) -> str:
        return " and ".join(bearings(minus(cell, anchor))) or "there too"

    sentences = [f"{'You' if reading.seat in pencils else 'It began at'}: {name(anchor) or 'unknown'}."]
    for way in COMPASS:
        known = sheet.sides.get(side(anchor, way), "tried in vain" if (anchor, way) in sheet.tried else "not tried")
        if known == "not tried" and reading.atlas.faces_out(sheet, anchor, way):
            known = "outer wall"
        if known in ("open", "gap"):
            known = name(step(anchor, way)) or "open"
        sentences.append(f"{way.capitalize()}: {'pages disagree' if known == 'clash' else known}.")
    sentences += [f"Player {seat}: {where(cell)}." for seat, cell in pencils.items() if seat != reading.seat]
    others = sorted(set(near) - {anchor}, key=lambda cell: (sum(map(abs, minus(cell, anchor))), cell))
    names = [name(cell) for cell in others if not reading.exits(sheet, cell)]
    usual = max(dict.fromkeys(names), key=names.count, default="")
    sentences += [f"{name(cell).capitalize()}: {where(cell)}." for cell in others if name(cell) != usual]
    if sheet.clashes:
        sentences.append(f"Places where the pages disagree: {sheet.clashes}.")
    leads = []
    for cell in others:
        if untried := reading.atlas.openings(sheet, cell):
            leads.append(f"From {where(cell)}, not tried: {', '.join(untried)}.")
    return sentences + leads[:_LEADS]


def landmarks(reading: Reading, sheet: Sheet) -> list[Look]:
    """What has been found on it, and then each sort of tile but the usual, rarest first."""
    atlas = reading.atlas
    looks = sorted(dict.fromkeys(sheet.tiles.values()), key=lambda look: atlas.counts.get(look, atlas.seen[look]))
    return list(dict.fromkeys([*sheet.finds.values(), *(look for look in looks if look not in (atlas.usual, CLASH))]))


def count_untried(reading: Reading, sheet: Sheet) -> int:
    return sum(len(reading.atlas.openings(sheet, cell)) for cell in sheet.tiles)
