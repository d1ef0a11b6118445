"""A sheet as a picture, and in words for a screen reader."""

from collections.abc import Container
from string import ascii_lowercase

from dungeonrules.interpreter.maps.board import COMPASS, step
from dungeonrules.interpreter.maps.canvas import (
    ARROWS,
    HEAVY_LINES,
    PATH,
    PLAYER,
    RUBBLE,
    STAIRS,
    TILE_WIDTH,
    TileCanvas,
    side_middle,
    tile_corners,
    tile_middle,
)
from dungeonrules.interpreter.maps.picture import BLANK, Glyph, Look, Picture, glyphs
from dungeonrules.interpreter.model.things import OPPOSITE, Cell
from dungeonrules.session.notebook.pages import CLIMBS
from dungeonrules.session.notebook.sheets import CLASH, Sheet, minus
from dungeonrules.session.notebook.view import NotebookView, next_goal

_RADIUS = 40  # tiles drawn each way from the focus: more than any maze has
_MAX_NOTES = 9  # the newest on a sheet are shown, each under one letter
_MAX_UNTRIED_TILES = 3  # that are put in words
_NOTE_IN_LEGEND = 60  # characters; the journal has all of it
_OTHER_PLAYER = Glyph("&", "bright_magenta", bold=True)
_UNTRIED = Glyph("?", "yellow")
_SHORT_CUT = Glyph("?", "bright_black")  # it can show no new tile
_EXIT_COLOUR = "cyan"
_HIGHLIGHT = "blue"  # the background of a sheet that is being laid on another


def draw_sheet(
    view: NotebookView, sheet: Sheet, highlighted: Container[Cell] = (), focus: Cell | None = None
) -> Picture:
    focus = focus or view.anchor(sheet)
    squares = TileCanvas()
    before = _player_marks(squares, view, sheet)
    near = [cell for cell in {**sheet.tiles, **before, focus: None} if _is_near(cell, focus)]
    notes = view.notes(sheet)[-_MAX_NOTES:]
    letters = {}
    for letter, (cell, text) in zip(ascii_lowercase, notes, strict=False):
        brief = text if len(text) <= _NOTE_IN_LEGEND else f"{text[: _NOTE_IN_LEGEND - 1]}…"
        letters[cell] = [squares.explain(Glyph(letter, "magenta"), brief)]
    for cell in near:
        tile = squares.mark(sheet.tiles[cell], unnamed=" ") if cell in sheet.tiles else [BLANK]
        after = letters.get(cell) or _find_mark(squares, sheet, cell) or _stairs_mark(squares, view, sheet, cell)
        after = after or _exit_mark(squares, view, sheet, cell, cell in before)
        marks = _fit_marks(before.get(cell, []), tile, after)
        squares.frame(*tile_corners(cell))
        if cell in highlighted:
            marks = [mark._replace(background=_HIGHLIGHT) for mark in marks]
        squares.put(tile_middle(cell), marks)
        for way in COMPASS:
            _draw_side(squares, view, sheet, cell, way)
    if not highlighted:
        _draw_route(squares, view, sheet)
    title = view.title(sheet)
    sentences = [f"{title}.", *_describe(view, sheet, near), *(f"Note: {text}" for _, text in notes)]
    return squares.picture(tile_middle(focus), title, " ".join(sentences))


def _is_near(cell: Cell, focus: Cell) -> bool:
    return max(map(abs, minus(cell, focus)[:2])) <= _RADIUS


def _player_marks(squares: TileCanvas, view: NotebookView, sheet: Sheet) -> dict[Cell, list[Glyph]]:
    marks: dict[Cell, list[Glyph]] = {}
    positions = view.positions(sheet)
    if view.seat in positions:
        marks[positions.pop(view.seat)] = [squares.explain(PLAYER, "You")]
    for cell in positions.values():
        marks.setdefault(cell, [squares.explain(_OTHER_PLAYER, f"Player {', '.join(map(str, positions))}")])
    return marks


def _find_mark(squares: TileCanvas, sheet: Sheet, cell: Cell) -> list[Glyph]:
    find = sheet.finds.get(cell)
    return squares.mark(Look(f"{find.name} was here", find.symbol or find.name or " ", find.colour)) if find else []


def _stairs_mark(squares: TileCanvas, view: NotebookView, sheet: Sheet, cell: Cell) -> list[Glyph]:
    ways = [way for way in view.atlas.untried(sheet, cell) if way in CLIMBS]
    return [squares.explain(_UNTRIED._replace(character=STAIRS[way]), f"Untried, {way}") for way in ways[:1]]


def _exit_mark(squares: TileCanvas, view: NotebookView, sheet: Sheet, cell: Cell, is_crowded: bool) -> list[Glyph]:
    """Return the number of the page that a tile led to, if it fits. The legend quotes one in full."""
    label = next((view.label(other) for other in view.exits(sheet, cell) if other is not sheet), "")
    if not label or len(label) >= TILE_WIDTH - is_crowded or cell not in sheet.tiles:
        return []
    if "exit" not in squares.legend:
        tile = squares.mark(sheet.tiles[cell], unnamed=" ")[0].character
        squares.explain(Glyph(tile + label, _EXIT_COLOUR), f"Led to page {label}", key="exit")
    return glyphs(label, _EXIT_COLOUR)


def _draw_route(squares: TileCanvas, view: NotebookView, sheet: Sheet) -> None:
    found = next_goal(view)
    for (on, cell), way in found.route.moves if found else ():
        if on is sheet and way in COMPASS and sheet.sides.get(side_middle(cell, way)) == "open":
            squares.put(side_middle(cell, way), [PATH._replace(character=ARROWS[way])])


def _fit_marks(before: list[Glyph], tile: list[Glyph], after: list[Glyph]) -> list[Glyph]:
    """Put the tile's symbol between the other marks. If the three are too wide, it moves aside or gives way."""
    centred = [*(before or [BLANK]), *tile, *(after or [BLANK])]
    if len(centred) == TILE_WIDTH:
        return centred
    return before + tile + after if len(before + tile + after) <= TILE_WIDTH else before + after + tile


def _draw_side(squares: TileCanvas, view: NotebookView, sheet: Sheet, cell: Cell, way: str) -> None:
    point = side_middle(cell, way)
    match sheet.sides.get(point):
        case "wall" if point in sheet.unbreakable:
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
        case None if view.atlas.faces_out(sheet, cell, way):
            squares.edge(point)
        case None if way in view.atlas.untried(sheet, cell):
            squares.explain(_UNTRIED, "Untried")
            squares.put(point, [_SHORT_CUT if step(cell, way) in sheet.tiles else _UNTRIED])


def _describe(view: NotebookView, sheet: Sheet, near: list[Cell]) -> list[str]:
    """Describe one tile and its sides; then, counted from there, the landmarks and the nearest untried sides."""
    anchor, positions = view.anchor(sheet), view.positions(sheet)

    def name(cell: Cell) -> str:
        named = " with ".join(looks[cell].name.lower() for looks in (sheet.tiles, sheet.finds) if cell in looks)
        return named + "".join(f", to {view.name(other)}" for other in view.exits(sheet, cell))

    def where(cell: Cell) -> str:
        east, south, _ = minus(cell, anchor)
        legs = [(south, "south" if south > 0 else "north"), (east, "east" if east > 0 else "west")]
        return " and ".join(f"{abs(count)} {way}" for count, way in legs if count) or "there too"

    sentences = [f"{'You' if view.seat in positions else 'It began at'}: {name(anchor) or 'unknown'}."]
    for way in COMPASS:
        blank = "tried in vain" if (anchor, way) in sheet.tried else "not tried"
        known = sheet.sides.get(side_middle(anchor, way), blank)
        if known == "not tried" and view.atlas.faces_out(sheet, anchor, way):
            known = "outer wall"
        if known in ("open", "gap"):
            known = name(step(anchor, way)) or "open"
        sentences.append(f"{way.capitalize()}: {'pages disagree' if known == 'clash' else known}.")
    sentences += [f"Player {seat}: {where(cell)}." for seat, cell in positions.items() if seat != view.seat]
    others = sorted(set(near) - {anchor}, key=lambda cell: (sum(map(abs, minus(cell, anchor))), cell))
    names = [name(cell) for cell in others if not view.exits(sheet, cell)]
    usual = max(dict.fromkeys(names), key=names.count, default="")
    sentences += [f"{name(cell).capitalize()}: {where(cell)}." for cell in others if name(cell) != usual]
    if sheet.clashes:
        sentences.append(f"Places where the pages disagree: {sheet.clashes}.")
    openings = ((cell, view.atlas.openings(sheet, cell)) for cell in others)
    untried = [f"From {where(cell)}, not tried: {', '.join(ways)}." for cell, ways in openings if ways]
    return sentences + untried[:_MAX_UNTRIED_TILES]


def landmarks(view: NotebookView, sheet: Sheet) -> list[Look]:
    """Return what has been found on a sheet, and then each sort of tile but the usual, rarest first."""
    atlas = view.atlas
    looks = sorted(dict.fromkeys(sheet.tiles.values()), key=lambda look: atlas.counts.get(look, atlas.seen[look]))
    return list(dict.fromkeys([*sheet.finds.values(), *(look for look in looks if look not in (atlas.usual, CLASH))]))


def count_untried(view: NotebookView, sheet: Sheet) -> int:
    return sum(len(view.atlas.openings(sheet, cell)) for cell in sheet.tiles)
