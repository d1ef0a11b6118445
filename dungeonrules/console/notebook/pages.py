"""One page of a notebook: a fragment of one floor, and how it is drawn."""

from dataclasses import field

from dungeonrules.language.records import record
from dungeonrules.maps.board import COMPASS, Cell, step
from dungeonrules.maps.canvas import PLAYER, Point
from dungeonrules.maps.picture import BLANK, Glyph, Look, Picture
from dungeonrules.maps.squares import HEAVY_LINES, RUBBLE, TILE, Squares, corners, middle, side

_REACH = 40  # tiles drawn each way from the pencil: more than any maze has
_NOTES = 9  # the newest on a page are shown, each under one digit
_LEADS = 3  # tiles with sides not yet tried, that are put in words
_LEFT_AT = Glyph("»", "bright_yellow")
_UNTRIED = Glyph("?", "bright_black")


@record
class Page:
    """Its cells are counted from where the fragment began."""

    number: int
    origin: str = ""  # how the player came to start it
    pencil: Cell = (0, 0, 0)
    tiles: dict[Cell, Look] = field(default_factory=dict)
    finds: dict[Cell, Look] = field(default_factory=dict)
    sides: dict[Point, str] = field(default_factory=dict)  # open, wall or gap
    firm: set[Point] = field(default_factory=set)
    floors: dict[str, int] = field(default_factory=dict)  # the numbers of the pages up and down from it
    notes: list[tuple[Cell, str]] = field(default_factory=list)

    @property
    def is_scrap(self) -> bool:
        """Not worth keeping: the player was swept on before finding anything."""
        alike = len(self.tiles) <= 2 and len(set(self.tiles.values())) <= 1
        return alike and not (self.finds or self.floors or self.notes or {"wall", "gap"} & {*self.sides.values()})


def draw(page: Page, whose: str, is_open: bool) -> Picture:
    """`whose` is empty for the reader's own page; only then are its notes shown."""
    squares = Squares()
    pencil, at_pencil = (PLAYER, whose or "You") if is_open else (_LEFT_AT, "Left from here")
    squares.explain(pencil, at_pencil)
    notes = [] if whose else page.notes[-_NOTES:]
    digits = {}
    for number, (cell, text) in enumerate(notes, 1):
        digits[cell] = squares.explain(Glyph(str(number), "magenta"), text)
    near = [cell for cell in {**page.tiles, page.pencil: None} if _apart(cell, page.pencil) <= _REACH]
    for cell in near:
        _draw_tile(squares, page, cell, pencil, digits.get(cell))
        for way in COMPASS:
            _draw_side(squares, page, side(cell, way))
    title = f"{whose}'s page {page.number}" if whose else f"Page {page.number}"
    if page.origin:
        title += f", {page.origin}"
    sentences = [f"{title}.", *_in_words(page, near, at_pencil), *(f"Note: {text}" for _, text in notes)]
    return squares.picture(middle(page.pencil), title, " ".join(sentences))


def _apart(one: Cell, other: Cell) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def _draw_tile(squares: Squares, page: Page, cell: Cell, pencil: Glyph, digit: Glyph | None) -> None:
    """The pencil, the tile, and then a note's digit or a find. If they are too wide, the tile gives way."""
    before = [pencil] if cell == page.pencil else []
    tile = squares.mark(page.tiles[cell], unnamed=" ") if cell in page.tiles else [BLANK]
    after = []
    if find := page.finds.get(cell):
        after = squares.mark(Look(f"{find.name} was here", find.symbol or find.name or " ", find.colour))
    if digit:
        after = [digit]
    marks = [*(before or [BLANK]), *tile, *(after or [BLANK])]
    squares.frame(*corners(cell))
    squares.put(middle(cell), marks if len(marks) == TILE else before + after + tile)


def _draw_side(squares: Squares, page: Page, point: Point) -> None:
    match page.sides.get(point):
        case "wall" if point in page.firm:
            squares.line(point, HEAVY_LINES)
            squares.explain(Glyph(HEAVY_LINES[0]), "Will not break")
        case "wall":
            squares.line(point)
        case "gap":
            squares.put(point, [squares.explain(RUBBLE, "Broken wall")])
        case None:
            squares.put(point, [squares.explain(_UNTRIED, "Not tried")])


def _in_words(page: Page, near: list[Cell], at_pencil: str) -> list[str]:
    """The pencil's tile and its four sides; then the landmarks and the nearest sides not yet tried."""
    x, y, _ = page.pencil

    def name(cell: Cell) -> str:
        return " with ".join(looks[cell].name.lower() for looks in (page.tiles, page.finds) if cell in looks)

    def where(cell: Cell) -> str:
        east, south = cell[0] - x, cell[1] - y
        parts = [(south, "south" if south > 0 else "north"), (east, "east" if east > 0 else "west")]
        return " and ".join(f"{abs(count)} {way}" for count, way in parts if count)

    sentences = [f"{at_pencil}: {name(page.pencil) or 'unknown'}."]
    for way in COMPASS:
        known = page.sides.get(side(page.pencil, way), "not tried")
        if known in ("open", "gap"):
            known = name(step(page.pencil, way)) or "open"
        sentences.append(f"{way.capitalize()}: {known}.")
    others = sorted(set(near) - {page.pencil}, key=lambda cell: (abs(cell[0] - x) + abs(cell[1] - y), cell))
    names = [name(cell) for cell in others]
    usual = max(dict.fromkeys(names), key=names.count, default="")
    sentences += [f"{name(cell).capitalize()}: {where(cell)}." for cell in others if name(cell) != usual]
    leads = []
    for cell in others:
        if untried := [way for way in COMPASS if side(cell, way) not in page.sides]:
            leads.append(f"From {where(cell)}, not tried: {', '.join(untried)}.")
    return sentences + leads[:_LEADS]
