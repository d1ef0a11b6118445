"""One page of a notebook: a fragment of one floor, and how it is drawn."""

from dataclasses import dataclass, field

from dungeonrules.maps.picture import Glyph, Look, Picture
from dungeonrules.maps.squares import COMPASS, HEAVY_LINES, LINES, RUBBLE, STEPS, Point, Squares, middle, side

_REACH = 40  # tiles drawn each way from the pencil: more than any maze has
_NOTES = 9  # the newest on a page are shown, each under one digit
_PENCIL = Glyph("@", "bright_yellow", bold=True)
_LEFT_AT = Glyph("»", "bright_yellow")
_UNTRIED = Glyph("?", "bright_black")

Square = tuple[int, int]  # counted from where the fragment began


@dataclass
class Page:
    number: int
    origin: str = ""  # how the player came to start it
    pencil: Square = (0, 0)
    tiles: dict[Square, Look] = field(default_factory=dict)
    finds: dict[Square, Look] = field(default_factory=dict)
    sides: dict[Point, str] = field(default_factory=dict)  # open, wall or gap
    firm: set[Point] = field(default_factory=set)
    floors: dict[str, int] = field(default_factory=dict)  # the numbers of the pages up and down from it
    notes: list[tuple[Square, str]] = field(default_factory=list)

    @property
    def is_scrap(self) -> bool:
        """Not worth keeping: the player was swept on before finding anything."""
        alike = len(self.tiles) <= 2 and len(set(self.tiles.values())) <= 1
        return alike and not (self.finds or self.floors or self.notes or {"wall", "gap"} & {*self.sides.values()})


def draw(page: Page, whose: str, is_open: bool) -> Picture:
    """`whose` is empty for the reader's own page; only then are its notes shown."""
    x, y = page.pencil
    near = [square for square in {**page.tiles, page.pencil: None} if _apart(square, page.pencil) <= _REACH]
    pencil = _PENCIL if is_open else _LEFT_AT
    legend = {pencil: (whose or "You") if is_open else "Left from here"}
    written = [] if whose else page.notes[-_NOTES:]
    notes = [(square, Glyph(str(digit), "magenta"), text) for digit, (square, text) in enumerate(written, 1)]
    digits = {square: digit for square, digit, _ in notes}
    legend |= {digit: text for _, digit, text in notes}
    squares = Squares()
    for square in near:
        tile, find = _glyph(page.tiles.get(square), legend), _glyph(page.finds.get(square), legend, " was here")
        before = pencil if square == page.pencil else Glyph()
        squares.put(middle(*square), (before, tile, digits.get(square, find)))
        for way in COMPASS:
            _draw_side(squares, page, side(*square, way), legend)
    title = f"{whose}'s page {page.number}" if whose else f"Page {page.number}"
    title += f", {page.origin}" if page.origin else ""
    words = " ".join([f"{title}.", *_in_words(page, near, legend[pencil]), *(f"Note: {text}" for _, text in written)])
    return Picture(tuple(squares.rows()), squares.position(middle(x, y)), title, tuple(legend.items()), words)


def _apart(one: Square, other: Square) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def _glyph(look: Look | None, legend: dict[Glyph, str], suffix: str = "") -> Glyph:
    if look is None:
        return Glyph()
    glyph = Glyph((look.symbol or look.name or " ")[0], look.colour)
    legend[glyph] = look.name + suffix
    return glyph


def _draw_side(squares: Squares, page: Page, point: Point, legend: dict[Glyph, str]) -> None:
    known = page.sides.get(point)
    if known == "wall":
        squares.wall(point, HEAVY_LINES if point in page.firm else LINES)
        if point in page.firm:
            legend[Glyph(HEAVY_LINES[0])] = "Will not break"
    elif known != "open":
        glyph, meaning = (RUBBLE, "Broken wall") if known else (_UNTRIED, "Not tried")
        squares.put(point, (glyph,))
        legend[glyph] = meaning


def _in_words(page: Page, near: list[Square], pencil: str) -> list[str]:
    """The pencil's tile and its four sides; then the landmarks and the nearest sides not yet tried."""
    x, y = page.pencil

    def name(square: Square) -> str:
        return " with ".join(looks[square].name.lower() for looks in (page.tiles, page.finds) if square in looks)

    def where(square: Square) -> str:
        east, south = square[0] - x, square[1] - y
        parts = [(south, "south" if south > 0 else "north"), (east, "east" if east > 0 else "west")]
        return " and ".join(f"{abs(count)} {way}" for count, way in parts if count)

    sentences = [f"{pencil}: {name(page.pencil) or 'unknown'}."]
    for way in COMPASS:
        known = page.sides.get(side(x, y, way), "not tried")
        beyond = name((x + STEPS[way][0], y + STEPS[way][1])) or "open"
        sentences.append(f"{way.capitalize()}: {beyond if known in ('open', 'gap') else known}.")
    others = sorted(set(near) - {page.pencil}, key=lambda square: (abs(square[0] - x) + abs(square[1] - y), square))
    names = [name(square) for square in others]
    usual = max(dict.fromkeys(names), key=names.count, default="")
    sentences += [f"{name(square).capitalize()}: {where(square)}." for square in others if name(square) != usual]
    untried = ((square, [way for way in COMPASS if side(*square, way) not in page.sides]) for square in others)
    return sentences + [f"From {where(square)}, not tried: {', '.join(ways)}." for square, ways in untried if ways][:3]
