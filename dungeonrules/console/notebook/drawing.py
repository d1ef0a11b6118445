"""A sheet as a picture."""

from collections.abc import Container
from string import ascii_lowercase

from dungeonrules.console.notebook.describing import in_words
from dungeonrules.console.notebook.reading import Reading
from dungeonrules.console.notebook.sheets import CLASH, Sheet
from dungeonrules.maps.board import COMPASS, Cell
from dungeonrules.maps.canvas import PLAYER, Point
from dungeonrules.maps.picture import BLANK, Glyph, Look, Picture, glyphs
from dungeonrules.maps.squares import HEAVY_LINES, RUBBLE, TILE, Squares, corners, middle, side

_REACH = 40  # tiles drawn each way from the focus: more than any maze has
_NOTES = 9  # the newest on a sheet are shown, each under one letter
_OTHER_PLAYER = Glyph("&", "bright_magenta", bold=True)
_UNTRIED = Glyph("?", "bright_black")
_TRIED = Glyph("#", "bright_black")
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
        letters[cell] = [squares.explain(Glyph(letter, "magenta"), text)]
    for cell in near:
        tile = squares.mark(sheet.tiles[cell], unnamed=" ") if cell in sheet.tiles else [BLANK]
        after = letters.get(cell) or _find(squares, sheet, cell) or _exit(squares, reading, sheet, cell, cell in before)
        marks = _fitted(before.get(cell, []), tile, after)
        squares.frame(*corners(cell))
        squares.put(middle(cell), [mark._replace(background=_LIFTED) for mark in marks] if cell in lifted else marks)
        for way in COMPASS:
            _draw_side(squares, sheet, side(cell, way))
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


def _exit(squares: Squares, reading: Reading, sheet: Sheet, cell: Cell, is_crowded: bool) -> list[Glyph]:
    """The number of the page that the tile led to, if there is room for all of it."""
    if cell not in sheet.exits:
        return []
    label = reading.sheet_of[sheet.exits[cell]].first.label(reading.seat)
    if len(label) >= TILE - is_crowded:
        return []
    squares.explain(Glyph(label[0], _EXIT_COLOUR), "The page it led to", key="exit")
    return glyphs(label, _EXIT_COLOUR)


def _fitted(before: list[Glyph], tile: list[Glyph], after: list[Glyph]) -> list[Glyph]:
    """The tile goes in the middle. If the three are too wide, it moves aside or gives way."""
    centred = [*(before or [BLANK]), *tile, *(after or [BLANK])]
    if len(centred) == TILE:
        return centred
    return before + tile + after if len(before + tile + after) <= TILE else before + after + tile


def _draw_side(squares: Squares, sheet: Sheet, point: Point) -> None:
    match sheet.sides.get(point):
        case "wall" if point in sheet.firm:
            squares.line(point, HEAVY_LINES)
            squares.explain(Glyph(HEAVY_LINES[0]), "Will not break")
        case "wall":
            squares.line(point)
        case "gap":
            squares.put(point, [squares.explain(RUBBLE, "Broken wall")])
        case "clash":
            squares.put(point, squares.mark(CLASH))
        case None | "open" if point in sheet.tried:
            squares.put(point, [squares.explain(_TRIED, "Tried in vain")])
        case None:
            squares.put(point, [squares.explain(_UNTRIED, "Not tried")])
